"""The core against numbers that other people computed. Each file in reference/ has its credit."""

import json

import numpy as np
import pytest

import fnn
from fnn.lab.runs.setups import staged
from fnn.lab.settings import Settings
from tests.support.courses import REFERENCE


def cases(name):
    found = json.loads((REFERENCE / name).read_text())["cases"]
    return {case["name"]: case for case in found}


LESSON_RUNS, PUBLISHED = cases("lesson_runs.json"), cases("published.json")


def trained(case, epochs):
    network = fnn.Network(case["weights"], case["biases"])
    data = fnn.Dataset(case["inputs"], case["targets"])
    return fnn.train(network, data, epochs, case["learning_rate"], case["batch_size"])


def assert_tables_match(ours, theirs, tolerance):
    for table, expected in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(table, expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("name", LESSON_RUNS)
def test_training_matches_the_notebook(name):
    case = LESSON_RUNS[name]
    data = fnn.Dataset(case["inputs"], case["targets"])
    for after in case["after"]:
        network = trained(case, after["epochs"])
        assert_tables_match(network.weights, after["weights"], 1e-9)
        assert_tables_match(network.biases, after["biases"], 1e-9)
        assert fnn.mean_squared_error(network, data) == pytest.approx(after["mse"], abs=1e-9)


@pytest.mark.parametrize(
    ("name", "example"), [("Mazur", "mazur"), ("Han and Kamber", "han_kamber")]
)
def test_one_step_matches_the_text_from_the_api_and_from_the_preset(name, example):
    case = PUBLISHED[name]
    preset = staged(
        Settings(), {"dataset": example, "hidden": [2], "learning_rate": case["learning_rate"]}
    )
    for before, after in [
        (trained(case, 0), trained(case, case["epochs"])),
        (preset.network, preset.at(case["epochs"]).network),
    ]:
        outputs = before.predict(case["inputs"])
        assert_tables_match(outputs, case["outputs_before"], case["tolerance"])
        assert_tables_match(after.weights, case["weights_after"], case["tolerance"])


def test_batch_training_without_biases_matches_trask():
    case = PUBLISHED["Trask, no hidden layer"]
    network = trained(case, case["epochs"])
    assert network.biases is None
    assert_tables_match(network.predict(case["inputs"]), case["outputs_after"], case["tolerance"])
