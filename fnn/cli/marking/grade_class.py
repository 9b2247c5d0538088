"""The steps of `fnn grade`, and what it prints."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from fnn.cli import checking
from fnn.cli.marking import copies, gradebook, written
from fnn.cli.marking.class_report import class_report
from fnn.cli.marking.hand_ins import hand_ins, printable
from fnn.cli.marking.outputs import Outputs, write
from fnn.cli.marking.rosters import Result, read_roster
from fnn.cli.marking.students import Student, gathered, graded
from fnn.core.checks import InputError, check_choice
from fnn.data.spelling import counted
from fnn.lab.work.grading import Course, grade
from fnn.ui.course import START_PAGE, page_files, page_name
from fnn.ui.outlines import outline

MOST_LISTED = 30


def grade_class(
    folder: Path,
    source: Path,
    *,
    output: Path | None,
    roster_file: Path | None,
    lessons: str,
    title: str,
    replace: bool,
) -> None:
    outputs = Outputs.chosen(source, output, roster_file)
    roster = read_roster(roster_file) if roster_file else None
    ours = [*filter(None, (*outputs, roster_file)), *written.forms_of(outputs.written)]
    with hand_ins(source, ours) as files:
        if not replace:
            outputs.refuse_to_overwrite()
        print(f"Grading against the course in {folder}", flush=True)
        course, results = _exercises(folder, lessons), []
        for each in graded(files, partial(grade, course=course, is_whole_course=not lessons)):
            results.append(each)
            problems = each.report.problems
            remark = f": {counted(len(problems), 'problem')}" * bool(problems)
            print(f"[{len(results)}/{len(files)}] {each.hand_in.path}{remark}", flush=True)

    entries = roster.entries if roster else {}
    students = gathered(results, entries)
    if roster_file and not any(student.entry and student.file for student in students):
        raise InputError(
            f"No hand-in is from a student in {roster_file.name}. Are they from one assignment?"
        )
    copies.point_out(students, entries)
    title = title.strip() or "fnn" + f": {', '.join(course)}".replace("_", " ") * bool(lessons)
    contents = {outputs.written: written.give_marks(students, course, outputs.written)}
    contents[outputs.gradebook] = gradebook.gradebook(students, course)
    contents[outputs.answers] = gradebook.answers(students)
    contents[outputs.report] = class_report(students, course, title)
    if roster and outputs.roster:
        marks = {
            student.site_id: Result(student.total.points, gradebook.feedback(student))
            for student in students
            if student.entry and student.is_marked
        }
        contents[outputs.roster] = roster.filled(marks, gradebook.most_points(course), title)
    write(contents)
    print("\n".join(_summary(students, outputs, bool(lessons))))


def _exercises(folder: Path, lessons: str) -> Course:
    """Of the lessons that are named, or else of all that have any."""
    files = {page_name(file): file for file in page_files(folder / START_PAGE)}
    known = {name.casefold(): name for name in files}
    typed = filter(None, ("_".join(name.split()) for name in lessons.split(",")))
    named = [check_choice(known.get(name.casefold(), name), "A lesson", files) for name in typed]
    course = {}
    for name, file in files.items():
        if name in named or not named:
            course[name], is_whole = outline(file)
            if not is_whole:
                faults = checking.faults(folder / START_PAGE, file)
                fault = faults[0] if faults else "It cannot be run without a browser."
                raise InputError(f"{file.name} must be mended before grading. {fault}")
            if named and not course[name]:
                raise InputError(f"{name} has no exercises to grade.")
    return {name: exercises for name, exercises in course.items() if exercises}


def _summary(students: Sequence[Student], outputs: Outputs, has_lessons: bool) -> Iterator[str]:
    sent = [student for student in students if student.file]
    marked = [student for student in sent if student.is_marked]
    lists = {
        "Missing": [student.label for student in students if not student.file],
        "Not in the roster": [s.label for s in sent if outputs.roster and not s.entry],
        "Could not be read": [
            f"{s.label}: {s.report.problems[0]}" for s in sent if not s.is_marked
        ],
        "Late, with nothing taken off": [student.label for student in sent if student.is_late],
        "Look into these": [f"{s.label}: {' '.join(s.suspicions)}" for s in sent if s.suspicions],
        "With other problems, which the gradebook gives": [
            student.label for student in marked if student.report.problems
        ],
    }
    for heading, lines in lists.items():
        if lines:
            yield f"\n{heading} ({len(lines)}):"
            yield from (f"    {printable(line)}" for line in lines[:MOST_LISTED])
            yield from ["    and more, in the gradebook"] * (len(lines) > MOST_LISTED)
    yield f"\nMarked {counted(len(marked), 'student')}, and wrote:"
    purposes = ["marks and feedback", "every answer", "for the lecture", "to mark", "to import"]
    yield from (f"    {file} ({why})" for file, why in zip(outputs, purposes, strict=True) if file)
    for page in marked[0].report.marks if marked and has_lessons else ():
        if not any(mark.answer for student in marked for mark in student.report.marks[page]):
            yield f"Nobody has answered anything in {page}. Was it set? See --lessons."
    if waiting := sum(mark.is_waiting for student in sent for mark in student.marks):
        yield (
            f"Not marked yet, and so counted as 0: {counted(waiting, 'written answer')}. Fill in "
            f"“mark” in {outputs.written.name}, and run this again with --replace."
        )
