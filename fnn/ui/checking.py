"""Runs a course's pages without a browser, to find their mistakes and their exercises."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from streamlit.testing.v1 import AppTest, element_tree
from streamlit.testing.v1.util import patch_config_options

from fnn.lab.exercises import Exercise
from fnn.lab.settings import Settings
from fnn.lab.setups import Setup, staged
from fnn.ui.course import page_files, page_name
from fnn.ui.state import Page

PATIENCE_SECONDS = 300


class Visited(NamedTuple):
    name: str
    file: Path
    exercises: list[Exercise]
    faults: list[str]


def visit_all(start_page: Path, *, try_claims: bool) -> Iterator[Visited]:
    for file in page_files(start_page):
        yield visit(start_page, file, try_claims=try_claims)


def visit(start_page: Path, file: Path, *, try_claims: bool) -> Visited:
    name = page_name(file)
    try:
        compile(file.read_bytes().decode("utf-8-sig"), file.name, "exec")
    except UnicodeDecodeError:
        return Visited(name, file, [], ["It must be saved as UTF-8."])
    except SyntaxError as error:
        return Visited(name, file, [], [f"Line {error.lineno or 1} is not Python: {error.msg}."])
    with _as_a_check():
        app = AppTest.from_file(str(start_page), default_timeout=PATIENCE_SECONDS)
        app.switch_page(str(file.relative_to(start_page.parent))).run()
        faults = [_described(error, file) for error in app.exception]
        faults += filter(None, [app.session_state.get("fault")])
        page: Page = app.session_state.get("page") or Page(name, file)
        if try_claims and page.is_set_up and not faults:
            faults += _failures(page, app.session_state["work"].benches[page.name].defaults)
    return Visited(name, file, page.exercises, faults)


@contextmanager
def _as_a_check() -> Iterator[None]:
    """Errors keep their details whatever the course's settings say, and nothing is logged."""
    options = {
        "client.showErrorDetails": "full",
        "runner.magicEnabled": False,
        "logger.enableRich": False,
    }
    logging.disable()
    try:
        with patch_config_options(options):
            yield
    finally:
        logging.disable(logging.NOTSET)


def _described(error: element_tree.Exception, file: Path) -> str:
    lines = re.findall(rf'{re.escape(file.name)}", line (\d+)', "\n".join(error.stack_trace))
    kind = error.proto.type.rpartition(".")[2]
    words = f"{error.message} ({kind})"
    return f"Line {lines[-1]}: {words}" if lines else words


def _failures(page: Page, defaults: Settings) -> Iterator[str]:
    """What goes wrong only once a student presses a button, trains or types a number."""
    for setup in page.presets:
        try:
            staged(defaults, setup)
        except ValueError as error:
            yield f"A setup cannot be used: {error}"
    for trial in page.trials:
        try:
            if shortfalls := trial.shortfalls():
                yield f"{trial.what} does not hold. It needs {'; '.join(shortfalls)}."
        except ValueError as error:
            yield f"{trial.what} cannot be tried: {error}"
    for exercise in page.exercises:
        if exercise.measure:
            # Its own setup, if it has one, may give it the layers that it measures.
            errors = [_measuring_error(exercise, defaults, setup) for setup in ({}, *page.presets)]
            if all(errors):
                yield f"The measure of “{exercise.text[:60]}” gives no number: {errors[0]}"


def _measuring_error(exercise: Exercise, defaults: Settings, setup: Setup) -> str:
    assert exercise.measure
    try:
        float(exercise.measure(staged(defaults, setup).at(1)))
    except Exception as error:  # it is the instructor's own code
        return f"{error} ({type(error).__name__})"
    return ""
