"""What any run can show on request: its arithmetic, its numbers, and things to take away."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlencode

import numpy as np
import streamlit as st

from fnn.lab import exports, links
from fnn.lab.bench import Bench
from fnn.lab.names import node_names, percent
from fnn.lab.run import Run
from fnn.lab.worked import worked_row, worked_step
from fnn.ui.widgets import chart
from fnn.views import results, walk
from fnn.views.frames import typical_miss
from fnn.views.heatmap import describe_row, shown_rows
from fnn.views.text import error_text, plain
from fnn.views.wording import Wording

LONGEST_LINK = 6000  # web servers refuse addresses not much longer


def closer_look(bench: Bench) -> None:
    panels = {
        "Worked step": _worked_step,
        "Test results": _test_results,
        "Numbers": _numbers,
        "Share and download": _take_away,
    }
    with st.container():
        chosen = st.pills(
            "Look closer",
            panels,
            key="closer",
            help="Opens a panel about the run above. Press it again to close it.",
        )
        if chosen:
            with st.container(border=True, key="at-rest-closer"):
                panels[chosen](bench)


def _worked_step(bench: Bench) -> None:
    run, focus = bench.run, bench.focus
    row = int(shown_rows(run)[0]) if focus.row is None else focus.row
    step, words = worked_step(run, [row]), Wording(run.network, node_names(run))
    signals, stimulus = step.rows[0].signals, "the data point below"
    if focus.probing and focus.row is None:
        inputs = run.problem.encode(np.array([focus.position]))[0]
        signals, stimulus = worked_row(run, inputs, step.rows[0].targets).signals, "the ring"
    st.markdown(
        f"**The node on the map**, for {stimulus}:\n\n{words.equation(focus.node, signals)}"
    )
    inputs_text, target = describe_row(run.problem, row)
    scaled = " The sums use the scaled values that the network is fed." * run.settings.scale
    st.markdown(
        f"**One update**, if this data point alone came next: {plain(inputs_text)}; target "
        f"{plain(target)}. Click another point on the map to follow that one.{scaled}"
    )
    phases = walk.phases(step, words, 0)
    for phase, tab in zip(phases, st.tabs([phase.title for phase in phases]), strict=True):
        tab.markdown(phase.text)


def _test_results(bench: Bench) -> None:
    test_results(bench.run)


def test_results(run: Run) -> None:
    problem, scores = run.problem, run.scores
    error, accuracy = problem.guessing
    counts = f"{len(problem.training):,} rows train the network and {len(problem.test):,} test it."
    if problem.source.classify:
        st.markdown(
            f"{counts} Always guessing the commonest class would get **{percent(accuracy)}** of "
            f"the test rows right; the network gets **{percent(scores.test_accuracy)}**."
        )
        st.markdown(results.confusion(run))
    else:
        st.markdown(
            f"{counts} Always guessing the mean would typically miss by "
            f"**{typical_miss(run, error)}** (an error of {error_text(error)}); the network misses "
            f"by **{typical_miss(run, scores.test_error)}**. A typical miss is the root of the "
            "mean squared difference, in the target's own units."
        )
        chart(results.predicted_against_actual(run), "Predicted against actual test values", 320)
    if problem.use == "split" and problem.repeated_in_test:
        st.warning(
            f"{problem.repeated_in_test:,} test rows have an exact twin among the training rows, "
            "so the test score may flatter the network."
        )


def _numbers(bench: Bench) -> None:
    run, node = bench.run, node_names(bench.run)[bench.focus.node]
    st.markdown(results.description(run))
    st.markdown("\n\n".join(["**The graph:** every weight and bias", *results.weight_tables(run)]))
    st.markdown(
        f"**The map:** the activation of {plain(node)}\n\n{results.map_table(run, bench.focus)}"
    )
    st.markdown(f"**The curves**\n\n{results.history_table(run)}")


def _share_link(bench: Bench) -> str:
    run = bench.run
    if not links.can_carry(run.origin, bench.defaults):
        raise ValueError("A link cannot carry your own table or choice of columns.")
    links.check_replay(run, run.epoch)
    # Community Cloud runs the app in a frame whose address has this extra part.
    address = (st.context.url or "").replace("/~/+", "")
    link = f"{address}?{urlencode(links.run_parameters(run, bench.defaults), safe=',')}"
    if len(link) > LONGEST_LINK:
        raise ValueError("This run has more edits than a link can carry.")
    return link


def _take_away(bench: Bench) -> None:
    run = bench.run
    try:
        link = _share_link(bench)
    except ValueError as error:
        st.info(f"{error} To share this run, save it on the My Work page.")
    else:
        st.markdown("This link opens the run at this epoch, with your edits:")
        st.code(link, language=None, wrap_lines=True)

    files: list[tuple[str, str, Callable[[Run], Any]]] = [
        ("History table", "history.csv", exports.history_table),
        ("Predictions table", "predictions.csv", exports.predictions_table),
        ("Weights table", "weights.csv", exports.weights_table),
        ("NumPy script", "network.py", exports.script),
    ]
    with st.container(horizontal=True, gap="xsmall"):
        for label, name, make in files:
            st.download_button(
                label, partial(make, run), name, on_click="ignore", icon=":material/download:"
            )
        for label, name in [
            ("Graph picture", "graph"),
            ("Map picture", "map"),
            ("Curves picture", "curves"),
        ]:
            st.button(label, f"picture-{name}", icon=":material/image:")  # the player saves it
