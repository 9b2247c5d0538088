"""Controls that answer from what the browser holds, and reruns that leave the rest alone."""

import json

import pytest
from playwright.sync_api import expect

from fnn.data.spelling import error_text
from tests.support.harness import epoch, press, settle
from tests.support.looking import (
    download,
    expect_epoch,
    go,
    play_past,
    readout,
    run_at,
    spot,
    stored,
)

XOR = {"dataset": "xor", "hidden": 2, "seed": 1}
WRITTEN = "Switch each hidden node of your XOR off"
# While `window.held` is a list, what the page says to the server is kept in it.
HOLDING = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
    window.said = (window.said ?? 0) + 1;
    window.held ? window.held.push(() => send.call(this, data)) : send.call(this, data);
};
window.release = async (gap) => {
    while (window.held.length) {
        window.held.shift()();
        if (gap) await new Promise(done => setTimeout(done, gap));
    }
    window.held = null;
};
"""


@pytest.fixture
def ready(open_page):
    """XOR, on a server that has compiled its training, and so sends a first reel."""
    press(first := open_page("XOR"), "Step")
    expect_epoch(first, 1)
    settle(first)
    return open_page("XOR?speed=10", script=HOLDING)


def assert_shows_epoch(page, shown):
    expect_epoch(page, shown)
    assert readout(page)[1] == error_text(run_at(shown, **XOR).scores.training_error)


def test_step_start_and_stop_show_before_the_server_hears_and_then_it_agrees(ready):
    ready.evaluate("window.held = []")
    for shown in (1, 2):
        press(ready, "Step")
        assert_shows_epoch(ready, shown)
    press(ready, "Start")
    play_past(ready, 3)
    press(ready, "Stop")
    assert_shows_epoch(ready, shown := epoch(ready))
    ready.evaluate("release()")
    stored(ready, "page:XOR", holding=f'"epoch":{shown},')
    settle(ready)
    assert_shows_epoch(ready, shown)
    expect(ready.get_by_role("slider", name="Rewind to epoch")).to_have_value(str(shown))


@pytest.mark.parametrize("gap", [0, 300], ids=["in one rerun", "in turn"])
def test_a_press_that_follows_an_unanswered_control_counts_from_where_that_leaves_the_run(
    ready, gap
):
    for presses, shown in (("Run 50 epochs,Step,Step", 52), ("Reset,Step,Step,Step", 3)):
        ready.evaluate("window.held = []")
        for name in presses.split(","):
            press(ready, name)
            ready.wait_for_timeout(50)
        ready.evaluate("gap => release(gap)", gap)
        stored(ready, "page:XOR", holding=f'"epoch":{shown},')
        settle(ready)
        expect_epoch(ready, shown)
    ready.evaluate("window.held = []")
    press(ready, "No hidden layer")
    ready.wait_for_timeout(50)
    press(ready, "Start")
    ready.evaluate("gap => release(gap)", gap)
    expect(ready.locator("#node-2-0")).to_have_count(0)
    play_past(ready, 14)


def test_a_late_message_from_the_page_that_was_left_does_not_blank_the_next(ready):
    ready.evaluate("window.held = []")
    ready.locator(".st-key-lessons").get_by_role("link", name="Playground").click()
    ready.wait_for_timeout(50)
    press(ready, "Step")
    ready.wait_for_timeout(50)
    ready.evaluate("release()")
    expect(ready.locator("h1")).to_have_text("Playground")
    ready.wait_for_timeout(1000)
    press(ready, "Run 200 epochs")
    expect_epoch(ready, 200)


def test_a_still_that_is_unpacked_after_its_page_has_gone_is_passed_over(ready):
    complaints = []
    ready.evaluate("window.late = document.querySelector('.st-key-unseen-still [data-fnn-letter]')")
    go(ready, "My Work")
    ready.on("console", lambda message: message.type == "error" and complaints.append(message.text))
    for event in ("fnn-letter", "fnn-gone"):
        ready.evaluate(
            "type => document.dispatchEvent(new CustomEvent(type, { detail: late.letter }))", event
        )
    go(ready, "XOR")
    press(ready, "Step")
    assert_shows_epoch(ready, 1)
    assert complaints == []


def test_a_dragged_rewind_moves_the_picture_before_it_is_let_go(ready):
    press(ready, "Run 50 epochs")
    expect_epoch(ready, 50)
    settle(ready)
    thumb = ".st-key-at-rest-rewind [data-testid=stSliderThumbValue]"
    x, y = spot(ready, thumb)
    ready.mouse.move(x, y + 17)
    ready.wait_for_timeout(300)
    settle(ready)
    ready.evaluate("window.held = []")
    ready.mouse.down()
    ready.mouse.move(x - 250, y + 17, steps=5)
    ready.wait_for_function("+document.querySelector('#fnn-epoch').textContent < 40")
    wanted = int(ready.inner_text(thumb))
    assert epoch(ready) == pytest.approx(wanted, abs=1)
    assert_shows_epoch(ready, epoch(ready))
    ready.mouse.up()
    ready.evaluate("release()")
    stored(ready, "page:XOR", holding=f'"epoch":{wanted},')
    assert_shows_epoch(ready, wanted)


def test_only_a_page_that_reads_its_run_is_rerun_by_step(open_page):
    for address, reruns in (("Counting", False), ("Reading", True)):
        page = open_page(address)
        before = page.get_by_text("Drawn at").inner_text()
        press(page, "Step")
        stored(page, f"page:{address}", holding='"epoch":1,')
        settle(page)
        assert (page.get_by_text("Drawn at").inner_text() != before) == reruns
    expect(page.get_by_text("The page sees epoch 1")).to_be_visible()


def test_the_truth_table_follows_the_counter_in_play(open_page):
    page = open_page("XOR")
    press(page, "Start")
    play_past(page, 4)
    shown, cells = page.evaluate(
        """[+document.querySelector('#fnn-epoch').textContent,
        [...document.querySelectorAll('.st-key-truth td:last-child')].map(td => td.innerText)]"""
    )
    outputs = run_at(shown, **XOR).predict([[0, 0], [0, 1], [1, 0], [1, 1]])[:, 0]
    assert [float(cell.split()[0]) for cell in cells] == pytest.approx(outputs, abs=0.0051)


def test_two_playing_tabs_do_not_keep_each_other_busy(open_page):
    first = open_page("XOR", script=HOLDING)
    press(first, "Start")
    second = open_page("Quadrants", beside=first)
    press(second, "Start")
    before = first.evaluate("said")
    play_past(second, 200)
    assert first.evaluate("said") - before < 8


def test_a_download_in_the_instant_after_typing_has_the_words(open_page, tmp_path):
    page = open_page("Weights_by_Hand")
    page.get_by_role("textbox", name=WRITTEN).fill("Last words")
    saved = json.loads(download(page, "Download my work", tmp_path).read_bytes())
    assert [a["response"] for a in saved["answers"]["Weights_by_Hand"].values()] == ["Last words"]


@pytest.mark.parametrize("way", ["link", "back"])
def test_words_typed_just_before_leaving_are_kept_though_the_server_hears_late(open_page, way):
    page = open_page("XOR", script=HOLDING)
    go(page, "Weights by Hand")
    page.evaluate("window.held = []")
    page.get_by_role("textbox", name=WRITTEN).fill("Last words")
    if way == "link":
        page.locator(".st-key-lessons").get_by_role("link", name="XOR").click(delay=50)
    else:
        page.keyboard.press("Alt", delay=50)
        page.go_back()
    page.wait_for_function("window.held.length >= 2")
    page.evaluate("release()")
    expect(page.locator("h1")).to_contain_text("XOR")
    settle(page)
    go(page, "Weights by Hand")
    expect(page.get_by_role("textbox", name=WRITTEN)).to_have_value("Last words")


def test_an_answer_that_another_tab_writes_over_can_be_brought_back(open_page):
    first = open_page("Weights_by_Hand")
    second = open_page("Weights_by_Hand", beside=first)
    for page, words in ((first, "What I worked hard on"), (second, "B")):
        page.get_by_role("textbox", name=WRITTEN).fill(words)
        page.wait_for_function(f"JSON.stringify(sessionStorage).includes('\\\\\"{words}')")
    press(second, "Keep it on this device")
    expect(first.get_by_text("Another tab changed an answer")).to_be_attached()
    press(first, "Undo")
    expect(first.get_by_role("textbox", name=WRITTEN)).to_have_value("What I worked hard on")
