"""Small grey pictures as data: a sheet of them, a drawing made to look like them, and a shift."""

from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.random import RandomState
from PIL import Image, ImageDraw

from fnn.core.checks import Floats, InputError, check_whole
from fnn.data.columns import Column
from fnn.data.compact import CompactRows
from fnn.data.sources import LARGEST_SIDE, Table
from fnn.data.tasks import Classification

Stroke = Sequence[tuple[float, float]]  # across and down, from 0 to 1
FILLED, PEN = 20 / 28, 2.6 / 28  # shares of the side that MNIST's digits and their lines take
FINE = 10  # a drawing is first made so many times as large


@lru_cache(maxsize=8)
def from_sheet(
    name: str, file: Path, side: int, classes: tuple[str, ...], edited_at: int = 0
) -> Table:
    """Square tiles, read row by row, with equally many for each class in turn."""
    check_whole(side, "side", 2, LARGEST_SIDE)
    try:
        sheet = np.array(Image.open(file).convert("L"))
    except (OSError, Image.DecompressionBombError):
        raise InputError(f"{file.name!r} cannot be read as a picture.") from None
    down, across = np.array(sheet.shape) / side
    if down % 1 or across % 1 or len(classes) < 2 or down * across % len(classes):
        raise InputError(
            f"{file.name!r} is {sheet.shape[1]} × {sheet.shape[0]} pixels, which is not equally "
            f"many tiles of {side} × {side} for each of two or more classes."
        )
    tiles = sheet.reshape(int(down), side, -1, side).swapaxes(1, 2).reshape(-1, side * side)
    # Shuffled once, so that the first rows, however many, hold every class alike.
    random, places = RandomState(0), np.arange(len(tiles)).reshape(len(classes), -1)
    turns = np.array([random.permutation(each) for each in places]).T
    order = np.concatenate([random.permutation(each) for each in turns])
    labels = order // places.shape[1]
    return Table(
        name,
        tuple(Column(f"Pixel {n // side + 1},{n % side + 1}", (), n) for n in range(side * side)),
        Classification(classes),
        CompactRows(tiles[order].T / 255),
        CompactRows(labels == label for label in range(len(classes))),
        picture_side=side,
    )


@cache
def digits() -> Table:
    return from_sheet("Digits", Path(__file__).with_name("digits.png"), 14, tuple("0123456789"))


def from_strokes(strokes: Sequence[Stroke], side: int) -> Floats:
    """Its pixels, prepared as MNIST was: fitted into the middle, and centred on its mass."""
    places = np.concatenate([np.array(stroke) for stroke in strokes])
    size, middle = side * FINE, (places.min(axis=0) + places.max(axis=0)) / 2
    stretch = size * (FILLED - PEN) / max(float(np.ptp(places, axis=0).max()), 0.02)
    canvas = Image.new("L", (2 * size, 2 * size))
    pen, width = ImageDraw.Draw(canvas), round(PEN * size)
    for stroke in strokes:
        line = [(x, y) for x, y in ((np.array(stroke) - middle) * stretch + size).tolist()]
        pen.line(line, 255, width, "curve")
        for end in (line[0], line[-1]):
            pen.circle(end, width / 2, 255)
    ink = np.array(canvas, float)
    # MNIST's centre lies half of one of its own pixels below and right of the middle.
    top, left = (
        round(ink.sum(axis=1 - axis) @ np.arange(2 * size) / ink.sum() - size * (0.5 + 1 / 56))
        for axis in (0, 1)
    )
    small = canvas.crop((left, top, left + size, top + size)).reduce(FINE)
    pixels: Floats = np.array(small, float).ravel() / 255
    return pixels


def shifted(pictures: Floats, side: int, by: int) -> Floats:
    """Rows of pixels, moved so many to the right. What comes in at the edge is blank."""
    padded = np.pad(pictures.reshape(-1, side, side), [(0, 0), (0, 0), (side, side)])
    moved: Floats = padded[:, :, side - by : 2 * side - by].reshape(pictures.shape)
    return moved
