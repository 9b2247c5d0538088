"""One run, at rest or playing. Streamlit may start a rerun before the last has ended, so every
change is made under this object's lock, and training happens outside it wherever it can."""

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fnn.lab.play.pacing import STEPS_AHEAD, Plan, plan
from fnn.lab.play.processor import PROCESSOR
from fnn.lab.runs.history import Snapshots
from fnn.lab.runs.run import Run
from fnn.lab.settings import MAX_EPOCHS

IDLE_SECONDS = 300
AT_ONCE_SECONDS = 0.25  # longer work is played at top speed, so that Stop can end it
UNSAVED_SECONDS = 2  # of computing
MOST_STEPS = 10_000  # that one report from the player may take
_AT_THE_LIMIT = f"A run ends at epoch {MAX_EPOCHS:,}. Reset starts another."


def timestamp() -> int:
    """Microseconds: it grows even across a restart, and JavaScript holds it exactly."""
    return time.time_ns() // 1000


@dataclass(frozen=True)
class Play:
    """An unbroken stretch of playing. A control ends it at the epoch on screen."""

    ahead: Run  # as far as has been sent to the browser
    to_save: Run  # it moves on now and then, so that a reload has little to train again
    seen: int  # the epoch that was on screen...
    seen_at: float  # ...at this time
    hurry_to: int | None = None
    rate: float = 0.0
    reels: int = 0
    ending: str | None = None  # set once `ahead` is where play ends: what to tell the student
    ends_at: float = 0  # when the frames sent so far run out
    next_due_at: float = 0  # when the player should ask for more
    began: int = field(default_factory=timestamp)

    @property
    def on_screen(self) -> int:
        since = int((time.monotonic() - self.seen_at) * self.rate)
        return min(self.seen + since, self.ahead.epoch)

    @property
    def is_over(self) -> bool:
        return self.ending is not None and self.on_screen == self.ahead.epoch


class Reel(NamedTuple):
    """The next few seconds of frames."""

    play: Play
    start: Run  # at the epoch before its first frame
    snapshots: Snapshots
    plan: Plan


