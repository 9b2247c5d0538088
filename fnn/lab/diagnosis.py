"""One sentence on why a run is going badly, from evidence in that run. A healthy run gets none."""

from typing import NamedTuple

import numpy as np

from fnn.core.checks import Floats
from fnn.lab.history import History
from fnn.lab.run import Run

ROWS_EXAMINED = 500
PATIENCE = 15  # epochs before a flat curve means anything


class Diagnosis(NamedTuple):
    kind: str
    text: str


def diagnose(run: Run) -> Diagnosis | None:
    if run.diverged or _has_blown_up(run):
        stopped = f"Training stopped at epoch {run.epoch:,}, its last with finite numbers"
        return Diagnosis(
            "divergence",
            f"{stopped if run.diverged else 'The error has exploded'}: each update overshoots "
            "further than the last. Lower the learning rate and start again.",
        )
    past = run.curve.until(run.epoch)
    if run.epoch < PATIENCE:
        return None
    if _is_poor(run) and _is_flat(run, past):
        return _no_line(run) or _twins(run) or _silent_nodes(run) or _plateau(run)
    return _overfitting(run, past)


def _has_blown_up(run: Run) -> bool:
    return bool(run.scores.training_error > 100 * max(run.history.scores[0, 0], 1))


def _is_poor(run: Run) -> bool:
    spread = run.problem.training.targets.var(axis=0).mean()
    unexplained = run.scores.training_error > 0.3 * spread
    return bool(
        unexplained and (not run.problem.source.classify or run.scores.training_accuracy < 0.9)
    )


def _is_flat(run: Run, past: History) -> bool:
    """Whether the error has fallen by less than 3% over the later half of the run."""
    errors = past.scores[past.epochs >= run.epoch // 2, 0]
    untouched = all(
        change.epoch <= run.epoch // 2 or change.epoch > run.epoch for change in run.changes
    )
    half = len(errors) // 2
    return bool(untouched and half and errors[half:].mean() > 0.985 * errors[:half].mean())


def _no_line(run: Run) -> Diagnosis | None:
    straight = not run.settings.hidden or run.settings.activation == "linear"
    if not (straight and run.problem.source.classify):
        return None
    problem = run.problem
    inputs = np.column_stack([problem.training.inputs, np.ones(len(problem.training))])
    targets = problem.targets[problem.training_rows]
    best_fit = inputs @ np.linalg.lstsq(inputs, targets)[0]
    right = np.mean(problem.classes_of(best_fit) == problem.classes_of(targets))
    if right > 0.85:
        return None
    cause, cure = (
        ("With linear hidden nodes", "Choose another activation")
        if run.settings.hidden
        else ("Without a hidden layer", "Add a hidden layer")
    )
    return Diagnosis(
        "no line",
        f"{cause} the network can only draw straight lines, and the best-fitting line gets just "
        f"{right:.0%} of these rows right. {cure}.",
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
    biases = run.network.biases or [None] * len(run.network.weights)
    for weights, bias in list(zip(run.network.weights, biases, strict=True))[:-1]:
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


def _plateau(run: Run) -> Diagnosis:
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
    if (
        test > 1.2 * best
        and test - best > 0.08 * spread
        and training < 0.7 * min(training_then, test)
    ):
        return Diagnosis(
            "overfitting",
            f"The test error has risen from {best:.2g} at epoch {past.best_test_epoch:,} to "
            f"{test:.2g} while the training error fell: the network is overfitting. Try more "
            "rows, fewer nodes, an L2 penalty or stopping earlier.",
        )
    return None
