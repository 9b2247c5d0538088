"""Every setting, declared once. Widgets, links, saved work and the reference derive from this."""

from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any, NamedTuple

from fnn.core.activations import ACTIVATIONS, HIDDEN, OUTPUT
from fnn.core.checks import check_choice
from fnn.core.network import Node
from fnn.data.features import FEATURES, PLAIN
from fnn.data.generators import DATASETS, LARGE_DATASETS
from fnn.data.sources import LARGEST_VALUE, Table
from fnn.data.tables import MAX_CLASSES, MAX_ROWS
from fnn.lab.settings.value_types import (
    LAYER_SIZE,
    Number,
    OneOf,
    Parts,
    Several,
    Switch,
    ValueType,
    Whole,
)

MAX_EPOCHS = 1_000_000
MAX_LAYERS, MOST_ADDED = 6, 500


class Effect(Enum):
    RESTART = "restarts the run"
    LIVE = "applies mid-run"
    VIEW = "changes no number"


class Setting(NamedTuple):
    label: str
    value_type: ValueType
    help: str
    group: str
    effect: Effect


def _setting(
    default: Any,
    group: str,
    label: str,
    value_type: ValueType,
    help: str,
    effect: Effect = Effect.RESTART,
) -> Any:
    return field(
        default=default, metadata={"setting": Setting(label, value_type, help, group, effect)}
    )


def _named(**labels: str) -> OneOf:
    return OneOf(labels)


def _activations(names: list[str]) -> OneOf:
    labels = {name: ACTIVATIONS[name].label for name in names}
    return OneOf({name: label[0].upper() + label[1:] for name, label in labels.items()})


_PENALTY = Number((0, 0.00001, 0.00003, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1))
_PLACE = Number((-LARGEST_VALUE, LARGEST_VALUE))
_DATASET_NAMES = {key: source.name for key, source in DATASETS.items()}
_DATASET_NAMES |= {key: key.title() for key in LARGE_DATASETS}
_LIVE, _VIEW = Effect.LIVE, Effect.VIEW


