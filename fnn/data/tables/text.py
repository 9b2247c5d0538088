"""Turn a text file into rows of cells."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace

import charset_normalizer

from .cells import Row, is_number, is_run_of_numbers, usual_width
from .layout import SEPARATORS, Layout
from .limits import MAX_ROWS, TOO_MANY_ROWS, TableError

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 100_000

_DECLARED_SEPARATOR = re.compile(r'"?sep=([\t;,| ])"?[\s;,]*', re.IGNORECASE)
_ANY_SEPARATOR = re.compile(r"[\t;,|]")


def read_text(content: bytes, layout: Layout) -> tuple[Iterator[Row], Layout]:
    """The rows of the file, and the layout with its encoding and separator."""
    lines, encoding = decoded_lines(content, [layout.encoding] if layout.encoding else ENCODINGS)
    separator = layout.separator
    if lines and (declared := _DECLARED_SEPARATOR.fullmatch(lines[0])):
        separator = separator or declared[1]
        lines[0] = ""
    skipped = min(layout.skip_lines or 0, len(lines))
    lines[:skipped] = [""] * skipped  # blanked, not removed, so that line numbers hold
    separator = separator or _best_separator(lines)
    return _split(lines, separator), replace(layout, encoding=encoding, separator=separator)


def decoded_lines(content: bytes, encodings: list[str]) -> tuple[list[str], str]:
    # The library judges encodings by how much the text looks like prose, and so reads a table's
    # "año" as Chinese. With next to no sample to judge, it takes the first encoding that fits.
    decoded = charset_normalizer.from_bytes(
        content,
        cp_isolation=encodings,
        steps=1,
        chunk_size=1,
        threshold=10,
        preemptive_behaviour=False,
    ).best()
    if decoded is None:
        raise TableError("It is not a workbook, nor text in this encoding. Save it as CSV UTF-8.")
    text = str(decoded).replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > 10 * MAX_ROWS:
        raise TableError(TOO_MANY_ROWS)
    return re.findall(r".*\n|.+", text), decoded.encoding


def _split(lines: list[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        # The mark of a comment, as in NumPy's "# x y z", is not a cell of its own.
        lines = [re.sub(r"^#\s+", "#", line.strip()).replace("\t", " ") for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start, seen = 0, dict[str, str]()  # equal cells share one string, which saves most memory
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                # A cell may span lines, but a stray quote must not swallow the rows below it.
                spanned = lines[start : reader.line_num]
                next(csv.reader(spanned, reader.dialect, strict=True))
            yield Row(start + 1, list(map(seen.setdefault, cells, cells)))
            start = reader.line_num
    except csv.Error:
        raise TableError(
            f"Line {start + 1} has a cell that does not end. Look for a quotation mark "
            "that is never closed."
        ) from None


def _best_separator(lines: list[str]) -> str:
    """The separator that best splits the first lines.

    General dialect sniffers know neither runs of spaces nor that `1,5` may be one number.
    """
    sample = "".join([line for line in lines if line.strip()][:SAMPLE_LINES])
    head = sample[:SAMPLE_CHARACTERS].split("\n")
    if _is_one_column_of_decimals(head):
        return ";"
    return max(SEPARATORS.values(), key=lambda separator: _fit(head, separator))


def _is_one_column_of_decimals(lines: list[str]) -> bool:
    """Whether one name stands above values such as `1,5`, which a comma would cut in two."""
    return "," not in lines[0] and all(re.fullmatch(r"(-?\d+(,\d+)?)?", x) for x in lines[1:])


def _fit(lines: list[str], separator: str) -> int:
    """A point for each row of the usual width, and one more if its cells look fully split."""
    # One line at a time, so that a stray quote spoils only its own row.
    rows = [row for line in lines for row in _split([line], separator) if row.cells]
    width = usual_width(rows)
    regular = [row.cells for row in rows if len(row.cells) == width]
    has_numbers = any(is_number(cell) for cells in regular for cell in cells)
    is_prose = separator == " " and not has_numbers and len(regular) < len(rows)
    if width == 1 or is_prose:
        return 0
    return sum(1 if any(map(_looks_unsplit, cells)) else 2 for cells in regular)


def _looks_unsplit(cell: str) -> bool:
    if _ANY_SEPARATOR.search(cell):
        return not is_number(cell) or cell.endswith(",")
    return is_run_of_numbers(cell)
