"""Saved work opens whole, goes on exactly, and is marked on its merits."""

import base64
import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fnn.core.optimisers import OPTIMISERS
from fnn.lab import records
from fnn.lab.bench import Bench
from fnn.lab.exercises import Answer, read_number
from fnn.lab.grading import grade
from fnn.lab.records import MissingTableError
from fnn.lab.run import Run
from fnn.lab.settings import Settings
from fnn.lab.work import MAX_FILE_BYTES, Work
from tests.cases import COURSE, OUTCOMES, assert_same, mutate, seeded, students_work

SAMPLE = (Path(__file__).parent / "reference" / "work_version_1.json").read_bytes()


def opened(work, page, role="run"):
    return records.read_run_record(work.waiting[page][role], work.tables)


def altered(path, value):
    """The sample, with the value at a path such as runs/XOR/run/epoch replaced."""
    saved = place = json.loads(SAMPLE)
    *parents, last = (int(key) if key.isdigit() else key for key in path.split("/"))
    for key in parents:
        place = place[key]
    place[last] = value
    return json.dumps(saved).encode()


def test_work_comes_back_from_its_file_and_saves_the_same_again():
    work = students_work()
    content = work.to_file(with_uploads=True)
    back = Work.from_file(content)
    assert_same(opened(back, "XOR"), work.benches["XOR"].run)
    assert_same(opened(back, "XOR", "pinned"), work.benches["XOR"].pinned)
    assert_same(opened(back, "Your_Data"), work.benches["Your_Data"].run)
    assert back.to_file(with_uploads=True) == content


@pytest.mark.parametrize("optimiser", OPTIMISERS)
@pytest.mark.parametrize("saved_at", [0, 7, 40])
def test_save_open_and_go_on_equals_never_having_stopped(optimiser, saved_at):
    edited = students_work().benches["XOR"].run
    run = Run.begin(edited.origin.changed(optimiser=optimiser), edited.changes)
    work = Work(benches={"XOR": Bench(run.origin, run.at(40).at(saved_at))})
    back = opened(Work.from_file(work.to_file()), "XOR")
    assert_same(back.at(90), run.at(90))
    assert_same(back.at(90).at(6), run.at(6))


def test_uploaded_rows_are_saved_only_on_request():
    back = Work.from_file(students_work().to_file())
    assert back.tables == {}
    with pytest.raises(MissingTableError, match="Patients"):
        opened(back, "Your_Data")
    back.tables[OUTCOMES.fingerprint] = OUTCOMES
    assert opened(back, "Your_Data").epoch == 25


def test_a_file_saved_in_version_1_still_opens_and_replays():
    work = Work.from_file(SAMPLE)
    run = opened(work, "XOR")
    assert work.answers["XOR"]["What do the nodes detect?"].response == "“Or”, and “not both”."
    assert (run.epoch, run.settings.optimiser, run.settings.learning_rate) == (40, "adam", 0.01)
    assert [change.epoch for change in run.changes] == [5, 10]
    assert opened(work, "XOR", "pinned").epoch == 20
    assert opened(work, "Your_Data").settings.dataset == OUTCOMES
    report = grade(SAMPLE, COURSE)
    assert (report.name, report.problems) == ("Zoë Example", [])
    assert [mark.done for mark in report.marks.values()] == [True] * 4


def test_a_file_opens_with_its_own_weights_even_if_its_seed_now_draws_others():
    ours = opened(Work.from_file(SAMPLE), "XOR")
    theirs = opened(Work.from_file(altered("runs/XOR/run/settings/seed", 2)), "XOR")
    np.testing.assert_array_equal(theirs.state.weights, ours.state.weights)
    np.testing.assert_array_equal(theirs.at(0).state.weights, ours.at(0).state.weights)


def test_taking_in_a_file_names_the_answers_that_it_would_replace():
    answers = {"Which epoch?": Answer("number", "7"), "Another": Answer("written", "Mine")}
    mine, theirs = Work(answers={"XOR": answers}), Work.from_file(SAMPLE)
    assert mine.replaced_by(theirs) == ["Which epoch?"]
    mine.take_in(theirs)
    assert mine.answers["XOR"]["Which epoch?"].response == "30"
    assert mine.answers["XOR"]["Another"].response == "Mine"


def many_runs(count, **fields):
    run = json.loads(SAMPLE)["runs"]["XOR"]["run"] | fields
    return altered("runs", {f"Page {number}": {"run": run} for number in range(count)})


