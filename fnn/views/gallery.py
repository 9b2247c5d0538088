"""The results of many starts: all their curves, and a small final map of each."""

from functools import cache

import altair as alt
import numpy as np

from fnn.core.reading import winners
from fnn.lab.runs.experiments import MAP_PIXELS, Start
from fnn.views import palette
from fnn.views.charts import Spec, finished, over, with_data
from fnn.views.comparison import epoch_axis, error_axis
from fnn.views.live.curves import SMALLEST_ERROR

ACROSS, TILE = 10, 32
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
        )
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
            "seed": np.repeat([start.settings.seed for start in starts], lengths).astype(np.int32),
            "outcome": np.repeat([_OUTCOMES[start.quality < bar] for start in starts], lengths),
        },
    )


@cache
def _maps_spec() -> Spec:
    place = {"x": alt.X("x:Q", scale=None), "y": alt.Y("y:Q", scale=None)}
    pick = alt.selection_point(name="picked", fields=["seed"], toggle=False)
    tips = [
        alt.Tooltip("seed:Q", title="Seed"),
        alt.Tooltip("error:Q", title="Training error", format=".4f"),
    ]
    return finished(
        over("maps")
        .mark_image(width=TILE - 3, height=TILE - 3, cursor="pointer")
        .encode(url="url:N", tooltip=tips, **place)
        .add_params(pick),
        over("maps", "crosses")
        .transform_filter(alt.datum.failed)
        .mark_text(text="✕", fontSize=15, fontWeight=700, color=palette.INK)
        .encode(**place),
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
    down, across = np.divmod(np.arange(len(starts)), ACROSS)
    size = {
        "width": ACROSS * TILE,
        "height": int(down[-1] + 1) * TILE,
        "autosize": "none",
        "padding": {"bottom": 0},
    }
    return with_data(
        _maps_spec() | size,
        maps={
            "url": [_picture(start) for start in starts],
            "x": (across + 0.5) * TILE,
            "y": (down + 0.5) * TILE,
            "seed": np.array([start.settings.seed for start in starts], np.int32),
            "error": [float(start.curve.training_error[-1]) for start in starts],
            "failed": [start.quality < bar for start in starts],
        },
    )
