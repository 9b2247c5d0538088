"""A simulated student: a tab, the player's replies, and a log of what happened."""

import asyncio
import json
import math
import re
import time
from bisect import bisect
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from benchmarks.protocol import Tab
from benchmarks.workloads import File

TICK = 1 / 30  # seconds
TICKER_RETRY, ASK_RETRY = 5, 4  # seconds
STILL, REEL, TICKER = "unseen-still", "unseen-reel", "unseen-tick"
LEAST_FRAMES = 15  # a second
FROZEN = 0.25
FIRST_SEED = 10_000  # above any lesson's own
TABLE_NAME = re.compile(rb"tableof(\d+)")


@dataclass
class Log:
    """One seat's record, over all of its visits."""

    seed: int
    waits: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    unanswered: list[tuple[float, str]] = field(default_factory=list)  # waits that were cut short
    errors: list[str] = field(default_factory=list)
    epochs_asked: float = 0  # at a chosen speed, which "max" is not
    epochs_played: float = 0
    frames_due: float = 0  # LEAST_FRAMES a second, or one for each epoch if that is fewer
    frames_played: float = 0
    seconds_played: float = 0
    seconds_frozen: float = 0  # out of frames for over FROZEN seconds
    reels: int = 0
    slices: int = 0  # of Many Starts
    lateness: float = 0  # the most by which this process was late with a tick
    owners: list[int] = field(default_factory=list)  # the seed of each run and table received
    run_ids: set[str] = field(default_factory=set)  # of the runs whose frames were received

    @property
    def table_name(self) -> str:
        return f"tableof{self.seed}"


