"""Tables for a spreadsheet. Each comes in pieces, so that a large one can wait its turn."""

import codecs
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fnn.core.checks import Integers
from fnn.lab.runs.answers import answers, new_answers
from fnn.lab.runs.names import node_names
from fnn.lab.runs.run import Run

ROWS_AT_ONCE = 2000
Block = Iterable[tuple[str, Any]]  # some rows, as each column's name and cells


def csv_pieces(blocks: Iterable[Block]) -> Iterator[bytes]:
    """With a byte order mark, which Excel needs, and no text that a spreadsheet would run."""
    yield codecs.BOM_UTF8
    for number, block in enumerate(blocks):
        names, columns = zip(*block, strict=True)
        table = pa.table([*map(inert, columns)], names=inert(names).to_pylist())
        out = pa.BufferOutputStream()
        pyarrow.csv.write_csv(table, out, pyarrow.csv.WriteOptions(include_header=not number))
        yield out.getvalue().to_pybytes()


def inert(cells: Any) -> pa.Array:
    array = pa.array(cells, from_pandas=True)
    is_text = pa.types.is_string(array.type) or pa.types.is_large_string(array.type)
    return pc.replace_substring_regex(array, r"^(\s*[-=+@])", r"'\1") if is_text else array


def to_csv(header: Sequence[str], rows: Sequence[Sequence[object]]) -> bytes:
    columns = [[row[place] for row in rows] for place in range(len(header))]
    return b"".join(csv_pieces([zip(header, columns, strict=True)]))


def history_table(run: Run) -> Iterator[bytes]:
    past, names = run.with_whole_history().past, run.problem.task.score_names
    yield from csv_pieces([[("epoch", past.epochs), *zip(names, past.scores.T, strict=False)]])


def predictions_table(run: Run) -> Iterator[bytes]:
    problem, task = run.problem, run.problem.task

    def block(split: str, rows: Integers) -> Block:
        inputs = problem.inputs[rows]
        yield "row", [*map(problem.row_number, rows.tolist())]
        yield "split", [split] * len(rows)
        yield from ((column.name, column.read(inputs)) for column in problem.source.columns)
        if problem.use != "split" or not task.classes:
            targets = zip(task.outputs, problem.targets[rows].T, strict=True)
            yield from ((f"target: {name}", cells) for name, cells in targets)
        if task.classes:
            yield "class", [*map(task.class_name, problem.classes[rows].tolist())]
        yield from answers(run, inputs).items()

    splits = {"training": np.sort(problem.training_rows), "test": np.sort(problem.test_rows)}
    return csv_pieces(
        block(split, rows[first : first + ROWS_AT_ONCE])
        for split, rows in splits.items()
        for first in range(0, len(rows), ROWS_AT_ONCE)
    )


def new_predictions_table(run: Run, frame: pd.DataFrame) -> Iterator[bytes]:
    """Every column of a second file, and then the answers."""
    parts = (frame[first : first + ROWS_AT_ONCE] for first in range(0, len(frame), ROWS_AT_ONCE))
    return csv_pieces(
        [*((str(name), cells) for name, cells in part.items()), *new_answers(run, part).items()]
        for part in parts
    )


def weights_table(run: Run) -> Iterator[bytes]:
    names = node_names(run)
    rows = [
        [
            link.layer,
            names[link.sender] if link.sender else "bias",
            names[link.receiver],
            run.network.weight(link),
        ]
        for link in run.network.links
    ]
    yield to_csv(["into layer", "from", "to", "weight"], rows)
