"""Everything that the server and the player say to each other.

The player is sent a `Still` whenever the page is drawn. While the run plays it is sent `Reel`s, and
`lead` seconds before each runs out it sends an `Ask` for the next. That is the whole protocol.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct

from fnn.core.checks import Floats
from fnn.views import marks as kinds
from fnn.views import palette
from fnn.views.charts import Scale
from fnn.views.marks import Mark
from fnn.views.palette import Shades
from fnn.views.view import Scales

Count = Annotated[int, Meta(ge=0)]


class Sheet(Struct, rename="camel"):
    """Tiles packed row by row into one picture."""

    url: str
    tile_width: int
    tile_height: int
    across: int
    height: int


class Numbers(Struct):
    """Each is `low` and so many 65,535ths of the way to `high`."""

    steps: bytes
    low: float
    high: float


class Paint(Struct, rename="camel", omit_defaults=True):
    """One mark, ready to be painted. Its kind says which of the later fields it has."""

    kind: str
    id: str  # a reel's mark takes the place of the still's mark that has the same id
    selectors: Sequence[str]
    frames: int
    items: int
    on_hover: Sequence[str] = ()
    sheet: int | None = None
    x: Numbers | None = None
    y: Numbers | None = None
    points: int = 0
    drawn: list[int] | None = None
    eased: bool = False
    words: Sequence[Sequence[str]] | None = None
    styles: bytes | None = None  # indices into one of the still's palettes
    weights: bytes | None = None


class Frames(Struct, rename="camel", kw_only=True):
    run_id: str
    marks: list[Paint]
    sheets: list[Sheet]
    epochs: list[int]


class Still(Frames, kw_only=True):
    """The figure at rest, as one frame."""

    since: int  # reels of plays that began before this time are out of date
    playing: bool
    page: str
    description: str
    selected: str
    attention: tuple[str, int] | None  # a selector to scroll to, and the time of asking
    link_styles: list[palette.LinkStyle]
    colours: list[tuple[str, str]]  # of each shade, and of ink on it


class Reel(Frames, kw_only=True):
    play: int  # the time at which its play began
    after: int  # the epoch before its first frame
    seconds: float
    lead: float
    hurrying: bool
    sent_at: int
    hovered_row: int | None


class Hovered(Frames, kw_only=True):
    """At rest, the answer to an `Ask` about the data point under the pointer."""

    sent_at: int
    hovered_row: int | None


class Ask(Struct, rename="camel"):
    play: int | None = None
    after: Count | None = None  # the last epoch that the player has
    shown: Count | None = None
    hovered_row: Count | None = None


class Halt(Struct, rename="camel"):
    run_id: str
    epoch: Count


class Click(Struct):
    """What was clicked. Only one of these is given."""

    node: str | None = None
    link: str | None = None
    row: Count | None = None
    view: str | None = None  # with `at`: an empty place in that view's chart
    at: tuple[float, float] | None = None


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
                pictures[id(mark.shades)] = mark.shades
                paint.sheet = list(pictures).index(id(mark.shades))
            paints.append(paint)
    return {"marks": paints, "sheets": [_sheet(shades) for shades in pictures.values()]}


def _paint(mark: Mark, x: Scale | None, y: Scale | None) -> Paint:
    def of(values: Any, **fields: Any) -> Paint:
        return Paint(type(mark).__name__.lower(), "", (), len(values), len(values[0]), **fields)

    match mark:
        case kinds.Pictures():
            return of(mark.shades)
        case kinds.Points():
            return of(
                mark.x, x=_numbers(mark.x, x), y=_numbers(mark.y, y), points=1, eased=mark.eased
            )
        case kinds.Lines():
            paint = of(mark.x, x=_numbers(mark.x, x), y=_numbers(mark.y, y), points=mark.x.shape[2])
            paint.eased = mark.drawn is None
            paint.drawn = None if mark.drawn is None else mark.drawn.tolist()
            return paint
        case kinds.Bars():
            return of(mark.y, y=_numbers(mark.y, y), points=1, eased=True)
        case kinds.Texts():
            return of(mark.words, words=mark.words)
        case kinds.Faces():
            return of(mark.words, words=mark.words, styles=mark.shades.tobytes())
        case kinds.Links():
            styles, weights = palette.link_styles(mark.weights), mark.weights.astype("<f4")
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
