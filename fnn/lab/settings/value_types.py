"""The types of value that a setting can take: how each is checked, and written in a link."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fnn.core.checks import InputError, check_choice, check_number, check_whole
from fnn.data.sources import Table


@dataclass(frozen=True)
class Whole:
    low: int
    high: int
    step: int = 1

    def check(self, value: object, name: str) -> int:
        return check_whole(value, name, self.low, self.high)

    def describe(self) -> str:
        return f"{self.low:,} to {self.high:,}"


@dataclass(frozen=True)
class Number:
    """Any number between the first and last of `stops`, which are what its slider offers."""

    stops: tuple[float, ...]
    beyond: str | None = None  # a word for "more than any"

    def check(self, value: object, name: str) -> float | str:
        if self.beyond and value == self.beyond:
            return self.beyond
        name = f"{name}, unless it is {self.beyond!r}," if self.beyond else name
        return check_number(value, name, self.stops[0], self.stops[-1])

    def describe(self) -> str:
        span = f"{self.stops[0]:g} to {self.stops[-1]:g}"
        return f"{span}, or {self.beyond}" if self.beyond else span


@dataclass(frozen=True)
class OneOf:
    labels: Mapping[str, str]
    takes_tables: bool = False

    def check(self, value: object, name: str) -> str | Table:
        if self.takes_tables and isinstance(value, Table):
            return value
        return check_choice(value.lower() if isinstance(value, str) else value, name, self.labels)

    def describe(self) -> str:
        names = ", ".join(self.labels)
        return f"{names}, or a table" if self.takes_tables else names


@dataclass(frozen=True)
class Switch:
    def check(self, value: object, name: str) -> bool:
        if value not in (True, False):
            raise InputError(f"{name} must be true or false, not {value!r:.40}.")
        return bool(value)

    def describe(self) -> str:
        return "true or false"


@dataclass(frozen=True)
class Several:
    item: "ValueType"
    most: int

    def check(self, value: object, name: str) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or len(value) > self.most:
            raise InputError(f"{name} must be a list of up to {self.most}, not {value!r:.40}.")
        return tuple(self.item.check(item, f"Each of {name}") for item in value)

    def describe(self) -> str:
        return f"a list of up to {self.most}: {self.item.describe()}"


@dataclass(frozen=True)
class Parts:
    parts: Mapping[str, "ValueType"]

    def check(self, value: object, name: str) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or len(value) != len(self.parts):
            raise InputError(f"{name} must be {self.describe()}, not {value!r:.40}.")
        parts = zip(self.parts.items(), value, strict=True)
        return tuple(
            value_type.check(item, f"{name}: {part}") for (part, value_type), item in parts
        )

    def describe(self) -> str:
        return f"[{', '.join(self.parts)}]"


ValueType = Whole | Number | OneOf | Switch | Several | Parts
LAYER_SIZE = Whole(1, 32)


def to_text(value: object) -> str:
    if isinstance(value, tuple) and not any(isinstance(item, tuple) for item in value):
        return ",".join(map(to_text, value)) or "none"
    if isinstance(value, str):
        return value
    return json.dumps(value, separators=(",", ":")).removesuffix(".0")


def from_text(value_type: ValueType, text: str) -> object:
    """The value that `text` spells, yet to be checked."""
    text = text.strip().lower()
    if isinstance(value_type, Several) and not text.startswith("["):
        empty = text in ("", "none") or (text == "0" and value_type.item == LAYER_SIZE)
        return [] if empty else [from_text(value_type.item, item) for item in text.split(",")]
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
