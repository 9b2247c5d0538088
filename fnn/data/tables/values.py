"""Turn columns of raw cells into numbers or labels."""

from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
import pandas as pd

from .cells import (
    GROUPING,
    MINUS,
    MISSING_LABELS,
    MISSING_NUMBERS,
    NUMBER_PATTERNS,
    UNITS,
    is_run_of_numbers,
    listed,
    quoted,
)
from .layout import Layout
from .limits import TableError

MAX_SHARE_OF_SLIPS = 0.05  # with more words than this among its numbers, a column is text


@dataclass(frozen=True)
class _Numbers:
    """A column of numbers as written, indexed by line, and the decimal marks each cell allows."""

    cells: pd.Series
    with_point: pd.Series
    with_comma: pd.Series
    slips: pd.Series

    @property
    def marks(self) -> set[str]:
        """The decimal marks that some cell proves, as 1,5 does and 1,500 does not."""
        proofs = {".": self.with_point & ~self.with_comma, ",": self.with_comma & ~self.with_point}
        return {mark for mark, proof in proofs.items() if proof.any()}


def convert(raw: pd.DataFrame, layout: Layout, notes: list[str]) -> tuple[pd.DataFrame, str]:
    """The typed table and its decimal mark, from stripped text cells indexed by line number."""
    numeric = {name: found for name in raw if (found := _find_numbers(raw[name], notes))}
    proven = {mark for numbers in numeric.values() for mark in numbers.marks}
    columns = {
        name: _parse(numeric[name], layout, proven, notes)
        if name in numeric
        else _labels(raw[name], notes)
        for name in raw
    }
    frame = pd.DataFrame(columns)
    for name, numbers in numeric.items():
        _blank_slips(frame, str(name), numbers.slips, notes)
    return frame.reset_index(drop=True), layout.decimal or ("," if proven == {","} else ".")


def _find_numbers(column: pd.Series, notes: list[str]) -> _Numbers | None:
    present = ~column.isin(MISSING_NUMBERS)
    numbers, example = _match(column, present), ""
    if not numbers.slips.empty:
        before = numbers.slips
        numbers = _match(_without_formats(column, present), present)
        if len(numbers.slips) < len(before):
            line: int = before.index.difference(numbers.slips.index)[0]
            example = f"{quoted(column[line])} as {numbers.cells[line]}"
    name, total, slips = quoted(str(column.name)), present.sum(), len(numbers.slips)
    if slips >= total / 2:
        return None
    if slips > max(1, MAX_SHARE_OF_SLIPS * total):
        notes.append(f"Read {name} as text because of line {_where(numbers.slips)}.")
        return None
    if example:
        notes.append(f"In {name}, read {example}, and others like it.")
    return numbers


def _match(cells: pd.Series, present: pd.Series) -> _Numbers:
    with_point, with_comma = (cells.str.fullmatch(NUMBER_PATTERNS[mark]) for mark in ".,")
    return _Numbers(cells, with_point, with_comma, cells[present & ~with_point & ~with_comma])


def _without_formats(cells: pd.Series, present: pd.Series) -> pd.Series:
    """Undo a spreadsheet's formats: wide digits, a currency or percent sign, (5) or 5- for -5."""
    cells = cells.str.normalize("NFKC")
    for unit in UNITS:
        # Only a sign that every cell has: 5% beside 0.05 is not 5 beside 0.05.
        if unit in cells[present].iloc[0] and cells[present].str.contains(f"[{unit}]").all():
            cells = cells.str.replace(unit, "").str.strip()
    return cells.str.replace(r"^\(([0-9., ]+)\)$|^([0-9., ]+)-$", r"-\1\2", regex=True)


def _parse(numbers: _Numbers, layout: Layout, proven: set[str], notes: list[str]) -> pd.Series:
    cells, with_point, with_comma = numbers.cells, numbers.with_point, numbers.with_comma
    doubtful = cells[with_point & with_comma & cells.str.contains("[.,]")]
    mark = "."
    if not doubtful.empty:
        mark = layout.decimal or _settle_mark(doubtful, numbers.marks or proven, layout)
        grouped = doubtful[~doubtful.str.contains(mark, regex=False)]
        if not grouped.empty:
            name, example = quoted(str(cells.name)), quoted(grouped.iloc[0])
            notes.append(f"In {name}, read {example} and the like as thousands.")
    uses_comma = with_comma if mark == "," else with_comma & ~with_point
    if uses_comma.any():
        cells = cells.mask(uses_comma, cells.str.replace(".", "").str.replace(",", "."))
    plain = cells.where(with_point | with_comma, "nan")
    places, spellings = pd.factorize(plain)
    spellings = spellings.str.replace(f"[,{GROUPING}]", "", regex=True).str.replace(MINUS, "-")
    values = np.array(spellings.tolist(), dtype=np.float64)[places]
    return pd.Series(np.where(np.isfinite(values), values, np.nan), index=cells.index)


def _settle_mark(doubtful: pd.Series, proven: set[str], layout: Layout) -> str:
    """The decimal mark for cells such as 1,234, which read both ways."""
    if len(proven) == 1:
        return next(iter(proven))
    # People who write decimal commas separate with semicolons; elsewhere a point is a point.
    if not proven and layout.separator != ";" and not doubtful.str.contains(",").any():
        return "."
    raise TableError(
        f"Line {_where(doubtful.head(1))} in column {quoted(str(doubtful.name))} could be a "
        "decimal or a number in the thousands. Set the decimal mark to a point or a comma."
    )


def _labels(column: pd.Series, notes: list[str]) -> pd.Series:
    labels = column.mask(column.isin(MISSING_LABELS)).str.replace("\u00a0", " ")
    commonest: dict[str, str] = {}
    merged: dict[str, str] = {}
    for label in labels.value_counts().index.tolist():
        key = " ".join(normalize("NFKC", label).casefold().split()).removesuffix(".")
        usual = commonest.setdefault(key, label)
        if usual != label:
            merged[label] = usual
    if not merged:
        return labels
    pairs = [f"{quoted(label)} as {quoted(usual)}" for label, usual in merged.items()]
    notes.append(f"In {quoted(str(column.name))}, read {listed(pairs)}.")
    return labels.mask(labels.isin(merged), labels.map(merged))


def _blank_slips(frame: pd.DataFrame, name: str, slips: pd.Series, notes: list[str]) -> None:
    """Report the words among a column's numbers, and blank what a lost separator has shifted."""
    is_run = slips.map(is_run_of_numbers).astype(bool)
    if not is_run.all():
        notes.append(f"Not a number, so missing in {quoted(name)}: line {_where(slips[~is_run])}.")
    if is_run.any():
        shifted = list(frame.columns[list(frame.columns).index(name) :])
        # A shift to the left empties the last cell, so a label found there is in its place.
        if not pd.api.types.is_float_dtype(frame[shifted[-1]]):
            shifted.pop()
        frame.loc[slips.index[is_run], shifted] = np.nan
        notes.append(
            f"Line {_where(slips[is_run])} seems to have lost a separator in {quoted(name)}. "
            "The values from there on may be shifted, so they count as missing."
        )


def _where(cells: pd.Series) -> str:
    return listed([f"{line} ({quoted(cell)})" for line, cell in cells.items()])
