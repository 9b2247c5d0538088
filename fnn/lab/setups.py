"""Setups: how a lesson page describes a run, as a dict of settings with a few extras."""

from collections.abc import Mapping
from typing import Any

from fnn.core.network import Network
from fnn.lab.run import Run
from fnn.lab.settings import Settings

Setup = Mapping[str, Any]  # settings, and optionally "weights" and "biases" as for fnn.Network


def settings_of(defaults: Settings, setup: Setup) -> Settings:
    return defaults.changed(**{k: v for k, v in setup.items() if k not in ("weights", "biases")})


def staged(defaults: Settings, setup: Setup) -> Run:
    """The run that a setup describes, at epoch 0."""
    run = Run.begin(settings_of(defaults, setup))
    if "weights" not in setup and "biases" not in setup:
        return run
    given = Network(setup.get("weights", run.first.weights), setup.get("biases", run.first.biases))
    if given.sizes != run.first.sizes:
        raise ValueError(f"weights make layers of {given.sizes}, not of {run.first.sizes}.")
    return run.edited({link: given.weight(link) for link in given.links})
