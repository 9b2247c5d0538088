"""The loops over rows: training, scoring, and reading activations."""

import math

import numpy as np

from fnn.core.activations import TANH
from fnn.core.checks import Flags, Floats, Integers
from fnn.core.compiled import compiled
from fnn.core.losses import compare
from fnn.core.optimisers import Rule, add_penalty, update
from fnn.core.propagation import add_gradient, backward, forward
from fnn.core.wiring import Signals, Wiring, blank_signals

Rows = tuple[Floats, Floats]  # inputs [row, input] and targets [row, output]
RUNAWAY = 1e12  # a weight beyond this has diverged; below it every sum is still finite


@compiled
def learn_from(
    wiring: Wiring, weights: Floats, loss: int, rows: Rows, row: int, signals: Signals, into: Floats
) -> None:
    """Backprop for one row: add its gradient `into` the batch's."""
    inputs, targets = rows
    forward(wiring, weights, inputs, row, signals)
    compare(wiring, loss, targets, row, signals)
    backward(wiring, weights, signals)
    add_gradient(wiring, signals, into)


@compiled
def train_epochs(
    wiring: Wiring, weights: Floats, memory: Floats, rule: Rule, rows: Rows, start: int, end: int
) -> int:
    """Train in place from epoch `start` to `end`. Returns the last epoch that did not diverge."""
    signals, gradient = blank_signals(wiring), np.zeros(len(weights))
    row_count = len(rows[0])
    batches = math.ceil(row_count / rule.batch_size)
    for epoch in range(start, end):
        for batch in range(batches):
            first = batch * rule.batch_size
            size = min(rule.batch_size, row_count - first)
            for link in range(len(weights)):
                gradient[link] = 0.0
            for row in range(first, first + size):
                learn_from(wiring, weights, rule.loss, rows, row, signals, gradient)
            if size > 1:
                for link in range(len(weights)):
                    gradient[link] /= size
            if rule.l1 > 0 or rule.l2 > 0:
                add_penalty(wiring, rule, weights, gradient)
            update(rule, weights, gradient, memory, epoch * batches + batch + 1)
        for weight in weights:
            if math.isnan(weight) or abs(weight) >= RUNAWAY:
                return epoch
    return end


@compiled
def score(wiring: Wiring, weights: Floats, rows: Rows) -> tuple[float, float]:
    """The mean squared error over rows and outputs, and the share of rows classed rightly."""
    inputs, targets = rows
    signals, last = blank_signals(wiring), len(wiring.sizes) - 1
    middle = 0.0 if wiring.kinds[last] == TANH else 0.5
    squares, right = 0.0, 0
    for row in range(len(inputs)):
        forward(wiring, weights, inputs, row, signals)
        for node in range(wiring.sizes[last]):
            squares += (targets[row, node] - signals.activation[last, node]) ** 2
        if is_right(signals.activation, last, targets, row, middle):
            right += 1
    return squares / targets.size, right / len(inputs)


@compiled
def is_right(outputs: Floats, answer: int, targets: Floats, row: int, middle: float) -> bool:
    """Whether `outputs[answer]` meets `targets[row]`. A value above `middle` is on.

    Where just one of several outputs should be on, it need only be the highest.
    """
    size = targets.shape[1]
    wanted_on, all_agree = 0, True
    for node in range(size):
        should_be_on = targets[row, node] > middle
        if should_be_on:
            wanted_on += 1
        if should_be_on != (outputs[answer, node] > middle):
            all_agree = False
    if wanted_on == 1:
        return winner(outputs, answer, size, middle) == winner(targets, row, size, middle)
    return all_agree


@compiled
def winner(values: Floats, row: int, size: int, middle: float) -> int:
    """The class that a row of outputs names: the highest, or for a lone output 0 (on) or -1."""
    if size == 1:
        return 0 if values[row, 0] > middle else -1
    best = 0
    for node in range(1, size):
        if values[row, node] > values[row, best]:
            best = node
    return best


@compiled
def winners(outputs: Floats, middle: float) -> Integers:
    classes = np.empty(len(outputs), np.int64)
    for row in range(len(outputs)):
        classes[row] = winner(outputs, row, outputs.shape[1], middle)
    return classes


@compiled
def train_and_watch(
    wiring: Wiring,
    weights: Floats,
    memory: Floats,
    rule: Rule,
    training: Rows,
    test: Rows,
    start: int,
    stops: Integers,
    filmed: Flags,
) -> tuple[int, Floats, Floats]:
    """Train in place, scoring at each stop and copying the weights at those that are filmed.

    One call serves many frames, because each return to Python must queue for the interpreter.
    """
    scores = np.empty((len(stops), 4))
    film = np.empty((np.count_nonzero(filmed), len(weights)))
    epoch, frame = start, 0
    for stop in range(len(stops)):
        epoch = train_epochs(wiring, weights, memory, rule, training, epoch, stops[stop])
        if epoch < stops[stop]:
            break
        scores[stop, 0], scores[stop, 2] = score(wiring, weights, training)
        scores[stop, 1], scores[stop, 3] = score(wiring, weights, test)
        if filmed[stop]:
            for link in range(len(weights)):
                film[frame, link] = weights[link]
            frame += 1
    return epoch, scores, film


@compiled
def survey(wiring: Wiring, film: Floats, inputs: Floats, nodes: Integers) -> Floats:
    """Activations [frame, node, row] of the (layer, index) `nodes` under each frame's weights."""
    signals = blank_signals(wiring)
    seen = np.empty((len(film), len(nodes), len(inputs)))
    for frame in range(len(film)):
        weights = film[frame]
        for row in range(len(inputs)):
            forward(wiring, weights, inputs, row, signals)
            for node in range(len(nodes)):
                seen[frame, node, row] = signals.activation[nodes[node, 0], nodes[node, 1]]
    return seen


@compiled
def trace(wiring: Wiring, weights: Floats, loss: int, rows: Rows) -> tuple[Signals, Floats]:
    """The signals and the gradient that backprop gives for the first row."""
    signals, gradient = blank_signals(wiring), np.zeros(len(weights))
    learn_from(wiring, weights, loss, rows, 0, signals, gradient)
    return signals, gradient
