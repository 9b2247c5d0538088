"""The first rows of a table, and how its file was read."""

import pandas as pd

from fnn.data.tables import SEPARATORS, Reading
from fnn.views.text import escape_markdown, shorten, shorten_apart, table

ROWS, LETTERS = 5, 48


def preview(frame: pd.DataFrame, figures: int = 10) -> str:
    corner = frame.head(ROWS).astype(object)
    lines = [
        [
            f"{cell:.{figures}g}"
            if isinstance(cell, float)
            else escape_markdown(shorten(cell, LETTERS))
            for cell in row
        ]
        for row in corner.where(corner.notna(), "").to_numpy().tolist()
    ]
    return table([*map(escape_markdown, shorten_apart(list(corner.columns), LETTERS))], lines)


def how_it_was_read(reading: Reading) -> str:
    frame, layout = reading.frame, reading.layout
    how = [f"{len(frame):,} rows and {frame.shape[1]} columns"]
    how += [f"separated by {word}" for word, mark in SEPARATORS.items() if mark == layout.separator]
    how += [f"from the sheet “{layout.sheet}”"] * bool(layout.sheet)
    how += ["with decimal commas"] * (layout.decimal == ",")
    notes = "".join(f"\n- {escape_markdown(note)}" for note in reading.notes)
    return f"{escape_markdown(', '.join(how))}.\n{notes}"
