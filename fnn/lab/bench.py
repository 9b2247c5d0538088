"""One page's run, and all that a student can do to it."""

import secrets
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from fnn.core.network import Link
from fnn.lab import pace
from fnn.lab.experiments import Experiment
from fnn.lab.focus import Focus
from fnn.lab.run import Film, Run
from fnn.lab.settings import MAX_EPOCHS, SPECS, Effect, Settings, having

IDLE_SECONDS = 300
AT_ONCE_SECONDS = 0.25  # longer work is played at top speed, so that Stop can end it


def stamp() -> int:
    """A number that only grows, even across a restart, and that JavaScript holds exactly."""
    return time.time_ns() // 1000


@dataclass(frozen=True)
class Take:
    """A stretch of play. Touching a control cuts it at the epoch on screen, and starts another."""

    ahead: Run  # as far as has been sent to the browser
    seen: int  # the epoch that was on screen...
    seen_at: float  # ...at this time
    hurry_to: int | None = None
    rate: float = 0.0
    reels: int = 0
    ending: str | None = None  # set once `ahead` is where play ends: what to tell the student
    number: int = field(default_factory=stamp)

    @property
    def on_screen(self) -> int:
        since = int((time.monotonic() - self.seen_at) * self.rate)
        return min(self.seen + since, self.ahead.epoch)

    @property
    def is_over(self) -> bool:
        return self.ending is not None and self.on_screen == self.ahead.epoch


class Reel(NamedTuple):
    take: Take
    after: int  # the epoch before its first frame
    film: Film
    seconds: float
    behind: bool


