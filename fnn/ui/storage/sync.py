"""The server's side of browser/storage.js. Each side says what it has, and sends what is lacked."""

from typing import Annotated

from msgspec import Meta, Struct

from fnn.lab.play.playback import timestamp
from fnn.lab.work.restoring import take_in
from fnn.ui import scripts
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


def sync(channel: str = "storage", *, only_news: bool = False) -> None:
    """Call it again, on a channel of its own, after anything later in a rerun changes the work."""
    current = session()
    copy = current.copy
    pieces = copy.unsent_pieces()
    if only_news and not pieces:
        return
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
    scripts.send(channel, holdings, **({"report": _hear} if channel == "storage" else {}))


def _hear() -> None:
    current, report = session(), scripts.reported("storage", "report", Report)
    if not report or report.session != current.id or report.number <= current.reports_heard:
        return
    if report.clear:
        start_over("elsewhere")
        return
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