class Playback:
    def __init__(self, run: Run) -> None:
        self._lock = threading.RLock()
        self._run = run
        self._run_id = secrets.token_hex(4)
        self._play: Play | None = None
        self._notice = ""
        self._touched_at = time.monotonic()
        self._picture_seconds = 0.0
        self._first: tuple[Run, Play] | None = None  # the last first reel's start, and its play
        self.moved_at = 0  # when something other than the player last moved it to another epoch

    @property
    def run(self) -> Run:
        """While playing, the run as it was when the play began."""
        return self._run

    @property
    def run_to_save(self) -> Run:
        play = self._play
        return play.to_save if play else self._run

    @property
    def run_id(self) -> str:
        """Changes whenever the run starts over."""
        return self._run_id

    @property
    def play(self) -> Play | None:
        return self._play

    @property
    def notice(self) -> str:
        """Plain text for the student, which stands until they next work the run."""
        return self._notice

    def tell(self, notice: str) -> None:
        self._notice = notice

    def note_picture_cost(self, seconds: float) -> None:
        self._picture_seconds = seconds

    def start(self, on_screen: int | None = None) -> None:
        with self._lock:
            if on_screen is not None:
                self.rest_at(on_screen)
            self.catch_up()
            self._notice = self._why_no_further() if self._run.epoch >= self._last_epoch else ""
            if not self._play:
                self._begin_play()

    def rest_at(self, epoch: int) -> None:
        """The player has stopped on this epoch, or stepped to it."""
        with self._lock:
            moved_at = self.moved_at
            self.stop(epoch)
            if epoch != self._run.epoch:
                self.step(min(epoch - self._run.epoch, MOST_STEPS))
            self.moved_at = moved_at

    def stop(self, on_screen: int | None = None) -> None:
        """Rest on the epoch that the player reports, or else on the best guess at it."""
        with self._lock:
            if not (play := self._play):
                return
            epoch = play.on_screen if on_screen is None else min(on_screen, _reach(play.ahead))
            run = play.ahead.at(epoch)
            self._run = run.forgetting_after(max(run.epoch, self._run.furthest))
            self._play = None
            PROCESSOR.leave(id(self))
            if play.ending and run.epoch == play.ahead.epoch:
                self._notice = play.ending

    def step(self, epochs: int = 1) -> None:
        with self._lock:
            self.stop()
            wanted = self._run.epoch + epochs
            self.go_to(wanted)
            if wanted > self._last_epoch:
                self._notice = self._why_no_further()

    @property
    def _last_epoch(self) -> int:
        return 0 if self._run.problem.is_empty else MAX_EPOCHS

    def _why_no_further(self) -> str:
        return _AT_THE_LIMIT if self._last_epoch else "First draw some points on the map."

    def go_to(self, epoch: int) -> None:
        with self._lock:
            self.stop()
            self._touched_at, self._notice, self.moved_at = time.monotonic(), "", timestamp()
            self._run = self._run.nearest(epoch := min(epoch, self._last_epoch))
            left = epoch - self._run.epoch
            if left <= 1 or PROCESSOR.seconds_for(self._run, left) <= AT_ONCE_SECONDS:
                self._run = self._run.at(epoch)
            else:
                self._begin_play(hurry_to=epoch)

    def rewind(self, epoch: int) -> None:
        with self._lock:
            self.stop()
            self.go_to(min(epoch, self._run.furthest))

    def finish_hurrying(self) -> None:
        """For a page that has no player to show a long jump."""
        with self._lock:
            epoch = self._play.hurry_to if self._play else None
            self.stop()
            self._run = self._run.at(epoch or self._run.epoch)

    def catch_up(self) -> None:
        """Bring `run` to the epoch on screen. A play that has run out comes to rest."""
        self.swap(lambda run: run)

    def swap(self, make: Callable[[Run], Run]) -> tuple[Run, Run]:
        """Put `make(run)` in the place of the run on screen, and return the two.

        Play goes on if the new run merely carries on from the old, or if `make` raises.
        """
        with self._lock:
            play = self._play if self._play and not self._play.is_over else None
            self.stop()
            self._touched_at, before = time.monotonic(), self._run
            try:
                self._run = make(before)
            finally:
                if self._run.first is not before.first or self._run.epoch != before.epoch:
                    self._run_id, self.moved_at = secrets.token_hex(4), timestamp()
                elif play:
                    self._begin_play(play.hurry_to)
            if self._run is not before:
                self._notice = ""
            return before, self._run

    def _begin_play(self, hurry_to: int | None = None) -> None:
        run = self._run
        if run.epoch < self._end(hurry_to) and not run.diverged:
            self._play = Play(run, run, run.epoch, time.monotonic(), hurry_to)

    def _end(self, hurry_to: int | None) -> int:
        stop_epoch = self._run.settings.stop_epoch
        end = hurry_to or (stop_epoch if stop_epoch > self._run.epoch else MAX_EPOCHS)
        return min(end, self._last_epoch)

    def next_reel(self, after: int | None = None, on_screen: int | None = None) -> Reel | None:
        """The frames that follow epoch `after`, or None once play has come to rest.

        Asking twice gives the same numbers twice.
        """
        with self._lock:
            play = self._play
            if play is None:
                return None
            if play.ending is not None and after is not None and after >= play.ahead.epoch:
                self.stop(play.ahead.epoch)
                return None
            if time.monotonic() - self._touched_at > IDLE_SECONDS:
                self.stop(on_screen)
                self._notice = "Training stopped after five minutes alone. Start carries on."
                return None
            end = self._end(play.hurry_to)
        after = self._run.epoch if after is None else min(after, _reach(play.ahead), end - 1)
        began, first = self._first or (None, None)
        if first and began is play.ahead and first.ahead.epoch == after:
            start, queued_until = first.ahead, play.seen_at + (after - play.seen) / first.rate
        else:
            start, queued_until = play.ahead.at(after), play.ends_at
        reel = self._reel(play, start, end, play.reels + 1)  # outside the lock: Stop need not wait
        with self._lock:
            if self._play is not play:
                return None
            now = time.monotonic()
            if play.reels:
                PROCESSOR.note_lateness(max(now - play.next_due_at, 0))
            ends_at = max(now, queued_until) + (reel.play.ahead.epoch - after) / reel.plan.rate
            unsaved = (reel.start.epoch - play.to_save.epoch) * reel.start.epoch_seconds
            self._play = replace(
                reel.play,
                to_save=reel.start if unsaved > UNSAVED_SECONDS else play.to_save,
                seen=play.on_screen if on_screen is None else min(on_screen, reel.play.ahead.epoch),
                seen_at=now,
                ends_at=ends_at,
                next_due_at=max(now, ends_at - reel.plan.lead),
            )
            return reel._replace(play=self._play)

    def first_reel(self) -> Reel | None:
        """What Start would show first, for the player to have ready. It changes nothing here."""
        run, end = self._run, self._end(None)
        if self._play or run.epoch >= end or run.diverged:
            return None
        reel = self._reel(Play(run, run, run.epoch, 0), run, end, 0)
        self._first = run, reel.play
        has_ended_early = reel.play.ending is not None and reel.play.ahead.epoch < end
        return None if has_ended_early else reel

    def _reel(self, play: Play, run: Run, end: int, reels: int) -> Reel:
        settings = run.settings
        speed, stop_error = ("max", 0.0) if play.hurry_to else (settings.speed, settings.stop_error)
        # The controls are brought up to date between reels, so one that passes a change is short.
        growth = min(reels, 1) if run.changes and run.changes[-1].epoch > run.epoch else reels
        planned = plan(id(self), run, speed, end, growth, self._picture_seconds)
        ahead, snapshots = run.through(planned.frames, stop_error)
        ending = None
        if ahead.diverged or ahead.epoch == play.hurry_to:
            ending = ""
        elif stop_error and ahead.scores.training_error <= stop_error:
            ending = f"Stopped: the training error is down to {stop_error:g}."
        elif ahead.epoch == end:
            ending = _AT_THE_LIMIT if end == MAX_EPOCHS else f"Stopped at epoch {end:,}, as set."
        play = replace(play, ahead=ahead, rate=planned.rate, reels=reels, ending=ending)
        return Reel(play, run, snapshots, planned)


def _reach(ahead: Run) -> int:
    """The screen can be a little past what a play has sent: it may have had another's frames."""
    return min(ahead.epoch + STEPS_AHEAD + int(UNSAVED_SECONDS / ahead.epoch_seconds), MAX_EPOCHS)
