"""How far a test score can be believed, and which columns it rests on."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from fnn.core.checks import Floats
from fnn.data.columns import Column
from fnn.data.pictures import shifted
from fnn.lab.runs.problem import Problem
from fnn.lab.runs.run import Run

Z = 1.959964  # so many standard errors either side hold 95%
GIVES_AWAY, FEWEST_ROWS_TO_TELL = 0.95, 20
MOST_SHUFFLED = 40_000  # rows, over all the columns


class Estimate(NamedTuple):
    value: float
    low: float  # of its 95% interval
    high: float


def share_of(successes: int, trials: int) -> Estimate:
    """With Wilson's interval."""
    centre = (successes + Z * Z / 2) / (trials + Z * Z)
    reach = Z * math.sqrt(successes * (trials - successes) / trials + Z * Z / 4) / (trials + Z * Z)
    return Estimate(successes / trials, max(centre - reach, 0.0), min(centre + reach, 1.0))


def mean_of(values: Floats) -> Estimate:
    """Of values that cannot be negative, such as errors, so the interval is one of ratios."""
    mean, count = float(values.mean()), len(values)
    if count < 2 or mean == 0:
        return Estimate(mean, *((0, math.inf) if count < 2 else (0, 0)))
    t = Z + 2.4 / (count - 1) + 8.3 / (count - 1) ** 2.85  # Student's, within 3%
    ratio = math.exp(t * float(values.std(ddof=1)) / mean / math.sqrt(count))
    return Estimate(mean, mean / ratio, mean * ratio)


def test_score(problem: Problem, outputs: Floats, cutoff: float = 0.5) -> Estimate:
    """Of outputs for the test rows: the share that is right, or for a number the typical miss."""
    rows = problem.test_rows
    if problem.task.classes:
        return share_of(int(problem.are_right(outputs, rows, cutoff).sum()), len(rows))
    squares = mean_of(np.mean((outputs - problem.targets[rows]) ** 2, axis=1))
    return Estimate(*map(math.sqrt, squares))


def shifted_accuracy(run: Run) -> float:
    """Of the test pictures, when each is moved by the run's `shift`."""
    problem, rows = run.problem, run.problem.test_rows
    if not (run.settings.applies("shift") and run.settings.shift):
        return run.scores.test_accuracy
    moved = shifted(problem.inputs[rows], problem.source.picture_side, run.settings.shift)
    return float(problem.are_right(run.predict(moved), rows).mean())


def giveaways(problem: Problem) -> list[Column]:
    """Inputs that tell the target by themselves. A lone input is meant to."""
    shares = {} if problem.source.picture_side else problem.source.relevance
    can_tell = len(shares) > 1 and problem.use == "split" and problem.drawn >= FEWEST_ROWS_TO_TELL
    return [column for column, share in shares.items() if can_tell and share >= GIVES_AWAY]


def importances(run: Run) -> dict[Column, float]:
    """How much the test error grows when one column is shuffled among the rows, largest first."""
    problem, columns = run.problem, run.problem.source.columns
    room = min(MOST_SHUFFLED // len(columns), 500)
    rows = problem.test_rows[:room]
    rows = np.tile(rows, min(room // len(rows), 5))  # few rows are shuffled several times
    inputs, targets, order = problem.inputs[rows], problem.targets[rows], RandomState(0)

    def error(fed: Floats) -> float:
        return float(np.mean(((run.predict(fed) - targets) / problem.target_scaling.spread) ** 2))

    found, unshuffled = {}, error(inputs)
    for column in columns:
        shuffled = inputs.copy()
        shuffled[:, column.nodes] = order.permutation(inputs[:, column.nodes])
        found[column] = error(shuffled) - unshuffled
    return dict(sorted(found.items(), key=lambda item: -item[1]))
