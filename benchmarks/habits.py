"""What simulated students do. Each habit is one visit, and may be cut short at any time."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import count
from random import Random

from benchmarks import workloads
from benchmarks.student import TICKER, Student
from benchmarks.workloads import File
from fnn.lab.runs.experiments import MAX_SECONDS, MAX_STARTS
from fnn.lab.runs.run import Run
from fnn.lab.settings import Settings

Habit = Callable[[Student, Random], Awaitable[None]]
THINKING = (5, 25)  # seconds of watching between one move and the next
_SMALL = {"0.01", "0.03", "0.1"}
SLIDERS = {"learning_rate": _SMALL, "l2": _SMALL, "rare_weight": {"1", "5", "10"}}


async def _think(random: Random) -> None:
    await asyncio.sleep(random.uniform(*THINKING))


async def _stop_and_step(student: Student, random: Random) -> None:
    for button in ("Stop", "Step"):
        await student.press(button)
        await asyncio.sleep(random.uniform(0.5, 2))


async def _change_setting(student: Student, random: Random) -> None:
    tab = student.tab
    if key := next((key for key in SLIDERS if key in tab.states), None):
        others = SLIDERS[key] - {*tab.states[key].string_array_value.data}
        change = student.change(key, string_array_value={"data": [random.choice(sorted(others))]})
    elif "show_test" in tab.states:
        change = student.change("show_test", bool_value=not tab.states["show_test"].bool_value)
    else:
        others = {"Tanh", "ReLU"} - {tab.states["activation"].string_value}
        change = student.change("activation", string_value=min(others))
    await student.timed("setting", change)


async def _change_page(student: Student, random: Random) -> None:
    await student.open(random.choice([page for page in workloads.LESSONS if page != student.page]))


async def _upload(student: Student, random: Random) -> None:
    if student.page != "Your_Data":
        await student.open("Your_Data")
    await student.upload(workloads.table(student.log.table_name, seed=random.getrandbits(32)))


MOVES = {_stop_and_step: 4, _change_setting: 3, _change_page: 2, _upload: 1}  # and how often


async def follow_lessons(student: Student, random: Random, leaving: float = 0.05) -> None:
    """Play at default speed. `leaving` is the chance of closing the tab in place of a move."""
    await _change_page(student, random)
    while True:
        if not student.playing:
            await asyncio.sleep(random.uniform(0.5, 2))
            await student.press("Start")
        await _think(random)
        if random.random() < leaving:
            return
        await random.choices(list(MOVES), list(MOVES.values()))[0](student, random)


async def train_digits(student: Student, random: Random) -> None:
    """The lesson's 20 epochs, and after some thought again, from other weights."""
    for start in count():
        await student.open("Digits", f"start={start}")
        await student.press("Start")
        while student.playing:
            await asyncio.sleep(0.5)
        await _think(random)


async def _keep_playing(student: Student, random: Random, downloads: Sequence[str] = ()) -> None:
    while True:
        await student.press("Start")
        await _think(random)
        await student.press("Stop")
        for key in downloads:
            await student.timed("download", student.tab.download(key))


async def _train_largest_table(file: File, student: Student, random: Random) -> None:
    await student.open("Your_Data", workloads.FLAT_OUT)
    await student.upload(file._replace(name=f"{student.log.table_name}.csv"))
    await student.tab.set("closer", string_array_value={"data": ["Share and download"]})
    await _keep_playing(student, random, ["Predictions table", "download-top"])


async def _train_most_rows(student: Student, random: Random) -> None:
    await student.open("Playground", f"dataset=spiral&rows=5000&{workloads.FLAT_OUT}")
    await _keep_playing(student, random)


async def _run_most_starts(epochs: int, student: Student, _: Random) -> None:
    tab = student.tab
    await student.open("Many_Starts", workloads.DEEPEST)
    await tab.set("varied", string_value=tab.widgets["varied"].proto.options[0])
    await tab.set("starts", int_value=MAX_STARTS)
    await tab.set("start-epochs", int_value=epochs)
    while True:
        await student.timed("Run the starts", tab.press("Run the starts"))
        while TICKER in tab.widgets:
            await asyncio.sleep(1)


def heaviest() -> list[Habit]:
    """Five students, who ask for as much as the app allows."""
    run = Run.begin(Settings().changed(dataset="xor", hidden=workloads.DEEP))
    starts = partial(_run_most_starts, int(0.4 * MAX_SECONDS / MAX_STARTS / run.epoch_seconds))
    tables = [partial(_train_largest_table, workloads.largest_table("", n)) for n in range(2)]
    return [tables[0], starts, _train_most_rows, tables[1], starts]
