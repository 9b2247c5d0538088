"""What the map adds for a run that goes a row at a time, or whose one node draws a sharp line."""

import altair as alt
import numpy as np

from fnn.core.checks import Floats
from fnn.views import palette
from fnn.views.charts import lines_layer, over
from fnn.views.marks import Lines, Mark, Points, Texts
from fnn.views.scene import Scene

AWAY = 1e6  # off any chart


def layers() -> list[alt.Chart]:
    place = {"x": "x:Q", "y": "y:Q"}
    return [
        lines_layer("border", color=palette.INK, strokeWidth=2.5),
        over("right_row")
        .mark_point(size=420, stroke="#fff", strokeWidth=2, opacity=1, clip=True)
        .encode(**place),
        over("wrong_row")
        .mark_point(size=620, stroke=palette.INK, strokeWidth=5, opacity=1, clip=True)
        .encode(**place),
    ]


def line_ends(slopes: Floats, gaps: Floats, reach: float) -> Floats:
    """[frame, x or y, line, end] of the lines where slopes · place = gap."""
    length = np.hypot(slopes[:, 0], slopes[:, 1]).clip(1e-9)[:, np.newaxis]
    nearest = slopes / length * gaps[:, np.newaxis] / length
    along = slopes[:, ::-1] / length * [[-1], [1]] * reach
    return np.stack([nearest - along, nearest + along], axis=-1)


def _border(scene: Scene) -> Lines:
    run, scaling = scene.run, scene.run.problem.scaling
    if (
        run.first.sizes != [2, 1]
        or run.settings.output_activation != "step"
        or run.problem.features != ("x", "y")
    ):
        return Lines("border", np.empty((1, 0, 2)), np.empty((1, 0, 2)))
    ends = line_ends(scene.weights[0], -scene.biases[0], 10)
    x, y = (
        ends[:, axis] * scaling.spread[axis] + scaling.centre[axis] for axis in scene.selection.axes
    )
    return Lines("border", x, y, eased=False)


def marks(scene: Scene) -> list[Mark]:
    run, problem, axes = scene.run, scene.run.problem, scene.selection.axes
    if (
        not (
            run.settings.by_step
            and run.settings.batch_size == 1
            and problem.task.classes
            and len(axes) == 2
        )
        or problem.is_empty
    ):
        return [
            _border(scene),
            *(Points(name, *np.empty((2, 1, 0))) for name in ("right_row", "wrong_row")),
        ]
    rows = problem.training_rows[scene.snapshots.epochs % len(problem.training_rows)]
    seen = scene.activations(problem.inputs[rows], run.first.output_nodes)
    outputs = problem.target_scaling.undo(seen[np.arange(len(rows)), :, np.arange(len(rows))])
    is_right = problem.are_right(outputs, rows, run.cutoff)[:, np.newaxis]
    x, y = problem.inputs[rows][:, axes].T[:, :, np.newaxis]
    words = [
        ["The ringed row is right" if right else "The ringed row is wrong"]
        for right in is_right[:, 0]
    ]
    return [
        _border(scene),
        Points("right_row", np.where(is_right, x, AWAY), y, eased=False),
        Points("wrong_row", np.where(is_right, AWAY, x), y, eased=False),
        Texts("heading", words),
    ]
