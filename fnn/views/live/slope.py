"""The training error against a network's one weight: its tangent, and the step that comes next."""

import altair as alt
import numpy as np

from fnn.core.checks import Floats
from fnn.data.spelling import amount
from fnn.lab.runs import slopes
from fnn.lab.runs.names import link_name, node_names
from fnn.views import palette
from fnn.views.charts import Scale, heading_layer, lines_layer, over
from fnn.views.live import surface
from fnn.views.marks import Columns, Lines, Mark, Points, Texts
from fnn.views.scene import Scene
from fnn.views.view import SQUARE, ChartView

POINTS, TANGENT_REACH = 81, 0.3


def layers() -> list[alt.Chart]:
    place = {"x": "x:Q", "y": "y:Q"}
    return [
        over("bowl").mark_line(color="#4d9be0", strokeWidth=3, clip=True).encode(**place),
        lines_layer("path", color=palette.PATH, strokeWidth=1, opacity=0.5),
        lines_layer("tangent", color=palette.TEST, strokeWidth=2),
        lines_layer("step", color=palette.PATH, strokeWidth=2, strokeDash=[4, 3]),
        over("now").mark_circle(size=130, opacity=1, color=palette.PATH, clip=True).encode(**place),
        heading_layer(),
    ]


def _errors(scene: Scene, weights: Floats) -> Floats:
    """With the first link at each of `weights`."""
    values = np.tile(scene.run.state.weights, (len(weights), 1))
    values[:, _place(scene)] = weights
    return slopes.errors_at(scene.run, values)


def _place(scene: Scene) -> int:
    return scene.run.first.position(scene.run.first.links[scene.selection.links[0]])


def scales(scene: Scene) -> tuple[Scale, Scale]:
    run, far = scene.run, surface.reach(scene)
    name = link_name(run.first.links[scene.selection.links[0]], node_names(run))
    top = float(f"{_errors(scene, np.array([-far, far])).max():.1g}") or 1.0
    return Scale(f"Weight {name}", -far, far, grid=True), Scale("Error", -top / 10, top, grid=True)


def marks(scene: Scene) -> list[Mark]:
    run, frames, far, place = scene.run, scene.snapshots, surface.reach(scene), _place(scene)
    weights, drawn = surface.path(scene)
    now, error = frames.weights[:, [place]], frames.training_error[:, np.newaxis]
    # The error is twice the loss that training follows, over the number of outputs.
    rows, times = len(run.problem.training), 2 / run.first.sizes[-1]
    slope = times * np.array([slopes.gradient(run, each, rows)[[place]] for each in frames.weights])
    move = -run.settings.learning_rate * slope / times
    along = np.array([-1, 1]) * TANGENT_REACH * far
    moved = frames.weights.copy()
    moved[:, place] += move[:, 0]
    landing = slopes.errors_at(run, moved)[:, np.newaxis]
    words = [
        [
            f"Slope {amount(s)}, so the step is {amount(m)}"
            if abs(w) <= far
            else f"Off the picture, at {amount(w)}"
        ]
        for w, s, m in np.hstack([now, slope.round(3), move.round(3)]).tolist()
    ]
    trail = np.array([weights[:, place], slopes.errors_at(run, weights)])[:, None, None]
    return [
        Lines("path", trail[0], trail[1], drawn),
        Lines("tangent", (now + along)[:, None], (error + slope * along)[:, None]),
        Lines(
            "step",
            np.stack([now, now + move, now + move], -1),
            np.stack([error, error, landing], -1),
        ),
        Points("now", now, error),
        Texts("heading", words),
    ]


def fixed(scene: Scene) -> dict[str, Columns]:
    weights = np.linspace(-1, 1, POINTS) * surface.reach(scene)
    return {"bowl": {"x": weights, "y": _errors(scene, weights)}}


VIEW = ChartView(
    "The training error against one weight, with its tangent and the next step",
    layers,
    scales,
    marks,
    fixed,
    SQUARE,
)
