"""The pacing of fnn/ui/browser/projector.js, for students who have no browser. Keep them alike."""

import math
from collections import deque
from typing import Any, NamedTuple

SILENCE, LEAST_AHEAD, LONGEST_TICK = 4.0, 0.7, 0.25  # seconds

Message = dict[str, Any]


class Frame(NamedTuple):
    epoch: int
    gain: int  # epochs since the frame before
    seconds: float


class Projector:
    def __init__(self) -> None:
        self.playing = False
        self.epoch = 0
        self.epochs_played = 0  # in all
        self._reel: Message = {}
        self._queue: deque[Frame] = deque()
        self._stopped_take = None
        self._clock = self._frame_seconds = 0.0
        self._asked_at = -math.inf

    def add(self, reel: Message) -> None:
        if reel["take"] == self._stopped_take:
            return
        shown, epochs = -1, reel["epochs"]
        if not self.playing or reel["take"] != self._reel["take"]:
            if self.playing and not reel["hurrying"]:
                shown = self.epoch
            self._queue.clear()
        elif reel["after"] != self._reel["epochs"][-1]:
            return
        seconds = reel["seconds"] / len(epochs)
        for before, epoch in zip([reel["after"], *epochs], epochs, strict=False):
            if epoch > shown:
                self._queue.append(Frame(epoch, epoch - before, seconds))
        self._reel, self._asked_at = reel, -math.inf
        if not self.playing:
            self.playing, self._clock, self.epoch = True, seconds / 2, reel["after"]

    def stop(self) -> None:
        if self.playing:
            self._stopped_take = self._reel["take"]
        self.playing = False
        self._queue.clear()

    def tick(self, now: float, elapsed: float) -> tuple[str, Message] | None:
        """Play on. Returns the event to send, if one is due: "ask", or "halt" at the end."""
        queue, reel = self._queue, self._reel
        self._clock += min(elapsed, LONGEST_TICK)
        while queue and self._clock >= queue[0].seconds:
            self.epoch, gain, self._frame_seconds = queue.popleft()
            self.epochs_played += gain
            self._clock -= self._frame_seconds
        if not queue:
            self._clock = min(self._clock, self._frame_seconds / 2)
        if now - self._asked_at <= SILENCE:
            return None
        left = sum(frame.seconds for frame in queue) - self._clock
        if queue if reel["last"] else left >= max(reel["seconds"] / 2, LEAST_AHEAD):
            return None
        self._asked_at = now
        if reel["last"]:
            return "halt", {"edition": reel["edition"], "epoch": self.epoch}
        request = {"take": reel["take"], "after": reel["epochs"][-1], "shown": self.epoch}
        return "ask", request | {"glance": None, "at": 1000 * now}
