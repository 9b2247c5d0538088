"""Why a run is going badly, and a way out. A healthy run gets no diagnosis."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from fnn.core.activations import ACTIVATIONS
from fnn.data.features import PLAIN
from fnn.data.spelling import amount
from fnn.lab.runs import symptoms
from fnn.lab.runs.run import Run
from fnn.lab.settings import SETTINGS, Settings
from fnn.lab.settings.value_types import Number

PATIENCE = 15  # epochs before a flat curve means anything
LONG_STRIDE, SAFE_STRIDE = 2.0, 0.3


class Diagnosis(NamedTuple):
    kind: str
    text: str
    cure: str  # the label of its button
    settings: Mapping[str, Any]  # the cure starts again from epoch 0 with these...
    rewind_to: int | None = None  # ...or goes back to this epoch
    starts_again: bool = True  # or else the settings are changed where the run stands


def diagnose(run: Run, defaults: Settings | None = None) -> Diagnosis | None:
    """`defaults` are the lesson's, which a cure goes back to where they would help."""
    causes: list[Callable[[Run, Settings], Diagnosis | None]] = [_layer_off, _no_rate, _divergence]
    epochs = 0 if run.settings.by_step else run.epoch  # the rest is judged over whole epochs
    if epochs and symptoms.is_poor(run):
        causes.append(_far_worse_than_guessing)
        if run.epoch >= PATIENCE:
            causes += [_identical_nodes, _overshooting]
            if symptoms.is_flat(run):
                causes += [_no_line, _penalty, _silent_nodes, _fading, _crawling, _plateau]
    if epochs >= PATIENCE:
        causes.append(_overfitting)
    return next(filter(None, (cause(run, defaults or Settings()) for cause in causes)), None)


def _rate_for(settings: Settings, stride: float) -> float:
    """The highest stop of the slider at which the weights move no further than `stride`."""
    rates = SETTINGS["learning_rate"].value_type
    assert isinstance(rates, Number)
    slow_enough = [
        rate
        for rate in rates.stops
        if symptoms.stride(settings.changed(learning_rate=rate)) <= stride * 1.001
    ]
    return max(*slow_enough, rates.stops[1])


def _with_rate(kind: str, text: str, rate: float) -> Diagnosis:
    return Diagnosis(kind, text, f"Start again at rate {rate:g}", {"learning_rate": rate})


def _with_lower_rate(kind: str, text: str, run: Run, safe: float = SAFE_STRIDE) -> Diagnosis:
    longest = max(map(symptoms.stride, run.settings_so_far))
    if symptoms.stride(run.settings) < longest:
        text += " Lowering it afterwards does not undo that."
    return _with_rate(kind, text, _rate_for(run.settings, min(longest / 10, safe)))


def _has_large_inputs(run: Run) -> bool:
    return not run.settings.scale and bool(np.abs(run.problem.training.inputs[:100]).max() > 10)


def _layer_off(run: Run, _: Settings) -> Diagnosis | None:
    layers = enumerate(run.network.shape.is_on[1:-1], start=1)
    if any(not is_on[: run.first.sizes[layer]].any() for layer, is_on in layers):
        text = "A whole hidden layer is switched off, so nothing of the inputs reaches the output."
        return Diagnosis("layer off", text, "Switch it back on", {"off": ()}, starts_again=False)
    return None


def _no_rate(run: Run, _: Settings) -> Diagnosis | None:
    if run.settings.learning_rate == 0 and run.epoch > symptoms.last_change(run):
        text = "The learning rate is 0, so no weight can move."
        return _with_rate("no rate", text, _rate_for(run.settings, SAFE_STRIDE))
    return None


def _divergence(run: Run, _: Settings) -> Diagnosis | None:
    if not (run.diverged or symptoms.has_exploded(run)):
        return None
    event = "The error has exploded"
    if run.diverged:
        event = f"Training stopped at epoch {run.epoch:,}, as the weights ran away"
    if _has_large_inputs(run):
        text = f"{event}: the inputs are so large that every update overshoots."
        return Diagnosis("divergence", text, "Scale the inputs", {"scale": True})
    text = f"{event}: the learning rate was so high that each update overshot further."
    # A weight's step grows with the square of what it is fed.
    squares = float(np.mean(run.problem.training.inputs[:100] ** 2))
    return _with_lower_rate("divergence", text, run, SAFE_STRIDE / max(squares / 2, 1))


def _far_worse_than_guessing(run: Run, _: Settings) -> Diagnosis | None:
    times = symptoms.times_guessing(run)
    is_bold = max(map(symptoms.stride, run.settings_so_far)) >= LONG_STRIDE
    if times > 1.5 and is_bold and symptoms.weights_have_swollen(run):
        text = (
            f"The error is {times:.2g} times that of guessing: the learning rate was so high that "
            "the updates overshot, and blew the weights up."
        )
        return _with_lower_rate("overshooting", text, run)
    return None


def _overshooting(run: Run, _: Settings) -> Diagnosis | None:
    is_bold = max(map(symptoms.stride, run.settings_so_far)) >= LONG_STRIDE
    if is_bold and symptoms.times_guessing(run) > 1.02 and not _no_line(run, _):
        text = "It does worse than guessing: the learning rate was so high that updates overshot."
        if (silent := _silent_nodes(run, _)) and silent.kind == "dead nodes":
            return silent
        return _with_lower_rate("overshooting", text, run)
    return None


