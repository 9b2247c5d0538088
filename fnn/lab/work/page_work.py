"""One page's run and what goes with it. Whatever replaces that run goes through `replace`."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from fnn.core.checks import InputError
from fnn.core.network import Link
from fnn.data.spelling import counted
from fnn.lab.play.playback import Playback
from fnn.lab.play.selection import Selection
from fnn.lab.runs.experiments import Experiment
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import Setup, staged
from fnn.lab.saving.records import run_record
from fnn.lab.saving.schema import UndoStep
from fnn.lab.settings import SETTINGS, Effect, Settings, having
from fnn.lab.work.undo import HISTORY_ROWS, UndoSteps


class PageWork:
    def __init__(self, page: str, run: Run, undo: UndoSteps) -> None:
        self.page = page
        self.playback = Playback(run)
        self._undo = undo
        self._lessons_run: Run | None = None
        self._selection = Selection.first(run)
        self._pinned: Run | None = None
        self._experiment: Experiment | None = None

    @property
    def run(self) -> Run:
        return self.playback.run

    @property
    def lessons_run(self) -> Run:
        """What the page opens on. Until the page has been run, the saved run stands in."""
        return self._lessons_run or self.run

    @property
    def defaults(self) -> Settings:
        return self.lessons_run.origin

    @property
    def is_untouched(self) -> bool:
        return self.run is self._lessons_run and not self.playback.play

    @property
    def selection(self) -> Selection:
        return self._selection

    @property
    def pinned(self) -> Run | None:
        return self._pinned

    @property
    def experiment(self) -> Experiment | None:
        return self._experiment

    def follow_lesson(self, lessons_run: Run) -> None:
        """Take the page's defaults, which an instructor may have edited. A student's run stays."""
        if self.is_untouched:
            self.replace(lambda _: lessons_run, remember=False)
        self._lessons_run = lessons_run

    def replace(
        self, make: Callable[[Run], Run], epoch: int | None = None, *, remember: bool = True
    ) -> None:
        """Put `make(run)` in the run's place. Whatever that loses can be had back with Undo."""
        run_id = self.playback.run_id
        before, after = self.playback.swap(make)
        starts_over = self.playback.run_id != run_id
        if starts_over:
            self._selection = self._selection.carried_over(before, after)
        if remember and _loses_something(before, after, starts_over):
            record = run_record(before, HISTORY_ROWS)
            self._undo.remember(UndoStep(describe(before), runs={self.page: record}))
        if epoch is not None:
            self.playback.go_to(epoch)

    def open(self, run: Run, epoch: int | None = None, *, remember: bool = True) -> None:
        self.playback.stop()
        self.replace(lambda _: run, epoch, remember=remember)

    def set_up(self, setup: Setup) -> None:
        self.open(staged(self.defaults, setup))

    def reset(self) -> None:
        """A new seed, and so new weights and new rows. Points that were drawn stay."""
        seed = (self.run.origin.seed + 1 + secrets.randbelow(9999)) % 10_000
        self.replace(lambda run: Run.begin(run.settings.changed(seed=seed, off=())))

    def again(self, /, **values: Any) -> None:
        """Back to epoch 0, under the present settings but for `values`."""
        self.playback.stop()
        self.replace(lambda run: run.again().changed(**values))

    def change(self, /, **values: Any) -> None:
        before = self.run
        self.replace(lambda run: run.changed(**values))
        causes = having(Effect.RESTART, self.run.origin.differences(before.origin))
        if causes:
            label = SETTINGS[next(name for name in (*values, *causes) if name in causes)].label
            self.playback.tell(f"{label} changed, so training starts again from epoch 0.")

    def edit(self, weights: Mapping[Link, float]) -> None:
        self.replace(lambda run: run.edited(weights))

    def pin(self, run: Run | None, *, remember: bool = True) -> None:
        before, self._pinned = self._pinned, run
        if remember and before and before is not run:
            record = run_record(before, HISTORY_ROWS)
            self._undo.remember(UndoStep("the pinned run", pinned={self.page: record}))

    def select(self, selection: Selection | None = None, /, **changes: Any) -> None:
        self._selection = replace(selection or self._selection, **changes)

    def set_experiment(self, experiment: Experiment | None) -> None:
        self._experiment = experiment

    def advance_experiment(self, seconds: float) -> None:
        if before := self._experiment:
            after = before.advanced(seconds)
            if self._experiment is before:  # unless it was cancelled or replaced meanwhile
                self._experiment = after

    @contextmanager
    def explaining_refusal(self) -> Iterator[None]:
        """A refused action leaves the run as it was, and the student is told why."""
        try:
            yield
        except InputError as error:
            self.playback.tell(str(error))


def _loses_something(before: Run, after: Run, starts_over: bool) -> bool:
    if starts_over and (before.furthest or before.origin != after.origin):
        return True
    edits = [[(c.epoch, c.weights) for c in run.changes if c.weights] for run in (before, after)]
    return edits[0] != edits[1] or after.furthest < before.furthest


def describe(run: Run) -> str:
    extras = ["typed weights"] * any(change.weights for change in run.changes)
    extras += [counted(len(run.origin.added), "drawn point")] * bool(run.origin.added)
    which = f"at epoch {run.epoch:,}" if run.epoch or extras else f"of seed {run.origin.seed}"
    return f"your run {which}" + f", with {' and '.join(extras)}" * bool(extras)
