"""Tell rows of column names from rows of data, and make the names usable."""

from collections import Counter

from .cells import Row, is_number, is_word


def _evidence(row: Row, below: list[Row]) -> Counter[str]:
    """How each cell of `row` compares with the column under it."""
    found: Counter[str] = Counter()
    columns = zip(*(other.folded for other in below if other.folded != row.folded), strict=False)
    for top, cells in zip(row.folded, columns, strict=False):
        if sum(map(is_number, cells[:30])) > sum(map(is_word, cells[:30])):
            kind = "word" if is_word(top) else "number" if is_number(top) else "blank"
            found[f"{kind} over numbers"] += 1
        elif is_word(top):
            found["usual label"] += top in cells
            found["new label"] += top not in cells and len(set(cells)) <= len(cells) / 2
    return found


def is_header(first: Row, below: list[Row]) -> bool:
    found = _evidence(first, below)
    words, numbers = found["word over numbers"], found["number over numbers"]
    if not words and not numbers:  # it is all text, or blank above the numbers
        is_usual = found["usual label"] >= len(first.filled) / 2
        return not (is_usual or found["blank over numbers"] or all(map(is_number, first.filled)))
    # Among measurements, a lone word is more likely a slip than a name.
    return words >= numbers or (not found["usual label"] and _has_numbered_names(first, below))


def continues_header(row: Row, below: list[Row]) -> bool:
    """Whether a row under the header holds units or more names: nothing in it is like the data."""
    found = _evidence(row, below)
    is_like_data = found["number over numbers"] or found["usual label"]
    return not is_like_data and 2 * found["word over numbers"] + found["new label"] >= 2


def _has_numbered_names(row: Row, below: list[Row]) -> bool:
    """Whether these are years in order, or the 0, 1, 2 that pandas writes above measurements."""
    cells = [cell for cell in row.filled if is_number(cell)]
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) <= 4 for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    if numbers == list(range(len(numbers))):
        return all("." in "".join(other.cells) for other in below)
    return numbers == sorted(set(numbers)) and numbers[0] >= 1900 and numbers[-1] <= 2100


def headings(header: list[Row]) -> list[str]:
    """The first row's. One that spans blank cells is told apart by the second row's."""
    tops = [" ".join(cell.split()) for cell in header[0].cells]
    tops[0] = tops[0].removeprefix("#").strip() or tops[0]
    seconds = [" ".join(cell.split()) for cell in header[1].cells] if header[1:] else []
    spanning = ""
    for place, second in enumerate(seconds[: len(tops)]):
        spanning = tops[place] or spanning
        if second and (not tops[place] or (tops[place + 1 :][:1] == [""] and seconds[place + 1])):
            tops[place] = f"{spanning}: {second}".removeprefix(": ")
    return tops


def distinct_names(cells: list[str]) -> list[str]:
    names: list[str] = []
    for position, cell in enumerate(cells, start=1):
        name = base = cell or f"Column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names.append(name)
    return names
