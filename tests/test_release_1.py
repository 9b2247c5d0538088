"""What release 1.0.0 made keeps working. The files in reference/ were written by that release."""

import json
from functools import cache
from urllib.parse import parse_qsl

import pytest

from fnn.lab.runs import links
from fnn.lab.saving.records import run_from
from fnn.lab.work.browser_copy import BrowserCopy
from fnn.lab.work.files import from_file, to_file
from fnn.lab.work.grading import grade
from fnn.lab.work.restoring import take_in
from fnn.lab.work.work import Work
from fnn.views.readout import readout
from tests.support.cases import COURSE, OUTCOMES
from tests.support.courses import REFERENCE, RELEASED, exercises_of
from tests.support.driver import page_work, visit

FIGURES = json.loads((REFERENCE / "links_version_1.json").read_text())
SAMPLE = (REFERENCE / "work_version_1.json").read_bytes()
WHOLE_COURSE = (REFERENCE / "whole_course_version_1.json").read_bytes()


@cache
def lessons_run(page):
    return page_work(visit(page)).lessons_run


@pytest.mark.parametrize("link", FIGURES)
def test_a_link_gives_the_same_figures(link):
    page, _, query = link.partition("?")
    run, epoch, complaints = links.open_link(dict(parse_qsl(query)), lessons_run(page))
    shown = list(readout(run, epoch, run.at(epoch).scores).values())
    expected = FIGURES[link]
    if not run.problem.has_test_rows:
        expected = [*expected[:2], expected[3]]
    assert (shown, complaints) == (expected, [])


def test_a_file_opens_whole_and_replays():
    saved = from_file(SAMPLE)
    run = run_from(saved.pages["XOR"].run, saved.tables)
    assert saved.answers["XOR", "What do the nodes detect?"].response == "“Or”, and “not both”."
    assert (run.epoch, run.settings.optimiser, run.settings.learning_rate) == (40, "adam", 0.01)
    assert [change.epoch for change in run.changes] == [5, 10]
    assert saved.pages["XOR"].pinned.epoch == 20
    assert run_from(saved.pages["Your_Data"].run, saved.tables).settings.dataset == OUTCOMES
    from_the_start = run.forgetting_after(0).at(0).at(90)
    assert run.at(90).state.weights == pytest.approx(from_the_start.state.weights, abs=1e-9)
    report = grade(SAMPLE, COURSE)
    assert (report.name, report.problems) == ("Zoë Example", [])
    assert [mark.done for mark in report.marks["XOR"]] == [True] * 4


def opened_from_file(content):
    work = Work()
    from_file(content).open_into(work, "My_Work")
    return work


def opened_from_tab(content):
    """From the keys that the release kept in a tab."""
    saved, copy = json.loads(content), BrowserCopy(Work())
    stored = {f"run:{page}": runs for page, runs in saved.pop("runs").items()}
    stored |= {f"table:{name}": table for name, table in saved.pop("tables").items()}
    stored |= {"work": saved, "shown:AND": 7}
    take_in(copy, [(key, json.dumps(value)) for key, value in stored.items()], "AND")
    assert copy.damage == []
    return copy.work


@pytest.mark.parametrize("opened", [opened_from_file, opened_from_tab])
def test_a_whole_courses_work_keeps_every_mark_and_run_when_saved_again(opened):
    work, course = opened(WHOLE_COURSE), exercises_of(RELEASED)
    report = grade(to_file(work), course)
    assert (work.name, [page.run.epoch for page in work.pages.values()]) == (
        "Ada Lovelace",
        [7] * 10,
    )
    assert [work.mark(page, each).done for page in course for each in course[page]] == [True] * 40
    assert [mark.done for marks in report.marks.values() for mark in marks] == [True] * 40
    # Only the spiral is chaotic enough for the last bit of exp to tell.
    assert all(
        "spiral" in problem and "weights were judged" in problem for problem in report.problems
    )


def test_a_number_that_was_saved_as_a_choice_and_a_run_set_aside_for_its_table_are_kept():
    saved = json.loads(SAMPLE)
    saved["answers"]["XOR"]["How many?"] = {
        "kind": "prediction",
        "response": 0,
        "done": False,
        "run": None,
    }
    saved["runs"][f"Your_Data/{OUTCOMES.fingerprint}"] = saved["runs"].pop("Your_Data")
    work = opened_from_file(json.dumps(saved | {"tables": {}}).encode())
    assert work.answers["XOR", "How many?"].response == "0"
    assert [run.epoch for run in work.waiting["Your_Data"]] == [25]
