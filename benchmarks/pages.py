"""How long each page takes to open, and each kind of action to show its result."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser, BrowserContext, Page

from benchmarks import workloads
from benchmarks.browsing import chromium, follow, laptop, point_at, timed, timed_upload, visit
from benchmarks.report import Options, Row, Rows
from tests.support.harness import Server, press, settle

BARE = Path(__file__).with_name("bare_page.py")
ADDRESSES = {"Introduction": "", **{page: page for page in workloads.PAGES}}


class Load(NamedTuple):
    seconds: float
    figure: float  # seconds until the graph and a chart show
    told: bool  # that the server was busy


def _load(context: BrowserContext, url: str) -> Load:
    with context.new_page() as page:
        page.goto(url, wait_until="commit")
        return Load(**page.evaluate("stopwatch.loaded()"))


def _first_visit(browser: Browser, url: str) -> Load:
    with laptop(browser) as context:
        return _load(context, url)


def cold(_: Options) -> Rows:
    """each page as the first visit to a new server, with empty Numba and browser caches"""
    with chromium() as browser:
        with Server(BARE) as server:
            _first_visit(browser, server.url)  # a browser's very first page is slower
        with Server(BARE) as server:
            bare = _first_visit(browser, server.url).seconds
        yield Row("bare page", bare, "s")
        for name, address in ADDRESSES.items():
            with (
                tempfile.TemporaryDirectory() as cache,
                Server(environment={"NUMBA_CACHE_DIR": cache}) as server,
            ):
                load = _first_visit(browser, f"{server.url}/{address}")
            notice = "a notice showed" if load.told else "NO notice showed"
            yield Row(name, load.seconds, "s", note=f"{load.seconds / bare:.1f}x bare; {notice}")


def warm(options: Options) -> Rows:
    """each page's figure on a warm server, taking turns with the bare page"""
    with Server() as app, Server(BARE) as bare, chromium() as browser:
        loaders = {
            "empty browser cache": partial(_first_visit, browser),
            "full browser cache": partial(_load, laptop(browser)),
        }
        for name, address in ADDRESSES.items():
            urls = f"{app.url}/{address}", bare.url
            for url in urls:
                loaders["full browser cache"](url)
            for state, load in loaders.items():
                pairs = [[load(url) for url in urls] for _ in range(options.repeats)]
                times = [(page.figure, page.seconds, other.seconds) for page, other in pairs]
                ours, whole, theirs = map(median, zip(*times, strict=True))
                note = f"{ours:.2f} s against {theirs:.2f} s; the whole page {whole:.2f} s"
                yield Row(f"{name}, {state}", ours / theirs, "x", at_most=1.5, note=note)


def switch(options: Options) -> Rows:
    """going to each page from the list in the sidebar"""
    with Server() as server, chromium() as browser:
        page = visit(laptop(browser).new_page(), f"{server.url}/{workloads.PAGES[-1]}")
        times: dict[str, list[float]] = {name.replace("_", " "): [] for name in ADDRESSES}
        for _ in range(options.repeats):
            for name, taken in times.items():
                taken.append(timed(page, partial(follow, page, name)))
        for name, taken in times.items():
            yield Row(name, median(taken), "s", note=f"first time {taken[0]:.2f} s")


def _actions(page: Page) -> dict[str, Callable[[], object]]:
    """One of each kind on Playground. Each changes something every time that it is done."""

    def arrows(key: str) -> Callable[[], None]:
        keys = cycle(["ArrowLeft", "ArrowRight"])
        return lambda: page.locator(f"[class*=st-key-{key}--] input").press(next(keys))

    def click(selector: str) -> Callable[[], None]:
        return page.locator(selector).first.click

    def choose_activation() -> None:
        opener = page.locator("[class*=st-key-activation--]").get_by_role("button", name="Open")
        opener.scroll_into_view_if_needed()
        settle(page)  # a scroll would close the list again
        opener.click()
        page.get_by_role("option", name=next(activations), exact=True).click()

    def click_node() -> None:
        point_at(page, next(nodes))
        page.mouse.down()
        page.mouse.up()

    def type_seed() -> None:
        seed = page.locator("[class*=st-key-seed--] input")
        seed.fill(str(int(seed.input_value()) + 1))
        seed.press("Enter")

    activations, nodes = cycle(["Sigmoid", "Tanh"]), cycle(["node-1-0", "node-1-1"])
    answers = cycle(page.get_by_role("radiogroup").last.locator("label").all())
    return {
        "Run button": click(".st-key-run button:visible"),
        "rewind slider": arrows("rewind"),
        "Step": partial(press, page, "Step"),
        "click on a node": click_node,
        "slider (learning rate)": arrows("learning_rate"),
        "switch (test points)": click("[class*=st-key-show_test--] label"),
        "answer": lambda: next(answers).click(),
        "pills (input nodes)": page.locator("[class*=st-key-features--] button:visible").last.click,
        "list (activation)": choose_activation,
        "number (seed)": type_seed,
        "Reset": partial(press, page, "Reset"),
    }


def _timed_save(page: Page) -> float:
    began = time.monotonic()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download my work").click()
    download.value.path()
    return time.monotonic() - began


def actions(options: Options) -> Rows:
    """controls on Playground, then upload and save; large is 6 layers of 8 and the most rows"""
    sizes = (
        ("small", "", workloads.table),
        ("large", f"dataset=spiral&rows=5000&{workloads.DEEPEST}", workloads.largest_table),
    )
    repeats = range(options.repeats)
    with Server() as server, chromium() as browser:
        for size, link, table in sizes:
            with laptop(browser) as context:
                page = visit(context.new_page(), f"{server.url}/Playground?{link}")
                for group in page.locator(
                    ".stSidebar details:not([open]) summary"
                ).element_handles():
                    group.click()
                settle(page)
                for name, action in _actions(page).items():
                    yield Row(f"{size}: {name}", median(timed(page, action) for _ in repeats), "s")
                timed(page, partial(follow, page, "Your Data"))
                uploads = [timed_upload(page, table(f"table{n}", seed=n)) for n in repeats]
                yield Row(f"{size}: upload", median(uploads), "s")
                timed(page, partial(follow, page, "My Work"))
                timed(page, page.get_by_text("Include the rows that I uploaded").click)
                saves = [_timed_save(page) for _ in repeats]
                yield Row(f"{size}: save, with the uploaded rows", median(saves), "s")


PARTS = (cold, warm, switch, actions)
