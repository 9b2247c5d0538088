"""The server's side of browser/storage.js. Each side says what it has, and sends what is lacked."""

from functools import partial
from typing import Annotated

import streamlit as st
from msgspec import Meta, Struct

from fnn.lab.play.playback import timestamp
from fnn.lab.work.restoring import take_in
from fnn.ui import scripts
from fnn.ui.parts import acting, part
from fnn.ui.session import memory, page, session, start_over


class Holdings(Struct, rename="camel"):
    """To the browser."""

    session: str
    sent_at: int
    heard: int  # the number of the last report that has been dealt with
    times: dict[str, int]  # of every piece that can change
    pieces: dict[str, str]  # those that it has not been sent
    device: str
    ask_before_leaving: bool
    cleared: str


class Report(Struct, rename="camel"):
    """From the browser."""

    session: str
    number: int
    pieces: Annotated[list[tuple[str, str]], Meta(max_length=20_000)] = []
    missing: list[str] = []
    is_return: bool = False  # the page was reloaded or gone back to, not arrived at by a link
    is_full: bool = False
    clear: bool = False  # another tab has cleared the work


def keep_in_step() -> None:
    """After this, whatever a callback changes is sent to the browser."""

    def shows() -> object:
        current = session()
        current.copy.note_changes()
        return max(current.copy.times.values(), default=0), current.reports_heard

    with st.container(key="unseen-storage-part"):
        part("storage", partial(sync, "storage"), shows)


def sync(channel: str) -> None:
    """Call it on a channel of its own after a full run of the page has itself changed the work."""
    current = session()
    copy = current.copy
    pieces = copy.unsent_pieces()
    is_safe = copy.keeping.device == "own" and not current.storage_is_full
    holdings = Holdings(
        current.id,
        timestamp(),
        current.reports_heard,
        {key: time for key, time in copy.times.items() if time},
        pieces,
        copy.keeping.device,
        copy.has_undownloaded_work and not is_safe,
        current.cleared,
    )
    scripts.send(channel, holdings, **({"report": acting(_hear)} if channel == "storage" else {}))


def _hear() -> None:
    current, report = session(), scripts.reported("storage", "report", Report)
    if not report or report.session != current.id or report.number <= current.reports_heard:
        return
    if report.clear:
        start_over("elsewhere")
        st.rerun("app")
    is_first = not current.reports_heard
    current.reports_heard, current.storage_is_full = report.number, report.is_full
    name, work = page().name, page().work
    has_stored_run = any(key in (f"page:{name}", f"run:{name}") for key, _ in report.pieces)
    if (
        report.is_return
        and has_stored_run
        and work
        and work.playback.run_id == memory().link_run_id
    ):
        current.copy.discard_page(name)
    take_in(current.copy, report.pieces, on_screen=name)
    current.copy.send_again(report.missing)
    # A full run brings a playing run up to date, which is news to other tabs, and so on for ever.
    if report.pieces and (is_first or not work):
        st.rerun("app")
