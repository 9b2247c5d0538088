"""The choices that decide how a file is read."""

from dataclasses import dataclass

from .limits import TableError

# In order of preference: the later ones are more likely to occur inside a cell.
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "spaces": " "}


@dataclass(frozen=True)
class Layout:
    """How a file is laid out. None means "work it out"."""

    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    sheet: str | None = None
    skip_lines: int | None = None

    def __post_init__(self) -> None:
        if self.separator not in (None, *SEPARATORS.values()):
            known = ", ".join(f"{value!r} ({name})" for name, value in SEPARATORS.items())
            raise TableError(f"The separator must be one of {known}, not {self.separator!r}.")
        if self.decimal not in (None, ".", ","):
            raise TableError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        if self.header not in (None, True, False):
            raise TableError(f"The header setting must be True or False, not {self.header!r}.")
        if not isinstance(self.skip_lines, int | None) or (self.skip_lines or 0) < 0:
            raise TableError(f"The lines to skip must be 0, 1, 2..., not {self.skip_lines!r}.")
