"""A network that learns by itself. It is worked out once, and every visitor gets the same copy."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import streamlit as st

from fnn.lab.runs.history import Snapshots
from fnn.lab.runs.run import Run
from fnn.lab.settings import Settings
from fnn.lab.work.work import Work
from fnn.ui import scripts, server
from fnn.ui.widgets import drawing
from fnn.views import messages, readout
from fnn.views.charts import Spec
from fnn.views.composer import Composer
from fnn.views.live import graph
from fnn.views.live import map as map_view
from fnn.views.scene import Scene
from fnn.views.view import View

FRAMES = 70


class _Show(NamedTuple):
    readout: str
    graph: str
    map: Spec
    message: bytes


@lru_cache(maxsize=8)
def _show(settings: Settings) -> _Show:
    first = Run.begin(settings)
    epochs = np.unique((np.linspace(0, 1, FRAMES) ** 1.5 * settings.epochs).round().astype(int))
    last, snapshots = first.through(epochs[1:])
    views: dict[str, View] = {"graph": graph.VIEW, "map": map_view.VIEW}
    composer = Composer(Work().page("", last), views, readout.marks)
    scene = Scene.at_rest(first)
    frames = composer.timeline(Snapshots.end_to_end([first.snapshot, snapshots]), 0)
    message = scripts.encoded(
        "showreel", messages.Showreel(composer.still(scene, "", None, 0), frames)
    )
    return _Show(
        readout.html(first), graph.still(scene).source, map_view.VIEW.still(scene), message
    )


def showreel(settings: Settings) -> None:
    server.wait_for_core(training=True)
    show = _show(settings)
    with st.container(key="showreel"):
        left, right = st.columns([3, 2], gap="medium")
        with left:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(show.readout)
                st.button("Pause or play", "pause", "Holds the picture still, or lets it go on.")
            with st.container(key="graph"):
                drawing(show.graph, graph.VIEW.description)
        with right.container(key="map"):
            drawing(show.map, map_view.VIEW.description)
        scripts.send("showreel", show.message)
