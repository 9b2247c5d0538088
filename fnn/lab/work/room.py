"""The server's room for students' own tables, which every tab shares."""

import gc
from collections.abc import Iterable
from weakref import WeakKeyDictionary

from fnn.core.checks import InputError
from fnn.data.sources import Table

SERVER_BYTES = 100_000_000  # two of the largest tables
ALWAYS_ALLOWED_BYTES = 600_000

_HELD: WeakKeyDictionary[object, int] = WeakKeyDictionary()


def _bytes_for(tables: Iterable[Table]) -> int:
    """The tables themselves, and a run's scaled copy of the largest."""
    parts = [(table.inputs, table.targets) for table in tables if table.uploaded]
    scaled = max((8 * (inputs.size + targets.size) for inputs, targets in parts), default=0)
    return scaled + sum(inputs.nbytes + targets.nbytes for inputs, targets in parts)


def note(owner: object, tables: Iterable[Table]) -> None:
    """The room is given back when `owner` is gone."""
    _HELD[owner] = _bytes_for(tables)


def check(owner: object, tables: Iterable[Table]) -> None:
    """Refuses `tables` unless they fit beside everyone else's."""
    needed = _bytes_for(tables)

    def fits() -> bool:
        others = sum(size for other, size in _HELD.copy().items() if other is not owner)
        return needed <= max(SERVER_BYTES - others, ALWAYS_ALLOWED_BYTES)

    if not fits():
        gc.collect()  # tabs that have closed may still be counted
    if not fits():
        raise InputError(
            "The server has no room for another large table just now. Try again in a few minutes, "
            f"or keep rows × input nodes under {ALWAYS_ALLOWED_BYTES // 20:,}."
        )
