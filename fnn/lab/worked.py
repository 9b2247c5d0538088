"""One update, recorded as the core makes it, so that it can be followed with a pencil."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Floats
from fnn.core.epochs import trace, train_epochs
from fnn.core.network import Network
from fnn.core.wiring import Signals
from fnn.lab.run import Run
from fnn.lab.settings import Settings
from fnn.lab.starts import rule_for


class WorkedRow(NamedTuple):
    targets: Floats
    signals: Signals
    gradient: Floats


class WorkedStep(NamedTuple):
    settings: Settings
    before: Network
    after: Network
    rows: list[WorkedRow]


def worked_row(run: Run, inputs: Floats, targets: Floats) -> WorkedRow:
    """What forward and backward leave at every node for one row, as the network is fed it."""
    rows = np.array([inputs]), np.array([targets])
    loss = rule_for(run.settings).loss
    signals, gradient = trace(run.network.wiring, run.state.weights, loss, rows)
    return WorkedRow(targets, signals, gradient)


def worked_step(run: Run, rows: Sequence[int]) -> WorkedStep:
    """The update that training would make if these rows were the next batch."""
    batch = run.problem.examples(np.array(rows))
    rule = rule_for(run.settings)
    updates = run.epoch * math.ceil(len(run.problem.training) / rule.batch_size)
    weights, memory = run.state.weights.copy(), run.state.memory.copy()
    one_batch = rule._replace(batch_size=len(batch))
    train_epochs(run.network.wiring, weights, memory, one_batch, batch.rows, updates, updates + 1)
    worked = [worked_row(run, *row) for row in zip(*batch.rows, strict=True)]
    return WorkedStep(run.settings, run.network, run.network.with_values(weights), worked)
