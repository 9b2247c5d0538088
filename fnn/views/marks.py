"""The kinds of mark that the player can paint. A view gives their values in each frame.

Every array's first axis is the frame; a length of 1 there holds for all frames. In a chart, a mark
is the layer, and the data set, that bears its `name`. Elsewhere `selectors` find its elements.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from fnn.core.checks import Floats, Integers
from fnn.views import palette
from fnn.views.blending import KeyFrames
from fnn.views.palette import Shades

Columns = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Mark:
    name: str
    _: KW_ONLY
    looks: Columns = field(default_factory=dict)  # more columns, with one value for each item
    selectors: Sequence[str] = ()
    on_hover: Sequence[str] = ()  # if given, its items are alternatives, one set for each of these

    def columns(self) -> Columns:
        """Its last frame, as a chart's data."""
        return self.looks


@dataclass(frozen=True, eq=False)
class Pictures(Mark):
    """For `mark_image`, with the column `url`."""

    shades: Shades | KeyFrames  # [frame, item, y, x]

    @property
    def pictures(self) -> KeyFrames:
        if isinstance(self.shades, KeyFrames):
            return self.shades
        return KeyFrames(list(range(len(self.shades))), [False] * len(self.shades), self.shades)

    def columns(self) -> Columns:
        urls = [palette.picture(shades) for shades in self.pictures.shades[-1]]
        return {**self.looks, "url": urls, "item": np.arange(len(urls), dtype=np.int32)}


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """For `mark_point` or `mark_circle`, with the columns `x` and `y`."""

    x: Floats  # [frame, item]
    y: Floats
    eased: bool = True  # it glides from one frame to the next

    def columns(self) -> Columns:
        item = np.arange(self.x.shape[1], dtype=np.int32)
        return {**self.looks, "x": self.x[-1].copy(), "y": self.y[-1].copy(), "item": item}


@dataclass(frozen=True, eq=False)
class Lines(Mark):
    """For `mark_line`, with the columns `x`, `y`, `item` (its detail) and `along` (its order)."""

    x: Floats  # [frame, item, point]
    y: Floats
    drawn: Integers | None = None  # [frame] how many of the points show, for a line that grows
    eased: bool = True  # unless it grows

    def columns(self) -> Columns:
        item, along = (places.ravel() for places in np.indices(self.x.shape[1:], np.int32))
        looks = {name: np.asarray(values)[item] for name, values in self.looks.items()}
        return looks | {
            "x": self.x[-1].ravel(),
            "y": self.y[-1].ravel(),
            "item": item,
            "along": along,
        }


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """For an upright `mark_bar`, with the column `y`. It rises from 0, or from a look `base`."""

    y: Floats  # [frame, item]

    def columns(self) -> Columns:
        item = np.arange(self.y.shape[1], dtype=np.int32)
        return {**self.looks, "y": self.y[-1].copy(), "item": item}


@dataclass(frozen=True, eq=False)
class Texts(Mark):
    """For `mark_text`, with the column `text`; or for any element that holds words."""

    words: Sequence[Sequence[str]]  # [frame][item]

    def columns(self) -> Columns:
        item = np.arange(len(self.words[-1]), dtype=np.int32)
        return {**self.looks, "text": np.array(self.words[-1], str), "item": item}


@dataclass(frozen=True, eq=False)
class Faces(Mark):
    """A number on a colour, over each node of a graph. An empty one lets the minimap show."""

    words: Sequence[Sequence[str]]  # [frame][item]
    shades: Shades  # [frame, item]


@dataclass(frozen=True, eq=False)
class Links(Mark):
    """The colour, width and dashes of each link of a graph, and the value in its tip."""

    weights: Floats  # [frame, item]
    strong: float  # the weight that is drawn thickest
