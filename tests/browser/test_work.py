import csv
import re
import runpy

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.harness import Server, epoch, press, settle
from tests.support.looking import (
    download,
    expect_epoch,
    go,
    play_past,
    readout,
    restart,
    stored,
    type_into,
)

WRITTEN = "Switch each hidden node of your XOR off"


def test_work_survives_a_reload_and_a_restart_and_is_shared_only_by_link(open_page, course):
    with Server(course / "streamlit_app.py") as server:
        page = open_page("XOR", server=server)
        page.get_by_text("No straight line separates the two classes").click()
        settle(page)
        press(page, "Run 50 epochs")
        expect_epoch(page, 50)
        go(page, "Weights by Hand")
        page.get_by_role("textbox", name=WRITTEN).fill("Row *two*")
        press(page, "Run 20 epochs")
        expect_epoch(page, 20)
        type_into(page, "Bias of Output", "-3.25")
        press(page, "Step")
        expect_epoch(page, 21)
        settle(page)
        numbers = readout(page)

        def expect_all_as_it_was():
            expect(page.locator(".fnn-value")).to_have_text(numbers)
            expect(page.get_by_role("textbox", name=WRITTEN)).to_have_value("Row *two*")
            expect(page.locator(".events_labels_marks text")).to_have_text("Weights edited")
            go(page, "XOR")
            expect_epoch(page, 50)
            expect(page.get_by_text(re.compile(r"^Right\."))).to_be_visible()
            go(page, "Weights by Hand")

        page.reload()
        expect_all_as_it_was()
        restart(server, page)
        expect_all_as_it_was()

        other = open_page("Weights_by_Hand", server=server)
        expect_epoch(other, 0)
        expect(other.get_by_role("textbox", name=WRITTEN)).to_have_value("")
        page.get_by_text("Share and download").click()
        other.goto(page.locator(".stCode code").inner_text())
        expect(other.locator(".fnn-value")).to_have_text(numbers)
        assert not any(key.startswith("fnn") for key in page.evaluate("Object.keys(localStorage)"))


def test_words_still_being_typed_survive_a_reload(open_page):
    page = open_page("Weights_by_Hand")
    page.get_by_role("textbox", name=WRITTEN).press_sequentially("Half a th")
    page.wait_for_function("JSON.stringify(sessionStorage).includes('Half a th')")
    page.keyboard.type("ought")
    page.wait_for_function("JSON.stringify(sessionStorage).includes('Half a thought')")
    page.reload()
    expect(page.get_by_role("textbox", name=WRITTEN)).to_have_value("Half a thought")


def test_each_page_shows_its_own_settings(open_page):
    page = open_page("AND")
    for title, nodes in [("XOR", "2"), ("Quadrants", "2"), ("Octants", "3"), ("XOR", "2")]:
        go(page, title)
        expect(page.get_by_role("combobox", name="Hidden layers")).to_have_value("1")
        expect(page.get_by_role("combobox", name="Hidden nodes")).to_have_value(nodes)
        press(page, "Step")
        settle(page)
        assert "?" not in page.url


def test_a_reload_in_mid_play_comes_back_to_that_epoch(open_page):
    page = open_page("Quadrants?hidden=3")
    press(page, "Start")
    play_past(page, 100)
    page.reload()
    play_past(page, 100)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()


def test_a_new_link_in_the_same_tab_wins_but_keeps_the_old_run_at_hand(open_page, server):
    page = open_page("XOR?epoch=9")
    stored(page, "page:XOR")
    page.goto(f"{server.url}/XOR?hidden=4&epoch=3")
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    expect_epoch(page, 3)
    press(page, "Undo")
    expect_epoch(page, 9)


def test_my_work_downloads_opens_elsewhere_and_clears(open_page, tmp_path):
    page = open_page("AND?epoch=13")
    go(page, "My Work")
    page.get_by_role("textbox", name="Your name").press_sequentially("Ada L")
    settle(page)
    saved = download(page, "Download my work", tmp_path)
    assert saved.name == "Ada-L-work.json"
    press(page, "Clear my work")
    press(page, "Yes, clear it all")
    page.wait_for_function("!sessionStorage.length")

    other = open_page("My_Work")
    other.set_input_files("input[type=file]", saved)
    press(other, "Open it")
    expect(other.get_by_text("epoch 13")).to_be_visible()
    other.reload()
    expect(other.get_by_text("epoch 13")).to_be_visible()
    go(other, "AND")
    expect_epoch(other, 13)


def test_upload_train_reload_and_download(open_page, tmp_path):
    rows = [f"{n % 23},5;{n * 7 % 31};{'ja' if n % 23 > 11 else 'nein'}" for n in range(120)]
    table = tmp_path / "größen.csv"
    table.write_text("\n".join(["Größe;=Alter;Klasse", *rows]), encoding="utf-16")
    page = open_page("Your_Data")
    page.get_by_text("Use your own table").click()
    page.set_input_files("input[type=file]", table)
    expect(page.get_by_text("120 rows read, 120 used")).to_be_visible()
    press(page, "Start")
    play_past(page, 10)
    press(page, "Stop")
    settle(page)
    reached = epoch(page)
    page.reload()
    expect(page.locator(".st-key-map .role-axis-title")).to_have_text(["Größe", "=Alter"])
    expect_epoch(page, reached)

    page.get_by_text("Share and download").click()
    with download(page, "Predictions table", tmp_path).open(encoding="utf-8-sig") as file:
        header, *lines = csv.reader(file)
    assert (header[2:4], len(lines)) == (["Größe", "'=Alter"], 120)
    predict = runpy.run_path(str(download(page, "NumPy script", tmp_path)))["predict"]
    numbers = np.array([[*line[2:4], line[-1]] for line in lines], float)
    assert predict(numbers[:, :2])[:, 0] == pytest.approx(numbers[:, 2], abs=1e-9)
    for label, share in (("Graph picture", 0.04), ("Map picture", 0.3), ("Curves picture", 0.002)):
        picture = Image.open(download(page, label, tmp_path))
        assert len(picture.getcolors(1_000_000)) > 200
        red, _, blue, _ = np.array(picture, int).T
        assert np.mean(abs(red - blue) > 10) > share
