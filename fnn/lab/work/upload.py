"""The table that a student is looking at, and the server's room for such tables."""

import gc
import threading
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

from fnn.core.checks import InputError
from fnn.data import tables
from fnn.data.sources import Table, from_frame
from fnn.data.tables import Choice, Layout, Reading, TableError

LARGE_FILE_BYTES, LARGE_TABLE_CELLS = 300_000, 100_000
SERVER_CELLS = 10_000_000  # in all large uploads together: about 300 MB

_LARGE_READ = threading.Lock()  # reading takes many times a file's size in memory
_CELLS_HELD: WeakKeyDictionary["Upload", int] = WeakKeyDictionary()


@dataclass(eq=False)
class Upload:
    """Its table replaces the run's only once it can be trained on."""

    name: str
    content: bytes
    uploaded: bool
    layout: Layout
    reading: Reading | None = None
    choice: Choice | None = None
    table: Table | None = None
    refusal: str = ""

    def read(self, **overrides: Any) -> None:
        self.layout = replace(self.layout, **overrides)
        self.reading = self.choice = self.table = None
        with _LARGE_READ if len(self.content) > LARGE_FILE_BYTES else nullcontext():
            try:
                reading = tables.understand(self.content, self.name, self.layout)
                self._take_room(reading.frame.size)
            except TableError as error:
                self.refusal = str(error)
            else:
                self.reading = reading
                self.choose(tables.suggest(reading.frame))

    def _take_room(self, cells: int) -> None:
        _CELLS_HELD.pop(self, None)
        if cells <= LARGE_TABLE_CELLS:
            return
        if sum(_CELLS_HELD.copy().values()) + cells > SERVER_CELLS:
            gc.collect()  # tabs that have closed may still be counted
        if sum(_CELLS_HELD.copy().values()) + cells > SERVER_CELLS:
            raise TableError(
                "The server has no room for another large table just now. Try again in a few "
                f"minutes, or keep to {LARGE_TABLE_CELLS:,} cells (rows × columns)."
            )
        _CELLS_HELD[self] = cells

    def choose(self, choice: Choice) -> None:
        assert self.reading
        self.choice, self.table, self.refusal = choice, None, ""
        try:
            self.table = from_frame(self.name, self.reading.frame, choice, uploaded=self.uploaded)
        except InputError as error:
            self.refusal = str(error)
