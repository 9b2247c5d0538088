"""A map that the player blends between two pictures is within 3% of the true colours."""

import numpy as np
import pytest

from fnn.lab.play.pacing import MAP_PIXELS, MINIMAP_PIXELS
from fnn.lab.play.selection import Selection
from fnn.lab.runs.run import Run
from fnn.lab.settings import Settings
from fnn.views.palette import COLOURS
from fnn.views.scene import Scene
from tests.support.cases import PLAYGROUND

RGB = np.array([list(bytes.fromhex(colour[1:])) for colour in COLOURS], float)
CASES = {
    "xor": {"dataset": "xor", "hidden": [2]},
    "quadrants": {"dataset": "quadrants", "hidden": [2]},
    "circle": PLAYGROUND,
    "jolting": PLAYGROUND | {"learning_rate": 1, "activation": "relu"},
    "spiral": PLAYGROUND | {"dataset": "spiral", "hidden": [8] * 3},
}


def reel(values, start, every, most_pictures):
    first = Run.begin(Settings().changed(**values)).at(start)
    run, snapshots = first.through(start + every * np.arange(1, 91))
    return Scene(run, snapshots, Selection.first(run), True, most_pictures)


@pytest.mark.parametrize("most_pictures", [8, 90])
@pytest.mark.parametrize("name", CASES)
def test_a_blended_map_is_within_three_per_cent(name, most_pictures):
    worst = 0
    for seed, start, every in [(1, 0, 1), (2, 40, 1), (3, 300, 1), (4, 100, 20)]:
        scene = reel(CASES[name] | {"seed": seed}, start, every, most_pictures)
        nodes = scene.run.first.nodes[scene.run.first.sizes[0] :]
        for pixels in (MINIMAP_PIXELS, MAP_PIXELS):
            frames, blended, shades = scene.maps(nodes, pixels)
            assert len(frames) <= most_pictures
            for key in np.flatnonzero(blended[:-1]):
                first, last = frames[key : key + 2]
                for frame in range(first + 1, last):
                    true = scene.only([frame]).maps(nodes, pixels).shades[0]
                    share = (frame - first) / (last - first)
                    shown = (1 - share) * RGB[shades[key]] + share * RGB[shades[key + 1]]
                    worst = max(worst, abs(shown - RGB[true]).max() / 255)
    assert worst <= 0.03


def test_a_settled_run_needs_few_pictures_and_blends_them_all():
    scene = reel(CASES["xor"], 300, 1, 90)
    frames, blended, _ = scene.maps(scene.run.first.output_nodes, MAP_PIXELS)
    assert (frames, blended) == ([0, 44, 89], [True, True, False])
