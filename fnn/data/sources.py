"""Where rows come from: a recipe that draws them, or a table that lists them."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.random import RandomState
from numpy.typing import ArrayLike

from fnn.core.checks import Floats, Integers, Rows, finite_array
from fnn.data.tables import MAX_CLASSES, MAX_INPUT_NODES, MAX_ROWS, Choice, TableError, usable_rows
from fnn.data.tasks import Classification, Regression, Task

LARGEST_VALUE = 1e18


class Axis(NamedTuple):
    """One input, in its own name and units."""

    name: str
    low: float
    high: float
    middle: float  # where its slice starts


@dataclass(frozen=True, eq=False)
class Recipe:
    name: str
    axes: tuple[Axis, ...]
    task: Task
    draw: Callable[[RandomState, int, float], Rows]  # (random, rows, noise)
    usual_rows: int = 500
    use: ClassVar = "draw"


@dataclass(frozen=True, eq=False)
class Table:
    """Listed rows. `use` says if they are split, repeated and then split, or all trained on."""

    name: str
    input_names: tuple[str, ...]
    task: Task
    inputs: Floats = field(repr=False)
    targets: Floats = field(repr=False)
    use: Literal["split", "repeat", "whole"] = "split"
    uploaded: bool = False
    row_numbers: Integers | None = field(default=None, repr=False)  # in the table as read

    def __post_init__(self) -> None:
        rows, width, outputs = len(self.inputs), len(self.input_names), len(self.task.outputs)
        if self.inputs.shape != (rows, width) or self.targets.shape != (rows, outputs):
            raise TableError(f"Each row needs {width} inputs and then {outputs} outputs.")
        if rows > MAX_ROWS or width > MAX_INPUT_NODES or outputs > MAX_CLASSES:
            raise TableError(
                f"A table may have {MAX_ROWS:,} rows, {MAX_INPUT_NODES} inputs "
                f"and {MAX_CLASSES} outputs at most."
            )
        sizes = [*np.abs(self.inputs).max(axis=0), *np.abs(self.targets).max(axis=0)]
        for name, size in zip(self.input_names + self.task.outputs, sizes, strict=True):
            if not size < LARGEST_VALUE:
                raise TableError(f"“{name}” holds {size:g}; the limit is {LARGEST_VALUE:g}.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self.fingerprint == other.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(ascii((self.input_names, self.task.outputs, self.use)).encode())
        digest.update(self.inputs.data)
        digest.update(self.targets.data)
        return digest.hexdigest()[:16]

    @property
    def usual_rows(self) -> int:
        return 480

    @cached_property
    def axes(self) -> tuple[Axis, ...]:
        lows, highs = self.inputs.min(axis=0), self.inputs.max(axis=0)
        if self.use != "split":
            lows, highs = np.minimum(lows, 0), np.maximum(highs, 1)
        highs = np.where(highs > lows, highs, lows + np.maximum(np.abs(lows), 1))
        limits = zip(lows.tolist(), highs.tolist(), self.inputs.mean(axis=0).tolist(), strict=True)
        return tuple(
            Axis(name, *limit) for name, limit in zip(self.input_names, limits, strict=True)
        )


Source = Recipe | Table


def truth_table(
    name: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    rows: ArrayLike,
    *,
    repeat: bool = True,
) -> Table:
    """A small data set written out by hand. Each row lists its inputs and then its targets."""
    cells = finite_array(rows, "rows", 2)
    return Table(
        name,
        tuple(map(str, inputs)),
        Classification(tuple(map(str, outputs))),
        cells[:, : len(inputs)].copy(),
        cells[:, len(inputs) :].copy(),
        use="repeat" if repeat else "whole",
    )


def from_frame(name: str, frame: pd.DataFrame, choice: Choice, *, uploaded: bool = False) -> Table:
    """Turn chosen columns into nodes: a text input gets one node per value, as does a class."""
    rows = usable_rows(frame, choice)
    numeric = [column for column in choice.inputs if pd.api.types.is_numeric_dtype(rows[column])]
    columns = [(column, rows[column]) for column in numeric] + [
        (f"{column} = {value}", rows[column] == value)
        for column in choice.inputs
        if column not in numeric
        for value in sorted(rows[column].unique())
    ]
    target = rows[choice.target]
    task: Task = Regression((choice.target,))
    targets = target.to_frame().to_numpy()
    if choice.classify:
        codes, values = pd.factorize(target, sort=True)
        classes = tuple(_class_name(choice.target, value) for value in values)
        task, targets = Classification(classes), np.eye(len(classes))[codes]
        if len(classes) == 2:  # one output tells two classes apart
            task, targets = Classification(classes[1:], off_name=classes[0]), targets[:, 1:]
    return Table(
        name,
        tuple(label for label, _ in columns),
        task,
        finite_array(np.column_stack([values for _, values in columns]), "inputs", 2),
        finite_array(targets, "targets", 2),
        uploaded=uploaded,
        row_numbers=rows.index.to_numpy(np.int64) + 1,
    )


def _class_name(target: str, value: str | float) -> str:
    return value if isinstance(value, str) else f"{target} = {value:.15g}"
