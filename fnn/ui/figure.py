"""The figure: the readout, the network graph, the error curves and the map."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fnn.lab.bench import Bench
from fnn.lab.diagnosis import diagnose
from fnn.lab.names import node_names
from fnn.lab.run import Run
from fnn.ui import controls, inspector, keeper, player, state, weights
from fnn.ui.widgets import chart, mirror
from fnn.views import frames, results
from fnn.views.curves import curves
from fnn.views.graph import graph
from fnn.views.heatmap import heatmap
from fnn.views.hidden_space import hidden_space
from fnn.views.text import plain

MAP_HEIGHT, CURVES_HEIGHT = 360, 180
CURVES = "Training and test error against epoch"


def readout(run: Run) -> None:
    values = frames.readout(run, run.epoch, run.scores)
    cells = [
        f'<div><span class="fnn-label">{label}</span>'
        f'<span class="fnn-value"{" id=fnn-epoch" * (label == "Epoch")}>{value}</span></div>'
        for label, value in zip(frames.readout_labels(run), values, strict=True)
    ]
    st.html(
        f'<div class="fnn-readout">{"".join(cells)}<span id="fnn-status"></span>'
        f'<span id="fnn-description" class="fnn-unseen">{results.description(run)}</span></div>'
    )


def finish(bench: Bench) -> None:
    """What every page with a run does last: pass on any notice, and keep the run."""
    if notice := bench.notice:
        st.toast(plain(notice), duration=6)
        bench.notice = ""
    keeper.keep_run()
    state.page().drawn = bench.run


def figure(bench: Bench) -> None:
    run, focus, exposed = bench.run, bench.focus, state.page().controls
    shows_hidden_space = run.settings.hidden_space and run.settings.applies("hidden_space")
    with st.container(key="figure"):
        controls.transport(bench, "main")
        readout(run)
        left, right = st.columns([11, 9], gap="medium")
        with left.container(key="graph"):
            _graph(bench)
        map_place = right.container(key="map")
        if not shows_hidden_space:
            with map_place:
                chart(
                    heatmap(run, focus),
                    "The selected node's activation over two inputs, with the data",
                    MAP_HEIGHT,
                )
        with left:
            player.show_still(bench)
            if "weights" in exposed:
                weights.editor(bench)
            _loop(bench, run, map_place if shows_hidden_space else None)
            with st.container(key="at-rest-advice"):
                _rewinder(bench)
                if found := diagnose(run):
                    st.info(found.text, icon=":material/stethoscope:")
        with right:
            inspector.inspector(bench, exposed, shows_hidden_space)
        st.html('<span id="fnn-announcement" class="fnn-unseen" role="status"></span>')
    finish(bench)


def _graph(bench: Bench) -> None:
    run, focus = bench.run, bench.focus
    readings = frames.node_readings(run, focus.position) if focus.probing else None
    dot = graph(
        run.network, node_names(run), markers=run.problem.source.classify, readings=readings
    )
    tallest = max(run.first.sizes)
    height = 230 if tallest <= 3 else max(320, 16 * tallest)
    st.graphviz_chart(dot, width="stretch", height=height, alt="The network and its weights")


@st.fragment(key=player.LOOP)
def _loop(bench: Bench, drawn: Run, hidden_space_place: DeltaGenerator | None) -> None:
    """All that reruns while playing. The player asks for each rerun when it needs more frames."""
    on_screen = bench.take.ahead if bench.take else bench.run
    played = player.next_reel(bench)
    if not bench.take and bench.run is not drawn:
        st.rerun()
    with st.container(key="curves"):
        chart(
            curves(played.take.ahead if played else on_screen, bool(played)), CURVES, CURVES_HEIGHT
        )
    if hidden_space_place:
        with hidden_space_place:
            chart(
                hidden_space(on_screen, bench.focus),
                "The data as two hidden nodes see it",
                MAP_HEIGHT,
            )


def _rewinder(bench: Bench) -> None:
    run = bench.run
    st.slider(
        "Rewind to epoch",
        0,
        max(run.furthest, 1),
        help="Or click the curves. Start carries on from the epoch that you choose.",
        **mirror("rewind", run.epoch, bench.rewind),
    )