class Bench:
    def __init__(self, defaults: Settings, run: Run) -> None:
        self.defaults = defaults
        self.lessons_run = run
        self.run = run  # while playing, the run as it was when the take began
        self.focus = Focus.first(run)
        self.take: Take | None = None
        self.edition = secrets.token_hex(4)  # changes whenever the run starts over
        self.pinned: Run | None = None
        self.displaced: Run | None = None  # by a link, a file or a preset
        self.experiment: Experiment | None = None
        self.notice = ""  # for the student, until it has been shown
        self._touched_at = time.monotonic()
        self._lock = threading.RLock()  # Streamlit may start a rerun before the last has ended

    @contextmanager
    def _touched(self) -> Iterator[None]:
        with self._lock:
            hurry_to = self.take.hurry_to if self.take else None
            was_playing, edition = self.take and not self.take.is_over, self.edition
            self._rest()
            self._touched_at = time.monotonic()
            try:
                yield
            finally:
                if was_playing and edition == self.edition and not self.take:
                    self._play(hurry_to)

    def _rest(self, epoch: int | None = None) -> None:
        if take := self.take:
            run = take.ahead.at(take.on_screen if epoch is None else epoch)
            self.run = run.forgetting_after(max(run.epoch, self.run.furthest))
            self.take = None
            pace.CROWD.leave(id(self))
            if take.ending and run.epoch == take.ahead.epoch:
                self.notice = take.ending

    def _play(self, hurry_to: int | None = None) -> None:
        end = self._end(hurry_to)
        if self.run.epoch < end and not self.run.diverged:
            self.take = Take(self.run, self.run.epoch, time.monotonic(), hurry_to)

    def _end(self, hurry_to: int | None) -> int:
        stop_epoch = self.run.settings.stop_epoch
        return hurry_to or (stop_epoch if stop_epoch > self.run.epoch else MAX_EPOCHS)

    def catch_up(self) -> None:
        """Bring `run` to the epoch on screen. A take that has played out comes to rest."""
        with self._touched():
            pass

    def start(self) -> None:
        with self._touched():
            self._play()
            if self.run.epoch == MAX_EPOCHS:
                self.notice = _AT_THE_LIMIT

    def stop(self, on_screen: int | None = None) -> None:
        with self._lock:
            if self.take and on_screen is not None:
                on_screen = min(max(on_screen, 0), self.take.ahead.epoch)
            self._rest(on_screen)

    def step(self, epochs: int = 1) -> None:
        with self._lock:
            self.stop()
            if self.run.epoch + epochs > MAX_EPOCHS:
                self.notice = _AT_THE_LIMIT
            self.go_to(min(self.run.epoch + epochs, MAX_EPOCHS))

    def go_to(self, epoch: int) -> None:
        with self._lock:
            self.stop()
            self._touched_at = time.monotonic()
            self.run = self.run.nearest(epoch)
            left = epoch - self.run.epoch
            if left <= 1 or left * self.run.epoch_seconds <= AT_ONCE_SECONDS:
                self.run = self.run.at(epoch)
            else:
                self._play(hurry_to=epoch)

    def rewind(self, epoch: int) -> None:
        with self._lock:
            self.stop()
            self.go_to(min(epoch, self.run.furthest))

    def finish_hurrying(self) -> None:
        epoch = self.take.hurry_to if self.take else None
        self.stop()
        self.run = self.run.at(epoch or self.run.epoch)

    def open(self, run: Run, epoch: int | None = None) -> None:
        """Put another run on the bench, at rest."""
        with self._lock:
            self.stop()
            same_inputs = run.problem.source == self.run.problem.source
            first = Focus.first(run)
            kept = replace(first, axes=self.focus.axes, position=self.focus.position)
            self.run, self.focus = run, kept if same_inputs else first
            self.edition, self.displaced = secrets.token_hex(4), None
            if epoch is not None:
                self.go_to(epoch)

    def displace(self, run: Run, epoch: int | None = None) -> None:
        """Open a run that comes from outside, and keep the student's own to be had back."""
        self.stop()
        before = self.run
        self.open(run, epoch)
        if before.epoch or before.changes:
            self.displaced = before

    def reset(self) -> None:
        """New weights and new data."""
        self.stop()
        settings = self.run.settings
        seed = (settings.seed + 1 + secrets.randbelow(9999)) % 10_000
        self.open(Run.begin(settings.changed(seed=seed, removed=(), off=())))

    def again(self) -> None:
        self.stop()
        self.open(self.run.again())

    def change(self, /, **values: Any) -> None:
        with self._touched():
            before, run = self.run, self.run.changed(**values)
            if run.problem is before.problem:
                self.run = run
                return
            self.open(run)
            causes = having(Effect.RESTART, run.settings.differences(before.settings))
            label = SPECS[next(name for name in (*values, *causes) if name in causes)].label
            self.notice = f"{label} changed, so training starts again from epoch 0."

    def edit(self, weights: Mapping[Link, float]) -> None:
        with self._touched():
            self.run = self.run.edited(weights)

    def next_reel(self, after: int | None = None, on_screen: int | None = None) -> Reel | None:
        """The frames that follow epoch `after`. Asking twice gives the same numbers twice."""
        take = self.take
        if take is None:
            return None
        if time.monotonic() - self._touched_at > IDLE_SECONDS:
            self.stop(on_screen)
            self.notice = "Training stopped after five minutes alone. Start carries on."
            return None
        run = take.ahead.at(min(self.run.epoch if after is None else after, take.ahead.epoch))
        settings, end = run.settings, self._end(take.hurry_to)
        speed, stop_error = ("max", 0.0) if take.hurry_to else (settings.speed, settings.stop_error)
        run = run.at(min(run.epoch, end - 1))
        plan = pace.plan(run, speed, end, pace.CROWD.size_with(id(self)), take.reels)
        ahead, film = run.filmed(plan.frames, stop_error)  # unlocked, so that Stop need not wait
        seconds = max(ahead.epoch - run.epoch, 1) / plan.rate

        ending = None
        if ahead.diverged or ahead.epoch == take.hurry_to:
            ending = ""
        elif stop_error and ahead.scores.training_error <= stop_error:
            ending = f"Stopped: the training error is down to {stop_error:g}."
        elif ahead.epoch == end:
            ending = _AT_THE_LIMIT if end == MAX_EPOCHS else f"Stopped at epoch {end:,}, as set."
        with self._lock:
            if self.take is not take:
                return None
            seen = take.on_screen if on_screen is None else min(on_screen, ahead.epoch)
            self.take = replace(
                take,
                ahead=ahead,
                seen=seen,
                seen_at=time.monotonic(),
                rate=plan.rate,
                reels=take.reels + 1,
                ending=ending,
            )
            pace.CROWD.join(id(self), 2 * seconds + 1)
            return Reel(self.take, run.epoch, film, seconds, plan.behind)


_AT_THE_LIMIT = f"A run ends at epoch {MAX_EPOCHS:,}. Reset starts another."
