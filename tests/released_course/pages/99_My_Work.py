import streamlit as st

from fnn.ui import lesson

lesson.start("My Work")
st.markdown("""
Your answers and runs are kept in this browser tab. They survive a reload, but **not closing the
tab**, and the server stores nothing. Download them to hand in, or to carry on another day.
""")
lesson.my_work()
