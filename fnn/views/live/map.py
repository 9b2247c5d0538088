"""The input-output map: one node's activation as a picture, with the data points on top."""

import altair as alt
import numpy as np
from PIL import Image

from fnn.core.network import Node
from fnn.data.spelling import amount
from fnn.lab.play.pacing import MAP_PIXELS
from fnn.lab.play.selection import distance_from_slice
from fnn.lab.runs.names import node_id, node_names
from fnn.views import overlays, palette
from fnn.views.blending import KeyFrames, evenly
from fnn.views.charts import Scale, heading_layer, over
from fnn.views.data_points import point_looks, points_layer, shown_rows
from fnn.views.marks import Columns, Mark, Pictures, Texts
from fnn.views.scene import Scene
from fnn.views.text import shorten_apart
from fnn.views.view import SQUARE, ChartView

PIXELS_AT_REST, KEY_WIDTH = 88, 96
DECISION_PIXELS = 200
DEPTHS = (0.15, 0.25, 0.37)  # the distances from the slice at which a point blurs a step more
_RAMP = palette.picture(np.arange(palette.STEPS + 1, dtype=np.uint8)[np.newaxis])


def layers() -> list[alt.Chart]:
    key_start = f"width - {KEY_WIDTH + 10}"
    return [
        over("map")
        .mark_image(aspect=False, smooth=True)
        .encode(url="url:N", x="x:Q", x2="x2:Q", y="y:Q", y2="y2:Q"),
        # The nearest points are drawn last, so that they lie on top.
        *(
            points_layer("points", f"depth{depth}").transform_filter(alt.datum.depth == depth)
            for depth in (3, 2, 1, 0)
        ),
        over("ring")
        .mark_point(size=420, stroke=palette.INK, strokeWidth=3, opacity=1)
        .encode(x="x:Q", y="y:Q"),
        *overlays.layers(),
        heading_layer(limit=alt.expr(f"{key_start} - 20")),
        over("ramp")
        .mark_image(
            x=alt.expr(key_start),
            y=-13,
            width=KEY_WIDTH,
            height=8,
            aspect=False,
            align="left",
            baseline="top",
        )
        .encode(url="url:N"),
        over("key")
        .mark_text(x=alt.expr(f"{key_start} + datum.item * {KEY_WIDTH / 2}"), y=-22, fontSize=12)
        .encode(text="text:N"),
    ]


def scales(scene: Scene) -> tuple[Scale, Scale]:
    problem = scene.run.problem
    axes = scene.selection.axes
    names = shorten_apart([problem.source.axes[axis].name for axis in axes], 40)
    x, y, *_ = (
        *(Scale(name, *problem.map_range(axis)) for name, axis in zip(names, axes, strict=True)),
        Scale(None, 0, 1),  # a single input has the x axis to itself
    )
    return x, y


def _shows_decisions(scene: Scene) -> bool:
    run = scene.run
    is_output = scene.selection.node in run.first.output_nodes
    return run.settings.decisions and run.settings.applies("decisions") and is_output


def _shows_winner(scene: Scene) -> bool:
    return _shows_decisions(scene) and scene.run.first.sizes[-1] > 1


def _picture(scene: Scene) -> KeyFrames:
    pixels = MAP_PIXELS if scene.playing else PIXELS_AT_REST
    if not _shows_decisions(scene):
        return scene.maps([scene.selection.node], pixels)
    outputs = scene.run.first.output_nodes
    frames = evenly(len(scene.snapshots.epochs), scene.most_pictures)  # classes cannot be blended
    seen = scene.only(frames).activations(scene.grid(pixels), outputs).astype(np.float32)
    shades = [_decisions(scene, frame.reshape(-1, pixels, pixels)) for frame in seen]
    return KeyFrames(frames, [False] * len(frames), np.array(shades)[:, np.newaxis])


def _decisions(scene: Scene, outputs: np.ndarray) -> palette.Shades:
    """The outputs are enlarged before they are judged, so that a border is no stair."""
    size = (DECISION_PIXELS, DECISION_PIXELS)
    fine = np.array(
        [Image.fromarray(each).resize(size, Image.Resampling.BICUBIC) for each in outputs]
    )
    answers = scene.run.problem.target_scaling.undo(fine.reshape(len(fine), -1).T)
    return palette.class_shades(scene.run.classes_named(answers), len(fine)).reshape(size)


def _key(scene: Scene, node: Node) -> list[str]:
    """What blue, grey and orange stand for."""
    problem, (low, high) = scene.run.problem, scene.node_ranges[node]
    values = np.array([low, (low + high) / 2, high])
    if node in scene.run.first.output_nodes:
        values[1] = low + scene.run.cutoff * (high - low)
    values = problem.in_own_units(node, scene.run.first.sizes, values)
    return [amount(float(f"{value:.3g}")) for value in values]


def marks(scene: Scene) -> list[Mark]:
    """Hovering over another node shows its minimap here, with no word to the server."""
    selected, (x, y) = scene.selection.node, scales(scene)

    def ids(nodes: list[Node]) -> list[str]:
        return [node_id(node) + " selected" * (node == selected) for node in nodes]

    corners = {"x": [x.low], "x2": [x.high], "y": [y.low], "y2": [y.high]}
    found: list[Mark] = [Pictures("map", _picture(scene), looks=corners)]
    found += [Pictures("map", shades, on_hover=ids(nodes)) for nodes, shades in scene.minimaps]
    found += overlays.marks(scene)
    if scene.playing:
        return found
    every_name, nodes = node_names(scene.run), list(dict.fromkeys([*scene.graph.boxes, selected]))
    names = dict(zip(nodes, shorten_apart([every_name[node] for node in nodes], 28), strict=True))
    heading, key = names[selected], _key(scene, selected)
    if _shows_winner(scene):
        heading, key = "Winning class", [""] * 3
    return [
        *found,
        *[Texts("heading", [[heading]])] * all(mark.name != "heading" for mark in found),
        Texts("heading", [list(names.values())], on_hover=ids(list(names))),
        Texts("key", [key]),
        Texts(
            "key",
            [[word for node in names for word in _key(scene, node)]],
            on_hover=ids(list(names)),
        ),
    ]


def _points(scene: Scene) -> Columns:
    run, axes = scene.run, scene.selection.axes
    rows = shown_rows(run)
    distance = distance_from_slice(run.problem, scene.selection, rows)
    order = np.argsort(-distance, kind="stable")
    rows, distance = rows[order], distance[order]
    places = run.problem.inputs[rows][:, axes]
    return {
        **point_looks(run, rows),
        "x": places[:, 0].copy(),
        "y": places[:, 1].copy() if len(axes) > 1 else rows * 0.618 % 0.8 + 0.1,  # spread apart
        "depth": np.digitize(distance, DEPTHS).astype(np.int32),
        "opacity": np.interp(distance, [0.08, 0.6], [1, 0.2]),
    }


def fixed(scene: Scene) -> dict[str, Columns]:
    selection = scene.selection
    ring = np.array([[*(selection.position[axis] for axis in selection.axes), 0.5]])
    ring = ring[: int(selection.probing)]
    return {
        "points": _points(scene),
        "ring": {"x": ring[:, 0].copy(), "y": ring[:, 1].copy()},
        "ramp": {"url": np.array([] if _shows_winner(scene) else [_RAMP], str)},
    }


VIEW = ChartView(
    "The selected node's activation over two inputs, with the data",
    layers,
    scales,
    marks,
    fixed,
    size=SQUARE,
    fixed_follows_run=False,
)
