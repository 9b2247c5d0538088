"""Suggest which columns to learn from, and check a choice of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype as is_numeric

from .cells import listed, quoted
from .limits import MAX_CLASSES, MAX_INPUT_NODES, MIN_ROWS, TableError

FEW_VALUES = 5  # so few whole numbers are more likely codes than amounts

_CLASS_NAME = re.compile(r"class(es)?|label|species|diagnosis|survived|digit", re.IGNORECASE)
_CODE_NAME = re.compile(f"{_CLASS_NAME.pattern}|category|type|kind|group", re.IGNORECASE)
_OUTPUT_NAME = re.compile(r"(target|outcome|output|y)[ _]?\d*", re.IGNORECASE)
_ID_NAME = re.compile(r"(?i:(.*[ _.-])?id|index|#)|.*[a-z]I[dD]")


@dataclass(frozen=True)
class Choice:
    """The columns that feed the network, the one it predicts, and whether that is a class."""

    inputs: tuple[str, ...]
    target: str
    classify: bool


def suggest(frame: pd.DataFrame, target: str | None = None) -> Choice:
    """A choice to start from, for the given target or for the likeliest one."""
    unused = unhelpful(frame)
    informative = [name for name in frame.columns if name not in unused]
    target = _likely_target(frame, informative) if target is None else target
    check_known(list(frame.columns), [target])
    others = [name for name in frame.columns if name != target]
    # In a table of x = 1, 2, 3... and y, the counter is the input after all.
    candidates = [name for name in others if name in informative] or [
        name for name in others if is_numeric(frame[name]) and frame[name].nunique() > 1
    ]
    outputs = _outputs(list(frame.columns))
    if target in outputs:  # Y2 would give Y1 away
        candidates = [name for name in candidates if name not in outputs] or candidates
    return Choice(_affordable(frame, candidates, target), target, _is_class(frame[target]))


def usable_rows(frame: pd.DataFrame, choice: Choice) -> pd.DataFrame:
    """The inputs, then the target, of the rows that have them all. The index is kept."""
    columns, target = [*choice.inputs, choice.target], quoted(choice.target)
    check_known(list(frame.columns), columns)
    if not choice.inputs:
        why = [f"{quoted(n)} {w}" for n, w in unhelpful(frame).items() if n != choice.target]
        raise TableError(f"Choose at least one input column{': ' * bool(why)}{listed(why)}.")
    if choice.target in choice.inputs:
        raise TableError(f"{target} is the target, so it cannot also be an input.")
    if len(set(columns)) < len(columns):
        raise TableError("Each input column can be chosen only once.")

    rows = frame[columns].dropna()
    if len(rows) < MIN_ROWS:
        gaps = frame[columns].isna().sum()
        hint = f" {quoted(str(gaps.idxmax()))} has the most missing values." if gaps.any() else ""
        raise TableError(
            f"Too few rows have a value in every chosen column: {len(rows)} of {len(frame):,}. "
            f"Training needs at least {MIN_ROWS}.{hint}"
        )
    _check_target(rows[choice.target], choice.classify)
    nodes = {name: _node_count(rows[name]) for name in choice.inputs}
    if sum(nodes.values()) > MAX_INPUT_NODES:
        widest = max(nodes, key=nodes.__getitem__)
        hint = f" {quoted(widest)} needs {nodes[widest]:,}, one for each of its values."
        raise TableError(
            f"These inputs need {sum(nodes.values()):,} input nodes; the limit is "
            f"{MAX_INPUT_NODES}.{hint if nodes[widest] > 1 else ''} Choose fewer."
        )
    return rows


def check_known(columns: list[str], names: Iterable[str]) -> None:
    for name in names:
        if name not in columns:
            known = listed([quoted(column) for column in columns], most=30)
            raise TableError(f"There is no column {quoted(name)}. The columns are {known}.")


def _check_target(column: pd.Series, classify: bool) -> None:
    name, count, first = quoted(str(column.name)), column.nunique(), quoted(str(column.iloc[0]))
    if count == 1:
        kind = "class" if classify else "value"
        raise TableError(f"The target {name} has only one {kind}, {first}: nothing to learn.")
    if not classify and not is_numeric(column):
        raise TableError(f"The target {name} holds text, so predict it as a class, not a number.")
    if classify and count > MAX_CLASSES:
        fix = "Predict it as a number." if is_numeric(column) else "Choose another target."
        raise TableError(
            f"The target {name} has {count:,} classes; the limit is {MAX_CLASSES}. {fix}"
        )


def _node_count(column: pd.Series) -> int:
    return 1 if is_numeric(column) else column.nunique()


def unhelpful(frame: pd.DataFrame) -> dict[str, str]:
    """The columns that are not suggested, each with words that follow its name and say why."""
    return {str(name): why for name, column in frame.items() if (why := _objection(column))}


def _objection(column: pd.Series) -> str:
    name, values = str(column.name), column.dropna()
    distinct = values.nunique()
    if len(values) < len(column) / 2:
        return "is mostly missing"
    if distinct < 2:
        return "never varies"
    if not is_numeric(values) and (distinct > MAX_CLASSES or distinct == len(values)):
        return f"is text with {distinct:,} different values, as dates or names have"
    if distinct <= FEW_VALUES and name.casefold() == "year":
        return "only says when the rows were collected"
    is_counter = is_numeric(values) and distinct > FEW_VALUES and _counts_rows(values, distinct)
    return "only tells the rows apart" if is_counter or _ID_NAME.fullmatch(name) else ""


def _counts_rows(column: pd.Series, distinct: int) -> bool:
    """A counter can have gaps or be shuffled, and still give the target away."""
    values = column.to_numpy()
    steps, is_unique = np.diff(values), distinct == len(values)
    is_sorted = len(values) >= 30 and ((steps > 0).all() or (steps < 0).all())
    is_dense = is_unique and len(values) >= 12 and np.ptp(values) < 1.25 * len(values)
    is_code = column.name == "Column 1" and distinct > 0.8 * len(values) and values.min() > 9999
    counts = (steps == 1).all() or is_sorted or is_dense or is_code
    return bool(counts and (values == values.round()).all())


def _outputs(names: list[str]) -> list[str]:
    """The columns named as outputs. Beside a plain x, a plain y may be a coordinate instead."""
    coordinates = names[:-1] if "x" in names or "X" in names else []
    outputs = filter(_OUTPUT_NAME.fullmatch, names)
    return [name for name in outputs if name not in ("y", "Y") or name not in coordinates]


def _likely_target(frame: pd.DataFrame, informative: list[str]) -> str:
    names, last = list(frame.columns), str(frame.columns[-1])
    # A target with one class is refused by name, rather than passed over for another column.
    usable = informative + [
        n for n in names if not is_numeric(frame[n]) and frame[n].nunique() == 1
    ]
    # Prices in rising order can pass for a counter, but a counter seldom comes last.
    if (
        is_numeric(frame[last])
        and frame[last].nunique() > FEW_VALUES
        and not _ID_NAME.fullmatch(last)
    ):
        usable.append(last)
    named = [name for name in names if _CLASS_NAME.fullmatch(name)][::-1] + _outputs(names)
    # A table that ends with names or remarks and has no id in front tends to lead with its target.
    others = [name for name in names[:1] if name in informative] + informative[::-1]
    return next(iter([name for name in (*named, last) if name in usable] + others), last)


def _is_class(column: pd.Series) -> bool:
    values = column.dropna()
    if not is_numeric(values) or values.nunique() == 2:
        return True
    counts = values.value_counts()
    is_balanced = values.min() == 0 and counts.min() >= max(0.8 * counts.max(), 4)  # as digits are
    most = MAX_CLASSES if is_balanced or _CODE_NAME.fullmatch(str(column.name)) else FEW_VALUES
    return len(counts) <= min(most, len(values) / 2) and bool((values % 1 == 0).all())


def _affordable(frame: pd.DataFrame, candidates: list[str], target: str) -> tuple[str, ...]:
    """The candidates that fit the node limit and between them leave half of the rows complete."""
    complete = frame[target].notna()
    enough = complete.sum() / 2
    chosen, nodes = set(), 0
    costs = {name: _node_count(frame[name]) for name in candidates}
    for name in sorted(costs, key=costs.__getitem__):
        left, cost = complete & frame[name].notna(), costs[name]
        if nodes + cost <= MAX_INPUT_NODES and left.sum() >= enough:
            chosen.add(name)
            complete, nodes = left, nodes + cost
    return tuple(name for name in candidates if name in chosen)
