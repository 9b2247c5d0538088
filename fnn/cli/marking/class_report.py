"""What the class understood, as one page of HTML. It names nobody, so it can be shown in class."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from fnn.cli.marking.gradebook import most_points
from fnn.cli.marking.students import Student
from fnn.lab.exercises.kinds import Challenge, Exercise, Prediction, Question
from fnn.lab.exercises.points import figure
from fnn.lab.work.grading import Course
from fnn.lab.work.marks import Mark

BANDS, HARDEST = 10, 8


class Bar(NamedTuple):
    label: str
    students: int
    is_right: bool = False


class Outcome(NamedTuple):
    """Of one exercise, over the class."""

    lesson: str
    exercise: Exercise
    marks: list[Mark]

    @property
    def answered(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.answer]

    @property
    def can_be_ranked(self) -> bool:
        is_marked = not any(mark.is_waiting for mark in self.marks)
        return bool(self.exercise.worth.points and self.answered and is_marked)

    @property
    def share_earned(self) -> float:
        """A challenge leaves no trace until it is met, so there everyone counts."""
        marks = self.marks if isinstance(self.exercise, Challenge) else self.answered
        return statistics.fmean(mark.points for mark in marks) / self.exercise.worth.points

    @property
    def first_answers(self) -> list[Bar]:
        if not isinstance(self.exercise, Question | Prediction):
            return []
        firsts = Counter(mark.attempts[0] for mark in self.answered)
        right = self.exercise.right if isinstance(self.exercise, Question) else None
        bars = [Bar(each, firsts.pop(each, 0), each == right) for each in self.exercise.options]
        return bars + [Bar("A choice that has since been reworded", firsts.total())] * bool(firsts)

    @property
    def written_answers(self) -> list[Bar]:
        marks = self.marks if self.exercise.is_marked_by_hand else []
        texts = Counter(mark.answer.response.strip() for mark in marks if mark.answer and mark.done)
        return [Bar(*each) for each in sorted(texts.items(), key=lambda e: (-e[1], e[0]))]


def _spread(totals: Sequence[float], most: float) -> list[Bar]:
    bands = Counter(min(math.floor(BANDS * t / (most or 1) + 1e-9), BANDS - 1) for t in totals)
    width = 100 // BANDS
    return [
        Bar(f"{width * band} to {width * (band + 1) - (band < BANDS - 1)}%", bands[band])
        for band in reversed(range(BANDS))
    ]


def class_report(students: Sequence[Student], course: Course, title: str) -> bytes:
    marked, most = [student for student in students if student.is_marked], most_points(course)
    totals = [student.total.points for student in marked]
    outcomes = [
        Outcome(page.replace("_", " "), exercise, [s.report.marks[page][place] for s in marked])
        for page, exercises in course.items()
        for place, exercise in enumerate(exercises)
    ]
    ranked = [outcome for outcome in outcomes if outcome.can_be_ranked]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template("class_report.html").render(
        title=title,
        marked=len(marked),
        unmarked=len(students) - len(marked),
        waiting=sum(mark.is_waiting for student in marked for mark in student.marks),
        most=figure(most),
        summary=[figure(of(totals or [0])) for of in (min, statistics.median, max)],
        spread=_spread(totals, most),
        hardest=sorted(ranked, key=lambda outcome: outcome.share_earned)[:HARDEST],
        outcomes=outcomes,
    )
    return page.encode()
