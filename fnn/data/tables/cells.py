"""Rows of raw cells, and how to tell what one cell holds."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# Matched exactly: "Na", "None" and "-" are real labels in some tables.
MISSING_LABELS = ("?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null")
NO_NUMBER = (
    r"(?i:[-.?*–—]*|#.+[!?]|#n/a|<na>|n[./]?a\.?|nan|null|none|missing|unknown|[-+]?inf(?:inity)?)"
)
GROUPING = " '\u2019\u00a0\u202f"  # marks that can only stand between thousands
MINUS, UNITS = "\u2212", "%$€£¥₹"


def _number_pattern(decimal: str, thousands: str) -> str:
    lakhs = "(?:,[0-9]{2})*" * (thousands == ",")
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}{lakhs}(?:[{thousands}{GROUPING}][0-9]{{3}})+)"
    digits = f"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return f"[-+{MINUS}]?{digits}(?:[eE][-+]?[0-9]+)?"


NUMBER_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_NUMBER, _NO_NUMBER = re.compile("|".join(NUMBER_PATTERNS.values())), re.compile(NO_NUMBER)
_FORMATS = str.maketrans("", "", UNITS + "()")


class Row(NamedTuple):
    """The cells of one row, and its line number as an editor or a spreadsheet shows it."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def folded(self) -> list[str]:
        return [cell.strip().casefold() for cell in self.cells]

    @property
    def is_blank(self) -> bool:
        """Whether it holds nothing, or only a rule such as `-----`."""
        return not "".join(self.cells).strip().strip(" \t-=:\x1a")

    def __str__(self) -> str:
        return f"{self.line} ({quoted(' '.join(self.filled))})"


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _NUMBER.fullmatch(cell.translate(_FORMATS).strip()))


def is_word(cell: str) -> bool:
    """Whether the cell is neither a number nor a stand-in for one."""
    return not (is_number(cell) or _NO_NUMBER.fullmatch(cell.strip().lstrip(UNITS).strip()))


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
