"""The figure at every size, in Present, as a control panel, and as pictures for slides."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.courses import SHIPPED, exercises_of
from tests.support.harness import LAPTOP, PHONE, epoch, press, settle
from tests.support.looking import CURVES, MAP, POINTS, download, expect_epoch, play_past, spot

HALL = (1920, 1080)
SMALLEST_LABEL = """() => Math.min(...[...document.querySelectorAll('.st-key-figure svg text')]
    .filter(text => text.getBBox().width && !text.matches('.fnn-number, .fnn-scaled'))
    .map(text => parseFloat(getComputedStyle(text).fontSize)
        * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)))"""
SCROLLS = """() => { const figure = document.querySelector('.st-key-figure');
    return figure.scrollHeight > innerHeight + 1 || figure.scrollWidth > innerWidth + 1; }"""


def box(page, selector):
    return page.locator(selector).first.evaluate("element => element.getBoundingClientRect()")


def test_the_map_is_square_and_grows_with_the_window(open_page):
    page, sides = open_page("Quadrants"), []
    for width, height in (PHONE, LAPTOP, HALL):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_timeout(400)
        assert box(page, MAP)["width"] == pytest.approx(box(page, MAP)["height"], rel=0.02)
        sides.append(box(page, MAP)["width"])
    assert sides[2] > 1.3 * sides[1] > 1.3 * sides[0]


@pytest.mark.parametrize("address", ["XOR", "Playground"])
def test_on_a_phone_the_curves_are_in_view_with_start(open_page, address):
    page = open_page(address, PHONE)
    press(page, "Start")
    play_past(page, 1)
    assert box(page, ".st-key-start-main")["top"] > 0
    assert box(page, CURVES)["bottom"] < PHONE[1]


@pytest.mark.parametrize("address", ["XOR?", "Octants?", "Playground?hidden=8,8,8,8,8,8&"])
def test_present_has_large_type_and_nothing_to_scroll(open_page, address):
    page = open_page(f"{address}present=true", HALL)
    assert page.evaluate(SMALLEST_LABEL) >= 20
    assert box(page, MAP)["width"] >= 550
    assert not page.evaluate(SCROLLS)
    expect(page.get_by_role("heading", name="Try it")).to_be_hidden()


@pytest.mark.parametrize("name", [name for name, found in exercises_of(SHIPPED).items() if found])
def test_every_lesson_fits_the_hall(open_page, shipped, name):
    page = open_page(f"{name}?present=true", HALL, shipped)
    page.wait_for_function(f"!({SCROLLS})()")


def test_a_clickers_keys_work_present_in_a_frame(open_page, server):
    page = open_page("AND")
    page.set_content(f'<iframe src="{server.url}/XOR?embed=true" width="1200" height="700">')
    frame = page.frame_locator("iframe")
    counter = frame.locator("#fnn-epoch")
    expect(frame.locator(".fnn-face").first).to_be_visible()
    frame.get_by_role("button", name="Present").click()
    expect(frame.get_by_role("button", name="Leave")).to_be_visible()
    for key, shown in (("PageDown", 1), ("ArrowRight", 2), ("PageUp", 1)):
        page.keyboard.press(key)
        expect(counter).to_have_text(str(shown))
    page.keyboard.press("Space")
    expect(counter).to_have_text(re.compile(r"[6-9]|\d\d"))
    page.keyboard.press("Space")
    expect(frame.locator("#fnn-announcement")).to_contain_text("Stopped")
    page.keyboard.press("Escape")
    expect(frame.get_by_role("heading", name="Try it")).to_be_visible()
    assert int(counter.inner_text()) >= 6


def test_backprop_shows_the_flow_and_a_term_lights_its_link(open_page):
    page = open_page("Backprop?present=true", HALL)
    expect(page.locator('[data-on="link-1-2-0"]')).to_have_text("1.00")
    page.locator('a[href="#link-1-1-0"]').hover()
    expect(page.locator(".fnn-lit")).to_have_id("link-1-1-0")
    for _ in range(4):
        page.keyboard.press("PageDown")
    expect(page.locator('[data-on="link-2-0-0"]')).to_contain_text("δ")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#link-2-0-0 text")).to_contain_text(".")
    expect(page.locator(".fnn-phase")).to_contain_text("The weights change")
    assert page.evaluate(SMALLEST_LABEL) >= 20
    assert not page.evaluate(SCROLLS)


@pytest.mark.parametrize("way", ["mouse", "touch", "keyboard"])
def test_a_student_builds_a_network_and_picks_the_spiral_on_the_figure(open_page, way):
    is_touch = way == "touch"
    page = open_page("Playground?hidden=none", PHONE if is_touch else LAPTOP, has_touch=is_touch)

    def use(target):
        {"mouse": target.click, "touch": target.tap, "keyboard": lambda: target.press("Enter")}[
            way
        ]()
        page.wait_for_timeout(150)
        settle(page)

    figure = page.locator(".st-key-figure")
    for name in ["Add a hidden layer"] * 2 + ["Add a node to hidden layer 1"] * 2:
        use(figure.get_by_role("button", name=name))
    expect(page.locator("#fnn-description")).to_contain_text("2-4-2-1")
    use(figure.locator('button:has(img[alt="Spiral"])'))
    expect(page.locator(".st-key-graph")).to_contain_text("Orange arm")
    use(
        figure.get_by_role("button", name="x²")
        if way == "keyboard"
        else page.locator("#feature-x2 .fnn-face")
    )
    expect(page.locator("#fnn-description")).to_contain_text("3-4-2-1")


def drag(page, start, end):
    page.mouse.move(*spot(page, MAP, *start))
    page.mouse.down()
    page.mouse.move(*spot(page, MAP, *end), steps=20)
    page.mouse.up()
    page.wait_for_timeout(200)
    settle(page)


def test_points_are_drawn_on_a_blank_map_over_others_and_erased(open_page):
    page = open_page("Playground?dataset=blank")
    press(page, "Start")
    expect(page.locator(".st-key-notice")).to_contain_text("First draw")
    drag(page, (0.1, 0.2), (0.9, 0.2))
    expect(page.locator(POINTS)).to_have_count(21)
    page.get_by_text("Draw ● Circles").click()
    settle(page)
    drag(page, (0.5, 0.2), (0.5, 1 - 1e-3))
    expect(page.locator(POINTS)).to_have_count(42)
    assert page.locator(f'{POINTS}[stroke="#1b2430"]').count() == 20  # the test rows
    page.get_by_text("Erase", exact=True).click()
    settle(page)
    drag(page, (0.5, 0.6), (0.5, 1 - 1e-3))
    assert page.locator(POINTS).count() < 34
    press(page, "Undo")
    expect(page.locator(POINTS)).to_have_count(42)
    press(page, "Step")
    expect_epoch(page, 1)


def test_a_finger_draws_and_does_not_scroll(open_page):
    page = open_page("Playground?dataset=blank", PHONE, has_touch=True)
    page.locator(MAP).evaluate("map => map.scrollIntoView({block: 'center'})")
    places, touch = (
        [spot(page, MAP, 0.5, up / 10) for up in range(1, 9)],
        page.context.new_cdp_session(page),
    )
    for kind, (x, y) in zip(["touchStart", *["touchMove"] * 7], places, strict=True):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(POINTS)).to_have_count(8)


def has_blue_and_orange(picture):
    red, _, blue = np.array(picture.convert("RGB"), int).T
    return min((blue - red > 120).mean(), (red - blue > 120).mean()) > 0.002


@pytest.mark.parametrize("address", ["XOR?epoch=50", "Backprop"])
def test_the_whole_figure_is_saved_for_a_slide(open_page, address, tmp_path):
    page = open_page(address)
    page.get_by_text("Share and download").click()
    assert has_blue_and_orange(Image.open(download(page, "Figure as PNG", tmp_path)))
    file = download(page, "Figure as SVG", tmp_path)
    words = "".join(ElementTree.parse(file).getroot().itertext())
    assert all(word in words for word in ("network at epoch", "Training"))
    assert "blob:" not in file.read_text()
    page.goto("about:blank")
    page.set_content(file.read_text())
    page.screenshot(path=tmp_path / "seen.png")
    assert has_blue_and_orange(Image.open(tmp_path / "seen.png"))


def test_the_start_pages_network_learns_with_no_word_to_the_server(open_page):
    counting = "const send = WebSocket.prototype.send; window.sent = 0; "
    counting += "WebSocket.prototype.send = function (m) { window.sent++; send.call(this, m); };"
    page = open_page("Showreel", script=counting)
    page.wait_for_timeout(500)
    sent = page.evaluate("sent")
    page.wait_for_function("+document.querySelector('#fnn-epoch').textContent < 20")
    play_past(page, 25)
    press(page, "Pause or play")
    page.wait_for_timeout(200)
    held = epoch(page)
    page.wait_for_timeout(400)
    assert (epoch(page), page.evaluate("sent")) == (held, sent)