def _identical_nodes(run: Run, _: Settings) -> Diagnosis | None:
    if run.settings.start_weights == "zero" and (count := symptoms.identical_nodes(run)):
        text = (
            f"The {count} nodes of a hidden layer have identical weights, so they get identical "
            "corrections and act as one."
        )
        cure = {"start_weights": "xavier"}
        return Diagnosis("identical nodes", text, "Start from random weights", cure)
    return None


def _no_line(run: Run, defaults: Settings) -> Diagnosis | None:
    settings = run.settings
    is_plain = run.problem.task.classes and set(settings.features) <= set(PLAIN)
    if not (symptoms.is_straight(settings) and is_plain and symptoms.needs_a_bend(run)):
        return None
    cause, label = "With linear hidden nodes", "Use tanh nodes"
    cure: dict[str, Any] = {"activation": "tanh"}
    if not settings.hidden:
        cause, label = "Without a hidden layer", "Add a hidden layer"
        cure = {"hidden": defaults.hidden or (4,)}
    text = (
        f"{cause} the network draws only straight lines, and none separates these classes, so the "
        f"error stays near {run.scores.training_error:.2g}."
    )
    return Diagnosis("no line", text, label, cure)


def _penalty(run: Run, _: Settings) -> Diagnosis | None:
    name = max(("l1", "l2"), key=lambda name: getattr(run.settings, name))
    if (size := getattr(run.settings, name)) >= 0.003:
        text = (
            f"The {SETTINGS[name].label} of {size:g} pulls the weights towards zero harder than "
            "the data can push them."
        )
        return Diagnosis("penalty", text, "Start again with no penalty", {"l1": 0, "l2": 0})
    return None


def _silent_nodes(run: Run, _: Settings) -> Diagnosis | None:
    activation = ACTIVATIONS[run.settings.activation]
    low, high = activation.colours
    is_bold = max(map(symptoms.stride, run.settings_so_far)) >= LONG_STRIDE
    for seen in symptoms.hidden_activations(run):
        dead = int((seen == 0).all(axis=1).sum())
        if activation.slope(0.0) == 0 and not activation.levels_off and dead >= len(seen) / 2:
            text = (
                f"{dead} of the {len(seen)} {activation.label} nodes in a layer give 0 for every "
                "row, so no correction reaches them."
            )
            if is_bold:
                return _with_lower_rate("dead nodes", f"{text} A high rate did that.", run)
            if run.settings.start_weights == "small":
                break  # the cause is then that corrections fade
            return Diagnosis("dead nodes", text, "Use leaky ReLU", {"activation": "leaky_relu"})
        share = np.mean(np.abs((2 * seen - low - high) / (high - low)) > 0.995)
        if activation.levels_off and share > 0.9:
            kind = "saturated nodes"
            text = f"{share:.0%} of a layer's activations sit on the flat, and cannot learn:"
            if _has_large_inputs(run):
                text += " the inputs are too large."
                return Diagnosis(kind, text, "Scale the inputs", {"scale": True})
            if is_bold:
                return _with_lower_rate(kind, f"{text} a high rate blew the weights up.", run)
            text += " the weights are too large."
            return Diagnosis(kind, text, "Start from smaller weights", {"start_weights": "xavier"})
    return None


def _fading(run: Run, _: Settings) -> Diagnosis | None:
    depth = len(run.settings.hidden)
    if depth < 3 or (share := symptoms.share_reaching_first_layer(run)) > 0.02:
        return None
    times = float(f"{1 / max(share, 1e-9):.1g}")
    text = (
        f"Corrections fade on their way back through {depth} "
        f"{ACTIVATIONS[run.settings.activation].label} layers: the first gets about "
        f"1/{amount(times)} of what the output gets, and hardly learns."
    )
    if run.settings.start_weights == "small":
        cure: dict[str, Any] = {"start_weights": "xavier"}
        return Diagnosis("fading", text, "Start from larger weights", cure)
    cure = {
        "activation": "tanh",
        "start_weights": "xavier",
        "learning_rate": _rate_for(run.settings, 0.1),
    }
    return Diagnosis("fading", text, "Try nodes that fade less", cure)


def _crawling(run: Run, _: Settings) -> Diagnosis | None:
    if symptoms.stride(run.settings) <= 0.003:
        text = f"At a learning rate of {run.settings.learning_rate:g} the weights hardly move."
        return _with_rate("crawling", text, _rate_for(run.settings, SAFE_STRIDE))
    return None


def _plateau(run: Run, _: Settings) -> Diagnosis | None:
    if not symptoms.is_on_plateau(run):
        return None
    text = (
        f"The error has stayed near {run.scores.training_error:.2g} since epoch "
        f"{run.epoch // 2:,}: a plateau. Another start, or more hidden nodes, may do better."
    )
    return Diagnosis("plateau", text, "Try the next seed", {"seed": (run.origin.seed + 1) % 2**32})


def _overfitting(run: Run, _: Settings) -> Diagnosis | None:
    past, now = run.past, run.scores
    then = past.row(int(past.test_error.argmin()))
    best, spread = then.test_error, run.problem.test.targets.var(axis=0).mean()
    test_has_risen = now.test_error > 1.2 * best and now.test_error - best > 0.08 * spread
    if not (test_has_risen and now.training_error < 0.7 * min(then.training_error, now.test_error)):
        return None
    epoch = past.best_test_epoch
    text = (
        f"The test error has risen from {best:.2g} at epoch {epoch:,} to {now.test_error:.2g} "
        "while the training error fell: the network is overfitting."
    )
    return Diagnosis("overfitting", text, f"Rewind to epoch {epoch:,}", {}, epoch)
