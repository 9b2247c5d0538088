"""A server that goes away in the middle of things, as it does for a phone that sleeps."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.harness import Server, epoch, press, settle
from tests.support.looking import download, go, play_past, restart, spot, stored

WRITTEN = "Switch each hidden node of your XOR off"
# What the page says on the socket `window.lost` goes nowhere.
LOSING = """
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (data) {
    window.socket = this;
    if (window.lost !== this) send.call(this, data);
};
"""


@pytest.fixture(scope="module")
def own_server(browser, course):
    with Server(course / "streamlit_app.py") as running:
        yield running


def test_a_page_carries_on_at_rest_and_in_play(open_page, own_server):
    page = open_page("AND", server=own_server)
    go(page, "XOR")
    restart(own_server, page)
    page.get_by_text("No straight line separates the two classes").click()
    expect(page.get_by_text(re.compile(r"^Right\."))).to_be_visible()
    press(page, "Start")
    play_past(page, 15)
    restart(own_server, page)
    expect(page.get_by_text(re.compile(r"^Right\."))).to_be_visible()
    play_past(page, 14)
    back = epoch(page)
    press(page, "Step")
    stored(page, "page:XOR", holding=f'"epoch":{back + 1},')


def test_a_dropped_connection_ends_neither_play_nor_a_half_typed_weight(open_page):
    page = open_page("Weights_by_Hand", script=LOSING)

    def drop():
        with page.expect_websocket():
            page.evaluate("window.socket.close(); window.socket = null")
        page.wait_for_function("window.socket")

    bias = page.get_by_role("textbox", name="Bias of Output", exact=True)
    bias.fill("-3.2")
    drop()
    settle(page)
    expect(bias).to_have_value(re.compile(r"^-3\.20*$"))
    go(page, "Quadrants")
    press(page, "Start")
    play_past(page, 5)
    drop()
    play_past(page, epoch(page) + 60)


def test_words_that_never_reached_the_server_are_kept(open_page, own_server):
    page = open_page("Weights_by_Hand", server=own_server, script=LOSING)
    field = page.get_by_role("textbox", name=WRITTEN)
    field.fill("Saved.")
    page.wait_for_function("JSON.stringify(sessionStorage).includes('Saved.')")
    page.evaluate("window.lost = window.socket")
    field.press_sequentially(" And more.")
    restart(own_server, page)
    page.wait_for_function("JSON.stringify(sessionStorage).includes('Saved. And more.')")
    expect(field).to_have_value("Saved. And more.")


def test_a_box_does_not_show_a_file_that_the_new_server_lacks(open_page, own_server, tmp_path):
    page = open_page("My_Work", server=own_server)
    saved = download(page, "Download my work", tmp_path)
    page.set_input_files("input[type=file]", saved)
    expect(page.get_by_role("button", name="Open it")).to_be_visible()
    expect(page.get_by_test_id("stFileChip")).to_have_count(1)
    restart(own_server, page)
    expect(page.get_by_test_id("stFileChip")).to_have_count(0)


@pytest.mark.lessons("Digits")
def test_the_pad_does_not_show_a_drawing_that_the_new_server_lacks(open_page):
    has_ink = """document.querySelector('#fnn-pad canvas').getContext('2d')
        .getImageData(0, 0, 280, 280).data.some(Boolean)"""
    with Server() as server:
        page = open_page("Digits", server=server)
        page.mouse.click(*spot(page, "#fnn-pad"))
        expect(page.get_by_text("It sees")).to_be_visible()
        assert page.evaluate(has_ink)
        restart(server, page)
        page.wait_for_function(f"!{has_ink}")


def test_a_reloaded_tab_leaves_nothing_on_the_server(open_page, tmp_path):
    (tmp_path / "page.py").write_text(
        "import streamlit as st\nfrom fnn.ui import lesson\nlesson.start('T')\n"
        "st.text(f'Sessions: {st.runtime.get_instance()._session_mgr.num_sessions()}')"
    )
    with Server(tmp_path / "page.py") as server:
        page = open_page("", server=server)
        for _ in range(3):
            page.reload()
            settle(page)
        count = page.get_by_text("Sessions:").inner_text()
        assert count in ("Sessions: 1", "Sessions: 2")  # the first began to listen before fnn ran
