"""The yardstick for page loads: one Graphviz chart, one Altair chart and nothing else."""

import altair as alt
import pandas as pd
import streamlit as st

st.title("Bare")
st.graphviz_chart("digraph { rankdir=LR; A -> Output; B -> Output }")
points = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1]})
st.altair_chart(alt.Chart(points).mark_point().encode(x="x", y="y"))
