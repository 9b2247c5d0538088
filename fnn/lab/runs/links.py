"""Runs as link parameters, and back. A link names only what differs from the lesson's defaults."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from fnn.core.checks import InputError
from fnn.data.sources import Table
from fnn.lab.runs.changes import WrittenChanges, begin_with, written
from fnn.lab.runs.run import MAX_REPLAY_SECONDS, Change, Run
from fnn.lab.settings import MAX_EPOCHS, SETTINGS, Effect, Settings, having
from fnn.lab.settings.value_types import Whole, from_text, to_text

PARAMETERS = (*SETTINGS, "changes", "epoch")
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


def run_parameters(run: Run, lessons_run: Run) -> dict[str, str]:
    parameters = settings_parameters(run.origin, lessons_run.origin)
    if run.changes != _given_changes(run.origin, lessons_run):
        parameters["changes"] = msgspec.json.encode(written(run.changes)).decode()
    return parameters | {"epoch": str(run.epoch)}


def _given_changes(settings: Settings, lessons_run: Run) -> tuple[Change, ...]:
    """The weights that the page gives, which hold until the network or its data is changed."""
    restarts = having(Effect.RESTART, settings.differences(lessons_run.origin))
    return () if restarts else lessons_run.changes


def check_replay(run: Run, epoch: int) -> None:
    if (seconds := epoch * run.epoch_seconds) > MAX_REPLAY_SECONDS:
        raise InputError(
            f"Reaching epoch {epoch:,} takes about {seconds:,.0f} seconds of computing, "
            f"and the limit is {MAX_REPLAY_SECONDS}."
        )


def open_link(parameters: Mapping[str, str], lessons_run: Run) -> Opened:
    """Each wrong value gets a complaint, and the lesson's own in its place."""
    defaults, complaints = lessons_run.origin, list[str]()
    values: dict[str, Any] = {}
    for name, setting in SETTINGS.items():
        if name in parameters:
            values[name] = from_text(setting.value_type, parameters[name])
    try:
        run = Run.begin(defaults.changed(**values))
    except InputError:
        run = Run.begin(defaults)
        for name, value in values.items():
            try:
                run = Run.begin(run.settings.changed(**{name: value}))
            except InputError as error:
                complaints.append(str(error))

    epoch = 0
    try:
        if "changes" in parameters:
            run = begin_with(run.settings, _changes(parameters["changes"]))
        elif given := _given_changes(run.settings, lessons_run):
            run = Run.begin(run.settings, given)
        asked = _EPOCH.check(from_text(_EPOCH, parameters.get("epoch", "0")), "epoch")
        check_replay(run, asked)
        epoch = asked
    except InputError as error:
        complaints.append(str(error))
    return Opened(run, epoch, complaints)


def _changes(text: str) -> WrittenChanges:
    try:
        found: WrittenChanges = msgspec.json.decode(
            text.encode(errors="replace"), type=WrittenChanges
        )
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"changes is cut short or damaged: {error}.") from None
    return found
