"""Saved work opens whole, goes on exactly, and is marked on its merits."""

import base64
import json
import zlib
from functools import cache

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fnn.core.checks import InputError
from fnn.core.optimisers import OPTIMISERS
from fnn.lab.exercises.goals import Goal
from fnn.lab.exercises.kinds import NumberToRead, read_number
from fnn.lab.runs.experiments import Experiment
from fnn.lab.runs.run import Run
from fnn.lab.saving.records import run_record
from fnn.lab.saving.schema import VERSION
from fnn.lab.settings import Settings
from fnn.lab.work import grading
from fnn.lab.work.files import MAX_FILE_BYTES, from_file, to_file
from fnn.lab.work.grading import grade
from fnn.lab.work.work import Work
from tests.support.cases import COURSE, OUTCOMES, assert_same, mutate, seeded, students_work
from tests.support.courses import REFERENCE


@cache
def sample():
    return to_file(students_work(), with_uploads=True)


def opened(content):
    work = Work()
    from_file(content).open_into(work, "My_Work")
    return work


def altered(path, value, content=None):
    """The sample, with the value at a path such as runs/XOR/run/epoch replaced."""
    saved = place = json.loads(content or sample())
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("/"))
    for key in parents:
        place = place[key]
    place[last] = msgspec.to_builtins(value)
    return json.dumps(saved).encode()


def marks(report):
    return sum(mark.done for mark in report.marks["XOR"])


def test_work_comes_back_from_its_file_and_saves_the_same_again():
    work = students_work()
    work.pages["XOR"].set_experiment(Experiment.planned(Settings(), 3, 5, "hidden", [[2], []]))
    content = to_file(work, with_uploads=True)
    back = opened(content)
    assert_same(back.pages["XOR"].run, work.pages["XOR"].run)
    assert_same(back.pages["XOR"].pinned, work.pages["XOR"].pinned)
    assert_same(back.pages["Your_Data"].run, work.pages["Your_Data"].run)
    assert back.pages["XOR"].experiment == work.pages["XOR"].experiment
    again, first = json.loads(to_file(back, with_uploads=True)), json.loads(content)
    assert again.pop("saved_at") > first.pop("saved_at")
    assert again == first


def test_a_file_saved_in_version_2_opens_whole():
    content = (REFERENCE / "work_version_2.json").read_bytes()
    assert_same(opened(content).pages["XOR"].run, students_work().pages["XOR"].run)
    report = grade(content, COURSE)
    assert (report.name, report.problems, marks(report)) == ("Zoë Example", [], 4)


@pytest.mark.parametrize("optimiser", OPTIMISERS)
@pytest.mark.parametrize("saved_at", [0, 7, 40])
def test_save_open_and_go_on_equals_never_having_stopped(optimiser, saved_at):
    edited, work = students_work().pages["XOR"].run, Work()
    run = Run.begin(edited.origin.changed(optimiser=optimiser), edited.changes)
    work.page("XOR", run.at(40).at(saved_at))
    back = opened(to_file(work)).pages["XOR"].run
    assert_same(back.at(90), run.at(90))
    assert_same(back.at(90).at(6), run.at(6))


def test_uploaded_rows_are_saved_only_on_request():
    back = opened(to_file(students_work()))
    assert back.tables == {}
    page = back.page("Your_Data", Run.begin(Settings()))
    back.wake_waiting_runs("Your_Data")
    assert (page.run.epoch, len(opened(to_file(back)).waiting["Your_Data"])) == (0, 1)
    back.tables[OUTCOMES.fingerprint] = OUTCOMES
    back.wake_waiting_runs("Your_Data")
    assert (page.run.epoch, back.waiting) == (25, {})


def test_a_file_opens_with_its_own_weights_even_if_its_seed_now_draws_others():
    ours = opened(sample()).pages["XOR"].run
    theirs = opened(altered("runs/XOR/run/settings/seed", 2)).pages["XOR"].run
    np.testing.assert_array_equal(theirs.state.weights, ours.state.weights)
    np.testing.assert_array_equal(theirs.at(0).state.weights, ours.at(0).state.weights)


def test_opening_a_file_names_the_answers_that_it_would_replace_and_leaves_the_others():
    mine, (_, _, number, _) = Work(), COURSE["XOR"]
    mine.answer("XOR", number, "7")
    mine.answer("AND", number, "8")
    assert from_file(sample()).would_replace(mine) == ["your answer to “Which epoch?”"]
    from_file(sample()).open_into(mine, "My_Work")
    assert [mine.answers[page, "epoch"].response for page in ("XOR", "AND")] == ["30", "8"]


def many_runs(count, **fields):
    run = json.loads(sample())["runs"]["XOR"]["run"] | fields
    return altered("runs", {f"Page {number}": {"run": run} for number in range(count)})


@pytest.mark.parametrize(
    ("message", "content"),
    [
        ("not JSON", lambda: b""),
        ("not JSON", lambda: sample()[:-50]),
        ("not JSON", lambda: b"\x89PNG\r\n"),
        ("not JSON", lambda: b"[" * 100_000),
        ("over 30 MB", lambda: bytes(MAX_FILE_BYTES + 1)),
        ("not a file of work", lambda: b"[]"),
        ("newer release", lambda: altered("version", VERSION + 1)),
        ("version is missing", lambda: altered("version", [])),
        ("more than 300", lambda: many_runs(301)),
        ("20,000 changes", lambda: many_runs(21, changes=[[n, {}, []] for n in range(1000)])),
    ],
)
def test_a_file_that_is_not_saved_work_is_refused_with_its_reason(message, content):
    with pytest.raises(InputError, match=message):
        from_file(content())
    assert grade(content(), COURSE).replays is None


