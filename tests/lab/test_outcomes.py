"""What the lessons say happens over many starts, and the experiment that shows it.

The expected figures were measured on the code of Adam Krawitz's notebook "HINF 485 Demo:
Feedforward Networks", and for Backprop on 2,000 starts.
"""

import math
from dataclasses import replace

import numpy as np
import pytest

import fnn
from fnn.lab.runs.experiments import Experiment
from fnn.lab.runs.history import Scores
from fnn.lab.runs.run import Run
from fnn.lab.settings import Settings

XOR = Settings().changed(dataset="xor", hidden=[2])


def scores(starts, epochs, **values):
    """Scores whose every field is an array [epoch, start]."""
    settings = Settings().changed(**values)
    runs = (Run.begin(replace(settings, seed=seed)) for seed in range(starts))
    return Scores(*np.array([run.through(np.array(epochs))[1].scores for run in runs]).T)


def assert_share(successes, expected):
    """Within three standard errors."""
    reach = 3 * math.sqrt(expected * (1 - expected) / len(successes))
    assert np.mean(successes) == pytest.approx(expected, abs=reach)


def finished(experiment, seconds=1.0):
    while experiment.is_running:
        experiment = experiment.advanced(seconds)
    return experiment


def test_and_is_learnt_in_twenty_epochs():
    (errors,) = scores(300, [20], dataset="and").training_error
    assert np.median(errors) == pytest.approx(0.0047, rel=0.05)
    assert_share(errors < 0.006, 0.96)


def test_xor_without_a_hidden_layer_stays_near_a_quarter():
    errors = scores(100, [20, 100], dataset="xor").training_error
    assert 0.2 < errors.min() <= errors.max() < 0.3
    assert np.median(errors) == pytest.approx(0.25, abs=0.01)


def test_xor_with_two_hidden_nodes_sticks_in_one_start_of_three():
    found = scores(300, [20, 100, 500], dataset="xor", hidden=[2])
    solved = found.test_accuracy == 1
    for successes, expected in zip(solved, [0.57, 0.62, 0.64], strict=True):
        assert_share(successes, expected)
    assert np.median(found.training_error[-1, ~solved[-1]]) == pytest.approx(0.13, abs=0.01)


def test_quadrants_are_learnt_and_generalised():
    found = scores(300, [400], dataset="quadrants", hidden=[2])
    assert np.median(found.training_error) == pytest.approx(0.0022, rel=0.1)
    assert np.median(found.test_error) == pytest.approx(0.0058, rel=0.2)
    assert_share(found.training_error[0] < 0.01, 0.94)


@pytest.mark.parametrize(("bias", "shares"), [("none", (0.13, 0.48)), ("output", (0.75, 0.82))])
def test_backprop_succeeds_as_often_as_its_lesson_says(bias, shares):
    settings = XOR.changed(dataset="xor_bias_unit", bias=bias, start_weights="unit")
    solved = []
    for seed in range(300):
        run = Run.begin(replace(settings, seed=seed))
        data = run.problem.training
        early = fnn.train(run.first, data, 1000, learning_rate=4, batch_size=4)
        late = fnn.train(early, data, 19_000, learning_rate=4, batch_size=4)
        answers = [network.predict(data.inputs).round() for network in (early, late)]
        solved.append([(answer == data.targets).all() for answer in answers])
    for successes, expected in zip(np.transpose(solved), shares, strict=True):
        assert_share(successes, expected)


def test_many_starts_reproduces_the_xor_rates():
    experiment = finished(Experiment.planned(XOR, 200, 100, "hidden", [[2], [3], [4]]))
    for variant, expected in enumerate([0.62, 0.93, 0.98]):
        starts = experiment.of_variant(variant)
        assert [start.settings.seed for start in starts] == list(range(200))
        assert_share([start.quality == 1 for start in starts], expected)


def test_a_start_opened_from_its_seed_gives_the_same_curve():
    planned = Experiment.planned(XOR, 3, 300, "learning_rate", [0.1, 1])
    starts = finished(planned, seconds=0.001).starts  # slices end in the middle of a start
    assert len(starts) == 6
    for start in starts:
        curve = Run.begin(start.settings).at(300).past
        assert start.curve.epochs[-1] == 300
        np.testing.assert_array_equal(start.curve.scores, curve.scores[start.curve.epochs])


def test_a_start_that_diverges_counts_as_a_failure():
    settings = XOR.changed(dataset="plane", activation="linear", learning_rate=10)
    starts = finished(Experiment.planned(settings, 3, 100)).starts
    assert [start.quality < 0 for start in starts] == [True] * 3
    assert all(np.isfinite(start.outputs).all() for start in starts)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((200, 1_000_000), "the limit is 60"),
        ((201, 10), "number of starts"),
        ((10, 0), "number of epochs"),
        ((10, 10, "hidden", []), "values to compare"),
        ((10, 10, "hidden", [[33]]), "hidden"),
    ],
)
def test_an_experiment_beyond_the_limits_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        Experiment.planned(XOR, *arguments)


def test_a_cancelled_experiment_keeps_its_starts_and_makes_no_more():
    experiment = Experiment.planned(XOR, 200, 100)
    while not experiment.starts:
        experiment = experiment.advanced(0.001)
    cancelled = experiment.cancelled()
    assert not cancelled.is_running
    assert len(cancelled.advanced(10).starts) == len(experiment.starts) < 200
