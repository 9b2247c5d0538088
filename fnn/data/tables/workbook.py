"""Turn one sheet of an Excel or OpenDocument workbook into rows of cells."""

import io
from collections.abc import Iterator
from dataclasses import replace

from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from .cells import Row, listed, quoted
from .layout import Layout
from .limits import TableError
from .workbook_size import ZIP_SIGNATURE, check_workbook_size

XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP_SIGNATURE, XLS_SIGNATURE))


def read_workbook(
    content: bytes, layout: Layout, sheets: list[str], notes: list[str]
) -> tuple[Iterator[Row], Layout]:
    """The rows of one sheet, and the layout with its name. `sheets` is filled with every name."""
    found = _filled_sheets(content)
    sheets += found
    if not found:
        raise TableError("The workbook is empty.")
    name = dict[object, str](enumerate(found)).get(layout.sheet, layout.sheet)
    if name is None:  # a cover sheet or a page of notes is smaller than the data
        name = max(found, key=lambda name: found[name].height * found[name].width)
        notes += [f"Read {quoted(name)}, the largest of {len(found)} sheets."] * (len(found) > 1)
    if not isinstance(name, str) or name not in found:
        known = listed([quoted(name) for name in found], most=10)
        raise TableError(f"No sheet {name!r:.40} holds data. Choose from {known}.")
    return _rows(found[name], layout.skip_lines or 0), replace(layout, sheet=name)


def _filled_sheets(content: bytes) -> dict[str, CalamineSheet]:
    try:
        check_workbook_size(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            sheets = [
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                for sheet in workbook.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            ]
    except (TableError, KeyboardInterrupt):
        raise
    except PasswordError:
        raise TableError("The workbook has a password. Save a copy without one.") from None
    except BaseException as error:  # a panic in calamine's Rust code is no Exception
        raise TableError(
            "The file is a damaged workbook, or another kind of document or archive. "
            "Save the table as .xlsx or CSV."
        ) from error
    return {sheet.name: sheet for sheet in sheets if sheet.height}


def _rows(sheet: CalamineSheet, skip_lines: int) -> Iterator[Row]:
    top, _ = sheet.start or (0, 0)
    for line, values in enumerate(sheet.to_python(), start=top + 1):
        if line > skip_lines and values.count("") < len(values):
            yield Row(line, list(map(_as_text, values)))


def _as_text(value: object) -> str:
    text = str(value)
    if not isinstance(value, float):
        return text
    # A stored 1.234 is never 1,234 with a point between thousands; a fourth decimal says so.
    return text + "0" if text[-4:-3] == "." else text.removesuffix(".0")
