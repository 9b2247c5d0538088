"""What an exercise or a claim asks of a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import ge, gt, le, lt
from typing import Any, NamedTuple, Self

from fnn.core.checks import InputError, check_choice, check_number
from fnn.core.network import Link
from fnn.data.spelling import percent
from fnn.lab.runs import screening
from fnn.lab.runs.evidence import shifted_accuracy
from fnn.lab.runs.run import Run
from fnn.lab.settings import Settings, setting_named, spell, value_label

Measure = Callable[[Run], float]

MEASURES: dict[str, Measure] = {
    "training_error": lambda run: run.scores.training_error,
    "test_error": lambda run: run.scores.test_error,
    "accuracy": lambda run: 100 * run.scores.test_accuracy,
    "epoch": lambda run: run.epoch,
    "best_test_epoch": lambda run: run.past.best_test_epoch,
    "sensitivity": lambda run: 100 * screening.test_counts(run).sensitivity,
    "specificity": lambda run: 100 * screening.test_counts(run).specificity,
    "predictive_value": lambda run: 100 * screening.test_counts(run).predictive_value,
    "auc": screening.test_area,
}


class _Condition(NamedTuple):
    wording: str
    measure: Measure
    passes: Callable[[float, float], bool]
    spelt: Callable[[float], str] = "{:.3g}".format


def _share_right(run: Run) -> float:
    return run.scores.test_accuracy


def _share(rate: str) -> Measure:
    return lambda run: getattr(screening.test_counts(run), rate)


def _chosen_on(rate: str) -> Measure:
    def measure(run: Run) -> float:
        _, rows = screening.choosing_rows(run)
        return float(
            getattr(screening.counts(run, rows, run.predict(run.problem.inputs[rows])), rate)
        )

    return measure


def _rise(run: Run) -> float:
    return run.scores.test_error / max(float(run.past.test_error.min()), 1e-300)


_whole = "{:,.0f}".format
CONDITIONS = {
    "error_below": _Condition("training error below", MEASURES["training_error"], lt),
    "error_above": _Condition("training error above", MEASURES["training_error"], gt),
    "test_error_below": _Condition("test error below", MEASURES["test_error"], lt),
    "test_error_above": _Condition("test error above", MEASURES["test_error"], gt),
    "accuracy": _Condition("test accuracy at least", _share_right, ge, percent),
    "accuracy_below": _Condition("test accuracy below", _share_right, lt, percent),
    "sensitivity": _Condition("test sensitivity at least", _share("sensitivity"), ge, percent),
    "sensitivity_below": _Condition("test sensitivity below", _share("sensitivity"), lt, percent),
    "specificity": _Condition("test specificity at least", _share("specificity"), ge, percent),
    "predictive_value": _Condition(
        "test predictive value at least", _share("predictive_value"), ge, percent
    ),
    "auc": _Condition("test AUC at least", screening.test_area, ge),
    "validation_sensitivity": _Condition(
        "validation sensitivity at least", _chosen_on("sensitivity"), ge, percent
    ),
    "validation_specificity": _Condition(
        "validation specificity at least", _chosen_on("specificity"), ge, percent
    ),
    "shifted_accuracy_below": _Condition(
        "accuracy when shifted below", shifted_accuracy, lt, percent
    ),
    "test_error_rise": _Condition("test error over its lowest at least", _rise, ge),
    "within_epochs": _Condition("epochs at most", MEASURES["epoch"], le, _whole),
    "from_epoch": _Condition("epochs at least", MEASURES["epoch"], ge, _whole),
    "most_nodes": _Condition(
        "hidden nodes at most", lambda run: sum(run.origin.hidden), le, _whole
    ),
}
PLAINER: dict[tuple[str, float], str] = {("within_epochs", 0): "no training: epoch 0"}


class Finding(NamedTuple):
    met: bool
    text: str


@dataclass(frozen=True)
class Goal:
    conditions: Mapping[str, float] = field(default_factory=dict)
    kept: Mapping[str, Any] = field(default_factory=dict)  # settings, over the whole run
    typed: Mapping[Link, float] | None = None  # if given, the only weights to be set by hand

    @classmethod
    def of(cls, conditions: Mapping[str, float], settings: Settings, keep: Sequence[str]) -> Self:
        for name, limit in conditions.items():
            check_choice(name, "A condition", CONDITIONS)
            check_number(limit, name, 0, 1 if CONDITIONS[name].spelt is percent else 1e300)
        if not isinstance(keep, list | tuple):
            raise InputError(f"keep must be a list, such as ['seed'], not {keep!r:.40}.")
        names = [name for name in ("dataset", *keep) if setting_named(name)]
        return cls(conditions, {name: getattr(settings, name) for name in names})

    def findings(self, run: Run) -> list[Finding]:
        found = [Finding(False, text) for text in self._departures(run)]
        if self.kept.get("dataset", run.origin.dataset) != run.origin.dataset:
            return found[:1]  # on other data, the rest would mean nothing
        for name, limit in self.conditions.items():
            wording, measure, passes, spelt = CONDITIONS[name]
            if not run.problem.has_test_rows:
                wording = wording.removeprefix("test ")
            value = measure(run)
            is_met, now = passes(value, limit), spelt(value)
            if not is_met and value != limit and now == spelt(limit):
                now = f"just {'under' if value < limit else 'over'} {now}"
            text = f"{PLAINER.get((name, limit), f'{wording} {spelt(limit)}')} (now {now})"
            found.append(Finding(is_met, run.settings.worded(text)))
        return found

    def _departures(self, run: Run) -> list[str]:
        found = []
        for name, value in self.kept.items():
            wanted = f"{value_label(name).lower()} must be {spell(name, value)}"
            others = [
                getattr(stage, name)
                for stage in run.settings_so_far
                if getattr(stage, name) != value
            ]
            if getattr(run.settings, name) != value:
                found.append(f"{wanted} (now {spell(name, others[-1])})")
            elif others:
                found.append(f"{wanted} from epoch 0 (it was {spell(name, others[-1])})")
        if self.typed is not None:
            edits = [
                (c.epoch, c.weights) for c in run.changes if c.weights and c.epoch <= run.epoch
            ]
            if edits != [(0, self.typed)] * bool(self.typed):
                found.append("the weights must be those that it is set up with")
        return found

    def unmet(self, run: Run) -> list[str]:
        return [finding.text for finding in self.findings(run) if not finding.met]
