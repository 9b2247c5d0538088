"""A view's frames show what its still would show at those epochs."""

import pkgutil

import numpy as np
import pytest

from fnn.core.checks import InputError
from fnn.lab.play.selection import Selection
from fnn.lab.runs.run import Run
from fnn.lab.settings import Settings
from fnn.views import live, marks, packing
from fnn.views.scene import Scene
from fnn.views.view import ChartView, view_named
from tests.support.cases import PLAYGROUND
from tests.support.courses import guides_view

NAMES = [*(module.name for module in pkgutil.iter_modules(live.__path__)), "weight_sizes"]

NEEDS = {"fit": {"dataset": "wave"}, "weight_pictures": {"dataset": "digits", "scale": False}}


@pytest.fixture
def course(tmp_path):
    (tmp_path / "views").mkdir()
    (tmp_path / "views" / "weight_sizes.py").write_text(guides_view())
    return tmp_path


def values(mark, frame):
    """What a mark shows in a frame. Pictures are finer at rest, so their corners stand for them."""
    match mark:
        case marks.Pictures():
            return mark.pictures.shades[frame][:, [0, 0, -1, -1], [0, -1, 0, -1]]
        case marks.Lines() | marks.Points() if not mark.x.size:
            return []
        case marks.Lines(drawn=None) | marks.Points():
            return np.array([mark.x[frame], mark.y[frame]])
        case marks.Lines():
            return np.array([mark.x[0], mark.y[0]])[:, :, : mark.drawn[frame]]
        case marks.Bars():
            return mark.y[frame]
        case marks.Links():
            return mark.weights[frame]
    return np.array(mark.words[frame])


@pytest.mark.parametrize("name", NAMES)
def test_each_frame_is_the_still_of_its_epoch(name, course):
    view, first = (
        view_named(name, course),
        Run.begin(Settings().changed(**PLAYGROUND | NEEDS.get(name, {}))),
    )
    selection = Selection.first(first).on_row(first.problem, 3)
    run, snapshots = first.through(np.array([2, 5, 9]))
    scene = Scene(run, snapshots, selection, playing=True, most_pictures=3)
    moving = view.marks(scene)
    assert moving
    for frame, epoch in enumerate(snapshots.epochs):
        at_rest = view.marks(Scene.at_rest(first.at(epoch), selection))
        for mark in moving:
            if (name, mark.name) in (("surface", "path"), ("slope", "path")):
                continue  # in play it has only the epochs of the frames
            (twin,) = (m for m in at_rest if (m.name, m.on_hover) == (mark.name, mark.on_hover))
            np.testing.assert_array_equal(values(mark, frame), values(twin, 0))
    scales = view.scales(scene) if isinstance(view, ChartView) else None
    assert len(packing.packed({name: (moving, scales)})["marks"]) == len(moving)


def test_a_view_beside_the_course_is_read_again_when_it_is_edited(course):
    assert view_named("weight_sizes", course) is view_named("weight_sizes", course)
    (course / "views" / "weight_sizes.py").write_text("")
    with pytest.raises(InputError, match="must end with VIEW"):
        view_named("weight_sizes", course)
