"""What an exercise is worth, and how points are written."""

from dataclasses import dataclass
from typing import Self

from fnn.core.checks import check_number, check_whole

MOST_ATTEMPTS = 50  # that are kept


@dataclass(frozen=True)
class Worth:
    points: float = 1
    attempts: int | None = None  # that can earn any
    later: float = 1  # each wrong attempt multiplies the points by this

    @classmethod
    def of(cls, points: float, attempts: int | None = None, later: float = 1) -> Self:
        return cls(
            check_number(points, "points", 0, 1000),
            None if attempts is None else check_whole(attempts, "attempts", 1, MOST_ATTEMPTS),
            check_number(later, "later", 0, 1),
        )

    @property
    def counts_attempts(self) -> bool:
        return self.attempts is not None or self.later < 1

    def at(self, attempt: int) -> float:
        """For being right at this attempt, counted from 1."""
        is_allowed = self.attempts is None or attempt <= self.attempts
        return round(self.points * self.later ** (attempt - 1), 2) if is_allowed else 0


def figure(points: float) -> str:
    return f"{round(points, 2):g}"


def in_words(points: float) -> str:
    return f"{figure(points)} point{'s' * (points != 1)}"


def out_of(points: float, most: float) -> str:
    return f"{figure(points)} of {in_words(most)}"
