"""Many starts: the same settings from many seeds, trained a slice at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

from fnn.core.checks import Floats, InputError, check_whole
from fnn.lab.runs.cost import EpochCost, Stopwatch
from fnn.lab.runs.history import History
from fnn.lab.runs.run import Run
from fnn.lab.settings import MAX_EPOCHS, Settings

MAX_STARTS, MAX_VARIANTS, MAX_SECONDS = 200, 6, 60
MAP_PIXELS, CURVE_POINTS = 24, 24
DrawnBy = Literal["seed", "start"]  # the second changes the starting weights alone


class Start(NamedTuple):
    variant: int
    number: int  # among its variant's, from 0
    settings: Settings
    curve: History
    quality: float
    outputs: Floats  # [pixel, output] over the map, in the data's own units


def quality(run: Run) -> float:
    """How well it did on the test rows, where 1 is perfect."""
    scores, guessing_error = run.scores, run.problem.guessing_error
    return run.problem.task.quality(scores.test_error, scores.test_accuracy, guessing_error)


@dataclass(frozen=True)
class Experiment:
    variants: tuple[Settings, ...]
    varied: str | None
    seeds: int
    epochs: int
    wanted: int  # how many starts to train: all of them, unless it was cancelled
    costs: tuple[EpochCost, ...] = field(compare=False)  # of each variant
    starts: tuple[Start, ...] = ()
    under_way: Run | None = None
    drawn_by: DrawnBy = "seed"

    @classmethod
    def planned(
        cls,
        settings: Settings,
        seeds: int,
        epochs: int,
        varied: str | None = None,
        values: Sequence[Any] = (),
        drawn_by: DrawnBy = "seed",
    ) -> Self:
        check_whole(seeds, "The number of starts", 1, MAX_STARTS)
        check_whole(epochs, "The number of epochs", 1, MAX_EPOCHS)
        base = settings.changed(off=(), removed=())
        if varied:
            check_whole(len(values), "The number of values to compare", 1, MAX_VARIANTS)
        variants = tuple(base.changed(**{varied: value}) for value in values) if varied else (base,)
        runs = [Run.begin(each) for each in variants]
        if any(run.problem.is_empty for run in runs):
            raise InputError("First draw some points on the map.")
        # Setting a start up costs about as much as five epochs.
        seconds = seeds * (epochs + 5) * sum(run.epoch_seconds for run in runs)
        if seconds > MAX_SECONDS:
            raise InputError(
                f"That is about {seconds:,.0f} seconds of computing, and the limit is "
                f"{MAX_SECONDS}. Use fewer starts, epochs or values, or a smaller network."
            )
        costs = tuple(run.cost for run in runs)
        return cls(variants, varied, seeds, epochs, seeds * len(runs), costs, drawn_by=drawn_by)

    @property
    def size(self) -> int:
        return self.seeds * len(self.variants)

    @property
    def is_running(self) -> bool:
        return len(self.starts) < self.wanted

    def cancelled(self) -> Self:
        return replace(self, wanted=len(self.starts), under_way=None)

    def advanced(self, seconds: float) -> Self:
        """Work for about this much processor time. The variants take turns, seed by seed."""
        if not self.is_running:
            return self
        stopwatch = Stopwatch()
        starts, run = list(self.starts), self.under_way
        while len(starts) < self.wanted and (left := seconds - stopwatch.seconds) > 0:
            seed, variant = divmod(len(starts), len(self.variants))
            drawn: dict[str, Any] = {self.drawn_by: seed}
            run = run or Run.begin(replace(self.variants[variant], **drawn))
            run = replace(run, cost=self.costs[variant])
            run = run.at(min(self.epochs, run.epoch + 1 + int(left / run.epoch_seconds)))
            if run.epoch == self.epochs or run.diverged:
                outputs = run.predict(run.problem.grid(MAP_PIXELS))
                curve = run.past.thinned(CURVE_POINTS)
                starts.append(Start(variant, seed, run.settings, curve, quality(run), outputs))
                run = None
        return replace(self, starts=tuple(starts), under_way=run)

    def of_variant(self, variant: int) -> list[Start]:
        return [start for start in self.starts if start.variant == variant]
