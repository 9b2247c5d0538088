"""Marking a hand-in: every run is trained again, and every answer is judged afresh."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

import msgspec
import numpy as np

from fnn.core.checks import Floats, InputError
from fnn.data.sources import Table
from fnn.lab.exercises.kinds import Exercise
from fnn.lab.runs.run import MAX_REPLAY_SECONDS, Run
from fnn.lab.saving.records import MissingTableError, run_from
from fnn.lab.saving.schema import RunRecord
from fnn.lab.settings import SETTINGS, Effect, having
from fnn.lab.work.files import Saved, from_file
from fnn.lab.work.marks import Mark
from fnn.lab.work.work import Work

Course = Mapping[str, Sequence[Exercise]]  # by page
_BY_WEIGHTS = "so its saved weights were judged."


class Report(NamedTuple):
    name: str
    marks: dict[str, list[Mark]]  # by page, one for each exercise of the course
    problems: list[str]
    replays: bool | None = None  # None if the file could not be read
    student_id: str = ""
    saved_at: int = 0
    checksum: bytes = b""  # of the work, if it could hardly come about twice


@lru_cache(maxsize=128)
def _replays_of(recipe: str) -> list[Run]:
    """The furthest so far, if any. Much of a class makes the same runs, to one epoch or another."""
    return []


class _Replayer:
    """Replays one hand-in's runs within one allowance of computing."""

    def __init__(self, tables: Mapping[str, Table]) -> None:
        self.tables = tables
        self.seconds_left = float(MAX_REPLAY_SECONDS)
        self.problems: list[str] = []

    def to_judge(self, where: str, record: RunRecord) -> Run | None:
        """The run as saved, unless replaying shows that it was altered."""
        try:
            saved = run_from(record, self.tables)
        except MissingTableError as error:
            self.problems.append(f"{where}: cannot be replayed. {error}")
            return None
        replayed = self._replayed(saved, record)
        fault = ""
        if not _close(np.array(saved.scores), np.array(msgspec.structs.astuple(record.results))):
            fault = "Its stated results are not those that its weights give."
        elif replayed and not (
            replayed.epoch == saved.epoch and _close(replayed.state.weights, saved.state.weights)
        ):
            fault = "Its weights are not those that its settings lead to."
        if fault and record.older_arithmetic:
            self.problems.append(
                f"{where}: comes from format version 1 and replays differently, {_BY_WEIGHTS}"
            )
        elif fault:
            self.problems.append(f"{where}: does not replay. {fault}")
            return None
        elif not replayed:
            limit = f"the limit of {MAX_REPLAY_SECONDS} seconds of computing for a hand-in"
            self.problems.append(f"{where}: replaying it is past {limit}, {_BY_WEIGHTS}")
        else:
            return replace(saved, history=replayed.history.until(saved.epoch))
        return saved

    def _replayed(self, saved: Run, record: RunRecord) -> Run | None:
        settings = {**record.settings, **having(Effect.VIEW, dict.fromkeys(SETTINGS))}
        known = _replays_of(repr((settings, record.changes)))
        run = (known[0] if known else Run.begin(saved.origin, saved.changes)).nearest(saved.epoch)
        seconds = (saved.epoch - run.epoch) * run.epoch_seconds
        if seconds > self.seconds_left:
            return None
        self.seconds_left -= seconds
        run = run.at(saved.epoch)
        known[:] = [max([*known, run], key=lambda each: (each.furthest, len(each.checkpoints)))]
        return run


def _close(ours: Floats, theirs: Floats) -> bool:
    return np.allclose(ours, theirs, rtol=1e-6, atol=1e-9)


def grade(content: bytes, course: Course, *, is_whole_course: bool = True) -> Report:
    """Unless `course` is the whole of it, work on other lessons is passed over."""
    try:
        saved = from_file(content)
    except InputError as error:
        return Report("", {}, [str(error)])
    work, replayer = Work(), _Replayer(saved.tables)
    work.answers, work.student_id = saved.answers, saved.student_id
    others = [*(page for page, _ in saved.answers), *saved.pages] * is_whole_course
    pages = dict.fromkeys([*course, *others])
    marks: dict[str, list[Mark]] = {}
    remarks = []
    for page in pages:
        for exercise in course.get(page, ()):
            where, flagged = f"{page}, “{exercise.brief_text}”", len(replayer.problems)
            mark = work.mark(page, exercise, partial(replayer.to_judge, where))
            marks.setdefault(page, []).append(_without_run(mark))
            if mark.is_for_another_id or not (mark.answer and mark.answer.done):
                continue
            if mark.done and not exercise.can_judge(mark.answer.response):
                remarks.append(f"{where}: was right before its choices were reworded.")
            elif not mark.done and len(replayer.problems) == flagged:
                remarks.append(f"{where}: is saved as done, but is not.")
        remarks += [
            f"{page}, “{answer.text[:40]}”: this exercise is not in the course. "
            f"The answer was “{answer.response[:200]}”."
            for answer in work.left_over(page, course.get(page, ()))
        ]
    for page, record in saved.pages.items():
        if page not in pages:
            continue
        roles = [("run", record.run), ("pinned run", record.pinned)]
        for role, run in [*roles, *(("run", waiting) for waiting in record.waiting)]:
            if run:
                replayer.to_judge(f"{page}, {role}", run)
    problems = [*saved.damage, *replayer.problems, *remarks]
    return Report(
        *(saved.name, marks, problems, not (replayer.problems or saved.damage)),
        *(saved.student_id, saved.saved_at, _checksum(saved)),
    )


def _checksum(saved: Saved) -> bytes:
    """Work with nothing of the student's own in it is told apart only by their name."""
    answers, runs = [*saved.answers.values()], [page.run for page in saved.pages.values()]
    has_words = any(a.kind == "written" and len(a.response.split()) >= 5 for a in answers)
    was_reset = any(run and run.settings.get("seed", 0) >= 100 for run in runs)
    name = None if has_words or was_reset else saved.name
    if not answers or name == "":
        return b""
    return hashlib.sha256(msgspec.json.encode([name, answers, saved.pages])).digest()


def _without_run(mark: Mark) -> Mark:
    """A whole class's reports are held at once."""
    return mark._replace(answer=mark.answer and msgspec.structs.replace(mark.answer, run=None))
