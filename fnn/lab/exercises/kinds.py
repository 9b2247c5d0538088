"""One type for each kind of exercise. Pages and `fnn grade` both mark with these."""

import math
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from fnn.lab.exercises.goals import Goal, Measure
from fnn.lab.runs.run import Run


@dataclass(frozen=True)
class Exercise(ABC):
    id: str  # its answers are filed under this: the page's `id`, or else its text
    text: str

    kind: ClassVar[str]  # as saved work and the gradebook call it
    heading: ClassVar[str]

    @abstractmethod
    def is_done(self, response: str, run: Run | None) -> bool:
        """Whether a response, with the run that it was given on, earns the mark."""

    def can_judge(self, response: str) -> bool:
        """False if the exercise has been reworded, so that the response is no longer one of its."""
        return True


@dataclass(frozen=True)
class Question(Exercise):
    right: str
    options: tuple[str, ...]

    kind, heading = "question", "Question"

    def is_done(self, response: str, run: Run | None) -> bool:
        return response == self.right

    def can_judge(self, response: str) -> bool:
        return response in self.options


@dataclass(frozen=True)
class Prediction(Exercise):
    goal: Goal

    kind, heading = "prediction", "Predict"

    def is_done(self, response: str, run: Run | None) -> bool:
        """It earns its mark by being tested, right or not."""
        return bool(response) and run is not None and not self.goal.unmet(run)


@dataclass(frozen=True)
class NumberToRead(Exercise):
    goal: Goal
    measure: Measure
    tolerance: float

    kind, heading = "number", "Read it off"

    def is_done(self, response: str, run: Run | None) -> bool:
        number = read_number(response)
        if number is None or run is None or self.goal.unmet(run):
            return False
        try:
            return abs(number - float(self.measure(run))) <= self.tolerance
        except LookupError:  # it measures a weight or a node that this network lacks
            return False


@dataclass(frozen=True)
class Challenge(Exercise):
    goal: Goal

    kind, heading = "challenge", "Challenge"

    def is_done(self, response: str, run: Run | None) -> bool:
        return run is not None and not self.goal.unmet(run)


@dataclass(frozen=True)
class Written(Exercise):
    kind, heading = "written", "In your words"

    def is_done(self, response: str, run: Run | None) -> bool:
        return bool(response.strip())


def read_number(text: str) -> float | None:
    """A finite number as people type one: 0.5, 0,5, −3 or 95%. 1,250 could be two, so is none."""
    text = text.strip().replace("−", "-").removesuffix("%")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        return None
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
