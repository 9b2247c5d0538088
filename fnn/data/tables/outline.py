"""Find the table among a file's rows: below titles, above footnotes, around repeated headers."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from statistics import median

from .cells import MISSING_NUMBERS, Row, is_number, is_word, listed, usual_width
from .header import is_header, numeric_positions, spelling
from .layout import Layout
from .limits import (
    MAX_COLUMNS,
    MAX_ROWS,
    SINGLE_COLUMN,
    TOO_MANY_COLUMNS,
    TOO_MANY_ROWS,
    TableError,
)

SAMPLE_ROWS = 200
SAMPLE_CELLS = 50_000
MAX_OTHER_ROWS = 1_000  # titles, comments and repeated headers
SUMMARY_WORDS = {"total", "totals", "grand total", "sum", "mean", "average"}


@dataclass(frozen=True)
class Outline:
    """The header, if there is one, and the rows of data. All have the same number of cells."""

    header: Row | None
    body: list[Row]


def find_table(source: Iterable[Row], layout: Layout, notes: list[str]) -> Outline:
    rows = list(islice((row for row in source if not row.is_blank), MAX_ROWS + MAX_OTHER_ROWS))
    if not rows:
        raise TableError(
            "No lines are left to read." if layout.skip_lines else "The file is empty."
        )
    if len(rows) == MAX_ROWS + MAX_OTHER_ROWS:
        raise TableError(TOO_MANY_ROWS)
    sample = _sample([row for row in rows if not _is_comment(row)] or rows, usual_width(rows))
    width = usual_width(sample)
    if width == 1:
        raise TableError(SINGLE_COLUMN)
    if any(len(row.cells) - row.cells.count("") > MAX_COLUMNS + 1 for row in sample):
        raise TableError(TOO_MANY_COLUMNS)  # early, allowing for a column of row numbers

    start = 0 if layout.skip_lines is not None else _count_titles(rows, sample, width)
    titles, first, rest = rows[:start], rows[start], rows[start + 1 :]
    below = _sample(rest, width)
    has_header = is_header(first, below) if layout.header is None else layout.header
    if not has_header and layout.header is None and titles and _may_be_names(titles[-1]):
        raise _ragged(titles[-1], width)
    if titles:
        notes.append(f"Skipped above the table: line {listed(titles)}.")

    header = _fit_header(first, below, width) if has_header else None
    body = _without_remarks(rest if header else [first, *rest], first, width, notes)
    if header and _starts_with_units(_sample(body, width)):
        notes.append(f"Skipped line {body.pop(0)}, which looks like units or a second header.")
    if not body:
        raise TableError("The table has column names but no rows of data.")
    if len(body) > MAX_ROWS:
        raise TableError(TOO_MANY_ROWS)
    return Outline(header, [row if len(row.cells) == width else _fit(row, width) for row in body])


def _sample(rows: list[Row], width: int) -> list[Row]:
    """The first rows, or the first of that width if there are any."""
    count = min(SAMPLE_ROWS, SAMPLE_CELLS // width + 1)
    return list(islice((row for row in rows if len(row.cells) == width), count)) or rows[:count]


def _is_comment(row: Row) -> bool:
    first = row.cells[0]
    return first.startswith("#") and first not in MISSING_NUMBERS


def _count_titles(rows: list[Row], sample: list[Row], width: int) -> int:
    usually_filled = median(len(row.filled) for row in sample)
    for count, row in enumerate(rows[:MAX_OTHER_ROWS]):
        filled, following = row.filled, rows[count + 1 : count + 2]
        is_sparse = len(filled) <= usually_filled / 2
        has_shape = len(row.cells) == width and not is_sparse
        if _is_comment(row):
            # A comment is the header only if it fits and stands directly above the data.
            if has_shape and any(is_number(cell) for below in following for cell in below.cells):
                return count
            continue
        if has_shape or sum(map(is_number, filled)) > len(filled) / 2:
            return count
        if len(filled) > 1 and not is_sparse and _starts_data(rows[count + 1 :], width):
            return count
    return 0


def _starts_data(rows: list[Row], width: int) -> bool:
    """Whether data begin here, so that a misfit line just above is a header and not a title."""
    fits = bool(rows) and len(rows[0].cells) == width
    return fits and not is_header(rows[0], _sample(rows[1:], width))


def _may_be_names(row: Row) -> bool:
    """Whether a skipped line may be the header of rows that split into too many cells."""
    return len(row.filled) == len(row.cells) > 1 and not _is_comment(row)


def _fit_header(header: Row, below: list[Row], width: int) -> Row:
    cells = [header.cells[0].removeprefix("#").strip() or header.cells[0], *header.cells[1:]]
    if len(cells) < width and not any("".join(row.cells[len(cells) :]).strip() for row in below):
        cells += [""] * (width - len(cells))  # the rows end with a separator
    elif len(cells) == width - 1 and _start_with_row_names(below):
        cells.insert(0, "")  # R leaves out the name of its column of row names
    return _fit(Row(header.line, cells), width)


def _start_with_row_names(rows: list[Row]) -> bool:
    names = [row.cells[0] for row in rows]
    counting = [str(number) for number in range(1, len(rows) + 1)]
    return names == counting or (len(set(names)) == len(names) and all(map(is_word, names)))


def _without_remarks(rows: list[Row], first: Row, width: int, notes: list[str]) -> list[Row]:
    """Drop comments, repeats of the header with the titles above them, and footnotes."""
    names = [name for name in spelling(first) if name]
    may_repeat = first not in rows[:1]
    kept: list[Row] = []
    repeats: list[int] = []
    remarks: list[Row] = []

    def drop_closing_remarks() -> None:
        while kept and _is_remark(kept[-1], width):
            remarks.append(kept.pop())

    for row in rows:
        if may_repeat and _repeats(row, names):
            repeats.append(row.line)
            drop_closing_remarks()
        elif _is_comment(row) and (len(row.cells) != width or _is_remark(row, width)):
            remarks.append(row)
        else:
            kept.append(row)
    drop_closing_remarks()
    if len(kept) > 2 and _is_summary(kept[-1], kept[:-1]):
        remarks.append(kept.pop())
    if repeats:
        notes.append(f"Removed the header repeated on line {listed(repeats)}.")
    if remarks:
        notes.append(f"Skipped as remarks or totals: line {listed(sorted(remarks))}.")
    return kept


def _repeats(row: Row, names: list[str]) -> bool:
    could_match = (row.cells[0] or row.cells[-1]).strip().casefold() in ("", names[0], names[-1])
    return could_match and [name for name in spelling(row) if name] == names


def _is_remark(row: Row, width: int) -> bool:
    filled = row.filled
    if len(filled) == 1:
        return is_word(filled[0]) and (len(row.cells) != width or bool(row.cells[0].strip()))
    is_labelled = filled[0].endswith(":")
    return len(row.cells) != width and (is_labelled or not any(map(is_number, filled)))


def _is_summary(last: Row, above: list[Row]) -> bool:
    label = last.filled[0]
    is_new = all(label not in row.cells for row in above[:SAMPLE_ROWS])
    return label.casefold().rstrip(":") in SUMMARY_WORDS and is_new


def _starts_with_units(rows: list[Row]) -> bool:
    numeric = numeric_positions(rows[1:])
    if len(numeric) < 2 or any(map(is_number, rows[0].cells)):
        return False
    return any(is_word(cell) for place, cell in enumerate(rows[0].cells) if place in numeric)


def _fit(row: Row, width: int) -> Row:
    if len(row.cells) < width or "".join(row.cells[width:]).strip():
        raise _ragged(row, width)
    return Row(row.line, row.cells[:width])


def _ragged(row: Row, width: int) -> TableError:
    count = len(row.cells)
    return TableError(
        f"Line {row} has {count} cell{'s' * (count != 1)}, but other lines have {width}. Look for "
        "a missing or extra separator, such as a decimal comma. If the line is a title, skip it."
    )
