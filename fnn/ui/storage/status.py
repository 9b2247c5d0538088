"""Where the work is kept: saying so, asking the student, and the download."""

from functools import partial
from typing import Literal

import streamlit as st

from fnn.lab.play.playback import timestamp
from fnn.lab.work.files import to_file
from fnn.ui import course
from fnn.ui.parts import acting, page_shows, part
from fnn.ui.session import page, session
from fnn.ui.widgets import button
from fnn.views.text import escape_markdown


def whereabouts() -> str:
    current = session()
    if current.storage_is_full:
        return "Not kept"
    return (
        "Kept on this device" if current.copy.keeping.device == "own" else "Kept in this tab only"
    )


def beside_title() -> None:
    def draw() -> None:
        with st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", width="content"
        ):
            st.markdown(f":small[{whereabouts()}]", width="content")
            download_button("Download my work", "download-top", "tertiary")

    if page().name != course.MY_WORK:
        with st.container(key="whereabouts", width="content"):
            part("whereabouts", draw, whereabouts)


def warnings() -> None:
    current = session()
    page_shows(lambda: (current.storage_is_full, len(current.copy.damage)))
    with st.container(key="storage-warnings"):
        if current.storage_is_full:
            st.warning(
                "This browser has no room for your work, or forbids keeping it. A reload would "
                "lose some, so download it before you go."
            )
            download_button("Download it now", "download-full", "primary")
        if damage := current.copy.damage:
            st.warning(damage_report(damage, "Everything else is here."))
            st.button("Dismiss", on_click=damage.clear, help="Hides this notice.")


def damage_report(damage: list[str], ending: str) -> str:
    lines = [f"- {escape_markdown(line)}" for line in list(dict.fromkeys(damage))[:10]]
    return "\n".join([f"Some saved work could not be read. {ending}", "", *lines])


def download_button(
    label: str, key: str, look: Literal["primary", "tertiary"], *, with_uploads: bool = False
) -> None:
    current = session()
    work = current.work

    def content() -> bytes:
        for page_work in list(work.pages.values()):
            page_work.playback.catch_up()
        return to_file(work, with_uploads=with_uploads)

    def note_download() -> None:
        current.copy.note_changes()
        current.copy.keep(downloaded_at=timestamp())

    stem = "".join(letter if letter.isalnum() else "-" for letter in work.name).strip("-") or "my"
    st.download_button(
        label,
        content,
        f"{stem}-work.json",
        "application/json",
        key,
        "One file with all your answers and runs, to keep or to hand in.",
        acting(note_download),
        type=look,
        icon=":material/download:",
    )


def device_buttons() -> None:
    """Those that would change where the work is kept."""
    copy = session().copy
    choices = [
        ("own", "Keep it on this device", "It will be here tomorrow, and in other tabs."),
        ("shared", "This is a shared computer", "It ends with this tab, so download it."),
    ]
    with st.container(horizontal=True, gap="xsmall"):
        for device, label, help in choices:
            if device != copy.keeping.device:
                look = "primary" if device == "own" else "secondary"
                button(
                    label, f"device-{device}", help, partial(copy.keep, device=device), type=look
                )


def ask_about_device() -> None:
    if session().copy.keeping.device == "unasked":
        st.info("**Is this your own device?** So far your work ends when this tab is closed.")
        device_buttons()
