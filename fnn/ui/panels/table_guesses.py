"""Each guess that the reader made about a file, as a control that overrules it."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from fnn.data.tables import SEPARATORS, Reading
from fnn.data.tables.cells import MISSING_LABELS
from fnn.lab.work.upload import Upload
from fnn.ui.widgets import mirror, select

AUTO = "auto"
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_32": "UTF-32",
    "cp1252": "Western (Windows-1252)",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
}
Overrule = Callable[..., None]


def guesses(upload: Upload, overrule: Overrule) -> None:
    given, found = upload.layout, upload.reading.layout if upload.reading else None

    def one_of(name: str, label: str, options: Mapping[Any, str], help: str) -> None:
        chosen, guessed = getattr(given, name), getattr(found, name, None)
        action = partial(_overrule, overrule, name)
        if name == "header_rows":
            chosen = 0 if given.header is False else chosen
            guessed = found and (guessed or 0)
        automatic = f"{options[guessed]} (guessed)" if guessed in options else "work it out"
        words = {AUTO: automatic if chosen is None else "work it out", **options}
        select(label, words, AUTO if chosen is None else chosen, action, help, width=230)

    with st.container(horizontal=True):
        if upload.sheets:
            one_of("sheet", "Sheet", {n: f"“{n}”" for n in upload.sheets}, "Which one is read.")
        else:
            one_of("encoding", "Encoding", ENCODINGS, "Change this if letters look wrong.")
            separators = {mark: word for word, mark in SEPARATORS.items()}
            one_of("separator", "Separator", separators, "What stands between the cells of a row.")
        counts = {count: str(count) for count in range(101)}
        one_of("skip_lines", "Title lines to skip", counts, "Those above the table, blank or not.")
        counts = {count: str(count) for count in range(6)}
        one_of("header_rows", "Header rows", counts, "The rows that hold names or units.")
        marks = {".": "point: 1.5", ",": "comma: 1,5"}
        one_of("decimal", "Decimal mark", marks, "It settles whether 1,250 is over a thousand.")
        cases = {True: "are one label", False: "are kept apart"}
        help = "Left to itself, the reader merges them, except for genotypes such as AA and Aa."
        one_of("merge_labels", "“Dog” and “dog”", cases, help)
    if upload.reading:
        _lists(upload.reading, overrule)


def _overrule(overrule: Overrule, name: str, choice: Any) -> None:
    value = None if choice == AUTO else choice
    if name == "header_rows":
        overrule(header=None if value is None else bool(value), header_rows=value or None)
    elif name == "leave_out":
        lines = (re.search(r"[0-9]{1,7}", str(each)) for each in choice)
        overrule(leave_out=tuple(int(line[0]) for line in lines if line))
    else:
        overrule(**{name: tuple(value) if isinstance(value, list) else value})


def _lists(reading: Reading, overrule: Overrule) -> None:
    def some_of(name: str, label: str, options: Sequence[Any], help: str, **more: Any) -> None:
        chosen = list(getattr(reading.layout, name))
        field = mirror(name, chosen, partial(_overrule, overrule, name), options, "default")
        st.multiselect(
            label,
            options,
            help=help,
            placeholder="None",
            accept_new_options=name != "numbers",
            **more,
            **field,
        )

    help = "The others are read as labels. A word among numbers counts as missing."
    some_of("numbers", "Columns of numbers", list(reading.frame.columns), help)
    left, right = st.columns(2)
    with left:
        marks = list(dict.fromkeys([*(reading.layout.missing or ()), *MISSING_LABELS]))
        help = "Remove NA if it is a real label, or type a mark of your own, such as -999."
        some_of("missing", "Marks that mean missing", marks, help)
    with right:
        rows = {row.line: f"Line {row}" for row in reading.doubtful_rows}
        help = "Remove a line from this list to train on it, or type the number of another."
        some_of(
            "leave_out",
            "Lines left out",
            list(rows),
            help,
            format_func=lambda line: rows.get(line, line),
        )
