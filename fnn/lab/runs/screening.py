"""How well a score picks out one class: the rates at a threshold, and over all thresholds."""

import math
from typing import NamedTuple, Self

import numpy as np

from fnn.core.checks import Flags, Floats, Integers
from fnn.lab.runs.run import Run


def _share(part: int, rest: int) -> float:
    return part / (part + rest) if part + rest else math.nan


class Counts(NamedTuple):
    """A rate with no rows to go by is NaN."""

    caught: int
    missed: int
    false_alarms: int
    cleared: int

    @classmethod
    def of(cls, is_positive: Flags, is_flagged: Flags) -> Self:
        cleared, alarms, missed, caught = np.bincount(2 * is_positive + is_flagged, minlength=4)
        return cls(int(caught), int(missed), int(alarms), int(cleared))

    @property
    def sensitivity(self) -> float:
        return _share(self.caught, self.missed)

    @property
    def specificity(self) -> float:
        return _share(self.cleared, self.false_alarms)

    @property
    def predictive_value(self) -> float:
        return _share(self.caught, self.false_alarms)

    def predictive_value_at(self, prevalence: float) -> float:
        """If positives were this common, and the two other rates stayed the same."""
        caught, alarms = self.sensitivity * prevalence, (1 - self.specificity) * (1 - prevalence)
        return caught / (caught + alarms) if caught + alarms else math.nan


def roc_curve(is_positive: Flags, scores: Floats) -> tuple[Floats, Floats]:
    """The false alarm rate and the sensitivity, as the threshold falls past each score."""
    order = np.argsort(-scores, kind="stable")
    lasts = np.append(np.flatnonzero(np.diff(scores[order])), len(scores) - 1)
    alarms, caught = (
        np.append(0, np.cumsum(is_so[order])[lasts]) for is_so in (~is_positive, is_positive)
    )
    with np.errstate(invalid="ignore"):
        return alarms / alarms[-1], caught / caught[-1]


def area_under(is_positive: Flags, scores: Floats) -> float:
    alarms, caught = roc_curve(is_positive, scores)
    return float(np.trapezoid(caught, alarms))


def as_scores(run: Run, outputs: Floats) -> Floats:
    """From outputs [..., row, output] in their own units, how strongly each says "positive"."""
    label = run.problem.rarest_class
    return outputs[..., label] if label >= 0 else 1 - outputs[..., 0]


def counts(run: Run, rows: Integers, outputs: Floats) -> Counts:
    """The positives are the rarest class."""
    label = run.problem.rarest_class
    return Counts.of(run.problem.classes[rows] == label, run.classes_named(outputs) == label)


def test_counts(run: Run) -> Counts:
    return counts(run, run.problem.test_rows, run.test_outputs)


def test_area(run: Run) -> float:
    is_positive = run.problem.classes[run.problem.test_rows] == run.problem.rarest_class
    return area_under(is_positive, as_scores(run, run.test_outputs))


def choosing_rows(run: Run) -> tuple[str, Integers]:
    """Those that a threshold should be chosen on, with their name."""
    problem = run.problem
    if len(problem.validation_rows):
        return "validation", problem.validation_rows
    return "test" if problem.has_test_rows else "training", problem.test_rows
