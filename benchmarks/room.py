"""A server alone on one core, a meter on it, and a class on the other cores."""

import asyncio
import os
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import psutil

from benchmarks import workloads
from benchmarks.habits import Habit
from benchmarks.handicaps import held_back
from benchmarks.report import Row
from benchmarks.student import FIRST_SEED, Log, Student
from tests.support.harness import ROOT, Server

ARRIVAL_SECONDS = 30  # the whole class opens the app within this time
MB = 1e6


@contextmanager
def _as_deployed() -> Iterator[dict[str, str]]:
    """Nothing is compiled yet. SciPy, which only the tests need, is hidden from Numba."""
    with TemporaryDirectory() as folder:
        Path(folder, "scipy.py").write_text("raise ImportError")
        yield {"NUMBA_CACHE_DIR": folder, "PYTHONPATH": os.pathsep.join([folder, str(ROOT)])}


@contextmanager
def pinned_server(share: float = 1) -> Iterator[Server]:
    """A server that has compiled the core itself, and then gets this share of one core.

    Threads and browsers started inside the block keep off that core.
    """
    cores = os.sched_getaffinity(0)
    if len(cores) < 2:
        raise RuntimeError("This needs two cores: one for the server and one for the class.")
    prefix = ("taskset", "-c", str(max(cores)))
    with _as_deployed() as environment, Server(prefix=prefix, environment=environment) as server:
        os.sched_setaffinity(0, cores - {max(cores)})
        try:
            asyncio.run(_warm(server))
            print(f"  server pid {server.process.pid}, on {share:.0%} of core {max(cores)}")
            with held_back(server, share):
                yield server
        finally:
            os.sched_setaffinity(0, cores)


async def _warm(server: Server) -> None:
    student = Student(server.port, Log(FIRST_SEED - 1))
    async with student.present():
        for lesson in workloads.LESSONS:
            await student.open(lesson)
            await student.press("Start")


class Meter:
    """The server's use of the machine, since the meter was made."""

    def __init__(self, server: Server) -> None:
        self._process = psutil.Process(server.process.pid)
        self._began, self._used = time.monotonic(), self._cpu_seconds()

    def _cpu_seconds(self) -> float:
        times = self._process.cpu_times()
        return times.user + times.system

    def cpu_percent(self) -> float:
        return 100 * (self._cpu_seconds() - self._used) / (time.monotonic() - self._began)

    def megabytes(self) -> float:
        return self._process.memory_info().rss / MB

    def peak_megabytes(self) -> float:
        """Since the server started. The kernel keeps this, so no spike is missed."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / MB


def _cause(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return _cause(error.exceptions[0])
    return f"{type(error).__name__}: {error}"[:200]


async def _seat(port: int, habit: Habit, log: Log) -> None:
    """When a student leaves, or fails, the seat is soon taken again."""
    random = Random(log.seed)
    while True:
        await asyncio.sleep(random.uniform(0, ARRIVAL_SECONDS))
        student = Student(port, log)
        try:
            async with student.present():
                await habit(student, random)
        except Exception as error:
            log.errors.append(f"{student.page}: {_cause(error)}")
            if asyncio.current_task().cancelling():
                return


@contextmanager
def seated(server: Server, habits: Sequence[Habit]) -> Iterator[list[Log]]:
    """One student for each habit, at work on another thread until the block ends."""
    logs, over = [Log(FIRST_SEED + n) for n in range(len(habits))], threading.Event()

    async def lesson() -> None:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(len(habits) + 1))
        seats = asyncio.gather(*map(_seat, [server.port] * len(logs), habits, logs))
        await asyncio.to_thread(over.wait)
        seats.cancel()
        with suppress(asyncio.CancelledError):
            await seats

    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(asyncio.run, lesson())
        try:
            yield logs
        finally:
            over.set()
        running.result()


def errors(logs: Sequence[Log]) -> Row:
    found = [error for log in logs for error in log.errors]
    return Row("errors", len(found), at_most=0, note=" | ".join(sorted(set(found))[:3]))
