"""The built-in data sets.

They draw from NumPy's RandomState, whose numbers NumPy promises never to change, so a seed in a
link or a saved file gives the same rows in every release.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from fnn.core.checks import Floats, Rows
from fnn.data.curves import CURVES
from fnn.data.pictures import digits
from fnn.data.published import PUBLISHED_ROWS
from fnn.data.sources import Axis, Recipe, Source, truth_table
from fnn.data.tasks import Classification, Regression, Task

GAP = 0.05  # no point lies this close to a border between quadrants
REACH = 6.0  # the open plane runs from -6 to 6, far enough for a sine to turn
QUADRANTS = {
    "Upper Right": (1, 1),
    "Lower Right": (1, 0),
    "Lower Left": (0, 0),
    "Upper Left": (0, 1),
}
OCTANTS = {
    f"{name} {depth}": (*sides, z)
    for z, depth in enumerate(["Front", "Back"])
    for name, sides in QUADRANTS.items()
}


def _logic(name: str, outputs: list[int]) -> Source:
    pairs = [(0, 0), (0, 1), (1, 0), (1, 1)]
    rows = [(*pair, output) for pair, output in zip(pairs, outputs, strict=True)]
    return truth_table(name, ["Input A", "Input B"], ["Output"], rows)


def _corners(name: str, corners: dict[str, tuple[int, ...]], usual_rows: int) -> Recipe:
    sides = np.array(list(corners.values()))
    width = sides.shape[1]

    def draw(random: RandomState, rows: int, noise: float) -> Rows:
        points = random.uniform(0, 1 - 2 * GAP, (rows, width))
        high = points >= 0.5 - GAP
        points += 2 * GAP * high
        targets = (high[:, np.newaxis] == sides).all(axis=2).astype(float)
        return np.clip(points + random.normal(0, noise / 3, points.shape), 0, 1), targets

    axes = tuple(Axis(letter, 0.0, 1.0, 0.5) for letter in "XYZ"[:width])
    return Recipe(name, axes, Classification(tuple(corners)), draw, usual_rows)


def _on_the_plane(name: str, shape: Callable[[RandomState, int], Rows], task: Task) -> Recipe:
    """Noise moves each point but leaves its target, so that classes come to overlap."""

    def draw(random: RandomState, rows: int, noise: float) -> Rows:
        points, targets = shape(random, rows)
        return np.clip(points + random.normal(0, 3 * noise, points.shape), -REACH, REACH), targets

    axes = (Axis("x", -REACH, REACH, 0.0), Axis("y", -REACH, REACH, 0.0))
    return Recipe(name, axes, task, draw)


def _classes(*outputs: str) -> Classification:
    return Classification(outputs, off_name="Other")


def _alternating(rows: int) -> Floats:
    return (np.arange(rows) % 2).astype(float)[:, np.newaxis]


def _polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.hstack([radius * np.cos(angle), radius * np.sin(angle)])


def _circle(random: RandomState, rows: int) -> Rows:
    inside = _alternating(rows)
    radius = np.where(inside, 2.5 * random.rand(rows, 1) ** 0.5, random.uniform(3.5, 5, (rows, 1)))
    return _polar(radius, random.uniform(0, 2 * np.pi, (rows, 1))), inside


def _xor_clouds(random: RandomState, rows: int) -> Rows:
    points = random.uniform(-5, 5, (rows, 2))
    points += 0.3 * np.sign(points)
    return points, (points.prod(axis=1, keepdims=True) < 0).astype(float)


def _gaussians(random: RandomState, rows: int) -> Rows:
    upper = _alternating(rows)
    return random.normal(4 * upper - 2, 0.8, (rows, 2)), upper


def _spiral(random: RandomState, rows: int) -> Rows:
    arm, along = _alternating(rows), random.uniform(0.04, 1, (rows, 1))
    return _polar(5 * along, np.pi * (3.5 * along + arm)), arm


def _moons(random: RandomState, rows: int) -> Rows:
    upper = _alternating(rows)
    arc = _polar(3.2, random.uniform(0, np.pi, (rows, 1))) - [1.6, 0.8]
    return (2 * upper - 1) * arc + random.normal(0, 0.25, (rows, 2)), upper


def _blobs(random: RandomState, rows: int) -> Rows:
    blob = np.arange(rows) % 3
    centres = _polar(3.0, np.pi / 2 + 2 * np.pi / 3 * blob[:, np.newaxis])
    return random.normal(centres, 0.9), np.eye(3)[blob]


def _plane(random: RandomState, rows: int) -> Rows:
    points = random.uniform(-REACH, REACH, (rows, 2))
    return points, points.mean(axis=1, keepdims=True) / REACH


def _hills(random: RandomState, rows: int) -> Rows:
    points = random.uniform(-REACH, REACH, (rows, 2))
    peaks = np.array([(x, y) for x in (-4, 0, 4) for y in (-2.5, 2.5)])
    heights = np.exp(-((points[:, np.newaxis] - peaks) ** 2).sum(axis=2) / 3)
    return points, (heights * [1, -1, -1, 1, 1, -1]).sum(axis=1, keepdims=True)


def _two_sides(random: RandomState, rows: int) -> Rows:
    upper, along = _alternating(rows), random.uniform(-4.5, 4.5, (rows, 1))
    away = (2 * upper - 1) * random.uniform(0.35, 2.8, (rows, 1))
    return np.hstack([along, 0.5 * along + 0.8 + away]), upper


def _nothing(random: RandomState, rows: int) -> Rows:
    return np.empty((0, 2)), np.empty((0, 1))


DATASETS: dict[str, Source] = {
    "and": _logic("AND", [0, 0, 0, 1]),
    "or": _logic("OR", [0, 1, 1, 1]),
    "nand": _logic("NAND", [1, 1, 1, 0]),
    "xor": _logic("XOR", [0, 1, 1, 0]),
    "quadrants": _corners("Quadrants", dict(QUADRANTS), 80),
    "octants": _corners("Octants", dict(OCTANTS), 400),
    "circle": _on_the_plane("Circle", _circle, _classes("Inside")),
    "xor_clouds": _on_the_plane("XOR clouds", _xor_clouds, _classes("Signs differ")),
    "gaussians": _on_the_plane("Two Gaussians", _gaussians, _classes("Upper cloud")),
    "spiral": _on_the_plane("Spiral", _spiral, _classes("Orange arm")),
    "moons": _on_the_plane("Moons", _moons, _classes("Upper moon")),
    "blobs": _on_the_plane("Three blobs", _blobs, _classes("Top", "Left", "Right")),
    "plane": _on_the_plane("Plane (regression)", _plane, Regression(("Value",))),
    "hills": _on_the_plane("Gaussian hills (regression)", _hills, Regression(("Value",))),
    "blank": _on_the_plane(
        "Blank: draw your own", _nothing, Classification(("Squares",), "Circles")
    ),
    "two_sides": _on_the_plane("Two sides of a line", _two_sides, _classes("Upper side")),
    **CURVES,
    **PUBLISHED_ROWS,
}
LARGE_DATASETS = {"digits": digits}  # read when they are first asked for
FOR_ONE_LESSON = {"two_sides", *CURVES, *PUBLISHED_ROWS, *LARGE_DATASETS}


def built_in(name: str) -> Source:
    return DATASETS[name] if name in DATASETS else LARGE_DATASETS[name]()
