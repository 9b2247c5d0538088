"""What an answer earns. The page, My Work and the gradebook all count with these."""

from collections.abc import Iterable
from typing import NamedTuple

from fnn.lab.exercises.kinds import Exercise
from fnn.lab.exercises.points import figure, out_of
from fnn.lab.saving.schema import Answer


class Mark(NamedTuple):
    exercise: Exercise
    answer: Answer | None
    done: bool
    is_for_another_id: bool = False  # a personal exercise, done from another seed
    given: float | None = None  # by the instructor, for a written answer
    comment: str = ""  # likewise

    @property
    def attempts(self) -> tuple[str, ...]:
        """Version 1 kept only the last response, which then stands for the first."""
        answer = self.answer
        return (answer.attempts or (answer.response,)) if answer else ()

    @property
    def needs_doing_again(self) -> bool:
        """The exercise, or the student's ID, has changed since it was done."""
        return bool(self.answer and self.answer.done and not self.done)

    @property
    def is_waiting(self) -> bool:
        return self.done and self.exercise.is_marked_by_hand and self.given is None

    @property
    def points(self) -> float:
        if not (self.done and self.answer):
            return 0
        if self.exercise.is_marked_by_hand:
            return self.given or 0
        response = self.answer.response
        return self.exercise.worth.at([*self.attempts, response].index(response) + 1)


class Total(NamedTuple):
    points: float
    most: float
    waiting: float  # the most that answers which wait for the instructor can add

    def __str__(self) -> str:
        more = f", and up to {figure(self.waiting)} more once your instructor has marked it"
        return out_of(self.points, self.most) + more * bool(self.waiting)


def total(marks: Iterable[Mark]) -> Total:
    marks = list(marks)
    return Total(
        round(sum(mark.points for mark in marks), 2),
        round(sum(mark.exercise.worth.points for mark in marks), 2),
        sum(mark.exercise.worth.points for mark in marks if mark.is_waiting),
    )