REFUSALS = [
    ("not JSON", lambda: b""),
    ("not JSON", lambda: SAMPLE[:-50]),
    ("not JSON", lambda: b"\x89PNG\r\n"),
    ("not JSON", lambda: b"[" * 100_000),
    ("not JSON", lambda: altered("runs/XOR/run/weights/0", float("nan"))),
    ("not JSON", lambda: altered("runs/XOR/run/extra", 1.5e300).replace(b"e+300", b"e+999")),
    ("over 30 MB", lambda: bytes(MAX_FILE_BYTES + 1)),
    ("not a file saved from", lambda: b"[]"),
    (r"“\?” is missing", lambda: altered("answers", {"\ud800": 1})),
    ("newer release", lambda: altered("version", 2)),
    ("damaged. epoch", lambda: altered("runs/XOR/run/epoch", 999_999_999)),
    ("takes 13 weights", lambda: altered("runs/XOR/run/weights", [1, 2])),
    ("does not fit", lambda: altered("runs/XOR/run/memory", [1, 2])),
    ("have been altered", lambda: altered(f"tables/{OUTCOMES.fingerprint}/inputs/0", "years")),
    ("more than 300", lambda: many_runs(301)),
    ("changes between", lambda: many_runs(21, changes=[[n, {}, []] for n in range(1000)])),
    (
        "cannot be unpacked",
        lambda: many_runs(1, history=base64.b64encode(zlib.compress(bytes(4_000_000))).decode()),
    ),
]


@pytest.mark.parametrize(("message", "content"), REFUSALS)
def test_a_damaged_or_newer_file_is_refused_with_its_reason(message, content):
    with pytest.raises(ValueError, match=message):
        Work.from_file(content())
    assert grade(content(), COURSE).problems


@seeded(300)
@given(st.data())
def test_a_mutated_file_is_refused_or_is_usable(data):
    saved = json.loads(SAMPLE)
    section = data.draw(st.sampled_from(["runs", "runs", "answers", "tables", "name", "version"]))
    content = json.dumps(saved | {section: mutate(data.draw, saved[section])}).encode()
    report = grade(content, COURSE)
    assert all(problem.encode() for problem in report.problems)  # fit to be written down
    try:
        work = Work.from_file(content)
    except ValueError as error:
        assert report == ("", {}, [str(error)], None)
        return
    assert Work.from_file(work.to_file(with_uploads=True)).answers == work.answers
    if "XOR" in work.waiting:
        run = opened(work, "XOR")
        assert np.isfinite(run.at(run.epoch + 2).curve.scores).all()


@pytest.mark.parametrize(
    ("path", "value", "problem", "marks"),
    [
        ("answers/XOR/Learn XOR./run/results/training_error", 0, "stated results", 3),
        ("answers/XOR/Learn XOR./run/weights/0", 0.5, "Its weights", 3),
        ("answers/XOR/Learn XOR./run/epoch", 3, "Its weights", 3),
        ("answers/XOR/Learn XOR./run/changes", [], "Its weights", 3),
        ("answers/XOR/Learn XOR./run", None, "saved as done, but is not", 3),
        ("answers/XOR/Why does it stall?/response", "Too few epochs", "saved as done", 3),
        ("answers/XOR/Which epoch?/response", "35", "saved as done", 3),
        ("answers/XOR/Invented", vars(Answer("written", "Yes", True)), "not in the course", 4),
        ("runs/XOR/pinned/results/test_error", 0, "pinned run: does not replay", 4),
        ("tables", {}, "needs the table", 4),
    ],
)
def test_grading_marks_what_does_not_replay(path, value, problem, marks):
    report = grade(altered(path, value), COURSE)
    assert len(report.problems) == 1
    assert problem in report.problems[0]
    assert sum(mark.done for mark in report.marks.values()) == marks


def test_an_honest_run_that_misses_its_challenge_earns_nothing():
    untrained = records.run_record(Run.begin(Settings().changed(dataset="xor")))
    report = grade(altered("answers/XOR/Learn XOR./run", untrained), COURSE)
    assert not report.marks["XOR", "Learn XOR."].done
    assert "saved as done" in report.problems[0]


def test_grading_refuses_a_replay_past_its_allowance():
    settings = Settings().changed(hidden=[8] * 6, rows=5000)
    record = records.run_record(Run.begin(settings)) | {"epoch": 1_000_000}
    (problem,) = grade(altered("runs/XOR/run", record), COURSE).problems
    assert "past the limit" in problem


@pytest.mark.parametrize(
    ("text", "number"),
    [("0,5", 0.5), (" −3 ", -3), ("95%", 95), ("1,250", None), ("", None), ("inf", None)],
)
def test_numbers_are_read_as_people_type_them(text, number):
    assert read_number(text) == number
