import json
import re
from urllib.parse import urlencode

import numpy as np
import pytest
from playwright.sync_api import expect

from fnn.core.network import Link
from fnn.views import palette
from tests.support.harness import LAPTOP, PHONE, Server, epoch, press, settle
from tests.support.looking import (
    CURVES,
    MAP,
    POINTS,
    activations_seen,
    expect_epoch,
    numbers_in_nodes,
    play_past,
    run_at,
    select,
    spot,
    spot_on_link,
    type_into,
)

XOR = {"dataset": "xor", "hidden": 2, "seed": 1}
QUADRANTS = {"dataset": "quadrants", "hidden": 2, "seed": 1}
# No flip, turn or shift maps this network's pictures onto themselves.
EDITS = [[1, -1, 0, -3], [1, 0, 0, 7], [1, 1, 0, 2], [1, -1, 1, 3], [1, 0, 1, 1], [1, 1, 1, -6]]
EDITS += [[2, -1, 0, -4], [2, 0, 0, 5], [2, 1, 0, 2]]
LOPSIDED = QUADRANTS | {"rows": 4, "learning_rate": 0, "changes": json.dumps([[0, {}, EDITS]])}
PLACES = [(x, y) for x in (0.2, 0.35, 0.5, 0.8) for y in (0.2, 0.5, 0.65, 0.8)]


@pytest.mark.parametrize("playing", [False, True])
def test_map_and_minimap_pixels_match_predict(open_page, playing):
    page, run = open_page(f"Quadrants?{urlencode(LOPSIDED)}"), run_at(0, **LOPSIDED)
    page.add_style_tag(content=".mark-symbol { visibility: hidden }")
    if playing:
        press(page, "Start")
        play_past(page, 5)
    output = run.predict(PLACES)[:, 0]
    assert np.ptp(output) > 0.7
    assert activations_seen(page, MAP, PLACES) == pytest.approx(output, abs=0.025)
    for node in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)]:
        expected = run.network.activations(PLACES, [node])[0, 0]
        face = f"#node-{node[0]}-{node[1]} .fnn-face"
        assert activations_seen(page, face, PLACES) == pytest.approx(expected, abs=0.08)
        page.hover(face)
        assert activations_seen(page, MAP, PLACES) == pytest.approx(expected, abs=0.03)


def test_hovering_a_node_needs_no_round_trip_and_a_click_keeps_it(open_page):
    page, sent = open_page("XOR"), []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.reload()
    settle(page)
    page.wait_for_timeout(500)
    settle(page)
    heading, count = page.locator(".heading_marks text"), len(sent)
    page.hover("#node-1-1 .fnn-face")
    expect(heading).to_have_text("Hidden 2")
    expect(page.locator(".node.selected")).to_have_id("node-1-1")
    page.mouse.move(700, 5)
    expect(heading).to_have_text("Output")
    assert len(sent) == count > 0

    page.click("#node-1-0 .fnn-face")
    page.mouse.move(700, 5)
    expect(heading).to_have_text("Hidden 1")
    press(page, "Reset")
    expect(page.locator(".node.selected")).to_have_id("node-2-0")


def test_a_links_tooltip_is_current_while_training_and_its_dashes_move(open_page):
    page = open_page("XOR")
    page.mouse.move(*spot_on_link(page, "bias-2-0"))
    expect(page.locator("#fnn-tip")).to_have_text("Bias of Output: 1.0000")
    press(page, "Start")
    page.mouse.move(*spot_on_link(page, "link-2-0-0"))
    read = """() => [+document.querySelector('#fnn-epoch').textContent,
        document.querySelector('#fnn-tip').textContent,
        getComputedStyle(document.querySelector('.fnn-link')).strokeDashoffset]"""
    offsets = set()
    for past in (2, 5, 8):
        play_past(page, past)
        shown, tip, offset = page.evaluate(read)
        weight = run_at(shown, **XOR).network.weight(Link(2, 0, 0))
        assert float(tip.split(": ")[1]) == pytest.approx(weight, abs=1e-4)
        offsets.add(offset)
    assert len(offsets) > 1


