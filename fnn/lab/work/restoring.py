"""Taking in the pieces that a tab offers: its own after a reload, and other tabs' newer ones."""

from collections.abc import Sequence
from typing import Any

from fnn.lab.exercises.personal import tidy_id
from fnn.lab.saving.migration import tab_as_file
from fnn.lab.saving.records import from_json
from fnn.lab.saving.schema import LONGEST_NAME, VERSION, PageRecord, UndoStep, parsed
from fnn.lab.work import merging
from fnn.lab.work.browser_copy import BrowserCopy, Head, Keeping
from fnn.lab.work.files import Saved, from_values, within_limits
from fnn.lab.work.work import runs_in, tables_needed

_ORDER = ["table", "step", "undo", "page"]  # each after those that it depends on, and then the rest


def take_in(copy: BrowserCopy, pieces: Sequence[tuple[str, str]], on_screen: str) -> None:
    """The tab's own pieces come first. Another tab's never change the page that is on screen."""
    copy.note_changes()
    restoring = _Restoring(copy, on_screen)
    saved, current, of_version_1 = restoring.saved, [], {}
    for key, text in pieces:
        with saved.reading(_called(key)):
            first_line, has_head, rest = text.partition("\n")
            if not has_head:
                of_version_1[key] = from_json(text)
            elif (head := parsed(from_json(first_line), Head)).version == VERSION:
                current.append((key, head.at, from_json(rest)))
    current.sort(key=lambda piece: [*_ORDER, kind := piece[0].partition(":")[0]].index(kind))
    with saved.reading("the stored work"), within_limits():
        for key, time, value in current:
            with saved.reading(_called(key)):
                restoring.take(key, time, value)
        if of_version_1:
            restoring.take_version_1(of_version_1)
    copy.damage += saved.damage


def _called(key: str) -> str:
    kind, _, name = key.partition(":")
    page, _, rest = name.partition(":")
    words = {
        "answer": f"the answer to “{rest:.60}” in {page:.40}",
        "page": f"the run of {page:.40}",
        "step": f"a step of Undo in {page:.40}",
    }
    return words.get(kind, f"the stored “{key:.60}”")


class _Restoring:
    def __init__(self, copy: BrowserCopy, on_screen: str) -> None:
        self.copy, self.work, self.on_screen = copy, copy.work, on_screen
        self.saved = Saved(tables=copy.work.tables)
        self.steps: dict[str, UndoStep] = {}

    def take(self, key: str, time: int, value: Any) -> None:
        copy, (kind, _, name) = self.copy, key.partition(":")
        is_newer = time > copy.times.get(key, -1)
        is_held = name == self.on_screen and copy.holds(key)
        if kind == "table":
            self.saved.read_table(name, value)
        elif kind == "step":
            self.steps[key] = step = parsed(value, UndoStep)
            list(tables_needed(runs_in(step)))  # the rest is checked if it is ever brought back
        elif kind == "shown":
            if time > copy.times.get(f"page:{name}", time) and name not in copy.other_tabs:
                merging.play_on(self.work, name, parsed(value, int))
            return
        elif kind == "undo":
            self._take_undo(name, value, wins=is_newer and not is_held)
        elif kind == "page":
            self._take_page(name, time, value, is_newer, is_held)
        elif key == "links":
            seen = parsed(value or (), tuple[str, ...])
            if not set(copy.links_seen) <= set(seen):
                copy.links_seen = tuple(dict.fromkeys(seen + copy.links_seen))
                return
            copy.links_seen = seen
        elif is_newer:
            self._take_value(key, value)
        if is_newer and not is_held:
            copy.accept(key, time)

    def _take_value(self, key: str, value: Any) -> None:
        kind, _, name = key.partition(":")
        if kind == "answer":
            page, _, exercise = name.partition(":")
            if value is None:
                self.work.answers.pop((page, exercise), None)
            else:
                self.saved.read_answer(page, exercise, value)
                for place, answer in self.saved.answers.items():
                    self.work.take_answer(*place, answer)
                self.saved.answers.clear()
        elif kind == "name":
            self.work.name = parsed(value or "", str)[:LONGEST_NAME]
        elif kind == "student":
            self.work.student_id = tidy_id(parsed(value or "", str))
        elif kind == "keeping":
            self.copy.keeping = parsed(value or {}, Keeping)

    def _take_page(self, name: str, time: int, value: Any, is_newer: bool, is_held: bool) -> None:
        self.saved.read_page(name, value or {})
        record = self.saved.pages.pop(name, PageRecord())
        if not is_newer:  # a link, or a quick student, got in first
            merging.set_aside(self.work, name, record.run, time, "your earlier run")
            merging.add_extras(self.work, name, record)
            if (page := self.work.pages.get(name)) and not page.pinned:
                page.pin(self.work.run_or_wait(name, record.pinned))
        elif is_held:
            self.copy.other_tabs[name] = time, record
        else:
            merging.adopt(self.work, name, record, self.copy.times.get(f"page:{name}", 0))

    def _take_undo(self, page: str, value: Any, wins: bool) -> None:
        mine = self.work.undo_steps[page]
        back, forward = (
            {
                time: self.steps[key]
                for time in times
                if (key := f"step:{page}:{time}") in self.steps
            }
            for times in parsed(value or ([], []), tuple[list[int], list[int]])
        )
        if wins:
            mine.back, mine.forward = back, forward
        elif mine.back and min(mine.back) > max(back, default=0):
            for time, step in back.items():  # the student was quicker than the restoring
                mine.insert(step, time)

    def take_version_1(self, stored: dict[str, Any]) -> None:
        work, old = self.work, from_values(tab_as_file(stored))
        self.saved.damage += old.damage
        work.name = work.name or old.name
        work.tables |= old.tables
        work.answers = old.answers | work.answers
        for name, record in old.pages.items():
            if self.copy.holds(f"page:{name}"):
                merging.set_aside(work, name, record.run, 1, "your earlier run")
                continue
            merging.adopt(work, name, record, 0)
            if isinstance(shown := stored.get(f"shown:{name}"), int):
                merging.play_on(work, name, shown)
