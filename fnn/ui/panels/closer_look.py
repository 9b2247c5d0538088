"""What any run can show on request: its arithmetic, its numbers, and things to take away."""

from collections.abc import Callable, Iterator
from functools import partial
from urllib.parse import urlencode

import numpy as np
import streamlit as st

from fnn.core.checks import InputError
from fnn.data.spelling import amount
from fnn.lab.play.processor import PROCESSOR
from fnn.lab.runs import exports, links
from fnn.lab.runs.names import node_names
from fnn.lab.runs.run import Run
from fnn.lab.runs.script import script
from fnn.lab.runs.worked_step import worked_row, worked_step
from fnn.lab.work.page_work import PageWork
from fnn.ui import course
from fnn.ui.panels.scores import test_results
from fnn.ui.parts import part
from fnn.ui.session import page
from fnn.views import results, walk
from fnn.views.animation import training_gif
from fnn.views.data_points import describe_row, shown_rows
from fnn.views.readout import description
from fnn.views.text import escape_markdown
from fnn.views.wording import Wording

MOST_WORKED = 1000  # weights
LONGEST_LINK = 6000  # web servers refuse addresses not much longer


def closer_look(work: PageWork) -> None:
    panels: dict[str, Callable[[PageWork], None]] = {
        "Worked step": _worked_step,
        "Test results": partial(test_results, place="closer"),
        "Numbers": _numbers,
        "Share and download": take_away,
    }

    def draw() -> None:
        help = "Opens a panel about the run above. Press it again to close it."
        if chosen := st.pills("Look closer", panels, key="closer", help=help):
            with st.container(border=True, key="at-rest-closer"):
                if work.run.problem.is_empty:
                    st.markdown("First draw some points on the map.")
                else:
                    panels[chosen](work)

    part("closer", draw, lambda: st.session_state.get("closer") and (work.run, work.selection))


def _worked_step(work: PageWork) -> None:
    run, selection = work.run, work.selection
    if len(run.first.links) > MOST_WORKED:
        st.markdown(f"With {len(run.first.links):,} weights, the sums are too long to write out.")
        return
    row = int(shown_rows(run)[0]) if selection.row is None else selection.row
    step, words = worked_step(run, [row]), Wording(run.network, node_names(run))
    signals, stimulus = step.rows[0].signals, "the data point below"
    if selection.probing and selection.row is None:
        inputs = run.problem.encode(np.array([selection.position]))[0]
        signals, stimulus = worked_row(run, inputs, step.rows[0].targets).signals, "the ring"
    scaled_value = float(signals.activation[selection.node])
    own = run.problem.in_own_units(selection.node, run.first.sizes, scaled_value)
    st.markdown(
        f"**The node on the map**, for {stimulus}"
        + f", stands for **{amount(own)}** in the data's own units" * bool(own != scaled_value)
        + f":\n\n{words.equation(selection.node, signals)}"
    )
    inputs_text, target = describe_row(run.problem, row)
    scaled = " The sums use the scaled values that the network is fed." * run.settings.scale
    point = escape_markdown(f"{inputs_text}; target {target}")
    st.markdown(
        f"**One update**, if this data point alone came next: {point}. "
        f"Click another point on the map to follow that one.{scaled}"
    )
    phases = walk.phases(step, words, 0)
    for phase, tab in zip(phases, st.tabs([phase.title for phase in phases]), strict=True):
        tab.markdown(phase.text)


def _numbers(work: PageWork) -> None:
    run, node = work.run, node_names(work.run)[work.selection.node]
    st.markdown(description(run))
    st.markdown("\n\n".join(["**The graph:** every weight and bias", *results.weight_tables(run)]))
    if not run.problem.source.picture_side:
        values = results.map_table(run, work.selection)
        st.markdown(f"**The map:** the activation of {escape_markdown(node)}\n\n{values}")
    st.markdown(f"**The curves**\n\n{results.history_table(run)}")


def _share_link(work: PageWork) -> str:
    run = work.run
    if not links.can_carry(run.origin, work.defaults):
        raise InputError("A link cannot carry your own table or choice of columns.")
    links.check_replay(run, run.epoch)
    link = f"{course.address()}?{urlencode(links.run_parameters(run, work.lessons_run), safe=',')}"
    if len(link) > LONGEST_LINK:
        raise InputError("This run has more edits than a link can carry.")
    return link


def _made(make: Callable[[Run], Iterator[bytes]], run: Run) -> bytes:
    return PROCESSOR.gathered(make(run))


def take_away(work: PageWork) -> None:
    run = work.run
    try:
        link = _share_link(work)
    except InputError as error:
        st.info(f"{error} To share this run, save it on the My Work page.")
    else:
        st.markdown("This link opens the run at this epoch, with your edits:")
        st.code(link, language=None, wrap_lines=True)

    files: list[tuple[str, str, Callable[[Run], Iterator[bytes]]]] = [
        ("History table", "history.csv", exports.history_table),
        ("Predictions table", "predictions.csv", exports.predictions_table),
        ("Weights table", "weights.csv", exports.weights_table),
        ("NumPy script", "network.py", lambda run: iter([script(run).encode()])),
    ]
    with st.container(horizontal=True, gap="xsmall"):
        for label, name, make in files:
            st.download_button(
                label,
                partial(_made, make, run),
                name,
                on_click="ignore",
                icon=":material/download:",
            )
    views = list(player.views) if (player := page().player) else []

    def title(name: str) -> str:
        return name.replace("_pictures", "s").replace("_", " ").capitalize()

    pictures = {"Figure as PNG": "png-figure", "Figure as SVG": "svg-figure"}
    pictures |= {f"{title(name)} picture": f"png-{name}" for name in views}
    with st.container(horizontal=True, gap="xsmall"):
        for label, key in pictures.items():  # the script saves each
            help = "As it is on screen, for a slide."
            st.button(escape_markdown(label), f"picture-{key}", help, icon=":material/image:")
        if "map" in views:
            st.download_button(
                "Training as GIF",
                partial(_made, partial(training_gif, selection=work.selection), run),
                "training.gif",
                help="The map from epoch 0 to this one, as an animation.",
                on_click="ignore",
                icon=":material/movie:",
                disabled=not run.epoch,
            )
