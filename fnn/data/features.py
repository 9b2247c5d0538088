"""What the input nodes are fed: features of the raw inputs, centred and scaled if wanted."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from fnn.core.checks import Floats

DECIMALS = 10


def same_everywhere(values: Floats) -> Floats:
    """Rounded, because sines and logarithms differ in their last bit from machine to machine."""
    return np.round(values, DECIMALS)


class Feature(NamedTuple):
    label: str  # with {x} and {y} for the names of the two inputs
    compute: Callable[[Floats, Floats], Floats]
    code: str  # the same, for the exported script


FEATURES = {
    "x": Feature("{x}", lambda x, y: x, "x"),
    "y": Feature("{y}", lambda x, y: y, "y"),
    "x2": Feature("{x}²", lambda x, y: x * x, "x * x"),
    "y2": Feature("{y}²", lambda x, y: y * y, "y * y"),
    "xy": Feature("{x}·{y}", lambda x, y: x * y, "x * y"),
    "sin_x": Feature(
        "sin {x}", lambda x, y: same_everywhere(np.sin(x)), f"np.sin(x).round({DECIMALS})"
    ),
    "sin_y": Feature(
        "sin {y}", lambda x, y: same_everywhere(np.sin(y)), f"np.sin(y).round({DECIMALS})"
    ),
}
PLAIN = ("x", "y")  # the inputs as they are, however many there are


def expand(raw: Floats, features: tuple[str, ...]) -> Floats:
    if features == PLAIN:
        return raw
    return np.column_stack([FEATURES[name].compute(raw[:, 0], raw[:, 1]) for name in features])


def feature_names(inputs: list[str], features: tuple[str, ...]) -> list[str]:
    if features == PLAIN:
        return inputs
    return [FEATURES[name].label.format(x=inputs[0], y=inputs[1]) for name in features]


class Scaling(NamedTuple):
    centre: Floats
    spread: Floats

    @classmethod
    def fitted(cls, values: Floats) -> Self:
        varies = np.ptp(values, axis=0) > 0
        spread = np.maximum(values.std(axis=0), 1e-30)  # tiny differences can square to 0
        return cls(values.mean(axis=0), np.where(varies, spread, 1.0))

    @classmethod
    def fixed(cls, width: int, centre: float = 0.0, spread: float = 1.0) -> Self:
        return cls(np.full(width, centre), np.full(width, spread))

    def apply(self, values: Floats) -> Floats:
        return (values - self.centre) / self.spread

    def undo(self, values: Floats) -> Floats:
        return values * self.spread + self.centre
