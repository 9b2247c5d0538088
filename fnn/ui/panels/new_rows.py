"""Asking the trained network about new rows: one in a form, or a file of them."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from fnn.data import tables
from fnn.data.columns import Column, node_values
from fnn.data.sources import LARGEST_VALUE
from fnn.data.spelling import counted
from fnn.data.tables import Layout, TableError
from fnn.lab.exercises.kinds import read_number
from fnn.lab.play.processor import PROCESSOR
from fnn.lab.runs import answers, exports
from fnn.lab.runs.run import Run
from fnn.lab.work.page_work import PageWork
from fnn.lab.work.upload import in_turn, packed, unpacked
from fnn.ui.panels.uploader import TABLE_SUFFIXES, file_in, uploader
from fnn.ui.parts import part
from fnn.ui.session import NewRows, memory
from fnn.views import verdict
from fnn.views.table_preview import preview
from fnn.views.text import escape_markdown

FIELDS_ACROSS, ROWS_CHECKED = 4, 1000


def new_rows(work: PageWork) -> None:
    def draw() -> None:
        one, many = st.tabs(["One row", "A file of rows"])
        with one:
            _one_row(work.run)
        with many:
            _file_of_rows(work.run)

    def shows() -> object:
        is_asked = memory().has_asked or file_in("new-rows")
        return work.run if is_asked else work.run.problem.source

    part("new-rows-part", draw, shows)


def _one_row(run: Run) -> None:
    source = run.problem.source
    typical = np.array([axis.middle for axis in source.axes])
    with st.form(f"row-{hash(source.columns)}", border=False):
        cells = {}
        for place, column in enumerate(source.columns):
            if place % FIELDS_ACROSS == 0:
                boxes = st.columns(FIELDS_ACROSS)
            with boxes[place % FIELDS_ACROSS]:
                cells[column.name] = _field(run, column, column.read(typical))
        if st.form_submit_button("Predict", "Asks the network as it stands now.", type="primary"):
            memory().has_asked = True
    if not memory().has_asked or None in cells.values():
        return
    frame = pd.DataFrame([cells])
    inputs = np.column_stack([*node_values(source.columns, frame)])[0].astype(float)
    with st.container(key="at-rest-answer"):
        st.success(f"At epoch {run.epoch:,} the network says: {verdict.answer(run, inputs)}")
        doubts = [words for outside, words in answers.doubts(run.problem, frame) if outside[0]]
        if doubts:
            st.warning(f"This may be far off: {escape_markdown('; '.join(doubts[:5]))}.")
        if not run.epoch and not run.changes:
            st.info("It has not been trained yet, so that is only a guess. Press Start.")


def _field(run: Run, column: Column, typical: float | str) -> float | str | None:
    """None if what was typed is refused."""
    label = escape_markdown(column.name)
    if column.values:
        help = "One of the values in the table."
        return st.selectbox(label, column.values, column.values.index(str(typical)), help=help)
    axis = run.problem.source.axes[column.first_node]
    help = f"The table has values from {axis.low:g} to {axis.high:g}."
    shown = np.format_float_positional(float(typical), 4, fractional=False, trim="-")
    typed = st.text_input(label, shown, max_chars=40, help=help)
    number = read_number(typed)
    if number is not None and abs(number) < LARGEST_VALUE:
        return number
    cause = f"“{escape_markdown(typed)}” will not do" if typed.strip() else "This is empty"
    st.error(f"{cause}. Type a number such as {shown}, with no thousands mark.")
    return None


def _read(run: Run) -> NewRows | None:
    """Again whenever the table's columns change."""
    file, known, upload = file_in("new-rows"), memory().new_rows, memory().upload
    if not file:
        return None
    overruled = upload.layout if upload else Layout()
    layout = Layout(encoding=overruled.encoding, decimal=st.session_state.get("new-decimal"))
    key = file.file_id, run.problem.source.columns, layout
    if known and known.key == key:
        return known
    try:
        with in_turn(content := file.getvalue()):
            reading = answers.read_new_rows(run.problem, content, file.name, layout)
            return NewRows(key, replace(reading, frame=packed(reading.frame)))
    except TableError as error:
        return NewRows(key, None, f"{file.name}: {error}")


def _file_of_rows(run: Run) -> None:
    names = ", ".join(column.name for column in run.problem.source.columns)
    st.markdown(f"It needs these columns, in any order: {escape_markdown(names)}.")
    uploader("Upload rows to predict", TABLE_SUFFIXES, "new-rows", None, tables.MAX_BYTES)
    found = memory().new_rows = _read(run)
    if not found:
        return
    if "decimal mark" in found.refusal or st.session_state.get("new-decimal"):
        help = "What stands between the whole part of a number and its fraction."
        words = {".": "point: 1.5", ",": "comma: 1,5"}
        st.radio("Its decimal mark", words, None, words.__getitem__, "new-decimal", help)
    if not found.reading:
        st.error(escape_markdown(found.refusal))
        return
    frame = found.reading.frame
    st.markdown(escape_markdown(" ".join([f"{counted(len(frame), 'row')}.", *found.reading.notes])))
    with st.container(key="at-rest-answers"):
        first = unpacked(frame.head(ROWS_CHECKED))
        said = pd.DataFrame(answers.new_answers(run, first))
        notes, inputs = said.pop(answers.NOTE), first[[c.name for c in run.problem.source.columns]]
        st.markdown(f"The first rows:\n\n{preview(pd.concat([said, inputs], axis=1), 6)}")
        if lines := [
            f"- Row {n}: {escape_markdown(note)}" for n, note in enumerate(notes, 1) if note
        ]:
            st.warning(
                "\n".join([*lines[:5], "", "The download has every note." * (len(lines) > 5)])
            )
        st.download_button(
            "Download the predictions",
            partial(_download, run, frame),
            "predictions.csv",
            help="Each row with its answer. A note marks a row that is incomplete or unusual.",
            on_click="ignore",
            icon=":material/download:",
        )


def _download(run: Run, frame: pd.DataFrame) -> bytes:
    return PROCESSOR.gathered(exports.new_predictions_table(run, unpacked(frame)))
