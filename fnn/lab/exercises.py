"""Exercises and how each is marked. The page, `fnn check` and `fnn grade` all mark with these."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import ge, gt, le, lt
from typing import Any, NamedTuple, Self

from fnn.core.checks import check_choice, check_number
from fnn.lab.names import percent
from fnn.lab.run import Run
from fnn.lab.settings import Settings, spec_of, spell, value_label
from fnn.lab.setups import Setup, staged

KINDS = ("prediction", "question", "number", "challenge", "written")
LONGEST_ANSWER = 5000


class _Test(NamedTuple):
    wording: str
    measure: Callable[[Run], float]
    passes: Callable[[float, float], bool]
    spelt: Callable[[float], str] = "{:.3g}".format


MEASURES: dict[str, Callable[[Run], float]] = {
    "training_error": lambda run: run.scores.training_error,
    "test_error": lambda run: run.scores.test_error,
    "accuracy": lambda run: 100 * run.scores.test_accuracy,
    "epoch": lambda run: run.epoch,
    "best_test_epoch": lambda run: run.curve.until(run.epoch).best_test_epoch,
}
CONDITIONS = {
    "error_below": _Test("training error below", MEASURES["training_error"], lt),
    "error_above": _Test("training error above", MEASURES["training_error"], gt),
    "test_error_below": _Test("test error below", MEASURES["test_error"], lt),
    "test_error_above": _Test("test error above", MEASURES["test_error"], gt),
    "accuracy": _Test("test accuracy at least", lambda run: run.scores.test_accuracy, ge, percent),
    "accuracy_below": _Test(
        "test accuracy below", lambda run: run.scores.test_accuracy, lt, percent
    ),
    "within_epochs": _Test("epochs at most", MEASURES["epoch"], le, "{:,.0f}".format),
    "from_epoch": _Test("epochs at least", MEASURES["epoch"], ge, "{:,.0f}".format),
    "most_nodes": _Test(
        "hidden nodes at most", lambda run: sum(run.settings.hidden), le, "{:,.0f}".format
    ),
}


class Finding(NamedTuple):
    met: bool
    text: str


@dataclass(frozen=True)
class Goal:
    conditions: Mapping[str, float] = field(default_factory=dict)
    fixed: Mapping[str, Any] = field(default_factory=dict)  # settings that must have these values

    @classmethod
    def of(cls, conditions: Mapping[str, float], settings: Settings, keep: Sequence[str]) -> Self:
        for name, limit in conditions.items():
            check_choice(name, "A condition", CONDITIONS)
            check_number(limit, name, 0, 1 if "accuracy" in name else 1e300)
        names = [name for name in ("dataset", *keep) if spec_of(name)]
        return cls(conditions, {name: getattr(settings, name) for name in names})

    def findings(self, run: Run) -> list[Finding]:
        found = [
            Finding(False, f"{value_label(name).lower()} must be {spell(name, value)}")
            for name, value in self.fixed.items()
            if getattr(run.settings, name) != value
        ]
        for name, limit in self.conditions.items():
            wording, measure, passes, spelt = CONDITIONS[name]
            value = measure(run)
            found.append(
                Finding(passes(value, limit), f"{wording} {spelt(limit)} (now {spelt(value)})")
            )
        return found

    def is_met(self, run: Run) -> bool:
        return all(finding.met for finding in self.findings(run))


@dataclass(frozen=True)
class Trial:
    """Something that a page says will happen, for `fnn check` to try."""

    what: str
    defaults: Settings
    setup: Setup
    goal: Goal

    def shortfalls(self) -> list[str]:
        setup = dict(self.setup)
        epochs = setup.pop("epochs", self.defaults.epochs)
        run = staged(self.defaults, setup).at(epochs)
        return [finding.text for finding in self.goal.findings(run) if not finding.met]


@dataclass(frozen=True)
class Exercise:
    kind: str
    text: str
    right: str | None = None
    goal: Goal = field(default_factory=Goal)
    measure: Callable[[Run], float] | None = None
    tolerance: float = 0.0

    def is_done(self, response: str, run: Run | None) -> bool:
        """Whether a response earns its mark. A prediction does by being tested, right or not."""
        if self.kind == "question":
            return response == self.right
        if self.kind == "written":
            return bool(response.strip())
        if run is None or not self.goal.is_met(run):
            return False
        if self.measure:
            number = read_number(response)
            return number is not None and abs(number - float(self.measure(run))) <= self.tolerance
        return True


@dataclass(frozen=True)
class Answer:
    kind: str
    response: str = ""
    done: bool = False
    run: dict[str, Any] | None = None  # the saved run that it was judged on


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
