"""Tables as people save them read like clean ones, or are refused with the cause."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import openpyxl  # type: ignore[import-untyped]
import pandas as pd
import pytest
import xlwt  # type: ignore[import-untyped]
from hypothesis import given, settings
from hypothesis import strategies as st
from odf.opendocument import OpenDocumentSpreadsheet  # type: ignore[import-untyped]
from odf.table import Table, TableCell, TableRow  # type: ignore[import-untyped]

from fnn.data.tables import (
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_ROWS,
    SEPARATORS,
    Layout,
    Reading,
    TableError,
    read_table,
    suggest,
    understand,
    usable_rows,
)

HEADER = "length,mass,espèce\n"
BODY = "1.5,3750,big cat\n-2.25,980,dog\n3,12500,big cat\n4.125,41,dog\n"
CLEAN = HEADER + BODY
EXPECTED = pd.DataFrame(
    {
        "length": [1.5, -2.25, 3.0, 4.125],
        "mass": [3750.0, 980.0, 12500.0, 41.0],
        "espèce": ["big cat", "dog", "big cat", "dog"],
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SPACED = CLEAN.replace("big cat", '"big cat"').replace(",", "   ")
CELLS = [list(EXPECTED.columns), *EXPECTED.to_numpy().tolist()]

Grid = Sequence[Sequence[object]]


def read(content: str | bytes, layout: Layout | None = None) -> Reading:
    encoded = content.encode() if isinstance(content, str) else content
    return understand(encoded, "pets.csv", layout or Layout())


def numbered(text: str, first: int) -> str:
    return "".join(f'"{n}",{line}\n' for n, line in enumerate(text.splitlines(), start=first))


def xlsx(**sheets: Grid) -> bytes:
    workbook, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
    workbook.save(file)
    return file.getvalue()


def xls(rows: Grid, stray: bool = False) -> bytes:
    workbook, file = xlwt.Workbook(), io.BytesIO()
    sheet = workbook.add_sheet("data")
    for line, row in enumerate(rows):
        for position, value in enumerate(row):
            sheet.write(line, position, value)
    if stray:
        sheet.write(65_535, 255, 1)
    workbook.save(file)
    return file.getvalue()


def ods(rows: Grid, stray: bool = False) -> bytes:
    table = Table(name="data")
    for values in rows:
        row = TableRow()
        for value in values:
            if isinstance(value, str):
                row.addElement(TableCell(valuetype="string", stringvalue=value))
            else:
                row.addElement(TableCell(valuetype="float", value=value))
        table.addElement(row)
    # LibreOffice pads a formatted sheet with a million empty rows.
    padding = TableRow(numberrowsrepeated=1_000_000)
    padding.addElement(TableCell(numbercolumnsrepeated=50))
    if stray:
        padding.addElement(TableCell(valuetype="float", value=1))
    table.addElement(padding)
    document, file = OpenDocumentSpreadsheet(), io.BytesIO()
    document.spreadsheet.addElement(table)
    document.write(file)
    return file.getvalue()


def archive(size: int) -> bytes:
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed,
        packed.open("xl/worksheets/sheet1.xml", "w") as part,
    ):
        for _ in range(size):
            part.write(bytes(MAX_BYTES))
    return file.getvalue()


FORMS: dict[str, str | bytes] = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "runs of spaces": SPACED,
    "spaces and one tab": SPACED.replace('   "', '\t"').replace("   dog", "\tdog"),
    "numpy header": "# " + SPACED,
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas and spaces": SPACED.replace(".", ","),
    "thousands with commas": CLEAN.replace("3750", '"3,750"').replace("12500", '"12,500"'),
    "thousands with points": EUROPEAN.replace("3750", "3.750").replace("12500", "12.500,0"),
    "thousands with spaces": EUROPEAN.replace("12500", "12\u202f500"),
    "typeset minus": CLEAN.replace("-", "\u2212"),
    "accounting minus": CLEAN.replace("-2.25", "(2.25)"),
    "wide digits": CLEAN.replace("41", "\uff14\uff11"),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "declared separator": "sep=;\n" + EUROPEAN,
    "titles": "Pets, as weighed\nSpring term\n\n" + CLEAN,
    "padded titles": "Pets,,\n,,\n" + CLEAN,
    "comments": "# one, two, three\n" + CLEAN.replace("dog\n", "dog\n# checked\n"),
    "units row": HEADER + "cm,g,\n" + BODY,
    "repeated header": CLEAN.replace("\n3,", "\n,,\nSecond shelter,,\n" + HEADER.upper() + "3,"),
    "footnote": CLEAN + "\nSource: the shelter\n",
    "totals": CLEAN + "Total,17271,\n",
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n , ,\n"),
    "padding": CLEAN.replace(",", " , ").replace("\n", "  \n"),
    "label case": CLEAN.replace("41,dog", "41,DOG"),
    "label with a full stop": CLEAN.replace("41,dog", "41,dog."),
    "separator ends each line": CLEAN.replace("\n", ",\n"),
    "separator ends each row": HEADER + BODY.replace("\n", ",\n"),
    "separator ends the header": HEADER.replace("\n", ",\n") + BODY,
    "r write.csv": '"",' + HEADER + numbered(BODY, first=1),
    "r write.table": HEADER + numbered(BODY, first=1),
    "pandas index": "," + HEADER + numbered(BODY, first=0),
    "xlsx": xlsx(data=CELLS),
    "xlsx with title and margin": xlsx(data=[["Pets"], [], *([None, *row] for row in CELLS)]),
    "xls": xls(CELLS),
    "ods": ods(CELLS),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_like_the_clean_file(form: str) -> None:
    reading = read(FORMS[form])
    pd.testing.assert_frame_equal(reading.frame, EXPECTED, check_index_type=True)
    pd.testing.assert_frame_equal(read(FORMS[form], reading.layout).frame, EXPECTED)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("names", [["año", "niño"], ["m²", "°C"], ["ÄÖÜ", "½ €"]])
def test_a_few_accented_letters_survive(encoding: str, names: list[str]) -> None:
    content = (",".join(names) + "\n1,2\n").encode(encoding)
    assert list(read(content).frame.columns) == names


def test_the_reading_says_how_the_file_was_understood() -> None:
    reading = read("Pets\n\n" + EUROPEAN + "5;6;Dog\n" + HEADER.replace(",", ";"))
    assert reading.layout == Layout(
        None, "utf_8", ";", 2, True, 1, (9,), ",", ("length", "mass"), ()
    )
    assert reading.notes == [
        'Skipped above the table: line 1 ("Pets").',
        'In "espèce", read "Dog" as "dog".',
        'Left out as totals, remarks or repeated headers: line 9 ("length mass espèce").',
    ]
    assert read(CLEAN).notes == []


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["Column 1", "Column 2", "Column 3"], 4),
        ("?,1,a\n2,3,b\n4,5,c\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("1,5;2,5\n3,5;4,5\n", ["Column 1", "Column 2"], 2),
        ("0,1,2\n1,1,0\n2,0,1\n", ["Column 1", "Column 2", "Column 3"], 3),
        ("sun,yes\nrain,no\nsun,no\n", ["Column 1", "Column 2"], 3),
        ("sky,play\nrain,no\nsun,no\n", ["sky", "play"], 2),
        ("0,1,2\n1.5,1,0\n2.5,0,1\n", ["0", "1", "2"], 2),
        ("land,2020,2021\nPeru,1,2\nChad,3,4\n", ["land", "2020", "2021"], 2),
        ("x,x,, y \n1,2,3,4\n", ["x", "x (2)", "Column 3", "y"], 1),
        ("#,size\n1,2\n2,5\n", ["#", "size"], 2),
        ("name\tage\nLee, Ann\t5\nRoy, Bo\t6\n", ["name", "age"], 2),
        ('note,size\n"two\nlines",1\nsix 5" nails,2\n', ["note", "size"], 2),
    ],
)
def test_names_are_told_from_data(text: str, names: list[str], rows: int) -> None:
    frame = read(text).frame
    assert (list(frame.columns), len(frame)) == (names, rows)


@pytest.mark.parametrize("gap", ["", "NA", "?", "n/a", "NaN", "-", "inf", "1e999", "#DIV/0!"])
def test_stand_ins_for_a_number_are_missing(gap: str) -> None:
    reading = read(CLEAN.replace("980", gap))
    np.testing.assert_array_equal(reading.frame["mass"], [3750, np.nan, 12500, 41])
    assert reading.notes == [f'Cells read as missing: "{gap}" (1).'] * (gap not in ("", "1e999"))


def test_none_and_minus_are_labels_but_na_is_not() -> None:
    labels = read("x,sign\n1,None\n2,-\n3,NA\n4,?\n").frame["sign"]
    assert labels.fillna("missing").tolist() == ["None", "-", "missing", "missing"]


def test_a_sign_is_dropped_only_if_the_whole_column_has_it() -> None:
    frame = read("price,share\n$5,5%\n-$6.5,0.05\n$7,0.1\n").frame
    assert frame["price"].tolist() == [5, -6.5, 7]
    np.testing.assert_array_equal(frame["share"], [np.nan, 0.05, 0.1])


def test_a_rare_word_among_numbers_is_missing_and_named() -> None:
    reading = read(CLEAN.replace("980", "about 980"))
    np.testing.assert_array_equal(reading.frame["mass"], [3750, np.nan, 12500, 41])
    assert 'line 3 ("about 980")' in reading.notes[0]


def test_many_words_among_numbers_make_the_column_text() -> None:
    reading = read("rooms,rent\n1,5\n2,6\n3+,7\n1,4\n3+,9\n")
    assert reading.frame["rooms"].tolist() == ["1", "2", "3+", "1", "3+"]
    assert 'as text because of line 4 ("3+")' in reading.notes[0]


@pytest.mark.parametrize(("row", "label"), [("5.5 60,,dog", "dog"), ("5.5 60,7,", "missing")])
def test_a_lost_separator_yields_no_shifted_values(row: str, label: str) -> None:
    reading = read(CLEAN + row)
    assert reading.frame.iloc[4].isna().tolist()[:2] == [True, True]
    assert reading.frame["espèce"].fillna("missing")[4] == label
    assert 'Line 6 ("5.5 60")' in reading.notes[0]


@pytest.mark.parametrize(("text", "decimal"), [("1,250", ","), ("1.250", ".")])
def test_a_doubtful_number_needs_the_decimal_mark(text: str, decimal: str) -> None:
    table, other = f"x;y\n7;8\n{text};2\n", "." if decimal == "," else ","
    with pytest.raises(TableError, match=rf'Line 3 \("{text}"\).*decimal mark'):
        read(table)
    assert read(table, Layout(decimal=decimal)).frame["x"][1] == 1.25
    assert read(table, Layout(decimal=other)).frame["x"][1] == 1250


def test_a_number_stored_in_a_workbook_is_never_in_doubt() -> None:
    frame = read(xlsx(data=[["x", "y"], [1.234, "1,5"], [2.345, "2,5"]])).frame
    assert frame.to_numpy().tolist() == [[1.234, 1.5], [2.345, 2.5]]


def test_the_largest_sheet_is_read_unless_another_is_named() -> None:
    content = xlsx(cover=[["a", "b"], [1, 2]], pets=CELLS)
    reading = read(content)
    assert (reading.layout.sheet, reading.sheets) == ("pets", ["cover", "pets"])
    assert list(read(content, Layout(sheet="cover")).frame.columns) == ["a", "b"]
    assert read(content, Layout(sheet=0)).layout.sheet == "cover"
    with pytest.raises(TableError, match='Choose from "cover", "pets"'):
        read(content, Layout(sheet="cats"))


def test_read_table_takes_a_path_and_overrides(tmp_path: Path) -> None:
    path = tmp_path / "odd.data"
    path.write_text("9;9\n10;20\n1,5;2\n")
    assert read_table(path).shape == (3, 2)
    frame = read_table(str(path), separator=";", skip_lines=1, header=True)
    assert frame.to_dict("list") == {"10": [1.5], "20": [2.0]}
    with pytest.raises(TableError, match="separator must be one of"):
        read_table(path, separator="::")


REFUSALS: dict[str, tuple[str | bytes, str]] = {
    "empty": ("", "is empty"),
    "blank": (" \n,,\n", "is empty"),
    "empty workbook": (xlsx(), "workbook is empty"),
    "binary": (bytes(range(256)), "not a workbook, nor text"),
    "cut workbook": (xlsx(data=CELLS)[:900], "damaged workbook"),
    "header only": (HEADER, "no rows"),
    "one column": ("x\n1\n2\n", "single column"),
    "one column of names": ("name\nAnn Lee\nBo Roy\n", "single column"),
    "one column of decimal commas": ("x\n1,5\n2,5\n", "single column"),
    "short row": (CLEAN.replace("980,", ""), "Line 3 .* has 2 cells, but other lines have 3"),
    "short last row": (CLEAN + "5,6\n", "Line 6 .* has 2 cells"),
    "short first row": ("5,6\n" + BODY, "Line 1 .* has 2 cells"),
    "long row": (CLEAN.replace("2.25", "2,25"), "Line 3 .* has 4 cells"),
    "commas for both jobs": ("x,y\n1,5,2,5\n3,5,4,5\n", "Line 1 .* decimal comma"),
    "open quote": (CLEAN.replace("980,", '980,"'), "Line 3 .* quotation mark"),
    "bytes": (bytes(MAX_BYTES + 1), "larger than 10 MB"),
    "rows": ("1,2\n" * (MAX_ROWS + 1), "more than 50,000 rows"),
    "columns": ("1," * MAX_COLUMNS + "1\n", "more than 200 columns"),
    "sparse xlsx": (xlsx(data=[[None] * 999 + [1], *[[]] * 9_000, [1]]), "9,002 rows and 1,000"),
    "sparse xls": (xls(CELLS, stray=True), "65,536 rows and 256 columns"),
    "sparse ods": (ods(CELLS, stray=True), "1,000,005 rows and 51 columns"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_refusal_names_its_cause(case: str) -> None:
    content, cause = REFUSALS[case]
    with pytest.raises(TableError, match=cause):
        read(content)


def test_a_workbook_that_unpacks_far_larger_is_refused() -> None:
    with pytest.raises(TableError, match="unpacks to 110 MB"):
        read(archive(size=11))


def test_tables_at_the_limits_are_read() -> None:
    assert read("x,y\n" + "1,2\n" * MAX_ROWS).frame.shape == (MAX_ROWS, 2)
    assert read(",".join("1" * MAX_COLUMNS)).frame.shape == (1, MAX_COLUMNS)


PIECES = ["1", "2.5", "3,5", "1,234", "7 8", "5%", "(1)", "a", "A", "é", "NA", "", " ", '"', "#"]
GRIDS = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.lists(st.sampled_from(PIECES), min_size=width, max_size=width))
)
FILES = st.one_of(
    st.binary(),
    st.lists(st.sampled_from([*PIECES, *SEPARATORS.values(), "\n", "\r"])).map("".join),
    st.builds(
        lambda grid, separator: "\n".join(map(separator.join, grid)),
        GRIDS,
        st.sampled_from(list(SEPARATORS.values())),
    ),
)
LAYOUTS = st.builds(
    Layout,
    separator=st.none() | st.sampled_from(list(SEPARATORS.values())),
    decimal=st.sampled_from([None, ".", ","]),
    header=st.none() | st.booleans(),
    skip_lines=st.none() | st.integers(0, 3),
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(FILES, st.none() | LAYOUTS)
def test_any_file_is_a_table_or_a_refusal(content: str | bytes, layout: Layout | None) -> None:
    try:
        frame = read(content, layout).frame
        assert frame.columns.is_unique
        assert frame.shape[1] >= 2
        assert frame.index.equals(pd.RangeIndex(len(frame)))
        assert {str(dtype) for dtype in frame.dtypes} <= {"float64", "str"}
        assert not np.isinf(frame.select_dtypes("number").to_numpy(dtype=float)).any()
        assert usable_rows(frame, suggest(frame)).notna().all(axis=None)
    except TableError as error:
        assert str(error).endswith(".")
