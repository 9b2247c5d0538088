"""What a node does with its total input, and how steeply that changes."""

import math

from fnn.core.checks import Floats
from fnn.core.compiled import compiled

SIGMOID, TANH, RELU, LEAKY_RELU, LINEAR, SOFTMAX = range(6)
HIDDEN = {
    "sigmoid": SIGMOID,
    "tanh": TANH,
    "relu": RELU,
    "leaky_relu": LEAKY_RELU,
    "linear": LINEAR,
}
OUTPUT = {"sigmoid": SIGMOID, "tanh": TANH, "linear": LINEAR, "softmax": SOFTMAX}
LEAK = 0.01


@compiled
def sigmoid(total: float) -> float:
    return 1.0 / (1.0 + math.exp(min(-total, 700.0)))  # exp overflows soon after 700


@compiled
def activate(kind: int, total: float) -> float:
    if kind == SIGMOID:
        return sigmoid(total)
    if kind == TANH:
        return 2.0 * sigmoid(2.0 * total) - 1.0  # a sigmoid, stretched to run from -1 to 1
    if kind == RELU:
        return max(total, 0.0)
    if kind == LEAKY_RELU:
        return max(total, LEAK * total)
    return total


@compiled
def slope(kind: int, activation: float) -> float:
    """The derivative of `activate`, from the activation that it gave."""
    if kind == SIGMOID:
        return activation * (1.0 - activation)
    if kind == TANH:
        return 1.0 - activation * activation
    if kind == RELU:
        return 1.0 if activation > 0.0 else 0.0
    if kind == LEAKY_RELU:
        return 1.0 if activation > 0.0 else LEAK
    return 1.0


@compiled
def softmax(activation: Floats, layer: int, size: int) -> None:
    """Turn a layer's totals, in place, into shares that add up to 1."""
    largest = activation[layer, 0]
    for node in range(size):
        largest = max(largest, activation[layer, node])
    whole = 0.0
    for node in range(size):
        activation[layer, node] = math.exp(activation[layer, node] - largest)
        whole += activation[layer, node]
    for node in range(size):
        activation[layer, node] /= whole
