"""Each diagnosis speaks on its own case, and healthy runs are left in peace all the way."""

import numpy as np
import pytest

from fnn.core.network import Link
from fnn.lab.runs.diagnosis import diagnose
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import lesson_defaults
from fnn.lab.runs.symptoms import times_guessing
from tests.support.cases import PLAYGROUND, penguins

XOR = {"dataset": "xor", "hidden": [2]}
PENGUINS = {"dataset": penguins(), "hidden": [6], "seed": 1}
OVERFITTING = PLAYGROUND | {
    "dataset": "moons",
    "rows": 40,
    "noise": 0.35,
    "hidden": [8, 8],
    "learning_rate": 0.1,
    "batch_size": 5,
    "seed": 12,
}
BACKPROP = XOR | {
    "dataset": "xor_bias_unit",
    "bias": "output",
    "start_weights": "unit",
    "batch_size": 4,
    "learning_rate": 4,
}
SPIRAL = PLAYGROUND | {
    "dataset": "spiral",
    "training_share": 0.7,
    "hidden": [8, 8, 8],
    "optimiser": "adam",
    "learning_rate": 0.01,
}
HEALTHY = {  # the setup, its epochs, and the test accuracy that counts as having learnt
    "AND": ({"dataset": "and"}, 20, 1),
    "XOR": (XOR, 50, 1),
    "Quadrants": ({"dataset": "quadrants", "hidden": [2]}, 400, 0.9),
    "Octants": ({"dataset": "octants", "hidden": [3]}, 200, 0.9),
    "Backprop": (BACKPROP, 1000, 1),
    "circle": (PLAYGROUND, 200, 0.9),
    "circle by ReLU": (PLAYGROUND | {"activation": "relu", "hidden": [8, 8]}, 100, 0.9),
    "noisy circle": (PLAYGROUND | {"noise": 0.4}, 200, 0.7),
    "spiral": (SPIRAL, 150, 0.9),
    "noisy moons with L2": (OVERFITTING | {"l2": 0.01, "rows": 200}, 300, 0.7),
    "penguins": (PENGUINS, 100, 0.9),
}


HILLS = PLAYGROUND | {"dataset": "hills", "hidden": [8, 6]}


@pytest.mark.parametrize(
    ("kind", "setup", "epoch", "words"),
    [
        ("no line", XOR | {"hidden": [], "seed": 1}, 20, "Without a hidden layer"),
        ("no line", PLAYGROUND | {"activation": "linear"}, 50, "linear hidden nodes"),
        ("plateau", XOR | {"seed": 0}, 50, "since epoch 25"),
        ("plateau", XOR | {"seed": 0}, 5000, "near 0.13"),
        ("identical nodes", PLAYGROUND | {"start_weights": "zero"}, 20, "The 4 nodes"),
        ("saturated nodes", PENGUINS | {"scale": False}, 20, "inputs are too large"),
        ("divergence", {"dataset": "plane", "learning_rate": 10}, 5, "stopped at epoch 0"),
        ("divergence", {"dataset": "plane", "batch_size": 250}, 5, "exploded"),
        ("divergence", HILLS | {"learning_rate": 3}, 50, "learning rate"),
        ("divergence", HILLS | {"learning_rate": 1, "optimiser": "momentum"}, 50, "learning rate"),
        ("overshooting", PENGUINS | {"learning_rate": 10}, 20, "guessing"),
        ("penalty", PLAYGROUND | {"l2": 0.3}, 100, "L2 penalty of 0.3"),
        ("penalty", PLAYGROUND | {"l1": 0.1}, 100, "L1 penalty of 0.1"),
        ("no rate", PLAYGROUND | {"learning_rate": 0}, 1, "rate is 0"),
        ("crawling", PLAYGROUND | {"learning_rate": 0.0001}, 100, "hardly move"),
        ("layer off", PLAYGROUND | {"off": [(2, 0), (2, 1)]}, 0, "switched off"),
        ("fading", PLAYGROUND | {"activation": "sigmoid", "hidden": [4] * 6}, 100, "6 sigmoid"),
    ],
)
def test_a_diagnosis_names_the_cause_and_its_cure_gets_out(kind, setup, epoch, words):
    run = Run.begin(lesson_defaults(setup)).at(epoch)
    diagnosis = diagnose(run)
    assert diagnosis.kind == kind
    assert words in diagnosis.text
    cured = run.again().changed(**diagnosis.settings).at(300)
    assert times_guessing(cured) < 0.3
    assert diagnose(cured) is None


def test_overfitting_is_cured_by_going_back():
    diagnosis = diagnose(Run.begin(lesson_defaults(OVERFITTING)).at(2000))
    assert (diagnosis.kind, diagnosis.rewind_to) == ("overfitting", 82)


def test_a_rate_that_was_lowered_too_late_is_still_blamed():
    run = Run.begin(lesson_defaults(PENGUINS | {"learning_rate": 10})).at(20)
    diagnosis = diagnose(run.changed(learning_rate=0.003).at(60))
    assert diagnosis.kind == "overshooting"
    assert "does not undo" in diagnosis.text


def test_dead_nodes_are_counted():
    run = Run.begin(lesson_defaults(PLAYGROUND | {"activation": "relu", "hidden": [3]}))
    diagnosis = diagnose(run.edited({Link(1, None, node): -50 for node in range(3)}).at(30))
    assert diagnosis.kind == "dead nodes"
    assert diagnosis.text.startswith("3 of the 3")


def test_a_wild_edit_is_not_called_divergence():
    run = Run.begin(lesson_defaults({"dataset": "plane", "learning_rate": 0.001})).at(20)
    assert diagnose(run.edited({Link(1, 0, 0): 1000})) is None


@pytest.mark.parametrize("name", HEALTHY)
def test_at_most_one_healthy_run_in_twenty_is_ever_diagnosed(name):
    setup, epochs, accuracy = HEALTHY[name]
    spoken = []
    for seed in range(20):
        run, said = Run.begin(lesson_defaults(setup | {"seed": seed})), []
        for epoch in np.geomspace(10, epochs, 10).round().astype(int):
            run = run.at(epoch)
            said.append(diagnose(run))
        if run.scores.test_accuracy >= accuracy:
            spoken.append(any(said))
    assert len(spoken) >= 10
    assert np.mean(spoken) <= 0.05
