"""One input against its target: the points, the network's curve, and each hidden node's part."""

import altair as alt
import numpy as np

from fnn.core.checks import Floats, InputError
from fnn.lab.runs.run import Run
from fnn.views import palette
from fnn.views.charts import Scale, lines_layer, over
from fnn.views.data_points import point_looks, points_layer, shown_rows
from fnn.views.marks import Columns, Lines, Mark
from fnn.views.scene import Scene
from fnn.views.text import shorten
from fnn.views.view import SQUARE, ChartView

POINTS, MOST_PARTS = 70, 8
BEYOND = 0.3  # of the data's width, shown on each side
_INKS = [each.colour for each in palette.MARKERS if each.colour != palette.PATH]


def layers() -> list[alt.Chart]:
    return [
        over("beyond").mark_rect(color="#868e96", opacity=0.14).encode(x="x:Q", x2="x2:Q"),
        lines_layer("parts", strokeWidth=1.3, opacity=0.8).encode(
            alt.Color("colour:N", scale=None)
        ),
        points_layer("points"),
        lines_layer("curve", color=palette.PATH, strokeWidth=3),
        over("ring").mark_rule(color="#868e96", strokeWidth=2).encode(x="x:Q"),
    ]


def scales(scene: Scene) -> tuple[Scale, Scale]:
    run, problem = scene.run, scene.run.problem
    if not run.settings.is_curve:
        raise InputError("The view fit needs a data set with one input and a number to predict.")
    name, low, high, _ = problem.source.axes[0]
    least, most = (-1.5, 1.5) if problem.use == "draw" else np.quantile(problem.targets[:], [0, 1])
    wider, taller = BEYOND * (high - low), 0.3 * (most - least) or 1
    return (
        Scale(shorten(name, 40), low - wider, high + wider, grid=True),
        Scale(shorten(problem.task.outputs[0], 40), least - taller, most + taller, grid=True),
    )


def _part_count(run: Run) -> int:
    hidden = run.settings.hidden
    return min(hidden[-1], MOST_PARTS) if hidden and hidden != (1,) else 0


def parts(scene: Scene, inputs: Floats) -> Floats:
    """[frame, node, row]: what each node of the last hidden layer adds to the scaled output."""
    run = scene.run
    nodes = run.first.layer(len(run.settings.hidden))
    return scene.activations(inputs, nodes) * scene.weights[-1][:, :, :1]


def marks(scene: Scene) -> list[Mark]:
    run, (across, up) = scene.run, scales(scene)
    x, count = np.linspace(across.low, across.high, POINTS), _part_count(run)
    scaling, inputs = run.problem.target_scaling, x[:, np.newaxis]
    curve = scaling.undo(scene.activations(inputs, run.first.output_nodes[:1]))
    # Only a part's shape matters, since the bias lifts them all. So each is drawn about the middle.
    each = parts(scene, inputs)[:, :count]
    middles = each[:, :, POINTS // 2 - 1 : POINTS // 2 + 1].mean(axis=2, keepdims=True)
    each = (each - middles) * scaling.spread[0] + (up.low + up.high) / 2
    colours = np.array(_INKS[:count], str)
    return [
        Lines("curve", np.broadcast_to(x, curve.shape), curve),
        Lines("parts", np.broadcast_to(x, each.shape), each, looks={"colour": colours}),
    ]


def fixed(scene: Scene) -> dict[str, Columns]:
    run, (across, _), rows = scene.run, scales(scene), shown_rows(scene.run)
    (x, y), (_, low, high, _) = run.problem.places(rows).T.copy(), run.problem.source.axes[0]
    if run.settings.added and len(x):
        low, high = x.min(), x.max()
    looks = {**point_looks(run, rows), "colour": np.full(len(rows), "#4d9be0")}
    return {
        "beyond": {"x": [across.low, high], "x2": [low, across.high]},
        "points": looks | {"x": x, "y": y, "size": np.minimum(looks["size"], 70)},
        "ring": {"x": np.array(scene.selection.position[: scene.selection.probing])},
    }


VIEW = ChartView(
    "The network's curve through the data",
    layers,
    scales,
    marks,
    fixed,
    SQUARE,
    fixed_follows_run=False,
)
