"""The error curves of a pinned run and the present one, in one chart."""

from functools import cache

import altair as alt
import numpy as np

from fnn.lab.runs.run import Run
from fnn.views.charts import Spec, finished, over, with_data
from fnn.views.live.curves import LEGEND, POINTS_AT_REST, SMALLEST_ERROR, error_lines, split_dashes
from fnn.views.palette import TRAINING

_RUNS = ["Pinned", "Now"]


def epoch_axis(field: str = "epoch") -> alt.X:
    axis = alt.Axis(title="Epoch", format=",d", tickMinStep=1, tickCount=5, titlePadding=2)
    return alt.X(f"{field}:Q", axis=axis, scale=alt.Scale(nice=False))


def error_axis(field: str = "error", *, log: bool) -> alt.Y:
    axis = alt.Axis(title="Error", format=".3~g", tickCount=4, minExtent=34, titlePadding=2)
    return alt.Y(f"{field}:Q", axis=axis, scale=alt.Scale(type="log" if log else "linear"))


@cache
def _spec(log: bool) -> Spec:
    colours = alt.Scale(domain=_RUNS, range=["#e03184", TRAINING])
    return finished(
        over("both")
        .mark_line()
        .encode(
            epoch_axis("x"),
            error_axis("y", log=log),
            split_dashes(),
            alt.Color("run:N", scale=colours, legend=LEGEND),
            alt.StrokeWidth("run:N", scale=alt.Scale(domain=_RUNS, range=[4, 2]), legend=LEGEND),
        ),
        over("best")
        .mark_point(size=130, strokeWidth=2.5, opacity=1)
        .encode(alt.Color("run:N", scale=colours, legend=LEGEND), x="x:Q", y="y:Q"),
        size=(560, 140),
    )


def two_runs(pinned: Run, now: Run) -> Spec:
    parts = [
        error_lines("", run, run.past.thinned(POINTS_AT_REST)).columns() for run in (pinned, now)
    ]
    both = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    both["run"] = np.repeat(_RUNS, [len(part["x"]) for part in parts])
    best = {
        "x": [float(run.past.best_test_epoch) for run in (pinned, now)],
        "y": [max(float(run.past.test_error.min()), SMALLEST_ERROR) for run in (pinned, now)],
        "run": _RUNS,
    }
    return with_data(_spec(now.settings.log_scale), both=both, best=best)
