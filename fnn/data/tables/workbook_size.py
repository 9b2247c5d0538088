"""Refuse a small workbook that would fill the memory, before it is opened.

Calamine allocates the whole rectangle around a sheet's cells, so one stray value in a far corner
costs gigabytes, and running out of memory there ends the process.
"""

import io
import re
import zipfile

from .limits import MAX_SPANNED_CELLS, MAX_UNPACKED_BYTES, MEGABYTE, TableError

ZIP_SIGNATURE = b"PK\x03\x04"

# Only cells with content: an element that closes itself (`<c r="A1" s="2"/>`) is just formatting.
_XLSX_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,9})"[^<>/]{0,200}>')
_ODS_ELEMENT = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)([\s/][^<>]*)?>")
_ODS_REPEAT = re.compile(rb'-repeated="([0-9]{1,12})"')
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0", re.DOTALL)


def check_workbook_size(content: bytes) -> None:
    spans = _zip_spans(content) if content.startswith(ZIP_SIGNATURE) else _xls_spans(content)
    if sum(rows * columns for rows, columns in spans) > MAX_SPANNED_CELLS:
        rows, columns = max(spans, key=lambda span: span[0] * span[1])
        raise TableError(
            f"The workbook is too large: one sheet spans {rows:,} rows and {columns:,} columns. "
            "Delete any stray cells far from the table, or copy the table to a new workbook."
        )


def _zip_spans(content: bytes) -> list[tuple[int, int]]:
    spans = []
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise TableError(
                f"The workbook unpacks to {size / MEGABYTE:,.0f} MB; the limit is "
                f"{MAX_UNPACKED_BYTES // MEGABYTE} MB. Save the sheet you need as CSV."
            )
        for part in archive.infolist():
            with archive.open(part) as stream:
                xml = stream.read(part.file_size + 1)  # fails its checksum if the size was false
            spans += _ods_spans(xml) if part.filename == "content.xml" else [_xlsx_span(xml)]
    return spans


def _xlsx_span(xml: bytes) -> tuple[int, int]:
    last_row, names = b"0", set()
    for cell in _XLSX_CELL.finditer(xml):
        names.add(cell[1])
        last_row = cell[2]  # rows are stored in order
    return int(last_row), max(map(_column_number, names), default=0)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _ods_spans(xml: bytes) -> list[tuple[int, int]]:
    spans = [(0, 0)]
    row = column = 0
    for element in _ODS_ELEMENT.finditer(xml):
        tag, attributes = element[1], element[2] or b""
        repeat = _ODS_REPEAT.search(attributes)
        count = int(repeat[1]) if repeat else 1
        if tag == b"table":
            spans.append((0, 0))
            row = 0
        elif tag == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in attributes:
                spans[-1] = (row, max(column, spans[-1][1]))
    return spans


def _xls_spans(content: bytes) -> list[tuple[int, int]]:
    return [
        (int.from_bytes(rows, "little"), int.from_bytes(columns, "little"))
        for rows, columns in _XLS_DIMENSIONS.findall(content)
    ]
