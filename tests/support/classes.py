"""A simulated class, and the files that Canvas and Moodle would give its instructor."""

import csv
import json
import random
import zipfile
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from fnn.lab.exercises.personal import seed_for
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import trained
from fnn.lab.settings import Settings
from fnn.lab.work.files import from_file, to_file
from fnn.lab.work.marks import total
from fnn.lab.work.work import Work
from tests.support.courses import REFERENCE, SHIPPED, exercises_of
from tests.support.driver import session, visit

FATES = ["late", "missing", "repeated", "copier", "damaged", "version 1", "stranger", "typo"]


def rows_of(file, **dialect):
    with Path(file).open(encoding="utf-8-sig", newline="") as sheet:
        return list(csv.DictReader(sheet, **dialect))


def write_rows(file, rows, encoding="utf-8-sig", **dialect):
    with Path(file).open("w", encoding=encoding, newline="") as sheet:
        csv.writer(sheet, **dialect).writerows(rows)
    return Path(file)


def zipped(file, contents, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return Path(file)


@dataclass
class Student:
    number: int
    fate: str = ""
    files: list = field(default_factory=list)  # in the order in which they were handed in
    saw: float | None = None  # the points on their My Work page

    @property
    def site_id(self):
        return str(5000 + self.number)

    @property
    def student_id(self):
        return f"00{7310 + 3 * self.number}"

    @property
    def name(self):
        return f"Zoë O'Neil-{self.number // 2}"  # two of each


@cache
def _page(name):
    return session(visit(name, course=SHIPPED)).page


@cache
def _shared_run(name, id):
    """One that does the exercise, as the page's own solution or setup has it."""
    page = _page(name)
    exercise = next(each for each in page.exercises if each.id == id)
    if exercise.kind == "prediction":
        return _exact_run(exercise.goal)
    epochs = int(exercise.goal.conditions.get("from_epoch", 0))
    solutions = [t.setup for t in page.trials if getattr(t, "goal", None) is exercise.goal]
    return trained(page.work.defaults, solutions[0] if solutions else {"epochs": epochs})


def _exact_run(goal):
    run = Run.begin(replace(Settings(), **goal.kept))
    return (run.edited(goal.typed) if goal.typed else run).at(int(goal.conditions["from_epoch"]))


def do_lessons(work, lessons, luck):
    """Returns the points that this should earn, worked out apart from the app's own sums."""
    earned = 0
    for name in lessons:
        page = _page(name)
        own = {"seed": seed_for(work.student_id) % 10_000}  # as after a Reset
        work.page(name, trained(page.work.defaults, own))
        for exercise in page.exercises:
            if luck.random() < 0.85:
                earned += _answer(work, name, exercise.for_student(work.student_id), luck)
    return earned


def _answer(work, page, exercise, luck):
    worth = exercise.worth
    if exercise.kind == "written":
        work.answer(page, exercise, luck.choice(["It draws a line.", f"I tried {luck.random()}."]))
        return 0
    if exercise.kind == "question":
        order = luck.sample(exercise.options, len(exercise.options))
        for option in order[: (wrong := order.index(exercise.right)) + 1]:
            work.answer(page, exercise, option, None, exercise.options)
        return worth.points * worth.later**wrong * (wrong < (worth.attempts or 99))
    run = _exact_run(exercise.goal) if exercise.personal else _shared_run(page, exercise.id)
    response = luck.choice(exercise.options) if exercise.kind == "prediction" else ""
    if exercise.kind == "number":
        response = f"{exercise.right_number(run):.5f}"
    work.answer(page, exercise, response, run)
    return worth.points


def simulated_class(size, lessons):
    """Of every 15 students, one meets each of the fates."""
    course, students = exercises_of(SHIPPED), []
    for number in range(size):
        student = Student(number, dict(enumerate(FATES, start=1)).get(number % 15, ""))
        work, luck, earned = Work(), random.Random(number), None
        if student.fate == "copier":
            from_file(students[-4].files[-1]).open_into(work, "My_Work")
        work.name = student.name
        work.student_id = student.student_id + "X" * (student.fate == "typo")
        if student.fate == "repeated":
            student.files.append(to_file(work))
        if student.fate == "version 1":
            old = json.loads((REFERENCE / "whole_course_version_1.json").read_bytes())
            for answer in old["answers"]["XOR"].values():
                answer["response"] += f" {number}" * (answer["kind"] == "written")
            student.files.append(json.dumps(old | {"name": student.name}).encode())
            from_file(student.files[0]).open_into(work, "My_Work")
        elif student.fate != "missing":
            earned = None if student.fate == "copier" else do_lessons(work, lessons, luck)
            student.files.append(to_file(work)[: 999 if student.fate == "damaged" else None])
        if student.fate not in ("missing", "damaged"):
            marks = [work.mark(page, exercise) for page in lessons for exercise in course[page]]
            student.saw = total(marks).points
            assert earned in (None, student.saw)
        students.append(student)
    return students


def canvas_files(students, folder):
    files = {}
    for student in students:
        for count, content in enumerate(student.files):
            sender = f"oneilzoë{'_LATE' * (student.fate == 'late')}_{student.site_id}"
            files[f"{sender}_{99 + count}_my-work-{9 - count}.json"] = content
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (81)", "Final Score"]
    rows = [
        header,
        [*[""] * 5, "Manual Posting", ""],
        ["    Points Possible", *[""] * 4, "10.00", "(read only)"],
        *(
            [s.name, s.site_id, s.student_id, f"z{s.number}", "A, mornings", "-1.50", ""]
            for s in students
            if s.fate != "stranger"
        ),
    ]
    return zipped(folder / "submissions.zip", files), write_rows(folder / "Grades.csv", rows)


def moodle_files(students, folder):
    files = {
        f"{s.name}_{s.site_id}_assignsubmission_file/work-{9 - count}.json": content
        for s in students
        for count, content in enumerate(s.files)
    }
    header = ["Identifier", "Full name", "ID number", "Email address", "Status", "Grade"]
    header += ["Maximum Grade", "Grade can be changed", "Last modified (submission)"]
    rows = [[*header, "Last modified (grade)", "Feedback comments"]]
    for s in students:
        status = "Submitted for grading" + " - 2 hours late" * (s.fate == "late")
        who = [f"Participant {s.site_id}", s.name, s.student_id, f"z{s.number}@uni.example"]
        rows += [[*who, status, "", "100.00", "Yes", "-", "-", ""]] * (s.fate != "stranger")
    return zipped(folder / "submissions.zip", files), write_rows(folder / "Grades.csv", rows)
