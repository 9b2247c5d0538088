"""Every guess that the reader makes, each of which can be overruled."""

from dataclasses import dataclass
from encodings import search_function
from typing import Annotated, Literal

import msgspec

from .limits import TableError

# In order of preference: the later ones are more likely to occur inside a cell.
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "spaces": " "}
_Count = Annotated[int, msgspec.Meta(ge=0)]


@dataclass(frozen=True)
class Layout:
    """None means "work it out". Each field can depend only on those above it."""

    sheet: str | _Count | None = None
    encoding: str | None = None
    separator: str | None = None
    skip_lines: _Count | None = None
    header: bool | None = None
    header_rows: Annotated[int, msgspec.Meta(ge=1)] | None = None
    leave_out: tuple[int, ...] | None = None  # lines below the header
    decimal: Literal[".", ","] | None = None
    numbers: tuple[str, ...] | None = None  # the columns that hold them
    missing: tuple[str, ...] | None = None
    merge_labels: bool | None = None

    def __post_init__(self) -> None:
        if self.separator not in (None, *SEPARATORS.values()):
            known = ", ".join(f"{value!r} ({name})" for name, value in SEPARATORS.items())
            raise TableError(f"The separator must be one of {known}, not {self.separator!r}.")
        for name, allowed in self.__annotations__.items():
            try:
                msgspec.convert(value := getattr(self, name), allowed)
            except msgspec.ValidationError as error:
                raise TableError(f"{name} cannot be {value!r:.40}. {error}.") from None
        if self.encoding is not None and not search_function(self.encoding.lower()):
            raise TableError(f"There is no encoding called {self.encoding!r:.40}.")
