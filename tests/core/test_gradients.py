"""Backprop against finite differences, and the optimisers against scikit-learn."""

import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

import fnn
from fnn.core import activations
from fnn.core.losses import losses_for

PAIRINGS = [(output, loss) for output in activations.OUTPUT for loss in losses_for(output)]
PENALTIES = [(0, 0), (0.03, 0), (0, 0.05), (0.03, 0.05)]


def random_case(activation, output):
    random = np.random.default_rng(0)
    weights = [random.normal(size=shape) for shape in [(2, 4), (4, 3), (3, 3)]]
    biases = [random.normal(size=table.shape[1]) for table in weights]
    data = fnn.Dataset(random.normal(size=(12, 2)), np.eye(3)[np.arange(12) % 3])
    return fnn.Network(weights, biases, activation, output), data


def objective(network, data, loss, l1, l2):
    outputs, targets = network.predict(data.inputs), data.targets
    if loss == "squared":
        terms = 0.5 * (outputs - targets) ** 2
    elif loss == "perceptron":
        totals = fnn.Network(network.weights, network.biases, network.activation, "linear")
        terms = np.maximum((1 - 2 * targets) * totals.predict(data.inputs), 0)
    elif network.output_activation == "softmax":
        terms = -targets * np.log(outputs)
    else:
        terms = -targets * np.log(outputs) - (1 - targets) * np.log(1 - outputs)
    penalty = sum((l1 * abs(table) + 0.5 * l2 * table**2).sum() for table in network.weights)
    return terms.sum() / len(data) + penalty


def assert_gradient_is_right(network, data, loss, l1, l2):
    def nudged(by):
        return objective(network.with_values(network.values + by), data, loss, l1, l2)

    nudges = 1e-5 * np.eye(len(network.values))
    expected = [(nudged(nudge) - nudged(-nudge)) / 2e-5 for nudge in nudges]
    after = fnn.train(network, data, 1, 1.0, len(data), loss=loss, l1=l1, l2=l2)
    np.testing.assert_allclose(network.values - after.values, expected, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize(("output", "loss"), PAIRINGS)
@pytest.mark.parametrize("activation", activations.HIDDEN)
def test_gradients_match_finite_differences(activation, output, loss):
    network, data = random_case(activation, output)
    for l1, l2 in PENALTIES:
        assert_gradient_is_right(network, data, loss, l1, l2)


@pytest.mark.parametrize("activation", activations.HIDDEN)
def test_gradients_hold_with_nodes_switched_off(activation):
    network, data = random_case(activation, "sigmoid")
    assert_gradient_is_right(network.with_nodes_off([(1, 0), (2, 2)]), data, "squared", 0, 0)


def test_a_layer_without_biases_never_grows_any():
    network, data = random_case("tanh", "sigmoid")
    partly = fnn.Network(network.weights, [None, *network.biases[1:]], "tanh")
    after = fnn.train(partly, data, 5, 0.1, adam=True)
    rebuilt = fnn.Network(after.weights, after.biases, "tanh")
    assert after.biases[0] is None
    assert {link.layer for link in after.links if link.source is None} == {2, 3}
    np.testing.assert_array_equal(rebuilt.predict(data.inputs), after.predict(data.inputs))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({}, {"solver": "sgd", "momentum": 0}),
        ({"momentum": 0.9}, {"solver": "sgd", "momentum": 0.9, "nesterovs_momentum": False}),
        ({"adam": True}, {"solver": "adam"}),
    ],
    ids=["sgd", "momentum", "adam"],
)
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
def test_optimisers_match_scikit_learn(activation, ours, theirs):
    random = np.random.default_rng(1)
    data = fnn.Dataset(random.normal(size=(23, 3)), random.normal(size=(23, 1)))
    model = MLPRegressor(
        hidden_layer_sizes=(5, 4),
        activation=activation.replace("sigmoid", "logistic"),
        alpha=0,
        batch_size=5,  # the last batch is short
        learning_rate_init=0.02,
        shuffle=False,
        random_state=0,
        **theirs,
    )
    model.partial_fit(data.inputs, data.targets[:, 0])  # this draws its weights
    network = fnn.Network(model.coefs_, model.intercepts_, activation, "linear")
    del model._optimizer  # so that both start with no memory
    for _ in range(20):
        model.partial_fit(data.inputs, data.targets[:, 0])

    after = fnn.train(network, data, 20, 0.02, 5, **ours)
    pairs = zip(after.weights + after.biases, model.coefs_ + model.intercepts_, strict=True)
    for table, expected in pairs:
        np.testing.assert_allclose(table, expected, rtol=0, atol=1e-9)
