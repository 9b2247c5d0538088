"""Rows of raw cells, and how to tell what one cell holds."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# These two are matched exactly: "Na", "None" and "-" are real labels in some tables.
MISSING_LABELS = frozenset(
    ["", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"]
)
MISSING_NUMBERS = MISSING_LABELS | {
    spelling
    for word in (
        *("na", "n/a", "n.a.", "nan", "null", "none", "missing", "unknown", ".", "-", "--", "—"),
        *("inf", "+inf", "-inf", "infinity", "-infinity", "#div/0!", "#value!", "#num!", "#ref!"),
    )
    for spelling in (word, word.upper(), word.title())
}

GROUPING = " '\u2019\u00a0\u202f"  # marks that can only stand between thousands
MINUS = "\u2212"
UNITS = "%$€£¥"


def _number_pattern(decimal: str, thousands: str) -> str:
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}{GROUPING}][0-9]{{3}})+)"
    digits = f"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return f"[-+{MINUS}]?{digits}(?:[eE][-+]?[0-9]+)?"


NUMBER_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_NUMBER = re.compile("|".join(NUMBER_PATTERNS.values()))


class Row(NamedTuple):
    """The cells of one row, and its line number as an editor or a spreadsheet shows it."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def is_blank(self) -> bool:
        """Whether it holds nothing, or only a rule such as `-----`."""
        return not "".join(self.cells).strip().strip(" \t-=:\x1a")

    def __str__(self) -> str:
        return f"{self.line} ({quoted(' '.join(self.filled))})"


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip().strip(UNITS).strip()) is not None


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor a stand-in for one."""
    return cell.strip() not in MISSING_NUMBERS and not is_number(cell)


def is_run_of_numbers(cell: str) -> bool:
    """Whether the cell looks like neighbours that lost their separator, as `14.6 9` does."""
    parts = cell.split(maxsplit=2)
    return len(parts) > 1 and is_number(parts[0]) and is_number(parts[1]) and not is_number(cell)


def usual_width(rows: Iterable[Row]) -> int:
    """The commonest number of cells, leaving aside lines of one cell, such as titles."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return widths.most_common(1)[0][0] if widths else 1


def quoted(text: str, length: int = 40) -> str:
    return f'"{text[:length]}..."' if len(text) > length else f'"{text}"'


def listed(items: Sequence[object], most: int = 3) -> str:
    shown = ", ".join(map(str, items[:most]))
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown
