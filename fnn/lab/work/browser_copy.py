"""The copy of the work that the browser keeps, in pieces.

Each answer, each page's runs and so on is one piece, which bears the time of its last change. So
tabs add to one body of work, and one damaged piece costs only itself. A piece is a line of JSON,
which the browser reads, and then its record, which the browser only stores.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any, Literal

import msgspec
from msgspec import Struct

from fnn.data.sources import Table
from fnn.lab.play.playback import timestamp
from fnn.lab.saving import records
from fnn.lab.saving.schema import VERSION, Answer, PageRecord, RunRecord
from fnn.lab.work import merging
from fnn.lab.work.work import Work, runs_in, tables_needed

PAGE_HISTORY_ROWS = 512
LARGEST_TABLE_CELLS, LARGEST_PIECE = 1_000_000, 2_000_000  # a browser may store 5 MB in all
_WORK = ("answer:", "page:", "name", "student")  # the pieces that a download holds


class Head(Struct, omit_defaults=True):
    version: int
    at: int  # 0 for a piece that never changes, and is kept only while another needs it
    needs: list[str] = []
    tab_only: bool = False


class Keeping(Struct, frozen=True):
    """What the student has said about where their work may be kept."""

    device: Literal["unasked", "own", "shared"] = "unasked"
    uploads: bool = False  # uploaded rows may outlive the tab too
    downloaded_at: int = 0


class BrowserCopy:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.keeping = Keeping()
        self.links_seen: tuple[str, ...] = ()
        self.damage: list[str] = []
        self.too_large: set[str] = set()  # fingerprints of tables
        self.times: dict[str, int] = {}  # of every piece, by key
        self._states: dict[str, object] = {}  # as they were at those times
        self._unsent: set[str] = set()
        self.other_tabs: dict[str, tuple[int, PageRecord]] = {}  # newer than the page on screen
        self._work_changed_at = 0

    def _state_of(self, key: str) -> object:
        """Something quick to compare, which changes whenever the piece would. None for nothing."""
        work, (kind, _, name) = self.work, key.partition(":")
        if kind == "answer":
            page_name, _, exercise = name.partition(":")
            return work.answers.get((page_name, exercise))
        state: tuple[object, ...]
        if kind == "undo":
            state = tuple(work.undo_steps[name].back), tuple(work.undo_steps[name].forward)
        elif kind == "page":
            page, state = work.pages.get(name), (work.waiting.get(name),)
            if page and (page.pinned or page.experiment or not page.is_untouched):
                plan = page.experiment and records.experiment_record(page.experiment)
                state += page.playback.run_to_save, page.pinned, plan
        else:
            keeping = self.keeping != Keeping() and self.keeping
            plain = {"name": work.name, "student": work.student_id, "links": self.links_seen}
            return (plain | {"keeping": keeping}).get(kind) or None
        return state if any(state) else None

    def _changed_keys(self) -> dict[str, object]:
        work = self.work
        keys = {"name", "student", "keeping", "links", *self._states}
        keys |= {f"answer:{page}:{exercise}" for page, exercise in work.answers}
        keys |= {f"page:{name}" for name in work.pages | work.waiting}
        keys |= {f"undo:{name}" for name in work.undo_steps}
        return {key: now for key in keys if (now := self._state_of(key)) != self._states.get(key)}

    def note_changes(self) -> None:
        for page in [page for page in self.other_tabs if f"page:{page}" in self._changed_keys()]:
            time, record = self.other_tabs.pop(page)
            merging.set_aside(self.work, page, record.run, time, "the run from your other tab")
        for key, state in self._changed_keys().items():
            self._states[key] = state
            self.times[key] = max(timestamp(), self.times.get(key, 0) + 1)
            self._unsent.add(key)
            if key.startswith(_WORK):
                self._work_changed_at = self.times[key]

    @property
    def has_undownloaded_work(self) -> bool:
        """A run that was only watched can be had again by pressing Start, and does not count."""
        runs = [page.run for page in self.work.pages.values() if not page.is_untouched]
        by_hand = any(run.origin.added or any(c.weights for c in run.changes) for run in runs)
        is_new = self._work_changed_at > self.keeping.downloaded_at
        return is_new and (bool(self.work.answers) or by_hand)

    def keep(self, **choices: Any) -> None:
        self.keeping = msgspec.structs.replace(self.keeping, **choices)
        self.send_again(
            key for key in self.times if key.startswith("table:") and "uploads" in choices
        )

    def send_again(self, keys: Iterable[str]) -> None:
        self._unsent |= self.times.keys() & set(keys)

    def unsent_pieces(self) -> dict[str, str]:
        self.note_changes()
        pieces: dict[str, str] = {}
        while self._unsent:
            key = self._unsent.pop()
            if not (found := self._piece(key)):
                self.times.pop(key, None)
                continue
            head, record = found
            self._unsent |= set(head.needs) - self.times.keys() - pieces.keys()
            self.times[key] = head.at
            pieces[key] = b"\n".join(map(msgspec.json.encode, (head, record))).decode()
        return pieces

    def _piece(self, key: str) -> tuple[Head, object] | None:
        kind, _, name = key.partition(":")
        head = Head(VERSION, self.times.get(key, 0), tab_only=key == "links")
        record = self._states.get(key)
        runs: list[RunRecord | None] = []
        if kind == "table":
            table = self.work.tables.get(name)
            head.tab_only = bool(table and table.uploaded and not self.keeping.uploads)
            return (head, record) if table and (record := self._table_record(table)) else None
        if kind == "step":
            page, _, time = name.rpartition(":")
            steps = self.work.undo_steps[page]
            if not (record := (steps.back | steps.forward).get(int(time))):
                return None
            runs = runs_in(record)
        elif kind == "page" and record:
            thin = partial(records.run_record, history_rows=PAGE_HISTORY_ROWS)
            runs = runs_in(record := self.work.page_record(name, thin))
        elif isinstance(record, Answer):
            runs = [record.run]
        elif kind == "undo":
            steps = self.work.undo_steps[name]
            head.needs = [f"step:{name}:{time}" for time in steps.back | steps.forward]
        head.needs += [f"table:{fingerprint}" for fingerprint in tables_needed(runs)]
        return head, record

    def _table_record(self, table: Table) -> object:
        if table.fingerprint not in self.too_large and table.inputs.size <= LARGEST_TABLE_CELLS:
            record = records.table_record(table)
            if len(record.rows) * 4 / 3 <= LARGEST_PIECE:
                return record
        self.too_large.add(table.fingerprint)
        return None

    def holds(self, key: str) -> bool:
        return bool(self._states.get(key))

    def accept(self, key: str, time: int) -> None:
        """The work now has the browser's piece of this time, which need not be sent back."""
        self.times[key] = time
        if time:
            self._states[key] = self._state_of(key)
            self._unsent.discard(key)
        if key.startswith(_WORK):
            self._work_changed_at = max(self._work_changed_at, time)

    def leave(self, page: str) -> None:
        """Once a page is off the screen, it follows what other tabs have done to it."""
        self.note_changes()
        if page in self.other_tabs:
            time, record = self.other_tabs.pop(page)
            merging.adopt(self.work, page, record, self.times[f"page:{page}"])
            self.accept(f"page:{page}", time)

    def discard_page(self, name: str) -> None:
        """Let the stored run of a page win over the one that this session has given it."""
        page = self.work.pages[name]
        page.open(page.lessons_run, remember=False)
        for known in (self.times, self._states):
            known.pop(f"page:{name}", None)
