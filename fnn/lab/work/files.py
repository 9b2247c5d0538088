"""Work as the file that a student downloads, and back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import msgspec

from fnn.core.checks import InputError
from fnn.data.sources import Table
from fnn.data.spelling import counted
from fnn.lab.exercises.personal import tidy_id
from fnn.lab.exercises.points import MOST_ATTEMPTS
from fnn.lab.play.playback import timestamp
from fnn.lab.runs.run import MAX_REPLAY_SECONDS, Run
from fnn.lab.saving import records
from fnn.lab.saving.migration import from_version_1
from fnn.lab.saving.records import MissingTableError
from fnn.lab.saving.schema import (
    FORMAT,
    LONGEST_ANSWER,
    LONGEST_NAME,
    VERSION,
    Answer,
    ExperimentRecord,
    PageRecord,
    RunRecord,
    TableRecord,
    UndoStep,
    WorkFile,
    parsed,
)
from fnn.lab.work import room
from fnn.lab.work.merging import add_extras
from fnn.lab.work.work import Work, runs_in, tables_needed

MAX_FILE_BYTES = 30 * 1024 * 1024
LIMITS = {
    "pages": 300,
    "answers": 10_000,
    "runs": 300,
    "changes": 20_000,
    "tables": 30,
    "numbers in its tables": 10_000_000,
    "numbers in the rows of its runs": 40_000_000,
}


def to_file(work: Work, *, with_uploads: bool = False) -> bytes:
    pages = [*(work.pages | work.waiting)]

    def whole(run: Run) -> RunRecord:
        return records.run_record(run.with_whole_history(MAX_REPLAY_SECONDS / 2 / len(pages)))

    runs = {page: work.page_record(page, whole) for page in pages}
    answers: dict[str, dict[str, Answer]] = {}
    for (page, name), answer in work.answers.copy().items():
        answers.setdefault(page, {})[name] = answer
    every_run = [run for record in runs.values() for run in runs_in(record)]
    needed = set(tables_needed([*every_run, *(answer.run for answer in work.answers.values())]))
    tables = {
        fingerprint: records.table_record(table)
        for fingerprint, table in work.tables.items()
        if fingerprint in needed and (with_uploads or not table.uploaded)
    }
    return msgspec.json.encode(
        WorkFile(FORMAT, VERSION, work.name, answers, runs, tables, work.student_id, timestamp())
    )


class _TooMuch(Exception):
    """A limit on the whole was passed, which is not the fault of the record in hand."""


@dataclass
class Saved:
    """Records that have been checked. `damage` says which were left out, and why."""

    name: str = ""
    student_id: str = ""
    saved_at: int = 0
    answers: dict[tuple[str, str], Answer] = field(default_factory=dict)
    pages: dict[str, PageRecord] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    damage: list[str] = field(default_factory=list)
    _counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(LIMITS, 0))

    @contextmanager
    def reading(self, what: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.damage.append(f"{what[0].upper()}{what[1:]} is damaged. {error}")

    def count(self, what: str, more: int = 1) -> None:
        self._counts[what] += more
        if self._counts[what] > LIMITS[what]:
            raise _TooMuch(f"It holds more than {LIMITS[what]:,} {what}.")

    def read_table(self, fingerprint: str, value: Any) -> None:
        self.count("tables")
        name = value.get("name") if isinstance(value, dict) else None
        with self.reading(f"the table “{name or fingerprint!s:.60}”"):
            table = records.table_from(parsed(value, TableRecord), fingerprint)
            self.count("numbers in its tables", table.inputs.size + table.targets.size)
            self.tables[fingerprint] = table

    def read_answer(self, page: str, name: str, value: Any) -> None:
        self.count("answers")
        text = value.get("text") if isinstance(value, dict) else None
        what = f"the answer to “{text or name!s:.60}” in {page:.40}"
        with self.reading(what):
            fields = parsed(value, dict[str, Any])
            answer = parsed(fields | {"run": None}, Answer)
            self.answers[page, name] = msgspec.structs.replace(
                answer,
                response=answer.response[:LONGEST_ANSWER],
                attempts=tuple(each[:LONGEST_ANSWER] for each in answer.attempts[:MOST_ATTEMPTS]),
                run=self._run(f"the run behind {what}", fields.get("run")),
            )

    def read_page(self, page: str, value: Any) -> None:
        self.count("pages")
        with self.reading(f"the record of {page:.40}"):
            parts = parsed(value, dict[str, Any])
            waiting = [
                self._run(f"a run of {page:.40}", run)
                for run in parsed(parts.get("waiting", []), list[Any])
            ]
            experiment = None
            with self.reading(f"the experiment of {page:.40}"):
                if parts.get("experiment") is not None:
                    experiment = parsed(parts["experiment"], ExperimentRecord)
            self.pages[page] = PageRecord(
                self._run(f"the run of {page:.40}", parts.get("run")),
                self._run(f"the pinned run of {page:.40}", parts.get("pinned")),
                tuple(filter(None, waiting)),
                experiment,
            )

    def _run(self, what: str, value: Any) -> RunRecord | None:
        if value is None:
            return None
        self.count("runs")
        with self.reading(what):
            record = parsed(value, RunRecord)
            self.count("changes", len(record.changes))
            try:
                problem = records.run_from(record, self.tables).problem
            except MissingTableError:
                return record  # it waits until the student uploads that table again
            size = problem.inputs.size + problem.targets.size
            self.count(
                "numbers in the rows of its runs", 0 if problem.source.picture_side else size
            )
            return record
        return None

    def as_step(self) -> UndoStep:
        """What it has replaces what is there; the rest stays."""
        runs = {page: record for page, record in self.pages.items() if record.run}
        return UndoStep(
            "the file's work",
            runs={page: record.run for page, record in runs.items()},
            pinned={page: record.pinned for page, record in self.pages.items() if record.pinned},
            answers=[(*place, answer) for place, answer in self.answers.items()],
            name=self.name or None,
            student_id=self.student_id or None,
        )

    def would_replace(self, work: Work) -> list[str]:
        """In words, all of `work` that opening this would overwrite with something different."""
        found = []
        if work.name and self.name not in ("", work.name):
            found.append(f"your name, {work.name}")
        if work.student_id and self.student_id not in ("", work.student_id):
            found.append(f"your student ID, {work.student_id}")
        for name, record in self.pages.items():
            if page := work.pages.get(name):
                title = name.replace("_", " ")
                if record.run and not page.is_untouched and not _is(page.run, record.run):
                    found.append(f"your {title} run, at epoch {page.run.epoch:,}")
                if record.pinned and page.pinned and not _is(page.pinned, record.pinned):
                    found.append(f"your pinned {title} run")
        for place, theirs in self.answers.items():
            mine = work.answers.get(place)
            if mine and (mine.response, mine.done) != (theirs.response, theirs.done):
                found.append(f"your answer to “{mine.text}”")
        return found

    def open_into(self, work: Work, where: str) -> None:
        work.tables |= self.tables
        work.replace(where, self.as_step())
        for page, record in self.pages.items():
            add_extras(work, page, record)
        room.note(work, work.tables.values())

    @property
    def summary(self) -> str:
        runs = sum(bool(record.run) for record in self.pages.values())
        author = f", by {self.name}" if self.name else ""
        return (
            f"It holds {counted(len(self.answers), 'answer')} and {counted(runs, 'run')}{author}."
        )


def _is(run: Run, record: RunRecord) -> bool:
    return (run.epoch, run.state.weights.tolist()) == (record.epoch, record.weights)


@contextmanager
def within_limits() -> Iterator[None]:
    try:
        yield
    except _TooMuch as error:
        raise InputError(f"That is too much to be saved work. {error}") from None


def from_file(content: bytes) -> Saved:
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"The file is over {MAX_FILE_BYTES >> 20} MB: it is not saved work.")
    try:
        values = records.from_json(content)
    except InputError:
        raise InputError("The file is damaged, or is not saved work: it is not JSON.") from None
    return from_values(values)


def from_values(values: Any) -> Saved:
    if not isinstance(values, dict) or values.get("format") != FORMAT:
        raise InputError("This is not a file of work saved from this app.")
    if isinstance(version := values.get("version"), int) and version > VERSION:
        raise InputError(
            f"The file comes from a newer release (format {version!s:.9}; this one reads up to "
            f"{VERSION}). Open it where it was saved, or update the app."
        )
    if version not in (1, VERSION):
        raise InputError("The file is damaged: its version is missing or unknown.")
    saved, file = Saved(), WorkFile(FORMAT, version, values.get("name", ""))
    for section in ("answers", "runs", "tables"):
        with saved.reading(f"the list of {section}"):
            setattr(file, section, parsed(values.get(section), dict[str, Any]))
    file = from_version_1(file) if version == 1 else file
    with saved.reading("the name"):
        saved.name = parsed(file.name, str)[:LONGEST_NAME]
    with saved.reading("the student ID"):
        saved.student_id = tidy_id(parsed(values.get("student_id", ""), str))
    with saved.reading("the time of saving"):
        saved.saved_at = parsed(values.get("saved_at", 0), int)
    with within_limits():
        for fingerprint, table in file.tables.items():
            saved.read_table(fingerprint, table)
        for page, answers in file.answers.items():
            with saved.reading(f"the list of answers in {page:.40}"):
                for name, answer in parsed(answers, dict[str, Any]).items():
                    saved.read_answer(page, name, answer)
        for page, record in file.runs.items():
            saved.read_page(page, record)
    return saved
