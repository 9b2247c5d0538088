"""How the run does on its test rows."""

from collections.abc import Callable

import streamlit as st

from fnn.data.spelling import counted
from fnn.lab.runs.run import Run
from fnn.lab.work.page_work import PageWork
from fnn.ui.figure import controls
from fnn.ui.session import page
from fnn.ui.widgets import drawing
from fnn.views import rates, results, verdict
from fnn.views.live import roc
from fnn.views.scene import Scene

_VIEWS: dict[str, Callable[[Run], object]] = {
    "confusion": lambda run: st.markdown(results.confusion(run)),
    "predicted_against_actual": lambda run: drawing(
        results.predicted_against_actual(run), "Predicted against actual test values"
    ),
}


def test_results(work: PageWork, place: str) -> None:
    """`place` tells its widgets from those of another such panel."""
    run, problem = work.run, work.run.problem
    if problem.is_empty:
        st.markdown("First draw some points on the map.")
        return
    if problem.has_test_rows:
        rest = f" {len(problem.validation_rows):,} more are for making choices." * bool(
            problem.validation_rows.size
        )
        training, test = len(problem.training), len(problem.test)
        st.markdown(f"{training:,} rows train the network, and {test:,} test it.{rest}")
    else:
        st.markdown("No rows are held back to test it, so these are its training rows.")
    st.markdown(verdict.comparison(run))
    left, right = st.columns(2, gap="medium")
    with left:
        _VIEWS[problem.task.results_view](run)
    with right:
        if (
            problem.use == "split"
            and len(problem.source.columns) > 1
            and not problem.source.picture_side
        ):
            st.markdown(
                verdict.importance(run)
                if run.epoch
                else "Train it to see which columns matter most."
            )
    if problem.use == "split" and run.settings.applies("threshold"):
        _screening(work, place)
    if problem.use == "split" and not problem.source.picture_side and problem.repeated_in_test:
        twins = counted(problem.repeated_in_test, "test row")
        st.warning(
            f"The training rows hold an exact twin of {twins}, "
            "so the test score may flatter the network."
        )


def _screening(work: PageWork, place: str) -> None:
    run, player = work.run, page().player
    left, right = st.columns(2, gap="medium")
    left.markdown(rates.rates(run))
    with right:
        if not (player and "roc" in player.views):
            controls.setting(work, "threshold", place)
            drawing(roc.VIEW.still(Scene.at_rest(run)), roc.VIEW.description)
        st.markdown(
            f"The rarer a class is, the more of the alarms are false.\n\n{rates.by_prevalence(run)}"
        )
