"""From a course site's zip and roster to the file that it imports."""

import csv
import re
from functools import cache
from pathlib import Path

import pytest

from fnn.cli.command import main
from tests.support.classes import (
    canvas_files,
    moodle_files,
    rows_of,
    simulated_class,
    write_rows,
    zipped,
)
from tests.support.courses import SHIPPED, exercises_of

LESSONS = ["XOR", "Octants", "Weights_by_Hand"]
COLUMN = "fnn: XOR, Octants, Weights by Hand"
pytestmark = pytest.mark.lessons(*LESSONS)


@cache
def the_class():
    return simulated_class(120, LESSONS)


def most_points():
    return sum(each.worth.points for page in LESSONS for each in exercises_of(SHIPPED)[page])


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def grade(archive, roster, *options):
    chosen = ["--lessons", "xor, Octants,weights by hand", "--output", "out/marks.csv"]
    return main(["grade", str(archive), "--roster", str(roster), *chosen, *options])


def cells(file, **dialect):
    with Path(file).open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.reader(sheet, **dialect))


def having(*fates):
    return {student.site_id for student in the_class() if student.fate in fates}


@pytest.mark.parametrize("site", [canvas_files, moodle_files])
def test_a_class_gets_the_marks_that_it_saw(site, tmp_path, capsys):
    archive, roster = site(the_class(), tmp_path)
    before = roster.read_bytes()
    assert grade(archive, roster) == 0
    assert roster.read_bytes() == before
    saw = {s.site_id: s.saw for s in the_class() if s.fate != "stranger"}
    given, filled = cells(roster), cells("out/Grades.csv")
    if site is canvas_files:
        assert [row[:-1] for row in filled] == given
        assert [row[-1] for row in filled[:3]] == [COLUMN, "", f"{most_points():g}"]
        assert {row[1]: float(row[-1]) if row[-1] else None for row in filled[3:]} == saw
    else:
        assert [row[:5] + row[6:-1] for row in filled] == [row[:5] + row[6:-1] for row in given]
        for row in filled[1:]:
            points = saw.pop(row[0].split()[1])
            assert row[5] == (
                "" if points is None else f"{round(100 * points / most_points(), 2):g}"
            )
            assert row[-1].startswith(f"You have {points:g} of") if row[5] else not row[-1]
        assert not saw

    book, said = rows_of("out/marks.csv"), capsys.readouterr().out

    def flagged(column, words):
        return {row["site ID"] for row in book if words in row[column]}

    copied_from = {str(int(each) - 4) for each in having("copier")}
    assert (len(book), len(book[0])) == (120, 14)
    assert flagged("late", "yes") == having("late")
    assert flagged("problems", "Nothing was handed in") == having("missing")
    assert flagged("problems", "Not in the roster") == having("stranger")
    assert flagged("problems", "not the latest") == having("repeated")
    assert flagged("problems", "not JSON") == having("damaged")
    assert flagged("look into", "shares the saved record") == having("copier") | copied_from
    assert flagged("look into", "is not in the roster") == having("typo")
    assert set() < flagged("look into", "another ID, and so earns nothing") <= having("copier")
    assert flagged("look into", " ") == having("copier", "typo") | copied_from
    assert book[0]["student ID"] == "007310"
    assert re.search(r"Missing \(8\):\n +Zoë O'Neil-1 \(5002\)", said) and "[120/120]" in said


def test_the_report_counts_first_answers_and_not_final_ones(tmp_path):
    assert grade(*canvas_files(the_class()[:30], tmp_path)) == 0
    answers = [
        r for r in rows_of("out/marks-answers.csv") if r["exercise"].startswith("Why does the")
    ]
    (right,) = {row["answer"] for row in answers} - {""}
    at_once = [row for row in answers if row["first answer"] == right]
    assert 0 < len(at_once) < len(answers) - 5
    assert {(row["attempts"], row["points"]) for row in answers} == {
        *[("", "0"), ("1", "1"), ("2", "0.5"), ("3", "0")]
    }
    report = Path("out/marks-report.html").read_text(encoding="utf-8")
    assert re.search(rf"{right} <b>✓ right</b></th>\s*<td>.*</span> {len(at_once)}<", report)
    assert "Why does the error stall" in report.split("hardest exercises")[1].split("First ans")[0]


def test_anothers_file_is_flagged_and_one_sent_by_mail_is_matched_by_its_id(tmp_path):
    one, two, *_, mailed = students = the_class()[9:13]
    _, roster = canvas_files(students, tmp_path)
    files = {f"a_{one.site_id}_1_w.json": two.files[0], "by mail.json": mailed.files[0]}
    assert grade(zipped("in.zip", files | {f"a_{one.site_id}_2_essay.pdf": b"%PDF"}), roster) == 0
    first, *_, last = rows_of("out/marks.csv")
    assert f"Made for another ID: {two.student_id} is that of {two.name}" in first["look into"]
    assert "essay.pdf is not counted" in first["problems"]
    assert float(cells("out/Grades.csv")[-1][-1]) == mailed.saw and "Matched by" in last["problems"]


def test_a_canvas_export_with_semicolons_keeps_them_and_its_column_is_filled_again(tmp_path):
    student = next(s for s in the_class() if not s.fate and s.saw % 1)
    archive, roster = canvas_files([student, the_class()[2]], tmp_path)
    write_rows(roster, [["Marks"], [], *cells(roster)], "cp1252", delimiter=";")
    assert grade(archive, roster, "--title", "quiz") == 0
    header, _, possible, marked, missing = cells("out/Grades.csv", delimiter=";")
    assert (len(header), possible[5], missing[5]) == (7, "10.00", "-1.50")
    scaled = round(10 * student.saw / most_points(), 2)
    assert (marked[0], marked[5]) == (student.name, str(scaled).replace(".", ","))


def test_a_roster_beside_the_output_is_never_written_over(tmp_path):
    archive, roster = canvas_files(the_class()[:1], tmp_path)
    before = roster.read_bytes()
    assert grade(archive, roster, "--output", "Grades.csv", "--replace") == 1
    assert grade(archive, roster, "--output", "marks.csv", "--replace") == 0
    assert roster.read_bytes() == before and cells("Grades-filled.csv")[0][-1] == COLUMN


@pytest.mark.parametrize(
    ("site", "column"),
    [
        *((canvas_files, column) for column in ("ID", "Student", "Section")),
        *((moodle_files, column) for column in ("Identifier", "Grade", "Maximum Grade")),
    ],
)
def test_a_wrong_roster_names_the_column_that_is_missing(site, column, tmp_path, capsys):
    archive, roster = site(the_class()[:1], tmp_path)
    place = cells(roster)[0].index(column)
    write_rows(roster, [row[:place] + row[place + 1 :] for row in cells(roster)])
    assert grade(archive, roster) == 1
    assert f"has no column “{column}”" in capsys.readouterr().err
    assert not Path("out").exists()


def test_another_assignments_roster_is_refused(tmp_path, capsys):
    archive = moodle_files(the_class()[:1], tmp_path)[0].rename("first.zip")
    assert grade(archive, moodle_files(the_class()[9:11], tmp_path)[1]) == 1
    assert "No hand-in is from a student in Grades.csv" in capsys.readouterr().err
