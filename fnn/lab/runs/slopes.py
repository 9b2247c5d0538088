"""The error as the weights change: its height, its gradient, and the path that a run took."""

import numpy as np

from fnn.core.checks import Floats
from fnn.core.optimisers import SGD
from fnn.core.training import learner_for, train_epochs
from fnn.lab.runs.history import Snapshots
from fnn.lab.runs.rule import rule_for
from fnn.lab.runs.run import Run

PATH_POINTS, PATH_SECONDS = 300, 0.02
NUMBERS_AT_ONCE = 200_000


def errors_at(run: Run, values: Floats) -> Floats:
    """The training error under each row of `values`, from the core's own forward pass."""
    inputs, targets = run.problem.training.rows
    parts = np.array_split(values, 1 + len(values) * targets.size // NUMBERS_AT_ONCE)
    outputs = (
        run.network.activations(inputs, run.first.output_nodes, part) for part in parts if len(part)
    )
    return np.concatenate([((each - targets.T) ** 2).mean(axis=(1, 2)) for each in outputs])


def gradient(run: Run, values: Floats, most_rows: int) -> Floats:
    """Of the loss on the first training rows. It is the move that the core makes at a rate of 1."""
    inputs, targets = (table[:most_rows] for table in run.problem.training.rows)
    rule = rule_for(run.settings, run.problem)
    rule = rule._replace(
        learning_rate=1.0, batch_size=len(inputs) + 1, optimiser=SGD, l1=0.0, l2=0.0
    )
    learner = learner_for(run.network.shape, rule, values, np.empty((0, len(values))))
    train_epochs(learner, (inputs, targets), 0, 1)
    return values - learner.values


def path_until(run: Run, epoch: int) -> Snapshots:
    """The run's own weights, trained again. Where that would take long, its checkpoints must do."""
    start = run.nearest(0)
    reach = min(epoch, max(int(PATH_SECONDS / run.epoch_seconds), 1))
    closely = np.arange(1, min(reach, PATH_POINTS // 2) + 1)
    epochs = np.union1d(closely, np.linspace(1, reach, PATH_POINTS // 2).astype(np.int64))
    parts = [start.snapshot, *([start.through(epochs)[1]] if epoch else [])]
    later = [state.epoch for state in run.checkpoints if reach < state.epoch <= epoch]
    return Snapshots.end_to_end(
        [*parts, *(run.nearest(each).snapshot for each in later[:: 1 + len(later) // 30])]
    )
