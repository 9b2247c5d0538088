"""Turn columns of raw cells into numbers or labels. Each distinct spelling is judged once."""

import re
from collections.abc import Iterable
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fnn.core.checks import Flags, Floats

from . import cells as rules
from .cells import GROUPING, MINUS, UNITS, listed, quoted
from .layout import Layout
from .limits import TableError

MAX_SHARE_OF_SLIPS = 0.05  # with more words than this among its numbers, a column is text
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")


def _matches(cells: pa.Array, pattern: str) -> Flags:
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def folded(label: str) -> str:
    return " ".join(normalize("NFKC", label).casefold().split()).removesuffix(".")


class RawColumn:
    """Each array, but for `lines` and `places`, has an entry for each distinct spelling."""

    def __init__(self, name: str, cells: list[str], lines: list[int], layout: Layout) -> None:
        coded = pc.utf8_trim_whitespace(pa.array(cells, pa.string())).dictionary_encode()
        self.name, self.lines, self.spellings = name, lines, coded.dictionary
        self.places = np.asarray(coded.indices).astype(np.min_scalar_type(len(self.spellings)))
        self.counts = np.bincount(self.places)
        self.is_named_missing = self.among(layout.missing or ())
        self._match(self.spellings)
        if self.is_slip.any():
            self._match(self._without_formats())

    def _match(self, plain: pa.Array) -> None:
        self.plain = plain
        self.allows = {mark: _matches(plain, rules.NUMBER_PATTERNS[mark]) for mark in ".,"}
        self.is_number = (self.allows["."] | self.allows[","]) & ~self.is_named_missing
        self.is_slip = ~(self.is_number | self.is_named_missing)
        self.is_slip[self.is_slip] = ~_matches(plain.filter(self.is_slip), rules.NO_NUMBER)

    def _without_formats(self) -> pa.Array:
        """Undo a spreadsheet's: wide digits, a currency or percent sign, (5) or 5- for -5, $-."""
        cells = pc.utf8_normalize(self.spellings, "NFKC")
        present = cells.filter(self.is_slip | self.is_number)
        for unit in UNITS:
            # Only a sign that every cell has: 5% beside 0.05 is not 5 beside 0.05.
            if not _matches(present, f"[^{unit}]*[0-9][^{unit}]*").any():
                cells = pc.replace_substring_regex(cells, f"^[{unit}] *-$", "0")
                cells = pc.utf8_trim_whitespace(pc.replace_substring(cells, unit, ""))
        return pc.replace_substring_regex(cells, r"^\(([0-9., ]+)\)$|^([0-9., ]+)-$", r"-\1\2")

    def among(self, words: Iterable[str]) -> Flags:
        return np.asarray(pc.is_in(self.spellings, pa.array(words, pa.string())))

    def where(self, chosen: Flags, most: int = 3) -> str:
        """The lines that have the chosen spellings."""
        rows = np.flatnonzero(chosen[self.places])
        shown = [
            f"{self.lines[n]} ({quoted(str(self.spellings[self.places[n]]))})" for n in rows[:most]
        ]
        return listed([*shown, *rows[most:]], most)

    def holds_numbers(self, notes: list[str]) -> bool:
        numbers, slips = self.counts[self.is_number].sum(), self.counts[self.is_slip].sum()
        if numbers > slips > max(1, MAX_SHARE_OF_SLIPS * (numbers + slips)):
            where = self.where(self.is_slip)
            notes.append(f"Read {quoted(self.name)} as text because of line {where}.")
            return False
        return bool(numbers > slips)

    @property
    def proven_marks(self) -> set[str]:
        """The decimal marks that some cell proves, as 1,5 does and 1,500 does not."""
        return {a for a, b in (".,", ",.") if (self.allows[a] & ~self.allows[b]).any()}

    def as_numbers(self, layout: Layout, proven: set[str], notes: list[str]) -> Floats:
        """`proven` are the decimal marks of the whole table."""
        point, comma, name = self.allows["."], self.allows[","], quoted(self.name)
        doubtful, mark = point & comma, "."
        doubtful[doubtful] = _matches(self.plain.filter(doubtful), ".*[.,].*")
        if doubtful.any():
            mark = layout.decimal or self._settled(doubtful, self.proven_marks or proven, layout)
            if (grouped := doubtful & ~_matches(self.plain, f".*[{mark}].*")).any():
                notes.append(f"In {name}, read line {self.where(grouped, 1)} as thousands.")
        cells, uses_comma = self.plain, comma if mark == "," else comma & ~point
        if uses_comma.any():
            swapped = pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", ".")
            cells = pc.if_else(uses_comma, swapped, cells)
        cells = pc.replace_substring(pc.if_else(self.is_number, cells, "nan"), MINUS, "-")
        cells = pc.replace_substring_regex(cells, f"[+,{GROUPING}]", "")
        values = np.asarray(cells.cast(pa.float64()))
        for place in np.flatnonzero(self.is_number & pc.not_equal(self.plain, self.spellings))[:1]:
            example = quoted(str(self.spellings[place]))
            notes.append(f"In {name}, read {example} as {values[place]:g}, and others like it.")
        if (slips := self.is_slip & ~self.lost_separators).any():
            notes.append(f"Not a number, so missing in {name}: line {self.where(slips)}.")
        return np.where(np.isfinite(values), values, np.nan).take(self.places)

    def _settled(self, doubtful: Flags, proven: set[str], layout: Layout) -> str:
        """The decimal mark for cells such as 1,234, which read both ways."""
        if len(proven) == 1:
            return next(iter(proven))
        # People who write decimal commas separate with semicolons; elsewhere a point is a point.
        if not (proven or layout.separator == ";" or _matches(self.plain, ".*,.*")[doubtful].any()):
            return "."
        raise TableError(
            f"Line {self.where(doubtful, 1)} in column {quoted(self.name)} could be a decimal or "
            "a number in the thousands. Set the decimal mark to a point or a comma."
        )

    @property
    def lost_separators(self) -> Flags:
        is_run, slips = self.is_slip.copy(), self.spellings.filter(self.is_slip).to_pylist()
        is_run[self.is_slip] = list(map(rules.is_run_of_numbers, slips))
        return is_run

    def as_labels(self, is_missing: Flags, merge: bool | None, notes: list[str]) -> pd.Series:
        labels = [label.replace("\u00a0", " ") for label in self.spellings.to_pylist()]
        usual, merged = dict[str, str](), []
        for place in np.argsort(-self.counts, kind="stable").tolist():
            label, key = labels[place], folded(labels[place])
            if is_missing[place] or merge is False or (merge is None and _GENOTYPE.fullmatch(key)):
                continue
            if usual.setdefault(key, label) != label:
                labels[place] = usual[key]
                merged.append(f"{quoted(label)} as {quoted(usual[key])}")
        if merged:
            notes.append(f"In {quoted(self.name)}, read {listed(merged)}.")
        return pd.Series(pa.array(labels, pa.string(), is_missing).take(self.places), dtype=str)
