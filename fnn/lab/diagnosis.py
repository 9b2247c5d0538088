"""One sentence on why a run is going badly, from evidence in that run. A healthy run gets none."""

import math
from typing import NamedTuple

import numpy as np

from fnn.core.checks import Floats
from fnn.data.features import PLAIN
from fnn.lab.history import History
from fnn.lab.run import Run

ROWS_EXAMINED = 500
PATIENCE = 15  # epochs before a flat curve means anything
PLATEAU_EPOCHS, PLATEAU_UPDATES = 50, 1000  # healthy runs often dawdle for less than this


class Diagnosis(NamedTuple):
    kind: str
    text: str


def diagnose(run: Run) -> Diagnosis | None:
    past = run.curve.until(run.epoch)
    if divergence := _divergence(run, past):
        return divergence
    if run.epoch < PATIENCE:
        return None
    if not _is_poor(run):
        return _overfitting(run, past)
    if twins := _twins(run):
        return twins
    if _is_flat(run, past):
        return _no_line(run) or _silent_nodes(run) or _plateau(run, past)
    return _overfitting(run, past)


def _divergence(run: Run, past: History) -> Diagnosis | None:
    # An error that a student's own edit has raised is not training's doing.
    errors = past.scores[past.epochs >= _last_change(run), 0]
    if run.diverged:
        event = f"Training stopped at epoch {run.epoch:,}, the last before its weights ran away"
    elif errors[-1] > 100 * max(errors[0], 1):
        event = "The error has exploded"
    else:
        return None
    return Diagnosis(
        "divergence",
        f"{event}: each update overshoots further than the last. "
        "Lower the learning rate and start again.",
    )


def _last_change(run: Run) -> int:
    return max((change.epoch for change in run.changes if change.epoch <= run.epoch), default=0)


def _is_poor(run: Run) -> bool:
    """Whether much of the error of guessing is left. Noisy data always leaves a good deal."""
    problem = run.problem
    is_noisy = problem.use == "split" or (problem.use == "draw" and run.settings.noise > 0)
    guessing = problem.training.targets.var(axis=0).mean()
    if run.scores.training_error <= (0.75 if is_noisy else 0.3) * guessing:
        return False
    return not problem.source.classify or run.scores.training_accuracy < 0.9


def _later_errors(run: Run, past: History, parts: int) -> Floats:
    """The mean training error in each of so many parts of the later half of the run."""
    errors = past.scores[past.epochs >= run.epoch // 2, 0]
    return np.array([part.mean() for part in np.array_split(errors, parts) if len(part)])


def _is_flat(run: Run, past: History) -> bool:
    """Whether the error, left alone, has fallen by under 3% or so in the later half of the run."""
    errors = _later_errors(run, past, 2)
    return bool(_last_change(run) <= run.epoch // 2 and errors[-1] > 0.985 * errors[0])


def _no_line(run: Run) -> Diagnosis | None:
    problem, settings = run.problem, run.settings
    is_straight = not settings.hidden or settings.activation == "linear"
    if not (is_straight and problem.source.classify and set(settings.features) <= set(PLAIN)):
        return None
    inputs = np.column_stack([problem.training.inputs, np.ones(len(problem.training))])
    targets = problem.targets[problem.training_rows]
    best_fit = inputs @ np.linalg.lstsq(inputs, targets)[0]
    if np.mean(problem.classes_of(best_fit) == problem.classes_of(targets)) > 0.85:
        return None
    if settings.hidden:
        cause, cure = "With linear hidden nodes", "Choose another activation"
    else:
        cause, cure = "Without a hidden layer", "Add a hidden layer"
    return Diagnosis(
        "no line",
        f"{cause} the network can only draw straight lines, and no straight line separates "
        f"these classes, so the error stays near {run.scores.training_error:.2g}. {cure}.",
    )


def _hidden_activations(run: Run) -> list[Floats]:
    """For each hidden layer, [node, row] of the nodes that are switched on."""
    inputs, network = run.problem.training.inputs[:ROWS_EXAMINED], run.network
    nodes = [node for node in network.hidden_nodes if node not in run.settings.off]
    if not nodes:
        return []
    layers = np.array(nodes)[:, 0]
    seen = network.activations(inputs, nodes)[0]
    return [seen[layers == layer] for layer in np.unique(layers)]


def _twins(run: Run) -> Diagnosis | None:
    into_hidden = run.network.weights[:-1]
    biases = run.network.biases or [None] * len(into_hidden)
    for weights, bias in zip(into_hidden, biases, strict=False):
        alike = np.ptp(weights, axis=1).max() < 1e-9 and (bias is None or np.ptp(bias) < 1e-9)
        if weights.shape[1] > 1 and alike:
            return Diagnosis(
                "identical nodes",
                f"The {weights.shape[1]} nodes of a hidden layer have identical weights, so they "
                "get identical corrections and act as one. Start from random weights.",
            )
    return None


def _silent_nodes(run: Run) -> Diagnosis | None:
    activation = run.settings.activation
    for seen in _hidden_activations(run):
        dead = int((seen == 0).all(axis=1).sum())
        if activation == "relu" and dead >= len(seen) / 2:
            return Diagnosis(
                "dead nodes",
                f"{dead} of the {len(seen)} ReLU nodes in a layer give 0 for every row, so no "
                "correction reaches them. Try leaky ReLU or a lower learning rate.",
            )
        from_middle = np.abs(2 * seen - 1 if activation == "sigmoid" else seen)
        saturated = np.mean(from_middle > 0.995)
        if activation in ("sigmoid", "tanh") and saturated > 0.9:
            return Diagnosis(
                "saturated nodes",
                f"{saturated:.0%} of a hidden layer's activations sit at the flat ends of their "
                "curve, where corrections fade to nothing. Try scaled inputs, smaller starting "
                "weights or a lower learning rate.",
            )
    return None


def _plateau(run: Run, past: History) -> Diagnosis | None:
    updates = run.epoch * math.ceil(len(run.problem.training) / run.settings.batch_size)
    if run.epoch < PLATEAU_EPOCHS or updates < PLATEAU_UPDATES:
        return None
    falls = -np.diff(_later_errors(run, past, 3))
    if len(falls) == 2 and falls[1] > max(0.8 * falls[0], 1e-6 * run.scores.training_error):
        return None  # slow, but not slowing down: it is on its way out
    return Diagnosis(
        "plateau",
        f"The error has stayed near {run.scores.training_error:.2g} since epoch "
        f"{run.epoch // 2:,}: training is on a plateau. It may yet escape; or try Reset, "
        "more hidden nodes or another learning rate.",
    )


def _overfitting(run: Run, past: History) -> Diagnosis | None:
    training_then, best = past.scores[past.scores[:, 1].argmin(), :2]
    training, test = run.scores[:2]
    spread = run.problem.test.targets.var(axis=0).mean()
    test_has_risen = test > 1.2 * best and test - best > 0.08 * spread
    if test_has_risen and training < 0.7 * min(training_then, test):
        return Diagnosis(
            "overfitting",
            f"The test error has risen from {best:.2g} at epoch {past.best_test_epoch:,} to "
            f"{test:.2g} while the training error fell: the network is overfitting. Try more "
            "rows, fewer nodes, an L2 penalty or stopping earlier.",
        )
    return None
