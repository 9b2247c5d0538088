"""The one way from a file to a table: bytes, then rows, then an outline, then typed columns."""

import warnings
from collections import Counter
from dataclasses import dataclass, fields, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from fnn.core.checks import check_choice

from .cells import MISSING_LABELS, Row, listed, quoted
from .columns import check_known
from .header import distinct_names, headings
from .layout import Layout
from .limits import MAX_BYTES, MAX_COLUMNS, MEGABYTE, TOO_MANY_COLUMNS, TableError, TableWarning
from .outline import Outline, find_table
from .text import read_text
from .values import RawColumn
from .workbook import is_workbook, read_workbook

END_ROWS = 5  # a total is looked for among so many last rows


@dataclass(frozen=True)
class Reading:
    """A table, and how its file was understood."""

    frame: pd.DataFrame
    layout: Layout
    sheets: list[str]
    notes: list[str]
    doubtful_rows: list[Row]  # those that were left out, and the first and last that were not


def read_table(path: str | PathLike[str], **overrides: Any) -> pd.DataFrame:
    """Read a text table or a workbook. `overrides` are the fields of `Layout`."""
    for name in overrides:
        check_choice(name, "An override", [each.name for each in fields(Layout)])
    with Path(path).open("rb") as file:
        reading = understand(file.read(MAX_BYTES + 1), Path(path).name, Layout(**overrides))
    for note in reading.notes:
        warnings.warn(note, TableWarning, stacklevel=2)
    return reading.frame


def understand(
    content: bytes, name: str, layout: Layout | None = None, *, fewest_columns: int = 2
) -> Reading:
    """Read a file's bytes. The content decides the format; `name` only appears in messages."""
    if len(content) > MAX_BYTES:
        size = MAX_BYTES // MEGABYTE
        raise TableError(f"{quoted(name, 80)} is larger than {size} MB. Keep fewer rows.")
    given, sheets, notes = layout or Layout(), list[str](), list[str]()
    try:
        if is_workbook(content):
            rows, layout = read_workbook(content, given, sheets, notes)
        else:
            rows, layout = read_text(content, given)
        if layout.encoding == "cp1252" and not given.encoding:
            notes.append("Read as Western Windows text. If letters look wrong, set the encoding.")
        outline = find_table(rows, layout, notes)
        columns, (header, body, left_out) = _raw_columns(outline, layout, notes), outline
        del body[2:-END_ROWS]  # as strings, a large table's cells take much memory
        if len(columns) < fewest_columns:
            raise TableError(
                "The table has a single column, but a network needs an input and a target. "
                "If there should be more, check the separator."
            )
        frame, layout = _typed(columns, layout, notes)
    except TableError as error:
        error.sheets = tuple(sheets)
        raise
    end = len(frame) if given.leave_out is not None else _rows_above_total(frame)
    if left_out := sorted(left_out + body[len(body) - len(frame) + end :]):
        notes.append(f"Left out as totals, remarks or repeated headers: line {listed(left_out)}.")
    if not header:
        notes.append("No header: the first row is data, and the columns are numbered.")
    layout = replace(
        layout,
        skip_lines=min(header + body[:1] + left_out).line - 1,
        header=bool(header),
        header_rows=len(header) or None,
        leave_out=tuple(row.line for row in left_out),
    )
    ends = {row.line: row for row in left_out + body}
    return Reading(frame[:end], layout, sheets, notes, sorted(ends.values()))


def _raw_columns(outline: Outline, layout: Layout, notes: list[str]) -> list[RawColumn]:
    """Without margins or row numbers."""
    header, body, _ = outline
    lines, columns = [row.line for row in body], list[RawColumn]()
    for place, name in enumerate(headings(header) if header else [""] * len(body[0].cells)):
        cells = [row.cells[place] for row in body]
        is_unnamed = bool(header) and place == 0 and name in ("", "Unnamed: 0")  # by R or pandas
        if is_unnamed and len(set(cells)) == len(cells) and all(map(str.isdecimal, cells)):
            notes.append("Left out the first column, which only numbers the rows.")
        elif name or "".join(cells).strip():
            columns.append(RawColumn(name, cells, lines, layout))
        if len(columns) > MAX_COLUMNS:
            raise TableError(TOO_MANY_COLUMNS)
    for column, name in zip(columns, distinct_names([c.name for c in columns]), strict=True):
        column.name = name
    return columns


def _typed(
    columns: list[RawColumn], layout: Layout, notes: list[str]
) -> tuple[pd.DataFrame, Layout]:
    names, numbers = [column.name for column in columns], layout.numbers
    if numbers is None:
        numbers = tuple(column.name for column in columns if column.holds_numbers(notes))
    check_known(names, numbers)
    numeric = [column for column in columns if column.name in numbers]
    proven = {mark for column in numeric for mark in column.proven_marks}
    values, marks = dict[str, Any](), Counter[str]()
    for column in columns:
        if column in numeric:
            is_missing = ~(column.is_number | column.is_slip)
            values[column.name] = column.as_numbers(layout, proven, notes)
        else:
            words = MISSING_LABELS if layout.missing is None else layout.missing
            is_missing = column.among(["", *words])
            values[column.name] = column.as_labels(is_missing, layout.merge_labels, notes)
        found = column.spellings.filter(is_missing).to_pylist()
        marks.update(dict(zip(found, column.counts[is_missing].tolist(), strict=True)))
    del marks[""]
    if marks:
        counted = [f"{quoted(mark)} ({count:,})" for mark, count in marks.most_common()]
        notes.append(f"Cells read as missing: {listed(counted, 5)}.")
    for column in numeric:
        if (is_run := column.lost_separators).any():
            for name in names[names.index(column.name) :]:
                # A shift to the left empties the last cell, so a label there is in its place.
                if name in numbers or name != names[-1]:
                    values[name][is_run[column.places]] = np.nan
            notes.append(
                f"Line {column.where(is_run)} seems to have lost a separator. The values from "
                "there on may be shifted, so they count as missing."
            )
    decimal = layout.decimal or ("," if proven == {","} else ".")
    missing = tuple(marks) if layout.missing is None else layout.missing
    layout = replace(layout, decimal=decimal, numbers=numbers, missing=missing)
    return pd.DataFrame(values, copy=False), layout


def _rows_above_total(frame: pd.DataFrame) -> int:
    """A total needs no label: its numbers are the sums of those above, or were before an edit."""
    columns = [column.to_numpy() for _, column in frame.items() if column.dtype == float]
    for row in range(max(len(frame) - END_ROWS, 4), len(frame)):
        sums = [
            np.isclose(np.nansum(values[:row]), values[row], rtol=0.05, atol=0)
            for values in columns
            if abs(values[row]) > 2.5 * np.nanmax(np.abs(values[:row]), initial=0) > 0
        ]
        filled = sum(not np.isnan(values[row]) for values in columns)
        if sum(sums) >= max(filled / 2, 1):
            return row
    return len(frame)
