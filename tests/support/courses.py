"""The courses that tests run on."""

import shutil
from pathlib import Path

from fnn.ui.course import START_PAGE, page_files, page_name
from fnn.ui.outlines import outline

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = ROOT
RELEASED = ROOT / "tests" / "released_course"
REFERENCE = ROOT / "tests" / "reference"


def pages_of(course):
    return {page_name(file): file for file in page_files(course / START_PAGE)}


def exercises_of(course):
    return {name: outline(file).exercises for name, file in pages_of(course).items()}


def small_course(folder, **pages):
    """The released start page, AND and My Work; and more pages, from their source by name."""
    (folder / "pages").mkdir(parents=True, exist_ok=True)
    shutil.copytree(
        ROOT / ".streamlit", folder / ".streamlit", ignore=shutil.ignore_patterns("secrets*")
    )
    for part in (START_PAGE, "pages/01_AND.py", "pages/99_My_Work.py"):
        shutil.copyfile(RELEASED / part, folder / part)
    for name, body in pages.items():
        write_page(folder, name, body)
    return folder


def write_page(course, name, body):
    head = f"import streamlit as st\nfrom fnn.ui import lesson\nlesson.start({name!r})\n"
    (course / "pages" / f"50_{name}.py").write_text(head + body, encoding="utf-8")


def guides_view():
    """The view that docs/extending.md writes."""
    guide = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
    return guide[guide.index("# views/weight_sizes.py") :].partition("```")[0]
