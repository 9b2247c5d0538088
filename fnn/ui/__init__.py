"""The Streamlit layer. Lesson pages import `lesson` from here."""
