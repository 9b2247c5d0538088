"""The rows of one run: drawn, split, and turned into what the network sees."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import RandomState

from fnn.core.checks import Flags, Floats, InputError, Integers
from fnn.core.network import Node
from fnn.core.reading import judge, winners
from fnn.data.compact import CompactRows
from fnn.data.dataset import Dataset
from fnn.data.features import Scaling, expand, feature_names, same_everywhere
from fnn.data.sources import Recipe, Table
from fnn.data.tasks import NO_CLASS
from fnn.lab.runs.baselines import linear_outputs
from fnn.lab.settings import Settings

Listed = Floats | CompactRows


def _held_back(settings: Settings) -> Flags:
    """Which added points are test rows: evenly through each class, but never its first."""
    labels = np.array([label for _, _, label in settings.added])
    before = np.array([np.count_nonzero(labels[:n] == label) for n, label in enumerate(labels)])
    share = (1 - settings.training_share) * settings.split_added
    return np.asarray(np.floor((before + 1) * share + 1e-9) > np.floor(before * share + 1e-9))


class Problem:
    """`inputs` and `targets` hold every row in its own units; the splits index into them."""

    def __init__(self, settings: Settings) -> None:
        self.source = source = settings.source
        self.features = settings.features
        self.use, self.task = source.use, source.task
        random = RandomState([settings.seed, 0, settings.sample])
        self.inputs, self.targets = self._draw(settings, random)
        self.drawn = len(self.inputs)
        training, test = self._split(settings.training_share, random)
        self.validation_rows = test[:0]
        if settings.validation_share and self.use != "whole":
            share = settings.validation_share / (1 - settings.training_share)
            self.validation_rows, test = self._divided(test, share, least=0)
        if settings.added:
            added = self._add(settings.added)
            is_test = _held_back(settings) & (self.use != "whole")
            training, test = np.append(training, added[~is_test]), np.append(test, added[is_test])
            if settings.split_added:  # a stroke is all of one class, which would drag the weights
                training = random.permutation(training)
        self.training_rows = training[~np.isin(training, settings.removed)]
        self.test_rows = test[~np.isin(test, settings.removed)]
        for name, rows in (("training", self.training_rows), ("test", self.test_rows)):
            if self.drawn and not len(rows):
                raise InputError(f"That leaves no {name} rows. Use more rows or another share.")
        self.is_empty = not len(self.training_rows)  # a blank map, before anything is drawn
        self.has_test_rows = self.use != "whole" and len(self.test_rows) > 0
        if not len(self.test_rows):
            self.test_rows = self.training_rows
        self.scaling = Scaling.fixed(len(self.input_names))
        if settings.scale and not self.is_empty:
            self.scaling = Scaling.fitted(expand(self.inputs[self.training_rows], self.features))
        measured = self.targets[self.training_rows] if self.use == "split" else None
        self.target_scaling = self.task.scaling(measured, settings.output_activation)
        self.output_range = self.task.output_range(measured)
        self._is_unscaled = not (settings.scale or self.target_scaling.centre.any())
        self.training, self.test = self.examples(self.training_rows), self.examples(self.test_rows)

    def _draw(self, settings: Settings, random: RandomState) -> tuple[Listed, Listed]:
        source = self.source
        if isinstance(source, Recipe):
            inputs, targets = source.draw(random, settings.rows, settings.noise)
            return same_everywhere(inputs), same_everywhere(targets)
        if source.use == "repeat":
            rows = np.arange(max(settings.rows, len(source.inputs))) % len(source.inputs)
            return source.inputs[rows], source.targets[rows]
        return source.inputs, source.targets

    def _split(self, share: float, random: RandomState) -> tuple[Integers, Integers]:
        if self.use == "whole":
            return np.arange(self.drawn), np.arange(self.drawn)
        if self.source.picture_side:  # they come shuffled, so the seed need only cut the pack
            classes = len(self.task.outputs)
            cut = classes * random.randint(max(self.drawn // classes, 1))
            return self._divided(np.roll(np.arange(self.drawn), cut), share, least=1)
        return self._divided(random.permutation(self.drawn), share, least=self.use == "split")

    def _divided(self, order: Integers, share: float, least: int) -> tuple[Integers, Integers]:
        """Each class of a table keeps its share, with at least so many rows in the first part."""
        is_table = self.use == "split"
        strata = self.task.strata(self.targets[:])[order] if is_table else np.zeros(len(order))
        is_first = np.zeros(len(order), bool)
        for stratum in np.unique(strata):
            members = np.flatnonzero(strata == stratum)
            is_first[members[: max(least, int(share * len(members) + 0.5))]] = True
        return order[is_first], order[~is_first]

    def _add(self, points: tuple[tuple[float, float, int], ...]) -> Integers:
        labels = np.array([label for _, _, label in points])
        places, width = np.array(points)[:, :2], len(self.source.axes)
        targets = self.task.drawn_targets(labels) if width == 2 else places[:, 1:]
        self.inputs = np.vstack([self.inputs[:], places[:, :width]])
        self.targets = np.vstack([self.targets[:], targets])
        return np.arange(self.drawn, len(self.inputs))

    def encode(self, raw: Floats) -> Floats:
        """From inputs in their own units to the activations of the input nodes."""
        return self.scaling.apply(expand(raw, self.features))

    def examples(self, rows: Integers) -> Dataset:
        if not len(rows):  # the core needs some row; this one is never shown or trained on
            return Dataset(self.encode(self.grid(2)), np.zeros((4, len(self.task.outputs))))
        source, stretch = self.source, slice(rows[0], rows[0] + len(rows))
        if (
            isinstance(source, Table)
            and source.picture_side
            and self._is_unscaled
            and (np.diff(rows) % self.drawn == 1).all()
        ):
            inputs, targets = source.shared_rows  # or a class of sixty would hold sixty copies
            return Dataset.sharing(inputs[stretch], targets[stretch])
        return Dataset(
            self.encode(self.inputs[rows]), self.target_scaling.apply(self.targets[rows])
        )

    def in_own_units(self, node: Node, sizes: Sequence[int], activation: Any) -> Any:
        """What an input node's activation stands for, or that of an output which is a number."""
        layer, index = node
        if layer and (layer < len(sizes) - 1 or self.task.classes):
            return activation
        centre, spread = self.target_scaling if layer else self.scaling
        return activation * spread[index] + centre[index]

    @cached_property
    def rarest_class(self) -> int:
        """In the training rows. Of two that are nearly equal, it is the one that is on."""
        labels, classes = list(self.task.classes) or [0], self.classes[self.training_rows]
        counts = [
            np.count_nonzero(classes == label) * (1.2 if label < 0 else 1) for label in labels
        ]
        return labels[int(np.argmin(counts))]

    @property
    def rarest_name(self) -> str:
        """A bare "yes" would not say what it is."""
        name, source = self.task.class_name(self.rarest_class), self.source
        return (
            source.target_name
            if isinstance(source, Table) and name.casefold() in ("yes", "true")
            else name
        )

    def places(self, rows: Integers) -> Floats:
        """Where rows lie on a plot: at their two inputs, or at their one input and its target."""
        return np.hstack([self.inputs[rows], self.targets[rows]])[:, :2]

    def are_right(self, outputs: Floats, rows: Integers, cutoff: float = 0.5) -> Flags:
        """Which of `rows` these outputs, in their own units, get right. Accuracy counts these."""
        targets = self.targets[rows]
        right = np.empty(len(rows), bool)
        judge(np.array(outputs, order="C"), targets, cutoff, right)
        return right

    @cached_property
    def classes(self) -> Integers:
        """The output that should be on in each row, or NO_CLASS."""
        targets = self.targets[:]
        return np.where(targets.max(axis=1) > 0.5, winners(targets), NO_CLASS)

    def row_number(self, row: int) -> int:
        """What a student calls a row: its place in their own table, counted from 1."""
        numbers = self.source.row_numbers if isinstance(self.source, Table) else None
        return int(numbers[row]) if numbers is not None and row < len(numbers) else row + 1

    @property
    def input_names(self) -> list[str]:
        return feature_names([axis.name for axis in self.source.axes], self.features)

    @property
    def is_truth_table(self) -> bool:
        return self.use in ("repeat", "whole") and bool(self.task.classes)

    def map_range(self, axis: int) -> tuple[float, float]:
        """An input's range, with room round the edge where the data reaches it."""
        _, low, high, _ = self.source.axes[axis]
        margin = (high - low) * {"draw": 0.0, "split": 0.04, "repeat": 0.1, "whole": 0.1}[self.use]
        return low - margin, high + margin

    def grid(
        self, size: int, axes: Sequence[int] = (0, 1), position: Sequence[float] = ()
    ) -> Floats:
        """Inputs for a square picture over `axes`, row by row from its top left corner.

        The other inputs are held at `position`, or else at their middles.
        """
        position = position or [axis.middle for axis in self.source.axes]
        points = np.tile(np.array(position), (size, size, 1))
        points[:, :, axes[0]] = np.linspace(*self.map_range(axes[0]), size)
        for axis in axes[1 : len(position)]:
            points[:, :, axis] = np.linspace(*self.map_range(axis), size)[::-1, np.newaxis]
        return points.reshape(size * size, -1)

    @property
    def guessed_outputs(self) -> Floats:
        """The training rows' usual answer, for each test row, in their own units."""
        targets = self.targets[self.training_rows]
        usual = targets.mean(axis=0)
        if self.task.classes:
            labels = self.classes[self.training_rows]
            usual = targets[np.argmax(labels == np.bincount(labels + 1).argmax() - 1)]
        return np.broadcast_to(usual, (len(self.test), len(usual)))

    @cached_property
    def guessing_error(self) -> float:
        """The test error of always giving the training rows' mean."""
        return float(np.mean((self.test.targets - self.training.targets.mean(axis=0)) ** 2))

    @cached_property
    def linear_outputs(self) -> Floats:
        """What a linear model answers for the test rows, in their own units."""
        targets, classify = self.targets[self.training_rows], bool(self.task.classes)
        return linear_outputs(self.training.inputs, targets, self.test.inputs, classify)

    @cached_property
    def seen_range(self) -> Floats:
        """[lowest or highest, input] over the training rows."""
        seen = (self.inputs[self.training_rows, axis] for axis in range(self.inputs.shape[1]))
        return np.array([(values.min(), values.max()) for values in seen]).T

    @cached_property
    def repeated_in_test(self) -> int:
        """How many test rows have an exact twin among the training rows."""
        marks = np.zeros(len(self.inputs), np.uint64)
        for rows in (self.inputs, self.targets):
            for place in range(rows.shape[1]):
                marks = marks * np.uint64(1_000_003) + pd.util.hash_array(rows[:, place])
        return int(np.isin(marks[self.test_rows], marks[self.training_rows]).sum())
