"""A linear model, fitted to the same rows, that a network has to beat."""

import math

import numpy as np

from fnn.core.checks import Floats
from fnn.core.losses import CROSS_ENTROPY
from fnn.core.network import Network
from fnn.core.optimisers import ADAM, Rule, blank_memory
from fnn.core.training import learner_for, train_epochs
from fnn.data.features import Scaling

MOST_ROWS, BATCH, UPDATES = 10_000, 250, 200
PENALTY = 1.0  # on the sum over the rows, as is usual for ridge and logistic regression


def linear_outputs(inputs: Floats, targets: Floats, test_inputs: Floats, classify: bool) -> Floats:
    """Its answers for `test_inputs`. Classes have targets of 0 and 1."""
    inputs, targets = inputs[:MOST_ROWS], targets[:MOST_ROWS]
    scaling = Scaling.fitted(inputs)
    inputs, test_inputs = scaling.apply(inputs), scaling.apply(test_inputs)
    if classify:
        return _logistic(inputs, targets).predict(test_inputs)
    squares = inputs.T @ inputs + PENALTY * np.eye(inputs.shape[1])
    centre = targets.mean(axis=0)
    outputs: Floats = centre + test_inputs @ np.linalg.solve(squares, inputs.T @ (targets - centre))
    return outputs


def _logistic(inputs: Floats, targets: Floats) -> Network:
    """A network with no hidden layer, trained in ever smaller steps."""
    rows, outputs = targets.shape
    one_of_several = outputs > 1 and (targets.sum(axis=1) == 1).all()
    network = Network(
        [np.zeros((inputs.shape[1], outputs))],
        [np.zeros(outputs)],
        output_activation="softmax" if one_of_several else "sigmoid",
    )
    batches = math.ceil(rows / BATCH)
    for rate in (0.1, 0.01):
        rule = Rule(rate, math.ceil(rows / batches), CROSS_ENTROPY, ADAM, 0.0, 0.0, PENALTY / rows)
        memory = blank_memory(rule, network.values)
        learner = learner_for(network.shape, rule, network.values, memory)
        train_epochs(learner, (inputs, targets), 0, math.ceil(UPDATES / batches))
        network = network.with_values(learner.values)
    return network
