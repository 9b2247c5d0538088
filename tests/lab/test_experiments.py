"""Many starts over any setting, drawn points, the GIF, and Playground's numbers in ours."""

import io

import numpy as np
import pytest
from PIL import Image

from fnn.lab.play.selection import Selection
from fnn.lab.runs.experiments import Experiment
from fnn.lab.runs.run import Run
from fnn.lab.runs.variations import VARIABLE, values_of
from fnn.lab.settings import Settings
from fnn.views.animation import training_gif
from fnn.views.data_points import point_looks
from tests.support.cases import PLAYGROUND

SETTINGS = Settings().changed(**PLAYGROUND, rows=40)


@pytest.mark.parametrize("name", VARIABLE)
def test_any_setting_can_be_varied(name):
    offered, usual = values_of(name, SETTINGS)
    assert len(usual) > 1
    assert set(usual) <= set(offered)
    starts = Experiment.planned(SETTINGS, 1, 2, name, usual).advanced(60).starts
    assert [getattr(start.settings, name) for start in starts] == usual


def test_the_starting_weights_can_vary_alone():
    starts = Experiment.planned(SETTINGS, 2, 1, drawn_by="start").advanced(60).starts
    first, second = (Run.begin(start.settings) for start in starts)
    np.testing.assert_array_equal(first.problem.training.inputs, second.problem.training.inputs)
    assert not np.array_equal(first.first.values, second.first.values)


def test_drawn_points_are_split_by_the_training_share_within_each_class():
    points = [(n / 10, n % 3, -(n // 20)) for n in range(40)]
    drawn = SETTINGS.changed(dataset="blank", added=points, training_share=0.7)
    assert not Run.begin(drawn).problem.has_test_rows
    problem = Run.begin(drawn.changed(split_added=True)).problem
    assert np.bincount(problem.classes[problem.test_rows] + 1).tolist() == [6, 6]


def test_the_gif_runs_from_epoch_0_to_the_runs_own():
    run = Run.begin(SETTINGS).at(300)
    gif = Image.open(io.BytesIO(b"".join(training_gif(run, Selection.first(run)))))
    first = np.array(gif.convert("RGB"), int)
    gif.seek(gif.n_frames - 1)
    red, _, blue = np.array(gif.convert("RGB"), int).T
    assert gif.n_frames > 40
    assert np.ptp(first[2, 2]) < 120 < blue[2, 2] - red[2, 2]  # undecided, and then outside
    colours = {"#" + bytes(rgb).hex() for _, rgb in gif.convert("RGB").getcolors()}
    assert set(point_looks(run, run.problem.training_rows)["colour"]) <= colours
