"""The error curves."""

import math

import altair as alt
import numpy as np

from fnn.core.checks import Floats, Integers
from fnn.lab.runs.history import History
from fnn.lab.runs.run import Change, Run
from fnn.lab.settings import SETTINGS, spell
from fnn.views.charts import Scale, over
from fnn.views.marks import Columns, Lines, Mark, Points
from fnn.views.palette import TEST, TRAINING
from fnn.views.scene import Scene
from fnn.views.view import ChartView, Scales

POINTS_AT_REST, POINTS_IN_PLAY, MOST_EVENTS = 300, 120, 12
SMALLEST_ERROR = 1e-12  # a log scale cannot show 0
LEGEND = alt.Legend(
    orient="top",
    title=None,
    symbolType="stroke",
    symbolSize=500,
    symbolOpacity=1,
    offset=2,
    padding=0,
)


def split_dashes() -> alt.StrokeDash:
    dashes = alt.Scale(range=[[1, 0], [5, 3]])
    return alt.StrokeDash("split:N", scale=dashes, legend=LEGEND, sort="descending")


def layers() -> list[alt.Chart]:
    inks = alt.Scale(range=[TRAINING, TEST])
    colour = alt.Color("split:N", scale=inks, legend=LEGEND, sort="descending")
    lines = [
        over(name)
        .mark_line(strokeWidth=2, opacity=opacity)
        .encode(colour, split_dashes(), x="x:Q", y="y:Q", order="along:Q")
        for name, opacity in (("future", 0.25), ("errors", 1))
    ]
    events = [
        layer.encode(x="x:Q")
        for name in ("events", "resting_events")
        for layer in (
            over(name).mark_rule(color="#868e96", strokeDash=[2, 2]),
            over(name, f"{name}_labels")
            .mark_text(
                align=alt.expr("datum.late ? 'right' : 'left'"),
                dx=alt.expr("datum.late ? -4 : 4"),
                baseline="top",
                fontSize=12,
            )
            .encode(text="label:N", y=alt.Y("height:Q", scale=None)),
        )
    ]
    tips = [
        alt.Tooltip("epoch:Q", title="Epoch", format=",d"),
        alt.Tooltip("errors:N", title="Error"),
    ]
    return [
        *lines,
        over("now").mark_circle(size=36, opacity=1).encode(colour, x="x:Q", y="y:Q"),
        *events,
        over("tips").mark_rect(opacity=0).encode(x="left:Q", x2="right:Q", tooltip=tips),
    ]


def _splits(run: Run) -> list[str]:
    return ["Training", "Test"] if run.problem.has_test_rows else ["Training"]


def _errors(run: Run, history: History) -> Floats:
    """[split, row]"""
    errors = np.array([history.training_error, history.test_error]) * (not run.problem.is_empty)
    return errors[: len(_splits(run))].clip(SMALLEST_ERROR)


def error_lines(name: str, run: Run, history: History, drawn: Integers | None = None) -> Lines:
    errors = _errors(run, history)[np.newaxis]
    epochs = np.broadcast_to(history.epochs.astype(float), errors.shape)
    return Lines(name, epochs, errors, drawn, looks={"split": _splits(run)})


def _round_up(value: float, steps: tuple[float, ...]) -> float:
    power = 10.0 ** math.floor(math.log10(value))
    return next((step * power for step in steps if step * power >= value), 10 * power)


def scales(scene: Scene) -> Scales:
    """They grow in jumps, so that they hold still while the curves are drawn."""
    run, log = scene.run, scene.run.settings.log_scale
    end = run.settings.epochs
    steps = (1,) if run.settings.speed == "max" else (1, 2, 4, 6)  # each jump costs some frames
    end = end if run.furthest <= end else round(_round_up(run.furthest, steps))
    errors = np.hstack([_errors(run, run.history), _errors(run, run.snapshot)])
    low, high = (
        0.0,
        _round_up(0.3 if run.problem.is_empty else errors.max(), (1, 1.5, 2, 3, 4, 5, 6, 8)),
    )
    if log:
        low, high = 10.0 ** math.ceil(math.log10(errors.min()) - 1), _round_up(high, (1,))
    return Scale(run.settings.worded("Epoch"), 0, end, False, ",d", True), Scale(
        "Error", low, high, log, ".3~g", True
    )


def marks(scene: Scene) -> list[Mark]:
    run, snapshots = scene.run, scene.snapshots
    past = run.history.until(snapshots.epochs[-1])
    past = past.thinned(POINTS_IN_PLAY if scene.playing else POINTS_AT_REST).joined(snapshots)
    drawn = np.searchsorted(past.epochs, snapshots.epochs, side="right")
    now = _errors(run, snapshots).T
    epochs = np.broadcast_to(snapshots.epochs[:, np.newaxis].astype(float), now.shape)
    return [
        error_lines("errors", run, past, drawn),
        Points("now", epochs, now, eased=False, looks={"split": _splits(run)}),
    ]


def _label(change: Change) -> str:
    words = [
        f"{SETTINGS[name].label} {spell(name, value)}" for name, value in change.settings.items()
    ]
    return ", ".join(words + ["Weights edited"] * bool(change.weights))


def _events(events: list[tuple[int, str]], end: float, first_line: int = 0) -> Columns:
    epochs = np.array([epoch for epoch, _ in events], float)
    return {
        "x": epochs,
        "label": np.array([label for _, label in events], str),
        "late": epochs > end / 2,
        "height": (first_line + np.arange(len(events))) % 3 * 14.0,
    }


def _tips(run: Run) -> Columns:
    """Each epoch's tooltip covers the stretch of the axis that is nearest to it."""
    past = run.past.thinned(POINTS_AT_REST)
    epochs = past.epochs
    edges = np.concatenate([epochs[:1], (epochs[1:] + epochs[:-1]) / 2, epochs[-1:]])
    words = ", ".join(f"{split.lower()} {{:.4g}}" for split in _splits(run))
    return {
        "epoch": epochs.astype(np.int32),
        "errors": [words.format(*errors) for errors in _errors(run, past).T.tolist()],
        "left": edges[:-1],
        "right": edges[1:],
    }


def fixed(scene: Scene) -> dict[str, Columns]:
    run = scene.run
    end = max(run.furthest, run.settings.epochs)
    changes = [(c.epoch, _label(c)) for c in run.changes if 0 < c.epoch <= run.furthest][
        -MOST_EVENTS:
    ]
    best = run.past.best_test_epoch
    bests = [(best, run.settings.worded(f"Best test error: epoch {best:,}"))] * bool(
        run.settings.mark_best and run.epoch
    )
    future = run.history.thinned(POINTS_IN_PLAY).until(
        run.furthest if run.furthest > run.epoch else -1
    )
    return {
        "future": error_lines("future", run, future).columns(),
        "events": _events(changes, end),
        "resting_events": _events(bests, end, len(changes)),
        "tips": _tips(run),
    }


VIEW = ChartView(
    "Training and test error against epoch",
    layers,
    scales,
    marks,
    fixed,
    size=(420, 104),
    follows_selection=False,
)
