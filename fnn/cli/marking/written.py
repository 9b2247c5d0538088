"""The sheet in which the instructor marks written answers. No mark given in it is ever dropped."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from fnn.cli.marking.sheets import read_sheet
from fnn.cli.marking.students import Student
from fnn.core.checks import InputError
from fnn.lab.exercises.kinds import read_number
from fnn.lab.exercises.points import figure
from fnn.lab.runs.exports import to_csv
from fnn.lab.work.grading import Course

HEADER = ["question", "student", "answer", "out of", "mark", "comment", "key"]
SET_ASIDE = "(not counted this time) "
_ESCAPE = re.compile(r"^'(?=\s*[-=+@])")  # that `to_csv` put there


class Line(NamedTuple):
    question: str
    student: str
    answer: str
    out_of: str
    mark: str
    comment: str
    key: str


def forms_of(file: Path) -> list[Path]:
    """A spreadsheet likes to save a copy in its own format."""
    return [file.with_suffix(suffix) for suffix in (file.suffix, ".xlsx", ".ods")]


def read_marks(file: Path) -> dict[str, Line]:
    """By key. Where two forms of the sheet differ, the one saved last wins."""
    lines = {}
    for form in sorted(filter(Path.is_file, forms_of(file)), key=lambda f: f.stat().st_mtime_ns):
        sheet = read_sheet(form, ["key", "out of"])
        advice = "Put it back, or move the file away to start the marking afresh."
        places = [sheet.place(name, advice) for name in HEADER]
        for number, cells in sheet.rows:
            line = Line(*(_ESCAPE.sub("", cells[place]).strip() for place in places))
            if (line.mark or line.comment) and not line.key:
                raise InputError(f"Line {number} of {form.name} has a mark but has lost its key.")
            if line.mark or line.comment:
                lines[line.key] = line
    return lines


def give_marks(students: Sequence[Student], course: Course, file: Path) -> bytes:
    """Put the sheet's marks on the students' answers, and return the sheet brought up to date."""
    earlier = read_marks(file)
    lines = [*_marked(students, course, earlier, file)]
    keys = {line.key for line in lines}
    lines += [
        line._replace(question=SET_ASIDE + line.question.removeprefix(SET_ASIDE))
        for line in earlier.values()
        if line.key not in keys
    ]
    return to_csv(HEADER, lines)


def _marked(
    students: Sequence[Student], course: Course, earlier: dict[str, Line], file: Path
) -> Iterator[Line]:
    for page, exercises in course.items():
        for place, exercise in enumerate(exercises):
            for student in students if exercise.is_marked_by_hand else ():
                marks = student.report.marks.get(page)
                if not (marks and marks[place].done and (answer := marks[place].answer)):
                    continue
                most, words = exercise.worth.points, answer.response
                # An answer that has changed has another key, and so waits for a new mark.
                author = student.file and (student.file.sender.site_id or student.file.path)
                key = _key(page, exercise.id, author, words.split())
                old = earlier.get(key, Line(*[""] * len(HEADER)))
                given = read_number(old.mark)
                if old.mark and (given is None or "%" in old.mark or not 0 <= given <= most):
                    raise InputError(
                        f"In {file.name}, the mark “{old.mark:.20}” for {student.label} in {page} "
                        f"is not a number from 0 to {figure(most)}."
                    )
                marks[place] = marks[place]._replace(given=given, comment=old.comment)
                mark = "" if given is None else f"{given:g}"
                question = f"{page}: {exercise.plain_text}"
                yield Line(question, student.label, words, figure(most), mark, old.comment, key)


def _key(*parts: object) -> str:
    """The letter keeps a spreadsheet from taking it for a number."""
    return "k" + hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
