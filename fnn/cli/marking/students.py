"""From files to students: whose each is, and which of several counts."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from fnn.cli.marking.hand_ins import HandIn, printable
from fnn.cli.marking.rosters import Entry
from fnn.core.checks import InputError
from fnn.lab.work.grading import Report
from fnn.lab.work.marks import Mark, Total, total


class Graded(NamedTuple):
    hand_in: HandIn
    report: Report

    @property
    def rank(self) -> tuple[object, ...]:
        """The highest counts: one that can be read, and that came through the site, and last."""
        file, sender = self.hand_in, self.hand_in.sender
        can_be_read = self.report.replays is not None
        latest = sender.upload, self.report.saved_at, file.changed_at, len(file.path)
        return can_be_read, bool(sender.site_id), *latest


@dataclass
class Student:
    entry: Entry | None = None  # in the roster
    file: HandIn | None = None  # the one that counts
    report: Report = field(default_factory=lambda: Report("", {}, []))
    notes: list[str] = field(default_factory=list)
    suspicions: list[str] = field(default_factory=list)

    @property
    def site_id(self) -> str:
        return self.entry.site_id if self.entry else self.file.sender.site_id if self.file else ""

    @property
    def name(self) -> str:
        """The site's, since a copy bears the name of whoever made it."""
        sent_as = self.file.sender.name if self.file else ""
        return self.entry.name if self.entry else sent_as or self.report.name

    @property
    def label(self) -> str:
        place = self.site_id or (self.file.path if self.file else "")
        return printable(f"{self.name} ({place})" if self.name else place)

    @property
    def is_late(self) -> bool:
        return bool(self.file and (self.file.sender.is_late or (self.entry and self.entry.is_late)))

    @property
    def is_marked(self) -> bool:
        """A file that cannot be read is not a mark of 0."""
        return self.report.replays is not None

    @property
    def marks(self) -> list[Mark]:
        return [mark for of_page in self.report.marks.values() for mark in of_page]

    @property
    def total(self) -> Total:
        return total(self.marks)


def graded(files: Sequence[HandIn], grade: Callable[[bytes], Report]) -> Iterator[Graded]:
    """In order. The compiled core lets threads share the work."""

    def one(file: HandIn) -> Graded:
        try:
            return Graded(file, grade(file.read()))
        except InputError as error:
            problem = str(error)
        except Exception as error:  # one file must not cost the class its gradebook
            problem = f"A bug in fnn kept it from being graded: {error!r}"
        return Graded(file, Report("", {}, [problem]))

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        yield from pool.map(one, files)
    finally:
        pool.shutdown(cancel_futures=True)


def owners(roster: Mapping[str, Entry]) -> dict[str, Entry]:
    """By each student ID that only one student has."""
    found = defaultdict(list)
    for entry in roster.values():
        for student_id in entry.student_ids:
            found[student_id].append(entry)
    return {student_id: each[0] for student_id, each in found.items() if len(each) == 1}


def gathered(files: Sequence[Graded], roster: Mapping[str, Entry]) -> list[Student]:
    """Everyone in the roster, and then everyone else who handed something in."""
    owner_of = owners(roster)
    sent: dict[Hashable, list[Graded]] = {entry: [] for entry in roster.values()}
    for each in files:
        sender, report = each.hand_in.sender, each.report
        whose: Hashable = each.hand_in.path
        if sender.site_id:
            whose = roster.get(sender.site_id) or (sender.site_id, sender.name)
        elif report.student_id:  # it came by e-mail, say
            whose = owner_of.get(report.student_id) or (report.student_id, report.name)
        sent.setdefault(whose, []).append(each)
    return [
        _student(whose if isinstance(whose, Entry) else None, theirs, bool(roster))
        for whose, theirs in sent.items()
    ]


def _student(entry: Entry | None, files: Sequence[Graded], has_roster: bool) -> Student:
    if not files:
        return Student(entry, notes=["Nothing was handed in."])
    counted, *others = sorted(files, key=lambda each: each.rank, reverse=True)
    notes = ["Not in the roster."] * (has_roster and not entry)
    if entry and not counted.hand_in.sender.site_id:
        notes.append("Matched by the student ID in the file, as its name has no ID of the site's.")
    for file, report in others:
        reason = report.problems[0] if report.replays is None else "It is not the latest."
        notes.append(f"{file.path} is not counted. {reason}")
    return Student(entry, *counted, notes)
