"""Work through Back, reload, other tabs, other days, and an instructor's edit."""

import json
import re
from urllib.parse import quote

from playwright.sync_api import expect

from tests.support.courses import REFERENCE, small_course, write_page
from tests.support.harness import Server, epoch, press, settle
from tests.support.looking import download, expect_epoch, go, play_past, select, stored

RIGHT = {
    "XOR": "No straight line separates the two classes",
    "AND": "So that one input alone cannot switch the output on",
}
PRAISE = re.compile(r"^Right\.")
TABLE = "a,b,c\n" + "".join(f"{n % 7},{n % 5},{'xy'[n % 2]}\n" for n in range(40))


def answer(page, lesson):
    page.get_by_text(RIGHT[lesson]).click()
    expect(page.get_by_text(PRAISE)).to_be_visible()
    settle(page)


def downloaded(page, folder):
    return json.loads(download(page, "Download my work", folder).read_bytes())


def asks_before_leaving(page):
    return page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def on_device(page):
    return page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('fnn'))")


def test_on_their_own_device_work_outlives_the_tab_until_it_is_cleared(open_page):
    page = open_page("XOR")
    press(page, "Run 50 epochs")
    answer(page, "XOR")
    press(page, "Keep it on this device")
    expect(page.get_by_text("Kept on this device")).to_be_visible()
    press(page, "Reset")
    stored(page, "undo:XOR", "localStorage")
    assert not asks_before_leaving(page)
    page.close()

    later = open_page("XOR", beside=page)
    expect(later.get_by_text(PRAISE)).to_be_visible()
    press(later, "Undo")
    expect_epoch(later, 50)
    other = open_page("My_Work", beside=page)
    press(other, "Clear my work")
    press(other, "Yes, clear it all")
    expect_epoch(later, 0)
    expect(later.get_by_text(PRAISE)).to_have_count(0)
    settle(later)
    assert on_device(later) == []


def test_on_a_shared_computer_leaving_asks_first_and_nothing_stays(open_page, tmp_path):
    page = open_page("XOR")
    press(page, "Step")
    settle(page)
    assert not asks_before_leaving(page)
    answer(page, "XOR")
    press(page, "This is a shared computer")
    expect(page.get_by_text("your own device")).to_have_count(0)
    assert asks_before_leaving(page)
    downloaded(page, tmp_path)
    settle(page)
    assert not asks_before_leaving(page)
    page.close()
    later = open_page("XOR", beside=page)
    assert (epoch(later), later.get_by_text(PRAISE).count(), on_device(later)) == (0, 0, [])


def test_two_tabs_add_to_one_body_of_work(open_page, tmp_path):
    one = open_page("AND")
    two = open_page("XOR", beside=one)
    answer(one, "AND")
    answer(two, "XOR")
    press(two, "Run 50 epochs")
    stored(one, "page:XOR")
    saved = downloaded(one, tmp_path)
    assert set(saved["answers"]) == {"AND", "XOR"}
    assert saved["runs"]["XOR"]["run"]["epoch"] == 50


def test_two_tabs_on_one_lesson_keep_their_own_runs_and_lose_neither(open_page):
    one = open_page("XOR?seed=0&epoch=30")
    answer(one, "XOR")
    press(one, "Keep it on this device")
    two = open_page("XOR?hidden=4&epoch=70", beside=one)
    press(two, "Step")
    expect_epoch(two, 71)
    one.reload()
    settle(one)
    expect_epoch(one, 30)
    press(one, "Step")
    stored(one, "page:XOR", "localStorage", '"epoch":31')
    settle(two)
    expect_epoch(two, 71)
    one.close(), two.close()
    later = open_page("XOR", beside=one)
    expect_epoch(later, 31)
    press(later, "Undo")
    expect_epoch(later, 71)


