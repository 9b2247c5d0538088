"""Fair shares of one processor: how much each student's next reel may hold."""

import math
import time
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Integers
from fnn.lab.runs.run import Run

SPARE_CORE = 0.5  # the rest is left for Streamlit and for answering controls
TOP_SPEED = 10_000  # epochs a second; any faster and a run would reach its limit in moments
MOST_FRAMES, FEWEST_FRAMES = 60, 4  # a second
SMALL_FRAME_PIXELS, LARGE_FRAME_RATE = 4000, 36
FIRST_REEL, USUAL_REEL, LONGEST_REEL = 0.4, 1.0, 4.0  # seconds
MINIMAP_PIXELS, MAP_PIXELS = 16, 40  # along a side, while playing
PIXEL_SECONDS = 25e-9  # to colour and pack one


class Crowd:
    """Counts who is using the processor. It holds deadlines, and nothing of anyone's work."""

    def __init__(self) -> None:
        self._busy_until: dict[int, float] = {}

    def join(self, member: int, seconds: float) -> None:
        self._busy_until[member] = time.monotonic() + seconds

    def leave(self, member: int) -> None:
        self._busy_until.pop(member, None)

    def size_with(self, member: int) -> int:
        now = time.monotonic()
        for other, deadline in self._busy_until.copy().items():
            if deadline < now:
                self.leave(other)
        return len(self._busy_until.keys() | {member})


CROWD = Crowd()


class Plan(NamedTuple):
    frames: Integers  # the epoch that each shows
    rate: float  # epochs a second
    behind: bool  # slower than was asked


def plan(run: Run, speed: float | str, end: int, crowd: int, reels_so_far: int) -> Plan:
    """Under load a reel grows longer and has fewer frames; only then does training slow down."""
    share = SPARE_CORE / crowd
    # A chosen speed may borrow the shares that lighter lessons leave unused; "max" may not.
    asked = speed if isinstance(speed, float | int) else math.inf
    allowed = min(SPARE_CORE, 3 * share) if asked < math.inf else share
    rate = min(asked, allowed / run.epoch_seconds, TOP_SPEED)

    # A rerun has a fixed cost, so a crowd gets few, long reels. The first is short, to start soon.
    seconds = min(max(crowd / 18, USUAL_REEL), LONGEST_REEL)
    seconds = min(seconds, max(FIRST_REEL, seconds - 1) * 1.5 ** min(reels_so_far, 9))
    epochs = min(max(1, round(rate * seconds)), end - run.epoch)

    pixels = len(run.first.nodes) * MINIMAP_PIXELS**2 + MAP_PIXELS**2
    frame_seconds = (MINIMAP_PIXELS**2 + MAP_PIXELS**2) * run.row_seconds + pixels * PIXEL_SECONDS
    frame_rate = min(max(share / 3 / frame_seconds, FEWEST_FRAMES), MOST_FRAMES)
    if asked < math.inf and pixels > SMALL_FRAME_PIXELS:  # spare a classroom's wireless network
        frame_rate = min(frame_rate, LARGE_FRAME_RATE)
    count = min(epochs, max(1, round(frame_rate * epochs / rate)))
    frames = run.epoch + np.arange(1, count + 1, dtype=np.int64) * epochs // count
    return Plan(frames, rate, rate < 0.9 * asked < math.inf)
