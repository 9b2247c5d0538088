"""One update, recorded as the core makes it, so that it can be followed with a pencil."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Floats
from fnn.core.layers import Signals
from fnn.core.network import Network
from fnn.core.training import train_epochs
from fnn.lab.runs.run import Run
from fnn.lab.settings import Settings


class WorkedRow(NamedTuple):
    targets: Floats
    signals: Signals


class WorkedStep(NamedTuple):
    settings: Settings
    before: Network
    after: Network
    rows: list[WorkedRow]


def worked_row(
    run: Run, inputs: Floats, targets: Floats, values: Floats | None = None
) -> WorkedRow:
    """What the training loop leaves at every node for one row, as the network is fed it."""
    learner = run.learner()
    if values is not None:  # the weights of another epoch
        learner.weights.together[learner.shape.places] = values
    train_epochs(learner, (np.array([inputs]), np.array([targets])), 0, 1)
    return WorkedRow(targets, learner.signals)


def worked_step(run: Run, rows: Sequence[int]) -> WorkedStep:
    """The update that training would make if these rows were the next batch."""
    batch = run.problem.examples(np.array(rows))
    batches = math.ceil(len(run.problem.training) / run.settings.batch_size)
    updates = run.epoch * (1 if run.settings.by_step else batches)
    learner = run.learner(batch_size=len(batch))
    train_epochs(learner, batch.rows, updates, updates + 1)
    worked = [worked_row(run, *row) for row in zip(*batch.rows, strict=True)]
    return WorkedStep(run.settings, run.network, run.network.with_values(learner.values), worked)
