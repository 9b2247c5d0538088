"""What work costs on this machine. It is always measured, because servers differ tenfold."""

import math
import time
from dataclasses import dataclass

import numpy as np

from fnn.core.training import Learner
from fnn.core.watching import train_and_watch
from fnn.lab.runs.history import Scores
from fnn.lab.runs.problem import Problem

SAMPLE_ROWS, SAMPLE_UPDATES = 256, 1024


class Stopwatch:
    """Counts this thread's use of the processor, and so leaves out time spent waiting for it."""

    def __init__(self) -> None:
        self._began = time.thread_time(), time.perf_counter()

    @property
    def seconds(self) -> float:
        used, passed = time.thread_time() - self._began[0], time.perf_counter() - self._began[1]
        return min(used or passed, passed)  # Windows counts a thread's time only in 16 ms ticks


@dataclass
class EpochCost:
    """Shared by all the states of one run. It alters no number, only how work is paced."""

    seconds: float | None = None

    def note(self, seconds: float, epochs: int) -> None:
        if seconds > 0.005 and epochs:  # less is mostly the cost of the call itself
            self.seconds = seconds / epochs


def sampled_epoch_seconds(learner: Learner, problem: Problem) -> float:
    """Time a few rows, on a learner that can be thrown away."""
    share = min(SAMPLE_ROWS / len(problem.training), 1)
    training, test = (
        (rows.inputs[: math.ceil(share * len(rows))], rows.targets[: math.ceil(share * len(rows))])
        for rows in (problem.training, problem.test)
    )
    epochs = SAMPLE_UPDATES // len(training[0])
    stops, copied = np.arange(1, epochs + 1), np.zeros(epochs, bool)
    scores, no_weights = np.empty((epochs, len(Scores._fields))), np.empty((0, 0))
    seconds = []
    for count in (0, 0, epochs):  # the first may compile, and the second is the call's own cost
        stopwatch = Stopwatch()
        train_and_watch(learner, training, test, 0.5, 0, stops[:count], copied, scores, no_weights)
        seconds.append(stopwatch.seconds)
    return max(seconds[2] - seconds[1], seconds[2] / 4) / epochs / share
