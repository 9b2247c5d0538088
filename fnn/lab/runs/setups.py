"""Setups: how a lesson page describes a run, as a dict of settings with a few extras."""

from collections.abc import Mapping
from typing import Any

from fnn.core.checks import InputError, check_choice
from fnn.core.network import Link, Network
from fnn.data.sources import Table
from fnn.lab.runs.run import Run
from fnn.lab.settings import SETTINGS, Settings

Setup = Mapping[str, Any]  # settings, and optionally "weights" and "biases" as for fnn.Network


# What suits measurements in any units, where the lessons' own way suits inputs from 0 to 1.
FOR_TABLES = {
    "scale": True,
    "training_share": 0.7,
    "activation": "tanh",
    "start_weights": "xavier",
    "optimiser": "adam",
    "learning_rate": 0.003,
    "batch_size": 16,
}
FOR_PICTURES = {
    "training_share": 0.8,
    "activation": "relu",
    "output_activation": "softmax",
    "loss": "cross_entropy",
    "start_weights": "xavier",
    "learning_rate": 0.05,
    "batch_size": 10,
}


def penalty_for(table: Table) -> float:
    """An L2 penalty that keeps a table with few rows for each input node from being overfitted."""
    rows, nodes = table.inputs.shape
    wanted = min(0.1 * nodes / rows, 0.01) if table.task.classes else 0.4 * nodes / rows
    if nodes <= 4 or wanted < 0.001:
        return 0.0
    return min((0.001, 0.003, 0.01, 0.03, 0.1), key=lambda stop: max(stop / wanted, wanted / stop))


def lesson_defaults(setup: Setup) -> Settings:
    table = setup.get("dataset")
    usual = {}
    if table == "digits" or (isinstance(table, Table) and table.picture_side):
        usual = FOR_PICTURES
    elif isinstance(table, Table) and table.use == "split":
        usual = FOR_TABLES | {"l2": penalty_for(table)}
    settings = settings_of(Settings(), {**usual, **setup})
    if "speed" in setup:
        return settings
    return settings.changed(speed=min(max(1, round(settings.epochs / 8)), 1000))


def checked_setup(setup: Setup | None) -> Setup:
    """Its names are checked here, and its values when it is used."""
    if not isinstance(setup, Mapping | None):
        raise InputError(f"A setup must be a dict, such as {{'hidden': [2]}}, not {setup!r:.40}.")
    for name in setup or {}:
        check_choice(name, "A setting", [*SETTINGS, "weights", "biases"])
    return setup or {}


def settings_of(defaults: Settings, setup: Setup) -> Settings:
    extras = ["weights", "biases", *["epochs"] * (setup.get("epochs") == 0)]  # 0: as it starts
    return defaults.changed(**{k: v for k, v in setup.items() if k not in extras})


def staged(defaults: Settings, setup: Setup) -> Run:
    """The run that a setup describes, at epoch 0."""
    run = Run.begin(settings_of(defaults, setup))
    if "weights" not in setup and "biases" not in setup:
        return run
    given = Network(setup.get("weights", run.first.weights), setup.get("biases", run.first.biases))
    if given.sizes != run.first.sizes:
        raise InputError(f"weights make layers of {given.sizes}, not of {run.first.sizes}.")
    return run.edited({link: given.weight(link) for link in given.links})


def trained(defaults: Settings, setup: Setup) -> Run:
    """The same, after the setup's `epochs`, which may be 0."""
    return staged(defaults, setup).at(setup.get("epochs", defaults.epochs))


def typed_weights(defaults: Settings, setup: Setup) -> Mapping[Link, float]:
    """The weights that a setup gives, if any."""
    if "weights" not in setup and "biases" not in setup:
        return {}
    return staged(defaults, setup).changes[0].weights
