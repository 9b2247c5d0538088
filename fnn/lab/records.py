"""Runs and tables as JSON values, and back. What comes back is untrusted, and is all checked."""

import base64
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from fnn.core.checks import Floats, check_choice, check_number, check_whole, finite_array
from fnn.core.epochs import RUNAWAY
from fnn.core.network import Link
from fnn.data.sources import Table
from fnn.data.tables import MAX_CLASSES, MAX_INPUT_NODES, MAX_ROWS
from fnn.lab.history import History, Scores, State
from fnn.lab.run import MAX_CHANGES, Change, Run
from fnn.lab.settings import MAX_EPOCHS, SPECS, Effect, Settings, having

Record = dict[str, Any]
Value = TypeVar("Value")
LONGEST_HISTORY = 25_000


class MissingTableError(ValueError):
    """A run was trained on a table whose rows are not at hand."""

    def __init__(self, fingerprint: str, name: str) -> None:
        super().__init__(f"The run needs the table “{name}”.")
        self.fingerprint = fingerprint


def part(record: object, key: str, kind: type[Value]) -> Value:
    value = record.get(key) if isinstance(record, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f"“{text(key):.40}” is missing or of the wrong kind.")
    return value


def text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(f"Text was expected in place of {value!r:.40}.")
    return value.encode(errors="replace").decode()  # JSON can spell characters that do not exist


def _pack(array: Floats) -> str:
    return base64.b64encode(zlib.compress(array.astype("<f8").tobytes(), 1)).decode()


def _unpack(record: object, key: str, width: int, most_rows: int) -> Floats:
    inflater = zlib.decompressobj()
    try:
        packed = base64.b64decode(part(record, key, str))
        raw = inflater.decompress(packed, max_length=8 * width * most_rows + 1)
        array = np.frombuffer(raw, "<f8").reshape(-1, width)
    except (zlib.error, ValueError):
        array = None
    if array is None or not inflater.eof:
        raise ValueError(f"“{key}” cannot be unpacked.")
    return finite_array(array, key, 2)


def table_record(table: Table) -> Record:
    numbers = np.arange(len(table.inputs)) + 1 if table.row_numbers is None else table.row_numbers
    return {
        "name": table.name,
        "inputs": table.input_names,
        "outputs": table.outputs,
        "use": table.use,
        "classify": table.classify,
        "off_name": table.off_name,
        "uploaded": table.uploaded,
        "rows": _pack(np.column_stack([numbers, table.inputs, table.targets])),
    }


def read_table_record(record: object) -> Table:
    inputs, outputs = (tuple(map(text, part(record, key, list))) for key in ("inputs", "outputs"))
    check_whole(len(inputs), "The number of inputs", 1, MAX_INPUT_NODES)
    check_whole(len(outputs), "The number of outputs", 1, MAX_CLASSES)
    cells = _unpack(record, "rows", 1 + len(inputs) + len(outputs), MAX_ROWS)
    use: Any = check_choice(part(record, "use", str), "use", ("split", "repeat", "whole"))
    return Table(
        text(part(record, "name", str)),
        inputs,
        outputs,
        cells[:, 1 : -len(outputs)].copy(),
        cells[:, -len(outputs) :].copy(),
        use,
        part(record, "classify", bool),
        text(part(record, "off_name", str)),
        part(record, "uploaded", bool),
        cells[:, 0].clip(1, 1e9).astype(np.int64),
    )


def change_records(changes: tuple[Change, ...]) -> list[Any]:
    return [
        [change.epoch, dict(change.settings), [[*link, w] for link, w in change.weights.items()]]
        for change in changes
    ]


def begin_with_changes(settings: Settings, records: object, first: Floats | None = None) -> Run:
    if not isinstance(records, list) or len(records) > MAX_CHANGES:
        raise ValueError(f"changes must be a list of up to {MAX_CHANGES:,}.")
    run, changes = Run.begin(settings, first_weights=first), list[Change]()
    for record in records:
        match record:
            case [epoch, dict(values), list(edits)]:
                earliest = changes[-1].epoch + 1 if changes else 0
                epoch = check_whole(epoch, "A change's epoch", earliest, MAX_EPOCHS)
                later = settings.changed(**values)
                if having(Effect.LIVE, values) != values or (values and epoch == 0):
                    raise ValueError("A change names a setting that cannot change there.")
                checked = {name: getattr(later, name) for name in values}
                changes.append(Change(epoch, checked, run.checked_edits(dict(map(_edit, edits)))))
            case _:
                raise ValueError("Each change must be [epoch, settings, weights].")
    return Run.begin(settings, changes, first) if changes else run


def _edit(record: object) -> tuple[Link, Any]:
    match record:
        case [int(layer), int(source), int(node), weight]:
            return Link(int(layer), int(source), int(node)), weight
    raise ValueError("Each edit must be [layer, from, to, weight].")


def run_record(run: Run, history_rows: int = LONGEST_HISTORY) -> Record:
    settings = {name: getattr(run.origin, name) for name in SPECS}
    if isinstance(table := run.origin.dataset, Table):
        settings["dataset"] = {"table": table.fingerprint, "name": table.name}
    history = run.history.thinned(history_rows)
    return {
        "settings": settings,
        "changes": change_records(run.changes),
        "epoch": run.epoch,
        "results": run.scores._asdict(),
        "first_weights": run.first.values.tolist(),
        "weights": run.state.weights.tolist(),
        "memory": run.state.memory.ravel().tolist(),
        "history": _pack(np.column_stack([history.epochs, history.scores])),
    }


def table_of(record: object) -> Record | None:
    """The fingerprint and name of the table that a saved run needs, if it needs one."""
    dataset = part(record, "settings", dict).get("dataset")
    if not isinstance(dataset, dict):
        return None
    return {key: text(part(dataset, key, str)) for key in ("table", "name")}


def results_of(record: object) -> tuple[int, Scores]:
    """The epoch and the scores that a saved run states."""
    stated = [part(record, "results", dict).get(name) for name in Scores._fields]
    epoch = check_whole(part(record, "epoch", int), "epoch", 0, MAX_EPOCHS)
    return epoch, Scores(*(check_number(value, "A result", 0) for value in stated))


def read_run_record(record: object, tables: Mapping[str, Table]) -> Run:
    """The run just as it was saved. Nothing is trained, so this is quick however long the run."""
    values = part(record, "settings", dict)
    if needed := table_of(record):
        if needed["table"] not in tables:
            raise MissingTableError(needed["table"], needed["name"])
        values = values | {"dataset": tables[needed["table"]]}
    first = _weights(record, "first_weights")
    run = begin_with_changes(Settings().changed(**values), part(record, "changes", list), first)
    memory = run.state.memory
    if memory.size:
        memory = finite_array(part(record, "memory", list), "memory", 1)
        if memory.size != run.state.memory.size:
            raise ValueError("“memory” does not fit the network.")
    state = State(
        results_of(record)[0],
        run.first.with_values(_weights(record, "weights")).values,
        memory.reshape(run.state.memory.shape),
    )
    rows = _unpack(record, "history", 5, LONGEST_HISTORY)
    history = History(rows[:, 0].clip(0, MAX_EPOCHS).astype(np.int64), rows[:, 1:].clip(0))
    return replace(
        run, state=state, history=run.history.joined(history), checkpoints=(*run.checkpoints, state)
    )


def _weights(record: object, key: str) -> Floats:
    weights = finite_array(part(record, key, list), key, 1)
    if np.abs(weights).max() >= RUNAWAY:
        raise ValueError(f"“{key}” holds a weight that is too large.")
    return weights
