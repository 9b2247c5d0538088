"""A run: a pure function of its settings and of the changes made at given epochs.

A Run never changes. Training, rewinding and editing each return another one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fnn.core.checks import (
    Flags,
    Floats,
    InputError,
    Integers,
    check_number,
    check_whole,
    finite_array,
)
from fnn.core.layers import blank_signals, laid_out
from fnn.core.network import Link, Network
from fnn.core.optimisers import blank_memory
from fnn.core.reading import score, winners
from fnn.core.training import Learner, learner_for
from fnn.core.watching import train_and_watch
from fnn.lab.runs.cost import EpochCost, Stopwatch, sampled_epoch_seconds
from fnn.lab.runs.history import (
    History,
    Scores,
    Snapshots,
    State,
    checkpoint_gap,
    is_scored,
    spaced,
)
from fnn.lab.runs.initial_weights import first_network
from fnn.lab.runs.problem import Problem
from fnn.lab.runs.rule import rule_for
from fnn.lab.settings import MAX_EPOCHS, Effect, Settings, having

MAX_CHANGES = 1000
LARGEST_EDIT = 1000
MAX_REPLAY_SECONDS = 60  # of computing that a link or saved work may ask for


class Change(NamedTuple):
    """What was set by hand once `epoch` epochs were done."""

    epoch: int
    settings: Mapping[str, Any]
    weights: Mapping[Link, float]


@dataclass(frozen=True, eq=False)
class Run:
    origin: Settings  # as they were at epoch 0
    problem: Problem
    first: Network  # before any edit
    changes: tuple[Change, ...]  # all of them: after a rewind, the later ones happen again
    state: State
    history: History  # may reach beyond `state`, after a rewind
    checkpoints: tuple[State, ...]
    diverged: bool = False  # the next epoch would overflow
    older_arithmetic: bool = False  # an older release trained some of it, and may not replay
    cost: EpochCost = field(default_factory=EpochCost)

    @staticmethod
    def begin(
        settings: Settings, changes: Sequence[Change] = (), first_weights: Floats | None = None
    ) -> "Run":
        problem = Problem(settings)
        first = first_network(settings, problem)
        if first_weights is not None:
            first = first.with_values(first_weights)
        state = State(0, first.values, blank_memory(rule_for(settings, problem), first.values))
        nothing = History(np.empty(0, np.int64), np.empty((0, 4)))
        return Run(settings, problem, first, tuple(changes), state, nothing, ())._from_here()

    @property
    def epoch(self) -> int:
        return self.state.epoch

    @property
    def furthest(self) -> int:
        return max(self.epoch, int(self.history.epochs[-1]))

    @cached_property
    def settings_so_far(self) -> list[Settings]:
        """Each set of settings that it has been under, up to this epoch."""
        stages = [self.origin]
        for change in self.changes:
            if change.epoch <= self.epoch and change.settings:
                stages.append(replace(stages[-1], **change.settings))
        return stages

    @property
    def settings(self) -> Settings:
        return self.settings_so_far[-1]

    @cached_property
    def network(self) -> Network:
        return self.first.with_values(self.state.weights).with_nodes_off(self.settings.off)

    @property
    def cutoff(self) -> float:
        """Above this, in its own units, an output counts as on."""
        threshold = self.settings.threshold if self.settings.applies("threshold") else 0.5
        return threshold if threshold == 0.5 or self.problem.rarest_class >= 0 else 1 - threshold

    @property
    def half_on(self) -> float:
        """The cutoff, as the output's activation."""
        return float(self.problem.target_scaling.apply(np.array(self.cutoff))[0])

    def classes_named(self, outputs: Floats) -> Integers:
        return winners(outputs, self.cutoff)

    @cached_property
    def scores(self) -> Scores:
        shape, problem = self.network.shape, self.problem
        room = laid_out(shape, self.state.weights), blank_signals(shape)
        training, test = (
            score(shape, *room, rows.rows, self.half_on)
            for rows in (problem.training, problem.test)
        )
        return Scores(training[0], test[0], training[1], test[1])

    @property
    def snapshot(self) -> Snapshots:
        weights = self.state.weights[np.newaxis]
        return Snapshots(np.array([self.epoch]), np.array([self.scores]), weights)

    @cached_property
    def past(self) -> History:
        """The history up to the present epoch, and with it."""
        return self.history.until(self.epoch).joined(self.snapshot)

    def predict(self, inputs: ArrayLike) -> Floats:
        """Outputs for rows of inputs, both in the data's own units."""
        raw = finite_array(inputs, "inputs", 2)
        if raw.shape[1] != len(self.problem.source.axes):
            raise InputError(f"Each row of inputs needs {len(self.problem.source.axes)} numbers.")
        return self.problem.target_scaling.undo(self.network.predict(self.problem.encode(raw)))

    @cached_property
    def test_outputs(self) -> Floats:
        return self.problem.target_scaling.undo(self.network.predict(self.problem.test.inputs))

    @property
    def epoch_seconds(self) -> float:
        """What an epoch takes of this machine's processor, as last measured."""
        if self.cost.seconds is None:
            self.cost.seconds = sampled_epoch_seconds(
                self.learner(learning_rate=0.0, one_batch=False), self.problem
            )
        return self.cost.seconds

    def nearest(self, epoch: int) -> "Run":
        """This run at the latest known state that is not past `epoch`."""
        known = [state for state in (self.state, *self.checkpoints) if state.epoch <= epoch]
        state = max(known, key=lambda state: state.epoch)
        return self if state is self.state else replace(self, state=state, diverged=False)

    def at(self, epoch: int) -> "Run":
        """This run at another epoch, earlier or later; or at its last finite one."""
        run = self.nearest(check_whole(epoch, "epoch", 0, MAX_EPOCHS))
        return run if run.epoch == epoch else run.through(np.array([epoch]))[0]

    def through(self, frames: Integers, stop_error: float = 0.0) -> tuple["Run", Snapshots]:
        """Train on through the epochs `frames`. It ends early at `stop_error`, or on diverging."""
        end = int(frames[-1])
        gap = checkpoint_gap(self.state, max(end, self.furthest), len(self.problem.training))
        pauses = {end, *range(0, end, gap), *(c.epoch for c in self.changes if c.epoch < end)}
        run, parts, rows, kept = self, [], [], []
        for pause in sorted(epoch for epoch in pauses if epoch > self.epoch):
            run, part, scored = run._stretch(pause, frames, stop_error)
            parts.append(part)
            rows.append(scored)
            kept.append(run.state)
            if run.diverged or (stop_error and part.training_error[-1] <= stop_error):
                break
        snapshots = Snapshots.end_to_end(parts)
        wanted = np.isin(snapshots.epochs, frames)
        wanted[-1] = True
        checkpoints = spaced([*self.checkpoints, *kept], gap)
        run = replace(run, history=self.history.joined(*rows), checkpoints=checkpoints)
        vars(run)["scores"] = snapshots.row(-1)  # spares scoring every row again
        return run, snapshots.only(wanted)

    def _stretch(
        self, end: int, frames: Integers, stop_error: float
    ) -> tuple["Run", Snapshots, History]:
        """Train to `end` under unchanging settings, and then make any change that is due."""
        epochs = np.arange(min(self.epoch + 1, end), end + 1)
        copied = np.isin(epochs, frames) | (epochs == end)
        needed = copied | is_scored(epochs) | bool(stop_error)
        state, scored, weights = self._train(epochs[needed], copied[needed])
        if state.epoch < end:
            run, snapshots, scored = self._stretch(state.epoch, frames, stop_error)
            return replace(run, diverged=run.epoch == state.epoch), snapshots, scored
        good_enough = scored.epochs[scored.training_error <= stop_error]
        if stop_error and len(good_enough) and good_enough[0] < end:
            return self._stretch(int(good_enough[0]), frames, stop_error)

        run = replace(self, state=state, diverged=False)._with_due_edits()
        if any(change.epoch == end for change in self.changes):
            weights[-1], scored.scores[-1] = run.state.weights, run.scores
        snapshots = Snapshots(epochs[copied], scored.scores[copied[needed]], weights)
        kept = is_scored(scored.epochs)
        return run, snapshots, History(scored.epochs[kept], scored.scores[kept])

    def learner(self, **overrides: Any) -> Learner:
        """The core's working copy of this run, under its rule but for `overrides`."""
        rule = rule_for(self.settings, self.problem)._replace(**overrides)
        return learner_for(self.network.shape, rule, self.state.weights, self.state.memory)

    def _train(self, stops: Integers, copied: Flags) -> tuple[State, History, Floats]:
        learner, problem = self.learner(), self.problem
        scores = np.empty((len(stops), len(Scores._fields)))
        weights = np.empty((np.count_nonzero(copied), len(self.state.weights)))
        rows = problem.training.rows, problem.test.rows
        stopwatch, was_compiled = Stopwatch(), self.cost.seconds is not None
        epoch = train_and_watch(
            learner, *rows, self.half_on, self.epoch, stops, copied, scores, weights
        )
        if was_compiled:
            self.cost.note(stopwatch.seconds, epoch - self.epoch)
        return (
            State(int(epoch), learner.values, learner.remembered),
            History(stops, scores),
            weights,
        )

    def _with_due_edits(self) -> "Run":
        weights = self.state.weights.copy()
        for change in self.changes:
            if change.epoch == self.epoch:
                for link, value in change.weights.items():
                    weights[self.first.position(link)] = value
        return replace(self, state=self.state._replace(weights=weights))

    def _from_here(self) -> "Run":
        """Make this epoch's edits, and forget a future that no longer follows."""
        run = self._with_due_edits()
        past = run.forgetting_after(self.epoch - 1)
        history = past.history.joined(run.snapshot)
        return replace(run, history=history, checkpoints=(*past.checkpoints, run.state))

    def forgetting_after(self, epoch: int) -> "Run":
        checkpoints = tuple(state for state in self.checkpoints if state.epoch <= epoch)
        return replace(self, history=self.history.until(epoch), checkpoints=checkpoints)

    def with_whole_history(self, most_seconds: float = MAX_REPLAY_SECONDS) -> "Run":
        """A saved run's history may be thinned. Training it again fills the gaps."""
        if not self.history.has_gaps or self.furthest * self.epoch_seconds > most_seconds:
            return self
        again = Run.begin(self.origin, self.changes, self.first.values).at(self.epoch)
        if not np.allclose(again.state.weights, self.state.weights, rtol=1e-6, atol=1e-9):
            return self  # an older release's arithmetic took it elsewhere
        return replace(self, history=again.at(self.furthest).history.joined(self.history))

    def changed(self, /, **values: Any) -> "Run":
        """Go on under other settings, or start again if they change the network or its data."""
        settings = self.settings.changed(**values)
        differences = settings.differences(self.settings)
        if restarts := having(Effect.RESTART, differences):
            # Another way of training is best compared from the same start, even a typed one.
            is_same_start = restarts.keys() <= {"optimiser", "batch_size"}
            typed = [each for each in self.changes if each.epoch == 0 and is_same_start]
            return Run.begin(settings, typed)
        live = having(Effect.LIVE, differences)
        # Before any training, even a setting that can change mid-run belongs to the origin.
        at_origin = differences if self.epoch == 0 else having(Effect.VIEW, differences)
        run = replace(self, origin=replace(self.origin, **at_origin)) if at_origin else self
        if not live:
            return run
        return run._with_change(live if self.epoch else {}, {})

    def edited(self, weights: Mapping[Link, float]) -> "Run":
        return self._with_change({}, self.checked_edits(weights))

    def checked_edits(self, weights: Mapping[Link, float]) -> dict[Link, float]:
        if weights and not set(weights) <= set(self.first.links):
            raise InputError("An edit names a link that this network does not have.")
        return {
            link: check_number(value, "A weight", -LARGEST_EDIT, LARGEST_EDIT)
            for link, value in weights.items()
        }

    def _with_change(self, settings: Mapping[str, Any], weights: Mapping[Link, float]) -> "Run":
        changes = [change for change in self.changes if change.epoch < self.epoch]
        if len(changes) >= MAX_CHANGES:
            raise InputError(f"A run can hold {MAX_CHANGES:,} changes. Start a new one.")
        so_far = next((c for c in self.changes if c.epoch == self.epoch), Change(0, {}, {}))
        change = Change(self.epoch, {**so_far.settings, **settings}, {**so_far.weights, **weights})
        if change.settings or change.weights:
            changes.append(change)
        return replace(self, changes=tuple(changes), diverged=False)._from_here()

    def again(self) -> "Run":
        """Back to the same starting weights, under the present settings."""
        start = replace(self.nearest(0), origin=self.settings, older_arithmetic=False)
        return start._with_change({}, {})
