"""The lessons, links and tables that the benchmarks share."""

from typing import NamedTuple

import numpy as np

from fnn.data.tables import MAX_CLASSES, MAX_INPUT_NODES, MAX_ROWS
from tests.support.harness import ROOT

PAGES = [file.stem.partition("_")[2] for file in sorted((ROOT / "pages").glob("[0-9]*.py"))]
WITHOUT_START = ("Backprop", "Glossary", "My_Work")
LESSONS = [page for page in PAGES if page not in WITHOUT_START]

DEEP = (8,) * 6
DEEPEST = f"hidden={','.join(map(str, DEEP))}"
FLAT_OUT = f"{DEEPEST}&speed=max"


class File(NamedTuple):
    name: str
    content: bytes


def table(name: str, rows: int = 150, inputs: int = 4, classes: int = 3, seed: int = 0) -> File:
    """Two-digit numbers, so that the largest table fits an upload. The first gives the class."""
    values = np.random.default_rng(seed).integers(0, 100, (rows, inputs)).tolist()
    header = ",".join([*(f"x{n}" for n in range(inputs)), "class"])
    lines = (f"{','.join(map(str, row))},c{row[0] * classes // 100}" for row in values)
    return File(f"{name}.csv", "\n".join([header, *lines]).encode())


def largest_table(name: str, seed: int = 0) -> File:
    return table(name, MAX_ROWS, MAX_INPUT_NODES, MAX_CLASSES, seed)
