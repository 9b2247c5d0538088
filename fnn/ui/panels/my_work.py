"""The page on which work is seen whole, saved to a file, and opened from one."""

from functools import partial

import streamlit as st

from fnn.core.checks import InputError
from fnn.data.sources import Table
from fnn.lab.exercises.points import figure
from fnn.lab.saving.schema import LONGEST_NAME
from fnn.lab.work import room
from fnn.lab.work.files import MAX_FILE_BYTES, Saved, from_file
from fnn.lab.work.marks import Mark, total
from fnn.lab.work.upload import in_turn
from fnn.lab.work.work import Work
from fnn.ui import course, server
from fnn.ui.panels.student import id_field
from fnn.ui.panels.uploader import file_in, uploader
from fnn.ui.session import memory, page, session, start_over
from fnn.ui.storage import status
from fnn.ui.undo_buttons import undo_buttons
from fnn.ui.widgets import mirror
from fnn.views.readout import results
from fnn.views.text import escape_markdown, table

_WHERE = {
    "own": "Your work is **kept on this device**, for other tabs and for later days.",
    "shared": "Your work is **kept in this tab only**. Download it, and clear it before you leave.",
    "unasked": "Your work is **kept in this tab only**: it survives a reload, but not closing.",
}


def my_work() -> None:
    server.wait_for_core()
    work = session().work
    st.markdown(_WHERE[session().copy.keeping.device])
    status.device_buttons()
    saving, opening = st.columns(2, gap="large")
    with saving:
        _save(work)
    with opening:
        _open(work)
    st.subheader("Your points", anchor=False)
    _overview(work)
    st.subheader("Leave nothing behind", anchor=False)
    with st.popover("Clear my work", help="Forgets everything that this browser keeps."):
        st.markdown(
            "This forgets every answer and run, in every tab and on this device. Undo cannot bring "
            "them back, so download your work first."
        )
        st.button("Yes, clear it all", on_click=start_over, args=("here",), type="primary")


def _overview(work: Work) -> None:
    files, lessons, answers, every_mark = course.files(), [], [], []
    for name in dict.fromkeys([*files, *(name for name, _ in work.answers)]):
        has_exercises = name in files and name != page().name
        marks = course.marks(name, files[name]) if has_exercises else []
        if marks:
            done, run = sum(mark.done for mark in marks), "none"
            if name in work.pages:
                run = f"epoch {work.pages[name].run.epoch:,}, {results(work.pages[name].run)}"
            progress = f"{done} of {len(marks)}" + " ✓" * (done == len(marks))
            lessons.append([course.title(name), progress, _points(marks), run])
            every_mark += marks
        rows = [
            (m.exercise.text, m.answer.response, _points([m]) if m.done else "not yet")
            for m in marks
            if m.answer
        ]
        rows += [
            (a.text, a.response, "has changed or gone")
            for a in course.left_over(name, files.get(name))
        ]
        answers += [[course.title(name), *map(escape_markdown, row)] for row in rows]
    with st.container(key="answers"):
        st.markdown(f"In the whole course you have **{total(every_mark)}**.")
        st.markdown(table(["Lesson", "Exercises done", "Points", "Your run"], lessons))
        if answers:
            st.expander("All my answers").markdown(
                table(["Lesson", "Exercise", "Answer", "Points"], answers)
            )


def _points(marks: list[Mark]) -> str:
    points, most, waiting = total(marks)
    return f"{figure(points)} of {figure(most)}" + f" ({figure(waiting)} to be marked)" * bool(
        waiting
    )


def _save(work: Work) -> None:
    st.subheader("Save or hand in", anchor=False)
    st.text_input(
        "Your name",
        max_chars=LONGEST_NAME,
        live="100ms",
        help="It goes in the file, and from there into your instructor's gradebook.",
        **mirror("name", work.name, partial(setattr, work, "name")),
    )
    id_field("student", live="100ms")
    answered = {page for page, _ in work.answers}
    redo = [
        course.title(name)
        for name, file in course.files().items()
        if name in answered and any(mark.is_for_another_id for mark in course.marks(name, file))
    ]
    with st.container():
        if redo:
            st.warning(
                f"The personal exercise in {', '.join(redo)} was done for another ID. If this one "
                "is right, do it again to get its points."
            )
    runs = [run for each in work.pages.values() for run in (each.run, each.pinned) if run]
    with_uploads = False
    with st.container():
        if any(isinstance(data := run.origin.dataset, Table) and data.uploaded for run in runs):
            with_uploads = st.checkbox(
                "Include the rows that I uploaded",
                help="Without them, that run opens only once you upload the table again, "
                "and your instructor cannot replay it.",
            )
    status.download_button("Download my work", "download", "primary", with_uploads=with_uploads)


def _open(work: Work) -> None:
    def read() -> None:
        file = file_in("saved-file")
        try:
            with in_turn(content := file.getvalue() if file else b""):
                memory().offered = saved = from_file(content) if file else None
            room.check(work, saved.tables.values() if saved else ())
        except InputError as error:
            memory().offered = str(error)

    def accept(offered: Saved) -> None:
        offered.open_into(work, page().name)
        memory().offered = None
        memory().news = "The file is open. Each lesson is as it was saved."
        if waiting := [course.title(name) for name, runs in work.waiting.items() if runs]:
            memory().news = (
                "The file is open. A run on your own table comes back when you upload that table "
                f"again, in {', '.join(waiting)}."
            )

    st.subheader("Open saved work", anchor=False)
    uploader("A file that you downloaded here", ["json"], "saved-file", read, MAX_FILE_BYTES)
    offered = memory().offered
    with st.container():
        news, memory().news = memory().news, ""
        if news:
            st.success(news)
        if isinstance(offered, str):
            st.error(f"{escape_markdown(offered)} Your present work is unchanged.")
        elif offered:
            st.markdown(escape_markdown(offered.summary))
            if offered.damage:
                st.warning(status.damage_report(offered.damage, "The rest can be opened."))
            if replaced := offered.would_replace(work):
                lines = "".join(f"\n- {escape_markdown(text)}" for text in replaced[:100])
                st.warning(f"Opening it replaces these. Undo brings them back.\n{lines}")
            st.button(
                "Open it",
                help="Adds it to your work.",
                on_click=accept,
                args=(offered,),
                type="primary",
            )
    undo_buttons()
