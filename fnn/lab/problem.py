"""The rows of one run: drawn, split, and turned into what the network sees."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.random import RandomState

from fnn.core.checks import Flags, Floats, Integers
from fnn.core.epochs import Rows, is_right, winners
from fnn.data.dataset import Dataset
from fnn.data.features import Scaling, expand, feature_names
from fnn.data.sources import Recipe, Table
from fnn.lab.settings import Settings


class Problem:
    """`inputs` and `targets` hold every row in its own units; the splits index into them."""

    def __init__(self, settings: Settings) -> None:
        self.source = source = settings.source
        self.features = settings.features
        self.use = source.use if isinstance(source, Table) else "draw"
        random = RandomState([settings.seed, 0, settings.sample])
        self.inputs, self.targets = self._draw(settings, random)
        self.drawn = len(self.inputs)
        training, test = self._split(settings.training_share, random)
        if settings.added:
            training = np.append(training, self._add(settings.added))
        self.training_rows = training[~np.isin(training, settings.removed)]
        self.test_rows = test[~np.isin(test, settings.removed)]
        for name, rows in (("training", self.training_rows), ("test", self.test_rows)):
            if not len(rows):
                raise ValueError(f"That leaves no {name} rows. Use more rows or another share.")

        seen = expand(self.inputs[self.training_rows], self.features)
        self.scaling = Scaling.fitted(seen) if settings.scale else Scaling.fixed(seen.shape[1])
        self.target_scaling = Scaling.fixed(len(source.outputs))
        if not source.classify and self.use == "split":
            self.target_scaling = Scaling.fitted(self.targets[self.training_rows])
        elif settings.output_activation == "tanh":  # off is -1 and on is 1
            self.target_scaling = Scaling.fixed(len(source.outputs), 0.5, 0.5)
        self.training, self.test = self.examples(self.training_rows), self.examples(self.test_rows)

    def _draw(self, settings: Settings, random: RandomState) -> Rows:
        source = self.source
        if isinstance(source, Recipe):
            return source.draw(random, settings.rows, settings.noise)
        if source.use == "repeat":
            rows = np.arange(max(settings.rows, len(source.inputs))) % len(source.inputs)
            return source.inputs[rows], source.targets[rows]
        return source.inputs, source.targets

    def _split(self, share: float, random: RandomState) -> tuple[Integers, Integers]:
        if self.use == "whole":
            return np.arange(self.drawn), np.arange(self.drawn)
        order = random.permutation(self.drawn)
        if self.use != "split" or not self.source.classify:
            count = int(share * self.drawn + 0.5)
            return order[:count], order[count:]
        classes = self.classes_of(self.targets)[order]
        for_training = np.zeros(self.drawn, bool)
        for label in np.unique(classes):  # each class keeps its share, and is trained on
            members = np.flatnonzero(classes == label)
            for_training[members[: max(1, int(share * len(members) + 0.5))]] = True
        return order[for_training], order[~for_training]

    def _add(self, points: tuple[tuple[float, float, int], ...]) -> Integers:
        labels = np.array([[label] for _, _, label in points])
        off = 0.0 if self.source.classify else -1.0
        self.inputs = np.vstack([self.inputs, [point[:2] for point in points]])
        targets = np.where(labels == np.arange(len(self.source.outputs)), 1.0, off)
        self.targets = np.vstack([self.targets, targets])
        return np.arange(self.drawn, len(self.inputs))

    def encode(self, raw: Floats) -> Floats:
        """From inputs in their own units to the activations of the input nodes."""
        return self.scaling.apply(expand(raw, self.features))

    def examples(self, rows: Integers) -> Dataset:
        return Dataset(
            self.encode(self.inputs[rows]), self.target_scaling.apply(self.targets[rows])
        )

    @staticmethod
    def classes_of(outputs: Floats) -> Integers:
        """The winning output of each row, or -1, from outputs in their own units."""
        return winners(np.array(outputs, order="C"), 0.5)

    def are_right(self, outputs: Floats, rows: Integers) -> Flags:
        """Which of `rows` these outputs, in their own units, get right. Accuracy counts these."""
        answers, targets = np.array(outputs, order="C"), self.targets[rows]
        return np.array([is_right(answers, row, targets, row, 0.5) for row in range(len(rows))])

    @cached_property
    def classes(self) -> Integers:
        """The output that should be on in each row, or -1 for none."""
        return np.where(self.targets.max(axis=1) > 0.5, self.classes_of(self.targets), -1)

    def class_name(self, label: int) -> str:
        return self.source.outputs[label] if label >= 0 else self.source.off_name

    def row_number(self, row: int) -> int:
        """What a student calls a row: its place in their own table, counted from 1."""
        numbers = self.source.row_numbers if isinstance(self.source, Table) else None
        return int(numbers[row]) if numbers is not None and row < len(numbers) else row + 1

    @property
    def input_names(self) -> list[str]:
        return feature_names([axis.name for axis in self.source.axes], self.features)

    @property
    def is_truth_table(self) -> bool:
        return self.use in ("repeat", "whole")

    @cached_property
    def guessing(self) -> tuple[float, float]:
        """The test error and accuracy of always giving the training rows' usual answer."""
        error = np.mean((self.test.targets - self.training.targets.mean(axis=0)) ** 2)
        usual = np.bincount(self.classes[self.training_rows] + 1).argmax() - 1
        return float(error), float(np.mean(self.classes[self.test_rows] == usual))

    @cached_property
    def repeated_in_test(self) -> int:
        """How many test rows have an exact twin among the training rows."""
        cells = pd.DataFrame(np.hstack([self.inputs, self.targets]))
        marks = pd.util.hash_pandas_object(cells, index=False).to_numpy()
        return int(np.isin(marks[self.test_rows], marks[self.training_rows]).sum())