@pytest.mark.parametrize(
    ("path", "value", "told"),
    [
        ("runs/XOR/run/weights/0", float("nan"), "The run of XOR"),
        ("runs/XOR/run/weights/0", 1e300, "The run of XOR"),
        ("runs/XOR/run/epoch", 999_999_999, "epoch"),
        ("runs/XOR/run/weights", [1, 2], "takes 13 weights"),
        ("runs/XOR/run/memory", [1, 2], "does not fit"),
        (
            "runs/XOR/run/history",
            base64.b64encode(zlib.compress(bytes(4_000_000))).decode(),
            "unpacked",
        ),
        ("runs/XOR/pinned", 5, "The pinned run of XOR"),
        ("answers/XOR/nodes/response", None, "“What do the nodes detect?” in XOR"),
        (
            "answers/XOR/learn/run/settings/hidden",
            [99],
            "The run behind the answer to “Learn XOR.”",
        ),
        ("answers/\ud800", 1, "answers in ?"),
        (f"tables/{OUTCOMES.fingerprint}/inputs/0", "years", "“Patients” is damaged"),
        ("name", 5, "The name"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_one_damaged_record_is_named_and_costs_only_itself(path, value, told):
    def count(saved):
        runs = [run for page in saved.pages.values() for run in (page.run, page.pinned)]
        runs += [answer.run for answer in saved.answers.values()]
        return len([*filter(None, [saved.name, *runs]), *saved.answers, *saved.tables])

    saved = from_file(altered(path, value))
    (damage,) = saved.damage
    assert told in damage
    assert count(saved) == count(from_file(sample())) - (not path.endswith("\ud800"))
    assert damage in grade(altered(path, value), COURSE).problems


@seeded(200)
@given(st.data())
def test_a_mutated_file_is_refused_or_is_usable(data):
    saved = json.loads(
        data.draw(st.sampled_from([sample(), (REFERENCE / "work_version_1.json").read_bytes()]))
    )
    section = data.draw(st.sampled_from(["runs", "runs", "answers", "tables", "name", "version"]))
    content = json.dumps(saved | {section: mutate(data.draw, saved[section])}).encode()
    report = grade(content, COURSE)
    assert all(problem.encode() for problem in report.problems)  # fit to be written down
    try:
        work = opened(content)
    except InputError as error:
        assert report[:4] == ("", {}, [str(error)], None)
        return
    again = from_file(to_file(work, with_uploads=True))
    assert msgspec.to_builtins(list(again.answers.values())) == msgspec.to_builtins(
        list(work.answers.values())
    )
    for page in work.pages.values():
        assert np.isfinite(page.run.at(min(page.run.epoch, 99) + 2).past.scores).all()


@pytest.mark.parametrize(
    ("path", "value", "problem", "expected"),
    [
        ("answers/XOR/learn/run/results/training_error", 0, "stated results", 3),
        ("answers/XOR/learn/run/weights/0", 0.5, "does not replay", 3),
        ("answers/XOR/learn/run/epoch", 3, "Its weights", 3),
        ("answers/XOR/learn/run/changes", [], "Its weights", 3),
        ("answers/XOR/learn/run", None, "saved as done, but is not", 3),
        ("answers/XOR/stall/response", "Too few epochs", "saved as done", 3),
        ("answers/XOR/stall/response", "Anything", "saved as done", 3),
        ("answers/XOR/epoch/response", "35", "saved as done", 3),
        (
            "answers/XOR/new",
            {"kind": "written", "text": "New", "done": True},
            "not in the course",
            4,
        ),
        ("runs/XOR/pinned/results/test_error", 0, "pinned run: does not replay", 4),
        ("tables", {}, "needs the table", 4),
    ],
)
def test_grading_marks_what_does_not_replay(path, value, problem, expected):
    report = grade(altered(path, value), COURSE)
    assert len(report.problems) == 1
    assert problem in report.problems[0]
    assert marks(report) == expected


def test_an_honest_run_that_misses_its_challenge_earns_nothing():
    untrained = run_record(Run.begin(Settings().changed(dataset="xor")))
    report = grade(altered("answers/XOR/learn/run", untrained), COURSE)
    assert marks(report) == 3
    assert "saved as done" in report.problems[0]


def test_a_run_too_long_to_replay_is_judged_by_its_weights_and_flagged(monkeypatch):
    monkeypatch.setattr(grading, "MAX_REPLAY_SECONDS", 0)
    grading._replays_of.cache_clear()
    report = grade(sample(), COURSE)
    assert (marks(report), report.replays) == (4, False)
    assert "past the limit" in report.problems[0] and "weights were judged" in report.problems[0]
    assert marks(grade(altered("answers/XOR/learn/run/weights/1", 0), COURSE)) == 3


def test_a_run_of_version_1_that_replays_differently_is_judged_by_its_weights_and_flagged():
    old = altered(
        "answers/XOR/Learn XOR./run/changes", [], (REFERENCE / "work_version_1.json").read_bytes()
    )
    for content in (old, to_file(opened(old), with_uploads=True)):
        report = grade(content, COURSE)
        assert (marks(report), report.replays) == (4, False)
        assert ["weights were judged" in problem for problem in report.problems] == [True]


@pytest.mark.parametrize(
    ("text", "number"),
    [("0,5", 0.5), (" −3 ", -3), ("95%", 95), ("1,250", None), ("", None), ("inf", None)],
)
def test_numbers_are_read_as_people_type_them(text, number):
    assert read_number(text) == number


def test_a_number_with_one_comma_is_right_under_either_reading():
    run = Run.begin(Settings())
    for right in (3322, 3.322):
        assert NumberToRead("n", "N?", Goal(), lambda _, n=right: n, 0).is_done("3,322", run)
