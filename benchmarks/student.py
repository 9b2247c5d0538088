"""A simulated student: a tab, the player's replies, and a log of what happened."""

import asyncio
import json
import math
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from benchmarks.protocol import PATIENCE, Tab
from benchmarks.workloads import File

TICK = 1 / 30  # seconds
TICKER_RETRY, ASK_RETRY = 5, 4  # seconds
STILL, REEL, TICKER = "unseen-still", "unseen-reel", "unseen-tick"
BUTTONS = {"Stop": "stop-main", "Step": "queued-step-main", "Reset": "reset-main"}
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
    seconds_played: float = 0
    reels: int = 0
    cut_off: int = 0  # as in Tab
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
        self._timetable: list[tuple[float, int]] = []  # when each reel starts and ends, and on what
        self._ask_at = math.inf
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

    @property
    def playing(self) -> bool:
        return bool(self._reel)

    def epoch_at(self, when: float) -> float:
        return float(np.interp(when, *zip(*self._timetable, strict=True)))

    def _stop(self) -> None:
        self._stopped_play = self._reel.get("play", self._stopped_play)
        self._reel, self._ask_at = {}, math.inf

    def _receive(self, key: str, message: dict[str, Any]) -> None:
        now = time.monotonic()
        if key == STILL:
            if not message["playing"]:
                self._stop()
            self._still = message
            self.log.run_ids.add(message["runId"])
        elif key == REEL and message.get("play", 0) > self._stopped_play:
            if message["play"] != self._reel.get("play"):
                self._timetable = [(now, message["after"])]
            begins = max(now, self._timetable[-1][0])
            ends = begins + message["seconds"]
            self._timetable += [(begins, message["after"]), (ends, message["epochs"][-1])]
            self._reel, self._ask_at = message, ends - message["lead"]
            self.log.reels += 1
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
            if last > self._ticker_due and TICKER in self.tab.widgets:
                self._ticker_due = last + TICKER_RETRY
                await self.tab.report(TICKER, "tick", round(1000 * last))

    async def _play(self, before: float, now: float) -> None:
        before = max(before, self._timetable[0][0])
        if (speed := self.tab.states["speed"].string_array_value.data[0]) != "max":
            self.log.epochs_asked += float(speed) * (now - before)
            self.log.epochs_played += self.epoch_at(now) - self.epoch_at(before)
            self.log.seconds_played += now - before
        if now >= self._ask_at:
            self._ask_at = now + ASK_RETRY
            ask = {"play": self._reel["play"], "after": self._reel["epochs"][-1]}
            await self.tab.report(REEL, "ask", ask | {"shown": int(self.epoch_at(now))})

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
        query = "&".join(filter(None, [f"seed={self.log.seed}", link]))
        await self.timed(kind, self.tab.open(page, query))

    async def press(self, button: str) -> None:
        events = []
        if button in ("Stop", "Step") and self.playing:
            halt = {"runId": self._still["runId"], "epoch": int(self.epoch_at(time.monotonic()))}
            events.append(self.tab.event(STILL, "halt", halt))
            self._stop()
        if button == "Start":
            await self.timed(button, self._start())
            return
        await self.timed(button, self.tab.press(BUTTONS[button], *events))
        if self._still["playing"]:
            self.log.errors.append(f"{button} had no effect on {self.page}.")

    async def _start(self) -> None:
        """Start reruns only the loop, so it has answered when its first reel is here."""
        await self.tab.click("start-main")
        async with asyncio.timeout(PATIENCE):
            while not self.playing:
                await asyncio.sleep(0.01)

    async def upload(self, file: File) -> None:
        before = self._still["runId"]
        await self.timed("upload", self.tab.upload("upload", file))
        if self._still["runId"] == before:
            self.log.errors.append("An upload did not replace the run.")
