"""A slower server and a slower network, both on this machine."""

import asyncio
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing import get_context
from multiprocessing.synchronize import Event
from pathlib import Path
from statistics import median

from benchmarks.browsing import chromium, laptop, visit
from tests.support.harness import Server, free_port, press, settle

SLOW_YARDSTICK = 0.018  # seconds; a "slow core" is one held back until the yardstick takes this
TURN_SECONDS = 0.01


def cpu_seconds(pid: int) -> float:
    """Of all its threads, by its CPU clock, which is finer than the ticks that /proc gives."""
    return time.clock_gettime(~pid << 3 | 2)


@cache
def yardstick() -> float:
    """The server's CPU seconds for one rerun of a plain page, which cancels the machine out.

    It is clicked in a real browser, at a student's pace: in a tight loop it costs far less.
    """

    with Server(Path(__file__).with_name("plain_page.py")) as server, chromium() as browser:
        page, spent = visit(laptop(browser).new_page(), server.url), []
        for _ in range(4):
            before = cpu_seconds(server.process.pid)
            for _ in range(10):
                press(page, "Again")
                settle(page)
            spent.append((cpu_seconds(server.process.pid) - before) / 10)
    return median(spent[1:])


def slow_core() -> float:
    """The share of one of this machine's cores that makes a slow core."""
    return min(yardstick() / SLOW_YARDSTICK, 1)


def _take_turns(pid: int, share: float, parent: int, has_begun: Event) -> None:
    with suppress(OSError):
        os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(1))  # punctual, where it is allowed
    began, running = time.monotonic(), 0.0
    has_begun.set()
    with suppress(ProcessLookupError):
        while os.getppid() == parent:
            os.kill(pid, signal.SIGCONT)
            woken, used = time.monotonic(), cpu_seconds(pid)
            time.sleep(TURN_SECONDS * share)
            os.kill(pid, signal.SIGSTOP)
            turn = time.monotonic() - woken
            time.sleep(TURN_SECONDS * (1 - share) / 2)  # its threads take a moment to stop
            running += max(turn, cpu_seconds(pid) - used)
            time.sleep(max(began + running / share - time.monotonic(), 0))
        os.kill(pid, signal.SIGCONT)


@contextmanager
def held_back(server: Server, share: float) -> Iterator[None]:
    """Lets the server run for `share` of every 10 ms. Pin it to one core as well."""
    if share > 0.99:
        yield
        return
    context = get_context("spawn")
    has_begun = context.Event()
    holder = context.Process(
        target=_take_turns, args=(server.process.pid, share, os.getpid(), has_begun)
    )
    holder.start()
    has_begun.wait()
    try:
        yield
    finally:
        holder.kill()
        holder.join()
        server.process.send_signal(signal.SIGCONT)


@contextmanager
def delayed(server: Server, round_trip: float) -> Iterator[str]:
    """The address of a relay, on loopback, that adds so many seconds to each round trip."""
    port, loop = free_port(), asyncio.new_event_loop()

    async def carry(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        with suppress(OSError):
            while data := await source.read(1 << 20):
                loop.call_later(round_trip / 2, sink.write, data)
        loop.call_later(round_trip, sink.close)

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        from_server, to_server = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(carry(reader, to_server), carry(from_server, writer))

    listener = loop.run_until_complete(asyncio.start_server(relay, "127.0.0.1", port))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{port}"
    finally:
        loop.call_soon_threadsafe(listener.close)
