"""All that a lesson page calls. docs/instructors.md shows each in use."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn, ParamSpec, TypeVar

import streamlit as st

from fnn.core.checks import InputError, check_choice, check_whole
from fnn.data import sources
from fnn.data.pictures import from_sheet
from fnn.data.sources import Table
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import checked_setup, lesson_defaults
from fnn.ui import course, opening, scripts, server
from fnn.ui.figure import controls as _controls
from fnn.ui.figure import layout
from fnn.ui.panels import backprop, claims, exercises, numbers, scores
from fnn.ui.panels import closer_look as _closer_look
from fnn.ui.panels import compare as _compare
from fnn.ui.panels import glossary as _glossary
from fnn.ui.panels import many_starts as _many_starts
from fnn.ui.panels import mistakes as _mistakes
from fnn.ui.panels import my_work as _my_work
from fnn.ui.panels import new_rows as _new_rows
from fnn.ui.panels import own_table as _own_table
from fnn.ui.panels import showreel as _showreel
from fnn.ui.panels import source_code as _source_code
from fnn.ui.panels import tiny_network as _tiny_network
from fnn.ui.parts import part
from fnn.ui.session import Page, page_work, session
from fnn.ui.session import page as _page
from fnn.ui.storage import status
from fnn.ui.storage.sync import keep_in_step
from fnn.ui.watched_run import watched
from fnn.views.text import escape_markdown

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
PENGUINS = _own_table.PENGUINS
_CALLS = ["start"]


def _public(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Turn a page's mistake into a message, because Community Cloud hides tracebacks."""
    signature = inspect.signature(function)
    _CALLS.append(function.__name__)

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            signature.bind(*args, **kwargs)
        except TypeError as error:
            takes = ", ".join(signature.parameters) or "nothing"
            _fail(f"lesson.{function.__name__}: {error}. It takes: {takes}.")
        try:
            return function(*args, **kwargs)
        except InputError as error:
            _fail(str(error))

    return call


def _fail(message: str) -> NoReturn:
    caller = next(frame for frame in inspect.stack(0) if frame.filename != __file__)
    page = session().page = session().page or Page("", Path(caller.filename))
    page.mistake = f"Line {caller.lineno}: {message}"
    st.error(f"This lesson page has a mistake. {escape_markdown(page.mistake)}")
    st.stop()
    raise RuntimeError(page.mistake)  # with no browser, `st.stop` does nothing


@contextmanager
def _drawing() -> Iterator[None]:
    """The page's arguments have been checked, so whatever is refused from here on is our bug."""
    try:
        yield
    except InputError as error:
        raise RuntimeError(f"fnn could not draw this run. {error}") from error


def __getattr__(name: str) -> Any:
    if name.startswith("_") or not st.runtime.exists():
        raise AttributeError(name)
    try:
        return check_choice(name, "A call to lesson", _CALLS)
    except InputError as error:
        _fail(str(error))


def start(title: str) -> None:
    """Every page's first call: the title, the lesson list, and links to the pages either side."""
    file = Path(sys._getframe(1).f_code.co_filename)
    st.set_page_config(f"{title} · fnn", scripts.ICON, "wide")
    session().open_page(course.page_name(file), file)
    server.warm_up()
    scripts.load()
    keep_in_step()
    with st.container(key="masthead", horizontal=True, vertical_alignment="center"):
        st.title(title, anchor=False)
        status.beside_title()
    status.warnings()
    try:
        course.navigation()
    except InputError as error:
        _fail(str(error))


@_public
def link(page: str, label: str) -> None:
    """A link to the page at this address, if the course has it."""
    course.link_to(page, label)


@_public
def simulation(
    controls: Sequence[str] = (), views: Sequence[str] = layout.USUAL_VIEWS, **settings: Any
) -> Run:
    """The usual lesson: `setup`, then `figure`, then `closer_look`."""
    setup(**settings)
    run = figure(controls, views)
    closer_look()
    return run


@_public
def setup(**settings: Any) -> Run:
    """Give the page a run that opens on these settings. It draws nothing."""
    dataset = settings.get("dataset")
    if isinstance(dataset, Path) or (isinstance(dataset, str) and "." in dataset):
        settings["dataset"] = table(dataset)
    return watched(opening.open_run(checked_setup(settings)))


