"""The course's pages, as the list in the sidebar and as links to the previous and next."""

import ast
import re
from functools import lru_cache
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from fnn.lab.exercises import KINDS
from fnn.ui import state
from fnn.views.text import plain

START_PAGE = "streamlit_app.py"


def _parts(file: Path) -> tuple[float, str]:
    """The number and the address of a page, read from its file's name as Streamlit reads them."""
    number, name = re.findall(r"(\d*)[_ -]*(.*)", file.stem)[0]
    return float(number or "inf"), re.sub(r"[_ ]+", "_", name) or number


def page_name(file: Path) -> str:
    return "Start" if file.name == START_PAGE else _parts(file)[1]


def page_files(start_page: Path) -> list[Path]:
    lessons = (start_page.parent / "pages").glob("*.py")
    return [
        start_page,
        *sorted((f for f in lessons if not f.name.startswith((".", "__init__"))), key=_parts),
    ]


def title(name: str) -> str:
    return "Introduction" if name == "Start" else plain(name.replace("_", " "))


@lru_cache(maxsize=256)
def _exercise_count(file: Path, edited_at: float) -> int:
    try:
        calls = [
            node.func
            for node in ast.walk(ast.parse(file.read_bytes()))
            if isinstance(node, ast.Call)
        ]
    except SyntaxError:
        return 0  # that page reports it; the others must still open
    return sum(ast.unparse(call) in {f"lesson.{kind}" for kind in KINDS} for call in calls)


def files() -> list[Path]:
    context = get_script_run_ctx()
    pages = page_files(Path(context.main_script_path).resolve()) if context else []
    return pages if len(pages) > 1 else []  # a page that is run by itself has nowhere to link to


def progress(file: Path) -> tuple[int, int]:
    """How many of a page's exercises are done, and how many it has."""
    total = _exercise_count(file, file.stat().st_mtime)
    answers = state.work().answers.get(page_name(file), {})
    return min(sum(answer.done for answer in answers.values()), total), total


def navigation() -> None:
    pages = files()
    with st.sidebar.container(key="lessons"):
        for file in pages:
            done, total = progress(file)
            badge = "" if not done else " ✓" if done == total else f" :small[{done}/{total}]"
            st.page_link(file, label=title(page_name(file)) + badge, width="stretch")

    # Written first, because a page has no closing call; the style sheet moves it to the end.
    with st.container(key="onward", horizontal=True, horizontal_alignment="distribute"):
        names = [page_name(file) for file in pages]
        here = names.index(state.page().name) if state.page().name in names else -1
        if here > 0:
            st.page_link(
                pages[here - 1],
                label=f"Previous: {title(names[here - 1])}",
                icon=":material/arrow_back:",
            )
        if 0 <= here < len(pages) - 1:
            label, arrow = f"Next: {title(names[here + 1])}", ":material/arrow_forward:"
            st.page_link(pages[here + 1], label=label, icon=arrow, icon_position="right")
