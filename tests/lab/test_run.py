"""A run is a pure function of its settings and changes, however it was reached."""

import numpy as np
import pytest

import fnn
from fnn.core.network import Link
from fnn.core.optimisers import OPTIMISERS
from fnn.data.sources import truth_table
from fnn.lab.runs.run import Run
from fnn.lab.runs.worked_step import worked_step
from fnn.lab.saving import records
from fnn.lab.settings import Settings
from tests.support.cases import assert_same

XOR = Settings().changed(dataset="xor", hidden=[3], seed=1)
EDIT = {Link(1, 0, 1): -3.0, Link(2, None, 0): 0.25}


def eventful(optimiser):
    """The same run at each of several epochs, never having gone back."""
    run = Run.begin(XOR.changed(optimiser=optimiser, learning_rate=0.03, batch_size=7))
    stages = [run := run.edited({Link(1, 1, 0): 1.5})]
    stages.append(run := run.at(9))
    stages.append(run := run.at(10).edited(EDIT))
    stages.append(run := run.at(20).changed(learning_rate=0.01, l2=0.001, momentum=0.5))
    stages.append(run := run.at(700).changed(off=[(1, 2)]).edited(EDIT))
    stages.append(run := run.at(701))
    return [*stages, run.at(1500)]


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_rewinding_and_going_on_equals_never_having_stopped(optimiser):
    stages = eventful(optimiser)
    last = stages[-1]
    for stage in stages:
        rewound = last.at(stage.epoch)
        assert_same(rewound, stage)
        assert_same(rewound.forgetting_after(stage.epoch).at(last.epoch), last)
    assert_same(Run.begin(last.origin, last.changes).at(last.epoch), last)


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_a_change_after_a_rewind_replaces_the_future(optimiser):
    stages = eventful(optimiser)
    branch = stages[-1].at(15).changed(learning_rate=0.1)
    assert branch.furthest == 15
    assert_same(branch.at(900), stages[2].at(15).changed(learning_rate=0.1).at(900))


def test_a_run_trains_as_the_api_does_and_a_new_rate_applies_at_once():
    run = Run.begin(XOR)
    data = run.problem.training
    expected = fnn.train(fnn.train(run.first, data, 5, 0.5), data, 5, 0.1)
    run = run.at(5).changed(learning_rate=0.1).at(10)
    np.testing.assert_array_equal(run.state.weights, expected.values)
    assert run.scores.test_error == fnn.mean_squared_error(expected, run.problem.test)


def test_only_a_change_of_shape_or_data_restarts():
    run = Run.begin(XOR).at(5)
    assert run.changed(hidden=[2]).epoch == run.changed(rows=100).epoch == 0
    assert run.changed(speed="max").epoch == run.changed(l1=0.01).epoch == 5


def test_again_returns_to_the_same_weights_under_the_present_settings():
    first = Run.begin(XOR).edited(EDIT)
    again = first.at(5).changed(learning_rate=1).at(9).edited({Link(1, 0, 0): 9}).again()
    assert_same(again.at(20), first.changed(learning_rate=1).at(20))


def test_the_error_follows_an_edit_at_once():
    run = Run.begin(Settings().changed(start_weights="zero"))
    edited = run.edited({Link(1, 0, 0): 20, Link(1, 1, 0): 20, Link(1, None, 0): -30})
    assert run.scores.training_error == 0.25
    assert edited.past.scores[0, 0] == edited.scores.training_error < 1e-6


@pytest.mark.parametrize(
    "edit", [{Link(1, 0, 0): np.inf}, {Link(1, 0, 0): "1"}, {Link(1, 5, 0): 1}, {Link(9, 0, 0): 1}]
)
def test_an_impossible_edit_is_refused(edit):
    with pytest.raises(ValueError, match=r"weight|link"):
        Run.begin(XOR).edited(edit)


@pytest.mark.parametrize("hidden", [[2], [8] * 6])
def test_a_long_run_stays_small_and_rewinds_from_nearby(hidden):
    settings = XOR.changed(rows=4, hidden=hidden, optimiser="adam", learning_rate=0.001)
    run = Run.begin(settings).at(100_000)
    held = run.history.epochs.nbytes + run.history.scores.nbytes
    held += sum(state.weights.nbytes + state.memory.nbytes for state in run.checkpoints)
    assert run.epoch == 100_000
    assert held < 3_000_000
    retrained = max(epoch - run.nearest(epoch).epoch for epoch in range(0, 100_000, 997))
    assert retrained * len(run.first.links) < 2_000_000


def test_an_opened_run_is_never_retrained_from_its_start():
    opened = records.run_from(records.run_record(Run.begin(XOR).at(3001)), {})
    assert opened.at(3050).nearest(3010).epoch == 3001


@pytest.mark.parametrize("rate", [0.36, 0.45, 10])
def test_divergence_stops_at_the_last_finite_state(rate):
    settings = Settings().changed(dataset="plane", learning_rate=rate, rows=40, batch_size=20)
    start = Run.begin(settings)
    run = start.at(5000)
    assert run.diverged
    assert np.isfinite(run.state.weights).all()
    assert np.isfinite(run.past.scores).all()
    assert_same(run, start.at(run.epoch))
    assert run.at(run.epoch + 1).epoch == run.epoch
    assert not run.at(run.epoch - 1).diverged
    assert run.changed(learning_rate=0.01).at(run.epoch + 5).scores[0] < run.scores[0]


@pytest.mark.parametrize("optimiser", OPTIMISERS)
def test_a_worked_step_gives_the_weights_that_training_gives(optimiser):
    settings = XOR.changed(dataset="xor_bias_unit", batch_size=4, optimiser=optimiser, l2=0.01)
    run = Run.begin(settings).at(7)
    step = worked_step(run, range(4))
    np.testing.assert_array_equal(step.after.values, run.at(8).state.weights)


def test_the_terms_of_a_worked_step_add_up():
    run = Run.begin(XOR).at(3)
    step = worked_step(run, [3])
    signals = step.rows[0].signals
    totals = dict.fromkeys(run.first.hidden_nodes + run.first.output_nodes, 0.0)
    for link in run.network.links:
        sent = 1 if link.source is None else signals.activation[link.layer - 1, link.source]
        totals[link.layer, link.node] += sent * step.before.weight(link)
        change = step.after.weight(link) - step.before.weight(link)
        assert change == pytest.approx(0.5 * sent * signals.delta[link.layer, link.node])
    assert totals == pytest.approx({node: signals.total[node] for node in totals})


@pytest.mark.parametrize("output", ["sigmoid", "tanh"])
def test_rows_with_no_output_on_or_several_are_right_when_every_output_is(output):
    rows = [(0, 0, 0, 0), (0, 1, 0, 1), (1, 0, 1, 0), (1, 1, 1, 1)]
    table = truth_table("Copy", ["A", "B"], ["A again", "B again"], rows, repeat=False)
    run = Run.begin(Settings().changed(dataset=table, output_activation=output))
    copying = {Link(1, source, node): 0 for source in (0, 1) for node in (0, 1)}
    copying |= {Link(1, 0, 0): 8, Link(1, None, 0): -5, Link(1, 1, 1): 8, Link(1, None, 1): -3}
    right = run.edited(copying)
    wrong = right.edited({Link(1, None, 1): 1})  # B again is now always on
    assert (right.scores.test_accuracy, wrong.scores.test_accuracy) == (1, 0.75)
    ticks = run.problem.are_right(wrong.predict(table.inputs), np.arange(4))
    assert ticks.tolist() == [False, True, True, True]
