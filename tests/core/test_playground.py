"""The guide's conversion from TensorFlow Playground, against losses that its own code gave."""

import json
from pathlib import Path

import numpy as np
import pytest

import fnn

REFERENCE = json.loads((Path(__file__).parents[1] / "reference/playground.json").read_text())
ROWS = np.array(REFERENCE["rows"])


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=str)
def test_the_same_rate_and_penalty_give_twice_playgrounds_loss(case):
    network = fnn.Network(REFERENCE["weights"], [[0.1, 0.1], [0.1]], "tanh", case["output"])
    data = fnn.Dataset(ROWS[:, :2], ROWS[:, 2:])
    penalty = {case["penalty"]: 0.03} if case["penalty"] else {}
    trained = fnn.train(network, data, 10, 0.1, 2, **penalty)
    assert fnn.mean_squared_error(trained, data) / 2 == pytest.approx(case["loss"], rel=1e-9)


def test_a_sigmoid_outputs_error_is_half_of_playgrounds_loss_for_the_same_map():
    first, last = map(np.array, REFERENCE["weights"])
    theirs = fnn.Network([first, last], None, "tanh", "tanh")
    ours = fnn.Network([first, 2 * last], None, "tanh", "sigmoid")
    loss = fnn.mean_squared_error(theirs, fnn.Dataset(ROWS[:, :2], ROWS[:, 2:])) / 2
    error = fnn.mean_squared_error(ours, fnn.Dataset(ROWS[:, :2], ROWS[:, 2:] > 0))
    assert 2 * error == pytest.approx(loss)
