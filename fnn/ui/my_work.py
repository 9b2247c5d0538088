"""The page on which work is saved to a file, and opened from one."""

from functools import partial

import streamlit as st

from fnn.lab import records
from fnn.lab.work import MAX_FILE_BYTES, Work
from fnn.ui import course, keeper, server, state
from fnn.ui.widgets import mirror
from fnn.views.text import error_text, plain, table


def my_work() -> None:
    server.wait_for_core()
    work = state.work()
    _overview(work)
    saving, opening_column = st.columns(2, gap="large")
    with saving:
        _save(work)
    with opening_column:
        _open(work)
    st.subheader("On a shared computer", anchor=False)
    with st.popover("Clear my work", help="Forgets everything in this tab."):
        st.markdown("This forgets every answer and run in this tab. Download your work first.")
        st.button("Yes, clear it all", on_click=_clear, type="primary")


def _overview(work: Work) -> None:
    lines = []
    for file in course.files():
        name, (done, total) = course.page_name(file), course.progress(file)
        run = "not opened"
        if name in work.pages:
            epoch, scores = records.results_of(work.page_record(name, 8)["run"])
            run = f"epoch {epoch:,}, test error {error_text(scores.test_error)}"
        if total:
            lines.append([course.title(name), f"{done} of {total}" + " ✓" * (done == total), run])
    st.markdown(table(["Lesson", "Exercises done", "Your run"], lines))
    answers = [
        [course.title(page), plain(text), plain(answer.response), "✓" if answer.done else "not yet"]
        for page, of_page in work.answers.items()
        for text, answer in of_page.items()
    ]
    with st.container(key="answers"):
        if answers:
            st.expander("All my answers").markdown(
                table(["Lesson", "Exercise", "Answer", "Done"], answers)
            )


def _save(work: Work) -> None:
    st.subheader("Save or hand in", anchor=False)
    st.text_input(
        "Your name",
        max_chars=100,
        live="100ms",
        help="It goes in the file, and from there into your instructor's gradebook.",
        **mirror("name", work.name, partial(setattr, work, "name")),
    )
    with_uploads = False
    with st.container():
        if any(table.uploaded for table in work.tables_in_use().values()):
            with_uploads = st.checkbox(
                "Include the rows that I uploaded",
                help="Without them, that run opens only once you upload the table again, "
                "and your instructor cannot replay it.",
            )
    stem = "".join(letter if letter.isalnum() else "-" for letter in work.name).strip("-") or "my"
    st.download_button(
        "Download my work",
        partial(work.to_file, with_uploads=with_uploads),
        f"{stem}-work.json",
        "application/json",
        key="download",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )


def _open(work: Work) -> None:
    def read() -> None:
        file = st.session_state["saved-file"]
        try:
            st.session_state["offered"] = Work.from_file(file.getvalue()) if file else None
        except ValueError as error:
            st.session_state["offered"] = str(error)

    def accept(offered: Work) -> None:
        work.take_in(offered)
        keeper.keeper().sent.clear()
        keeper.keeper().shown.clear()
        st.session_state["offered"] = None
        st.toast(
            "Your work is open. Each lesson is as you saved it.", icon=":material/check_circle:"
        )

    st.subheader("Open saved work", anchor=False)
    st.file_uploader(
        "A file saved from this page",
        "json",
        key="saved-file",
        on_change=read,
        max_upload_size=MAX_FILE_BYTES >> 20,
        help="Nothing changes until you confirm.",
    )
    offered = st.session_state.get("offered")
    if isinstance(offered, str):
        st.error(f"{plain(offered)} Your present work is unchanged.")
    elif offered:
        count = sum(map(len, offered.answers.values()))
        st.markdown(
            f"It holds {count} answers and {len(offered.waiting)} runs"
            + f", by {plain(offered.name)}" * bool(offered.name)
            + "."
        )
        if replaced := work.replaced_by(offered):
            st.warning(
                f"Opening it replaces {len(replaced)} of your present answers. "
                "Download your work first to keep them.\n"
                + "".join(f"\n- {plain(text)}" for text in replaced[:10])
            )
        st.button(
            "Open it and replace them" if replaced else "Open it",
            on_click=accept,
            args=(offered,),
            type="primary",
        )


def _clear() -> None:
    st.session_state.clear()
    keeper.keeper().restored = True
