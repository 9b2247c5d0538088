"""How the run does on its test rows."""

from collections.abc import Callable

import streamlit as st

from fnn.data.spelling import counted
from fnn.lab.runs.run import Run
from fnn.ui.widgets import drawing
from fnn.views import results, verdict

_VIEWS: dict[str, Callable[[Run], object]] = {
    "confusion": lambda run: st.markdown(results.confusion(run)),
    "predicted_against_actual": lambda run: drawing(
        results.predicted_against_actual(run), "Predicted against actual test values"
    ),
}


def test_results(run: Run) -> None:
    problem = run.problem
    if problem.is_empty:
        st.markdown("First draw some points on the map.")
        return
    if problem.has_test_rows:
        training, test = len(problem.training), len(problem.test)
        st.markdown(f"{training:,} rows train the network, and {test:,} test it.")
    else:
        st.markdown("No rows are held back to test it, so these are its training rows.")
    st.markdown(verdict.comparison(run))
    left, right = st.columns(2, gap="medium")
    with left:
        _VIEWS[problem.task.results_view](run)
    with right:
        if problem.use == "split" and len(problem.source.columns) > 1:
            st.markdown(
                verdict.importance(run)
                if run.epoch
                else "Train it to see which columns matter most."
            )
    if problem.use == "split" and problem.repeated_in_test:
        twins = counted(problem.repeated_in_test, "test row")
        st.warning(
            f"The training rows hold an exact twin of {twins}, "
            "so the test score may flatter the network."
        )
