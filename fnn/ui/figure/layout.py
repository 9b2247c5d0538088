"""The figure: the readout, the views, and the controls that go with them."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from fnn.core.checks import InputError
from fnn.lab.work.page_work import PageWork
from fnn.ui import course
from fnn.ui.figure import controls, handles, inspector, pad, presenting, weights
from fnn.ui.figure.player import Player
from fnn.ui.parts import page_shows, part
from fnn.ui.session import page
from fnn.ui.storage.sync import sync
from fnn.ui.undo_buttons import undo_buttons
from fnn.ui.widgets import mirror, style
from fnn.views import readout, results
from fnn.views.marks import Mark
from fnn.views.scene import Scene
from fnn.views.view import View, view_named

USUAL_VIEWS = ("graph", "map", "curves")
HANDLES = {
    "graph": handles.above_graph,
    "map": handles.above_map,
    "roc": handles.above_roc,
    "answer": pad.above_answer,
}


def chosen_views(work: PageWork, names: Sequence[str]) -> dict[str, View]:
    if not isinstance(names, list | tuple) or not names:
        raise InputError(f"views must be a list, such as {list(USUAL_VIEWS)}, not {names!r:.40}.")

    def swapped(name: str) -> str:
        """For the view that suits the run better."""
        settings = work.run.settings
        if name == "map" and settings.surface:
            name = "surface"
        elif name in ("map", "hidden_space"):
            is_asked = settings.hidden_space or name == "hidden_space"
            name = "hidden_space" if is_asked and settings.applies("hidden_space") else "map"
        if name == "surface" and len(work.run.first.links) == 1:
            return "slope"
        return "fit" if name == "map" and settings.is_curve else name

    def chosen() -> list[str]:
        return [swapped(name) for name in names]

    page_shows(lambda: (chosen(), work.run.problem.source.picture_side))
    return {name: view_named(name, course.folder()) for name in chosen()}


def figure(work: PageWork, views: dict[str, View]) -> None:
    """The views fill two columns in turn."""
    exposed = page().controls

    def fields(scene: Scene) -> list[Mark]:
        typed = weights.marks(scene) if "weights" in exposed else []
        return [*readout.marks(scene), *results.truth_marks(scene), *pad.marks(scene), *typed]

    player = page().player = Player(work, views, fields)
    if not (is_presenting := presenting.is_presenting()):
        controls.sidebar(work, exposed)
    with st.container(key="figure"):
        part(
            "transport-main",
            partial(controls.transport, work, "main"),
            partial(controls.reset_help, work),
        )
        with st.container(
            key="headline", horizontal=True, vertical_alignment="center", gap="xsmall"
        ):
            with st.container(width="content"):
                part(
                    "readout",
                    partial(_readout, work),
                    lambda: list(readout.readout(work.run, 0, work.run.scores)),
                )
            with st.container(key="speech"):
                player.loop()
            undo_buttons()
            presenting.switch()
        left, right = columns = st.container(key="views").columns([11, 9], gap="medium")
        for place, name in enumerate(views):
            with columns[place % 2]:
                with st.container(key=f"view-{name}"):
                    if name in HANDLES:
                        HANDLES[name](work, exposed)
                    with st.container(key=name):
                        player.draw(name)
                if name == "answer" and work.run.problem.source.picture_side:
                    part(
                        "picker",
                        partial(pad.picker, work),
                        lambda: (work.selection.row, work.run.problem, work.run.settings),
                    )
                if place == 0 and "weights" in exposed:
                    weights.editor(work)
        player.send_still()
        part("view-sizes", lambda: style(*_sizes(player.aspects())), player.aspects)
        with left.container(key="at-rest-rewind"):
            part("rewind", partial(_rewinder, work), lambda: (work.run.epoch, work.run.furthest))
        with right:
            if not work.run.problem.source.picture_side:
                inspector.inspector(work, exposed, views)
        if is_presenting:
            presenting.few_controls(work, exposed)
        st.html('<span id="fnn-announcement" class="fnn-unseen" role="status"></span>')
    sync("storage-after-figure")


def _sizes(aspects: dict[str, float]) -> list[str]:
    """With these, the style sheet makes each column's views as large as the window allows."""
    names = list(aspects)
    return [
        f".st-key-view-{name} {{ --aspect: {aspects[name]:.3f}; --column: {height:.3f} }}"
        for column in (names[::2], names[1::2])
        for height in [sum(1 / aspects[name] for name in column)]
        for name in column
    ]


def _readout(work: PageWork) -> None:
    st.html(readout.html(work.run) + '<span id="fnn-status"></span>', width="content")


def _rewinder(work: PageWork) -> None:
    run = work.run
    st.slider(
        run.settings.worded("Rewind to epoch"),
        0,
        max(run.furthest, 1),
        help="Or click the curves. Start carries on from where you choose.",
        **mirror("rewind", run.epoch, work.playback.rewind),
    )
