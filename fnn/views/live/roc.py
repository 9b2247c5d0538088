"""The ROC curve: what every threshold would catch, against its false alarms."""

import altair as alt
import numpy as np

from fnn.core.checks import Floats
from fnn.lab.runs import screening
from fnn.views import palette
from fnn.views.charts import Scale, heading_layer, lines_layer, over
from fnn.views.marks import Columns, Lines, Mark, Points, Texts
from fnn.views.scene import Scene
from fnn.views.view import ChartView

POINTS = 100


def layers() -> list[alt.Chart]:
    place = {"x": "x:Q", "y": "y:Q"}
    return [
        over("chance").mark_line(color="#868e96", strokeDash=[4, 3], strokeWidth=1).encode(**place),
        lines_layer("curve", color="#4d9be0", strokeWidth=2.5),
        over("now").mark_circle(size=150, opacity=1, color=palette.PATH).encode(**place),
        heading_layer(),
    ]


def scales(scene: Scene) -> tuple[Scale, Scale]:
    return (
        Scale("False alarms: 1 − specificity", 0, 1, format=".0%", grid=True),
        Scale("Caught: sensitivity", 0, 1, format=".0%", grid=True),
    )


def _corners(alarms: Floats, caught: Floats) -> Floats:
    """[x or y, point]: so many of the places where the curve turns."""
    across, up = np.diff(alarms), np.diff(caught)
    turns = np.flatnonzero(across[1:] * up[:-1] != across[:-1] * up[1:]) + 1
    turns = np.array([0, *turns, len(alarms) - 1])
    kept = turns[np.linspace(0, len(turns) - 1, POINTS).round().astype(int)]
    return np.array([alarms[kept], caught[kept]])


def marks(scene: Scene) -> list[Mark]:
    run, (name, rows) = scene.run, screening.choosing_rows(scene.run)
    is_positive = run.problem.classes[rows] == run.problem.rarest_class
    curves, points, words = [], [], []
    for outputs in scene.choosing_outputs:
        alarms, caught = screening.roc_curve(is_positive, screening.as_scores(run, outputs))
        counts, area = screening.counts(run, rows, outputs), np.trapezoid(caught, alarms)
        curves.append(_corners(*np.nan_to_num([alarms, caught])))
        points.append(np.nan_to_num([1 - counts.specificity, counts.sensitivity]))
        lacking = f"No ROC curve: the {name} rows are all of one class"
        words.append(
            [lacking if np.isnan(area) else f"ROC curve of the {name} rows: AUC {area:.3f}"]
        )
    (x, y), now = np.array(curves).swapaxes(0, 1)[:, :, np.newaxis], np.array(points)
    return [Lines("curve", x, y), Points("now", now[:, :1], now[:, 1:]), Texts("heading", words)]


def fixed(scene: Scene) -> dict[str, Columns]:
    return {"chance": {"x": [0.0, 1.0], "y": [0.0, 1.0]}}


VIEW = ChartView(
    "Sensitivity against false alarms for every threshold, with a dot for the present one",
    layers,
    scales,
    marks,
    fixed,
    (420, 190),
    fixed_follows_run=False,
    follows_selection=False,
)
