"""The start page's network: two inputs to move, and every sum shown."""

import numpy as np
import streamlit as st

from fnn.data.spelling import fixed
from fnn.lab.runs.names import node_names
from fnn.lab.runs.setups import staged
from fnn.lab.runs.worked_step import worked_row
from fnn.lab.settings import Settings
from fnn.ui import server
from fnn.ui.widgets import drawing
from fnn.views.dot import Emphasis, network_graph
from fnn.views.live.graph import still_faces
from fnn.views.scene import Scene
from fnn.views.wording import Wording


def tiny_network() -> None:
    """A fixed network whose two inputs the reader can move."""
    server.wait_for_core()
    weights = {
        "hidden": [2],
        "weights": [[[3, -2], [2, 4]], [[4], [-3]]],
        "biases": [[-2, -1], [-0.5]],
    }
    run = staged(Settings(), weights)
    left, right = st.columns(2, gap="medium")
    with left:
        with st.container(horizontal=True, gap="medium"):
            inputs = tuple(
                st.slider(
                    axis.name, 0.0, 1.0, start, 0.05, help="The activation of this input node."
                )
                for axis, start in zip(run.problem.source.axes, (1.0, 0.25), strict=True)
            )
        names = node_names(run)
        emphasis = Emphasis(
            {link: fixed(run.network.weight(link), 1) for link in run.first.links}, [], {}
        )
        scene = Scene.at_rest(run)
        dot = network_graph(run, scene.graph, still_faces(scene, inputs), emphasis)
        drawing(dot, "A network of two inputs, two hidden nodes and one output")
    words = Wording(run.network, names, decimals=4)
    signals = worked_row(run, np.array(inputs), np.zeros(1)).signals
    right.markdown("\n\n".join(words.equation(node, signals) for node in run.first.nodes[2:]))
    right.caption("Numbers are shown rounded, so your own last digit may differ.")
