"""Which run a page opens on: the student's own, a link's, or else the lesson's."""

from urllib.parse import urlencode

import streamlit as st

from fnn.lab.runs import links
from fnn.lab.runs.run import Run
from fnn.lab.runs.setups import Setup, lesson_defaults, staged
from fnn.lab.saving.records import table_of
from fnn.lab.work.page_work import PageWork
from fnn.ui import server
from fnn.ui.parts import page_shows
from fnn.ui.session import memory, page, session
from fnn.views.text import escape_markdown

MOST_LINKS_REMEMBERED = 50


def open_run(setup: Setup) -> PageWork:
    work, name = session().work, page().name
    server.wait_for_core()
    lessons_run = _lessons_run(setup, work.pages.get(name))
    page().work = page_work = work.page(name, lessons_run)
    page_work.follow_lesson(lessons_run)
    work.wake_waiting_runs(name)
    _follow_link(page_work)
    page_work.playback.catch_up()
    _report(page_work)
    return page_work


def _lessons_run(setup: Setup, page_work: PageWork | None) -> Run:
    """The same object from rerun to rerun, until the instructor edits the page."""
    remembered = memory()
    if not (
        page_work
        and remembered.setup == repr(setup)
        and page_work.defaults == lesson_defaults(setup)
    ):
        remembered.setup = repr(setup)
        return staged(lesson_defaults(setup), setup)
    return page_work.lessons_run


def _follow_link(page_work: PageWork) -> None:
    """Once. The address is never rewritten, because that would add to the browser's history."""
    copy = session().copy
    given = {name: value for name, value in st.query_params.items() if name in links.PARAMETERS}
    link = f"{page().name}?{urlencode(sorted(given.items()))}"[:500]
    if not given or link in copy.links_seen:
        return
    copy.links_seen = (*copy.links_seen[-MOST_LINKS_REMEMBERED:], link)
    run, epoch, memory().link_complaints = links.open_link(given, page_work.lessons_run)
    page_work.open(run, epoch, remember=not page_work.is_untouched)
    memory().link_run_id = page_work.playback.run_id


def _report(page_work: PageWork) -> None:
    def complaints() -> list[str]:
        return memory().link_complaints * (memory().link_run_id == page_work.playback.run_id)

    page_shows(lambda: (complaints(), session().work.waiting.get(page().name)))
    with st.container(key="reports"):
        if complaints():
            reasons = " ".join(map(escape_markdown, memory().link_complaints[:5]))
            st.warning(f"Part of the link was wrong, so the lesson's own value is used. {reasons}")
        tables = filter(None, map(table_of, session().work.waiting.get(page().name, ())))
        for name in dict.fromkeys(table.name for table in tables):
            st.info(
                f"A saved run is waiting for **{escape_markdown(name)}**. "
                "Upload that table again and choose the same columns."
            )
