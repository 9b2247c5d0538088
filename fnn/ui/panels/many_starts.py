"""The panel that trains the present settings from many seeds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st
from msgspec import Struct

from fnn.core.checks import InputError, check_choice, check_whole
from fnn.lab.play.playback import timestamp
from fnn.lab.play.processor import PROCESSOR
from fnn.lab.runs.experiments import MAX_STARTS, MAX_VARIANTS, DrawnBy, Experiment
from fnn.lab.runs.variations import VARIABLE, values_of
from fnn.lab.settings import MAX_EPOCHS, spell, value_label
from fnn.lab.work.page_work import PageWork
from fnn.ui import scripts
from fnn.ui.panels.start_results import results
from fnn.ui.parts import part
from fnn.ui.session import memory
from fnn.ui.widgets import button
from fnn.views.text import escape_markdown

WHAT_DIFFERS = {"nothing": "Only the seed", "weights": "Only the starting weights"}
WHAT_DIFFERS |= {name: value_label(name) for name in VARIABLE}


class Tick(Struct, rename="camel"):
    """Has the browser ask for one more rerun after a pause, unless its tab is hidden."""

    pause: float  # seconds
    sent_at: int


def many_starts(work: PageWork, starts: int, vary: str) -> None:
    check_choice(vary, "vary", WHAT_DIFFERS)
    check_whole(starts, "starts", 1, MAX_STARTS)

    def shows() -> object:
        run, experiment = work.run, work.experiment
        finished = experiment and not experiment.is_running and (run.settings, work.playback.run_id)
        return run.problem.source, run.settings.hidden, run.settings.optimiser, finished

    part("many-starts", partial(_panel, work, starts, vary), shows)


def _panel(work: PageWork, starts: int, vary: str) -> None:
    settings = work.run.settings
    with st.container(horizontal=True, gap="small"):
        seeds = st.number_input(
            "Starts",
            1,
            MAX_STARTS,
            starts,
            10,
            key="starts",
            help="How many seeds to try, from 0 up.",
        )
        epochs = st.number_input(
            "Epochs each",
            1,
            MAX_EPOCHS,
            work.defaults.epochs,
            10,
            key="start-epochs",
            help="How long each start trains.",
        )
        varied = st.selectbox(
            "What differs",
            offered := [n for n in WHAT_DIFFERS if n == vary or settings.applies(n)],
            offered.index(vary),
            WHAT_DIFFERS.__getitem__,
            key="varied",
            filter_mode=None,
            help="Every other setting is as in the figure. A seed picks both weights and rows.",
        )
        label = f"Success: {settings.source.task.quality_label} (%)"
        usual = 100 if work.run.problem.is_truth_table else 90
        bar = (
            st.number_input(
                label,
                1,
                100,
                usual,
                5,
                key=f"bar-{usual}",
                help="A start succeeds if it reaches this. For a number, it is how much of the "
                "error of always guessing the mean is gone.",
            )
            / 100
        )
    values: Sequence[Any] = ()
    with st.container():
        if varied in VARIABLE:
            options, usual_values = values_of(varied, settings)
            picked = st.pills(
                "Values to compare",
                options,
                selection_mode="multi",
                default=usual_values,
                format_func=partial(spell, varied),
                key=f"values-{varied}-{len(settings.hidden)}-{len(options)}",
                help=f"Up to {MAX_VARIANTS}.",
            )
            values = [option for option in options if option in picked]

    def begin() -> None:
        try:
            work.playback.stop()
            name = varied if varied in VARIABLE else None
            by: DrawnBy = "start" if varied == "weights" else "seed"
            work.set_experiment(
                Experiment.planned(work.run.settings, seeds, epochs, name, values, by)
            )
        except InputError as error:
            memory().refused_experiment = str(error)

    with st.container():
        button("Run the starts", None, "Trains them all, without animation.", begin, type="primary")
        refusal, memory().refused_experiment = memory().refused_experiment, ""
        if refusal:
            st.error(escape_markdown(refusal))
    with st.container():
        if work.experiment and work.experiment.is_running:
            part("starts-progress", partial(_progress, work))
        elif work.experiment:
            results(work, work.experiment, bar)


def _progress(work: PageWork) -> None:
    """Each rerun trains for a slice of time, and then rests so as to stay within a fair share."""
    seconds, pause = PROCESSOR.turn(id(work))
    with PROCESSOR.sharing():
        work.advance_experiment(seconds)
    experiment = work.experiment
    if not (experiment and experiment.is_running):
        st.rerun()

    def cancel() -> None:
        work.set_experiment((work.experiment or experiment).cancelled())

    done = len(experiment.starts)
    st.progress(done / experiment.size, f"{done:,} of {experiment.size:,} starts trained")
    button("Cancel", None, "Stops, and shows the starts that have finished.", cancel)
    scripts.send("tick", Tick(pause, timestamp()), tick=lambda: None)
