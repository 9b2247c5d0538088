"""Sheets that come back from a course site or a spreadsheet, read by their columns' names."""

import csv
from collections.abc import Collection
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from fnn.core.checks import InputError
from fnn.data.tables import MAX_BYTES, Layout, TableError
from fnn.data.tables.cells import Row
from fnn.data.tables.text import ENCODINGS, decoded_lines
from fnn.data.tables.workbook import is_workbook, read_workbook

SEPARATORS = ",;\t"


class Sheet(NamedTuple):
    file: Path
    header: list[str]
    rows: list[Row]  # each as wide as the header
    separator: str

    def find(self, *names: str) -> list[int]:
        """The places of those of the columns that it has."""
        folded = Row(0, self.header).folded
        return [folded.index(name.casefold()) for name in names if name.casefold() in folded]

    def place(self, name: str, advice: str) -> int:
        if not (found := self.find(name)):
            raise InputError(f"{self.file.name} has no column “{name}”. {advice}")
        return found[0]


def read_sheet(file: Path, names: Collection[str]) -> Sheet:
    """Its header is the first row to hold one of `names`, and is empty if there is none."""
    if file.stat().st_size > 5 * MAX_BYTES:
        raise InputError(
            f"{file.name} is over {5 * MAX_BYTES >> 20} MB: it is not a class's sheet."
        )
    content, wanted = file.read_bytes(), {name.casefold() for name in names}
    refusals = []
    for separator in SEPARATORS:
        try:
            rows = _rows(content, separator)
        except (TableError, csv.Error) as error:  # perhaps only because this is the wrong separator
            refusals.append(error)
            continue
        with suppress(ValueError):
            header, *body = dropwhile(lambda row: wanted.isdisjoint(row.folded), rows)
            width = max(len(row.cells) for row in (header, *body))
            header, *body = (
                Row(line, cells + [""] * (width - len(cells))) for line, cells in (header, *body)
            )
            return Sheet(file, header.cells, body, separator)
    if len(refusals) == len(SEPARATORS):
        raise InputError(f"{file.name} cannot be read. {refusals[0]}")
    return Sheet(file, [], [], ",")


def _rows(content: bytes, separator: str) -> list[Row]:
    if is_workbook(content):
        rows, _ = read_workbook(content, Layout(), [], [])
    else:
        reader = csv.reader(decoded_lines(content, ENCODINGS)[0], delimiter=separator, strict=True)
        rows = (Row(reader.line_num, cells) for cells in reader)
    return [row for row in rows if row.filled]
