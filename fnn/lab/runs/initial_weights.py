"""From settings to the network at epoch 0."""

import math
from itertools import pairwise

import numpy as np
from numpy.random import RandomState

from fnn.core.activations import ACTIVATIONS
from fnn.core.checks import Floats
from fnn.core.network import Network
from fnn.data.published import printed
from fnn.lab.runs.problem import Problem
from fnn.lab.settings import Settings

_REACH = {"lesson": 2.5, "unit": 1.0, "small": 0.1, "zero": 0.0}


def first_network(settings: Settings, problem: Problem) -> Network:
    sizes = [problem.training.inputs.shape[1], *settings.hidden, len(problem.task.outputs)]
    text = printed(settings.dataset, settings.hidden)
    weights, biases = [], []
    for layer, (before, size) in enumerate(pairwise(sizes), start=1):
        is_output = layer == len(sizes) - 1
        weight, bias = _drawn(settings, layer, before, size, is_output)
        if text and text.weights and text.biases and len(text.weights[0]) == sizes[0]:
            weight, bias = np.array(text.weights[layer - 1]), np.array(text.biases[layer - 1])
        has_bias = settings.bias == "all" or (settings.bias == "output" and is_output)
        weights.append(weight)
        biases.append(bias if has_bias else None)
    return Network(weights, biases, settings.activation, settings.output_activation)


def _drawn(
    settings: Settings, layer: int, before: int, size: int, is_output: bool
) -> tuple[Floats, Floats]:
    rectified = ACTIVATIONS[settings.activation].rectifies and not is_output
    xavier_or_he = math.sqrt(6 / (before if rectified else before + size))
    reach = (_REACH | {"xavier": xavier_or_he})[settings.start_weights]
    # A stream for each layer, so that a layer starts the same whatever its neighbours' sizes.
    random = RandomState([settings.seed, layer, *filter(None, [settings.start])])

    def uniform(*shape: int) -> Floats:
        # Not `random.uniform`, whose multiply and add some processors round only once.
        return -reach + 2 * reach * random.random_sample(shape) + 0.0

    weight = uniform(size, before).T
    if settings.start_weights == "unit":
        return weight, uniform(size)
    return weight, np.full(size, float(settings.start_weights == "lesson"))
