"""`fnn grade` on a few files. Whole classes, from a course site, are in test_course_sites.py."""

import json
import zipfile
from pathlib import Path

import pandas as pd
import pytest

from fnn.cli.command import main
from fnn.cli.marking import hand_ins
from fnn.lab.saving.schema import VERSION
from fnn.lab.work.files import MAX_FILE_BYTES, from_file, to_file
from fnn.lab.work.work import Work
from tests.support.cases import hand_in
from tests.support.classes import rows_of, write_rows, zipped
from tests.support.courses import exercises_of, small_course, write_page

ESSAY = """
lesson.written("Why?", id="why", points=3)
lesson.question("Is it?", right="Yes", wrong={"No": ""}, id="is")
lesson.written("How?", id="how")
"""
PROSE = "The first hidden node is on when either input is on, and the second one only when both "
"are."
SHEET = Path("in/gradebook-written.csv")


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return small_course(tmp_path)


def hand_in_files(files):
    for name, content in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_bytes(content)


def graded(files, *options):
    hand_in_files(files)
    assert main(["grade", "in", *options]) == 0
    return {row["file"]: row for row in rows_of("in/gradebook.csv")}


def cell(row, heading):
    (value,) = (value for name, value in row.items() if name.startswith(heading))
    return value


def test_a_row_has_totals_marks_and_responses(course, capsys):
    row = graded({"ada.json": hand_in()})["ada.json"]
    assert (row["name"], row["replays"], row["problems"]) == ("Ada Lovelace", "yes", "")
    assert cell(row, "total") == cell(row, "AND (of") == "2"
    answers = rows_of("in/gradebook-answers.csv")
    assert [each["points"] for each in answers] == ["0", "0", "1", "1"]
    assert answers[2]["first answer"].startswith("So that one input alone")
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
    assert (row["replays"], cell(row, "total")) == ("no", "1")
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
        (["streamlit_app.py"], "is not a folder or a zip file, or is damaged"),
        (["in", "--output", "pages", "--replace"], "pages is a folder"),
        (["in", "--lessons", "ANDD"], "Did you mean 'AND'"),
        (["in", "--lessons", "my work"], "My_Work has no exercises"),
        (["in", "--roster", "gone.csv"], "gone.csv: No such file"),
    ],
)
def test_grade_says_why_it_cannot(arguments, reason, course, capsys):
    hand_in_files({"ada.json": hand_in()})
    assert main(["grade", *arguments]) == 1
    assert reason in capsys.readouterr().err


def test_a_broken_page_stops_grading_rather_than_lose_its_marks(course, capsys):
    hand_in_files({"ada.json": hand_in()})
    write_page(course, "Trial", "1 / 0")
    assert main(["grade", "in"]) == 1
    assert "50_Trial.py must be mended" in capsys.readouterr().err
    assert not Path("in/gradebook.csv").exists()
    assert main(["grade", "in", "--lessons", "and"]) == 0


@pytest.fixture
def essay(course):
    """Makes a hand-in for a lesson with two written answers and a question."""
    write_page(course, "Essay", ESSAY)

    def handed_in(name, why, student_id="", start=None):
        work = Work()
        if start:
            from_file(start).open_into(work, "My_Work")
        work.name, work.student_id = name, student_id
        for exercise, response in zip(
            exercises_of(course)["Essay"], (why, "Yes", "So."), strict=True
        ):
            work.answer("Essay", exercise, response)
        return to_file(work)

    return handed_in


def totals(*options):
    return {r["name"]: cell(r, "total") for r in graded({}, "--replace", *options).values()}


def give(marks, **dialect):
    rows = rows_of(SHEET)
    for row in rows:
        row["mark"], row["comment"] = marks.get(row["answer"], (row["mark"], row["comment"]))
    write_rows(SHEET, [list(rows[0]), *(row.values() for row in reversed(rows))], **dialect)


@pytest.mark.parametrize(
    "dialect",
    [{}, {"delimiter": ";", "encoding": "cp1252"}, {"delimiter": "\t", "encoding": "utf-16"}],
)
def test_written_answers_wait_for_marks_that_survive_grading_again(dialect, essay, capsys):
    long = 'Voilà; a "line",\nand another'
    graded({"a.json": essay("Ada", long), "b.json": essay("Bo", "x")})
    assert totals() == {"Ada": "1", "Bo": "1"}
    assert "counted as 0: 4 written answers" in capsys.readouterr().out
    assert [row["question"] for row in rows_of(SHEET)] == ["Essay: Why?"] * 2 + ["Essay: How?"] * 2
    give({long: ("2,5", "- Très bien."), "x": ("0", "")}, **dialect)
    assert totals() == totals() == {"Ada": "3.5", "Bo": "1"}
    assert ": - Très bien." in graded({}, "--replace")["a.json"]["feedback"]

    assert totals("--lessons", "AND") == {"Ada": "0", "Bo": "0"}
    assert "Nobody has answered anything in AND" in capsys.readouterr().out
    assert totals() == {"Ada": "3.5", "Bo": "1"}

    hand_in_files({"a.json": essay("Ada", "I have changed my mind.")})
    assert totals()["Ada"] == "1"
    assert [r["mark"] for r in rows_of(SHEET) if r["question"].startswith("(not")] == ["2.5"]


