"""Forward passes that only look: scores, and the activations that the pictures show."""

import numpy as np

from fnn.core.checks import Flags, Floats, Integers, Rows
from fnn.core.compiled import compiled, entry_point
from fnn.core.layers import Shape, Signals, Weights
from fnn.core.propagation import forward


@entry_point
def score(
    shape: Shape, weights: Weights, signals: Signals, rows: Rows, middle: float
) -> tuple[float, float]:
    """The mean squared error over rows and outputs, and the share of rows classed rightly."""
    inputs, targets = rows
    last = len(shape.sizes) - 1
    squares, right = 0.0, 0
    for row in range(len(inputs)):
        forward(shape, weights, inputs, row, signals)
        for node in range(shape.sizes[last]):
            miss = targets[row, node] - signals.activation[last, node]
            squares += miss * miss
        right += is_right(signals.activation, last, targets, row, middle)
    return squares / targets.size, right / len(inputs)


@compiled
def is_right(outputs: Floats, answer: int, targets: Floats, row: int, middle: float) -> bool:
    """Whether `outputs[answer]` meets `targets[row]`. Above `middle` is on, and below it off.

    Where just one of several outputs should be on, it need only be higher than the others.
    An output that sits on the fence is never right.
    """
    size = targets.shape[1]
    wanted_on, wanted, all_agree = 0, 0, True
    for node in range(size):
        if targets[row, node] > middle:
            wanted_on, wanted = wanted_on + 1, node
            all_agree &= outputs[answer, node] > middle
        else:
            all_agree &= outputs[answer, node] < middle
    if wanted_on != 1 or size == 1:
        return all_agree
    beaten = 0
    for node in range(size):
        beaten += outputs[answer, node] < outputs[answer, wanted]
    return bool(beaten == size - 1)


@entry_point
def judge(outputs: Floats, targets: Floats, middle: float, right: Flags) -> None:
    for row in range(len(right)):
        right[row] = is_right(outputs, row, targets, row, middle)


def winners(outputs: Floats, middle: float = 0.5) -> Integers:
    """The class that each row names: its highest output, or for a lone output 0 (on) or -1."""
    if outputs.shape[1] == 1:
        return np.where(outputs[:, 0] > middle, 0, -1)
    return np.asarray(outputs.argmax(axis=1))


@entry_point
def read_nodes(
    shape: Shape,
    snapshots: Floats,
    inputs: Floats,
    nodes: Integers,
    weights: Weights,
    signals: Signals,
    seen: Floats,
) -> None:
    """Fill `seen` [snapshot, node, row] with the activations of the (layer, index) `nodes`."""
    for snapshot in range(len(snapshots)):
        for link in range(len(shape.places)):
            weights.together[shape.places[link]] = snapshots[snapshot, link]
        for row in range(len(inputs)):
            forward(shape, weights, inputs, row, signals)
            for node in range(len(nodes)):
                seen[snapshot, node, row] = signals.activation[nodes[node, 0], nodes[node, 1]]
