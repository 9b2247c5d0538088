"""A run's changes as plain values, the same in a link and in saved work."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta

from fnn.core.checks import Floats, InputError, check_whole
from fnn.core.network import Link
from fnn.lab.runs.run import MAX_CHANGES, Change, Run
from fnn.lab.settings import MAX_EPOCHS, Effect, Settings, having

_BIAS = -1  # in the place of a bias's source

WrittenEdit = tuple[int, int, int, float]  # layer, source, node, weight
WrittenChange = tuple[int, dict[str, Any], list[WrittenEdit]]  # epoch, settings, edits
WrittenChanges = Annotated[list[WrittenChange], Meta(max_length=MAX_CHANGES)]


def written(changes: Sequence[Change]) -> WrittenChanges:
    return [
        (
            change.epoch,
            dict(change.settings),
            [
                (layer, _BIAS if source is None else source, node, weight)
                for (layer, source, node), weight in change.weights.items()
            ],
        )
        for change in changes
    ]


def begin_with(settings: Settings, stated: WrittenChanges, first: Floats | None = None) -> Run:
    run, changes = Run.begin(settings, first_weights=first), list[Change]()
    for epoch, values, edits in stated:
        check_whole(epoch, "A change's epoch", changes[-1].epoch + 1 if changes else 0, MAX_EPOCHS)
        later = settings.changed(**values)
        if having(Effect.LIVE, values) != values or (values and epoch == 0):
            raise InputError("A change names a setting that cannot change there.")
        weights = {
            Link(layer, None if source == _BIAS else source, node): weight
            for layer, source, node, weight in edits
        }
        checked = {name: getattr(later, name) for name in values}
        changes.append(Change(epoch, checked, run.checked_edits(weights)))
    return Run.begin(settings, changes, first) if changes else run