def test_marks_are_taken_from_a_workbook_that_the_sheet_was_saved_as(essay):
    graded({"a.json": essay("Ada", "Because.")})
    pd.read_csv(SHEET).assign(mark=[2.125, 1]).to_excel(SHEET.with_suffix(".xlsx"), index=False)
    assert totals() == {"Ada": "4.12"}


@pytest.mark.parametrize("mark", ["good", "4", "-1", "2%"])
def test_a_mark_that_cannot_be_stops_grading_and_leaves_the_sheet(mark, essay, capsys):
    graded({"a.json": essay("Ada", "Because.")})
    give({"Because.": (mark, "")})
    before = SHEET.read_bytes()
    assert main(["grade", "in", "--replace"]) == 1
    said = capsys.readouterr().err
    assert f"“{mark}” for Ada (a.json) in Essay is not a number from 0 to 3" in said
    assert SHEET.read_bytes() == before


def test_a_students_text_stays_text_in_the_report_and_every_sheet(essay):
    graded({"a.json": essay("@me", "=1+1<script>alert(1)</script>{{ 7*7 }}", "-007")})
    report = Path("in/gradebook-report.html").read_text(encoding="utf-8")
    assert "=1+1&lt;script&gt;alert(1)&lt;/script&gt;{{ 7*7 }}" in report
    assert not any(each in report for each in ("<script", "://", "@me"))
    cells = [c for file in Path("in").glob("*.csv") for row in rows_of(file) for c in row.values()]
    assert {"'@me", "'-007"} < set(cells)
    assert not any(each.startswith(("=", "+", "-", "@")) for each in cells)


def test_copies_are_pointed_out_and_work_that_is_merely_the_same_is_not(essay):
    original = essay("Ada", "Because.", "1")
    files = {
        "original": original,
        "opened and reworded": essay("Bo", "Since.", "2", start=original),
        "same": essay("Cy", "Because.", "3"),
        "same name": essay("Cy", "Because.", "4"),
        "writer": essay("Di", PROSE, "5"),
        "paster": essay("Ed", PROSE.upper().replace(",", ""), "6"),
    }
    rows = graded({f"{name}.json": content for name, content in files.items()})
    found = {file[:-5]: row["look into"] for file, row in rows.items() if row["look into"]}
    assert found.keys() == {"original", "opened and reworded", "writer", "paster"}
    assert "3 answers with Bo" in found["original"] and "word for word as Di" in found["paster"]


def test_a_renamed_file_of_version_1_is_a_copy_only_if_it_has_something_of_its_own(course):
    def named(name, response):
        answers = {"AND": {"Why?": {"kind": "written", "response": response, "done": True}}}
        head = {"format": "fnn-work", "version": 1, "name": name}
        return json.dumps(head | {"answers": answers, "runs": {}, "tables": {}}).encode()

    own = "It wants both inputs on."
    texts = {"Ada": own, "Bo": own, "Cy": "Both.", "Di": "Both."}
    rows = graded({f"{name}.json": named(name, text) for name, text in texts.items()})
    assert [row["name"] for row in rows.values() if row["look into"]] == ["Ada", "Bo"]


def test_of_one_students_files_the_one_saved_last_counts(essay):
    first = essay("Ada", "Early.", "007")
    rows = graded({"z.json": first, "a.json": essay("Ada", "Later.", "007", start=first)})
    assert list(rows) == ["a.json"]
    assert (rows["a.json"]["student ID"], rows["a.json"]["look into"]) == ("007", "")
    assert "z.json is not counted" in rows["a.json"]["problems"]


def test_a_zips_paths_lead_nowhere_and_a_bad_member_costs_only_its_row(course):
    Path("deep").mkdir()
    files = {"../up.json": hand_in(), "/abs.json": hand_in(), "bad.json": b"rotten" * 9}
    file = zipped("deep/in.zip", files)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("bomb.json", bytes(2 * MAX_FILE_BYTES), zipfile.ZIP_DEFLATED)
        archive.writestr("odd.json", hand_in(), zipfile.ZIP_BZIP2)
    file.write_bytes(file.read_bytes().replace(b"rotten", b"ROTTEN"))
    before = set(course.rglob("*"))
    assert main(["grade", "deep/in.zip"]) == 0
    assert {new.relative_to(course).parts[1] for new in set(course.rglob("*")) - before} == {
        "in-marks"
    }
    rows = {row["file"]: row for row in rows_of("deep/in-marks/gradebook.csv")}
    assert cell(rows["../up.json"], "total") == cell(rows["/abs.json"], "total") == "2"
    for name, reason in {"bad": "CRC", "bomb": "over 30 MB", "odd": "Unpack the zip"}.items():
        assert reason in rows[f"{name}.json"]["problems"]


@pytest.mark.parametrize(("limit", "value"), [("MOST_FILES", 2), ("MOST_BYTES", 5000)])
def test_a_zip_past_a_limit_is_refused(limit, value, course, monkeypatch, capsys):
    monkeypatch.setattr(hand_ins, limit, value)
    zipped("in.zip", {f"{number}.json": bytes(2000) for number in range(3)}, zipfile.ZIP_DEFLATED)
    assert main(["grade", "in.zip"]) == 1
    assert "in.zip holds over" in capsys.readouterr().err
