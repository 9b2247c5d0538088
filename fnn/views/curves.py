"""The error curves."""

import math
from functools import cache

import altair as alt
import numpy as np

from fnn.lab.history import History
from fnn.lab.run import Change, Run
from fnn.lab.settings import SPECS, spell
from fnn.views.charts import Columns, Spec, finished, over, with_data
from fnn.views.palette import TEST, TRAINING

POINTS_AT_REST, POINTS_IN_PLAY, MOST_MARKS = 420, 120, 12
SMALLEST_ERROR = 1e-12  # a log scale cannot show 0
_SPLITS = ["Training", "Test"]
_LEGEND = alt.Legend(
    orient="top",
    title=None,
    symbolType="stroke",
    symbolSize=500,
    symbolOpacity=1,
    offset=2,
    padding=0,
)


def epoch_axis(field: str = "epoch") -> alt.X:
    axis = alt.Axis(title="Epoch", format=",d", tickMinStep=1, tickCount=5, titlePadding=2)
    return alt.X(f"{field}:Q", axis=axis, scale=alt.Scale(nice=False))


def error_axis(log: bool) -> alt.Y:
    axis = alt.Axis(title="Error", format=".3~g", tickCount=4, minExtent=34, titlePadding=2)
    return alt.Y("error:Q", axis=axis, scale=alt.Scale(type="log" if log else "linear"))


def _lines(data: str, log: bool, opacity: float = 1) -> alt.Chart:
    dashes = alt.Scale(domain=_SPLITS, range=[[1, 0], [5, 3]])
    chart: alt.Chart = (
        over(data)
        .transform_fold([*_SPLITS], as_=["split", "error"])
        .mark_line(strokeWidth=2, opacity=opacity, aria=False)
        .encode(
            epoch_axis(), error_axis(log), alt.StrokeDash("split:N", scale=dashes, legend=_LEGEND)
        )
    )
    return chart


@cache
def _spec(log: bool) -> Spec:
    colour = alt.Color(
        "split:N", scale=alt.Scale(domain=_SPLITS, range=[TRAINING, TEST]), legend=_LEGEND
    )
    tips = [alt.Tooltip("epoch:Q", title="Epoch", format=",d")]
    tips += [alt.Tooltip(f"{split}:Q", title=f"{split} error", format=".4~g") for split in _SPLITS]
    marks = over("marks").encode(epoch_axis())
    return finished(
        over("frame").mark_rect(opacity=0, aria=False).encode(epoch_axis(), x2="end:Q"),
        _lines("future", log, 0.25).encode(colour),
        _lines("errors", log).encode(colour),
        over("now")
        .transform_fold([*_SPLITS], as_=["split", "error"])
        .mark_circle(size=36, opacity=1, aria=False)
        .encode(epoch_axis(), error_axis(log), colour),
        marks.mark_rule(color="#868e96", strokeDash=[2, 2], aria=False),
        marks.properties(name="labels")
        .mark_text(
            align=alt.expr("datum.late ? 'right' : 'left'"),
            dx=alt.expr("datum.late ? -4 : 4"),
            baseline="top",
            aria=False,
        )
        .encode(text="label:N", y=alt.Y("height:Q", scale=None)),
        over("tips")
        .mark_rect(opacity=0, aria=False)
        .encode(epoch_axis("left"), x2="right:Q", tooltip=tips),
    )


def _columns(history: History) -> Columns:
    errors = history.scores[:, :2].clip(SMALLEST_ERROR)
    return {
        "epoch": history.epochs.astype(np.int32),
        "Training": errors[:, 0],
        "Test": errors[:, 1],
    }


def _tips(history: History) -> Columns:
    """Each epoch's tooltip covers the stretch of the axis that is nearest to it."""
    epochs = history.epochs
    edges = np.concatenate([epochs[:1], (epochs[1:] + epochs[:-1]) / 2, epochs[-1:]])
    return {**_columns(history), "left": edges[:-1], "right": edges[1:]}


def _round_up(epoch: int) -> int:
    """The axis grows in jumps, so that it holds still while the curve is drawn."""
    power: int = 10 ** int(math.log10(epoch))
    return next(step * power for step in (1, 2, 4, 6, 10) if step * power >= epoch)


def _label(change: Change) -> str:
    words = [f"{SPECS[name].label} {spell(name, value)}" for name, value in change.settings.items()]
    return ", ".join(words + ["Weights edited"] * bool(change.weights))


def curves(run: Run, playing: bool = False) -> Spec:
    """While playing, `run` is ahead of the screen, and the player uncovers the lines in time."""
    whole = run.curve
    past = whole.until(run.epoch)
    best = past.best_test_epoch
    past = past.thinned(POINTS_IN_PLAY if playing else POINTS_AT_REST)
    nothing = whole.until(-1)
    future = nothing if playing or run.furthest == run.epoch else whole.thinned(POINTS_IN_PLAY)
    end = max(run.furthest, run.settings.epochs)
    end = end if end == run.settings.epochs else _round_up(end)

    marks = [(c.epoch, _label(c)) for c in run.changes if 0 < c.epoch <= run.furthest][-MOST_MARKS:]
    if run.settings.mark_best and run.epoch and not playing:
        marks.append((best, f"Best test error: epoch {best:,}"))
    epochs = np.array([epoch for epoch, _ in marks], np.int32)
    return with_data(
        _spec(run.settings.log_scale),
        errors=_columns(past),
        future=_columns(future),
        now=_columns(nothing if playing else History(run.still.epochs, run.still.scores)),
        tips=_tips(nothing if playing else past),
        frame={"epoch": [0.0], "end": [float(end)]},
        marks={
            "epoch": epochs,
            "label": np.array([label for _, label in marks], str),
            "late": epochs > end / 2,
            "height": np.arange(len(marks)) % 3 * 13.0,
        },
    )


@cache
def _pair_spec(log: bool) -> Spec:
    runs = alt.Scale(domain=["Pinned", "Now"], range=["#e03184", TRAINING])
    width = alt.StrokeWidth(
        "run:N", scale=alt.Scale(domain=["Pinned", "Now"], range=[4, 2]), legend=_LEGEND
    )
    return finished(
        _lines("errors", log).encode(alt.Color("run:N", scale=runs, legend=_LEGEND), width)
    )


def two_runs(pinned: Run, now: Run) -> Spec:
    first, second = (
        _columns(run.curve.until(run.epoch).thinned(POINTS_AT_REST)) for run in (pinned, now)
    )
    errors = {name: np.concatenate([first[name], second[name]]) for name in first}
    labels = ["Pinned"] * len(first["epoch"]) + ["Now"] * len(second["epoch"])
    return with_data(_pair_spec(now.settings.log_scale), errors=errors | {"run": labels})
