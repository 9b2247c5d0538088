"""The course's pages, as the list in the sidebar and as links to the previous and next."""

from collections import defaultdict
from functools import lru_cache
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
import streamlit as st

from fnn.core.checks import InputError
from fnn.lab.saving.schema import Answer
from fnn.lab.work.marks import Mark
from fnn.ui import streamlit_internals
from fnn.ui.outlines import outline
from fnn.ui.parts import part
from fnn.ui.session import page, session
from fnn.views.text import escape_markdown, table

START_PAGE, MY_WORK = "streamlit_app.py", "My_Work"


def page_name(file: Path) -> str:
    return "Start" if file.name == START_PAGE else streamlit_internals.number_and_address(file)[1]


def page_files(start_page: Path) -> list[Path]:
    lessons = (start_page.parent / "pages").glob("*.py")
    visible = (file for file in lessons if not file.name.startswith((".", "__init__")))
    return [start_page, *sorted(visible, key=streamlit_internals.number_and_address)]


def files() -> dict[str, Path]:
    """By address. A page that is run by itself has nowhere to link to."""
    start_page = streamlit_internals.start_page()
    pages = page_files(start_page) if start_page else []
    return {page_name(file): file for file in pages} if len(pages) > 1 else {}


def folder() -> Path:
    beside = page().file.parent
    return beside.parent if beside.name == "pages" else beside


def address() -> str:
    """Of this page, with no parameters."""
    name = page().name
    return f"{streamlit_internals.app_address([name, *files()])}/{quote(name) * (name != 'Start')}"


def title(name: str) -> str:
    return "Introduction" if name == "Start" else escape_markdown(name.replace("_", " "))


def parts(pages: dict[str, Path]) -> dict[str, dict[str, str]]:
    """By heading, each lesson with its line from `pages/parts.toml`."""
    listed = settings_file("parts.toml", dict[str, dict[str, str]])
    heading, found = "", defaultdict[str, dict[str, str]](dict)
    for name in pages:
        heading = next((each for each, lessons in listed.items() if name in lessons), heading)
        found[heading][name] = listed.get(heading, {}).get(name, "")
    return found


def settings_file(name: str, form: Any) -> dict[str, Any]:
    """A TOML file beside the lessons, or nothing if the course has none."""
    file = folder() / "pages" / name
    return _decoded(file, file.stat().st_mtime_ns, form) if file.is_file() else {}


@lru_cache(maxsize=8)
def _decoded(file: Path, edited_at: int, form: Any) -> dict[str, Any]:
    try:
        return dict(msgspec.toml.decode(file.read_text("utf-8-sig"), type=form))
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"pages/{file.name} cannot be read: {error}.") from None


def contents() -> None:
    """The course at a glance: each part with its lessons, and how far the student has got."""
    pages = {name: file for name, file in files().items() if name != "Start"}
    badges = _progress(pages)
    with st.container(key="contents", horizontal=True):
        for heading, lessons in parts(pages).items():
            with st.container(border=True, gap="xxsmall"):
                st.markdown(f"**{escape_markdown(heading or 'Lessons')}**")
                for name, line in lessons.items():
                    label = f"**{title(name)}**{badges.get(name, '')} {escape_markdown(line)}"
                    st.page_link(pages[name], label=label)


def marks(name: str, file: Path) -> list[Mark]:
    return [session().work.mark(name, exercise) for exercise in outline(file).exercises]


def left_over(name: str, file: Path | None) -> list[Answer]:
    exercises, is_whole = outline(file) if file else ([], True)
    return session().work.left_over(name, exercises) if is_whole else []


def _progress(pages: dict[str, Path]) -> dict[str, str]:
    badges = {}
    for name in {name for name, _ in session().work.answers} & pages.keys():
        found = marks(name, pages[name])
        if done := sum(mark.done for mark in found):
            badges[name] = " ✓" if done == len(found) else f" :small[{done}/{len(found)}]"
    return badges


def navigation() -> None:
    pages, here, answers = files(), page().name, session().work.answers

    def lesson_list() -> None:
        badges = _progress(pages)
        with st.container(key="lessons", horizontal=True, gap=None):
            for heading, lessons in parts(pages).items():
                if heading:
                    st.html(f'<div class="fnn-part">{escape(heading)}</div>')
                for name in lessons:
                    st.page_link(pages[name], label=title(name) + badges.get(name, ""))

    with st.sidebar:
        part(
            "lessons", lesson_list, lambda: [place for place, each in answers.items() if each.done]
        )

    # Written first, because a page has no closing call; the style sheet moves it to the end.
    with st.container(key="onward"):
        is_answered = here in pages and any(name == here for name, _ in answers)
        if is_answered and (old := left_over(here, pages[here])):
            rows = [[escape_markdown(each.text), escape_markdown(each.response)] for each in old]
            with st.expander("Your answers to exercises that have changed or gone", key="answers"):
                st.markdown(table(["Exercise as it was", "Your answer"], rows))
        names = list(pages)
        place = names.index(here) if here in pages else -1
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            if place > 0:
                before = names[place - 1]
                st.page_link(
                    pages[before], label=f"Previous: {title(before)}", icon=":material/arrow_back:"
                )
            if 0 <= place < len(names) - 1:
                link_to(names[place + 1], f"Next: {title(names[place + 1])}")


def link_to(name: str, label: str) -> None:
    if file := files().get(name):
        st.page_link(file, label=label, icon=":material/arrow_forward:", icon_position="right")
