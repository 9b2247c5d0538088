"""Evidence, read off a run, of how its training is going."""

import math

import numpy as np

from fnn.core.activations import ACTIVATIONS
from fnn.core.checks import Floats
from fnn.core.reading import winners
from fnn.lab.runs.run import Run
from fnn.lab.runs.worked_step import worked_row
from fnn.lab.settings import Settings

ROWS_EXAMINED = 500
PLATEAU_EPOCHS, PLATEAU_UPDATES = 50, 1000  # healthy runs often dawdle for less than this


def last_change(run: Run) -> int:
    return max((change.epoch for change in run.changes if change.epoch <= run.epoch), default=0)


def times_guessing(run: Run) -> float:
    """The training error, as a multiple of that of always giving the mean."""
    guessing = float(run.problem.training.targets.var(axis=0).mean())
    return run.scores.training_error / guessing if guessing else 0.0


def is_poor(run: Run) -> bool:
    """Whether much of the error of guessing is left. Noisy data always leaves a good deal."""
    problem = run.problem
    is_noisy = problem.use == "split" or (problem.use == "draw" and run.settings.noise > 0)
    if times_guessing(run) <= (0.75 if is_noisy else 0.3):
        return False
    return not problem.task.classes or run.scores.training_accuracy < 0.9


def has_exploded(run: Run) -> bool:
    # An error that a student's own edit has raised is not training's doing.
    edited = max((c.epoch for c in run.changes if c.weights and c.epoch <= run.epoch), default=0)
    errors = run.past.training_error[run.past.epochs >= edited]
    return bool(errors[-1] > 100 * max(errors[0], 1))


def _later_errors(run: Run, parts: int) -> Floats:
    """The mean training error in each of so many parts of the later half of the run."""
    errors = run.past.training_error[run.past.epochs >= run.epoch // 2]
    return np.array([part.mean() for part in np.array_split(errors, parts) if len(part)])


def is_flat(run: Run) -> bool:
    """Whether the error, left alone, has fallen by under 3% or so in the later half of the run."""
    errors = _later_errors(run, 2)
    return bool(last_change(run) <= run.epoch // 2 and errors[-1] > 0.985 * errors[0])


def is_on_plateau(run: Run) -> bool:
    updates = run.epoch * math.ceil(len(run.problem.training) / run.settings.batch_size)
    if run.epoch < PLATEAU_EPOCHS or updates < PLATEAU_UPDATES:
        return False
    falls = -np.diff(_later_errors(run, 3))
    # Slow, but not slowing down, is on its way out.
    return not (
        len(falls) == 2 and falls[1] > max(0.8 * falls[0], 1e-6 * run.scores.training_error)
    )


def stride(settings: Settings) -> float:
    """The rate of plain descent that would move the weights about as far."""
    boosts = {"sgd": 1, "momentum": 1 / (1 - settings.momentum), "adam": 30}
    return settings.learning_rate * boosts[settings.optimiser]


def weights_have_swollen(run: Run) -> bool:
    return bool(np.abs(run.state.weights).max() > 3 * max(np.abs(run.first.values).max(), 1))


def needs_a_bend(run: Run) -> bool:
    """Whether the best straight lines leave many training rows in the wrong class."""
    problem = run.problem
    inputs = np.column_stack([problem.training.inputs, np.ones(len(problem.training))])
    inputs, targets = inputs[:ROWS_EXAMINED], problem.targets[problem.training_rows[:ROWS_EXAMINED]]
    best_fit = inputs @ np.linalg.lstsq(inputs, targets)[0]
    return bool(np.mean(winners(best_fit) == winners(targets)) <= 0.85)


def is_straight(settings: Settings) -> bool:
    """Whether the hidden nodes, if any, have the same slope everywhere."""
    slope = ACTIVATIONS[settings.activation].slope
    return not settings.hidden or len({slope(value) for value in (-0.5, 0.0, 0.5)}) == 1


def hidden_activations(run: Run) -> list[Floats]:
    """For each hidden layer, [node, row] of the nodes that are switched on."""
    inputs, network = run.problem.training.inputs[:ROWS_EXAMINED], run.network
    nodes = [node for node in network.hidden_nodes if node not in run.settings.off]
    if not nodes:
        return []
    layers = np.array(nodes)[:, 0]
    seen = network.activations(inputs, nodes)[0]
    return [seen[layers == layer] for layer in np.unique(layers)]


def identical_nodes(run: Run) -> int:
    """The size of a hidden layer whose nodes all have the same weights, or else 0."""
    into_hidden = run.network.weights[:-1]
    biases = run.network.biases or [None] * len(into_hidden)
    for weights, bias in zip(into_hidden, biases, strict=False):
        alike = np.ptp(weights, axis=1).max() < 1e-9 and (bias is None or np.ptp(bias) < 1e-9)
        if weights.shape[1] > 1 and alike:
            return int(weights.shape[1])
    return 0


def share_reaching_first_layer(run: Run) -> float:
    """The size of the first hidden layer's deltas, as a share of the outputs'."""
    rows = zip(*(table[:8] for table in run.problem.training.rows), strict=True)
    deltas = np.abs([worked_row(run, *row).signals.delta for row in rows]).max(axis=2).mean(axis=0)
    return float(deltas[1] / max(deltas[-1], 1e-300))
