"""A table's own columns, and the input nodes that stand for them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from fnn.core.checks import Floats
from fnn.data.spelling import amount


class Column(NamedTuple):
    name: str
    values: tuple[str, ...]  # of a text column, which has a node for each; none for a number
    first_node: int

    @property
    def nodes(self) -> range:
        return range(self.first_node, self.first_node + max(len(self.values), 1))

    def read(self, inputs: Floats) -> Any:
        """Its cells, from rows [row, node] or from one row."""
        own = inputs[..., self.nodes.start : self.nodes.stop]
        return np.array(self.values, object)[own.argmax(axis=-1)] if self.values else own[..., 0]

    def spell(self, inputs: Floats) -> str:
        cell = self.read(inputs)
        return str(cell) if self.values else amount(float(cell))


def columns_for(values: Mapping[str, Sequence[str]]) -> tuple[Column, ...]:
    """In the order given. The nodes of numbers come before those of text."""
    first_nodes, count = {}, 0
    for name in sorted(values, key=lambda name: bool(values[name])):
        first_nodes[name], count = count, count + max(len(values[name]), 1)
    return tuple(Column(name, tuple(values[name]), first_nodes[name]) for name in values)


def in_node_order(columns: Sequence[Column]) -> list[Column]:
    return sorted(columns, key=lambda column: column.first_node)


def node_names(columns: Sequence[Column]) -> tuple[str, ...]:
    return tuple(
        name
        for column in in_node_order(columns)
        for name in [f"{column.name} = {value}" for value in column.values] or [column.name]
    )


def node_values(columns: Sequence[Column], frame: pd.DataFrame) -> Iterator[np.ndarray]:
    """For each input node in turn, its value in each row."""
    for column in in_node_order(columns):
        cells = frame[column.name]
        yield from [(cells == value).to_numpy() for value in column.values] or [cells.to_numpy()]
