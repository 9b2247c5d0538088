"""What a page says will happen, for `fnn check` to try."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from fnn.lab.exercises.goals import Goal
from fnn.lab.exercises.kinds import NumberToRead, OnARun
from fnn.lab.exercises.personal import seed_for
from fnn.lab.runs.setups import Setup, trained
from fnn.lab.settings import Settings

SEEDS_TRIED, IDS_TRIED = 20, 200
MOST_ALIKE = 0.2  # the share of students for whom one personal answer may be right
Item = TypeVar("Item")
Result = TypeVar("Result")


def _each(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor() as pool:  # the core frees the interpreter's lock
        return list(pool.map(work, items))


@dataclass(frozen=True)
class Trial:
    what: str
    defaults: Settings
    setup: Setup
    goal: Goal
    usually: float | None = None  # the share of seeds that it is said to hold for

    def shortfalls(self) -> list[str]:
        found = self._unmet({})
        if self.usually is not None:
            unmet = _each(self._unmet, ({"seed": seed} for seed in range(SEEDS_TRIED)))
            share = unmet.count([]) / SEEDS_TRIED
            if abs(share - self.usually) > 0.1 + 1e-9:
                found.append(
                    f"about {self.usually:.0%} of seeds (now {share:.0%} of {SEEDS_TRIED})"
                )
        return found

    def _unmet(self, changes: Setup) -> list[str]:
        return self.goal.unmet(trained(self.defaults, {**self.setup, **changes}))


@dataclass(frozen=True)
class PersonalTrial:
    """Every student can do the exercise, and no one number does for many of them."""

    what: str
    defaults: Settings
    setup: Setup
    exercise: OnARun

    def shortfalls(self) -> list[str]:
        ids = [f"{number:08}" for number in range(IDS_TRIED)]
        unmet, answers = zip(*_each(self._attempt, ids), strict=True)
        if failed := [(id, needs) for id, needs in zip(ids, unmet, strict=True) if needs]:
            id, needs = failed[0]
            return [f"{'; '.join(needs)}, for {len(failed)} of {IDS_TRIED} IDs, such as {id}"]
        if isinstance(self.exercise, NumberToRead):
            ranked = np.sort(answers)
            reach = np.searchsorted(ranked, ranked + 2 * self.exercise.tolerance, "right")
            if (alike := max(reach - np.arange(IDS_TRIED))) > MOST_ALIKE * IDS_TRIED:
                return [f"answers that differ (one number is right for {alike} of {IDS_TRIED} IDs)"]
        return []

    def _attempt(self, student_id: str) -> tuple[list[str], float]:
        exercise = self.exercise.for_student(student_id)
        run = trained(self.defaults, {**self.setup, "seed": seed_for(student_id)})
        answer = exercise.right_number(run) if isinstance(exercise, NumberToRead) else 0
        no_number = ["a measure that gives a number"] * (not math.isfinite(answer))
        return exercise.goal.unmet(run) + no_number, answer
