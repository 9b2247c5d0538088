"""Whether memory levels off, in the server and in a tab that never stops playing."""

import time
from collections.abc import Sequence
from functools import partial
from statistics import median

import psutil
from playwright.sync_api import Browser, CDPSession

from benchmarks import browsing, habits, room
from benchmarks.report import Options, Row, Rows, number
from benchmarks.room import MB, Meter
from tests.support.harness import epoch, press

SAMPLES, STAGES = 30, 5
LEVEL = 5  # per cent of growth, from the middle fifth of the soak to the last


def _renderer_megabytes(browser: Browser) -> float:
    session = browser.new_browser_cdp_session()
    processes = session.send("SystemInfo.getProcessInfo")["processInfo"]
    session.detach()
    renderers = [psutil.Process(each["id"]) for each in processes if each["type"] == "renderer"]
    return max(renderer.memory_info().rss for renderer in renderers) / MB


def _heap_megabytes(tab: CDPSession) -> float:
    tab.send("HeapProfiler.collectGarbage")
    return tab.send("Runtime.getHeapUsage")["usedSize"] / MB


def _growth(name: str, samples: Sequence[float]) -> Row:
    width = len(samples) // STAGES
    stages = [median(samples[n * width : (n + 1) * width]) for n in range(STAGES)]
    growth = 100 * (stages[-1] / stages[STAGES // 2] - 1)
    note = f"by fifths: {', '.join(map(number, stages))}"
    return Row(f"{name}: growth", growth, "%", at_most=LEVEL, note=note)


def memory(options: Options) -> Rows:
    """students coming and going; growth is from the middle fifth of the time to the last"""
    size, seconds = options.students or 40, options.seconds or 15 * 60
    with room.pinned_server() as server, browsing.chromium() as browser:
        page = browsing.visit(browsing.laptop(browser).new_page(), f"{server.url}/Playground")
        tab, meter = page.context.new_cdp_session(page), Meter(server)
        gauges = {
            "server, MB": meter.megabytes,
            "tab's script heap, MB": partial(_heap_megabytes, tab),
            "tab's process, MB": partial(_renderer_megabytes, browser),
            "tab's DOM nodes": lambda: tab.send("Memory.getDOMCounters")["nodes"],
        }
        samples: dict[str, list[float]] = {name: [] for name in gauges}
        browsing.timed_press(page, "Start")
        stalls, began = 0, time.monotonic()
        with room.seated(server, [partial(habits.follow_lessons, leaving=0.3)] * size) as logs:
            for sample in range(1, SAMPLES + 1):
                before = epoch(page)
                left = began + seconds * sample / SAMPLES - time.monotonic()
                page.wait_for_timeout(1000 * max(left, 1))
                stalls += epoch(page) == before
                for name, gauge in gauges.items():
                    samples[name].append(gauge())
                if sample % 3 == 0:
                    now = "; ".join(f"{name} {number(got[-1])}" for name, got in samples.items())
                    print(f"  {time.monotonic() - began:4.0f} s: {now}")
                    press(page, "Start")  # a run that is left alone stops after five minutes
        yield Row("visits", sum(len(log.waits["arrival"]) for log in logs))
        yield from (_growth(name, got) for name, got in samples.items())
        yield Row("server peak memory", meter.peak_megabytes(), "MB")
        yield Row("samples in which the tab did not advance", stalls, at_most=0)
        yield room.errors(logs)


PARTS = (memory,)
