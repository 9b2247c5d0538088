"""The tables of marks: one row for each student, and one for each of their answers."""

from collections.abc import Iterator, Sequence

from fnn.cli.marking.students import Student
from fnn.data.spelling import counted
from fnn.lab.exercises.points import figure, out_of
from fnn.lab.runs.exports import to_csv
from fnn.lab.work.grading import Course
from fnn.lab.work.marks import Mark, total

MOST_TO_REVISIT = 3


def most_points(course: Course) -> float:
    return sum(exercise.worth.points for exercises in course.values() for exercise in exercises)


def gradebook(students: Sequence[Student], course: Course) -> bytes:
    header = ["file", "name", "site ID", "student ID", f"total (of {figure(most_points(course))})"]
    header += ["to be marked", "late", "replays", "look into", "problems"]
    header += [f"{page} (of {figure(most_points({page: course[page]}))})" for page in course]
    return to_csv([*header, "feedback"], [_row(student, course) for student in students])


def _row(student: Student, course: Course) -> list[object]:
    report, is_marked = student.report, student.is_marked
    return [
        student.file.path if student.file else "",
        student.name,
        student.site_id,
        report.student_id,
        float(student.total.points) if is_marked else None,
        sum(mark.is_waiting for mark in student.marks) if is_marked else None,
        "yes" * student.is_late,
        ("yes" if report.replays else "no") * is_marked,
        "\n".join(student.suspicions),
        "\n".join([*report.problems, *student.notes]),
        *(float(total(report.marks[page]).points) if is_marked else None for page in course),
        feedback(student),
    ]


def answers(students: Sequence[Student]) -> bytes:
    header = ["student", "lesson", "number", "kind", "exercise", "points", "out of"]
    rows = [
        [
            *(student.label, page, number, mark.exercise.kind, mark.exercise.plain_text),
            None if mark.is_waiting else float(mark.points),
            float(mark.exercise.worth.points),
            len(attempts := [*filter(mark.exercise.is_attempt, mark.attempts)]) or None,
            attempts[0] if attempts else "",
            mark.answer.response if mark.answer else "",
        ]
        for student in students
        for page, marks in student.report.marks.items()
        for number, mark in enumerate(marks, start=1)
    ]
    return to_csv([*header, "attempts", "first answer", "answer"], rows)


def feedback(student: Student) -> str:
    """It gives no answers away, and says nothing of other students."""
    if not student.file:
        return "Nothing was handed in."
    if not student.is_marked:
        return f"Your file could not be marked. {student.report.problems[0]}"
    return "\n".join([f"You have {student.total}.", *_remarks(student.report.marks)])


def _remarks(marks: dict[str, list[Mark]]) -> Iterator[str]:
    titled = [(page.replace("_", " "), of_page) for page, of_page in marks.items()]
    if len(titled) > 1:
        yield "; ".join(f"{page}: {out_of(*total(each)[:2])}" for page, each in titled) + "."
    named = [
        (f"{page}, “{mark.exercise.brief_text}”", mark)
        for page, of_page in titled
        for mark in of_page
    ]
    yield from (f"On {name}: {mark.comment}" for name, mark in named if mark.comment)
    lost = [
        (name, mark)
        for name, mark in named
        if mark.points < mark.exercise.worth.points and not (mark.is_waiting or mark.comment)
    ]
    lost.sort(key=lambda each: (not each[1].answer, each[1].points - each[1].exercise.worth.points))
    for name, mark in lost[:MOST_TO_REVISIT]:
        advice = "Look again at" if mark.answer else "Not done:"
        yield f"{'Done for another student ID:' if mark.is_for_another_id else advice} {name}"
    if len(lost) > MOST_TO_REVISIT:
        yield f"Points were lost in {counted(len(lost) - MOST_TO_REVISIT, 'other exercise')} too."
