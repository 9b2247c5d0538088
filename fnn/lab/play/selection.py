"""What the student is looking at: a node, two inputs, a slice, perhaps one stimulus."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fnn.core.checks import Floats, Integers
from fnn.core.network import Node
from fnn.data.sources import Source
from fnn.lab.runs.problem import Problem
from fnn.lab.runs.run import Run

FEW_INPUTS = 4
MOST_POINTS = 500  # of each split; more would hide the map and slow the browser


@dataclass(frozen=True)
class Selection:
    node: Node
    axes: tuple[int, ...]  # the inputs along x and y; only x if there is a single input
    position: tuple[float, ...]  # a value for every input: the slice, and the ring when probing
    probing: bool = False  # nodes show their activation for `position` in place of minimaps
    row: int | None = None  # the data point that `position` is on
    pair: tuple[int, ...] = (0, 1)  # the nodes that span the hidden space
    links: tuple[int, ...] = (0, 1)  # the weights that span the error surface, among `links`

    @classmethod
    def first(cls, run: Run) -> Self:
        axes = run.problem.source.axes
        middles = tuple(axis.middle for axis in axes)
        links = run.first.links[: run.first.sizes[0] + 2]
        across_up = sorted(range(len(links)), key=lambda place: links[place].source is None)[:2]
        node = run.first.output_nodes[0]
        first = cls(node, _first_axes(run.problem.source), middles, links=tuple(across_up))
        is_pictures = run.problem.source.picture_side
        return first.on_row(run.problem, int(run.problem.test_rows[0])) if is_pictures else first

    def carried_over(self, before: Run, after: Run) -> Self:
        """For a run that starts afresh. On the same data it keeps the axes and the slice."""
        first = self.first(after)
        same_data = after.problem.source == before.problem.source
        if same_data and after.problem.source.picture_side:
            return replace(first, position=self.position, row=self.row)
        return replace(first, axes=self.axes, position=self.position) if same_data else first

    def on_row(self, problem: Problem, row: int) -> Self:
        return replace(self, position=tuple(problem.inputs[row].tolist()), probing=True, row=row)

    def moved(self, axis: int, *values: float) -> Self:
        position = (*self.position[:axis], *values, *self.position[axis + len(values) :])
        return replace(self, position=position, row=None)

    def released(self) -> Self:
        return replace(self, probing=False, row=None)


def _first_axes(source: Source) -> tuple[int, ...]:
    """Of many inputs, the two that say most. Amounts spread the points out, so they come first."""
    axes = source.axes
    if len(axes) <= FEW_INPUTS or source.picture_side:
        return (0, 1)[: len(axes)]
    merits = {
        node: (
            axes[node].low < axes[node].middle < axes[node].high,
            node == column.first_node,
            share,
        )
        for column, share in source.relevance.items()
        for node in column.nodes
    }
    return tuple(sorted(merits, key=merits.__getitem__, reverse=True)[:2])


def placed(pair: tuple[int, ...], side: int, choice: int) -> tuple[int, ...]:
    """`pair` with `choice` on one side. Choosing what the other side has swaps the two."""
    swapped = [pair[side] if old == choice else old for old in pair]
    return (*swapped[:side], choice, *swapped[side + 1 :])


def drawn_rows(problem: Problem, rows: Integers) -> Integers:
    """The rows that get a point: each row of a truth table once, and a sample of a large table."""
    if problem.is_truth_table:
        _, first = np.unique(problem.inputs[rows], axis=0, return_index=True)
        rows = rows[first]
    # The rows are shuffled already. Points that were added are the last to be left out.
    return rows[np.argsort(rows >= problem.drawn, kind="stable")][-MOST_POINTS:]


def distance_from_slice(problem: Problem, selection: Selection, rows: Integers) -> Floats:
    """How far each row is from the slice, as a share of the other inputs' ranges."""
    others = [axis for axis in range(len(selection.position)) if axis not in selection.axes]
    if not 0 < len(others) < FEW_INPUTS:  # among many inputs, every row is far from any slice
        return np.zeros(len(rows))
    widths = np.array([axis.high - axis.low for axis in problem.source.axes])
    gaps = ((problem.inputs[rows] - selection.position) / widths)[:, others]
    distances: Floats = np.sqrt(np.mean(gaps**2, axis=1))
    return distances