@pytest.mark.parametrize("speed", [5, 100, "max"])
def test_stop_rests_on_the_epoch_on_screen_and_everything_agrees(open_page, speed):
    page = open_page(f"XOR?speed={speed}")
    press(page, "Start")
    play_past(page, 8)
    shown = page.evaluate(
        """() => {
            document.querySelector('.st-key-stop-side button').click();
            return +document.querySelector('#fnn-epoch').textContent;
        }"""
    )
    expect(page.locator("#fnn-announcement")).to_contain_text(f"at epoch {shown:,}:")
    settle(page)
    run = run_at(shown, **XOR)
    assert epoch(page) == shown
    last = page.eval_on_selector(".now_marks path", "mark => mark.__data__.datum")
    assert (last["x"], last["y"]) == (shown, run.scores.training_error)
    style = palette.LINK_STYLES[
        palette.link_styles(np.array(run.network.weight(Link(1, 0, 1)) / 10))
    ]
    expect(page.locator("#link-1-0-1 .fnn-link")).to_have_attribute("stroke", style.colour)
    expected = run.predict(np.array(PLACES) * 1.2 - 0.1)[:, 0]
    assert activations_seen(page, MAP, PLACES) == pytest.approx(expected, abs=0.04)


@pytest.mark.parametrize("playing", [False, True])
def test_activation_mode_by_hover_click_slider_and_empty_map(open_page, playing):
    page = open_page("AND?epoch=20")
    if playing:
        press(page, "Start")
    output = page.locator("#node-1-0 .fnn-number")
    top_right = spot(page, MAP, 11 / 12, 11 / 12)
    page.mouse.move(*top_right)
    expect(output).to_have_text(re.compile(r"0\.9\d"))
    expect(page.locator(".fnn-ring")).to_be_visible()
    expect(page.locator("#vg-tooltip-element")).to_contain_text("Input A: 1, Input B: 1")
    page.mouse.move(700, 5)
    expect(output).to_have_text("")

    page.mouse.click(*top_right)
    page.mouse.move(700, 5)
    expect(page.locator(".ring_marks path")).to_have_count(1)
    page.get_by_role("slider", name="Input A").press("Home")
    expect(output).to_have_text(re.compile(r"0\.0\d"))
    assert numbers_in_nodes(page)["node-0-0"] == 0
    page.wait_for_function("document.querySelector('.ring_marks path').__data__.datum.x === 0")
    assert spot(page, ".ring_marks path") == pytest.approx(spot(page, MAP, 1 / 12, 11 / 12), abs=2)

    page.mouse.click(*spot(page, MAP))
    expect(output).to_have_text("")
    expect(page.locator(".ring_marks path")).to_have_count(0)


def test_slices_follow_their_slider_and_far_points_blur(open_page):
    page = open_page("Octants?epoch=200")
    page.get_by_role("slider", name="Z").press("Home")
    settle(page)
    page.wait_for_timeout(500)
    assert page.eval_on_selector(".depth3_marks", "g => getComputedStyle(g).filter") == "blur(2px)"
    page.add_style_tag(content=".mark-symbol { visibility: hidden }")
    assert activations_seen(page, MAP, [(0.85, 0.85)]) > 0.9
    select(page, "Up", "Z")
    expect(page.locator(".st-key-map .role-axis-title")).to_have_text(["X", "Z"])
    expect(page.get_by_role("slider", name="Y")).to_be_attached()


def test_the_curves_have_a_tooltip_and_a_click_rewinds(open_page):
    page = open_page("XOR?epoch=50")
    page.mouse.move(*spot(page, CURVES, 0.2))
    expect(page.locator("#vg-tooltip-element")).to_contain_text(
        re.compile(r"Epoch\s*10\s*Error\s*training")
    )
    page.mouse.click(*spot(page, CURVES, 0.2))
    expect_epoch(page, 10)
    page.get_by_role("slider", name="Rewind to epoch").press("ArrowLeft")
    expect_epoch(page, 9)
    press(page, "Step")
    expect_epoch(page, 10)
    expect(page.locator(".fnn-value").nth(1)).to_have_text(f"{run_at(10, **XOR).scores[0]:.4f}")


def test_a_deep_link_to_a_freshly_started_server(open_page, course):
    with Server(course / "streamlit_app.py") as fresh:
        page = open_page("XOR?seed=4&hidden=4,2&epoch=7", server=fresh)
        expect_epoch(page, 7)
        expect(page.locator(".fnn-face")).to_have_count(9)
        expect(page.locator(".st-key-lessons a").first).to_have_text("Introduction")


def test_a_link_that_takes_long_plays_to_its_epoch(open_page):
    expect_epoch(open_page("XOR?epoch=12000"), 12000)


