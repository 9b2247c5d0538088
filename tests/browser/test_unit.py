"""The lessons that have views of their own, worked as a student would."""

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.harness import press, settle
from tests.support.looking import download, expect_epoch, play_past, spot


def arc(x, y, wide, tall, start, end):
    angles = np.radians(np.linspace(start, end, 14))
    return list(zip(x + wide * np.cos(angles), y - tall * np.sin(angles), strict=True))


PEN_STROKES = {
    "0": [arc(0.5, 0.5, 0.33, 0.5, 90, 450)],
    "1": [[(0.55, 0), (0.45, 1)]],
    "2": [[*arc(0.5, 0.28, 0.3, 0.28, 160, -40), (0.15, 1), (0.9, 0.97)]],
    "3": [arc(0.45, 0.24, 0.3, 0.24, 150, -90) + arc(0.45, 0.74, 0.35, 0.26, 90, -150)],
    "4": [[(0.25, 0), (0.12, 0.55), (0.88, 0.52)], [(0.72, 0), (0.66, 1)]],
    "5": [[(0.85, 0), (0.3, 0.03), (0.22, 0.42), *arc(0.45, 0.7, 0.33, 0.3, 110, -150)]],
    "6": [[(0.7, 0), (0.35, 0.3), *arc(0.5, 0.74, 0.28, 0.26, 170, 530)]],
    "7": [[(0.1, 0.02), (0.85, 0), (0.42, 1)]],
    "8": [arc(0.55, 0.23, 0.24, 0.23, -90, 270), arc(0.47, 0.73, 0.27, 0.27, 90, 450)],
    "9": [[*arc(0.48, 0.25, 0.26, 0.25, 0, 360), (0.6, 1)]],
}


@pytest.mark.lessons("Digits")
def test_digits_drawn_small_and_off_centre_are_mostly_named_rightly(open_page, shipped):
    page, right = open_page("Digits?epoch=20", server=shipped), 0
    expect_epoch(page, 20)
    for digit, strokes in PEN_STROKES.items():
        press(page, "Clear")
        expect(page.locator(".fnn-seen")).to_contain_text("Draw a digit")
        expect(page.locator("#fnn-guess")).to_be_empty()
        pad = page.locator("#fnn-pad").bounding_box()
        for stroke in strokes:
            first, *rest = np.array(stroke) * 0.35 * pad["width"] + [pad["x"] + 8, pad["y"] + 95]
            page.mouse.move(*first)
            page.mouse.down()
            for place in rest:
                page.mouse.move(*place)
            page.mouse.up()
        expect(page.locator("#fnn-guess")).not_to_be_empty()
        settle(page)
        right += page.inner_text("#fnn-guess") == digit
    assert right >= 7

    page.locator('button:has(img[alt="Mistake 2"])').click()
    expect(page.locator(".fnn-seen")).to_contain_text("Labelled")
    settle(page)
    assert f"Labelled {page.inner_text('#fnn-guess')}" not in page.inner_text(".fnn-seen")


@pytest.mark.lessons("Gradient_Descent")
def test_a_click_on_the_surface_chooses_the_start_and_the_path_grows(open_page, shipped):
    page = open_page("Gradient_Descent", server=shipped)
    page.get_by_role("button", name="Converge").click()
    expect(page.locator(".contours_marks image")).to_be_attached()
    settle(page)
    place = spot(page, ".st-key-surface .frame_marks path", 0.25, 0.125)
    page.mouse.click(*place)
    page.wait_for_function("+document.querySelector('[aria-label=\"Bias of y\"]').value < -2.9")
    settle(page)
    assert spot(page, ".now_marks path") == pytest.approx(place, abs=3)
    press(page, "Start")
    play_past(page, 5)
    assert page.get_attribute(".path_marks path", "d").count("L") >= 5


@pytest.mark.lessons("Screening")
def test_the_threshold_moves_the_map_the_table_and_the_dot_together(open_page, shipped):
    page = open_page("Screening?epoch=100", server=shipped)
    expect_epoch(page, 100)

    def seen():
        settle(page)
        caught = int(page.locator(".count_labels_marks text").first.text_content())
        return (
            caught,
            spot(page, ".st-key-roc .now_marks path")[1],
            page.locator(".st-key-map").screenshot(),
        )

    before = seen()
    page.get_by_role("slider", name="Threshold").press("Home")
    expect(page.locator(".key_marks")).to_contain_text("0.01")
    after = seen()
    assert (after[0] > before[0], after[1] < before[1], after[2] != before[2]) == (True,) * 3


@pytest.mark.lessons("Curves")
def test_a_drawn_curve_is_learnt(open_page, shipped):
    page = open_page("Curves?dataset=blank_curve", server=shipped)
    frame = ".st-key-fit .frame_marks path"
    page.mouse.move(*spot(page, frame, 0.25, 0.3))
    page.mouse.down()
    page.mouse.move(*spot(page, frame, 0.5, 0.7), steps=12)
    page.mouse.move(*spot(page, frame, 0.75, 0.4), steps=12)
    page.mouse.up()
    expect(page.locator(".fnn-value")).to_have_count(4)
    press(page, "Run 300 epochs")
    expect_epoch(page, 300)
    assert float(page.locator(".fnn-value").nth(2).inner_text()) < 0.05


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.lessons(name))
        for name in ("Gradient_Descent", "Depth", "Screening", "Digits")
    ],
)
def test_any_figure_saves_as_a_picture(open_page, shipped, name, tmp_path):
    page = open_page(f"{name}?epoch=2", server=shipped)
    page.get_by_text("Share and download").click()
    assert len(Image.open(download(page, "Figure as PNG", tmp_path)).getcolors(1 << 24)) > 100
    assert "</text>" in download(page, "Figure as SVG", tmp_path).read_text(encoding="utf-8")
