"""Which exercises a page has, found by running it. Every count of marks starts from this."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from fnn.lab.exercises.kinds import Exercise
from fnn.ui import streamlit_internals
from fnn.ui.session import session


class Outline(NamedTuple):
    exercises: list[Exercise]
    is_whole: bool  # False if the page broke off at a mistake


def outline(file: Path) -> Outline:
    # A page may read a table beside it, so an edit to any file there counts.
    edited_at = max(
        beside.stat().st_mtime_ns for beside in file.parent.iterdir() if beside.is_file()
    )
    return _outline(file, edited_at)


@lru_cache(maxsize=256)
def _outline(file: Path, edited_at: int) -> Outline:
    def run_page() -> Outline:
        is_whole = True
        try:
            exec(
                compile(file.read_bytes(), file, "exec"),
                {"__name__": "__main__", "__file__": str(file)},
            )
        except Exception:  # that page reports it; the others must still open
            is_whole = False
        page = session().page
        return Outline(page.exercises if page else [], is_whole)

    return streamlit_internals.unseen(run_page)
