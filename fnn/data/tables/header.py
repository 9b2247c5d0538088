"""Tell a row of column names from a row of data, and make the names usable."""

from .cells import MISSING_LABELS, Row, is_number, is_word


def numeric_positions(rows: list[Row]) -> list[int]:
    """The columns in which numbers outnumber words."""
    columns = zip(*(row.cells for row in rows), strict=False)
    return [
        position
        for position, cells in enumerate(columns)
        if sum(map(is_number, cells)) > sum(map(is_word, cells))
    ]


def is_header(first: Row, below: list[Row]) -> bool:
    below = [row for row in below if spelling(row) != spelling(first)]
    numeric = numeric_positions(below)
    if not numeric:
        return not all(map(is_number, first.filled)) and not _recurs(first, below)
    tops = [cell.strip() for position, cell in enumerate(first.cells) if position in numeric]
    numbers = [cell for cell in tops if is_number(cell)]
    if any(map(is_word, tops)):
        # Among measurements, a lone word is more likely a slip than a name.
        return len(numbers) <= len(tops) / 2 or _are_numbered_names(numbers, below)
    return _are_numbered_names(numbers, below) and not _recurs(first, below)


def _recurs(first: Row, below: list[Row]) -> bool:
    """Whether a word of the first row comes again in its own column, as a label would."""
    return any(
        top == cell and is_word(top) and top not in MISSING_LABELS
        for row in below
        for top, cell in zip(spelling(first), spelling(row), strict=False)
    )


def _are_numbered_names(cells: list[str], below: list[Row]) -> bool:
    """Whether these are years in order, or the 0, 1, 2 that pandas writes above measurements."""
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) <= 4 for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    if numbers == list(range(len(numbers))):
        return all("." in "".join(row.cells) for row in below)
    return numbers == sorted(set(numbers)) and numbers[0] >= 1900 and numbers[-1] <= 2100


def spelling(row: Row) -> list[str]:
    return [cell.strip().casefold() for cell in row.cells]


def column_names(cells: list[str]) -> list[str]:
    """One distinct, tidy name for each header cell."""
    names: list[str] = []
    for position, cell in enumerate(cells, start=1):
        name = base = " ".join(cell.split()) or f"Column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names.append(name)
    return names