@dataclass(frozen=True)
class Declared:
    # fmt: off
    dataset: str | Table = _setting(  # noqa: RUF009 (it returns a field)
        "and", "Data", "Data set",
        OneOf(_DATASET_NAMES, takes_tables=True),
        "The examples that the network learns from.")
    rows: int = _setting(
        480, "Data", "Number of rows", Whole(4, 5000, step=20),
        "How many examples there are, training and test rows together.")
    training_share: float = _setting(
        0.5, "Data", "Training share", Number((0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)),
        "The share of the rows that the network learns from. The rest only test it.")
    validation_share: float = _setting(
        0.0, "Data", "Validation share", Number((0, 0.1, 0.2, 0.3)),
        "The share of the rows that is set aside for making choices, such as the threshold.")
    noise: float = _setting(
        0.0, "Data", "Noise", Number((0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)),
        "Nudges each point at random, as a sloppy measurement would.")
    sample: int = _setting(
        0, "Data", "New sample", Whole(0, 999_999),
        "Draws other rows of the same kind. The starting weights stay the same.")
    added: tuple[tuple[float, float, int], ...] = _setting(
        (), "Data", "Added points",
        Several(Parts({"x": _PLACE, "y": _PLACE, "class": Whole(-1, MAX_CLASSES - 1)}), MOST_ADDED),
        "Points drawn on the map. Class -1 has no output on.")
    split_added: bool = _setting(
        False, "Data", "Split the added points", Switch(),
        "Some of them are test rows, by the training share. Drawing switches this on.")
    removed: tuple[int, ...] = _setting(
        (), "Data", "Removed points", Several(Whole(0, MAX_ROWS), 500),
        "The rows, counted from 0, that were erased from the map.")

    features: tuple[str, ...] = _setting(
        PLAIN, "Inputs", "Input nodes",
        Several(OneOf({key: f.label.format(x="x", y="y") for key, f in FEATURES.items()}), 7),
        "What the network is told about each point. A good input can save a whole layer.")
    scale: bool = _setting(
        False, "Inputs", "Scale the inputs", Switch(),
        "Shifts and stretches each input to a mean of 0 and a spread of 1 over the training rows.")

    hidden: tuple[int, ...] = _setting(
        (), "Network", "Hidden layers", Several(LAYER_SIZE, MAX_LAYERS),
        "The layers of nodes between the inputs and the outputs.")
    activation: str = _setting(
        "sigmoid", "Network", "Hidden activation",
        _activations(HIDDEN),
        "How a hidden node turns its total input into its activation.")
    output_activation: str = _setting(
        "sigmoid", "Network", "Output activation",
        _activations(OUTPUT),
        "The same for the outputs. Softmax needs several classes; a number needs linear.")
    loss: str = _setting(
        "squared", "Network", "Loss",
        _named(squared="Squared error", cross_entropy="Cross-entropy",
               perceptron="Perceptron rule"),
        "What training tries to shrink. Cross-entropy needs a sigmoid or softmax output. "
        "The curves always show squared error, so that runs can be compared.")
    start_weights: str = _setting(
        "lesson", "Network", "Starting weights",
        _named(lesson="As in the lessons (±2.5)", unit="Medium (±1)", small="Small (±0.1)",
               xavier="Xavier / He", zero="All zero"),
        "How large the random weights are at first. Xavier / He suits them to each layer's size.")
    bias: str = _setting(
        "all", "Network", "Biases",
        _named(all="On every node", output="On the outputs only", none="None"),
        "Which nodes have a bias of their own.")
    off: tuple[Node, ...] = _setting(
        (), "Network", "Nodes switched off",
        Several(Parts({"layer": Whole(1, MAX_LAYERS), "node": Whole(0, LAYER_SIZE.high - 1)}), 192),
        "A hidden node that is switched off passes on 0, which shows what it was adding.", _LIVE)

    learning_rate: float = _setting(
        0.5, "Training", "Learning rate",
        Number((0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 1, 3, 10)),
        "How far the weights move at each update. Too small crawls; too large overshoots.", _LIVE)
    batch_size: int = _setting(
        1, "Training", "Batch size", Whole(1, MAX_ROWS),
        "How many rows are averaged into each update of the weights.")
    by_step: bool = _setting(
        False, "Training", "Count steps, not epochs", Switch(),
        "Step makes a single update, from the next batch of rows.")
    rare_weight: float = _setting(
        1.0, "Training", "Weight of the rare class", Number((1, 2, 3, 5, 10, 20)),
        "Each row of the rarest class counts this many times in training.", _LIVE)
    optimiser: str = _setting(
        "sgd", "Training", "Optimiser",
        _named(sgd="Plain descent (SGD)", momentum="Momentum", adam="Adam"),
        "Momentum keeps part of the last move. Adam also finds a step size for each weight, "
        "and likes a learning rate near 0.01.")
    momentum: float = _setting(
        0.9, "Training", "Momentum", Number((0, 0.5, 0.8, 0.9, 0.95, 0.99)),
        "The share of the last move that is added to the next.", _LIVE)
    l1: float = _setting(
        0.0, "Training", "L1 penalty", _PENALTY,
        "Pulls every weight towards zero by the same amount, so that weak links vanish.", _LIVE)
    l2: float = _setting(
        0.0, "Training", "L2 penalty", _PENALTY,
        "Pulls large weights towards zero the hardest, which keeps the map smooth.", _LIVE)
    stop_error: float = _setting(
        0.0, "Training", "Stop at this training error",
        Number((0, 0.0001, 0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)),
        "Start stops by itself once the training error is this low. 0 means never.", _VIEW)
    stop_epoch: int = _setting(
        0, "Training", "Stop at this epoch", Whole(0, MAX_EPOCHS, step=100),
        "Start stops by itself at this epoch. 0 means never.", _VIEW)
    seed: int = _setting(
        0, "Training", "Seed", Whole(0, 2**32 - 1),
        "Picks the random weights and rows. The same seed always gives the same run.")

    start: int = _setting(
        0, "Training", "New starting weights", Whole(0, 999_999),
        "Draws other starting weights. The rows and their order stay the same.")
    show_test: bool = _setting(
        False, "View", "Show test points", Switch(),
        "Adds the test rows to the map, with a dark rim.", _VIEW)
    decisions: bool = _setting(
        False, "View", "Show hard decisions", Switch(),
        "Colours the map by the winning class, in place of an output's activation.", _VIEW)
    threshold: float = _setting(
        0.5, "View", "Threshold",
        Number((0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)),
        "Of two classes, the rarer is named once its probability is above this. It changes the "
        "accuracy, but not what is learnt.", _VIEW)
    shift: int = _setting(
        0, "View", "Shift right by (pixels)", Whole(-4, 4),
        "Moves the picture that the network is shown, but not those that it learns from.", _VIEW)
    log_scale: bool = _setting(
        False, "View", "Log scale for the error", Switch(),
        "Gives each tenfold fall in error the same height, so that late progress shows.", _VIEW)
    mark_best: bool = _setting(
        False, "View", "Mark the best test epoch", Switch(),
        "Marks the epoch at which the test error was lowest.", _VIEW)
    name_nodes: bool = _setting(
        False, "View", "Name every node", Switch(),
        "Writes each hidden node's layer and number on it, even in a crowded graph.", _VIEW)
    hidden_space: bool = _setting(
        False, "View", "Show the hidden space", Switch(),
        "Swaps the map for the data as two nodes of the last hidden layer see it.", _VIEW)

    surface: bool = _setting(
        False, "View", "Show the error surface", Switch(),
        "Swaps the map for the error over two of the weights, with the path of training.", _VIEW)
    speed: float | str = _setting(
        10.0, "Play", "Speed (epochs a second)",
        Number((1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 500, 1000, 5000), beyond="max"),
        "How fast Start plays. It never changes what the network learns.", _VIEW)
    epochs: int = _setting(
        100, "Play", "Epochs to run", Whole(1, MAX_EPOCHS, step=10),
        "How many epochs the Run button adds. An epoch shows each training row once.", _VIEW)
    # fmt: on


SETTINGS: dict[str, Setting] = {item.name: item.metadata["setting"] for item in fields(Declared)}


def setting_named(name: str) -> Setting:
    return SETTINGS[check_choice(name, "A setting", SETTINGS)]


def having(effect: Effect, values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if SETTINGS[name].effect is effect}


def value_label(name: str) -> str:
    """What to put before a spelt value: "Hidden layers: 3" would read as three layers."""
    return "Hidden nodes" if name == "hidden" else SETTINGS[name].label


def spell(name: str, value: Any) -> str:
    """A setting's value in plain words."""
    value_type = SETTINGS[name].value_type
    if isinstance(value, Table):
        return value.name
    if isinstance(value_type, OneOf):
        return value_type.labels[value]
    if isinstance(value_type, Switch):
        return "on" if value else "off"
    if name in ("added", "removed", "off"):
        return str(len(value))
    if isinstance(value_type, Several):
        labels = value_type.item.labels if isinstance(value_type.item, OneOf) else {}
        return ", ".join(labels.get(item, str(item)) for item in value) or "none"
    return f"{value:g}" if isinstance(value, float) else str(value)
