import streamlit as st

from fnn.ui import lesson

lesson.start("My Work")
st.markdown("The server stores nothing. Download your work to hand it in, or to move it elsewhere.")
lesson.my_work()
