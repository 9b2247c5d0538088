"""A simulated class on a slow core, with one student in a real browser among them."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from benchmarks import browsing, habits, room, workloads
from benchmarks.habits import Habit
from benchmarks.handicaps import slow_core
from benchmarks.report import Options, Row, Rows, percentile
from benchmarks.room import Meter
from benchmarks.student import LEAST_FRAMES, Log, Student
from tests.support.harness import Server

CONTROLS = ("Start", "Stop", "Step", "setting")
LEAST_PLAY = 3  # seconds; over less, whole frames are too coarse a measure of speed
BROWSER_SPEED = 30  # epochs a second, as Playground has it


class Targets(NamedTuple):
    speed: float | None = None  # per cent of what was asked
    answer: float | None = None  # seconds, at the 95th percentile
    megabytes: float | None = None
    frames: float | None = None  # per cent of those due
    frozen: float | None = None  # per cent of the time


FULL_SERVICE = Targets(90, 0.5, 600, frames=99)


def _waits(name: str, logs: Sequence[Log], kinds: Sequence[str], limit: float | None = None) -> Row:
    waits = [wait for log in logs for kind in kinds for wait in log.waits[kind]]
    note = f"median {percentile(waits, 50):.2f} s, of {len(waits)}"
    return Row(f"{name}, 95th percentile", percentile(waits, 95), "s", at_most=limit, note=note)


def _service(logs: Sequence[Log], targets: Targets) -> Rows:
    played = [log for log in logs if log.seconds_played >= LEAST_PLAY]
    shares = [100 * log.epochs_played / log.epochs_asked for log in played]
    yield Row("students who got to play", len(played), at_least=len(logs))
    note = f"median {percentile(shares, 50):.0f}%"
    yield Row("share of asked speed, worst", percentile(shares, 0), "%", targets.speed, note=note)
    frames = [100 * log.frames_played / log.frames_due for log in played]
    note = f"median {percentile(frames, 50):.0f}%; one may fall either side of a stretch"
    name = f"frames, of {LEAST_FRAMES} a second, worst"
    yield Row(name, percentile(frames, 0), "%", targets.frames, note=note)
    frozen = sum(log.seconds_frozen for log in played) / sum(log.seconds_played for log in logs)
    yield Row("time spent out of frames", 100 * frozen, "%", at_most=targets.frozen)
    yield _waits("controls", logs, CONTROLS, targets.answer)
    for kind in (*CONTROLS, "arrival", "page change", "upload"):
        yield _waits(f"  {kind}", logs, [kind])


def _privacy(logs: Sequence[Log]) -> Row:
    """Every seed and table name received must be one's own, and no two may see the same run."""
    mine = [owner == log.seed for log in logs for owner in log.owners]
    viewers = Counter(run_id for log in logs for run_id in log.run_ids)
    strays = mine.count(False) + sum(count > 1 for count in viewers.values())
    note = f"of {len(mine):,} seeds and table names, and {len(viewers):,} runs"
    return Row("another's data received", strays if mine else float("nan"), at_most=0, note=note)


