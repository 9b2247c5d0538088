"""All of one student's work, and the file that holds it. docs/saved-work.md gives the format."""

import json
import math
from dataclasses import dataclass, field
from typing import Any, Self

from fnn.core.checks import check_choice
from fnn.data.sources import Table
from fnn.lab import records
from fnn.lab.bench import Bench
from fnn.lab.exercises import KINDS, LONGEST_ANSWER, Answer
from fnn.lab.records import MissingTableError, Record, part, text

FORMAT, VERSION = "fnn-work", 1
MAX_FILE_BYTES = 30 * 1024 * 1024
MAX_RUNS, MAX_TABLES, MAX_ANSWERS, MAX_CELLS = 300, 30, 1000, 10_000_000
MAX_ALL_CHANGES = 20_000


@dataclass
class Work:
    name: str = ""
    answers: dict[str, dict[str, Answer]] = field(default_factory=dict)  # [page][exercise's text]
    benches: dict[str, Bench] = field(default_factory=dict)  # of the pages that were visited
    waiting: dict[str, Record] = field(default_factory=dict)  # saved runs, until their page opens
    tables: dict[str, Table] = field(default_factory=dict)  # by fingerprint

    def answers_record(self) -> Record:
        """All but the runs and tables, which a tab stores one by one."""
        answers = {
            page: {question: vars(answer) for question, answer in of_page.items()}
            for page, of_page in self.answers.items()
        }
        return {"format": FORMAT, "version": VERSION, "name": self.name, "answers": answers}

    def page_record(self, page: str, history_rows: int = records.LONGEST_HISTORY) -> Record:
        if page in self.waiting:
            return self.waiting[page]
        bench = self.benches[page]
        runs = {"run": bench.run, "pinned": bench.pinned}
        return {role: records.run_record(run, history_rows) for role, run in runs.items() if run}

    @property
    def pages(self) -> list[str]:
        return list(self.benches | self.waiting)

    def run_records(self) -> list[Record]:
        answers = [answer for page in self.answers.values() for answer in page.values()]
        runs = [run for page in self.pages for run in self.page_record(page, 8).values()]
        return runs + [answer.run for answer in answers if answer.run]

    def tables_in_use(self) -> dict[str, Table]:
        needed = {table["table"] for run in self.run_records() if (table := records.table_of(run))}
        return {mark: table for mark, table in self.tables.items() if mark in needed}

    def to_file(self, *, with_uploads: bool = False) -> bytes:
        tables = {
            mark: records.table_record(table)
            for mark, table in self.tables_in_use().items()
            if with_uploads or not table.uploaded
        }
        content = {
            **self.answers_record(),
            "runs": {page: self.page_record(page) for page in self.pages},
            "tables": tables,
        }
        return json.dumps(content, allow_nan=False).encode()

    @classmethod
    def from_file(cls, content: bytes) -> Self:
        if len(content) > MAX_FILE_BYTES:
            raise ValueError(f"The file is over {MAX_FILE_BYTES >> 20} MB: it is not saved work.")
        try:
            saved = json.loads(content, parse_float=_finite, parse_constant=_finite)
        except (ValueError, RecursionError):
            raise ValueError("The file is damaged, or is not saved work: it is not JSON.") from None
        return cls.from_record(saved)

    @classmethod
    def from_record(cls, saved: object) -> Self:
        if not isinstance(saved, dict) or saved.get("format") != FORMAT:
            raise ValueError("This is not a file saved from the My Work page.")
        if isinstance(version := saved.get("version"), int) and version > VERSION:
            raise ValueError(
                f"The file comes from a newer release (format {version}; this one reads up to "
                f"{VERSION}). Open it where it was saved, or update the app."
            )
        try:
            if version != VERSION:
                raise ValueError("“version” is missing or unknown.")
            return cls._checked(saved)
        except ValueError as error:
            raise ValueError(f"The file is damaged. {error}") from None

    @classmethod
    def _checked(cls, saved: Record) -> Self:
        work = cls(text(part(saved, "name", str))[:100])
        work.tables = _tables(_at_most(part(saved, "tables", dict), MAX_TABLES, "tables"))
        answers = _at_most(part(saved, "answers", dict), MAX_RUNS, "pages")
        for page in answers:
            items = _at_most(part(answers, page, dict), MAX_ANSWERS, "answers").items()
            work.answers[text(page)] = {text(question): _answer(item) for question, item in items}
        runs = _at_most(part(saved, "runs", dict), MAX_RUNS, "pages")
        for page in runs:
            roles = part(runs, page, dict)
            kept = ["run", "pinned"] if "pinned" in roles else ["run"]
            work.waiting[text(page)] = {role: part(roles, role, dict) for role in kept}
        _check_runs(_at_most(work.run_records(), MAX_RUNS, "runs"), work.tables)
        return work

    def replaced_by(self, other: "Work") -> list[str]:
        """The answers here that taking in `other` would overwrite with something different."""
        return [
            question
            for page, answers in self.answers.items()
            for question, mine in answers.items()
            if (theirs := other.answers.get(page, {}).get(question))
            and (theirs.response, theirs.done) != (mine.response, mine.done)
        ]

    def take_in(self, other: "Work") -> None:
        """What `other` has replaces what is here; the rest stays."""
        self.name = other.name or self.name
        self.tables |= other.tables
        self.waiting |= other.waiting
        for page, answers in other.answers.items():
            self.answers[page] = self.answers.get(page, {}) | answers


def _at_most(items: Any, most: int, name: str) -> Any:
    if len(items) > most:
        raise ValueError(f"It holds more than {most:,} {name}.")
    return items


def _finite(spelling: str) -> float:
    if not math.isfinite(number := float(spelling)):
        raise ValueError(f"{spelling} is not a finite number.")
    return number


def _tables(saved: Record) -> dict[str, Table]:
    tables, cells = {}, 0
    for mark, record in saved.items():
        tables[mark] = table = records.read_table_record(record)
        if table.fingerprint != mark:
            raise ValueError(f"The rows of “{table.name}” have been altered.")
        cells += table.inputs.size + table.targets.size
        if cells > MAX_CELLS:
            raise ValueError(f"Its tables hold more than {MAX_CELLS:,} numbers.")
    return tables


def _check_runs(runs: list[Record], tables: dict[str, Table]) -> None:
    if sum(len(part(record, "changes", list)) for record in runs) > MAX_ALL_CHANGES:
        raise ValueError(f"Its runs hold more than {MAX_ALL_CHANGES:,} changes between them.")
    cells = 0
    for record in runs:
        records.results_of(record)
        try:
            problem = records.read_run_record(record, tables).problem
        except MissingTableError:
            continue  # it waits until the student uploads that table again
        cells += problem.inputs.size + problem.targets.size
        if cells > 4 * MAX_CELLS:
            raise ValueError(f"Its runs use more than {4 * MAX_CELLS:,} numbers between them.")


def _answer(record: object) -> Answer:
    kind = check_choice(part(record, "kind", str), "An answer's kind", KINDS)
    run = part(record, "run", dict) if isinstance(record, dict) and record.get("run") else None
    response = text(part(record, "response", str))[:LONGEST_ANSWER]
    return Answer(kind, response, part(record, "done", bool), run)
