"""The network: its links, and each node's minimap or its activation for one input."""

from collections.abc import Sequence

import graphviz
import numpy as np

from fnn.core.network import Node
from fnn.data.features import FEATURES
from fnn.data.spelling import brief, fixed
from fnn.lab.play.pacing import MINIMAP_PIXELS
from fnn.lab.runs.names import link_id, node_id
from fnn.views import palette
from fnn.views.dot import Face, network_graph
from fnn.views.marks import Faces, Links, Mark, Pictures
from fnn.views.scene import Scene
from fnn.views.view import GraphView


def _selectors(nodes: Sequence[Node]) -> list[str]:
    return [f".st-key-graph #{node_id(node)}" for node in nodes]


def faces(scene: Scene, inputs: Sequence[float], on_hover: Sequence[str] = ()) -> Faces:
    """Every node's activation for one row. What a scaled one stands for comes first."""
    run = scene.run
    nodes = [
        node for node in scene.graph.boxes if node[0] > 1 or not run.problem.source.picture_side
    ]
    if not nodes:
        return Faces("faces", [[]], np.empty((1, 0), np.uint8), on_hover=on_hover)
    seen = scene.activations(np.array([inputs]), nodes)

    def spelt(node: Node, value: float) -> str:
        own = run.problem.in_own_units(node, run.first.sizes, value)
        plain = fixed(value, 2) if abs(value) < 100 else brief(value)
        return plain if own == value else f"{brief(round(own, 12))}\n{plain}"

    words = [list(map(spelt, nodes, frame)) for frame in seen[:, :, 0].tolist()]
    shades = scene.shades(seen, nodes)[:, :, 0]
    return Faces("faces", words, shades, selectors=_selectors(nodes), on_hover=on_hover)


def still_faces(scene: Scene, inputs: Sequence[float]) -> dict[Node, Face]:
    mark = faces(scene, inputs)
    shown = map(Face, mark.words[-1], mark.shades[-1].tolist())
    return dict(zip(list(scene.graph.boxes)[-len(mark.words[-1]) :], shown, strict=False))


def still(scene: Scene) -> graphviz.Digraph:
    selection = scene.selection
    shown = still_faces(scene, scene.stimulus.tolist()) if selection.probing else None
    return network_graph(scene.run, scene.graph, shown)


def _unused_features(scene: Scene) -> list[Mark]:
    names = [row.feature for row in scene.graph.rows[0] if not row.nodes]
    if not names:
        return []
    values = np.array([FEATURES[name].compute(*scene.grid(MINIMAP_PIXELS).T) for name in names])
    low = values.min(axis=1, keepdims=True)
    shades = palette.shades(values, low, values.max(axis=1, keepdims=True) + 1e-9)
    tiles = shades.reshape(1, -1, MINIMAP_PIXELS, MINIMAP_PIXELS)
    return [Pictures("features", tiles, selectors=[f"#feature-{name}" for name in names])]


def marks(scene: Scene) -> list[Mark]:
    layout, nodes = scene.graph, list(scene.graph.boxes)
    selectors = [f".st-key-graph #{link_id(link)}" for link in layout.lines]
    weights, strong = layout.strongest(scene.snapshots.weights), palette.strong_weight(scene.run)
    found: list[Mark] = [
        Links("links", weights, strong, selectors=selectors),
        *(
            Pictures(f"minimaps{group[0]}", shades, selectors=_selectors(group))
            for group, shades in scene.minimaps
        ),
        *([] if scene.playing else _unused_features(scene)),
    ]
    if side := scene.run.problem.source.picture_side:
        picture = palette.greys(scene.stimulus.reshape(1, 1, side, side))
        found.append(Pictures("input", picture, selectors=[".st-key-graph #group-0"]))
    if scene.selection.probing:
        found.append(faces(scene, scene.stimulus.tolist()))
    elif not scene.playing:
        blank = np.zeros((1, len(nodes)), np.uint8)
        found.append(Faces("faces", [[""] * blank.size], blank, selectors=_selectors(nodes)))
    return found


def outline(scene: Scene) -> object:
    run, settings = scene.run, scene.run.settings
    looks = settings.off, settings.name_nodes, settings.bias, palette.strong_weight(run)
    return scene.graph.rows, run.problem.task, looks


VIEW = GraphView(
    "The network and its weights", still, marks, lambda scene: scene.graph.aspect, outline
)
