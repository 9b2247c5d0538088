"""What came of many starts."""

import numpy as np
import streamlit as st

from fnn.data.spelling import error_text
from fnn.lab.runs.evidence import mean_of, share_of
from fnn.lab.runs.experiments import Experiment, Start
from fnn.lab.runs.run import Run
from fnn.lab.settings import spell, value_label
from fnn.lab.work.page_work import PageWork
from fnn.ui.parts import acting
from fnn.ui.session import session
from fnn.ui.widgets import drawing, select
from fnn.views import gallery
from fnn.views.text import escape_markdown


def results(work: PageWork, experiment: Experiment, bar: float) -> None:
    if experiment.wanted < experiment.size:
        st.markdown(f"Cancelled after {len(experiment.starts):,} of {experiment.size:,} starts.")
    name = experiment.varied or "hidden"
    first = experiment.variants[0]
    others = [
        f"{value_label(other).lower()} {spell(other, value)}"
        for other, value in first.differences_in_numbers(work.run.settings).items()
        if other not in (name, experiment.drawn_by)
    ]
    said = f"Each start trained for {experiment.epochs:,} epochs on {first.source.name}."
    if others:
        said += f" Its settings were not those now in the figure: {', '.join(others)}."
    st.markdown(escape_markdown(said))
    groups = {
        spell(name, getattr(settings, name)): starts
        for variant, settings in enumerate(experiment.variants)
        if (starts := experiment.of_variant(variant))
    }
    shares = {v: share_of(sum(s.quality >= bar for s in g), len(g)) for v, g in groups.items()}
    if len(groups) > 1:
        errors = {
            value: mean_of(np.array([start.curve.test_error[-1] for start in starts]))
            for value, starts in groups.items()
        }
        charts = ("Starts that succeeded", ".0%", shares), ("Mean test error", ".3~g", errors)
        for column, (measure, format, found) in zip(st.columns(2), charts, strict=True):
            with column:
                spec = gallery.estimates(value_label(name), measure, format, found)
                drawing(spec, f"{measure} for each value, with 95% intervals")
    for value, starts in groups.items():
        share, low, high = shares[value]
        with st.container(border=True):
            st.markdown(
                f"{value_label(name)}: {escape_markdown(value)}. "
                f"**{round(share * len(starts))} of {len(starts)} succeeded: {share:.0%}** "
                f"(95% interval: {low:.0%} to {high:.0%})."
            )
            _gallery(work, starts, experiment, bar)


def _gallery(work: PageWork, starts: list[Start], experiment: Experiment, bar: float) -> None:
    # A chart reports only a change of selection, so it is replaced whenever the run is.
    list_key = f"open-{starts[0].variant}"
    maps_key = f"maps-{starts[0].variant}-{work.playback.run_id}"

    def open_seed(seed: int | None) -> None:
        if seed is not None and 0 <= seed < len(starts):
            work.open(Run.begin(starts[int(seed)].settings), experiment.epochs)
            session().draw_attention(".st-key-figure")

    def open_picked() -> None:
        for picked in st.session_state[maps_key]["selection"]["picked"]:
            open_seed(picked["seed"])

    def words(seed: int) -> str:
        error = error_text(starts[seed].curve.training_error[-1])
        outcome = "succeeded" if starts[seed].quality >= bar else "failed"
        return f"{experiment.drawn_by.title()} {seed}: {outcome}, error {error}"

    left, right = st.columns(2, gap="medium")
    with left:
        drawing(gallery.all_curves(starts, bar), "The training error of every start")
        select(
            "Open a start in the figure",
            {seed: words(seed) for seed in range(len(starts))},
            None,
            open_seed,
            "Or click its map. A cross marks a start that failed.",
            name=list_key,
        )
    with right:
        st.vega_lite_chart(
            spec=gallery.final_maps(starts, bar),
            width="content",
            key=maps_key,
            on_select=acting(open_picked),
            alt="The final maps of some starts",
        )
        if len(starts) > gallery.MOST_TILES:
            st.caption(
                f"{gallery.MOST_TILES} of the maps, chosen to show both successes and failures (✕)."
            )
