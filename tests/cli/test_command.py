"""The `fnn` command, as an instructor uses it. Starting the app is in test_packaging.py."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from fnn.cli import courses
from fnn.cli.command import main
from fnn.lab.saving.schema import VERSION
from tests.support.cases import hand_in
from tests.support.courses import RELEASED, ROOT, SHIPPED, pages_of, small_course

OPENING = 'from fnn.ui import lesson\nlesson.start("Trial")\nrun = lesson.setup(epochs=5)\n'


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return small_course(tmp_path)


def page_names(course):
    return list(pages_of(course))


@pytest.mark.parametrize("course", [SHIPPED, RELEASED], ids=["shipped", "released"])
def test_the_whole_course_has_no_faults(course, monkeypatch, capsys):
    monkeypatch.chdir(course)
    status = main(["check"])
    said = capsys.readouterr().out
    assert status == 0, said
    assert said.count(": ok\n") == len(page_names(course))


def test_a_new_lesson_works_and_comes_before_my_work(course, monkeypatch):
    monkeypatch.chdir(course / "pages")
    assert main(["new", "Première", "leçon"]) == main(["new", "Another"]) == 0
    assert page_names(course) == ["Start", "AND", "Première_leçon", "Another", "My_Work"]
    assert main(["check"]) == 0


def test_new_copies_the_course_into_a_folder_without_one(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["new", "Zebra"]) == 0
    assert "was copied" in capsys.readouterr().out
    assert set(page_names(tmp_path)) == {*page_names(ROOT), "Zebra"}
    assert (tmp_path / courses.CONFIG).read_bytes() == (ROOT / courses.CONFIG).read_bytes()


@pytest.mark.parametrize(
    "name",
    [
        "",
        "../up",
        'say "hi"',
        "2nd",
        "page.py",
        "x" * 41,
        "and",
        "my work",
        "Start",
        "streamlit app",
    ],
)
def test_new_refuses_a_bad_or_taken_name_and_writes_nothing(name, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(courses, "bundled", lambda: RELEASED)
    monkeypatch.chdir(tmp_path)
    assert main(["new", name]) == 1
    assert capsys.readouterr().err.startswith("fnn: ")
    assert list(tmp_path.iterdir()) == []


def test_new_overwrites_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("streamlit_app.py").write_text("mine")
    assert main(["new", "Zebra"]) == 1
    assert "would overwrite streamlit_app.py" in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("line", "report"),
    [
        ("lesson.claim('a'", "Line 4 is not Python: '(' was never closed."),
        ("print(rnu)", "Line 4: name 'rnu' is not defined (NameError)"),
        ("lesson.chalenge()", "Line 4: A call to lesson cannot be 'chalenge'. Did you mean"),
        ("lesson.table('gone.csv')", "Line 4: There is no file 'gone.csv'"),
        ("lesson.preset('Big', hidden=[99])", "A setup cannot be used: Each of hidden must be"),
        ("lesson.claim('Never', error_above=0.9)", "The claim “Never” does not hold. It needs"),
        ("lesson.challenge(run, 'Go', accuracy=1, solution={'sed': 1})", "cannot be tried"),
        ("lesson.number(run, 'N', measure=lambda r: r.eror, tolerance=1)", "gives no number"),
        ("lesson.prediction(run, 'P', options=[[1], [2]])", "different words or numbers"),
        ("lesson.question('Q', right=1, wrong={'1': ''})", "different words or numbers"),
        ("lesson.written(7)", "must be some words"),
        ("lesson.written('W', id='\\ud800')", "id must be some words"),
        ("lesson.written('A', id='a'); lesson.written('B', id='a')", "the same id"),
        ("lesson.figure(views=['mop'])", "Did you mean 'map'"),
        ("# café", "It must be saved as UTF-8."),
    ],
)
def test_check_reports_a_fault_under_its_file(line, report, course, capsys):
    (course / "pages/02_Trial.py").write_text(OPENING + line, encoding="cp1252")
    assert main(["check"]) == 1
    said = capsys.readouterr().out
    assert report in said.split("02_Trial.py: 1 fault\n")[1].splitlines()[0]
    assert said.endswith("My_Work.py: ok\nFound 1 fault.\n")


def test_check_prints_no_log_or_traceback_even_where_errors_are_hidden(course):
    (course / "pages/02_Trial.py").write_text(OPENING + "1 / 0")
    (course / courses.CONFIG).write_text('[client]\nshowErrorDetails = "none"')
    launch = f"import sys; sys.path.insert(0, {str(ROOT)!r}); import fnn.__main__"
    done = subprocess.run([sys.executable, "-c", launch, "check"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert "    Line 4: division by zero (ZeroDivisionError)\n" in done.stdout


def test_check_tells_a_bug_in_the_library_from_a_mistake_in_the_page(course, capsys, monkeypatch):
    monkeypatch.setattr("fnn.views.dot.LINK_STYLES", [])
    assert main(["check"]) == 1
    said = capsys.readouterr().out
    assert "(IndexError). This arose in fnn/views/dot.py" in said


def hand_in_files(files):
    for name, content in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(content)


def graded(files):
    hand_in_files(files)
    assert main(["grade", "in"]) == 0
    with Path("in/gradebook.csv").open(encoding="utf-8-sig", newline="") as book:
        return {row["file"]: row for row in csv.DictReader(book)}


def cell(row, heading):
    (value,) = (value for name, value in row.items() if name.startswith(heading))
    return value


def test_a_row_has_totals_marks_and_responses(course, capsys):
    row = graded({"ada.json": hand_in()})["ada.json"]
    assert (row["name"], row["replays"], row["problems"]) == ("Ada Lovelace", "yes", "")
    assert cell(row, "total") == cell(row, "AND (of") == "2"
    assert [row[f"AND {number} mark"] for number in (1, 2, 3, 4)] == ["0", "0", "1", "1"]
    assert cell(row, "AND 3 question").startswith("So that one input alone")
    assert "[1/1] ada.json\n" in capsys.readouterr().out


def test_grade_finds_files_as_course_sites_and_editors_leave_them(course):
    text = hand_in().decode()
    wanted = {
        "Ada Lovelace_123_assignsubmission_file/work.JSON": hand_in(),
        "bom.json": text.encode("utf-8-sig"),
        "notepad.json.txt": text.encode("utf-16"),
    }
    clutter = dict.fromkeys(["__MACOSX/._bom.json", ".DS_Store", "Gradebook old.xlsx"], b"?")
    rows = graded(wanted | clutter)
    assert {file: cell(row, "total") for file, row in rows.items()} == dict.fromkeys(wanted, "2")


def test_a_bad_file_is_a_row_with_its_reason_and_no_marks(course):
    newer = json.dumps(json.loads(hand_in()) | {"version": VERSION + 1}).encode()
    rows = graded({"cut.json": hand_in()[:500], "essay.pdf": b"%PDF", "newer.json": newer})
    assert (
        "not JSON" in rows["cut.json"]["problems"] and "not JSON" in rows["essay.pdf"]["problems"]
    )
    assert "newer release" in rows["newer.json"]["problems"]
    assert {(cell(row, "total"), row["replays"]) for row in rows.values()} == {("", "")}


def test_a_changed_result_loses_its_mark(course):
    saved = json.loads(hand_in())
    (run,) = (answer["run"] for answer in saved["answers"]["AND"].values() if answer["run"])
    run["results"]["training_error"] /= 2
    row = graded({"ada.json": json.dumps(saved).encode()})["ada.json"]
    assert (row["replays"], row["AND 4 mark"], cell(row, "total")) == ("no", "0", "1")
    assert "stated results" in row["problems"]


def test_a_run_without_its_table_does_not_replay(course):
    saved = json.loads(hand_in())
    saved["runs"]["AND"]["run"]["settings"]["dataset"] = {"table": "0" * 16, "name": "mine.csv"}
    row = graded({"ada.json": json.dumps(saved).encode()})["ada.json"]
    assert (row["replays"], cell(row, "total")) == ("no", "2")
    assert "mine.csv" in row["problems"]


def test_a_students_text_stays_text(course):
    saved = json.loads(hand_in()) | {"name": '=1+1,"Zoë"\n'}
    assert graded({"z.json": json.dumps(saved).encode()})["z.json"]["name"] == "'" + saved["name"]


def test_an_existing_gradebook_is_replaced_only_on_request(course, capsys):
    hand_in_files({"ada.json": hand_in(), "gradebook.csv": b"my comments"})
    assert main(["grade", "in"]) == 1
    assert "--replace" in capsys.readouterr().err
    assert main(["grade", "in", "--output", "other.csv"]) == 0
    assert Path("in/gradebook.csv").read_bytes() == b"my comments"
    assert main(["grade", "in", "--replace"]) == 0
    assert Path("in/gradebook.csv").read_bytes() == Path("other.csv").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["gone"], "is not a folder"),
        (["pages"], "no .json file"),
        (["in", "--output", "gone/marks.csv"], "no folder gone"),
        (["in", "--output", "pages", "--replace"], "fnn: pages: "),
    ],
)
def test_grade_says_why_it_cannot(arguments, reason, course, capsys):
    hand_in_files({"ada.json": hand_in()})
    assert main(["grade", *arguments]) == 1
    assert reason in capsys.readouterr().err


def test_a_broken_page_stops_grading_rather_than_lose_its_marks(course, capsys):
    hand_in_files({"ada.json": hand_in()})
    (course / "pages/02_Trial.py").write_text(OPENING + "1 / 0")
    assert main(["grade", "in"]) == 1
    assert "02_Trial.py must be mended" in capsys.readouterr().err
    assert not Path("in/gradebook.csv").exists()
