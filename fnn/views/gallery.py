"""The results of many starts: all their curves, and a small final map of each."""

from functools import cache
from itertools import zip_longest

import altair as alt
import numpy as np

from fnn.core.reading import winners
from fnn.lab.runs.evidence import Estimate
from fnn.lab.runs.experiments import MAP_PIXELS, Start
from fnn.views import palette
from fnn.views.charts import Spec, finished, over, with_data
from fnn.views.comparison import epoch_axis, error_axis
from fnn.views.live.curves import SMALLEST_ERROR

ACROSS, TILE, MOST_TILES = 6, 60, 18
_OUTCOMES = ["Succeeded", "Did not"]


@cache
def _curves_spec() -> Spec:
    legend = alt.Legend(orient="top", title=None, symbolType="stroke", symbolOpacity=1)
    return finished(
        over("curves")
        .mark_line(strokeWidth=1, opacity=0.55)
        .encode(
            epoch_axis(),
            error_axis(log=False),
            alt.Color(
                "outcome:N",
                scale=alt.Scale(domain=_OUTCOMES, range=[palette.TEST, "#e03184"]),
                legend=legend,
            ),
            alt.StrokeDash(
                "outcome:N",
                scale=alt.Scale(domain=_OUTCOMES, range=[[1, 0], [4, 2]]),
                legend=legend,
            ),
            detail="seed:N",
        ),
        size=(330, 140),
    )


def all_curves(starts: list[Start], bar: float) -> Spec:
    lengths = [len(start.curve.epochs) for start in starts]
    return with_data(
        _curves_spec(),
        curves={
            "epoch": np.concatenate([start.curve.epochs for start in starts]).astype(np.int32),
            "error": np.concatenate([start.curve.training_error for start in starts]).clip(
                SMALLEST_ERROR
            ),
            "seed": np.repeat([start.number for start in starts], lengths).astype(np.int32),
            "outcome": np.repeat([_OUTCOMES[start.quality < bar] for start in starts], lengths),
        },
    )


@cache
def _maps_spec() -> Spec:
    place = {"x": alt.X("x:Q", scale=None), "y": alt.Y("y:Q", scale=None)}
    pick = alt.selection_point(name="picked", fields=["seed"], toggle=False)
    tips = [
        alt.Tooltip("seed:Q", title="Start"),
        alt.Tooltip("error:Q", title="Training error", format=".4f"),
    ]
    return finished(
        over("maps")
        .mark_image(width=TILE - 3, height=TILE - 3, cursor="pointer")
        .encode(url="url:N", tooltip=tips, **place)
        .add_params(pick),
        over("maps", "crosses")
        .transform_filter(alt.datum.failed)
        .mark_text(text="✕", fontSize=24, fontWeight=700, color=palette.INK)
        .encode(**place),
        over("maps", "numbers")
        .mark_text(dx=4 - TILE / 2, dy=11 - TILE / 2, align="left", fontSize=11, color=palette.INK)
        .encode(text="seed:Q", **place),
    )


def _picture(start: Start) -> str:
    outputs = start.outputs
    if outputs.shape[1] > 1:
        shades = palette.class_shades(winners(outputs), outputs.shape[1])
    elif start.settings.source.task.classes:
        shades = palette.shades(outputs, 0, 1)
    else:
        shades = palette.shades(outputs - outputs.min(), 0, float(np.ptp(outputs)) + 1e-12)
    return palette.picture(shades.reshape(MAP_PIXELS, MAP_PIXELS))


def final_maps(starts: list[Start], bar: float) -> Spec:
    """As many failures as successes, where there are so many of each."""
    failed, succeeded = ([s for s in starts if (s.quality < bar) == is_so] for is_so in (1, 0))
    in_turn = [start for pair in zip_longest(failed, succeeded) for start in pair if start]
    starts = sorted(in_turn[:MOST_TILES], key=lambda start: start.number)
    down, across = np.divmod(np.arange(len(starts)), ACROSS)
    size = {
        "width": ACROSS * TILE,
        "height": int(down[-1] + 1) * TILE,
        "autosize": {"type": "none"},
        "padding": {"bottom": 0},
    }
    return with_data(
        _maps_spec() | size,
        maps={
            "url": [_picture(start) for start in starts],
            "x": (across + 0.5) * TILE,
            "y": (down + 0.5) * TILE,
            "seed": np.array([start.number for start in starts], np.int32),
            "error": [float(start.curve.training_error[-1]) for start in starts],
            "failed": [start.quality < bar for start in starts],
        },
    )


@cache
def _estimates_spec(setting: str, measure: str, format: str) -> Spec:
    x = alt.X(
        "value:N",
        sort=None,
        title=setting,
        axis=alt.Axis(labelAngle=0, labelLimit=90, labelFlush=False),
    )
    y = alt.Y("mean:Q", title=measure, axis=alt.Axis(format=format, tickCount=4))
    tips = [alt.Tooltip(f"{name}:Q", format=format) for name in ("mean", "low", "high")]
    return finished(
        over("estimates")
        .mark_circle(size=110, opacity=1, color=palette.TEST)
        .encode(x, y, tooltip=tips),
        over("estimates", "intervals")
        .mark_rule(strokeWidth=3, color=palette.TEST)
        .encode(x, alt.Y("low:Q", title=measure), y2="high:Q"),
        size=(330, 140),
    )


def estimates(setting: str, measure: str, format: str, found: dict[str, Estimate]) -> Spec:
    """A dot and its interval for each value of a setting."""
    mean, low, high = np.nan_to_num(np.array(list(found.values())).T, posinf=np.nan)
    columns = {"value": list(found), "mean": mean.copy(), "low": low.copy(), "high": high.copy()}
    return with_data(_estimates_spec(setting, measure, format), estimates=columns)
