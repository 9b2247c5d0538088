"""What one student's session holds: their work, and what the present page has declared."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import streamlit as st

from fnn.lab.bench import Bench
from fnn.lab.exercises import Exercise, Trial
from fnn.lab.run import Run
from fnn.lab.setups import Setup
from fnn.lab.work import Work

Value = TypeVar("Value")


@dataclass
class Page:
    """Made afresh by each full run of a page. `fnn check` and `fnn grade` read it afterwards."""

    name: str
    file: Path
    is_set_up: bool = False
    drawn: Run | None = None  # once the figure is complete
    controls: tuple[str, ...] = ()
    exercises: list[Exercise] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    presets: list[Setup] = field(default_factory=list)


def kept(key: str, first: Value) -> Value:
    value: Value = st.session_state.setdefault(key, first)
    return value


def page_memory(key: str, first: Value) -> Value:
    return kept(f"{key} of {page().name}", first)


def work() -> Work:
    return kept("work", Work())


def page() -> Page:
    if "page" not in st.session_state:
        raise ValueError("Call lesson.start before anything else.")
    current: Page = st.session_state["page"]
    return current


def bench() -> Bench:
    if not page().is_set_up:
        raise ValueError("Call lesson.simulation or lesson.setup before this.")
    return work().benches[page().name]