def test_controls_and_pages_can_change_while_playing(open_page):
    page = open_page("XOR?speed=20")
    page.evaluate(
        """() => {
            window.seen = [];
            setInterval(() => seen.push(+document.querySelector('#fnn-epoch')?.textContent), 10);
        }"""
    )
    press(page, "Start")
    play_past(page, 10)
    page.get_by_role("slider", name="Learning rate").press("ArrowLeft")
    expect(page.locator(".events_labels_marks text")).to_have_text("Learning rate 0.3")
    page.get_by_text("Show the hidden space").first.click()
    expect(page.locator(".borders_marks path")).to_be_attached()
    play_past(page, epoch(page) + 30)
    seen = page.evaluate("seen")
    assert seen == sorted(seen)

    left_at = epoch(page)
    page.get_by_role("link", name="Next: Quadrants").click()
    expect(page.locator("h1")).to_have_text("Quadrants")
    settle(page)
    press(page, "Start")
    play_past(page, 5)
    select(page, "Hidden nodes", "3")
    expect_epoch(page, 0)
    page.get_by_role("link", name="XOR", exact=True).click()
    expect(page.locator("h1")).to_have_text("XOR")
    settle(page)
    assert epoch(page) >= left_at - 10
    expect(page.locator(".events_labels_marks text")).to_have_text("Learning rate 0.3")


def test_a_choice_made_while_playing_is_not_undone_by_a_late_message(open_page):
    page = open_page("XOR?speed=max")
    for _ in range(3):
        for label, nodes in [("No hidden layer", 3), ("Two hidden nodes", 5)]:
            press(page, "Start")
            play_past(page, 0)
            press(page, label)
            expect_epoch(page, 0)
            page.mouse.click(*spot(page, POINTS))
            expect(page.locator(".ring_marks path")).to_have_count(1)
            press(page, "Step")
            expect_epoch(page, 1)
            expect(page.locator(".fnn-face")).to_have_count(nodes)
            expect(page.locator(".ring_marks path")).to_have_count(1)


def test_play_ends_at_the_set_epoch(open_page):
    page = open_page("Overfitting?stop_epoch=80")
    press(page, "Start")
    expect(page.get_by_text("Stopped at epoch 80")).to_be_visible()
    expect_epoch(page, 80)


@pytest.mark.parametrize("playing", [False, True])
def test_the_pictures_survive_a_resize_and_a_change_of_theme(open_page, playing):
    page = open_page(f"Quadrants?{urlencode(LOPSIDED)}")
    expected = run_at(0, **LOPSIDED).predict(PLACES)[:, 0]
    page.add_style_tag(content=".mark-symbol { visibility: hidden }")
    if playing:
        press(page, "Start")
    ink = page.eval_on_selector(".name text", "text => getComputedStyle(text).fill")
    for change in (
        lambda: page.set_viewport_size({"width": 1100, "height": 900}),
        lambda: page.emulate_media(color_scheme="dark"),
    ):
        change()
        page.wait_for_timeout(1200)
        assert activations_seen(page, MAP, PLACES) == pytest.approx(expected, abs=0.03)
        assert activations_seen(page, "#node-2-0 .fnn-face", PLACES) == pytest.approx(
            expected, abs=0.08
        )
    assert page.eval_on_selector(".name text", "text => getComputedStyle(text).fill") != ink
    if playing:
        play_past(page, epoch(page) + 100)


@pytest.mark.parametrize("lesson", ["AND", "XOR", "Quadrants", "Octants", "Playground"])
def test_on_a_laptop_all_is_in_view_and_nothing_jumps_greys_or_blanks(open_page, lesson):
    page = open_page(lesson)
    parts = [".st-key-graph", ".st-key-map", ".st-key-curves", ".st-key-start-side"]
    for part in parts:
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] <= LAPTOP[1]
    page.evaluate(
        """parts => {
            window.looks = new Set();
            const watch = () => {
                const boxes = parts.map(p => document.querySelector(p).getBoundingClientRect());
                const greyed = [...document.querySelectorAll('.stElementContainer')]
                    .some(element => getComputedStyle(element).opacity < 1);
                const drawn = ['.node .fnn-sheet', '.map_marks .fnn-sheet', '.errors_marks']
                    .map(part => document.querySelectorAll(part).length);
                looks.add(JSON.stringify([boxes, greyed, drawn]));
                requestAnimationFrame(watch);
            };
            watch();
        }""",
        parts,
    )
    press(page, "Step")
    expect_epoch(page, 1)
    press(page, "Start")
    play_past(page, 6)
    expect(page.get_by_text("Rewind to epoch")).to_be_hidden()  # a notice takes its place
    press(page, "Stop")
    settle(page)
    assert len(page.evaluate("[...looks]")) == 1


