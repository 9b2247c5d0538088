"""Runs as link parameters, and back. A link names only what differs from the lesson's defaults."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from fnn.data.sources import Table
from fnn.lab.kinds import Whole, from_text, to_text
from fnn.lab.records import begin_with_changes, change_records
from fnn.lab.run import Run
from fnn.lab.settings import MAX_EPOCHS, SPECS, Settings

MAX_REPLAY_SECONDS = 60  # of computing that a link or a saved run may ask for
PARAMETERS = (*SPECS, "changes", "epoch")
_EPOCH = Whole(0, MAX_EPOCHS)


class Opened(NamedTuple):
    run: Run  # at epoch 0
    epoch: int
    complaints: list[str]


def can_carry(settings: Settings, defaults: Settings) -> bool:
    return not isinstance(settings.dataset, Table) or settings.dataset == defaults.dataset


def settings_parameters(settings: Settings, defaults: Settings) -> dict[str, str]:
    if not can_carry(settings, defaults):
        return {}
    values = settings.differences(defaults.changed(dataset=settings.dataset))
    if settings.dataset != defaults.dataset:
        values = {"dataset": settings.dataset} | values
    # A default that would give way to these values has to be named as well.
    values |= settings.differences(defaults.changed(**values))
    return {name: to_text(value) for name, value in values.items()}


def run_parameters(run: Run, defaults: Settings) -> dict[str, str]:
    parameters = settings_parameters(run.origin, defaults)
    if run.changes:
        parameters["changes"] = json.dumps(change_records(run.changes), separators=(",", ":"))
    return parameters | {"epoch": str(run.epoch)}


def check_replay(run: Run, epoch: int) -> None:
    if (seconds := epoch * run.epoch_seconds) > MAX_REPLAY_SECONDS:
        raise ValueError(
            f"Reaching epoch {epoch:,} takes about {seconds:,.0f} seconds of computing, "
            f"and the limit is {MAX_REPLAY_SECONDS}."
        )


def open_link(parameters: Mapping[str, str], defaults: Settings) -> Opened:
    """Each wrong value gets a complaint, and the lesson's own in its place."""
    complaints: list[str] = []
    values: dict[str, Any] = {}
    for name, spec in SPECS.items():
        if name in parameters:
            values[name] = from_text(spec.kind, parameters[name])
    try:
        run = Run.begin(defaults.changed(**values))
    except ValueError:
        run = Run.begin(defaults)
        for name, value in values.items():
            try:
                run = Run.begin(run.settings.changed(**{name: value}))
            except ValueError as error:
                complaints.append(str(error))

    epoch = 0
    try:
        if "changes" in parameters:
            run = begin_with_changes(run.settings, _json(parameters["changes"]))
        asked = _EPOCH.check(from_text(_EPOCH, parameters.get("epoch", "0")), "epoch")
        check_replay(run, asked)
        epoch = asked
    except ValueError as error:
        complaints.append(str(error))
    return Opened(run, epoch, complaints)


def _json(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise ValueError("changes is cut short or damaged.") from None
