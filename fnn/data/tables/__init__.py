"""Read a table as people save it, and choose the columns to learn from."""

from .columns import Choice, suggest, unhelpful, usable_rows
from .layout import SEPARATORS, Layout
from .limits import (
    MAX_BYTES,
    MAX_CLASSES,
    MAX_COLUMNS,
    MAX_INPUT_NODES,
    MAX_ROWS,
    MIN_ROWS,
    TableError,
    TableWarning,
)
from .reading import Reading, read_table, understand

__all__ = [
    "MAX_BYTES",
    "MAX_CLASSES",
    "MAX_COLUMNS",
    "MAX_INPUT_NODES",
    "MAX_ROWS",
    "MIN_ROWS",
    "SEPARATORS",
    "Choice",
    "Layout",
    "Reading",
    "TableError",
    "TableWarning",
    "read_table",
    "suggest",
    "understand",
    "unhelpful",
    "usable_rows",
]
