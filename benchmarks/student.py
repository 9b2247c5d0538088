"""A simulated student: a tab, the scripts that would run in it, and a log of what happened."""

import asyncio
import json
import math
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from benchmarks.projector import Message, Projector
from benchmarks.protocol import PATIENCE, Tab
from benchmarks.workloads import File

TICK = 1 / 30  # seconds
TICKER_RETRY = 5  # seconds, as in ticker.js
PLAYER, COURIER, TICKER = "unseen-player", "unseen-courier", "unseen-ticker"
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
    epochs_played: int = 0
    seconds_played: float = 0
    reels: int = 0
    cut_off: int = 0  # as in Tab
    slices: int = 0  # of Many Starts
    lateness: float = 0  # the most by which this process was late with a tick
    owners: list[int] = field(default_factory=list)  # the seed of each run and table received
    editions: set[str] = field(default_factory=set)  # of the runs whose frames were received

    @property
    def table_name(self) -> str:
        return f"tableof{self.seed}"


class Student:
    def __init__(self, port: int, log: Log) -> None:
        self.log, self.page = log, ""
        self.hidden = False  # a hidden tab gets no animation frames
        self.tab = Tab(port, self._note_tables, self._receive)
        self.projector = Projector()
        self._still: Message = {}
        self._reel: Message = {}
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
            self.log.cut_off += self.tab.cut_off
            await self.tab.close()

    def _note_tables(self, raw: bytes) -> None:
        self.log.owners += map(int, TABLE_NAME.findall(raw))

    def _receive(self, key: str, data: Message) -> None:
        if key == PLAYER:
            if not data["playing"] or data["edition"] != self._still.get("edition"):
                self.projector.stop()
            self._still = data
        elif key == COURIER:
            self._reel = data
            self.log.reels += "take" in data
        elif key == TICKER:
            self._ticker_due = time.monotonic() + data["pause"] / 1000
            self.log.slices += 1
        elif key == "unseen-keeper-run":
            runs = [text for name, text in data["pieces"].items() if name.startswith("run:")]
            self.log.owners += [json.loads(text)["run"]["settings"]["seed"] for text in runs]
        if key in (PLAYER, COURIER):
            self.log.editions.add(data["edition"])
            since, reel = self._still.get("since", math.inf), self._reel
            if reel.get("take", 0) >= since and reel["edition"] == self._still["edition"]:
                self._reel = {}
                self.projector.add(reel)

    async def _animate(self) -> None:
        last = time.monotonic()
        while True:
            was_playing = self.projector.playing
            await asyncio.sleep(TICK)
            now = time.monotonic()
            elapsed, last = now - last, now
            self.log.lateness = max(self.log.lateness, elapsed - TICK)
            if self.hidden:
                continue
            if was_playing and self.projector.playing:
                await self._play(now, elapsed)
            if now > self._ticker_due and TICKER in self.tab.widgets:
                self._ticker_due = now + TICKER_RETRY
                await self.tab.report(TICKER, "tick", round(1000 * now))

    async def _play(self, now: float, elapsed: float) -> None:
        before = self.projector.epochs_played
        due = self.projector.tick(now, elapsed)
        if (speed := self.tab.states["speed"].string_array_value.data[0]) != "max":
            self.log.epochs_asked += float(speed) * elapsed
            self.log.epochs_played += self.projector.epochs_played - before
            self.log.seconds_played += elapsed
        if due:
            await self.tab.report(COURIER if due[0] == "ask" else PLAYER, *due)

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
        self.projector.stop()
        query = "&".join(filter(None, [f"seed={self.log.seed}", link]))
        await self.timed(kind, self.tab.open(page, query))

    async def press(self, button: str) -> None:
        events = []
        if button in ("Stop", "Step") and self.projector.playing:
            self.projector.stop()
            halt = {"edition": self._still["edition"], "epoch": self.projector.epoch}
            events.append(self.tab.event(PLAYER, "halt", halt))
        if button == "Start":
            await self.timed(button, self._start())
            return
        await self.timed(button, self.tab.press(f"{button.lower()}-main", *events))
        if self._still["playing"]:
            self.log.errors.append(f"{button} had no effect on {self.page}.")

    async def _start(self) -> None:
        """Start reruns only the loop, so it has answered when its first reel is here."""
        await self.tab.click("start-main")
        async with asyncio.timeout(PATIENCE):
            while not self.projector.playing:
                await asyncio.sleep(0.01)

    async def upload(self, file: File) -> None:
        before = self._still["edition"]
        await self.timed("upload", self.tab.upload("upload", file))
        if self._still["edition"] == before:
            self.log.errors.append("An upload did not replace the run.")
