"""The hidden activation and its slope, with a dot for each hidden node on one training row."""

import altair as alt
import numpy as np

from fnn.core.activations import ACTIVATIONS
from fnn.lab.runs.worked_step import worked_row
from fnn.views import palette
from fnn.views.charts import Scale, over
from fnn.views.live.curves import LEGEND
from fnn.views.marks import Columns, Mark, Points
from fnn.views.scene import Scene
from fnn.views.view import ChartView

REACH = 5.0


def layers() -> list[alt.Chart]:
    inks = alt.Scale(domain=["Activation", "Its slope"], range=["#4d9be0", palette.PATH])
    dashes = alt.Scale(domain=inks.domain, range=[[1, 0], [5, 3]])
    return [
        over("functions")
        .mark_line(strokeWidth=2.5, clip=True)
        .encode(
            alt.Color("line:N", scale=inks, legend=LEGEND),
            alt.StrokeDash("line:N", scale=dashes, legend=LEGEND),
            x="x:Q",
            y="y:Q",
        ),
        over("nodes")
        .mark_circle(size=45, opacity=0.6, color=palette.PATH)
        .encode(x="x:Q", y="y:Q"),
    ]


def scales(scene: Scene) -> tuple[Scale, Scale]:
    activation = ACTIVATIONS[scene.run.settings.activation]
    low, high = max(activation.colours[0], -2), min(activation.colours[1], 2)
    return (
        Scale("Total input. Each dot is a hidden node", -REACH, REACH, grid=True),
        Scale(activation.label, low - 0.1, high + 0.1, grid=True),
    )


def marks(scene: Scene) -> list[Mark]:
    run = scene.run
    slope, places = (
        ACTIVATIONS[run.settings.activation].slope,
        tuple(np.array(run.first.hidden_nodes, int).reshape(-1, 2).T),
    )
    inputs, targets = (table[0] for table in run.problem.training.rows)

    def dots(weights: np.ndarray) -> np.ndarray:
        signals = worked_row(run, inputs, targets, weights).signals
        return np.array(
            [signals.total[places].clip(-REACH, REACH), [*map(slope, signals.activation[places])]]
        )

    found = scene.now_and_then(dots)
    return [Points("nodes", found[:, 0], found[:, 1])]


def fixed(scene: Scene) -> dict[str, Columns]:
    activation, totals = ACTIVATIONS[scene.run.settings.activation], np.linspace(-REACH, REACH, 200)
    values = [*map(activation.function, totals.tolist())]
    lines = np.repeat(["Activation", "Its slope"], len(totals))
    heights = np.array([*values, *map(activation.slope, values)], float)
    return {"functions": {"x": np.tile(totals, 2), "y": heights, "line": lines}}


VIEW = ChartView(
    "The hidden activation and its slope",
    layers,
    scales,
    marks,
    fixed,
    (330, 130),
    fixed_follows_run=False,
)
