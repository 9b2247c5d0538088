"""How a batch changes the weights.

A weight's push is the mean, over the batch, of the activation at its start × the delta at its end.
That is minus the gradient of the loss.
"""

import math
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Floats
from fnn.core.compiled import compiled
from fnn.core.layers import Shape, Weights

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
    rare_class: int = 0
    rare_weight: float = 1.0
    one_batch: bool = False  # what is counted is not epochs, but single updates


def blank_memory(rule: Rule, values: Floats) -> Floats:
    """What the optimiser remembers of each weight between updates."""
    numbers_kept = {SGD: 0, MOMENTUM: 1, ADAM: 2}[rule.optimiser]
    return np.zeros((numbers_kept, len(values)))


@compiled
def follow_pushes(
    shape: Shape, rule: Rule, rate: float, weights: Weights, pushes: Weights, memory: Floats
) -> None:
    """Move every weight and bias the way that it is pushed, and clear the pushes."""
    biases, layer_room = weights.bias.size, weights.weight[0].size
    for layer in range(len(shape.sizes)):
        start, end = 0, biases  # no weights lead into layer 0, so its turn goes to the biases
        if layer:
            start = biases + layer * layer_room
            end = start + shape.sizes[layer - 1] * weights.bias.shape[1]
        weight, push = weights.together[start:end], pushes.together[start:end]
        if layer and (rule.l1 > 0 or rule.l2 > 0):
            add_penalty(rule, weight, push)
        if rule.optimiser == SGD:
            descend(rate, weight, push)
        elif rule.optimiser == MOMENTUM:
            roll(rate, rule.momentum, weight, push, memory[0, start:end])
        else:
            adam(rate, weight, push, memory[0, start:end], memory[1, start:end])


@compiled
def descend(rate: float, weight: Floats, push: Floats) -> None:
    for link in range(len(weight)):
        weight[link] += rate * push[link]
        push[link] = 0.0


@compiled
def roll(rate: float, momentum: float, weight: Floats, push: Floats, last_step: Floats) -> None:
    for link in range(len(weight)):
        step = momentum * last_step[link] + rate * push[link]
        weight[link] += step
        last_step[link], push[link] = settled(step), 0.0


@compiled
def adam(rate: float, weight: Floats, push: Floats, means: Floats, squares: Floats) -> None:
    for link in range(len(weight)):
        gradient = -push[link]
        mean = ADAM_MEAN_DECAY * means[link] + (1 - ADAM_MEAN_DECAY) * gradient
        square = ADAM_SQUARE_DECAY * squares[link] + (1 - ADAM_SQUARE_DECAY) * gradient * gradient
        weight[link] -= rate * mean / (math.sqrt(square) + ADAM_FLOOR)
        means[link], squares[link], push[link] = settled(mean), settled(square), 0.0


@compiled
def add_penalty(rule: Rule, weight: Floats, push: Floats) -> None:
    """Push each weight down the slope of l1 * |w| + 0.5 * l2 * w**2."""
    for link in range(len(weight)):
        weight[link] = settled(weight[link])
        push[link] -= rule.l1 * np.sign(weight[link]) + rule.l2 * weight[link]


@compiled
def settled(value: float) -> float:
    # A value that keeps shrinking ends among the subnormal numbers, where processors crawl.
    return 0.0 if abs(value) < 1e-100 else value
