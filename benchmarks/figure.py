"""The playing figure, as one student sees it in Chromium."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import BrowserContext, Page

from benchmarks import browsing, workloads
from benchmarks.browsing import Traffic, control_times, timed_press, visit, watch
from benchmarks.report import Options, Row, Rows
from tests.support.harness import Server

# Name, address, and the targets: share of the browser's frames, epochs a second, seconds to answer.
FASTEST = (
    ("AND", "AND?speed=max", 0.9, None, 0.3),
    ("XOR", "XOR?speed=max", 0.9, 2000, 0.3),
    ("Quadrants", "Quadrants?speed=max", 0.9, None, 0.3),
    ("spiral", f"Playground?dataset=spiral&{workloads.FLAT_OUT}", 0.66, 550, None),
)


@contextmanager
def _app() -> Iterator[tuple[str, BrowserContext]]:
    with Server() as server, browsing.chromium() as browser:
        yield server.url, browsing.laptop(browser)


def _answers(name: str, page: Page, options: Options, **limits: float | None) -> Rows:
    for button, times in control_times(page, options.repeats).items():
        note = f"slowest {max(times):.2f} s"
        yield Row(f"{name}: {button}", median(times), "s", at_most=limits.get(button), note=note)


def top_speed(options: Options) -> Rows:
    """speed=max; Stop and Step are timed until the whole figure has been redrawn"""
    with _app() as (url, context):
        for name, address, frames, epochs, limit in FASTEST:
            with context.new_page() as page:
                idle = watch(visit(page, f"{url}/{address}"), 1).ticks
                timed_press(page, "Start")
                seen = watch(page, options.seconds or 5)
                timed_press(page, "Stop")
                share, note = seen.frames / idle, f"{seen.frames:.0f} of {idle:.0f} a second"
                yield Row(f"{name}: frames, of the idle browser's", share, "x", frames, note=note)
                yield Row(f"{name}: epochs on screen", seen.epochs, "/s", epochs)
                yield from _answers(name, page, options, Stop=limit, Step=limit)


def hover(_: Options) -> Rows:
    """pointing at each node of XOR at rest"""
    with _app() as (url, context):
        page = context.new_page()
        traffic = Traffic(page)
        nodes = visit(page, f"{url}/XOR").locator(".st-key-graph .node[id^=node-]").all()
        before, maps = traffic.messages_sent, set()
        for node in nodes:
            browsing.point_at(page, node.get_attribute("id"))
            page.wait_for_timeout(300)
            maps.add(page.inner_html(".st-key-map .map_marks"))
        yield Row("different maps shown", len(maps), at_least=max(len(nodes), 2))
        yield Row("websocket messages sent", traffic.messages_sent - before, at_most=0)


def big_table(options: Options) -> Rows:
    """an uploaded table of 50,000 rows, at top speed"""
    cases = (
        ("8 inputs", "speed=max", workloads.table("long", 50_000, 8)),
        ("64 inputs, 6 layers of 8", workloads.FLAT_OUT, workloads.largest_table("largest")),
    )
    with _app() as (url, context):
        for name, link, file in cases:
            with context.new_page() as page:
                browsing.timed_upload(visit(page, f"{url}/Your_Data?{link}"), file)
                yield from _answers(name, page, options, Stop=0.5)


def traffic(options: Options) -> Rows:
    """what each lesson sends while it plays at its default speed"""
    with _app() as (url, context):
        for lesson in workloads.LESSONS:
            with context.new_page() as page:
                counted = Traffic(page)
                timed_press(visit(page, f"{url}/{lesson}"), "Start")
                watch(page, 1)  # until reels have their usual length
                before, began = counted.bytes_received, time.monotonic()
                seen = watch(page, options.seconds or 8)
                rate = (counted.bytes_received - before) / 1000 / (time.monotonic() - began)
                note = f"{seen.epochs:.0f} epochs and {seen.frames:.0f} frames a second"
                yield Row(lesson, rate if seen.epochs else float("nan"), "kB/s", None, 100, note)


PARTS = (top_speed, hover, big_table, traffic)
