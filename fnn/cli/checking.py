"""Runs a course's pages without a browser, to find their mistakes."""

import re
from collections.abc import Iterator
from pathlib import Path

from streamlit.testing.v1 import AppTest, element_tree

from fnn.cli.courses import PACKAGE
from fnn.core.checks import InputError
from fnn.lab.exercises.kinds import NumberToRead
from fnn.lab.runs.setups import Setup, staged
from fnn.lab.settings import Settings
from fnn.ui import session, streamlit_internals
from fnn.ui.session import Page

PATIENCE_SECONDS = 300


def faults(start_page: Path, file: Path) -> list[str]:
    try:
        compile(file.read_bytes().decode("utf-8-sig"), file.name, "exec")
    except UnicodeDecodeError:
        return ["It must be saved as UTF-8."]
    except SyntaxError as error:
        return [f"Line {error.lineno or 1} is not Python: {error.msg}."]
    with streamlit_internals.quiet_but_detailed():
        app = AppTest.from_file(str(start_page), default_timeout=PATIENCE_SECONDS)
        app.switch_page(str(file.relative_to(start_page.parent))).run()
        found = [_described(error, file) for error in app.exception]
        page: Page | None = (
            app.session_state[session.KEY].page if session.KEY in app.session_state else None
        )
        found += [page.mistake] if page and page.mistake else []
        if page and page.work and not found:
            found += _failures(page, page.work.defaults)
    return found


def _described(error: element_tree.Exception, file: Path) -> str:
    frames = re.findall(r'File "(.*)", line (\d+)', "\n".join(error.stack_trace))
    lines = [line for name, line in frames if Path(name).name == file.name]
    words = f"{error.message} ({error.proto.type.rpartition('.')[2]})"
    if (
        frames
        and (place := Path(frames[-1][0])).is_relative_to(PACKAGE)
        and place.name != file.name
    ):
        where = f"{place.relative_to(PACKAGE.parent).as_posix()}, line {frames[-1][1]}"
        words += f". This arose in {where}, and may be a bug in fnn itself."
    return f"Line {lines[-1]}: {words}" if lines else words


def _failures(page: Page, defaults: Settings) -> Iterator[str]:
    """What goes wrong only once a student presses a button, trains or types a number."""
    for setup in page.presets:
        try:
            staged(defaults, setup)
        except InputError as error:
            yield f"A setup cannot be used: {error}"
    for trial in page.trials:
        try:
            if shortfalls := trial.shortfalls():
                yield f"{trial.what} does not hold. It needs {'; '.join(shortfalls)}."
        except InputError as error:
            yield f"{trial.what} cannot be tried: {error}"
    for exercise in page.exercises:
        if isinstance(exercise, NumberToRead):
            # Its own setup, if it has one, may give it the layers that it measures.
            errors = [_measuring_error(exercise, defaults, setup) for setup in ({}, *page.presets)]
            if all(errors):
                yield f"The measure of “{exercise.text[:60]}” gives no number: {errors[0]}"


def _measuring_error(exercise: NumberToRead, defaults: Settings, setup: Setup) -> str:
    try:
        float(exercise.measure(staged(defaults, setup).at(1)))
    except Exception as error:  # it is the instructor's own code
        return f"{error} ({type(error).__name__})"
    return ""
