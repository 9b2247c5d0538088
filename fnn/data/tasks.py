"""What is asked of a network: to name a class, or to give a number.

A task knows how its answers are scaled, measured and worded, and which view shows its results.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from fnn.core.activations import ACTIVATIONS, OUTPUT
from fnn.core.checks import Floats, Integers
from fnn.core.reading import winners
from fnn.data.features import Scaling
from fnn.data.spelling import amount, percent

NO_CLASS = -1  # the label of a row in which no output is on


@dataclass(frozen=True)
class Classification:
    outputs: tuple[str, ...]
    off_name: str = "none"  # what NO_CLASS is called

    score_names: ClassVar = ("training_error", "test_error", "training_accuracy", "test_accuracy")
    score_label: ClassVar = "Test accuracy"
    quality_label: ClassVar = "test accuracy"
    results_view: ClassVar = "confusion"

    @property
    def classes(self) -> dict[int, str]:
        """The answers that the network can give, by label."""
        names = dict(enumerate(self.outputs))
        return names if len(names) > 1 else names | {NO_CLASS: self.off_name}

    @property
    def output_activations(self) -> list[str]:
        return [name for name in OUTPUT if name != "softmax" or len(self.outputs) > 1]

    @property
    def drawable(self) -> dict[int, str]:
        """The labels that a point drawn on the map can have."""
        return self.classes

    def class_name(self, label: int) -> str:
        return self.off_name if label == NO_CLASS else self.outputs[label]

    def drawn_targets(self, labels: Integers) -> Floats:
        return np.where(labels[:, np.newaxis] == np.arange(len(self.outputs)), 1.0, 0.0)

    def strata(self, targets: Floats) -> Integers:
        """Groups of rows that should each keep their share when a table is split."""
        return winners(targets)

    def scaling(self, measured: Floats | None, output_activation: str) -> Scaling:
        off, on = ACTIVATIONS[output_activation].off_and_on or (0, 1)
        return Scaling.fixed(len(self.outputs), -off / (on - off) + 0.0, 1 / (on - off))

    def output_range(self, measured: Floats | None) -> tuple[float, float]:
        """The outputs, in the data's own units, that show as full blue and full orange."""
        return 0.0, 1.0

    def score_text(self, error: float, accuracy: float, scaling: Scaling) -> str:
        return percent(accuracy)

    def quality(self, error: float, accuracy: float, guessing_error: float) -> float:
        return accuracy


@dataclass(frozen=True)
class Regression:
    outputs: tuple[str, ...]

    score_names: ClassVar = ("training_error", "test_error")
    score_label: ClassVar = "Typical test miss"
    quality_label: ClassVar = "error removed"
    results_view: ClassVar = "predicted_against_actual"
    classes: ClassVar[dict[int, str]] = {}
    output_activations: ClassVar = ["linear"]
    drawable: ClassVar = {0: "high", NO_CLASS: "low"}

    def class_name(self, label: int) -> str:
        return self.drawable[label]

    def drawn_targets(self, labels: Integers) -> Floats:
        return np.where(labels[:, np.newaxis] == np.arange(len(self.outputs)), 1.0, -1.0)

    def strata(self, targets: Floats) -> Integers:
        return np.zeros(len(targets), np.int64)

    def scaling(self, measured: Floats | None, output_activation: str) -> Scaling:
        """`measured` holds the training targets of a table; built-in ones need no scaling."""
        return Scaling.fixed(len(self.outputs)) if measured is None else Scaling.fitted(measured)

    def output_range(self, measured: Floats | None) -> tuple[float, float]:
        return (-1.0, 1.0) if measured is None else (measured.min(), measured.max())

    def score_text(self, error: float, accuracy: float, scaling: Scaling) -> str:
        """The root of the mean squared error, in the target's own units."""
        return amount(math.sqrt(error) * scaling.spread[0])

    def quality(self, error: float, accuracy: float, guessing_error: float) -> float:
        """The share of guessing's error that is gone."""
        return 1 - error / max(guessing_error, 1e-300)


Task = Classification | Regression
