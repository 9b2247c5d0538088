"""Runs, tables and experiments as records, and back. What comes back is untrusted."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fnn.core.checks import Floats, InputError, finite_array
from fnn.data.columns import Column, columns_for, node_names
from fnn.data.compact import CompactRows
from fnn.data.sources import Table
from fnn.data.tables import MAX_ROWS, Layout
from fnn.data.tasks import Classification, Regression
from fnn.lab.runs.changes import begin_with, written
from fnn.lab.runs.experiments import Experiment
from fnn.lab.runs.history import History, Scores, State
from fnn.lab.runs.run import Run
from fnn.lab.saving.schema import (
    ExperimentRecord,
    Results,
    RunRecord,
    TableName,
    TableRecord,
    parsed,
)
from fnn.lab.settings import MAX_EPOCHS, SETTINGS, Settings

LONGEST_HISTORY = 25_000
MANY_WEIGHTS = 1500  # more than any network of version 1, whose starting weights could differ


class MissingTableError(InputError):
    """A run was trained on a table whose rows are not at hand."""


def from_json(content: bytes | str) -> Any:
    try:
        # JSON can spell characters that do not exist, which nothing could then write down.
        spelt = json.dumps(json.loads(content), ensure_ascii=False).encode(errors="replace")
        return json.loads(spelt)
    except (ValueError, RecursionError):
        raise InputError("It is not JSON.") from None


def _pack(array: Floats) -> bytes:
    return zlib.compress(array.astype("<f8").tobytes(), 1)


def _unpack(packed: bytes, name: str, width: int, most_rows: int) -> Floats:
    inflater = zlib.decompressobj()
    try:
        raw = inflater.decompress(packed, max_length=8 * width * most_rows + 1)
    except zlib.error:
        raw = b""
    if not inflater.eof or len(raw) % (8 * width):
        raise InputError(f"“{name}” cannot be unpacked.")
    return finite_array(np.frombuffer(raw, "<f8").reshape(-1, width), name, 2)


def table_record(table: Table) -> TableRecord:
    numbers = np.arange(len(table.inputs)) + 1 if table.row_numbers is None else table.row_numbers
    task = table.task
    return TableRecord(
        table.name,
        table.input_names,
        task.outputs,
        table.use,
        classify=isinstance(task, Classification),
        off_name=task.off_name if isinstance(task, Classification) else "none",
        uploaded=table.uploaded,
        rows=_pack(np.column_stack([numbers, table.inputs[:], table.targets[:]])),
        columns={column.name: column.values for column in table.columns},
        target=table.target_name,
        picture_side=table.picture_side,
        overruled={name: value for name, value in vars(table.layout).items() if value is not None},
    )


def table_from(record: TableRecord, fingerprint: str) -> Table:
    outputs = record.outputs
    cells = _unpack(record.rows, "rows", 1 + len(record.inputs) + len(outputs), MAX_ROWS)
    columns = columns_for(record.columns)
    if node_names(columns) != record.inputs:  # version 1 kept only the nodes
        columns = tuple(Column(name, (), node) for node, name in enumerate(record.inputs))
    table = Table(
        record.name,
        columns,
        Classification(outputs, record.off_name) if record.classify else Regression(outputs),
        CompactRows(cells.T[1 : -len(outputs)]),
        CompactRows(cells.T[-len(outputs) :]),
        record.use,
        record.uploaded,
        cells[:, 0].clip(1, 1e9).astype(np.int64),
        record.target or ("class" if record.classify else outputs[0]),
        parsed(record.overruled, Layout),
        record.picture_side,
    )
    if table.fingerprint != fingerprint:
        raise InputError("Its rows have been altered.")
    return table


def _settings_record(settings: Settings) -> dict[str, Any]:
    values = {name: getattr(settings, name) for name in SETTINGS}
    if isinstance(table := settings.dataset, Table):
        values["dataset"] = {"table": table.fingerprint, "name": table.name}
    return values


def table_of(record: RunRecord | ExperimentRecord) -> TableName | None:
    dataset = record.settings.get("dataset")
    return parsed(dataset, TableName) if isinstance(dataset, dict) else None


def _settings_from(record: RunRecord | ExperimentRecord, tables: Mapping[str, Table]) -> Settings:
    values = record.settings
    if needed := table_of(record):
        if needed.table not in tables:
            raise MissingTableError(f"The run needs the table “{needed.name}”.")
        values = values | {"dataset": tables[needed.table]}
    return Settings().changed(**values)


def run_record(run: Run, history_rows: int = LONGEST_HISTORY) -> RunRecord:
    history = run.history.thinned(history_rows)
    return RunRecord(
        _settings_record(run.origin),
        written(run.changes),
        run.epoch,
        Results(*run.scores),
        [] if len(run.first.values) > MANY_WEIGHTS else run.first.values.tolist(),
        run.state.weights.tolist(),
        run.state.memory.ravel().tolist(),
        _pack(np.column_stack([history.epochs, history.scores])),
        run.older_arithmetic,
    )


def run_from(record: RunRecord, tables: Mapping[str, Table]) -> Run:
    """The run just as it was saved. Nothing is trained, so this is quick however long the run."""
    settings = _settings_from(record, tables)
    run = begin_with(
        settings, record.changes, np.array(record.first_weights) if record.first_weights else None
    )
    if len(record.memory) != run.state.memory.size:
        raise InputError("“memory” does not fit the network.")
    state = State(
        record.epoch,
        run.first.with_values(np.array(record.weights)).values,
        np.array(record.memory).reshape(run.state.memory.shape),
    )
    rows = _unpack(record.history, "history", 1 + len(Scores._fields), LONGEST_HISTORY)
    history = History(rows[:, 0].clip(0, MAX_EPOCHS).astype(np.int64), rows[:, 1:].clip(0))
    return replace(
        run,
        state=state,
        history=run.history.joined(history),
        checkpoints=(*run.checkpoints, state),
        older_arithmetic=record.older_arithmetic,
    )


def experiment_record(experiment: Experiment) -> ExperimentRecord:
    varied, variants = experiment.varied, experiment.variants
    return ExperimentRecord(
        _settings_record(variants[0]),
        experiment.seeds,
        experiment.epochs,
        varied,
        [getattr(variant, varied) for variant in variants] if varied else [],
        experiment.wanted,
        experiment.drawn_by,
    )


def experiment_from(record: ExperimentRecord, tables: Mapping[str, Table]) -> Experiment:
    """Planned afresh: its starts are trained again when its page shows it."""
    settings = _settings_from(record, tables)
    planned = Experiment.planned(
        settings, record.seeds, record.epochs, record.varied, record.values, record.drawn_by
    )
    return replace(planned, wanted=min(record.wanted, planned.size))
