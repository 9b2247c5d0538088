"""What is on screen while a run plays is of the epoch on the counter."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from fnn.core.network import Link
from tests.support.harness import PHONE, epoch, press, settle
from tests.support.looking import expect_epoch, play_past, run_at

XOR = {"dataset": "xor", "hidden": 2, "seed": 1}
# For each animation frame: the counter, and where the elements are in their chart's own units.
WATCH = """([selector, count]) => new Promise(done => {
    const seen = [];
    const look = () => {
        const elements = [...document.querySelectorAll(selector)];
        const frame = elements[0].closest('svg').querySelector('.frame_marks path');
        const [box, { datum }] = [frame.getBoundingClientRect(), frame.__data__];
        const places = elements.map(element => element.getBoundingClientRect()).map(at => [
            datum.x + (at.x + at.width / 2 - box.x) / box.width * (datum.x2 - datum.x),
            ...[at.y + at.height / 2, at.y].map(y =>
                datum.y + (box.bottom - y) / box.height * (datum.y2 - datum.y)),
        ]);
        const epoch = +document.querySelector('#fnn-epoch').textContent;
        seen.push([epoch, places]);
        epoch >= count ? done(seen) : requestAnimationFrame(look);
    };
    look();
})"""


def test_the_hidden_space_bends_smoothly_and_in_step_with_the_counter(open_page):
    page = open_page("XOR?hidden_space=true&speed=3")
    press(page, "Start")
    seen = page.evaluate(WATCH, [".st-key-hidden_space .points_marks path", 6])
    corners, hidden = [[0, 0], [0, 1], [1, 0], [1, 1]], [(1, 0), (1, 1)]
    for shown, places in seen:
        before, now = (
            run_at(n, **XOR).network.activations(corners, hidden)[0].T
            for n in (max(shown - 1, 0), shown)
        )
        places = np.array(places)[:, :2]
        assert (np.minimum(before, now) - 0.01 < places).all()
        assert (places < np.maximum(before, now) + 0.01).all()
    assert len({json.dumps(places) for _, places in seen}) > 2 * 6


def test_a_view_of_ones_own_plays_and_its_scale_grows(open_page):
    page = open_page("NAND")
    press(page, "Start")
    seen = dict(page.evaluate(WATCH, [".sizes_marks path", 60]))
    for shown in list(seen)[-30::10]:
        weights = run_at(shown, dataset="xor", hidden=3).network.weights
        assert np.array(seen[shown])[:, 2] == pytest.approx(
            [abs(table).mean() for table in weights], abs=0.1
        )


def test_the_curves_end_at_the_counter_as_their_axis_grows(open_page):
    page = open_page("XOR?speed=100")
    press(page, "Start")
    seen = page.evaluate(WATCH, [".now_marks path", 250])
    assert all(abs(places[0][0] - shown) < 2 for shown, places in seen)
    assert (
        page.eval_on_selector(".st-key-curves .frame_marks path", "f => f.__data__.datum.x2") >= 400
    )


def test_the_counter_never_goes_back_when_the_server_is_slow_to_hear_a_change(open_page):
    late = """{
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (data) { setTimeout(() => send.call(this, data), 400) };
    }"""
    page = open_page("XOR?speed=20", script=late)
    page.evaluate(
        """() => {
            window.seen = [];
            setInterval(() => seen.push(+document.querySelector('#fnn-epoch').textContent), 5);
        }"""
    )
    press(page, "Start")
    for _ in range(3):
        play_past(page, epoch(page) + 15)
        page.get_by_role("slider", name="Learning rate").press("ArrowLeft")
    play_past(page, epoch(page) + 12)
    press(page, "Stop")
    expect(page.locator("#fnn-announcement")).to_contain_text("Stopped")
    seen = page.evaluate("seen")
    assert seen == sorted(seen)


def test_weights_show_current_values_in_play_and_two_quick_edits_both_apply(open_page):
    page = open_page("Weights_by_Hand?speed=10&learning_rate=0.01")
    first, second = (page.get_by_role("textbox", name=f"Input {name} → Output") for name in "AB")
    press(page, "Start")
    play_past(page, 5)
    shown, value = first.evaluate(
        "field => [+document.querySelector('#fnn-epoch').textContent, +field.value]"
    )
    weight = run_at(shown, start_weights="zero", learning_rate=0.01).network.weight(Link(1, 0, 0))
    assert value == pytest.approx(weight, abs=1e-4)
    first.click()
    first.fill("-8")
    page.keyboard.press("Tab")
    page.keyboard.type("3.5", delay=200)
    page.keyboard.press("Enter")
    play_past(page, epoch(page) + 2)
    press(page, "Stop")
    expect(first).to_have_value(re.compile(r"^-[78]\."))
    expect(second).to_have_value(re.compile(r"^3\."))


def test_a_slider_follows_a_change_that_play_comes_to_after_a_rewind(open_page):
    page = open_page('XOR?speed=10&changes=[[5,{"learning_rate":0.1},[]]]')
    rate = page.get_by_role("slider", name="Learning rate")
    expect(rate).to_have_attribute("aria-valuetext", "0.5")
    press(page, "Start")
    expect(rate).to_have_attribute("aria-valuetext", "0.1")
    play_past(page, epoch(page) + 5)


def test_on_a_phone_a_diagnosis_comes_into_view_in_play_and_its_button_gets_out(open_page):
    page = open_page("Playground?l2=0.3", size=PHONE, has_touch=True, is_mobile=True)
    press(page, "Start")
    expect(page.get_by_text("The L2 penalty of 0.3")).to_be_in_viewport(ratio=1)
    expect(page.locator("body")).to_have_class(re.compile("fnn-playing"))
    page.get_by_role("button", name="Start again with no penalty").tap()
    expect_epoch(page, 0)
    expect(page.locator(".st-key-diagnosis")).to_have_count(0)


def test_on_a_phone_nothing_covers_stop_or_the_result_of_a_prediction(open_page):
    page = open_page("AND", size=PHONE, has_touch=True, is_mobile=True)
    page.get_by_text("Much higher").tap()
    press(page, "Record my prediction")
    expect(page.get_by_text("Prediction recorded. Press Start")).to_be_in_viewport(ratio=1)
    for button in ("Start", "Stop"):
        page.get_by_role("button", name=button, exact=True).tap(timeout=1500)
    expect(page.get_by_test_id("stToast")).to_have_count(0)


def test_the_tooltip_of_start_takes_no_click_from_the_lesson_list(open_page):
    page = open_page("XOR")
    page.get_by_role("button", name="Start", exact=True).hover()
    expect(page.get_by_text("Train until you press Stop.")).to_be_visible()
    box = page.get_by_text("Train until you press Stop.").bounding_box()
    page.mouse.click(box["x"] + 20, box["y"] + box["height"] / 2)
    expect(page.locator("h1")).not_to_have_text("XOR")
    settle(page)


def test_the_curves_show_no_tooltip_past_their_end(open_page):
    page = open_page("Quadrants?epoch=40")
    box = page.locator(".st-key-curves .frame_marks path").bounding_box()
    tip = page.locator("#vg-tooltip-element.visible")
    for across, count in ((0.05, 1), (0.8, 0)):
        page.mouse.move(box["x"] + across * box["width"], box["y"] + 20)
        expect(tip).to_have_count(count)
