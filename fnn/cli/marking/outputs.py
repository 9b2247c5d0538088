"""Which files `fnn grade` writes, and where."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, Self

from fnn.core.checks import InputError

USUAL_NAME = "gradebook.csv"


class Outputs(NamedTuple):
    gradebook: Path
    answers: Path
    report: Path
    written: Path
    roster: Path | None

    @classmethod
    def chosen(cls, source: Path, output: Path | None, roster: Path | None) -> Self:
        folder = source if source.is_dir() else source.with_name(f"{source.stem}-marks")
        book = output or folder / USUAL_NAME
        if book.is_dir():
            raise InputError(f"{book} is a folder. Give --output a file: {book / USUAL_NAME}, say.")
        ends = ("answers.csv", "report.html", "written.csv")
        answers, report, written = (book.with_name(f"{book.stem}-{end}") for end in ends)
        ours, filled = [book, answers, report, written], None
        for given in filter(None, (source, roster)):
            if any(_is_same(given, file) for file in ours):
                raise InputError(f"The output would overwrite {given}. Choose another --output.")
        if roster:
            filled = book.with_name(roster.name).with_suffix(".csv")
            if any(_is_same(filled, file) for file in (roster, *ours)):
                filled = filled.with_stem(f"{filled.stem}-filled")
        return cls(book, answers, report, written, filled)

    def refuse_to_overwrite(self) -> None:
        """The sheet of written answers is left out, as it loses nothing by being written again."""
        for file in self:
            if file and file != self.written and file.exists():
                raise InputError(
                    f"{file} exists already. Add --replace to overwrite it, or give an --output in "
                    "another folder to keep it."
                )


def _is_same(one: Path, other: Path) -> bool:
    """Windows and macOS ignore the case of a name."""
    if one.exists() and other.exists():
        return one.samefile(other)
    return str(one.resolve()).casefold() == str(other.resolve()).casefold()


def write(contents: Mapping[Path, bytes]) -> None:
    """A file is swapped in whole, so that a full disk cannot take the instructor's marks."""
    for file, content in contents.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = file.with_name(f".{file.name}.part")
        try:
            draft.write_bytes(content)
            draft.replace(file)
        except PermissionError:
            raise InputError(f"{file} cannot be written. If it is open, close it.") from None
        finally:
            draft.unlink(missing_ok=True)