def test_on_a_phone_it_works_by_touch_without_the_sidebar(open_page):
    page = open_page("Quadrants", size=(360, PHONE[1]), has_touch=True, is_mobile=True)
    page.get_by_role("button", name="Start", exact=True).tap()
    play_past(page, 20)
    page.get_by_role("button", name="Stop", exact=True).tap()
    expect(page.locator("#fnn-announcement")).to_contain_text("Stopped")
    page.touchscreen.tap(*spot_on_link(page, "link-1-0-0"))
    expect(page.locator("#fnn-tip")).to_contain_text("X → Hidden 1")
    page.locator(".stMain").evaluate("main => main.scrollBy(0, 20)")
    expect(page.locator("#fnn-tip")).to_be_hidden()
    page.tap("#node-1-1 .fnn-face")
    expect(page.locator(".heading_marks text")).to_have_text("Hidden 2")
    page.locator(POINTS).last.tap()
    expect(page.locator("#node-1-1 .fnn-number")).not_to_be_empty()


def test_the_walk_through_backprop(open_page):
    page = open_page("Backprop")
    expect(page.locator(".edge.in-play")).to_have_count(6)
    for title, in_play in [("Forward to the output", 3), ("The error", 0)]:
        press(page, "Next")
        expect(page.get_by_text(f"of 6: {title}")).to_be_visible()
        expect(page.locator(".edge.in-play")).to_have_count(in_play)
    press(page, "Back")
    expect(page.get_by_text("2 of 6")).to_be_visible()
    press(page, "Train 1,000 steps")
    expect(page.locator(".fnn-value").last).to_have_text("100%")


def test_clicking_a_link_edits_it(open_page):
    page = open_page("Weights_by_Hand")
    page.mouse.click(*spot_on_link(page, "link-1-1-0"))
    expect(page.get_by_role("textbox", name="Input B → Output")).to_be_focused()
    page.keyboard.type("-7\n")
    expect(page.locator("#link-1-1-0 .fnn-link")).to_have_class(re.compile("negative"))
    expect(page.locator(".fnn-value").nth(1)).not_to_have_text("0.2500")
    type_into(page, "Input B → Output", "seven")
    expect(page.locator(".st-key-weights").get_by_text("The old value stays")).to_be_visible()
    expect(page.get_by_role("textbox", name="Input B → Output")).to_have_value("-7")


def test_clicking_the_map_adds_and_removes_points(open_page):
    page = open_page("Playground?rows=20")
    page.get_by_text("Draw ■ Inside").click()
    settle(page)
    corner = spot(page, MAP, 0.95, 0.1)
    page.mouse.click(*corner)
    expect(page.locator(POINTS)).to_have_count(11)
    assert spot(page, f"{POINTS}:last-child") == pytest.approx(corner, abs=2)
    page.mouse.click(corner[0] + 2, corner[1])  # on the point that is already there
    expect(page.locator(POINTS)).to_have_count(12)
    page.get_by_text("Erase", exact=True).click()
    settle(page)
    page.mouse.click(*spot(page, MAP, 0.95, 0.1))
    expect(page.locator(POINTS)).to_have_count(10)


def test_many_starts_runs_to_the_end_and_a_map_opens_its_seed(open_page):
    page = open_page("Many_Starts")
    press(page, "Run the starts")
    expect(page.get_by_text("of 100 succeeded")).to_have_count(3)
    page.locator(".maps_marks image").nth(9).click()
    expect_epoch(page, 100)
    expect(page.get_by_role("spinbutton", name="Seed")).to_have_value("9")
    expect(page.locator(".st-key-graph")).to_be_in_viewport()
    for seed in (4, 9):
        settle(page)
        page.locator(".maps_marks image").nth(seed).click()
        expect(page.get_by_role("spinbutton", name="Seed")).to_have_value(str(seed))
    page.reload()
    expect(page.get_by_text("of 100 succeeded")).to_have_count(3)
