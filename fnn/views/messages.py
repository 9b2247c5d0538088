"""Everything that the server and the player say to each other.

The player is sent a `Still` whenever the run comes to rest. While the run plays it is sent `Reel`s,
and `lead` seconds before each runs out it sends an `Ask` for the next. A still comes with the first
reel, so Start and Step move the picture at once, and the server is told afterwards.
"""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from fnn.views import palette

Count = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, le=1)]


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
    keys: list[int] | None = None  # the frames that have pictures
    blended: list[bool] | None = None
    x: Numbers | None = None
    y: Numbers | None = None
    points: int = 0
    drawn: list[int] | None = None
    eased: bool = False
    words: Sequence[Sequence[str]] | None = None
    styles: bytes | None = None  # indices into one of the palettes
    weights: bytes | None = None


class Palettes(Struct, rename="camel"):
    """Sent once, with the script."""

    link_styles: list[palette.LinkStyle]
    colours: list[tuple[str, str]]  # of each shade, and of ink on it


PALETTES = Palettes(
    palette.LINK_STYLES, [(colour, palette.ink_on(n)) for n, colour in enumerate(palette.COLOURS)]
)


class Frames(Struct, rename="camel", tag=str.lower, kw_only=True):
    run_id: str
    course: int  # two frames of one epoch and one course show the same
    marks: list[Paint]
    sheets: list[Sheet]
    epochs: list[int]
    sent_at: int
    heard: int  # the number of the last `Ask` that the server had


class Reel(Frames, kw_only=True):
    play: int  # the time at which its play began
    after: int  # the epoch before its first frame
    rate: float  # epochs a second
    lead: float
    hurrying: bool
    hovered_row: int | None


class Still(Frames, kw_only=True):
    """The figure at rest, as one frame."""

    since: int  # reels of plays that began before this time are out of date
    playing: bool
    page: str
    description: str
    selected: str
    attention: tuple[str, int] | None  # a selector to scroll to, and the time of asking
    first_reel: Reel | None = None
    drawable: list[str] = []  # the views on which dragging makes a stroke


class Hovered(Frames, kw_only=True):
    """At rest, the activations for the data point under the pointer."""

    hovered_row: int


class Timeline(Frames, kw_only=True):
    """Frames from across the run, for the rewind slider."""


class Showreel(Struct):
    """Frames to play over and over."""

    still: Still
    frames: Timeline


class Pad(Struct):
    wiped: int  # how often it has been cleared


class Presentation(Struct, rename="camel"):
    is_on: bool


class Flow(Struct):
    """The numbers that travel along a worked step's links."""

    turns: list[dict[str, str]]  # by the link's id
    backwards: bool


class Ask(Struct, rename="camel"):
    """Each says all that the player wants, so only the latest matters."""

    number: int
    run_id: str
    seen: int = 0  # when the latest message that the player is showing was sent
    steps: Annotated[list[int], Meta(max_length=1000)] = []  # the numbers of unheard Steps
    follows_control: bool = False  # some other control was touched just before
    rest_at: Count | None = None  # Stop or Step was pressed
    start: bool = False  # Start was
    play: int | None = None
    after: Count | None = None  # the last epoch that the player has
    shown: Count | None = None
    hovered_row: Count | None = None
    timeline: bool = False


class Click(Struct):
    """What was clicked: a node, a link, or a place in a chart, which may be on a data point.

    A stroke is the places that the pointer was dragged through.
    """

    node: str | None = None
    link: str | None = None
    row: Count | None = None
    view: str | None = None  # with `at`: a place in that view's chart
    at: tuple[float, float] | None = None
    stroke: Annotated[list[tuple[float, float]], Meta(max_length=1000)] = []


class Drawing(Struct):
    """All that is on the pad: each stroke's places, across and down from 0 to 1."""

    strokes: Annotated[
        list[Annotated[list[tuple[Share, Share]], Meta(min_length=1, max_length=2000)]],
        Meta(min_length=1, max_length=100),
    ]
    wiped: int