@_public
def figure(controls: Sequence[str] = (), views: Sequence[str] = layout.USUAL_VIEWS) -> Run:
    """The named views, live, with Start, Stop and the named controls in the sidebar."""
    work = page_work()
    _page().controls = _controls.checked(controls)
    chosen = layout.chosen_views(work, views)
    with _drawing():
        layout.figure(work, chosen)
    return watched(work)


@_public
def closer_look() -> None:
    """Panels that open on request: a worked step, test results, the numbers, and downloads."""
    work = page_work()
    with _drawing():
        _closer_look.closer_look(work)


@_public
def test_results() -> None:
    """The test score beside guessing and a linear model, the mistakes, and what matters most."""
    work = page_work()
    with _drawing(), st.container(key="at-rest-results"):
        key = f"results-{len(_page().parts)}"
        part(key, lambda: scores.test_results(work, key), lambda: work.run)


@_public
def new_rows() -> None:
    """Ask the network about a row typed into a form, or about a file of rows."""
    work = page_work()
    with _drawing():
        _new_rows.new_rows(work)


@_public
def mistakes() -> None:
    """A gallery of the test pictures that the network gets wrong. Each opens in the figure."""
    _mistakes.mistakes(page_work())


@_public
def pictures(file: str | Path, side: int, classes: Sequence[str]) -> Table:
    """A data set from a sheet of square grey tiles beside the page, in order of class."""
    path = _page().file.parent / file
    edited_at = path.stat().st_mtime_ns if path.is_file() else 0
    return from_sheet(path.name, path, side, tuple(map(str, classes)), edited_at)


@_public
def compare() -> None:
    """Pin the run, and set the next one beside it."""
    work = page_work()
    with _drawing():
        _compare.compare(work)


@_public
def many_starts(starts: int = 50, vary: str = "nothing") -> None:
    """Train the figure's settings from many seeds."""
    _many_starts.many_starts(page_work(), starts, vary)


@_public
def example(label: str, note: str = "", decimals: int = 4, **setup: Any) -> backprop.Example:
    """A setup for `walk_through`, with a note to show under it and the decimals of its sums."""
    _page().presets.append(checked_setup(setup))
    return backprop.Example(label, note, check_whole(decimals, "decimals", 1, 12), setup)


@_public
def walk_through(examples: Sequence[backprop.Example] = ()) -> Run:
    """One step of backprop, phase by phase. It takes the place of `figure`."""
    work = page_work()
    if not isinstance(examples, list | tuple) or not all(
        isinstance(e, backprop.Example) for e in examples
    ):
        raise InputError("examples must be a list of what lesson.example returns.")
    for each in examples:
        claims.settings_for(each.setup)
    with _drawing():
        backprop.walk_through(work, examples)
    return watched(work)


@_public
def table(
    file: str | Path,
    target: str | None = None,
    inputs: Sequence[str] = (),
    classify: bool | None = None,
) -> Table:
    """A data set from a table beside the page. What is left out is worked out from the table."""
    return _own_table.lesson_table(_page().file.parent / file, (target, tuple(inputs), classify))[1]


@_public
def own_table(
    example: str | Path,
    target: str | None = None,
    inputs: Sequence[str] = (),
    classify: bool | None = None,
) -> None:
    """Let the student upload a table, or choose other columns of the example."""
    file = _page().file.parent / example
    _own_table.own_table(page_work(), file, (target, tuple(inputs), classify))


@_public
def showreel(**settings: Any) -> None:
    """A network that learns over and over, at no cost to the server. It has no controls."""
    _showreel.showreel(lesson_defaults(checked_setup(settings)))


words = _public(_glossary.words)
glossary = _public(_glossary.glossary)
contents = _public(course.contents)
truth_table = _public(sources.truth_table)
tiny_network = _public(_tiny_network.tiny_network)
source_code = _public(_source_code.source_code)
my_work = _public(_my_work.my_work)
preset = _public(claims.preset)
claim = _public(claims.claim)
prediction = _public(exercises.prediction)
question = _public(exercises.question)
number = _public(numbers.number)
challenge = _public(exercises.challenge)
written = _public(exercises.written)
