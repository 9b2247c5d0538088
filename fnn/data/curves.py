"""Built-in data sets with one input, and a number to predict."""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from fnn.core.checks import Floats, Rows
from fnn.data.columns import Column
from fnn.data.compact import CompactRows
from fnn.data.sources import Axis, Recipe, Source, Table
from fnn.data.tasks import Regression

REACH = 3.0
_TASK, _AXES = Regression(("y",)), (Axis("x", -REACH, REACH, 0.0),)


def _curve(name: str, height: Callable[[Floats], Floats], most: int = 5000) -> Recipe:
    def draw(random: RandomState, rows: int, noise: float) -> Rows:
        x = random.uniform(-REACH, REACH, (min(rows, most), 1))
        return x, height(x) + random.normal(0, noise, x.shape)

    return Recipe(name, _AXES, _TASK, draw, 120)


def _listed(name: str, x: list[float], y: list[float]) -> Table:
    """The same few points for every seed, so that a lesson can state exact figures."""
    return Table(name, (Column("x", (), 0),), _TASK, CompactRows([x]), CompactRows([y]), "whole")


CURVES: dict[str, Source] = {
    "wave": _curve("Wave", lambda x: np.sin(1.5 * x)),
    "bump": _curve("Bump", lambda x: 1.6 * np.exp(-2 * x * x) - 0.6),
    "blank_curve": _curve("Blank: draw a curve", np.zeros_like, most=0),
    "line": _listed(
        "Straight line",
        [1.5, 0.2, 2.8, 0.9, 2.1, 0.0, 2.5, 1.2, 0.5, 1.8],
        [1.1, -0.9, 3.0, 0.5, 2.4, -0.8, 2.9, 0.6, -0.1, 1.5],
    ),
    "vee": _listed(
        "V shape",
        [1.0, -2.0, 0.5, -1.0, 2.0, -0.5, 1.5, -1.5],
        [1.4, 1.7, 0.8, 0.7, 3.1, 0.5, 2.2, 1.2],
    ),
}
