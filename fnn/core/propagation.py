"""Backprop for one row, in four steps. Everything in the app calls these loops."""

import numpy as np

from fnn.core.activations import SOFTMAX, activate, slope, softmax
from fnn.core.checks import Floats
from fnn.core.compiled import compiled
from fnn.core.layers import Shape, Signals, Weights
from fnn.core.losses import CROSS_ENTROPY, PERCEPTRON, SQUARED

WIDE = 4  # from so many nodes it is quicker to go source by source; the numbers are the same


@compiled
def forward(shape: Shape, weights: Weights, inputs: Floats, row: int, signals: Signals) -> None:
    """Work out every node's total input and activation, from the inputs to the outputs."""
    sizes, total, activation = shape.sizes, signals.total, signals.activation
    for node in range(sizes[0]):
        activation[0, node] = inputs[row, node]

    for layer in range(1, len(sizes)):
        list_senders(shape, layer - 1, signals)
        add_up(shape, weights, layer, signals)
        for node in range(sizes[layer]):
            if shape.is_on[layer, node]:
                activation[layer, node] = activate(shape.function[layer], total[layer, node])
        if shape.function[layer] == SOFTMAX:
            softmax(activation, layer, sizes[layer])


@compiled
def add_up(shape: Shape, weights: Weights, layer: int, signals: Signals) -> None:
    """A node's total is its bias, plus each weight × the activation at that weight's start."""
    size, weight, activation = shape.sizes[layer], weights.weight, signals.activation
    if size < WIDE:  # node by node
        for node in range(size):
            total = weights.bias[layer, node]
            for n in range(signals.sender_count[layer - 1]):
                source = signals.senders[layer - 1, n]
                total += weight[layer, source, node] * activation[layer - 1, source]
            signals.total[layer, node] = total
    else:
        for node in range(size):
            signals.total[layer, node] = weights.bias[layer, node]
        for n in range(signals.sender_count[layer - 1]):
            source = signals.senders[layer - 1, n]
            sent = activation[layer - 1, source]
            for node in range(size):
                signals.total[layer, node] += weight[layer, source, node] * sent


@compiled
def output_deltas(shape: Shape, loss: int, targets: Floats, row: int, signals: Signals) -> None:
    """An output's error is its target minus its activation. Its delta is error × slope."""
    activation, error, delta = signals.activation, signals.error, signals.delta
    last = len(shape.sizes) - 1
    for node in range(shape.sizes[last]):
        error[last, node] = targets[row, node] - activation[last, node]
        delta[last, node] = error[last, node] * slope(shape.function[last], activation[last, node])
    if loss != SQUARED or shape.function[last] == SOFTMAX:
        _other_deltas(shape, loss, signals)


@compiled
def backward(shape: Shape, weights: Weights, signals: Signals) -> None:
    """A hidden node's error is its share of the deltas ahead. Its delta is error × slope."""
    sizes, weight = shape.sizes, weights.weight
    activation, delta = signals.activation, signals.delta
    for layer in range(len(sizes) - 2, 0, -1):  # from the last hidden layer back to the first
        for node in range(sizes[layer]):
            error = 0.0
            for ahead in range(sizes[layer + 1]):
                error += weight[layer + 1, node, ahead] * delta[layer + 1, ahead]
            signals.error[layer, node] = error
            if shape.is_on[layer, node]:
                delta[layer, node] = error * slope(shape.function[layer], activation[layer, node])


@compiled
def update(shape: Shape, weights: Weights, rate: float, signals: Signals) -> None:
    """Each weight grows by rate × the activation at its start × the delta at its end."""
    sizes, weight, bias = shape.sizes, weights.weight, weights.bias
    activation, delta = signals.activation, signals.delta
    for layer in range(1, len(sizes)):
        if shape.has_bias[layer]:
            for node in range(sizes[layer]):
                bias[layer, node] += rate * delta[layer, node]
        if sizes[layer] < WIDE:  # node by node
            for node in range(sizes[layer]):
                step = rate * delta[layer, node]
                for n in range(signals.sender_count[layer - 1]):
                    source = signals.senders[layer - 1, n]
                    weight[layer, source, node] += step * activation[layer - 1, source]
        else:
            for n in range(signals.sender_count[layer - 1]):
                source = signals.senders[layer - 1, n]
                sent = activation[layer - 1, source]
                for node in range(sizes[layer]):
                    weight[layer, source, node] += rate * delta[layer, node] * sent


@compiled
def list_senders(shape: Shape, layer: int, signals: Signals) -> None:
    """An activation of 0 adds nothing to any sum, so the loops visit only the other nodes."""
    count = 0
    for node in range(shape.sizes[layer]):
        signals.senders[layer, count] = node
        count += signals.activation[layer, node] != 0  # quicker than an `if`
    signals.sender_count[layer] = count


@compiled
def _other_deltas(shape: Shape, loss: int, signals: Signals) -> None:
    activation, error, delta = signals.activation, signals.error, signals.delta
    last = len(shape.sizes) - 1
    shared_error = 0.0
    for node in range(shape.sizes[last]):
        shared_error += error[last, node] * activation[last, node]
    for node in range(shape.sizes[last]):
        if loss == CROSS_ENTROPY:  # its logarithm cancels the slope
            delta[last, node] = error[last, node]
        elif loss == PERCEPTRON:  # Rosenblatt's rule: towards a missed row, or away from it
            delta[last, node] = np.sign(error[last, node])
        else:  # one of softmax's shares can only rise as the others fall
            delta[last, node] = (error[last, node] - shared_error) * activation[last, node]


@compiled
def weigh(
    shape: Shape, label: int, times: float, targets: Floats, row: int, signals: Signals
) -> None:
    """A row of the class `label` counts so many times. Class -1 is that of a lone output off."""
    if (targets[row, max(label, 0)] > 0.5) == (label >= 0):
        for node in range(shape.sizes[-1]):
            signals.delta[len(shape.sizes) - 1, node] *= times
