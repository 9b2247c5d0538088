"""The training loop."""

import math
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Floats, Rows
from fnn.core.compiled import compiled, entry_point
from fnn.core.exponential import power
from fnn.core.layers import Shape, Signals, Weights, blank_signals, blank_weights, laid_out
from fnn.core.optimisers import (
    ADAM,
    ADAM_MEAN_DECAY,
    ADAM_SQUARE_DECAY,
    SGD,
    Rule,
    follow_pushes,
    settled,
)
from fnn.core.propagation import backward, forward, output_deltas, update, weigh

RUNAWAY = 1e12  # a weight beyond this has diverged; below it every sum is still finite


class Learner(NamedTuple):
    """A network in training. The loops change its arrays in place."""

    shape: Shape
    rule: Rule
    weights: Weights
    pushes: Weights
    memory: Floats  # the optimiser's, laid out as `weights.together`
    signals: Signals  # of the last row

    @property
    def values(self) -> Floats:
        return self.weights.together[self.shape.places]

    @property
    def remembered(self) -> Floats:
        """The memory, in the order of `values`."""
        return self.memory.take(self.shape.places, axis=1)


def learner_for(shape: Shape, rule: Rule, values: Floats, remembered: Floats) -> Learner:
    weights = laid_out(shape, values)
    memory = np.zeros((len(remembered), len(weights.together)))
    memory[:, shape.places] = remembered
    return Learner(shape, rule, weights, blank_weights(shape.sizes), memory, blank_signals(shape))


@compiled
def learn(learner: Learner, rows: Rows, batch: range, changes: Weights, rate: float) -> None:
    """Backprop for each row of a batch. What each asks of the weights is added to `changes`."""
    shape, rule, weights, _, _, signals = learner
    inputs, targets = rows
    for row in batch:
        forward(shape, weights, inputs, row, signals)
        output_deltas(shape, rule.loss, targets, row, signals)
        if rule.rare_weight != 1:
            weigh(shape, rule.rare_class, rule.rare_weight, targets, row, signals)
        backward(shape, weights, signals)
        update(shape, changes, rate, signals)


@entry_point
def train_epochs(learner: Learner, rows: Rows, start: int, end: int) -> int:
    """Train from epoch `start` to `end`. Returns the last epoch that did not diverge."""
    shape, rule, weights, pushes, memory, _ = learner
    row_count = len(rows[0])
    batches = math.ceil(row_count / rule.batch_size)
    # Plain descent, a row at a time, has no pushes to gather: each row moves the weights itself.
    at_once = rule.optimiser == SGD and rule.batch_size == 1 and rule.l1 == 0 and rule.l2 == 0
    for epoch in range(start, end):
        # Adam's running means start at 0. These shares of them are still missing.
        mean_gap = power(ADAM_MEAN_DECAY, epoch * batches)
        square_gap = power(ADAM_SQUARE_DECAY, epoch * batches)
        if at_once:
            learn(learner, rows, range(row_count), weights, rule.learning_rate)
        for first in range(0, 0 if at_once else row_count, rule.batch_size):
            batch = range(first, min(first + rule.batch_size, row_count))
            learn(learner, rows, batch, pushes, 1 / len(batch))
            rate = rule.learning_rate
            if rule.optimiser == ADAM:
                mean_gap = settled(mean_gap * ADAM_MEAN_DECAY)
                square_gap = settled(square_gap * ADAM_SQUARE_DECAY)
                rate *= math.sqrt(1 - square_gap) / (1 - mean_gap)
            follow_pushes(shape, rule, rate, weights, pushes, memory)
        for place in shape.places:
            if not abs(weights.together[place]) < RUNAWAY:
                return epoch
    return end
