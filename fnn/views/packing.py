"""Marks, packed small for the player."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fnn.core.checks import Floats
from fnn.views import marks as kinds
from fnn.views import palette
from fnn.views.charts import Scale
from fnn.views.marks import Mark
from fnn.views.messages import Numbers, Paint, Sheet
from fnn.views.palette import Shades
from fnn.views.view import Scales

Drawn = tuple[Sequence[Mark], Scales | None]


def packed(views: Mapping[str, Drawn]) -> dict[str, Any]:
    """The `marks` and `sheets` of a message. Marks that show the same pictures share a sheet."""
    pictures: dict[int, Shades] = {}
    paints = []
    for view, (marks, scales) in views.items():
        for mark in marks:
            paint = _paint(mark, *(scales or (None, None)))
            paint.id = f"{view} {mark.name} {''.join(mark.on_hover[:1])}"
            paint.selectors = mark.selectors or [
                f".st-key-{view} .{mark.name}_marks > :not(.fnn-added)"
            ]
            paint.on_hover = mark.on_hover
            if isinstance(mark, kinds.Pictures):
                shades = mark.pictures.shades
                pictures[id(shades)] = shades
                paint.sheet = list(pictures).index(id(shades))
            paints.append(paint)
    return {"marks": paints, "sheets": [_sheet(shades) for shades in pictures.values()]}


def _paint(mark: Mark, x: Scale | None, y: Scale | None) -> Paint:
    def of(values: Any, **fields: Any) -> Paint:
        return Paint(type(mark).__name__.lower(), "", (), len(values), len(values[0]), **fields)

    match mark:
        case kinds.Pictures():
            keys, blended, shades = mark.pictures
            return of(shades, keys=keys, blended=blended)
        case kinds.Points():
            return of(
                mark.x, x=_numbers(mark.x, x), y=_numbers(mark.y, y), points=1, eased=mark.eased
            )
        case kinds.Lines():
            paint = of(mark.x, x=_numbers(mark.x, x), y=_numbers(mark.y, y), points=mark.x.shape[2])
            paint.eased = mark.eased and mark.drawn is None
            paint.drawn = None if mark.drawn is None else mark.drawn.tolist()
            return paint
        case kinds.Bars():
            return of(mark.y, y=_numbers(mark.y, y), points=1, eased=True)
        case kinds.Texts():
            return of(mark.words, words=mark.words)
        case kinds.Faces():
            return of(mark.words, words=mark.words, styles=mark.shades.tobytes())
        case kinds.Links():
            styles, weights = (
                palette.link_styles(mark.weights / mark.strong),
                mark.weights.astype("<f4"),
            )
            return of(weights, styles=styles.tobytes(), weights=weights.tobytes())
    raise TypeError(f"The player cannot paint {mark!r:.60}.")


def _numbers(values: Floats, scale: Scale | None) -> Numbers:
    if scale is None:
        raise TypeError("Points, lines and bars need a chart with scales.")
    low, high = scale.straightened(np.array([scale.low, scale.high], float))
    # What is far off the chart is held at a few charts' distance, so as not to cost precision.
    values = np.nan_to_num(scale.straightened(values)).clip(9 * low - 8 * high, 9 * high - 8 * low)
    least, most = (float(values.min()), float(values.max())) if values.size else (0.0, 0.0)
    steps = np.rint((values - least) * (65535 / (most - least or 1)))
    return Numbers(steps.astype("<u2").tobytes(), least, most)


def _sheet(shades: Shades) -> Sheet:
    height, width = shades.shape[2:]
    tiles = shades.reshape(-1, height, width)
    across = math.ceil(math.sqrt(len(tiles)))
    padded = np.pad(tiles, [(0, -len(tiles) % across), (0, 0), (0, 0)])
    rows = padded.reshape(-1, across, height, width).swapaxes(1, 2).reshape(-1, across * width)
    return Sheet(palette.picture(rows), width, height, across, len(rows))
