"""One rerun of this page is the yardstick for what the server spends."""

import streamlit as st

st.title("Plain")
st.button("Again", key="again")
for line in range(50):
    st.markdown(f"Line {line} of **plain** Markdown.")
