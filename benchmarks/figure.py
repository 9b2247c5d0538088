"""The playing figure, as one student sees it in Chromium."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from playwright.sync_api import BrowserContext, Page

from benchmarks import browsing, room, workloads
from benchmarks.browsing import Rates, Traffic, control_times, timed_press, visit, watch
from benchmarks.handicaps import delayed, slow_core
from benchmarks.report import Options, Row, Rows
from fnn.lab.play.pacing import LONGEST_REEL
from tests.support.harness import Server, press

FIRST_LESSONS = ("AND", "XOR", "Quadrants")
# What TensorFlow Playground's spiral has too: 250 training rows, tanh, and batches of 10.
SPIRAL = "Playground?dataset=spiral&speed=max&hidden="
THEIR_SPIRAL = "#dataset=spiral&networkShape="
DELAY = 0.1  # seconds, there and back


@contextmanager
def _app() -> Iterator[tuple[str, BrowserContext]]:
    with Server() as server, browsing.chromium() as browser:
        yield server.url, browsing.laptop(browser)


def _answers(name: str, page: Page, options: Options, **limits: float | None) -> Rows:
    for button, times in control_times(page, options.repeats).items():
        note = f"slowest {max(times):.2f} s"
        yield Row(f"{name}: {button}", median(times), "s", at_most=limits.get(button), note=note)


def _playing(context: BrowserContext, url: str, options: Options) -> Rates:
    with context.new_page() as page:
        timed_press(visit(page, url), "Start")
        return watch(page, options.seconds or 10)


def first_lessons(options: Options) -> Rows:
    """frames at top speed, against those that the idle browser gives"""
    with _app() as (url, context):
        with context.new_page() as page:
            idle = watch(visit(page, url), 2).ticks
        for lesson in FIRST_LESSONS:
            seen = _playing(context, f"{url}/{lesson}?speed=max", options)
            note = f"{seen.frames:.0f} of {idle:.0f} a second; {seen.epochs:,.0f} epochs a second"
            yield Row(lesson, seen.frames / idle, "x", 0.9, note=note)


@contextmanager
def _served(folder: Path) -> Iterator[str]:
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_: object) -> None: ...

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def playground(options: Options) -> Rows:
    """the spiral at top speed, beside TensorFlow Playground in the same browser"""
    if not options.playground:
        print("  Left out: name a built copy's folder with --playground.")
        return
    with _app() as (url, context), _served(options.playground) as their_url:
        context.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
        for layers in (3, 6):
            shape = ",".join("8" * layers)
            with context.new_page() as page:
                page.goto(f"{their_url}{THEIR_SPIRAL}{shape}")
                page.click("#play-pause-button")
                theirs = watch(page, options.seconds or 10)
            ours = _playing(context, f"{url}/{SPIRAL}{shape}", options)
            for name, least in (("frames", 2), ("epochs", 30)):
                mine, other = getattr(ours, name), getattr(theirs, name)
                note = f"{mine:,.0f} against {other:,.0f} a second"
                yield Row(f"{layers} layers of 8: {name}", mine / other, "x", least, note=note)


def starved(options: Options) -> Rows:
    """6 layers of 8 at top speed, on a slow core and on a third of one"""
    for name, share in (("a slow core", 1), ("a third", 1 / 3)):
        with room.pinned_server(share * slow_core()) as server, browsing.chromium() as browser:
            url = f"{server.url}/Playground?dataset=spiral&{workloads.FLAT_OUT}"
            seen = _playing(
                browsing.laptop(browser), url, replace(options, seconds=options.seconds or 30)
            )
        note = f"{seen.frames:.0f} frames and {seen.epochs:,.0f} epochs a second"
        yield Row(f"{name}: frozen", 100 * seen.frozen, "%", at_most=3, note=note)
        yield Row(f"{name}: times that the counter went back", seen.backwards, at_most=0)


def controls(options: Options) -> Rows:
    """on a slow core, 100 ms away: from the click until the picture has answered"""
    with (
        room.pinned_server(slow_core()) as server,
        delayed(server, DELAY) as url,
        browsing.chromium() as browser,
    ):
        for lesson in FIRST_LESSONS:
            with browsing.laptop(browser).new_page() as page:
                visit(page, f"{url}/{lesson}")
                times: dict[str, list[float]] = {"Start": [], "Stop": [], "Step": []}
                for _ in range(options.repeats):
                    for button, taken in times.items():
                        if button == "Stop":
                            page.evaluate("stopwatch.armForStop()")
                            press(page, button)
                            taken.append(page.evaluate("stopwatch.result"))
                        else:
                            taken.append(browsing.timed(page, partial(press, page, button), True))
                        page.wait_for_timeout(1000)
                for button, taken in times.items():
                    note = f"slowest {max(taken):.2f} s"
                    yield Row(f"{lesson}: {button}", median(taken), "s", at_most=0.1, note=note)


def digits(options: Options) -> Rows:
    """on a slow core: playing the 20 epochs, and from lifting the pen to the answer"""
    with room.pinned_server(slow_core()) as server, browsing.chromium() as browser:
        page = visit(browsing.laptop(browser).new_page(), f"{server.url}/Digits")
        began = time.monotonic()
        press(page, "Start")
        page.wait_for_function("document.querySelector('#fnn-epoch').textContent === '20'")
        yield Row("20 epochs", time.monotonic() - began, "s", at_most=12)
        waits = []
        for _ in range(options.repeats):
            press(page, "Clear")
            page.wait_for_function("!document.querySelector('#fnn-guess').textContent")
            page.locator("#fnn-pad").hover(position={"x": 80, "y": 30})
            page.mouse.down()
            page.locator("#fnn-pad").hover(position={"x": 70, "y": 120})
            began = time.monotonic()
            page.mouse.up()
            page.wait_for_function("document.querySelector('#fnn-guess').textContent")
            waits.append(time.monotonic() - began)
            page.wait_for_timeout(1000)
        yield Row("the answer", median(waits), "s", at_most=0.3, note=f"slowest {max(waits):.2f} s")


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
                seen = watch(page, options.seconds or 3 * LONGEST_REEL)  # it comes a reel at a time
                rate = (counted.bytes_received - before) / 1000 / (time.monotonic() - began)
                note = f"{seen.epochs:.0f} epochs and {seen.frames:.0f} frames a second"
                yield Row(lesson, rate if seen.epochs else float("nan"), "kB/s", None, 100, note)


PARTS = (first_lessons, playground, starved, controls, digits, hover, big_table, traffic)
