"""The panel that trains the present settings from many seeds."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st
from msgspec import Struct

from fnn.core.checks import InputError, check_choice, check_whole
from fnn.data.spelling import error_text
from fnn.lab.play.playback import timestamp
from fnn.lab.play.processor import PROCESSOR
from fnn.lab.runs.evidence import share_of
from fnn.lab.runs.experiments import MAX_STARTS, MAX_VARIANTS, Experiment, Start
from fnn.lab.runs.run import Run
from fnn.lab.settings import MAX_EPOCHS, Settings, spell, value_label
from fnn.lab.work.page_work import PageWork
from fnn.ui import scripts
from fnn.ui.parts import acting, part
from fnn.ui.session import memory, session
from fnn.ui.widgets import button, chart, select
from fnn.views import gallery
from fnn.views.text import escape_markdown

VARIABLE = {
    "nothing": "Only the seed",
    "hidden": "Hidden nodes",
    "learning_rate": "Learning rate",
    "activation": "Hidden activation",
}


class Tick(Struct, rename="camel"):
    """Has the browser ask for one more rerun after a pause, unless its tab is hidden."""

    pause: float  # seconds
    sent_at: int


def _values(settings: Settings, varied: str) -> tuple[Sequence[Any], Sequence[Any]]:
    """What can be compared, and what is to begin with."""
    if varied == "hidden":
        shapes = [(size,) * max(len(settings.hidden), 1) for size in range(1, 9)]
        return [(), *shapes], shapes[1:4]
    if varied == "activation":
        return settings.choices(varied), ["sigmoid", "tanh", "relu"]
    return [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.5, 1.0, 3.0, 10.0], [0.03, 0.3, 3.0]


def many_starts(work: PageWork, starts: int, vary: str) -> None:
    check_choice(vary, "vary", VARIABLE)
    check_whole(starts, "starts", 1, MAX_STARTS)

    def shows() -> object:
        run, experiment = work.run, work.experiment
        finished = experiment and not experiment.is_running and (run.settings, work.playback.run_id)
        return run.problem.source, run.settings.hidden, finished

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
            VARIABLE,
            list(VARIABLE).index(vary),
            VARIABLE.__getitem__,
            key="varied",
            filter_mode=None,
            help="Every other setting is as in the figure.",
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
        if varied != "nothing":
            options, usual_values = _values(settings, varied)
            picked = st.pills(
                "Values to compare",
                options,
                selection_mode="multi",
                default=usual_values,
                format_func=partial(spell, varied),
                key=f"values-{varied}-{len(settings.hidden)}",
                help=f"Up to {MAX_VARIANTS}.",
            )
            values = [option for option in options if option in picked]

    def begin() -> None:
        try:
            work.playback.stop()
            name = None if varied == "nothing" else varied
            work.set_experiment(Experiment.planned(work.run.settings, seeds, epochs, name, values))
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
            _results(work, work.experiment, bar)


def _progress(work: PageWork) -> None:
    """Each rerun trains for a slice of time, and then rests so as to stay within a fair share."""
    seconds, pause = PROCESSOR.turn(id(work))
    with PROCESSOR.busy():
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


def _results(work: PageWork, experiment: Experiment, bar: float) -> None:
    if experiment.wanted < experiment.size:
        st.markdown(f"Cancelled after {len(experiment.starts):,} of {experiment.size:,} starts.")
    name = experiment.varied or "hidden"
    first = experiment.variants[0]
    others = [
        f"{value_label(other).lower()} {spell(other, value)}"
        for other, value in first.differences_in_numbers(work.run.settings).items()
        if other not in (name, "seed")
    ]
    said = f"Each start trained for {experiment.epochs:,} epochs on {first.source.name}."
    if others:
        said += f" Its settings were not those now in the figure: {', '.join(others)}."
    st.markdown(escape_markdown(said))
    for variant, settings in enumerate(experiment.variants):
        if starts := experiment.of_variant(variant):
            successes, count = sum(start.quality >= bar for start in starts), len(starts)
            _, low, high = share_of(successes, count)
            with st.container(border=True):
                st.markdown(
                    f"{VARIABLE[name]}: {spell(name, getattr(settings, name))}. "
                    f"**{successes} of {count} succeeded: {successes / count:.0%}** "
                    f"(95% interval: {low:.0%} to {high:.0%})."
                )
                _gallery(work, starts, experiment.epochs, bar)


def _gallery(work: PageWork, starts: list[Start], epochs: int, bar: float) -> None:
    # A chart reports only a change of selection, so it is replaced whenever the run is.
    list_key = f"open-{starts[0].variant}"
    maps_key = f"maps-{starts[0].variant}-{work.playback.run_id}"

    def open_seed(seed: int | None) -> None:
        if seed is not None and 0 <= seed < len(starts):
            work.open(Run.begin(starts[int(seed)].settings), epochs)
            session().draw_attention(".st-key-figure")

    def open_picked() -> None:
        for picked in st.session_state[maps_key]["selection"]["picked"]:
            open_seed(picked["seed"])

    def words(seed: int) -> str:
        outcome = "succeeded" if starts[seed].quality >= bar else "failed"
        return f"Seed {seed}: {outcome}, error {error_text(starts[seed].curve.training_error[-1])}"

    with st.container(horizontal=True):
        with st.container(key=f"start-curves-{starts[0].variant}"):
            chart(gallery.all_curves(starts, bar), "The training error of every start", 240)
            select(
                "Open a start in the figure",
                {seed: words(seed) for seed in range(len(starts))},
                None,
                open_seed,
                "Or click its map. A cross marks a start that failed.",
                name=list_key,
            )
        st.vega_lite_chart(
            spec=gallery.final_maps(starts, bar),
            width="content",
            key=maps_key,
            on_select=acting(open_picked),
            alt="The final map of every start",
        )