def test_uploaded_rows_outlive_the_tab_only_on_request(open_page):
    page = open_page("My_Work")
    press(page, "Keep it on this device")
    go(page, "Your Data")
    page.get_by_text("Use your own table").click()
    page.set_input_files(
        "input[type=file]", {"name": "t.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    )
    stored(page, "page:Your_Data", "localStorage", "t.csv")
    assert '"uploaded":true' not in page.evaluate("Object.values(localStorage).join()")
    later = open_page("Your_Data", beside=page)
    expect(later.get_by_text("A saved run is waiting for t.csv")).to_be_visible()
    later.close()
    page.get_by_text("Keep my uploaded rows").click()
    page.wait_for_function("""Object.values(localStorage).join().includes('"uploaded":true')""")
    page.close()
    expect(open_page("Your_Data", beside=page).get_by_text("Training on t.csv")).to_be_visible()


def test_back_forward_and_reload_never_apply_a_link_again_and_the_app_adds_no_history(open_page):
    page = open_page("XOR?hidden=4&seed=0")
    entries = page.evaluate("history.length")
    select(page, "Hidden nodes", "3")
    for _ in range(3):
        press(page, "Reset")
        settle(page)
    press(page, "Run 50 epochs")
    expect_epoch(page, 50)
    assert page.evaluate("history.length") == entries
    go(page, "Quadrants")
    press(page, "Step")
    expect_epoch(page, 1)
    moves = [page.go_back, page.go_forward, page.reload, page.go_back, page.reload, page.go_forward]
    for move, lesson in zip(
        moves, ["XOR", "Quadrants", "Quadrants", "XOR", "XOR", "Quadrants"], strict=True
    ):
        move()
        expect(page.locator("h1")).to_have_text(lesson)
        settle(page)
        shown, nodes = {"XOR": (50, "3"), "Quadrants": (1, "2")}[lesson]
        expect_epoch(page, shown)
        expect(page.get_by_role("combobox", name="Hidden nodes")).to_have_value(nodes)
        assert ("?" in page.url) == (lesson == "XOR")
    assert page.evaluate("history.length") == entries + 1


def test_undo_goes_ten_steps_back_after_a_reload_and_quick_clicks_all_count(open_page):
    page = open_page("AND")
    page.get_by_role("button", name="Step", exact=True).click(click_count=3)
    expect_epoch(page, 3)
    stored(page, "page:AND", holding='"epoch":3')
    seed = "JSON.parse(sessionStorage['fnn:page:AND'].split('\\n')[1]).run.settings.seed"
    for _ in range(10):
        before = page.evaluate(seed)
        press(page, "Reset")
        page.wait_for_function(f"{seed} !== {before}")
    page.reload()
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    settle(page)
    page.get_by_role("button", name="Undo").click(click_count=10)
    expect_epoch(page, 3)


def test_a_run_left_while_playing_is_in_the_download_after_a_reload(open_page, tmp_path):
    page = open_page("Octants?speed=50")
    press(page, "Start")
    play_past(page, 50)
    go(page, "My Work")
    page.reload()
    expect(page.get_by_text("test accuracy")).to_be_visible()
    assert 45 < downloaded(page, tmp_path)["runs"]["Octants"]["run"]["epoch"] < 200


def test_a_full_store_gives_a_lasting_notice_with_the_download(open_page, tmp_path):
    page = open_page("XOR", script="Storage.prototype.setItem = () => { throw new Error('full') }")
    answer(page, "XOR")
    press(page, "Step")
    expect_epoch(page, 1)
    expect(page.get_by_text("no room for your work")).to_be_attached()
    assert b"No straight line" in download(page, "Download it now", tmp_path).read_bytes()


def test_a_tab_of_version_1_is_migrated_and_a_damaged_piece_is_named(open_page):
    saved = json.loads((REFERENCE / "whole_course_version_1.json").read_bytes())
    old = {"fnn:run:XOR": json.dumps(saved.pop("runs")["XOR"]), "fnn:work": json.dumps(saved)}
    old |= {f"fnn:table:{name}": json.dumps(table) for name, table in saved["tables"].items()}
    page = open_page("XOR")
    page.evaluate("old => Object.assign(sessionStorage, old)", old)
    page.reload()
    stored(page, "page:XOR")
    assert page.evaluate("sessionStorage['fnn:work']") is None
    page.evaluate(
        "key => sessionStorage[key] = sessionStorage[key].slice(0, 90)", "fnn:answer:AND:low-error"
    )
    page.reload()
    expect(page.get_by_text("The answer to “low-error” in AND is damaged")).to_be_visible()
    expect_epoch(page, 7)
    for title in ("XOR ✓", "AND 3/4", "Your Data ✓"):
        expect(page.get_by_role("link", name=title, exact=True)).to_be_visible()


def test_a_share_link_opens_whatever_the_lesson_is_called(open_page, server):
    for name in ("NAND", "Größe"):
        page = open_page(f"{quote(name)}?epoch=3")
        page.get_by_text("Share and download").click()
        expect(page.locator(".stCode code")).to_have_text(f"{server.url}/{quote(name)}?epoch=3")
        expect_epoch(page, 3)


def test_an_instructor_can_save_a_page_under_a_live_session(open_page, tmp_path):
    body = "lesson.simulation()\nlesson.question({!r}, id='q', right='Yes', wrong={{'No': ''}})"
    course = small_course(tmp_path / "course", Edited=body.format("Is it?"))
    with Server(course / "streamlit_app.py", options=["--server.runOnSave=true"]) as server:
        page = open_page("AND?epoch=12", server=server)
        go(page, "Edited")
        press(page, "Step")
        page.get_by_text("Yes", exact=True).click()
        expect(page.get_by_role("link", name="Edited ✓")).to_be_visible()
        settle(page)
        write_page(course, "Edited", body.format("Is it really?"))
        expect(page.get_by_text("Question ✓ · Is it really?")).to_be_visible()
        expect_epoch(page, 1)
        go(page, "AND")
        expect_epoch(page, 12)
        assert downloaded(page, tmp_path)["answers"]["Edited"]["q"]["done"]


def test_the_box_lets_go_of_a_file_that_is_no_longer_in_use(open_page):
    page = open_page("Your_Data")
    page.get_by_text("Use your own table").click()
    for leave in ("Back to penguins", "Undo"):
        file = {"name": "t.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
        page.set_input_files("input[type=file]", file)
        expect(page.get_by_text("Training on t.csv")).to_be_visible()
        settle(page)
        press(page, leave)
        expect(page.get_by_text("t.csv")).to_have_count(0)
        settle(page)
