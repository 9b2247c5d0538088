"""What a run answers for rows, old or new, in the table's own columns, units and class names."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from fnn.core.checks import Floats
from fnn.data import tables
from fnn.data.columns import Column, node_values
from fnn.data.sources import LARGEST_VALUE
from fnn.data.spelling import amount
from fnn.data.tables import Layout, Reading, TableError
from fnn.data.tables.cells import MISSING_LABELS, listed, quoted
from fnn.data.tables.values import folded
from fnn.lab.runs.problem import Problem
from fnn.lab.runs.run import Run

Cells = dict[str, np.ndarray]  # by column
PREDICTED_CLASS, NOTE = "predicted class", "note"


def probabilities(outputs: Floats) -> Floats:
    """[row, class]. A lone output is the second class's; several are scaled to add up to 1."""
    held = outputs.clip(0, 1)
    if held.shape[1] == 1:
        return np.hstack([1 - held, held])
    shares: Floats = (held + 1e-300) / (held + 1e-300).sum(axis=1, keepdims=True)
    return shares


def class_names(problem: Problem) -> list[str]:
    """In the order of `probabilities`."""
    return [name for _, name in sorted(problem.task.classes.items())]


def answers(run: Run, inputs: Floats) -> Cells:
    task, outputs = run.problem.task, run.predict(inputs)
    cells = {f"output: {name}": each for name, each in zip(task.outputs, outputs.T, strict=True)}
    if not task.classes:
        return cells
    if run.problem.use == "split":
        shares = zip(class_names(run.problem), probabilities(outputs).round(10).T, strict=True)
        cells = {f"probability: {name}": each for name, each in shares}
    return {
        PREDICTED_CLASS: np.array([*map(task.class_name, run.classes_named(outputs))], object),
        **cells,
    }


def doubts(problem: Problem, frame: pd.DataFrame) -> Iterator[tuple[np.ndarray, str]]:
    """For each column, the rows whose value the training rows do not cover, and why in words."""
    for column in problem.source.columns:
        seen, cells = problem.seen_range[:, column.nodes], frame[column.name]
        if column.values:
            known = [value for value, most in zip(column.values, seen[1], strict=True) if most]
            yield ~cells.isin(known).to_numpy(), f"no training row has this {column.name}"
        else:
            low, high = seen[:, 0].tolist()
            words = f"{column.name} is outside the training rows ({amount(low)} to {amount(high)})"
            yield ~cells.between(low, high).to_numpy(), words


def new_answers(run: Run, frame: pd.DataFrame) -> Cells:
    """For a frame of the table's input columns. A row that cannot be answered has only a note."""
    columns = run.problem.source.columns
    notes, is_usable = np.full(len(frame), "", object), np.ones(len(frame), bool)
    for column, (is_outside, words) in zip(columns, doubts(run.problem, frame), strict=True):
        cells = frame[column.name]
        is_known = cells.isin(column.values) if column.values else cells.abs() < LARGEST_VALUE
        is_usable &= is_known.to_numpy()
        notes[is_outside & cells.notna()] += f"{words}; "
        notes[cells.isna()] += (
            f"{column.name} is missing{'' if column.values else ', or no number'}; "
        )
    inputs = np.column_stack([*node_values(columns, frame)]).astype(float)
    found = answers(run, np.where(is_usable[:, np.newaxis], inputs, 0))
    for each in found.values():
        each[~is_usable] = np.nan
    return found | {NOTE: np.array([note.removesuffix("; ") for note in notes], object)}


def read_new_rows(problem: Problem, content: bytes, name: str, layout: Layout) -> Reading:
    """A second file, whose columns and labels are given the table's own spellings."""
    columns = problem.source.columns
    labels = {value for column in columns for value in column.values}
    layout = replace(layout, missing=tuple({*MISSING_LABELS} - labels), merge_labels=False)
    first = tables.understand(content, name, layout, fewest_columns=1)
    theirs = _matching(columns, first)
    text = {theirs[column] for column in columns if column.values}
    numbers = {*(first.layout.numbers or ()), *theirs.values()} - text
    if numbers != set(first.layout.numbers or ()):
        layout = replace(layout, numbers=tuple(numbers))
        first = tables.understand(content, name, layout, fewest_columns=1)
    frame = first.frame.rename(columns={found: column.name for column, found in theirs.items()})
    for column in filter(lambda column: column.values, columns):
        ours = {folded(value): value for value in column.values}
        others = set(frame[column.name].dropna()) - set(column.values)
        spellings = {label: ours.get(folded(label), label) for label in others}
        frame[column.name] = frame[column.name].replace(spellings)
    return replace(first, frame=frame)


def _matching(columns: tuple[Column, ...], reading: Reading) -> dict[Column, str]:
    names = list(reading.frame.columns)
    if not reading.layout.header and len(names) == len(columns):
        return dict(zip(columns, names, strict=True))
    spelt = {folded(name): name for name in names} | {name: name for name in names}
    found = {column: spelt.get(column.name, spelt.get(folded(column.name))) for column in columns}
    if lacking := [quoted(column.name) for column, name in found.items() if name is None]:
        has = listed([quoted(name) for name in names], 10)
        raise TableError(f"It has no column {listed(lacking)}. Its columns are {has}.")
    return {column: name for column, name in found.items() if name}
