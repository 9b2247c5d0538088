"""From settings to the network at epoch 0, and to the rule that trains it."""

import math
from itertools import pairwise

import numpy as np
from numpy.random import RandomState

from fnn.core.losses import LOSSES
from fnn.core.network import Network
from fnn.core.optimisers import OPTIMISERS, Rule
from fnn.lab.problem import Problem
from fnn.lab.settings import Settings

_REACH = {"lesson": 2.5, "unit": 1.0, "small": 0.1, "zero": 0.0}


def first_network(settings: Settings, problem: Problem) -> Network:
    sizes = [problem.training.inputs.shape[1], *settings.hidden, len(problem.source.outputs)]
    weights, biases = [], []
    for layer, (before, size) in enumerate(pairwise(sizes), start=1):
        is_output = layer == len(sizes) - 1
        rectified = "relu" in settings.activation and not is_output
        xavier_or_he = math.sqrt(6 / (before if rectified else before + size))
        reach = _REACH.get(settings.start_weights, xavier_or_he)
        # A stream for each layer, so that a layer starts the same whatever its neighbours' sizes.
        random = RandomState([settings.seed, layer])
        weights.append(random.uniform(-reach, reach, (size, before)).T + 0.0)
        bias = np.full(size, float(settings.start_weights == "lesson"))
        if settings.start_weights == "unit":
            bias = random.uniform(-reach, reach, size)
        has_bias = settings.bias == "all" or (settings.bias == "output" and is_output)
        biases.append(bias if has_bias else None)
    return Network(weights, biases, settings.activation, settings.output_activation)


def rule_for(settings: Settings) -> Rule:
    return Rule(
        settings.learning_rate,
        settings.batch_size,
        LOSSES[settings.loss],
        OPTIMISERS[settings.optimiser],
        settings.momentum,
        settings.l1,
        settings.l2,
    )