class Student:
    def __init__(self, port: int, log: Log) -> None:
        self.log, self.page = log, ""
        self.hidden = False  # a hidden tab gets no animation frames
        self.tab = Tab(port, self._note_tables, self._receive)
        self._still: dict[str, Any] = {}
        self._reel: dict[str, Any] = {}  # the last, while playing
        self._stopped_play = 0
        self._times: list[float] = []  # at which each frame of this play shows
        self._epochs: list[int] = []
        self._asks = self._heard = 0
        self._commanded = 0  # the last ask that was a Start, Stop or Step
        self._ask_at = math.inf
        self._last_ask: dict[str, object] = {}
        self._repeat_at, self._silence = math.inf, ASK_RETRY
        self._ticker_due = math.inf

    @asynccontextmanager
    async def present(self) -> AsyncIterator[None]:
        await self.tab.connect()
        try:
            async with asyncio.TaskGroup() as group:
                tasks = group.create_task(self.tab.listen()), group.create_task(self._animate())
                yield
                for task in tasks:
                    task.cancel()
        finally:
            await self.tab.close()

    def _note_tables(self, raw: bytes) -> None:
        self.log.owners += map(int, TABLE_NAME.findall(raw))

    @property
    def playing(self) -> bool:
        return bool(self._reel)

    def frames_by(self, when: float) -> int:
        return bisect(self._times, when)

    def epoch_at(self, when: float) -> float:
        return float(np.interp(when, self._times, self._epochs))

    @property
    def epoch(self) -> int:
        if not self.playing:
            return self._still["epochs"][0]
        return self._epochs[self.frames_by(time.monotonic()) - 1]

    def _stop(self) -> None:
        self._stopped_play = self._reel.get("play", self._stopped_play)
        self._reel, self._ask_at = {}, math.inf

    def _add(self, reel: dict[str, Any]) -> None:
        now, after = time.monotonic(), reel["after"]
        if reel["sentAt"] == self._reel.get("sentAt"):
            return
        if not self.playing:
            self._times, self._epochs = [now], [after]
        # As in the player, a new reel replaces the frames that have yet to show.
        kept = max(bisect(self._epochs, after), self.frames_by(now))
        del self._times[kept:], self._epochs[kept:]
        begins, last = max(now, self._times[-1]), self._epochs[-1]
        epochs = [epoch for epoch in reel["epochs"] if epoch > last]
        self._times += [begins + (epoch - last) / reel["rate"] for epoch in epochs]
        self._epochs += epochs
        self._reel, self._ask_at = reel, self._times[-1] - reel["lead"]
        self.log.reels += 1

    def _receive(self, key: str, message: dict[str, Any]) -> None:
        now = time.monotonic()
        if key in (STILL, REEL) and message:
            self._heard = max(self._heard, message["heard"])
            self._repeat_at, self._silence = now + ASK_RETRY, ASK_RETRY
        if key == STILL:
            if not message["playing"] and message["heard"] >= self._commanded:
                self._stop()
            self._still = message
            self.log.run_ids.add(message["runId"])
        elif key == REEL and message and message.get("play", 0) > self._stopped_play:
            self._add(message)
        elif key == TICKER:
            self._ticker_due = now + message["pause"]
            self.log.slices += 1
        elif key.startswith("unseen-storage"):
            pages = [text for name, text in message["pieces"].items() if name.startswith("page:")]
            records = [json.loads(text.partition("\n")[2]) for text in pages]
            self.log.owners += [each["run"]["settings"]["seed"] for each in records if each]

    async def _animate(self) -> None:
        last = time.monotonic()
        while True:
            await asyncio.sleep(TICK)
            before, last = last, time.monotonic()
            self.log.lateness = max(self.log.lateness, last - before - TICK)
            if self.hidden:
                continue
            if self.playing:
                await self._play(before, last)
            if self._heard < self._asks and last > self._repeat_at:
                await self._send_ask(2 * self._silence)
            if last > self._ticker_due and TICKER in self.tab.widgets:
                self._ticker_due = last + TICKER_RETRY
                await self.tab.report(TICKER, "tick", round(1000 * last))

    async def _play(self, before: float, now: float) -> None:
        before = max(before, self._times[0])
        has_ended = not self._reel["lead"] and before > self._times[-1]  # at the epoch that was set
        speed = self.tab.states["speed"].string_array_value.data[0]
        if speed != "max" and not has_ended:
            self.log.epochs_asked += float(speed) * (now - before)
            self.log.epochs_played += self.epoch_at(now) - self.epoch_at(before)
            self.log.frames_due += min(float(speed), LEAST_FRAMES) * (now - before)
            self.log.frames_played += self.frames_by(now) - self.frames_by(before)
            self.log.seconds_played += now - before
            is_overdue = now > self._times[-1] + 1 / self._reel["rate"] + FROZEN
            self.log.seconds_frozen += is_overdue * (now - before)
        if now >= self._ask_at:
            self._ask_at = math.inf
            await self._ask(play=self._reel["play"], after=self._epochs[-1], shown=self.epoch)

    async def _ask(self, **request: object) -> int:
        self._asks += 1
        seen = max(self._still["sentAt"], self._reel.get("sentAt", 0))
        self._last_ask = dict(request, number=self._asks, runId=self._still["runId"], seen=seen)
        await self._send_ask(ASK_RETRY)
        return self._asks

    async def _send_ask(self, silence: float) -> None:
        """As in the player, it is repeated after `silence` if it has not been heard."""
        now = time.monotonic()
        self._repeat_at, self._silence = now + silence, silence
        await self.tab.report(REEL, "ask", {**self._last_ask, "at": now})

    async def timed(self, kind: str, action: Awaitable[None]) -> None:
        began = time.monotonic()
        try:
            await action
        except BaseException:
            self.log.unanswered.append((time.monotonic() - began, f"{kind} on {self.page}"))
            raise
        self.log.waits[kind].append(time.monotonic() - began)

    async def open(self, page: str, link: str = "") -> None:
        kind, self.page = "page change" if self.page else "arrival", page
        self._stop()
        self._heard = self._asks  # what was asked of the last page no longer matters
        query = "&".join(filter(None, [f"seed={self.log.seed}", link]))
        await self.timed(kind, self.tab.open(page, query))

    async def press(self, button: str) -> None:
        """Start, Stop or Step. Each is timed until the server has answered in full."""
        epoch = self.epoch
        if button == "Start":
            if first := self._still["firstReel"]:
                self._add(first)
                self._ask_at = math.inf
            request = {
                "start": True,
                "shown": epoch,
                "after": first["epochs"][-1] if first else epoch,
            }
        else:
            self._stop()
            request = {"restAt": epoch + (button == "Step")}
        self._commanded = self._asks + 1
        number = await self._ask(**request)
        await self.timed(button, self.tab.until(lambda: self._heard >= number))
        if button != "Start" and self._still["epochs"] != [request["restAt"]]:
            self.log.errors.append(f"{button} did not rest on the epoch shown, on {self.page}.")

    async def change(self, key: str, **value: object) -> None:
        """A setting, timed until the figure has been sent again."""
        before = self._still["sentAt"]
        await self.tab.set(key, **value)
        await self.tab.until(lambda: self._still["sentAt"] > before)

    async def upload(self, file: File) -> None:
        before = self._still["runId"]

        async def until_it_is_in_use() -> None:
            await self.tab.upload("upload", file)
            await self.tab.until(lambda: self._still["runId"] != before)

        await self.timed("upload", until_it_is_in_use())
