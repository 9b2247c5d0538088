"""Activations flow forward; errors flow backward. Everything in the app calls these loops."""

from fnn.core.activations import SOFTMAX, activate, slope, softmax
from fnn.core.checks import Floats
from fnn.core.compiled import compiled
from fnn.core.wiring import BIAS, Signals, Wiring


@compiled
def forward(wiring: Wiring, weights: Floats, inputs: Floats, row: int, signals: Signals) -> None:
    """Work out every node's total input and activation, from the inputs to the outputs."""
    sizes, activation = wiring.sizes, signals.activation
    for node in range(sizes[0]):
        activation[0, node] = inputs[row, node]

    for layer in range(1, len(sizes)):
        kind = wiring.kinds[layer]
        for node in range(sizes[layer]):
            first = wiring.first_link[layer, node]
            total = weights[first + BIAS]
            for source in range(sizes[layer - 1]):
                total += weights[first + source] * activation[layer - 1, source]
            signals.total[layer, node] = total
            activation[layer, node] = activate(kind, total) * wiring.is_on[layer, node]
        if kind == SOFTMAX:
            softmax(activation, layer, sizes[layer])


@compiled
def backward(wiring: Wiring, weights: Floats, signals: Signals) -> None:
    """Share the outputs' deltas back through the links, one hidden layer at a time."""
    sizes, delta = wiring.sizes, signals.delta
    for layer in range(len(sizes) - 2, 0, -1):
        for node in range(sizes[layer]):
            error = 0.0
            for receiver in range(sizes[layer + 1]):
                first = wiring.first_link[layer + 1, receiver]
                error += weights[first + node] * delta[layer + 1, receiver]
            signals.error[layer, node] = error
            steepness = slope(wiring.kinds[layer], signals.activation[layer, node])
            delta[layer, node] = error * steepness * wiring.is_on[layer, node]


@compiled
def add_gradient(wiring: Wiring, signals: Signals, gradient: Floats) -> None:
    """A link should grow by the activation at its start times the delta at its end."""
    sizes = wiring.sizes
    for layer in range(1, len(sizes)):
        for node in range(sizes[layer]):
            first, delta = wiring.first_link[layer, node], signals.delta[layer, node]
            if wiring.has_bias[layer]:
                gradient[first + BIAS] -= delta
            for source in range(sizes[layer - 1]):
                gradient[first + source] -= signals.activation[layer - 1, source] * delta
