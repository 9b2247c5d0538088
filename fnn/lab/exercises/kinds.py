"""One type for each kind of exercise. Pages and `fnn grade` both mark with these."""

import math
import re
import textwrap
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from fnn.lab.exercises.goals import Goal, Measure
from fnn.lab.exercises.personal import seed_for
from fnn.lab.exercises.points import Worth
from fnn.lab.runs.run import Run


@dataclass(frozen=True)
class Exercise(ABC):
    id: str  # its answers are filed under this: the page's `id`, or else its text
    text: str
    worth: Worth = field(default=Worth(), kw_only=True)
    personal: bool = field(default=False, kw_only=True)  # it is done from the student's own seed

    kind: ClassVar[str]  # as saved work and the gradebook call it
    heading: ClassVar[str]
    is_marked_by_hand: ClassVar[bool] = False

    @property
    def plain_text(self) -> str:
        return " ".join(self.text.replace("**", "").split())

    @property
    def brief_text(self) -> str:
        return textwrap.shorten(self.plain_text, 70, placeholder="…")

    @abstractmethod
    def is_done(self, response: str, run: Run | None) -> bool:
        """Whether a response, with the run that it was given on, does what is asked."""

    def can_judge(self, response: str) -> bool:
        """False if the exercise has been reworded, so that the response is no longer one of its."""
        return True

    def is_attempt(self, response: str) -> bool:
        """Whether a response counts among the attempts."""
        return False

    def for_student(self, student_id: str) -> Self:
        return self


@dataclass(frozen=True)
class OnARun(Exercise):
    goal: Goal

    def for_student(self, student_id: str) -> Self:
        if not self.personal:
            return self
        kept = {**self.goal.kept, "seed": seed_for(student_id)}
        return replace(self, goal=replace(self.goal, kept=kept))


@dataclass(frozen=True)
class Question(Exercise):
    right: str
    options: tuple[str, ...]

    kind, heading = "question", "Question"

    def is_done(self, response: str, run: Run | None) -> bool:
        return response == self.right

    def can_judge(self, response: str) -> bool:
        return response in self.options

    def is_attempt(self, response: str) -> bool:
        return True


@dataclass(frozen=True)
class Prediction(OnARun):
    options: tuple[str, ...] = ()

    kind, heading = "prediction", "Predict"

    def is_done(self, response: str, run: Run | None) -> bool:
        """It earns its mark by being tested, right or not."""
        return bool(response) and run is not None and not self.goal.unmet(run)

    def is_attempt(self, response: str) -> bool:
        return True


@dataclass(frozen=True)
class NumberToRead(OnARun):
    measure: Measure
    tolerance: float

    kind, heading = "number", "Read it off"

    def is_done(self, response: str, run: Run | None) -> bool:
        numbers = readings(response)
        if not numbers or run is None or self.goal.unmet(run):
            return False
        right = self.right_number(run)
        return any(abs(number - right) <= self.tolerance for number in numbers)

    def right_number(self, run: Run) -> float:
        try:
            return float(self.measure(run))
        except LookupError:  # it measures a weight or a node that this network lacks
            return math.nan

    def is_attempt(self, response: str) -> bool:
        return bool(readings(response))


@dataclass(frozen=True)
class Challenge(OnARun):
    kind, heading = "challenge", "Challenge"

    def is_done(self, response: str, run: Run | None) -> bool:
        return run is not None and not self.goal.unmet(run)


@dataclass(frozen=True)
class Written(Exercise):
    kind, heading = "written", "In your words"
    is_marked_by_hand = True

    def is_done(self, response: str, run: Run | None) -> bool:
        return bool(response.strip())


def readings(text: str) -> list[float]:
    """What typed text can mean: one finite number for 0.5, 0,5, −3 or 95%, and two for 1,250."""
    text = text.strip().replace("−", "-").removesuffix("%")
    spellings = [text.replace(",", ".")]
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        spellings.append(text.replace(",", ""))
    try:
        return [*filter(math.isfinite, map(float, spellings))]
    except ValueError:
        return []


def read_number(text: str) -> float | None:
    """None unless it can mean just one."""
    numbers = readings(text)
    return numbers[0] if len(numbers) == 1 else None
