"""Files that would train on the wrong thing are read rightly, and each guess can be overruled."""

import numpy as np
import pytest

import fnn
from fnn.data.tables import Layout, TableError, TableWarning, suggest, understand, usable_rows

RANDOM = np.random.default_rng(0)
TREES = "girth,age\n31,12\n44,19\n28,9\n52,30\n39,17\n47,22\n"
VOTES = ["yes,bus,left", "no,car,right", "no,bus,left", "yes,car,right"] * 2


def read(text, **overrides):
    return understand(text if isinstance(text, bytes) else text.encode(), "t", Layout(**overrides))


def lines(*rows):
    return "\n".join(rows)


@pytest.mark.parametrize(
    "counter",
    [
        [*range(1, 21), *range(23, 43)],
        RANDOM.permutation(40) + 100,
        np.cumsum(RANDOM.integers(1, 9, 40)),
    ],
    ids=["gap", "shuffled", "sampled"],
)
def test_a_row_counter_is_no_input(counter):
    rows = [f"{n},{RANDOM.random():.2f},{'ab'[place // 20]}" for place, n in enumerate(counter)]
    assert suggest(read(lines("case,noise,side", *rows)).frame).inputs == ("noise",)


def test_a_headerless_files_codes_are_no_input_but_a_few_rising_amounts_are():
    codes = [*RANDOM.integers(10**6, 10**7, 28), 5551234, 5551234]
    rows = [f"{code},{n % 9 * 2},{n % 2}" for n, code in enumerate(codes)]
    assert suggest(read(lines(*rows)).frame).inputs == ("Column 2",)
    rows = [f"{400 + 37 * n},{n % 3},{n * n}.5" for n in range(9)]
    assert suggest(read(lines("area,floor,rent", *rows)).frame).inputs == ("area", "floor")


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (["No,Owns,Travel,Hand", ",Answer,Answer,Answer"], ["No", "Owns", "Travel", "Hand"]),
        (["No,Daily,,Hand", ",Tea,Way,Answer"], ["No", "Daily: Tea", "Daily: Way", "Hand"]),
        (["No,Q1,Q2,Q3", "No,Owns?,How?,Which?", "{a},{b},{c},{d}"], ["No", "Q1", "Q2", "Q3"]),
    ],
)
def test_further_header_rows_are_no_data(header, names):
    text = lines(*header, *(f"{700 + 3 * n},{row}" for n, row in enumerate(VOTES)))
    reading = read(text)
    assert (list(reading.frame), len(reading.frame)) == (names, 8)
    assert reading.layout.header_rows == len(header)
    assert len(read(text, header_rows=1).frame) == 7 + len(header)


def test_a_sparse_first_header_row_is_no_title():
    rows = [f"{n},{n % 2},{n % 3},{n % 4},{n % 5},{n % 2},{'uv'[n % 2]}" for n in range(8)]
    frame = read(lines("Case,Rate these,,,,,Team", ",a,b,c,d,e,Answer", *rows)).frame
    assert (frame.columns[2], suggest(frame).target) == ("Rate these: b", "Team")


def test_a_header_of_words_may_share_one_with_its_column():
    assert list(read(lines("Owns,Travel,left", *VOTES)).frame) == ["Owns", "Travel", "left"]


@pytest.mark.parametrize(
    "ending", ["241,109", "\n245,110", "Total,109\nMean,18.2", "241,109\n40.2,18.2", "Average,18"]
)
def test_totals_are_left_out_with_a_note_and_can_be_kept(ending):
    reading = read(TREES + ending)
    assert len(reading.frame) == 6
    assert "Left out" in reading.notes[-1]
    assert len(read(TREES + ending, leave_out=()).frame) > 6


def test_rows_that_only_resemble_totals_stay():
    assert len(read("step,cells\n" + "".join(f"{n},{2**n}\n" for n in range(9))).frame) == 9
    assert len(read("grade,n\nGood,3\nAverage,4\nPoor,1\nAverage,5\n").frame) == 4


def test_case_tells_genotypes_apart_but_not_a_stray_capital():
    text = "gene,pet\nBB,dog\nBb,dog\nbb,Dog\nBb,cat\n"
    assert read(text).frame.nunique().tolist() == [3, 2]
    assert read(text, merge_labels=True).frame.nunique().tolist() == [1, 2]
    assert read(text, merge_labels=False).frame.nunique().tolist() == [3, 3]


def test_a_missing_mark_is_reported_and_can_be_a_label_or_added():
    text = "cost,zone\n1,NA\n-99,EU\n3,NA\n"
    assert read(text).notes == ['Cells read as missing: "NA" (2).']
    assert read(text, missing=("-99",)).frame.isna().sum().tolist() == [1, 0]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ([" $-   ", "$4.50", " $- "], [0, 4.5, 0]),
        (['"3,15,000.00"', '"1,20,45,000"', '"9,000.25"'], [315000, 12045000, 9000.25]),
        (["#NULL!", "#NULL!", "7"], [np.nan, np.nan, 7]),
        (["..", "...", "7"], [np.nan, np.nan, 7]),
    ],
)
def test_numbers_as_other_programs_write_them(cells, numbers):
    frame = read(lines("a,b", *(f"{n},{cell}" for n, cell in enumerate(cells)))).frame
    np.testing.assert_array_equal(frame["b"], numbers)


def test_a_columns_type_can_be_overruled():
    frame = read("code,rooms\n007,1\n012,3+\n007,2\n012,3+\n", numbers=("rooms",)).frame
    assert frame["code"].tolist() == ["007", "012"] * 2
    np.testing.assert_array_equal(frame["rooms"], [1, np.nan, 2, np.nan])


def test_the_default_target():
    digits = suggest(read(lines("ink,digit", *(f"{n * 7 % 13},{n % 10}" for n in range(30)))).frame)
    assert (digits.target, digits.classify) == ("digit", True)
    prices = lines(
        "category,size,price", *(f"{'uv'[n % 2]},{n % 7},{n * 7 % 11}.5" for n in range(9))
    )
    assert suggest(read(prices).frame).target == "price"


def test_dates_alone_are_refused_by_name():
    frame = read(lines("Day,Rain", *(f"2025-04-{n},{n % 7}.5" for n in range(10, 22)))).frame
    with pytest.raises(TableError, match='"Day" is text with 12 different values, as dates'):
        usable_rows(frame, suggest(frame))


def test_the_encoding_can_be_chosen():
    content = "день;сумма\n1;2\n".encode("cp1251")
    assert "set the encoding" in read(content).notes[0]
    assert list(read(content, encoding="cp1251").frame) == ["день", "сумма"]


def test_read_table_warns_and_refuses_what_pandas_would_mean_otherwise(tmp_path):
    (path := tmp_path / "trees.csv").write_text(TREES + "Total,109")
    with pytest.warns(TableWarning, match="line 8"):
        fnn.read_table(path)
    for wrong, cause in (
        ({"header": 0}, "header cannot be 0"),
        ({"sep": ";"}, "separator"),
        ({"encoding": "klingon"}, "no encoding"),
    ):
        with pytest.raises(ValueError, match=cause):
            fnn.read_table(path, **wrong)
