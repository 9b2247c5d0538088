"""Ways to work the page and to read it, as a student would."""

import io
import re

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from fnn.lab.runs.links import open_link
from fnn.lab.runs.run import Run
from fnn.lab.settings import Settings
from fnn.views import palette
from tests.support.harness import settle

MAP, CURVES = ".st-key-map .frame_marks path", ".st-key-curves .frame_marks path"
POINTS = ".st-key-map .mark-symbol[class*=depth] path"


def run_at(epoch, **link):
    return open_link(
        {name: str(value) for name, value in link.items()}, Run.begin(Settings())
    ).run.at(epoch)


def expect_epoch(page, epoch):
    expect(page.locator("#fnn-epoch")).to_have_text(str(epoch))


def play_past(page, epoch):
    page.wait_for_function(f"+document.querySelector('#fnn-epoch')?.textContent > {epoch}")


def spot(page, selector, across=0.5, up=0.5):
    box = page.locator(selector).first.evaluate("element => element.getBoundingClientRect()")
    return box["x"] + across * box["width"], box["y"] + (1 - up) * box["height"]


def spot_on_link(page, link):
    return page.eval_on_selector(
        f"#{link} path",
        """path => {
            const point = path.getPointAtLength(0.3 * path.getTotalLength());
            const { x, y } = point.matrixTransform(path.getScreenCTM());
            return [x, y];
        }""",
    )


def select(page, label, option):
    field = page.get_by_role("combobox", name=label)
    field.scroll_into_view_if_needed()
    page.wait_for_timeout(100)  # a scroll would shut the list again
    field.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def type_into(page, label, text):
    field = page.get_by_role("textbox", name=label, exact=True)
    field.fill(text)
    field.press("Enter")
    settle(page)


def activations_seen(page, selector, places):
    """The activations, from 0 to 1, that the pixels at these shares of a box stand for."""
    screen = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
    key = np.array([list(bytes.fromhex(c[1:])) for c in palette.COLOURS[: palette.STEPS + 1]])
    pixels = [screen[int(y), int(x)] for x, y in (spot(page, selector, *place) for place in places)]
    return np.array([abs(key - pixel).sum(axis=1).argmin() for pixel in pixels]) / palette.STEPS


def numbers_in_nodes(page):
    found = page.eval_on_selector_all(
        ".fnn-number", "all => all.map(text => [text.closest('.node').id, text.textContent])"
    )
    return {node: float(text.replace("−", "-")) for node, text in found if text}


def go(page, title):
    page.locator(".st-key-lessons").get_by_role("link", name=re.compile(f"^{title}")).click()
    expect(page.locator("h1")).to_contain_text(title)
    settle(page)


def restart(server, page):
    """Wait until the new server has run the page, which it must do with nothing touched."""
    server.stop()
    page.wait_for_selector(".stApp:not([data-test-connection-state=CONNECTED])", state="attached")
    page.evaluate(
        """() => {
            const app = document.querySelector('.stApp');
            window.hasRun = false;
            new MutationObserver(() => (window.hasRun ||= app.dataset.testScriptState == 'running'))
                .observe(app, { attributes: true });
        }"""
    )
    server.start()
    page.wait_for_function("window.hasRun", timeout=90_000)
    settle(page)


def download(page, label, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def readout(page):
    return page.locator(".fnn-value").all_inner_texts()


def stored(page, key, store="sessionStorage", holding=""):
    """Wait until the browser keeps a piece of work."""
    page.wait_for_function(
        f"([key, text]) => {store}['fnn:' + key]?.includes(text)", arg=[key, holding]
    )
