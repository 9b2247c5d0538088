"""The one way from a file to a table: bytes, then rows, then an outline, then typed columns."""

import re
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .cells import quoted
from .header import column_names
from .layout import Layout
from .limits import MAX_BYTES, MAX_COLUMNS, MEGABYTE, SINGLE_COLUMN, TOO_MANY_COLUMNS, TableError
from .outline import Outline, find_table
from .text import read_text
from .values import convert
from .workbook import is_workbook, read_workbook

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|BM....\0\0|RIFF....WEBP|II\*\0|MM\0\*|\0...ftyp(heic|avif)",
    re.DOTALL,
)


@dataclass(frozen=True)
class Reading:
    """A table, and how its file was understood."""

    frame: pd.DataFrame
    layout: Layout
    sheets: list[str]
    notes: list[str]


def read_table(path: str | PathLike[str], **overrides: Any) -> pd.DataFrame:
    """Read a text table or a workbook. `overrides` are the fields of `Layout`."""
    with Path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    return understand(content, Path(path).name, Layout(**overrides)).frame


def understand(content: bytes, name: str, layout: Layout = Layout()) -> Reading:  # noqa: B008
    """Read a file's bytes. The content decides the format; `name` only appears in messages."""
    _check_file(content, quoted(name, length=80))
    notes: list[str] = []
    sheets: list[str] = []
    if is_workbook(content):
        rows, sheet, sheets = read_workbook(content, layout, notes)
        layout = replace(layout, separator=None, sheet=sheet)
    else:
        rows, separator = read_text(content, layout, notes)
        layout = replace(layout, separator=separator, sheet=None)
    outline = find_table(rows, layout, notes)
    frame, decimal = convert(_raw_frame(outline, notes), layout, notes)
    if outline.header is None:
        notes.append("No header: the first row is data, and the columns are numbered.")
    first = outline.header or outline.body[0]
    found = replace(
        layout, decimal=decimal, header=outline.header is not None, skip_lines=first.line - 1
    )
    return Reading(frame, found, sheets, notes)


def _check_file(content: bytes, name: str) -> None:
    if _PICTURE.match(content):
        raise TableError(f"{name} is a picture, not a table. Use a CSV file or a workbook.")
    if content.startswith(b"%PDF"):
        raise TableError(f"{name} is a PDF, not a table. Use a CSV file or a workbook.")
    if len(content) > MAX_BYTES:
        raise TableError(f"{name} is larger than {MAX_BYTES // MEGABYTE} MB. Keep fewer rows.")


def _raw_frame(outline: Outline, notes: list[str]) -> pd.DataFrame:
    """The stripped cells under their final names, without margins or row numbers."""
    lines = pd.Index([row.line for row in outline.body])
    grid = np.array([row.cells for row in outline.body], dtype=object)
    headings = outline.header.cells if outline.header else [""] * grid.shape[1]
    kept: list[tuple[str, pd.Series]] = []
    for position, heading in enumerate(headings):
        if not heading.strip() and not "".join(grid[:, position]).strip():
            continue
        cells = pd.Series(grid[:, position], index=lines, dtype=str).str.strip()
        if outline.header and position == 0 and _is_row_index(heading, cells):
            notes.append("Left out the first column, which only numbers the rows.")
            continue
        kept.append((heading, cells))
        if len(kept) > MAX_COLUMNS:
            raise TableError(TOO_MANY_COLUMNS)
    if len(kept) < 2:
        raise TableError(SINGLE_COLUMN)
    names = column_names([heading for heading, _ in kept])
    return pd.DataFrame({name: cells for name, (_, cells) in zip(names, kept, strict=True)})


def _is_row_index(heading: str, cells: pd.Series) -> bool:
    is_unnamed = heading.strip() in ("", "Unnamed: 0")  # as R and pandas write it
    return is_unnamed and cells.is_unique and bool(cells.str.isdecimal().all())
