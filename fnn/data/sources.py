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

from fnn.core.checks import Integers, Rows, finite_array
from fnn.core.reading import winners
from fnn.data.columns import Column, columns_for, node_names, node_values
from fnn.data.compact import CompactRows
from fnn.data.relevance import explained_share, sample_rows
from fnn.data.tables import (
    MAX_CLASSES,
    MAX_INPUT_NODES,
    MAX_ROWS,
    Choice,
    Layout,
    TableError,
    usable_rows,
)
from fnn.data.tasks import Classification, Regression, Task

LARGEST_VALUE = 1e18
LARGEST_SIDE = 20  # of a picture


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
    picture_side: ClassVar = 0

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return columns_for({axis.name: () for axis in self.axes})

    @property
    def relevance(self) -> dict[Column, float]:
        return dict.fromkeys(self.columns, 0.0)


@dataclass(frozen=True, eq=False)
class Table:
    """Listed rows. `use` says if they are split, repeated and then split, or all trained on."""

    name: str
    columns: tuple[Column, ...]  # of the inputs
    task: Task
    inputs: CompactRows = field(repr=False)  # [row, node]
    targets: CompactRows = field(repr=False)
    use: Literal["split", "repeat", "whole"] = "split"
    uploaded: bool = False
    row_numbers: Integers | None = field(default=None, repr=False)  # in the table as read
    target_name: str = "target"
    layout: Layout = field(default_factory=Layout)  # what was overruled in reading its file
    picture_side: int = 0  # if each row is a square picture

    def __post_init__(self) -> None:
        rows, width, outputs = len(self.inputs), len(self.input_names), len(self.task.outputs)
        if self.inputs.shape != (rows, width) or self.targets.shape != (rows, outputs):
            raise TableError(f"Each row needs {width} inputs and then {outputs} outputs.")
        if self.picture_side and width != self.picture_side**2:
            raise TableError(f"{width} inputs make no picture of side {self.picture_side}.")
        if (
            rows > MAX_ROWS
            or width > max(MAX_INPUT_NODES, self.picture_side**2)
            or outputs > MAX_CLASSES
        ):
            raise TableError(
                f"A table may have {MAX_ROWS:,} rows, {MAX_INPUT_NODES} inputs "
                f"and {MAX_CLASSES} outputs at most."
            )
        sizes = [np.abs(each).max() for each in (*self.inputs.columns(), *self.targets.columns())]
        for name, size in zip(self.input_names + self.task.outputs, sizes, strict=True):
            if not size < LARGEST_VALUE:
                raise TableError(f"“{name}” holds {size:g}; the limit is {LARGEST_VALUE:g}.")

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Table) and self.task == other.task
        return is_alike and hash(self) == hash(other)

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(ascii((self.input_names, self.task.outputs, self.use)).encode())
        for rows in (self.inputs, self.targets):
            for first in range(0, len(rows), 1000):
                digest.update(rows[first : first + 1000].data)
        return digest.hexdigest()[:16]

    @property
    def usual_rows(self) -> int:
        return 480

    @cached_property
    def shared_rows(self) -> Rows:
        """For all runs that take the rows as they are. Twice over, so a stretch can wrap round."""
        twice = np.arange(2 * len(self.inputs)) % len(self.inputs)
        return self.inputs[twice], self.targets[twice]

    @cached_property
    def input_names(self) -> tuple[str, ...]:
        return node_names(self.columns)

    @cached_property
    def axes(self) -> tuple[Axis, ...]:
        axes = []
        for name, values in zip(self.input_names, self.inputs.columns(), strict=True):
            low, high, middle = float(values.min()), float(values.max()), float(values.mean())
            if self.picture_side or (self.use != "split" and self.task.classes):
                low, high = min(low, 0.0), max(high, 1.0)
            elif np.isin(values, (low, high)).all():  # no row lies between yes and no
                middle = high if middle > (low + high) / 2 else low
            axes.append(Axis(name, low, high if high > low else low + max(abs(low), 1), middle))
        for column in filter(lambda column: column.values, self.columns):
            commonest = column.first_node + self.inputs[:, column.nodes].sum(axis=0).argmax()
            for node in column.nodes:
                axes[node] = axes[node]._replace(middle=float(node == commonest))
        return tuple(axes)

    @cached_property
    def relevance(self) -> dict[Column, float]:
        """The share of the target that each column explains alone."""
        rows = sample_rows(len(self.inputs))
        inputs, targets = self.inputs[rows], self.targets[rows]
        return {each: explained_share(each.read(inputs), targets) for each in self.columns}

    @property
    def choice(self) -> Choice:
        names = tuple(column.name for column in self.columns)
        return Choice(names, self.target_name, bool(self.task.classes))

    def frame(self) -> pd.DataFrame:
        """The columns that it was made from."""
        inputs, targets, classes = self.inputs[:], self.targets[:], self.task.classes
        target = [classes[label] for label in winners(targets)] if classes else targets[:, 0]
        cells = {column.name: column.read(inputs) for column in self.columns}
        numbers = None if self.row_numbers is None else self.row_numbers - 1
        return pd.DataFrame(cells | {self.target_name: target}, index=numbers)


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
    if cells.shape[1] != len(inputs) + len(outputs) or not inputs or not outputs:
        raise TableError(f"Each row needs {len(inputs)} inputs and then {len(outputs)} outputs.")
    return Table(
        name,
        tuple(Column(str(each), (), node) for node, each in enumerate(inputs)),
        Classification(tuple(map(str, outputs))),
        CompactRows(cells.T[: len(inputs)]),
        CompactRows(cells.T[len(inputs) :]),
        use="repeat" if repeat else "whole",
    )


def from_frame(
    name: str,
    frame: pd.DataFrame,
    choice: Choice,
    *,
    uploaded: bool = False,
    layout: Layout | None = None,
) -> Table:
    """Turn chosen columns into nodes: a text input gets one node per value, as does a class."""
    rows = usable_rows(frame, choice)
    is_numeric = pd.api.types.is_numeric_dtype
    columns = columns_for(
        {n: () if is_numeric(rows[n]) else sorted(rows[n].unique()) for n in choice.inputs}
    )
    target = rows[choice.target]
    task: Task = Regression((choice.target,))
    targets = [target.to_numpy()]
    if choice.classify:
        codes, values = pd.factorize(target, sort=True)
        classes = tuple(_class_name(choice.target, value) for value in values)
        task, targets = Classification(classes), [codes == n for n in range(len(classes))]
        if len(classes) == 2:  # one output tells two classes apart
            task, targets = Classification(classes[1:], off_name=classes[0]), targets[1:]
    return Table(
        name,
        columns,
        task,
        CompactRows(node_values(columns, rows)),
        CompactRows(targets),
        uploaded=uploaded,
        row_numbers=rows.index.to_numpy(np.int64) + 1,
        target_name=choice.target,
        layout=layout or Layout(),
    )


def _class_name(target: str, value: str | float) -> str:
    return value if isinstance(value, str) else f"{target} = {value:.15g}"
