"""Checks at the boundary, because compiled code checks nothing."""

from collections.abc import Collection
from difflib import get_close_matches

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Rows = tuple[Floats, Floats]  # inputs [row, input] and targets [row, output]


class InputError(ValueError):
    """What a student, a page or a file gave cannot be used. The message, in plain text, says why.

    It is the only error that the app catches and shows. Any other is a bug.
    """


def finite_array(values: ArrayLike, name: str, dimensions: int) -> Floats:
    """A fresh copy of `values` in the one array layout that the core is compiled for."""
    try:
        array = np.array(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{name} must hold only numbers, in rows of equal length.") from None
    if array.ndim != dimensions or array.size == 0:
        form = "a list of numbers" if dimensions == 1 else "a table of rows and columns"
        is_flat = dimensions == 2 and array.ndim == 1 and array.size > 0
        hint = f" For one column, use np.reshape({name}, (-1, 1))." * is_flat
        raise InputError(f"{name} must be {form}, but its shape is {array.shape}.{hint}")
    if not np.isfinite(array).all():
        raise InputError(f"{name} holds NaN or an infinite value.")
    if array.min() == np.iinfo(np.int64).min:  # what NumPy turns a missing date into
        raise InputError(f"{name} holds NaT, a missing date.")
    return array


def check_choice(value: object, name: str, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    near = get_close_matches(str(value)[:40], choices, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise InputError(f"{name} cannot be {value!r:.40}.{hint} Choose from: {', '.join(choices)}.")


def check_number(value: object, name: str, low: float, high: float = 1e300) -> float:
    if isinstance(value, int | float | np.integer | np.floating) and low <= value <= high:
        return float(value)
    raise InputError(f"{name} must be a number {_span(low, high)}, not {value!r:.40}.")


def check_whole(value: object, name: str, low: int, high: int = 2**62) -> int:
    if isinstance(value, int | np.integer) and low <= value <= high:
        return int(value)
    raise InputError(f"{name} must be a whole number {_span(low, high)}, not {value!r:.40}.")


def _span(low: float, high: float) -> str:
    return f"of {low:,} or more" if high >= 2**62 else f"from {low:,} to {high:,}"
