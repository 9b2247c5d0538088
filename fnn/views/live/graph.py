"""The network: its links, and each node's minimap or its activation for one input."""

from collections.abc import Sequence

import graphviz
import numpy as np

from fnn.core.network import Node
from fnn.data.spelling import brief, fixed
from fnn.lab.runs.names import link_id, node_id, node_names
from fnn.views.dot import Face, network_graph
from fnn.views.input_groups import drawn_links
from fnn.views.marks import Faces, Links, Mark, Pictures
from fnn.views.scene import Scene
from fnn.views.view import GraphView


def _selectors(nodes: Sequence[Node]) -> list[str]:
    return [f"#{node_id(node)}" for node in nodes]


def faces(scene: Scene, inputs: Sequence[float], on_hover: Sequence[str] = ()) -> Faces:
    """Every node's activation for one row. What a scaled one stands for comes first."""
    nodes, run = scene.shown_nodes, scene.run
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
    return dict(zip(scene.shown_nodes, shown, strict=True))


def still(scene: Scene) -> graphviz.Digraph:
    run, selection = scene.run, scene.selection
    shown = still_faces(scene, selection.position) if selection.probing else None
    markers = bool(run.problem.task.classes)
    return network_graph(
        run.network, node_names(run), groups=scene.groups, markers=markers, faces=shown
    )


def marks(scene: Scene) -> list[Mark]:
    links, nodes = (
        drawn_links(scene.run.first, scene.groups, scene.snapshots.weights),
        scene.shown_nodes,
    )
    weights = np.column_stack(list(links.values()))
    found: list[Mark] = [
        Links("links", weights, selectors=[f"#{link_id(link)}" for link in links]),
        *(
            Pictures(f"minimaps{nodes[0]}", shades, selectors=_selectors(nodes))
            for nodes, shades in scene.minimaps
        ),
    ]
    if scene.selection.probing:
        found.append(faces(scene, scene.selection.position))
    elif not scene.playing:
        blank = np.zeros((1, len(nodes)), np.uint8)
        found.append(Faces("faces", [[""] * blank.size], blank, selectors=_selectors(nodes)))
    return found


def height(scene: Scene) -> int:
    tallest = max(len(scene.groups), *scene.run.first.sizes[1:])
    return 230 if tallest <= 3 else max(320, 16 * tallest)


def outline(scene: Scene) -> object:
    run = scene.run
    return node_names(run), run.first.links, run.settings.off, run.problem.task, scene.groups


VIEW = GraphView("The network and its weights", still, marks, height, outline)
