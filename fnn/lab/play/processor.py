"""Fair shares of the processor, by what the server is measured to get."""

import io
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from fnn.lab.runs.cost import Stopwatch
from fnn.lab.runs.run import Run

# Of the processor. The rest is for Streamlit and for answering controls, which come first.
PLAY_SHARE, LEAST_PLAY_SHARE = 0.6, 0.1
CALM, STRAINED = 0.6, 0.85  # shares of the processor in use, between which pictures are given up
FULL = 0.95  # the share in use beyond which training slows
USUAL_LATENESS, LATENESS_LASTS = 0.8, 20.0  # seconds
TURN_SECONDS, LEAST_TURN = 1.0, 0.03  # a slice of other work with its rest, and the least slice


class Processor:
    """What the server really gets, and who wants it. It holds nothing of anyone's work."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._demands: dict[int, tuple[float, float]] = {}  # by member: how much, and until when
        self._used = self._waited = 0.01
        self._sampled = time.monotonic(), time.process_time()
        self._use = self._other_use = 0.0  # CPU seconds a second: in all, and outside `sharing`
        self._shared_seconds = 0.0  # since the sample
        self._lateness = 0.0, 0.0  # seconds, and when that was worked out

    @property
    def capacity(self) -> float:
        """CPU seconds a second: 1 on a core of our own, and less on a share of one."""
        return min(self._used / self._waited, 1)

    @contextmanager
    def busy(self) -> Iterator[None]:
        """While one thread has work to do, the whole process gets all the time that it can."""
        began, used = time.monotonic(), time.process_time()
        yield
        waited, used = time.monotonic() - began, time.process_time() - used
        with self._lock:
            fading = math.exp(-waited / 0.7)
            self._used, self._waited = self._used * fading + used, self._waited * fading + waited

    @contextmanager
    def sharing(self) -> Iterator[None]:
        """Busy with work that keeps within an allowance. All other work shrinks the allowances."""
        stopwatch = Stopwatch()
        with self.busy():
            yield
        with self._lock:
            self._shared_seconds += stopwatch.seconds

    @property
    def calm(self) -> float:
        """From 1 while there is time to spare, down to 0."""
        now = time.monotonic(), time.process_time()
        if (passed := now[0] - self._sampled[0]) > 2:
            self._use, self._sampled = (now[1] - self._sampled[1]) / passed, now
            other_use, self._shared_seconds = max(self._use - self._shared_seconds / passed, 0), 0.0
            self._other_use += (other_use - self._other_use) * min(passed / 4, 1)
        return min(max((STRAINED - self._use / self.capacity) / (STRAINED - CALM), 0), 1)

    @property
    def lateness(self) -> float:
        """Seconds by which reels have lately come after they were due to be asked for."""
        seconds, then = self._lateness
        return seconds * math.exp((then - time.monotonic()) / LATENESS_LASTS)

    def note_lateness(self, seconds: float) -> None:
        """One late reel, as after a hidden tab, moves it only a little."""
        before = self.lateness
        self._lateness = before + (min(seconds, LATENESS_LASTS) - before) / 8, time.monotonic()

    def allowance(self, member: int, demand: float, seconds: float) -> float:
        """CPU seconds a second. What the modest leave is shared equally among the rest."""
        now = time.monotonic()
        with self._lock:
            self._demands = {key: each for key, each in self._demands.items() if each[1] > now}
            self._demands[member] = demand, now + seconds
            demands = sorted(demand for demand, _ in self._demands.values())
        # A full processor hides how much else is waiting. Late reels show it.
        backlog = max(self.lateness / USUAL_LATENESS, 1)
        spare = (FULL - self._other_use / self.capacity) / backlog**2
        left = min(max(spare, LEAST_PLAY_SHARE), PLAY_SHARE) * self.capacity
        for served, each in enumerate(demands):
            if each > (level := left / (len(demands) - served)):
                return min(demand, level)
            left -= each
        return demand

    def turn(self, member: int) -> tuple[float, float]:
        """For work that is not played: CPU seconds to spend now, and seconds to rest after."""
        share = self.allowance(member, demand=1, seconds=2 * TURN_SECONDS)
        working = share / self.capacity
        return TURN_SECONDS * share, 0 if working > 0.99 * PLAY_SHARE else TURN_SECONDS * (
            1 - working
        )

    def gathered(self, pieces: Iterator[bytes]) -> bytes:
        """A download, made within a fair share."""
        whole, is_whole = io.BytesIO(), False
        while not is_whole:
            (seconds, rest), stopwatch = self.turn(id(whole)), Stopwatch()
            with self.sharing():
                while not is_whole and stopwatch.seconds < max(seconds, LEAST_TURN):
                    is_whole = (piece := next(pieces, None)) is None
                    whole.write(piece or b"")
            time.sleep(0 if is_whole else rest)
        self.leave(id(whole))
        return whole.getvalue()

    def leave(self, member: int) -> None:
        with self._lock:
            self._demands.pop(member, None)

    def seconds_for(self, run: Run, epochs: int) -> float:
        """How long a student would wait for so many epochs, with the server to themselves."""
        return epochs * run.epoch_seconds / self.capacity


PROCESSOR = Processor()
