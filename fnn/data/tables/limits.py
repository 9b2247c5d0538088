"""How large a table may be, and the error that refuses one."""

from fnn.core.checks import InputError

MEGABYTE = 1024 * 1024

MAX_BYTES = 10 * MEGABYTE
MAX_ROWS = 50_000
MAX_COLUMNS = 200
MAX_INPUT_NODES = 64
MAX_CLASSES = 20
MIN_ROWS = 4  # a truth table

MAX_UNPACKED_BYTES = 10 * MAX_BYTES
MAX_SPANNED_CELLS = 4_000_000

TOO_MANY_ROWS = f"The table has more than {MAX_ROWS:,} rows. Keep a sample of them."
TOO_MANY_COLUMNS = f"The table has more than {MAX_COLUMNS} columns. Keep only those you need."


class TableError(InputError):
    """A table cannot be read or used. The message, in plain text, says why."""

    sheets: tuple[str, ...] = ()  # of a workbook, since another may be readable


class TableWarning(UserWarning):
    """The reader left something out, or made a guess."""
