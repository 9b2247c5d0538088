"""Read a table as people save it, and choose the columns to learn from."""

from .columns import Choice, suggest, unhelpful, usable_rows
from .layout import SEPARATORS, Layout
from .limits import *  # noqa: F403 (the manual names them all)
from .reading import Reading, read_table, understand
