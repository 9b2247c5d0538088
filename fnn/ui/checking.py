"""Runs a course's pages without a browser, to find their mistakes and their exercises."""

from pathlib import Path
from typing import NamedTuple

from streamlit.testing.v1 import AppTest

from fnn.lab.exercises import Exercise
from fnn.lab.setups import staged
from fnn.ui.course import page_files, page_name
from fnn.ui.state import Page


class Visited(NamedTuple):
    name: str
    file: Path
    exercises: list[Exercise]
    faults: list[str]


def visit_all(start_page: Path, *, try_claims: bool) -> list[Visited]:
    return [_visit(start_page, file, try_claims) for file in page_files(start_page)]


def _visit(start_page: Path, file: Path, try_claims: bool) -> Visited:
    name = page_name(file)
    try:
        compile(file.read_bytes(), file.name, "exec")
    except SyntaxError as error:
        return Visited(name, file, [], [f"Line {error.lineno} is not valid Python: {error.msg}."])
    app = AppTest.from_file(str(start_page), default_timeout=300)
    app.switch_page(str(file.relative_to(start_page.parent))).run()
    faults = [f"It stops with {error.proto.type}: {error.message}" for error in app.exception]
    page: Page | None = app.session_state.get("page")
    if page is None:
        return Visited(name, file, [], faults or [plain_error.value for plain_error in app.error])
    if page.fault:
        faults.append(page.fault)
    if try_claims and not faults and page.is_set_up:
        defaults = app.session_state["work"].benches[page.name].defaults
        for setup in page.presets:
            try:
                staged(defaults, setup)
            except ValueError as error:
                faults.append(f"A setup cannot be used: {error}")
        for trial in page.trials:
            try:
                if shortfalls := trial.shortfalls():
                    faults.append(f"{trial.what} does not hold. It needs {'; '.join(shortfalls)}.")
            except ValueError as error:
                faults.append(f"{trial.what} cannot be tried: {error}")
    return Visited(name, file, page.exercises, faults)
