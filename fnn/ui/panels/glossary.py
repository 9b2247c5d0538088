"""The course's words, from `pages/glossary.toml`."""

import streamlit as st

from fnn.core.checks import check_choice
from fnn.ui import course


def _meanings() -> dict[str, str]:
    return course.settings_file("glossary.toml", dict[str, str])


def _entries(terms: list[str]) -> str:
    return "\n\n".join(f"**{term[0].upper()}{term[1:]}.** {_meanings()[term]}" for term in terms)


def glossary() -> None:
    """Every word, in order."""
    st.markdown(_entries(sorted(_meanings(), key=str.casefold)))


def words(*terms: str) -> None:
    """Some words that a lesson uses, with their meanings and a link to the rest."""
    known = [check_choice(term, "A word of the glossary", _meanings()) for term in terms]
    with st.expander(f"Words: {', '.join(known)}", icon=":material/menu_book:"):
        st.markdown(_entries(known))
        course.link_to("Glossary", "The whole glossary")
