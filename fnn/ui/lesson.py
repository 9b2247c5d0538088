"""All that a lesson page calls. docs/instructors.md shows each in use."""

import inspect
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn, ParamSpec, TypeVar

import streamlit as st

from fnn.core.checks import check_choice
from fnn.data import sources
from fnn.data.sources import Table
from fnn.lab.run import Run
from fnn.ui import backprop, course, exercises, keeper, opening, scripts, server, state
from fnn.ui import closer_look as _closer_look
from fnn.ui import compare as _compare
from fnn.ui import controls as _controls
from fnn.ui import figure as _figure
from fnn.ui import many_starts as _many_starts
from fnn.ui import my_work as _my_work
from fnn.ui import own_table as _own_table
from fnn.ui import tiny_network as _tiny_network
from fnn.views.text import plain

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
        except ValueError as error:
            _fail(str(error))

    return call


def _fail(message: str) -> NoReturn:
    line = next(frame.lineno for frame in inspect.stack(0) if frame.filename != __file__)
    st.session_state["fault"] = fault = f"Line {line}: {message}"
    st.error(f"This lesson page has a mistake. {plain(fault)}")
    st.stop()


def __getattr__(name: str) -> Any:
    if name.startswith("_") or not st.runtime.exists():
        raise AttributeError(name)
    try:
        return check_choice(name, "A call to lesson", _CALLS)
    except ValueError as error:
        _fail(str(error))


def start(title: str) -> None:
    """Every page's first call: the title, the lesson list, and links to the pages either side."""
    file = Path(sys._getframe(1).f_code.co_filename)
    st.set_page_config(f"{title} · fnn", scripts.ICON, "wide")
    page = st.session_state["page"] = state.Page(course.page_name(file), file)
    server.warm_up()
    opening.arrive(page.name)
    st.html(scripts.style())
    keeper.keep_work()
    st.title(title, anchor=False)
    course.navigation()


@_public
def link(page: str, label: str) -> None:
    """A link to the page at this address, if the course has it."""
    for file in course.files():
        if course.page_name(file) == page:
            st.page_link(file, label=label, icon=":material/arrow_forward:", icon_position="right")


@_public
def simulation(controls: Sequence[str] = (), **settings: Any) -> Run:
    """The usual lesson: `setup`, then `figure`, then `closer_look`."""
    setup(**settings)
    run = figure(controls)
    closer_look()
    return run


@_public
def setup(**settings: Any) -> Run:
    """Give the page a run that opens on these settings. It draws nothing."""
    dataset = settings.get("dataset")
    if isinstance(dataset, Path) or (isinstance(dataset, str) and "." in dataset):
        settings["dataset"] = table(dataset)
    return opening.open_bench(settings).run


@_public
def figure(controls: Sequence[str] = ()) -> Run:
    """The graph, curves and map, with Start, Stop and the named controls in the sidebar."""
    bench = state.bench()
    state.page().controls = _controls.checked(controls)
    _controls.sidebar(bench, state.page().controls)
    _figure.figure(bench)
    return bench.run


@_public
def closer_look() -> None:
    """Panels that open on request: a worked step, test results, the numbers, and downloads."""
    _closer_look.closer_look(state.bench())


@_public
def test_results() -> None:
    """The score of always guessing, and the confusion table or predicted against actual."""
    with st.container(key="at-rest-results"):
        _closer_look.test_results(state.bench().run)


@_public
def compare() -> None:
    """Pin the run, and set the next one beside it."""
    with st.container():
        _compare.compare(state.bench())


@_public
def many_starts(starts: int = 50, vary: str = "nothing") -> None:
    """Train the figure's settings from many seeds."""
    _many_starts.many_starts(state.bench(), starts, vary)


@_public
def walk_through() -> Run:
    """One step of backprop, phase by phase. It takes the place of `figure`."""
    backprop.walk_through(state.bench())
    _figure.finish(state.bench())
    return state.bench().run


@_public
def table(
    file: str | Path,
    target: str | None = None,
    inputs: Sequence[str] = (),
    classify: bool | None = None,
) -> Table:
    """A data set from a table beside the page. What is left out is worked out from the table."""
    return _own_table.lesson_table(
        state.page().file.parent / file, (target, tuple(inputs), classify)
    )[2]


@_public
def own_table(
    example: str | Path,
    target: str | None = None,
    inputs: Sequence[str] = (),
    classify: bool | None = None,
) -> None:
    """Let the student upload a table, or choose other columns of the example."""
    file = state.page().file.parent / example
    _own_table.own_table(state.bench(), file, (target, tuple(inputs), classify))


truth_table = _public(sources.truth_table)
tiny_network = _public(_tiny_network.tiny_network)
source_code = _public(backprop.source_code)
my_work = _public(_my_work.my_work)
preset = _public(exercises.preset)
claim = _public(exercises.claim)
prediction = _public(exercises.prediction)
question = _public(exercises.question)
number = _public(exercises.number)
challenge = _public(exercises.challenge)
written = _public(exercises.written)
