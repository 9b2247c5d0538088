"""Every combination of settings either runs or is refused in words, and none compiles anew."""

import msgspec
import numpy as np
import pytest
from hypothesis import given

import fnn
from fnn.core import reading, training, watching
from fnn.data.generators import DATASETS
from fnn.lab.play.selection import Selection, distance_from_slice, drawn_rows
from fnn.lab.runs import exports
from fnn.lab.runs.diagnosis import diagnose
from fnn.lab.runs.experiments import quality
from fnn.lab.runs.run import Run
from fnn.lab.runs.worked_step import worked_step
from fnn.lab.saving import records
from fnn.lab.saving.schema import RunRecord
from fnn.lab.settings import SETTINGS, Settings, spell
from tests.support.cases import any_settings, assert_same, seeded

ENTRY_POINTS = [training.train_epochs, watching.train_and_watch, reading.score, reading.read_nodes]


@seeded(120)
@given(any_settings())
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_settings_train_to_finite_numbers_with_one_signature(settings):
    run = Run.begin(settings).at(16)
    problem, selection = run.problem, Selection.first(run)
    assert run.epoch == 16 or run.diverged
    assert np.isfinite(run.past.scores).all()
    assert np.isfinite(quality(run))
    assert np.isfinite(run.predict(problem.grid(4))).all()
    assert np.isfinite(distance_from_slice(problem, selection, problem.test_rows)).all()
    assert np.isfinite(worked_step(run, problem.training_rows[:1]).after.values).all()
    assert len(drawn_rows(problem, problem.training_rows)) or problem.is_empty
    assert fnn.mean_squared_error(run.network, problem.test) == run.scores.test_error
    assert (diagnosis := diagnose(run)) is None or " nan" not in diagnosis.text
    assert all(spell(name, getattr(settings, name)) for name in SETTINGS)
    assert b"nan" not in b"".join([*exports.weights_table(run), *exports.history_table(run)])

    saved = msgspec.json.decode(msgspec.json.encode(records.run_record(run)), type=RunRecord)
    tables = {getattr(settings.dataset, "fingerprint", ""): settings.dataset}
    assert_same(records.run_from(saved, tables), run)
    assert max(len(function.signatures) for function in ENTRY_POINTS) == 1


def test_no_kind_of_argument_compiles_a_second_signature():
    frozen = np.asfortranarray(np.ones((3, 2), np.float32))
    frozen.flags.writeable = False
    network = fnn.Network([frozen.T], [[0, 1, 2]])
    data = fnn.Dataset(frozen, np.eye(6, dtype=bool)[::2, ::2])
    fnn.train(network, data, np.int32(2), 1, np.uint8(2), np.float32(0.5), l2=1).predict(frozen)
    assert network.activations(frozen, []).shape == (1, 0, 3)
    assert len(training.train_epochs.signatures) == len(reading.read_nodes.signatures) == 1


def test_every_default_passes_its_own_check():
    assert Settings().changed(**vars(Settings())) == Settings()


@pytest.mark.parametrize("name", DATASETS)
def test_a_seed_fixes_the_rows_and_a_new_sample_keeps_the_weights(name):
    settings = Settings().changed(dataset=name)
    run, twin, other = map(Run.begin, (settings, settings, settings.changed(sample=1)))
    assert_same(run.at(2), twin.at(2))
    np.testing.assert_array_equal(run.state.weights, other.state.weights)
    same_rows = np.array_equal(run.problem.training.inputs, other.problem.training.inputs)
    assert same_rows == (run.problem.use == "whole" or run.problem.is_empty)


def test_quadrant_points_keep_clear_of_the_borders_and_are_labelled_by_name():
    problem = Run.begin(Settings().changed(dataset="quadrants", rows=1000)).problem
    assert np.abs(problem.inputs - 0.5).min() >= 0.05
    for (x, y), label in zip(problem.inputs, problem.classes, strict=True):
        name = f"{'Upper' if y > 0.5 else 'Lower'} {'Right' if x > 0.5 else 'Left'}"
        assert problem.task.class_name(label) == name


def test_settings_that_no_longer_fit_give_way():
    blobs = Settings().changed(
        dataset="blobs", output_activation="softmax", loss="cross_entropy", features=["xy"]
    )
    assert blobs.changed(dataset="circle").output_activation == "sigmoid"
    assert blobs.changed(dataset="plane").loss == "squared"
    assert blobs.changed(dataset="octants").features == ("x", "y")
    assert blobs.changed(removed=[3]).changed(sample=1).removed == ()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"hiden": [2]}, "Did you mean 'hidden'"),
        ({"dataset": "sprial"}, "Choose from: and, or"),
        ({"output_activation": "softmax"}, "With these settings, output_activation"),
        ({"output_activation": "tanh", "loss": "cross_entropy"}, "With these settings, loss"),
        ({"features": []}, "Every input is switched off"),
        ({"hidden": [2], "off": [(1, 2)]}, "does not have"),
        ({"rows": 4, "training_share": 0.1}, "no training rows"),
        ({"rows": 4, "training_share": 0.9}, "no test rows"),
    ],
)
def test_impossible_settings_are_refused_in_words(values, message):
    with pytest.raises(ValueError, match=message):
        Run.begin(Settings().changed(**values))
