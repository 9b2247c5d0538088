"""A small picture of each built-in data set."""

from functools import cache

import numpy as np

from fnn.lab.runs.problem import Problem
from fnn.lab.settings import Settings
from fnn.views import palette

PIXELS = 32


@cache
def thumbnail(name: str) -> str:
    problem = Problem(Settings().changed(dataset=name).changed(rows=300))
    picture = np.full((PIXELS, PIXELS), palette.STEPS // 2, np.uint8)
    targets, dot = problem.targets[:], 8 if problem.is_truth_table else 2
    shades = palette.shades(targets[:, 0], *problem.output_range)
    if targets.shape[1] > 1:
        shades = palette.marker_shades(problem.classes)
    edge = 4 * problem.is_truth_table  # or its dots would join those of the next picture
    low, high = problem.map_range(0)
    places = (
        (problem.inputs[:, :2] - low) / (high - low) * (PIXELS - dot - 2 * edge) + edge
    ).astype(int)
    for (x, y), shade in zip(places.tolist(), shades.tolist(), strict=True):
        picture[y : y + dot, x : x + dot] = shade
    return palette.picture(picture[::-1])
