"""Canvas's gradebook export and Moodle's grading worksheet: who is in them, and filling them in.

The rules are those of Canvas's lib/gradebook_importer.rb, and of importgradeslib.php in Moodle's
offline feedback plugin.
"""

import csv
import html
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from fnn.cli.marking.sheets import Sheet, read_sheet
from fnn.core.checks import InputError
from fnn.data.tables.cells import Row
from fnn.lab.exercises.kinds import read_number
from fnn.lab.exercises.personal import tidy_id
from fnn.lab.exercises.points import figure
from fnn.lab.runs.exports import inert

_ADVICE = "Give Canvas's gradebook export, or Moodle's grading worksheet in English, as it came."
_CANVAS_NAMES = ["Student", "LastName", "FirstName"]
_CANVAS_IDS = ["SIS User ID", "SIS Login ID", "Integration ID"]
_MOODLE_NAMES = ["Full name"]
_MOODLE_IDS = ["ID number", "Username", "Email address"]
_FEEDBACK = "Feedback comments"
_MOODLE_ONLY = ["Identifier", "Full name", "Maximum Grade", "Last modified (grade)"]


class Entry(NamedTuple):
    site_id: str
    name: str
    student_ids: tuple[str, ...]  # any of which the student may type as theirs
    is_late: bool = False


class Result(NamedTuple):
    points: float
    feedback: str


class Roster(ABC):
    def __init__(self, sheet: Sheet, names: list[str], ids: list[str]) -> None:
        self.sheet, self._names = sheet, sheet.find(*names)
        self.entries: dict[str, Entry] = {}
        id_places = sheet.find(*ids)
        for row in sheet.rows:
            if not (site_id := self._site_id(row)):
                continue
            if site_id in self.entries:
                raise InputError(f"Line {row.line} of {sheet.file.name} repeats the ID {site_id}.")
            typed = [row.cells[place] for place in id_places]
            typed += [each.partition("@")[0] for each in typed]
            self.entries[site_id] = Entry(
                site_id,
                ", ".join(row.cells[place].strip() for place in self._names),
                tuple(dict.fromkeys(filter(None, map(tidy_id, typed)))),
                self._is_late(row),
            )
        if not self.entries:
            raise InputError(f"{sheet.file.name} lists no students. {_ADVICE}")

    @abstractmethod
    def _site_id(self, row: Row) -> str:
        """Nothing for a row that is not a student's."""

    def _is_late(self, row: Row) -> bool:
        return False

    @abstractmethod
    def _rows_with(self, results: Mapping[str, Result], most: float, title: str) -> list[list[str]]:
        """The header and the rows. A student with no result keeps the cells that they had."""

    def filled(self, results: Mapping[str, Result], most: float, title: str) -> bytes:
        """Only names are made inert: the site must get its own dashes and minus signs back."""
        rows, out = self._rows_with(results, most, title), io.StringIO()
        for place in self._names:
            for row, name in zip(
                rows, inert([row[place] for row in rows]).to_pylist(), strict=True
            ):
                row[place] = name
        csv.writer(out, delimiter=self._separator).writerows(rows)
        return out.getvalue().encode("utf-8-sig")

    @property
    def _separator(self) -> str:
        return ","


class Canvas(Roster):
    def __init__(self, sheet: Sheet) -> None:
        self._id = sheet.place("ID", _ADVICE)
        sheet.place("LastName" if sheet.find("FirstName") else "Student", _ADVICE)
        self._section = sheet.place("Section", _ADVICE)
        super().__init__(sheet, _CANVAS_NAMES, _CANVAS_IDS)

    def _site_id(self, row: Row) -> str:
        return row.cells[self._id].strip().removesuffix(".0")

    @property
    def _separator(self) -> str:
        return ";" if self.sheet.separator == ";" else ","

    def _rows_with(self, results: Mapping[str, Result], most: float, title: str) -> list[list[str]]:
        def number(points: float) -> str:
            return figure(points).replace(".", "," if self._separator == ";" else ".")

        header, rows = (
            [*self.sheet.header],
            [Row(line, [*cells]) for line, cells in self.sheet.rows],
        )
        if not (possible := next((r for r in rows if "points possible" in r.folded[0]), None)):
            rows.insert(0, possible := Row(0, ["Points Possible"] + [""] * (len(header) - 1)))
        # Canvas adds its own number to the title of an assignment that it has.
        titles = [re.sub(r" \(\d+\)$", "", each).casefold() for each in header]
        if title.casefold() not in titles:
            header.append(title)
            titles.append(title.casefold())
            for row in rows:
                row.cells.append("")
        place = titles.index(title.casefold())
        if place <= self._section:
            raise InputError(f"The column “{title}” is not an assignment. Choose another --title.")
        # An assignment keeps its worth, on which any grades that it has already depend.
        worth = read_number(possible.cells[place])
        if not worth:
            worth, possible.cells[place] = most, number(most)
        for row in rows:
            if result := results.get(self._site_id(row)):
                row.cells[place] = number(result.points * worth / (most or 1))
        return [header, *(row.cells for row in rows)]


class Moodle(Roster):
    def __init__(self, sheet: Sheet) -> None:
        self._id, self._grade, self._maximum, _ = (
            sheet.place(name, _ADVICE)
            for name in ("Identifier", "Grade", "Maximum Grade", "Last modified (grade)")
        )
        self._status = sheet.find("Status")
        super().__init__(sheet, _MOODLE_NAMES, _MOODLE_IDS)
        self._maximums = {
            site_id: self._maximum_of(row) for row in sheet.rows if (site_id := self._site_id(row))
        }

    def _site_id(self, row: Row) -> str:
        found = re.search(r"\d+", row.cells[self._id])
        return found[0] if found else ""

    def _is_late(self, row: Row) -> bool:
        return any(re.search(r"\blate\b", row.cells[place]) for place in self._status)

    def _maximum_of(self, row: Row) -> float:
        if not (maximum := read_number(row.cells[self._maximum])):
            raise InputError(f"Line {row.line} of {self.sheet.file.name} has no Maximum Grade.")
        return maximum

    def _rows_with(self, results: Mapping[str, Result], most: float, title: str) -> list[list[str]]:
        # Moodle leaves this column out, and ignores it, unless the assignment takes comments.
        extra = [] if (found := self.sheet.find(_FEEDBACK)) else [_FEEDBACK]
        rows, feedback = [self.sheet.header + extra], found[0] if found else -1
        for row in self.sheet.rows:
            rows.append(cells := row.cells + [""] * len(extra))
            if result := results.get(site_id := self._site_id(row)):
                # Moodle skips a grade above its maximum, and a file cannot change that maximum.
                cells[self._grade] = figure(result.points * self._maximums[site_id] / (most or 1))
                cells[feedback] = html.escape(result.feedback).replace("\n", "<br>")
        return rows


def read_roster(file: Path) -> Roster:
    sheet = read_sheet(file, [*_MOODLE_ONLY, *_CANVAS_NAMES, *_CANVAS_IDS, "ID"])
    if not sheet.header:
        raise InputError(f"{file.name} has no column “ID” or “Identifier”. {_ADVICE}")
    return Moodle(sheet) if sheet.find(*_MOODLE_ONLY) else Canvas(sheet)
