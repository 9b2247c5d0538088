"""Which frames need pictures of their own. Between those, the player blends one into the next."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from fnn.views.palette import COLOURS, Shades

PROBE_PIXELS = 6
# Out of 255. A blend that passes stays within 3% of the true colours, which a test holds. A span is
# short only where the map is restless, and there a sharp edge can slip between the pixels judged.
TOLERANCE, SHORT_TOLERANCE, SHORT_SPAN = 4, 2, 8
# Green lies between these two along the whole scale.
_RED_AND_BLUE = np.array([list(bytes.fromhex(colour[1:]))[::2] for colour in COLOURS], np.float32)


class KeyFrames(NamedTuple):
    frames: list[int]  # those that have pictures: always the first and the last
    blended: list[bool]  # for each, whether it fades into the next, or else is held until then
    shades: Shades  # [key frame, item, y, x]


def evenly(count: int, most: int) -> list[int]:
    return np.unique(np.linspace(0, count - 1, max(most, 2)).round().astype(int)).tolist()  # type: ignore[no-any-return]


def key_frames(
    draw: Callable[[list[int], int], Shades], count: int, pixels: int, most: int
) -> KeyFrames:
    """Halve each span of frames until blending its ends would pass for the truth.

    `draw(frames, pixels)` gives their pictures. A span is judged by its middle picture, and by a
    coarse probe of every frame, which catches a jolt that the middle misses.
    """
    ends = sorted({0, count - 1})
    made = dict(zip(ends, draw(ends, pixels), strict=True))
    spans, blended = [(0, count - 1)] * (count > 2), set[int]()
    probes = _RED_AND_BLUE[draw(list(range(count)), PROBE_PIXELS)] if spans else np.empty(0)
    while spans := spans[: max(most - len(made), 0)]:
        middles = [(first + last) // 2 for first, last in spans]
        made |= zip(middles, draw(middles, pixels), strict=True)
        halves = []
        for (first, last), middle in zip(spans, middles, strict=True):
            three = _RED_AND_BLUE[np.array([made[first], made[middle], made[last]])]
            places = np.array([0, middle - first, last - first])
            error = max(_error(probes[first : last + 1]), _error(three, places))
            if error <= (TOLERANCE if last - first > SHORT_SPAN else SHORT_TOLERANCE):
                blended |= {first, middle}
            else:
                halves += [(a, b) for a, b in ((first, middle), (middle, last)) if b - a > 1]
        spans = sorted(halves, key=lambda span: span[0] - span[1])  # the longest first
    frames = sorted(made)
    return KeyFrames(frames, [n in blended for n in frames], np.array([made[n] for n in frames]))


def _error(colours: np.ndarray, places: np.ndarray | None = None) -> float:
    """The furthest that any colour is from a blend of the first picture and the last."""
    flat = colours.reshape(len(colours), -1)
    places = np.arange(len(flat)) if places is None else places
    shares = (places[1:-1] / places[-1]).astype(np.float32)[:, np.newaxis]
    return float(np.abs(flat[0] + shares * (flat[-1] - flat[0]) - flat[1:-1]).max())
