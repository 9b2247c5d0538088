"""The file that a student is looking at, how it is read, and the columns chosen from it."""

import threading
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from fnn.core.checks import InputError
from fnn.data import tables
from fnn.data.sources import Table, from_frame
from fnn.data.tables import Choice, Layout, Reading, TableError

LARGE_FILE_BYTES, LARGE_TABLE_CELLS = 300_000, 1_500_000
_LARGE_READ = threading.Lock()


def in_turn(content: bytes) -> AbstractContextManager[object]:
    """Reading takes many times a file's size in memory, so large ones are read one at a time."""
    return _LARGE_READ if len(content) > LARGE_FILE_BYTES else nullcontext()


def packed(frame: pd.DataFrame) -> pd.DataFrame:
    """A file can have very many cells only if they repeat."""
    return frame.astype("category") if frame.size > LARGE_TABLE_CELLS else frame


def unpacked(frame: pd.DataFrame) -> pd.DataFrame:
    coded = {name: dtype for name, dtype in frame.dtypes.items() if dtype == "category"}
    return frame.astype({name: dtype.categories.dtype for name, dtype in coded.items()})


@dataclass(eq=False)
class Upload:
    """Its table replaces the run's only once it can be trained on."""

    name: str
    content: bytes  # none for a lesson's own table, or one that came back with saved work
    uploaded: bool
    layout: Layout = field(default_factory=Layout)  # what the student has overruled
    reading: Reading | None = None
    choice: Choice | None = None
    table: Table | None = None
    refusal: str = ""
    sheets: tuple[str, ...] = ()
    unhelpful: dict[str, str] = field(default_factory=dict)  # why a column is not suggested
    is_chosen: bool = False  # the student chose the columns

    @classmethod
    def of_table(cls, table: Table) -> Self:
        """In the place of a file that is gone. It has only the columns that were chosen."""
        reading = Reading(packed(table.frame()), Layout(), [], [], [])
        return cls(table.name, b"", table.uploaded, Layout(), reading, table.choice, table)

    @classmethod
    def read_as(cls, table: Table, content: bytes) -> Self | None:
        """The file that `table` came from, with the same corrections; or None if it is another."""
        upload = cls(table.name, content, True, table.layout, choice=table.choice, is_chosen=True)
        upload.read()
        return upload if upload.table == table else None

    def read(self, **overrides: Any) -> None:
        """Other overrides stand, unless they were about another sheet."""
        self.layout = replace(Layout() if "sheet" in overrides else self.layout, **overrides)
        before, self.reading, self.choice, self.table = self.choice, None, None, None
        with in_turn(self.content):
            try:
                reading = tables.understand(self.content, self.name, self.layout)
            except TableError as error:
                self.refusal, self.sheets = str(error), error.sheets
                reading = None
        if not reading:
            if self.layout.numbers and "numbers" not in overrides:  # those names may be gone
                self.read(numbers=None)
            return
        with in_turn(self.content):
            frame, self.sheets = reading.frame, tuple(reading.sheets)
            self.reading = replace(reading, frame=packed(frame))
            self.unhelpful = tables.unhelpful(frame)
            if not (self.is_chosen and before and {*before.inputs, before.target} <= {*frame}):
                before = tables.suggest(frame)
            self._make_table(frame, before)

    def choose(self, choice: Choice | str) -> None:
        """Some columns; or a target, with the columns that are suggested for it."""
        assert self.reading
        with in_turn(self.content):
            frame, self.is_chosen = unpacked(self.reading.frame), True
            if isinstance(choice, str):  # an input that was taken out stays out
                usual, before = tables.suggest(frame, choice), self.choice
                kept = [
                    n for n in usual.inputs if not before or n in (*before.inputs, before.target)
                ]
                choice = replace(usual, inputs=tuple(kept) or usual.inputs)
            self._make_table(frame, choice)

    def _make_table(self, frame: pd.DataFrame, choice: Choice) -> None:
        self.choice, self.table, self.refusal = choice, None, ""
        try:
            self.table = from_frame(
                self.name, frame, choice, uploaded=self.uploaded, layout=self.layout
            )
        except InputError as error:
            self.refusal = str(error)

    def showing(self, table: Table) -> Self | None:
        """This file with the choice of columns that gives `table`, if there is one."""
        if self.table == table:
            return self
        if not self.reading or self.name != table.name:
            return None
        other = replace(self)
        other.choose(table.choice)
        return replace(other, table=table) if other.table == table else None
