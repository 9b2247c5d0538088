"""Find the table among a file's rows: below titles, above totals, around repeated headers."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from .cells import Row, is_number, is_word, listed, usual_width
from .header import continues_header, is_header
from .layout import Layout
from .limits import MAX_COLUMNS, MAX_ROWS, TOO_MANY_COLUMNS, TOO_MANY_ROWS, TableError

SAMPLE_ROWS, MOST_HEADER_ROWS = 200, 4
MAX_OTHER_ROWS = 1_000  # titles, comments and repeated headers
_TOTAL = re.compile(r"((grand |sub-? ?)?totals?|sum):?", re.IGNORECASE)
_STATISTIC = re.compile(r"(?i)(total|mean|average|median|m(in|ax)(imum)?|st?d( ?dev)?|count):?")


class Outline(NamedTuple):
    header: list[Row]
    body: list[Row]  # these and the header have the same number of cells
    left_out: list[Row]  # from below the header


def find_table(source: Iterable[Row], layout: Layout, notes: list[str]) -> Outline:
    rows = list(islice((row for row in source if not row.is_blank), MAX_ROWS + MAX_OTHER_ROWS))
    if not rows:
        raise TableError("No lines are left." if layout.skip_lines else "The file is empty.")
    if len(rows) == MAX_ROWS + MAX_OTHER_ROWS:
        raise TableError(TOO_MANY_ROWS)
    width = usual_width([row for row in rows[:MAX_OTHER_ROWS] if not _is_comment(row)] or rows)
    if any(len(row.cells) - row.cells.count("") > MAX_COLUMNS + 1 for row in rows[:SAMPLE_ROWS]):
        raise TableError(TOO_MANY_COLUMNS)  # early, allowing for a column of row numbers

    def below(place: int) -> list[Row]:
        later = islice(rows, place + 1, None)
        return list(islice((row for row in later if len(row.cells) == width), SAMPLE_ROWS))

    start = 0 if layout.skip_lines is not None else _count_titles(rows, below(-1), width)
    has_header = layout.header
    if has_header is None:
        has_header = bool(layout.header_rows) or is_header(rows[start], below(start))
        if not has_header and start and _may_be_names(rows[start - 1], width):
            has_header, start = True, start - 1
    end = start + has_header * (layout.header_rows or 1)
    if has_header:
        while not layout.header_rows and end < min(start + MOST_HEADER_ROWS, len(rows)):
            if len(rows[end].cells) != width or not continues_header(rows[end], below(end)):
                break
            end += 1
    if start:
        notes.append(f"Skipped above the table: line {listed(rows[:start])}.")
    if extra := rows[start + 1 : end]:
        notes.append(f"Read as more of the header: line {listed(extra)}.")
    header = [_fit_header(row, below(end - 1), width) for row in rows[start:end]]
    lines = _remarks(rows[end:], header, width) if layout.leave_out is None else {*layout.leave_out}
    body = [_fit(row, width) for row in rows[end:] if row.line not in lines]
    if not body:
        raise TableError("The table has column names but no rows of data.")
    if len(body) > MAX_ROWS:
        raise TableError(TOO_MANY_ROWS)
    return Outline(header, body, [row for row in rows[end:] if row.line in lines])


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith("#") and is_word(row.cells[0])


def _count_titles(rows: list[Row], sample: list[Row], width: int) -> int:
    usually_filled = median(len(row.filled) for row in sample or rows)
    for count, (row, following) in enumerate(pairwise(rows[:MAX_OTHER_ROWS])):
        filled = row.filled
        is_sparse = len(filled) <= usually_filled / 2
        fills_a_gap = len(filled) > 1 and row.cells[0] and not following.cells[0]
        has_shape = len(row.cells) == width and (fills_a_gap or not is_sparse)
        if _is_comment(row):  # it is the header only if it fits and stands right above the data
            if has_shape and any(map(is_number, following.cells)):
                return count
        elif has_shape or sum(map(is_number, filled)) > len(filled) / 2:
            return count
    return len(rows) - 1 if len(rows[-1].cells) == width and len(rows) < MAX_OTHER_ROWS else 0


def _may_be_names(row: Row, width: int) -> bool:
    """Whether a line that does not fit the data below it is their header all the same."""
    filled = len(row.filled)
    return filled > 1 and (filled == len(row.cells) or filled > width / 2) and not _is_comment(row)


def _fit_header(header: Row, below: list[Row], width: int) -> Row:
    cells, names = header.cells, [row.cells[0] for row in below]
    is_counted = names == [str(number + 1) for number in range(len(names))]
    is_named = len(set(names)) == len(names) and all(map(is_word, names))
    if not any("".join(row.cells[len(cells) :]).strip() for row in below):
        cells = cells + [""] * (width - len(cells))  # the rows end with a separator
    elif len(cells) == width - 1 and (is_counted or is_named):
        cells = ["", *cells]  # R leaves out the name of its column of row names
    return _fit(Row(header.line, cells), width)


def _remarks(rows: list[Row], header: list[Row], width: int) -> set[int]:
    """The lines of comments, totals and repeated headers, and of what closes each block of data."""
    repeats = [[name for name in row.folded if name] for row in header]
    starts = {names[0] for names in repeats if names}
    firsts = [row.cells[0].strip() or row.filled[0] for row in rows]
    counts = Counter(firsts)
    found, is_closing = set(), True
    for row, first in zip(reversed(rows), reversed(firsts), strict=True):
        is_repeat = first.casefold() in starts and [n for n in row.folded if n] in repeats
        # "Average" can be a label too, but then it tends to recur.
        is_statistic = counts[first] == 1 and _STATISTIC.fullmatch(first)
        is_closing = is_repeat or (is_closing and bool(is_statistic or _is_footnote(row, width)))
        is_comment = _is_comment(row) and (len(row.cells) != width or _is_footnote(row, width))
        if is_closing or is_comment or _TOTAL.fullmatch(first):
            found.add(row.line)
    return found


def _is_footnote(row: Row, width: int) -> bool:
    filled = row.filled
    if len(row.cells) == width:
        return width > 1 and len(filled) == 1 and is_word(row.cells[0])
    return filled[0].endswith(":") or not any(map(is_number, filled))


def _fit(row: Row, width: int) -> Row:
    if (count := len(row.cells)) == width:
        return row
    if count < width or "".join(row.cells[width:]).strip():
        raise TableError(
            f"Line {row} has {count} cell{'s' * (count != 1)}, but other lines have {width}. Look "
            "for a missing or extra separator, such as a decimal comma. If it is a title, skip it."
        )
    return Row(row.line, row.cells[:width])
