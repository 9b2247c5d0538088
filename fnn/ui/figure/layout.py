"""The figure: the readout, the views, and the controls that go with them."""

from collections.abc import Sequence

import streamlit as st

from fnn.core.checks import InputError
from fnn.lab.work.page_work import PageWork
from fnn.ui import course
from fnn.ui.figure import controls, inspector, weights
from fnn.ui.figure.player import Player
from fnn.ui.session import page
from fnn.ui.storage.sync import sync
from fnn.ui.undo_buttons import undo_buttons
from fnn.ui.widgets import mirror
from fnn.views import readout
from fnn.views.marks import Mark
from fnn.views.scene import Scene
from fnn.views.view import View, view_named

USUAL_VIEWS = ("graph", "map", "curves")


def chosen_views(work: PageWork, names: Sequence[str]) -> dict[str, View]:
    if not isinstance(names, list | tuple) or not names:
        raise InputError(f"views must be a list, such as {list(USUAL_VIEWS)}, not {names!r:.40}.")
    settings = work.run.settings
    swaps = {"map": "hidden_space"} if settings.hidden_space else {}
    if not settings.applies("hidden_space"):
        swaps = {"hidden_space": "map"}
    shown = [swaps.get(name, name) if isinstance(name, str) else name for name in names]
    return {name: view_named(name, course.folder()) for name in shown}


def figure(work: PageWork, views: dict[str, View]) -> None:
    """The views fill two columns in turn."""
    exposed = page().controls

    def fields(scene: Scene) -> list[Mark]:
        return [*readout.marks(scene), *(weights.marks(scene) if "weights" in exposed else [])]

    player = page().player = Player(work, views, fields)
    controls.sidebar(work, player, exposed)
    with st.container(key="figure"):
        controls.transport(work, player, "main")
        with st.container(
            key="headline", horizontal=True, vertical_alignment="center", gap="xsmall"
        ):
            st.html(readout.html(work.run) + '<span id="fnn-status"></span>', width="content")
            with st.container(key="speech"):
                player.loop()
            undo_buttons()
        left, right = columns = st.container(key="views").columns([11, 9], gap="medium")
        for place, name in enumerate(views):
            with columns[place % 2]:
                player.draw(name)
                if place == 0 and "weights" in exposed:
                    weights.editor(work)
        player.send_still()
        with left.container(key="at-rest-rewind"):
            _rewinder(work)
        with right:
            inspector.inspector(work, exposed, views)
        st.html('<span id="fnn-announcement" class="fnn-unseen" role="status"></span>')
    sync("storage-after-figure")
    player.is_complete = True


def _rewinder(work: PageWork) -> None:
    run = work.run
    st.slider(
        "Rewind to epoch",
        0,
        max(run.furthest, 1),
        help="Or click the curves. Start carries on from the epoch that you choose.",
        **mirror("rewind", run.epoch, work.playback.rewind),
    )
