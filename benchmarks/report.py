"""What a benchmark is given, and the rows that it gives back."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np


@dataclass(frozen=True)
class Options:
    """Where one is None, each benchmark has a default of its own."""

    students: int | None = None
    seconds: float | None = None
    repeats: int = 5
    playground: Path | None = None  # a folder that holds a built TensorFlow Playground


@dataclass(frozen=True)
class Row:
    """One measured figure. NaN means that nothing was measured, which misses any target."""

    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None
    note: str = ""

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and not self.value >= self.at_least
        return too_low or (self.at_most is not None and not self.value <= self.at_most)

    def __str__(self) -> str:
        limits = ((">=", self.at_least), ("<=", self.at_most))
        target = " ".join(f"{sign} {number(n)}" for sign, n in limits if n is not None)
        verdict = "MISSED" if self.missed else "met" if target else ""
        measured = f"{number(self.value):>8} {self.unit:<4}"
        return f"  {self.name:<54}{measured} {target:<9} {verdict:<6} {self.note}".rstrip()


Rows = Iterator[Row]


def check(name: str, passed: bool, note: str = "") -> Row:
    return Row(name, float(passed), at_least=1, note=note)


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def percentile(values: Sequence[float], percent: float) -> float:
    return float(np.percentile(values, percent)) if values else math.nan
