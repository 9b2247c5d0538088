"""The records that work is saved as. A field added later must have a default."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from fnn.core.checks import InputError
from fnn.core.training import RUNAWAY
from fnn.data.sources import LARGEST_SIDE
from fnn.data.tables import MAX_CLASSES
from fnn.lab.runs.changes import WrittenChanges
from fnn.lab.settings import MAX_EPOCHS

FORMAT, VERSION = "fnn-work", 2
LONGEST_NAME, LONGEST_ANSWER = 100, 5000

Parsed = TypeVar("Parsed")
_Weights = list[Annotated[float, Meta(gt=-RUNAWAY, lt=RUNAWAY)]]
_Score = Annotated[float, Meta(ge=0, le=1e300)]


class TableName(Struct, frozen=True):
    """In a run's settings, in the place of a table."""

    table: str  # its fingerprint
    name: str


class TableRecord(Struct, frozen=True):
    name: str
    inputs: Annotated[tuple[str, ...], Meta(min_length=1, max_length=LARGEST_SIDE**2)]
    outputs: Annotated[tuple[str, ...], Meta(min_length=1, max_length=MAX_CLASSES)]
    use: Literal["split", "repeat", "whole"]
    classify: bool
    off_name: str
    uploaded: bool
    rows: bytes  # packed: a row number, the inputs and the targets
    columns: dict[str, tuple[str, ...]] = {}  # behind the inputs, each with its values if text
    target: str = ""
    picture_side: Annotated[int, Meta(ge=0, le=LARGEST_SIDE)] = 0
    overruled: dict[str, Any] = {}  # the reader's guesses about its file


class Results(Struct, frozen=True):
    training_error: _Score
    test_error: _Score
    training_accuracy: _Score
    test_accuracy: _Score


class RunRecord(Struct, frozen=True):
    settings: dict[str, Any]  # `Settings.changed` checks these
    changes: WrittenChanges
    epoch: Annotated[int, Meta(ge=0, le=MAX_EPOCHS)]
    results: Results
    first_weights: _Weights  # none for a large network whose seed gives them
    weights: _Weights
    memory: list[Annotated[float, Meta(ge=-1e300, le=1e300)]]
    history: bytes  # packed: an epoch and its four results
    older_arithmetic: bool = False  # some of it was trained by a release that wrote version 1


class ExperimentRecord(Struct, frozen=True):
    """Enough to run many starts again."""

    settings: dict[str, Any]
    seeds: int
    epochs: int
    varied: str | None
    values: list[Any]
    wanted: Annotated[int, Meta(ge=0)]
    drawn_by: Literal["seed", "start"] = "seed"


class PageRecord(Struct, frozen=True, omit_defaults=True):
    run: RunRecord | None = None
    pinned: RunRecord | None = None
    waiting: tuple[RunRecord, ...] = ()  # for a table to be uploaded again
    experiment: ExperimentRecord | None = None


class Answer(Struct, frozen=True):
    kind: str
    text: str  # of the exercise, when it was answered
    response: str = ""
    done: bool = False
    run: RunRecord | None = None  # the run that it was judged on
    options: tuple[str, ...] = ()  # that the response was chosen from
    attempts: tuple[str, ...] = ()  # every different response, in order
    stamp: str = ""  # random, from when it was first answered: only a copy has the same


class UndoStep(Struct, frozen=True, omit_defaults=True):
    """What something replaced. None stands where there was nothing."""

    what: str  # in words, such as "your run at epoch 50"
    runs: dict[str, RunRecord | None] = {}  # by page
    pinned: dict[str, RunRecord | None] = {}
    answers: list[tuple[str, str, Answer | None]] = []  # page, id, answer
    name: str | None = None
    student_id: str | None = None


class WorkFile(Struct):
    """Its records are read one by one, so that a damaged one costs only itself."""

    format: str
    version: int
    name: Any = ""
    answers: dict[str, Any] = {}  # [page][id] is an Answer
    runs: dict[str, Any] = {}  # [page] is a PageRecord
    tables: dict[str, Any] = {}  # [fingerprint] is a TableRecord
    student_id: Any = ""
    saved_at: Any = 0  # microseconds since 1970


def parsed(value: object, record_type: type[Parsed]) -> Parsed:
    try:
        return msgspec.convert(value, record_type)
    except msgspec.ValidationError as error:
        raise InputError(f"{error!s:.200}.".replace("`", "").replace("$.", "")) from None
