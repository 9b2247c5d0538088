"""What one student costs the server, in yardsticks of its CPU time."""

import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial

from benchmarks.browsing import chromium, follow, laptop, visit
from benchmarks.handicaps import cpu_seconds, yardstick
from benchmarks.report import Options, Row, Rows
from tests.support.harness import Server, press, settle

LESSONS = ("Quadrants", "Overfitting", "Playground")


def minute(options: Options) -> Rows:
    """a real browser's minute on a warm server: three lessons, each played for 12 s"""
    yield Row("the yardstick", 1000 * yardstick(), "ms")
    spent: Counter[str] = Counter()
    with Server() as server, chromium() as browser:
        with laptop(browser) as context:
            for lesson in LESSONS:
                press(warming := visit(context.new_page(), f"{server.url}/{lesson}"), "Start")
                warming.wait_for_timeout(1000)
        page = laptop(browser).new_page()
        page.wait_for_timeout(2000)

        def count(name: str, action: Callable[[], object], seconds: float = 0.5) -> None:
            before = cpu_seconds(server.process.pid)
            action()
            page.wait_for_timeout(1000 * seconds)
            if seconds < 1:
                settle(page)
            spent[name] += (cpu_seconds(server.process.pid) - before) / yardstick()

        count("arrive", partial(visit, page, f"{server.url}/{LESSONS[0]}"))
        for lesson in LESSONS:
            if lesson != LESSONS[0]:
                count("2 page changes", partial(follow, page, lesson))
            count("play, 3 × 12 s", partial(press, page, "Start"), options.seconds or 12)
            count("3 Stops", partial(press, page, "Stop"))
            for _ in range(2):
                count("6 Steps", partial(press, page, "Step"))
            if lesson != LESSONS[-1]:
                count("2 Resets", partial(press, page, "Reset"))
    yield from (Row(f"  {name}", cost) for name, cost in spent.items())
    yield Row("the whole minute", spent.total(), "yardsticks", at_most=80)


def cold(_: Options) -> Rows:
    """a new server with nothing compiled, from its launch until a lesson's figure shows"""
    with chromium() as browser, tempfile.TemporaryDirectory() as cache:
        with Server(environment={"NUMBA_CACHE_DIR": cache}) as server:
            page = laptop(browser).new_page()
            page.goto(f"{server.url}/{LESSONS[0]}")
            page.wait_for_selector(".fnn-face")
            seconds = cpu_seconds(server.process.pid)
        yield Row("CPU", seconds / yardstick(), "yardsticks", note=f"{seconds:.1f} s")


PARTS = (minute, cold)
