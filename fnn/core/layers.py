"""A network as the compiled loops hold it. Layer 0 is the inputs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fnn.core.checks import Flags, Floats, Integers


class Shape(NamedTuple):
    """All of a network that training leaves alone."""

    sizes: Integers  # [layer] how many nodes it has
    function: Integers  # [layer] the number of its activation
    has_bias: Flags  # [layer]
    is_on: Flags  # [layer, node]
    places: Integers  # where each of a network's `values` lies in `Weights.together`


class Weights(NamedTuple):
    """Every layer has room for the widest. What is left over stays 0."""

    weight: Floats  # [layer, source, node] from `source` in the layer before, to `node` in this
    bias: Floats  # [layer, node]
    together: Floats  # the same numbers in one row: the biases, and then the weights


class Signals(NamedTuple):
    """What one row of data leaves at each node."""

    total: Floats  # [layer, node] bias + weighted sum of the layer before
    activation: Floats  # [layer, node] what the node passes on
    error: Floats  # [layer, node] how much higher the activation should have been
    delta: Floats  # [layer, node] how much higher the total should have been
    senders: NDArray[np.uint32]  # [layer, n] the nodes whose activation is not 0
    sender_count: Integers  # [layer]


def blank_weights(sizes: Sequence[int] | Integers) -> Weights:
    layers, sources, nodes = len(sizes), max(sizes[:-1]), max(sizes[1:])
    together = np.zeros(layers * nodes * (1 + sources))
    bias, weight = together[: layers * nodes], together[layers * nodes :]
    return Weights(weight.reshape(layers, sources, nodes), bias.reshape(layers, nodes), together)


def blank_signals(shape: Shape) -> Signals:
    size = shape.is_on.shape
    total, activation, error, delta = np.zeros((4, *size))
    senders, counts = np.zeros(size, np.uint32), np.zeros(len(shape.sizes), np.int64)
    return Signals(total, activation, error, delta, senders, counts)


def shape_of(sizes: Sequence[int], function: Sequence[int], has_bias: Sequence[bool]) -> Shape:
    weight, bias, together = blank_weights(sizes)
    together[:] = np.arange(len(together))
    places = [
        np.vstack([bias[layer], weight[layer, : sizes[layer - 1]]])[:, : sizes[layer]].T.ravel()
        for layer in range(1, len(sizes))
    ]
    return Shape(
        np.array(sizes, np.int64),
        np.array(function, np.int64),
        np.array(has_bias),
        np.ones((len(sizes), max(sizes)), bool),
        np.concatenate(places).astype(np.int64),
    )


def laid_out(shape: Shape, values: Floats) -> Weights:
    weights = blank_weights(shape.sizes)
    weights.together[shape.places] = values
    return weights
