"""The data and a grid of inputs, placed where two nodes of the last hidden layer see them."""

import math

import altair as alt
import numpy as np

from fnn.core.activations import ACTIVATIONS
from fnn.core.checks import InputError
from fnn.core.network import Node
from fnn.lab.runs.names import node_names
from fnn.lab.runs.run import Run
from fnn.views.charts import Scale, lines_layer
from fnn.views.data_points import point_looks, points_layer, shown_rows
from fnn.views.marks import Lines, Mark, Points
from fnn.views.overlays import line_ends
from fnn.views.palette import TRAINING, marker
from fnn.views.scene import Scene
from fnn.views.view import SQUARE, ChartView

GRID_POINTS, LINE_EVERY = 31, 3


def layers() -> list[alt.Chart]:
    return [
        lines_layer("grid", color="#9ea3aa", strokeWidth=0.8),
        lines_layer("borders", strokeWidth=2.5).encode(alt.Color("colour:N", scale=None)),
        points_layer("points"),
    ]


def _nodes(scene: Scene) -> list[Node]:
    settings = scene.run.settings
    if not settings.applies("hidden_space"):
        raise InputError("The hidden space needs a last hidden layer of two nodes or more.")
    return [(len(settings.hidden), index) for index in scene.selection.pair]


def scales(scene: Scene) -> tuple[Scale, Scale]:
    activation, nodes = ACTIVATIONS[scene.run.settings.activation], _nodes(scene)
    low, high = activation.colours
    low, high = low - 0.06 * (high - low), high + 0.06 * (high - low)
    if not activation.levels_off:
        seen = scene.activations(scene.grid(LINE_EVERY + 2), nodes)
        low, high = math.floor(seen.min() - 0.1), math.ceil(seen.max() + 0.1)
    x, y = (Scale(f"Activation of {node_names(scene.run)[node]}", low, high) for node in nodes)
    return x, y


def has_borders(run: Run) -> bool:
    """Whether each output depends on just these two nodes, and so is half on along one line."""
    alone = run.first.sizes[-2] == 2 and run.settings.output_activation != "softmax"
    return alone and bool(run.problem.task.classes)


def _borders(scene: Scene) -> Lines:
    run, (scale, _) = scene.run, scales(scene)
    count = run.first.sizes[-1] if has_borders(run) else 0
    slopes = scene.weights[-1][:, scene.selection.pair, :count]  # [frame, x or y, output]
    # Every output activation is half on either at a total of 0, or where the total itself is.
    half_on = float(run.problem.target_scaling.apply(np.array(0.5))[0])
    total = 0.0 if ACTIVATIONS[run.settings.output_activation].function(0.0) == half_on else half_on
    ends = line_ends(slopes, total - scene.biases[-1][:, :count], 2 * max(-scale.low, scale.high))
    colours = [marker(node).colour if count > 1 else TRAINING for node in range(count)]
    return Lines("borders", ends[:, 0], ends[:, 1], looks={"colour": np.array(colours, str)})


def marks(scene: Scene) -> list[Mark]:
    run, nodes = scene.run, _nodes(scene)
    rows = shown_rows(run)
    seen = scene.activations(run.problem.inputs[rows], nodes)
    mesh = scene.activations(scene.grid(GRID_POINTS), nodes).reshape(
        -1, 2, GRID_POINTS, GRID_POINTS
    )
    lines = np.concatenate(
        [mesh[:, :, ::LINE_EVERY], mesh.swapaxes(2, 3)[:, :, ::LINE_EVERY]], axis=2
    )
    looks = {} if scene.playing else point_looks(run, rows)
    return [
        Lines("grid", lines[:, 0], lines[:, 1]),
        _borders(scene),
        Points("points", seen[:, 0], seen[:, 1], looks=looks),
    ]


VIEW = ChartView("The data as two hidden nodes see it", layers, scales, marks, size=SQUARE)
