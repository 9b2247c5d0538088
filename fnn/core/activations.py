"""What a node does with its total input, and how steeply that changes.

To add an activation, write its function and its slope, and give it a row at the end of the table.
A slope is worked out from the activation that the function gave, not from the total.
"""

from collections.abc import Callable
from typing import NamedTuple

from fnn.core.checks import Floats
from fnn.core.compiled import by_number, compiled
from fnn.core.exponential import exp


@compiled
def sigmoid(total: float) -> float:
    return 1 / (1 + exp(-total))


@compiled
def sigmoid_slope(activation: float) -> float:
    return activation * (1 - activation)


@compiled
def tanh(total: float) -> float:
    return 2 * sigmoid(2 * total) - 1  # a sigmoid, stretched to run from -1 to 1


@compiled
def tanh_slope(activation: float) -> float:
    return 1 - activation * activation


@compiled
def relu(total: float) -> float:
    return max(total, 0.0)


@compiled
def relu_slope(activation: float) -> float:
    return 1.0 if activation > 0 else 0.0


@compiled
def leaky_relu(total: float) -> float:
    return max(total, 0.01 * total)


@compiled
def leaky_relu_slope(activation: float) -> float:
    return 1.0 if activation > 0 else 0.01


@compiled
def linear(total: float) -> float:
    return total


@compiled
def linear_slope(activation: float) -> float:
    return 1.0


@compiled
def step(total: float) -> float:
    return 1.0 if total > 0 else 0.0 if total < 0 else 0.5


@compiled
def step_slope(activation: float) -> float:
    return 0.0


@compiled
def softmax(activation: Floats, layer: int, size: int) -> None:
    """Turn a layer's totals, in place, into shares that add up to 1."""
    largest = activation[layer, 0]
    for node in range(size):
        largest = max(largest, activation[layer, node])
    whole = 0.0
    for node in range(size):
        activation[layer, node] = exp(activation[layer, node] - largest)
        whole += activation[layer, node]
    for node in range(size):
        activation[layer, node] /= whole


class Activation(NamedTuple):
    """All that the app knows of an activation. Nothing else looks at its name."""

    label: str  # as in the middle of a sentence
    function: Callable[[float], float]
    slope: Callable[[float], float]
    function_words: str  # with {total}, or {minus_total}, for a worked step
    slope_words: str  # with {activation}, or {slope} for the value itself
    code: str  # the same in NumPy, for the exported script
    colours: tuple[float, float]  # the activations that show as full blue and full orange
    levels_off: bool  # at those two, so that it never passes them
    rectifies: bool  # it silences negative totals, and so wants larger starting weights (He)
    hidden: bool  # hidden nodes may use it
    off_and_on: tuple[float, float] | None  # the targets for a class, if outputs may use it


# fmt: off
ACTIVATIONS = {
    "sigmoid": Activation(
        "sigmoid", sigmoid, sigmoid_slope,
        "sigmoid({total}) = 1 / (1 + exp({minus_total}))", "{activation} × (1 − {activation})",
        "1 / (1 + np.exp(np.minimum(-total, 700)))",
        colours=(0, 1), levels_off=True, rectifies=False, hidden=True, off_and_on=(0, 1)),
    "tanh": Activation(
        "tanh", tanh, tanh_slope,
        "tanh({total})", "(1 − {activation} × {activation})",
        "np.tanh(total)",
        colours=(-1, 1), levels_off=True, rectifies=False, hidden=True, off_and_on=(-1, 1)),
    "relu": Activation(
        "ReLU", relu, relu_slope,
        "ReLU({total}) = max({total}, 0)", "{slope}",
        "np.maximum(total, 0)",
        colours=(0, 3), levels_off=False, rectifies=True, hidden=True, off_and_on=None),
    "leaky_relu": Activation(
        "leaky ReLU", leaky_relu, leaky_relu_slope,
        "leaky ReLU({total}) = max({total}, 0.01 × {total})", "{slope}",
        "np.maximum(total, 0.01 * total)",
        colours=(0, 3), levels_off=False, rectifies=True, hidden=True, off_and_on=None),
    "linear": Activation(
        "linear", linear, linear_slope,
        "{total}", "{slope}",
        "total",
        colours=(-3, 3), levels_off=False, rectifies=False, hidden=True, off_and_on=(0, 1)),
    # Each node passes its total on, and `softmax` then shares the layer out.
    "softmax": Activation(
        "softmax", linear, linear_slope,
        "exp({total}) / ({exps})", "{slope}",
        "np.exp(total - np.logaddexp.reduce(total, axis=1, keepdims=True))",
        colours=(0, 1), levels_off=True, rectifies=False, hidden=False, off_and_on=(0, 1)),
    "step": Activation(
        "step", step, step_slope,
        "step({total}) = ({total} > 0)", "{slope}",
        "np.heaviside(total, 0.5)",
        colours=(0, 1), levels_off=True, rectifies=False, hidden=True, off_and_on=(0, 1)),
}
# fmt: on

HIDDEN = [name for name, row in ACTIVATIONS.items() if row.hidden]
OUTPUT = [name for name, row in ACTIVATIONS.items() if row.off_and_on]

# Compiled code knows an activation by its row's number.
NUMBERS = {name: number for number, name in enumerate(ACTIVATIONS)}
SOFTMAX = NUMBERS["softmax"]
activate = by_number([row.function for row in ACTIVATIONS.values()])
slope = by_number([row.slope for row in ACTIVATIONS.values()])