def _lesson(
    size: int,
    share: float,
    options: Options,
    targets: Targets,
    heavy: Sequence[Habit] = (),
    habit: Habit = habits.follow_lessons,
) -> Rows:
    size, seconds = options.students or size, options.seconds or 120
    heavy = heavy[: size - 1]
    seats = [*heavy, *[habit] * (size - len(heavy))]
    with room.pinned_server(share * slow_core()) as server, browsing.chromium() as browser:
        url = f"{server.url}/Playground?speed={BROWSER_SPEED}"
        page = browsing.visit(browsing.laptop(browser).new_page(), url)
        meter, end = Meter(server), time.monotonic() + seconds
        rates, stops, steps = [], [], []
        with room.seated(server, seats) as logs:
            while (left := end - time.monotonic()) > 0:
                browsing.timed_press(page, "Start")
                rates.append(browsing.watch(page, min(max(left, LEAST_PLAY), 10)))
                stops.append(browsing.timed_press(page, "Stop"))
                steps.append(browsing.timed_press(page, "Step"))
            cpu = meter.cpu_percent()
        peak = meter.peak_megabytes()

    yield Row("students", size, note=f"{sum(log.reels for log in logs):,} reels")
    yield from _service(logs[len(heavy) :], targets)
    if theirs := logs[: len(heavy)]:
        yield _waits("heavy students' controls", theirs, CONTROLS)
        yield _waits("heavy students' uploads", theirs, ["upload"])
        yield _waits("heavy students' downloads", theirs, ["download"])
        work = [log.reels + log.slices for log in theirs]
        yield Row("heavy students' reels or slices, fewest", min(work), at_least=2, note=str(work))
    wait, what = max((each for log in logs for each in log.unanswered), default=(0, ""))
    yield Row("longest wait still unanswered at the end", wait, "s", note=what)
    yield Row("server CPU, of what it is allowed", cpu / share / slow_core(), "%")
    yield Row("server peak memory", peak, "MB", at_most=targets.megabytes)
    yield room.errors(logs)
    yield _privacy(logs)
    shares = [100 * rate.epochs / BROWSER_SPEED for rate in rates]
    frames = percentile([rate.frames for rate in rates], 50)
    note = f"worst stretch {min(shares):.0f}%; {frames:.0f} frames a second"
    yield Row("real browser: share of asked speed", percentile(shares, 50), "%", note=note)
    for name, times in (("Stop", stops), ("Step", steps)):
        note = f"slowest {max(times):.2f} s"
        yield Row(f"real browser: {name}, until redrawn", percentile(times, 50), "s", note=note)
    yield Row("simulation's own worst delay", max(log.lateness for log in logs), "s")


def usual(options: Options) -> Rows:
    """a class of 90 at default speed on a slow core; controls are timed until fully answered"""
    return _lesson(90, 1, options, FULL_SERVICE)


def whole_core(options: Options) -> Rows:
    """a class of 60 on a core of this machine, not held back"""
    return _lesson(60, 1 / slow_core(), options, FULL_SERVICE)


def weak(options: Options) -> Rows:
    """20 students on a quarter of a slow core"""
    return _lesson(20, 0.25, options, FULL_SERVICE)


def heavy(options: Options) -> Rows:
    """60 on a slow core, while five do the heaviest work that the app allows, and download it"""
    return _lesson(60, 1, options, FULL_SERVICE._replace(answer=None), habits.heaviest())


def crowd(options: Options) -> Rows:
    """200 on a slow core: it may slow, but must not fail or mix up their data"""
    return _lesson(200, 1, options, Targets())


def digits(options: Options) -> Rows:
    """30 on a slow core, all training Digits"""
    return _lesson(30, 1, options, Targets(50, None, 600), habit=habits.train_digits)


def digits_crowd(options: Options) -> Rows:
    """60 on a slow core, all training Digits"""
    return _lesson(60, 1, options, Targets(megabytes=600, frozen=3), habit=habits.train_digits)


def _cpu_over(server: Server, seconds: float) -> float:
    time.sleep(2)  # for reruns that are under way
    meter = Meter(server)
    time.sleep(seconds)
    return meter.cpu_percent()


def idle(options: Options) -> Rows:
    """server CPU with tabs stopped, hidden in mid-play and closed; within a point of none"""
    size, seconds = options.students or 60, options.seconds or 10
    resting: list[Student] = []

    async def play_then_rest(student: Student, random: Random) -> None:
        await student.open(random.choice(workloads.LESSONS))
        await student.press("Start")
        await asyncio.sleep(2)
        if student.log.seed % 2:
            await student.press("Stop")
        else:
            student.hidden = True
        resting.append(student)
        await asyncio.Event().wait()

    with room.pinned_server() as server:
        empty = _cpu_over(server, seconds)
        yield Row("no tabs", empty, "%")
        with room.seated(server, [play_then_rest] * size) as logs:
            deadline = time.monotonic() + 120
            while len(resting) < size and time.monotonic() < deadline:
                time.sleep(0.2)
            yield Row("tabs at rest", len(resting), at_least=size)
            yield Row("half stopped, half hidden", _cpu_over(server, seconds), "%", None, empty + 1)
        yield Row("all closed", _cpu_over(server, seconds), "%", at_most=empty + 1)
        yield room.errors(logs)


PARTS = (usual, whole_core, weak, heavy, crowd, digits, digits_crowd, idle)
