"""What a run remembers of its past, in a space that grows only with the logarithm of its length."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Flags, Floats, Integers

SIGNIFICANT_BITS = 12  # every epoch is scored up to 4,096, every second up to 8,192, and so on
MOST_CHECKPOINTS = 128
CHECKPOINT_BYTES = 2_000_000
LEAST_WORK_SAVED = 2_000_000  # by a checkpoint, in updates of one weight; a row costs 30 more


class Scores(NamedTuple):
    training_error: float
    test_error: float
    training_accuracy: float
    test_accuracy: float


class State(NamedTuple):
    """All that training needs in order to go on."""

    epoch: int
    weights: Floats
    memory: Floats


def is_scored(epochs: Integers) -> Flags:
    _, bits = np.frexp(epochs)
    every = 2 ** np.maximum(bits - SIGNIFICANT_BITS, 0)
    return np.asarray(epochs % every == 0)


def checkpoint_gap(state: State, furthest: int, rows: int) -> int:
    """A power of two, so that a longer run keeps a subset of the same checkpoints."""
    room = min(MOST_CHECKPOINTS, CHECKPOINT_BYTES // (state.weights.nbytes + state.memory.nbytes))
    not_worth_keeping = LEAST_WORK_SAVED / rows / (len(state.weights) + 30)
    return 1 << int(max(furthest / room, not_worth_keeping)).bit_length()


def spaced(states: Iterable[State], gap: int) -> tuple[State, ...]:
    """The earliest state in each stretch of `gap` epochs. Of two at one epoch, the last counts."""
    by_epoch = {state.epoch: state for state in states}
    kept: dict[int, State] = {}
    for epoch in sorted(by_epoch):
        kept.setdefault(epoch // gap, by_epoch[epoch])
    return tuple(kept.values())


@dataclass(frozen=True, eq=False)
class History:
    epochs: Integers
    scores: Floats  # [row, field of Scores]

    @property
    def training_error(self) -> Floats:
        return self.scores[:, Scores._fields.index("training_error")]

    @property
    def test_error(self) -> Floats:
        return self.scores[:, Scores._fields.index("test_error")]

    def row(self, number: int) -> Scores:
        return Scores(*self.scores[number].tolist())

    @property
    def best_test_epoch(self) -> int:
        return int(self.epochs[self.test_error.argmin()])

    @property
    def has_gaps(self) -> bool:
        """Whether it has been thinned, and lacks an epoch that training would have scored."""
        return bool(is_scored(self.epochs).sum() < is_scored(np.arange(self.epochs[-1] + 1)).sum())

    def until(self, epoch: int) -> "History":
        count = np.searchsorted(self.epochs, epoch, side="right")
        return History(self.epochs[:count], self.scores[:count])

    def joined(self, *others: "History") -> "History":
        """Where an epoch is in several, the last one counts."""
        parts: list[History] = [*reversed(others), self]
        epochs = np.concatenate([part.epochs for part in parts])
        scores = np.concatenate([part.scores for part in parts])
        _, rows = np.unique(epochs, return_index=True)
        return History(epochs[rows], scores[rows])

    def thinned(self, most: int) -> "History":
        """About `most` rows: evenly spread, with the steep start and the extremes."""
        if len(self.epochs) <= most:
            return self
        last = self.epochs[-1]
        wanted = [np.linspace(0, last, most * 3 // 4), np.geomspace(1, last, most // 4).round()]
        rows = np.searchsorted(self.epochs, np.concatenate(wanted).clip(max=last))
        rows = np.union1d(rows, [self.test_error.argmin(), self.training_error.argmax()])
        return History(self.epochs[rows], self.scores[rows])


@dataclass(frozen=True, eq=False)
class Snapshots(History):
    """The run at the epochs that frames will show."""

    weights: Floats  # [row, link] as `Network.values`

    def only(self, rows: Flags | Integers) -> "Snapshots":
        return Snapshots(self.epochs[rows], self.scores[rows], self.weights[rows])

    @staticmethod
    def end_to_end(parts: Sequence["Snapshots"]) -> "Snapshots":
        return Snapshots(
            np.concatenate([part.epochs for part in parts]),
            np.concatenate([part.scores for part in parts]),
            np.concatenate([part.weights for part in parts]),
        )
