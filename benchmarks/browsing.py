"""A student in a real browser, timed by stopwatch.js."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, BrowserContext, Page, WebSocket, sync_playwright

from benchmarks.workloads import File
from tests.support.harness import LAPTOP, launch, press, settle


class Rates(NamedTuple):
    """The first three are per second."""

    ticks: float  # the browser's own animation frames
    frames: float  # those that showed a new epoch
    epochs: float
    frozen: float  # the share of the time spent in gaps of over 0.25 s
    backwards: int  # times that the counter went back


class Traffic:
    """Counts what crosses a page's websocket. Make it before the page is opened."""

    def __init__(self, page: Page) -> None:
        self.messages_sent = self.bytes_received = 0
        page.on("websocket", self._listen)

    def _listen(self, socket: WebSocket) -> None:
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, _: bytes) -> None:
        self.messages_sent += 1

    def _received(self, payload: bytes) -> None:
        self.bytes_received += len(payload)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch(playwright) as browser:
        yield browser


def laptop(browser: Browser) -> BrowserContext:
    """A profile with an empty cache."""
    context = browser.new_context(viewport={"width": LAPTOP[0], "height": LAPTOP[1]})
    context.set_default_timeout(120_000)
    context.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
    return context


def visit(page: Page, url: str) -> Page:
    page.goto(url)
    settle(page)
    return page


def follow(page: Page, lesson: str) -> None:
    page.locator(".st-key-lessons").get_by_role("link", name=re.compile(f"^{lesson}")).click()


def point_at(page: Page, node: str) -> None:
    """By its outline, because a node's own box takes in the whole sheet of maps behind it."""
    outline = page.locator(f"#{node} .fnn-face")
    outline.scroll_into_view_if_needed()
    box = outline.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def timed(page: Page, action: Callable[[], object], until_counter_moves: bool = False) -> float:
    """Seconds from the action's last input until its whole result is on screen."""
    page.evaluate("moves => stopwatch.arm(moves)", until_counter_moves)
    action()
    return page.evaluate("stopwatch.result")


def timed_press(page: Page, button: str) -> float:
    return timed(page, partial(press, page, button), until_counter_moves=button == "Start")


def timed_upload(page: Page, file: File) -> float:
    """On Your Data. It returns once the run is training on that table."""
    box = page.locator("[class*=st-key-upload--]")
    if not box.is_visible():
        page.get_by_text("Use your own table").click()
        settle(page)
    payload = {"name": file.name, "mimeType": "text/csv", "buffer": file.content}
    seconds = timed(page, partial(box.locator("input").set_input_files, payload))
    page.get_by_text(f"Training on {file.name}").wait_for()
    return seconds


def watch(page: Page, seconds: float) -> Rates:
    return Rates(**page.evaluate("seconds => stopwatch.watch(seconds)", seconds))


def control_times(page: Page, repeats: int, play_seconds: float = 1) -> dict[str, list[float]]:
    """From rest: Start, play, Stop and Step, over and over."""
    times: dict[str, list[float]] = {"Start": [], "Stop": [], "Step": []}
    for _ in range(repeats):
        times["Start"].append(timed_press(page, "Start"))
        watch(page, play_seconds)
        for button in ("Stop", "Step"):
            times[button].append(timed_press(page, button))
    return times
