"""Suggested columns make sense, and a choice that cannot be trained on says why."""

from typing import Any

import numpy as np
import pandas as pd
import pytest

from fnn.data.tables import MAX_INPUT_NODES, Choice, TableError, suggest, usable_rows

ROWS = 60
AMOUNTS = np.sin(np.arange(ROWS))
NAMES = [f"name {row}" for row in range(ROWS)]


def cycle(*values: object) -> list[object]:
    return [values[row % len(values)] for row in range(ROWS)]


def table(**columns: Any) -> pd.DataFrame:
    return pd.DataFrame(columns)


@pytest.mark.parametrize(
    ("frame", "expected"),
    [
        (table(a=AMOUNTS, b=AMOUNTS, c=cycle("u", "v")), Choice(("a", "b"), "c", True)),
        (table(Species=cycle("u", "v"), a=AMOUNTS), Choice(("a",), "Species", True)),
        (table(a=AMOUNTS, b=AMOUNTS, car=NAMES), Choice(("b",), "a", False)),
        (table(X1=AMOUNTS, Y1=AMOUNTS, Y2=AMOUNTS), Choice(("X1",), "Y1", False)),
        (table(x=AMOUNTS, y=AMOUNTS, side=cycle(0, 1)), Choice(("x", "y"), "side", True)),
        (table(x=range(ROWS), y=AMOUNTS), Choice(("x",), "y", False)),
        (table(a=AMOUNTS, kind=cycle(1, 2, 3)), Choice(("a",), "kind", True)),
        (table(a=AMOUNTS, score=cycle(*range(3, 9))), Choice(("a",), "score", False)),
        (table(label=cycle(*range(10)), a=AMOUNTS), Choice(("a",), "label", True)),
        (table(a=[0, 0, 1, 1], b=[0, 1, 0, 1], c=[0, 1, 1, 0]), Choice(("a", "b"), "c", True)),
    ],
)
def test_the_suggestion_is_the_obvious_one(frame: pd.DataFrame, expected: Choice) -> None:
    assert suggest(frame) == expected
    assert usable_rows(frame, expected).shape == (len(frame), len(expected.inputs) + 1)


def test_unhelpful_columns_start_unselected() -> None:
    frame = table(
        number=range(1, ROWS + 1),
        PatientId=AMOUNTS,
        name=NAMES,
        constant=1.0,
        year=cycle(2007, 2008),
        sparse=cycle(1, 2, None, None, None),
        acid=AMOUNTS,
        island=cycle("north", "south"),
        mass=AMOUNTS,
    )
    assert suggest(frame).inputs == ("acid", "island")
    assert suggest(frame, "island") == Choice(("acid", "mass"), "island", True)


def test_the_suggestion_stays_within_the_node_limit() -> None:
    numbers = {f"n{position}": AMOUNTS for position in range(MAX_INPUT_NODES - 2)}
    frame = table(three=cycle(*"abc"), two=cycle(*"ab"), **numbers, mass=AMOUNTS)
    assert suggest(frame).inputs == ("two", *numbers)


def test_the_suggestion_leaves_half_of_the_rows() -> None:
    frame = table(a=cycle(1, 2, None), b=cycle(None, 1, 2), mass=AMOUNTS)
    assert suggest(frame).inputs == ("a",)


def test_only_chosen_columns_drop_a_row() -> None:
    frame = table(y=[1, 2, 3, 4, 5, None], other=None, x=[1, None, 3, 4, 5, 6])
    rows = usable_rows(frame, Choice(("x",), "y", False))
    assert (list(rows.columns), list(rows.index)) == (["x", "y"], [0, 2, 3, 4])


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        (Choice((), "kind", True), "at least one input"),
        (Choice(("a", "kind"), "kind", True), "cannot also be an input"),
        (Choice(("a", "a"), "kind", True), "only once"),
        (Choice(("b",), "kind", True), 'no column "b". The columns are "a", "kind"'),
        (Choice(("a",), "same", True), "only one class"),
        (Choice(("a",), "same", False), "only one value"),
        (Choice(("half",), "kind", True), 'only one class, "u"'),
        (Choice(("a",), "kind", False), "holds text"),
        (Choice(("kind",), "a", True), "60 classes; the limit is 20. Predict it as a number"),
        (Choice(("name", "town"), "a", False), '65 input nodes.*"name" needs 60'),
        (Choice(("a", "rare"), "kind", True), 'Too few rows.*3 of 60.*"rare"'),
    ],
)
def test_a_choice_that_cannot_train_says_why(choice: Choice, cause: str) -> None:
    frame = table(
        a=AMOUNTS,
        kind=cycle("u", "v"),
        same=1.0,
        half=cycle(1, None),
        name=NAMES,
        town=cycle(*"abcde"),
        rare=cycle(1, *[None] * 19),
    )
    with pytest.raises(TableError, match=cause):
        usable_rows(frame, choice)


def test_an_unknown_target_is_refused() -> None:
    with pytest.raises(TableError, match='no column "c"'):
        suggest(table(a=AMOUNTS, b=AMOUNTS), "c")
