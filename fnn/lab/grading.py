"""Marking a hand-in: every run is trained again, and every answer is judged afresh."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Floats
from fnn.lab import records
from fnn.lab.exercises import Exercise
from fnn.lab.links import MAX_REPLAY_SECONDS
from fnn.lab.records import MissingTableError, Record
from fnn.lab.run import Run
from fnn.lab.settings import Effect, Settings, having
from fnn.lab.work import Work

Course = Mapping[str, Sequence[Exercise]]  # by page
TOLERANCE = 1e-6  # machines differ in the last digit of exp


class Mark(NamedTuple):
    done: bool
    response: str


class Report(NamedTuple):
    name: str
    marks: dict[tuple[str, str], Mark]  # by page and exercise
    problems: list[str]
    replays: bool | None = None  # None if the file could not be read


@lru_cache(maxsize=64)
def _trained(settings: Settings, epochs: int) -> Run:
    return Run.begin(settings).at(epochs)


def _beginning(saved: Run, exercise: Exercise | None) -> Run:
    """A prediction sets the whole class the same run, so that run is trained only once."""
    if exercise and exercise.kind == "prediction" and not saved.changes:
        asked = replace(Settings(), **exercise.goal.fixed)
        differences = saved.origin.differences(asked)
        if having(Effect.VIEW, differences) == differences:
            run = _trained(asked, int(exercise.goal.conditions["from_epoch"]))
            return replace(run, origin=saved.origin)
    return Run.begin(saved.origin, saved.changes)


class _Replayer:
    """Replays one hand-in's runs within one allowance of computing."""

    def __init__(self, work: Work) -> None:
        self.tables = work.tables
        self.seconds_left = float(MAX_REPLAY_SECONDS)
        self.problems: list[str] = []
        self.all_replayed = True
        self._latest: dict[str, Run] = {}

    def replayed(self, record: Record, where: str, exercise: Exercise | None = None) -> Run | None:
        try:
            return self._replayed(record, exercise)
        except MissingTableError as error:
            self.problems.append(f"{where}: cannot be replayed. {error}")
        except ValueError as error:
            self.problems.append(f"{where}: does not replay. {error}")
        self.all_replayed = False
        return None

    def _replayed(self, record: Record, exercise: Exercise | None) -> Run:
        saved = records.read_run_record(record, self.tables)
        # An answer's run is often an earlier epoch of the page's run: train that only once.
        recipe = repr((record["settings"], record["changes"]))
        known = self._latest.get(recipe) or _beginning(saved, exercise)
        run = known.nearest(saved.epoch)
        seconds = (saved.epoch - run.epoch) * run.epoch_seconds
        if seconds > self.seconds_left:
            raise ValueError(
                f"It is past the limit of {MAX_REPLAY_SECONDS} seconds of computing for a hand-in."
            )
        self.seconds_left -= seconds
        run = self._latest[recipe] = run.at(saved.epoch)
        if run.epoch != saved.epoch or not _close(run.state.weights, saved.state.weights):
            raise ValueError("Its weights are not those that its settings lead to.")
        if not _close(np.array(run.scores), np.array(records.results_of(record)[1])):
            raise ValueError("Its stated results are not those that its weights give.")
        return run


def _close(ours: Floats, theirs: Floats) -> bool:
    return np.allclose(ours, theirs, rtol=TOLERANCE, atol=1e-9)


def grade(content: bytes, course: Course) -> Report:
    try:
        work = Work.from_file(content)
    except ValueError as error:
        return Report("", {}, [str(error)])
    replayer, marks = _Replayer(work), {}
    for page, answers in work.answers.items():
        exercises = {exercise.text: exercise for exercise in course.get(page, ())}
        for text, answer in answers.items():
            where = f"{page}, “{text[:40]}”"
            if text not in exercises:
                replayer.problems.append(f"{where}: this exercise is not in the course.")
                continue
            run = replayer.replayed(answer.run, where, exercises[text]) if answer.run else None
            done = exercises[text].is_done(answer.response, run)
            if answer.done and not done and (run or not answer.run):
                replayer.problems.append(f"{where}: is saved as done, but is not.")
            marks[page, text] = Mark(done, answer.response)
    for page, roles in work.waiting.items():
        for role, record in roles.items():
            replayer.replayed(record, f"{page}, {'pinned run' if role == 'pinned' else 'run'}")
    return Report(work.name, marks, replayer.problems, replayer.all_replayed)
