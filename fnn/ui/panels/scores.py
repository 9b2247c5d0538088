"""How the run does on its test rows."""

from collections.abc import Callable

import streamlit as st

from fnn.lab.runs.run import Run
from fnn.ui.widgets import chart
from fnn.views import results, verdict

_VIEWS: dict[str, Callable[[Run], object]] = {
    "confusion": lambda run: st.markdown(results.confusion(run)),
    "predicted_against_actual": lambda run: chart(
        results.predicted_against_actual(run), "Predicted against actual test values", 320
    ),
}


def test_results(run: Run) -> None:
    problem = run.problem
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
        st.warning(
            f"{problem.repeated_in_test:,} test rows have an exact twin among the training rows, "
            "so the test score may flatter the network."
        )
