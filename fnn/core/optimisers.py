"""How a gradient becomes a change of the weights."""

import math
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Floats
from fnn.core.compiled import compiled
from fnn.core.wiring import Wiring

SGD, MOMENTUM, ADAM = range(3)
OPTIMISERS = {"sgd": SGD, "momentum": MOMENTUM, "adam": ADAM}
ADAM_MEAN_DECAY, ADAM_SQUARE_DECAY, ADAM_FLOOR = 0.9, 0.999, 1e-8  # Kingma and Ba (2015)


class Rule(NamedTuple):
    learning_rate: float
    batch_size: int
    loss: int
    optimiser: int
    momentum: float
    l1: float
    l2: float


def blank_memory(rule: Rule, weights: Floats) -> Floats:
    """What the optimiser remembers of each weight between updates."""
    numbers_kept = {SGD: 0, MOMENTUM: 1, ADAM: 2}[rule.optimiser]
    return np.zeros((numbers_kept, len(weights)))


@compiled
def add_penalty(wiring: Wiring, rule: Rule, weights: Floats, gradient: Floats) -> None:
    """The gradient of l1 * |w| + 0.5 * l2 * w**2. Biases are not penalised."""
    for layer in range(1, len(wiring.sizes)):
        for node in range(wiring.sizes[layer]):
            first = wiring.first_link[layer, node]
            for link in range(first, first + wiring.sizes[layer - 1]):
                weights[link] = _settle(weights[link])
                gradient[link] += rule.l1 * np.sign(weights[link]) + rule.l2 * weights[link]


@compiled
def update(rule: Rule, weights: Floats, gradient: Floats, memory: Floats, count: int) -> None:
    """Move every weight against its gradient. This is update number `count`, from 1."""
    rate = rule.learning_rate
    if rule.optimiser == SGD:
        for link in range(len(weights)):
            weights[link] -= rate * gradient[link]
    elif rule.optimiser == MOMENTUM:
        for link in range(len(weights)):
            step = rule.momentum * memory[0, link] - rate * gradient[link]
            memory[0, link] = _settle(step)
            weights[link] += step
    else:
        # Both running means start at 0; this makes up for it.
        rate *= math.sqrt(1 - ADAM_SQUARE_DECAY**count) / (1 - ADAM_MEAN_DECAY**count)
        for link in range(len(weights)):
            slope = gradient[link]
            mean = ADAM_MEAN_DECAY * memory[0, link] + (1 - ADAM_MEAN_DECAY) * slope
            square = ADAM_SQUARE_DECAY * memory[1, link] + (1 - ADAM_SQUARE_DECAY) * slope * slope
            memory[0, link], memory[1, link] = _settle(mean), _settle(square)
            weights[link] -= rate * mean / (math.sqrt(square) + ADAM_FLOOR)


@compiled
def _settle(value: float) -> float:
    # A value that keeps shrinking ends among the subnormal numbers, where processors crawl.
    return 0.0 if abs(value) < 1e-100 else value
