import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.courses import SHIPPED, exercises_of, pages_of
from tests.support.harness import press, settle
from tests.support.looking import expect_epoch, play_past, select


def serious_faults(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (fault["id"], node["html"][:200], node["failureSummary"][-160:])
        for fault in found
        for node in fault["nodes"]
        if fault["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("address", pages_of(SHIPPED))
def test_each_page_passes_axe_in_both_themes_and_fits_a_small_phone(open_page, shipped, address):
    page = open_page(address * (address != "Start"), server=shipped)
    if address == "Many_Starts":
        press(page, "Run the starts")
        expect(page.get_by_text("of 100 succeeded")).to_have_count(3)
    panel = {"AND": "Numbers", "XOR": "Worked step", "Octants": "Share and download"}.get(address)
    if panel:
        page.get_by_text(panel, exact=True).click()
    page.mouse.move(700, 2)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator(".stApp")).to_have_css("color-scheme", theme)
        settle(page)
        assert serious_faults(page) == []
    for width in (683, 360):  # a laptop at 200% zoom, and a phone
        page.set_viewport_size({"width": width, "height": 640})
        page.wait_for_function(
            "(main = document.querySelector('.stMain')).scrollWidth <= main.clientWidth"
        )


def tab_to(page, target):
    for _ in range(300):
        page.keyboard.press("Tab")
        if target.evaluate("element => element.contains(document.activeElement)"):
            return
    pytest.fail("The keyboard cannot reach it.")


def test_a_lesson_by_keyboard_alone_keeps_the_focus(open_page):
    page = open_page("AND")

    def button(name):
        return page.get_by_role("button", name=name, exact=True)

    tab_to(page, button("Start"))
    page.keyboard.press("Enter")
    play_past(page, 2)
    expect(button("Start")).to_be_focused()
    tab_to(page, button("Stop"))
    page.keyboard.press("Space")
    expect(page.get_by_role("status").filter(has_text="Stopped. A 2-1 network")).to_have_count(1)
    expect(button("Stop")).to_be_focused()

    tab_to(page, page.get_by_role("combobox", name="Node on the map"))
    for key in ("ArrowDown", "ArrowUp", "Enter"):
        page.keyboard.press(key, delay=150)
    expect(page.locator(".node.selected")).to_have_id("node-0-1")
    tab_to(page, page.get_by_role("radio", name="Lower than before"))
    page.keyboard.press("Space")
    expect(button("Record my prediction")).to_be_enabled()
    tab_to(page, button("Record my prediction"))
    page.keyboard.press("Enter")
    expect_epoch(page, 0)
    tab_to(page, button("Run 20 epochs"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("What happened")).to_be_attached()
    expect(button("Run 20 epochs")).to_be_focused()
    expect(page.locator("#fnn-description")).to_contain_text("at epoch 20")


# A group of choices is entered once, and arrow keys move within it.
UNREACHED = """() => {
    const unit = element => element.closest("[role=radiogroup], [role=toolbar]") ?? element;
    const reached = new Set(window.focused.map(unit));
    const places = "[class*=st-key-exercise-], .st-key-figure, .stSidebar";
    const controls = [...document.querySelectorAll(`:is(${places}) :is(button, input, textarea)`)]
        .filter(each => !each.disabled && each.checkVisibility({ visibilityProperty: true }))
        .filter(each => !each.closest(".stNumberInput, .stSelectbox") || each.matches("input"))
        .filter(each => !each.closest(".stElementToolbar"));
    const missed = controls.filter(each => !reached.has(unit(each)));
    return [controls.length, missed.map(each => each.outerHTML)];
}"""


@pytest.mark.parametrize("name", [name for name, found in exercises_of(SHIPPED).items() if found])
def test_the_keyboard_reaches_every_control_of_a_lesson(open_page, shipped, name):
    noting = "window.focused = []; addEventListener('focusin', e => focused.push(e.target))"
    page = open_page(name, server=shipped, script=noting)
    cards = page.locator("[class*=st-key-exercise-]")
    tab_to(
        page, cards.locator("button:enabled:visible, [role=radiogroup], [type=text], textarea").last
    )
    count, unreached = page.evaluate(UNREACHED)
    assert count > 15 and unreached == []


@pytest.mark.lessons("Octants")
def test_an_id_and_attempts_by_keyboard_outlive_a_reload(open_page, shipped):
    page = open_page("Octants", server=shipped)
    question = page.locator("[class*=st-key-exercise-]").filter(has_text="all blue")
    question.get_by_role("radio").first.focus()
    for key in ("ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
        settle(page)
    expect(question).to_contain_text("1 point at this attempt")
    tab_to(page, page.get_by_role("button", name="Check my answer"))
    page.keyboard.press("Enter")
    expect(question).to_contain_text("0.5 points at this attempt")
    tab_to(page, page.get_by_role("textbox", name="Your student ID"))
    page.keyboard.type("v 007\n")
    expect(page.get_by_text("for ID V007")).to_be_visible()
    settle(page)
    page.reload()
    expect(page.get_by_text("for ID V007")).to_be_attached()
    question.get_by_text("That slice is at the back").click()
    press(page, "Check my answer")
    expect(question).to_contain_text("You have 0.5 of 1 point.")


def test_reduced_motion_stills_the_dashes(open_page):
    page = open_page("XOR", reduced_motion="reduce")
    press(page, "Start")
    play_past(page, 2)
    assert page.eval_on_selector(".fnn-link", "e => getComputedStyle(e).strokeDashoffset") == "0px"


def test_it_plays_and_keeps_work_inside_a_frame(open_page, server):
    page = open_page("My_Work")
    page.goto(f"{server.url}/_stcore/health")
    page.set_content(
        f'<iframe src="{server.url}/XOR?embed=true" width="1300" height="700" '
        'sandbox="allow-scripts allow-same-origin allow-downloads"></iframe>'
    )
    frame = page.frames[1]
    press(frame, "Start")
    play_past(frame, 3)
    press(frame, "Stop")
    settle(frame)
    reached = frame.inner_text("#fnn-epoch")
    frame.goto(frame.url)
    expect_epoch(frame, reached)


def test_an_embedded_page_sends_the_student_to_its_own_tab_to_upload(open_page, server):
    page = open_page("Your_Data?embed=true")
    page.get_by_text("Use your own table").click()
    expect(page.get_by_role("link", name="its own tab")).to_have_attribute(
        "href", f"{server.url}/Your_Data"
    )
    expect(page.locator("input[type=file]")).to_have_count(0)


WITHOUT_ITERATOR_HELPERS = """
    const helped = Object.getPrototypeOf(Object.getPrototypeOf([].values()));
    for (const name of Object.getOwnPropertyNames(helped)) delete helped[name];
    delete globalThis.Iterator;
    for (const [owner, names] of [
        [Promise, "withResolvers try"], [Object, "groupBy"], [Map, "groupBy"],
        [URL, "canParse parse"],
        [Array, "fromAsync"], [AbortSignal, "any"], [Element.prototype, "checkVisibility"],
        [Set.prototype, "union intersection difference isSubsetOf isSupersetOf isDisjointFrom"],
    ]) names.split(" ").forEach(name => delete owner[name]);
"""


def test_it_plays_in_a_browser_without_iterator_helpers(open_page):
    """Or the other functions that an iPhone has gained since iOS 16.4."""
    page = open_page("XOR", script=WITHOUT_ITERATOR_HELPERS)
    assert page.evaluate("[].values().toArray") is None
    press(page, "Start")
    play_past(page, 3)
    expect(page.locator(".map_marks .fnn-sheet")).to_be_attached()
    select(page, "Hidden nodes", "3")
    expect(page.locator(".fnn-face")).to_have_count(6)
