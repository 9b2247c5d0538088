"""A new row gets one answer, from the form, a second file and the script alike."""

import io
import runpy

import numpy as np
import pandas as pd
import pytest

from fnn.data.spelling import amount, percent
from fnn.data.tables import Layout, TableError
from fnn.lab.runs import answers, exports
from fnn.lab.runs.script import script
from tests.support.courses import SHIPPED
from tests.support.driver import choose, named, page_work, press, ran, text, visit

pytestmark = pytest.mark.lessons("Your_Data")
RANDOM = np.random.default_rng(0)
FLATS = pd.DataFrame(
    {
        "town": RANDOM.choice(["Ely", "Ayr", "Rye"], 80),
        "lift": RANDOM.choice([True, False], 80),
        "area": RANDOM.uniform(30, 120, 80).round(1),
    }
)
PRICES = (FLATS.area * 3000 + FLATS.lift * 20_000 + RANDOM.normal(0, 30_000, 80)).round()
TARGETS = {
    "number": PRICES,
    "two classes": np.where(PRICES > 230_000, "dear", "cheap"),
    "three classes": pd.qcut(PRICES, 3, ["low", "mid", "top"]),
}
NEW = b"To let\n\nRef;AREA;Lift;Town\n1;61,5;TRUE;rye\n2;500;False;Ely\n3;;True;Ely\n4;70;True;Hay"


def trained(kind):
    content = FLATS.assign(price=TARGETS[kind]).to_csv(index=False).encode()
    app = visit("Your_Data", course=SHIPPED)
    ran(app.file_uploader[0].set_value(("flats.csv", content, "text/csv")))
    return press(app, "Run 100 epochs")


def ask(app, area):
    named(app.selectbox, "town", -1).set_value("Rye")
    named(app.selectbox, "lift", -1).set_value("True")
    named(app.text_input, "area").set_value(area)
    return press(app, "Predict")


@pytest.mark.parametrize("kind", TARGETS)
def test_the_form_the_download_and_the_script_agree(kind, tmp_path):
    app = ask(trained(kind), "61,5")
    run = page_work(app).run
    frame = answers.read_new_rows(run.problem, NEW, "new.csv", Layout()).frame
    download = pd.read_csv(io.BytesIO(b"".join(exports.new_predictions_table(run, frame))))
    (tmp_path / "network.py").write_text(script(run), encoding="utf-8")
    made = runpy.run_path(str(tmp_path / "network.py"))
    rows = [["Rye", True, 61.5], {"area": 500, "lift": False, "town": "Ely"}]
    if kind == "number":
        expected, found = made["predict"](rows), download.filter(like="output:")
        assert f"price: **{amount(expected[0, 0])}** (the output node" in app.success[0].value
    else:
        expected, found = made["predict_probabilities"](rows), download.filter(like="probability:")
        assert made["predict_class"](rows) == download["predicted class"][:2].tolist()
        assert expected.sum(axis=1) == pytest.approx(1)
        share = min(expected[0].max().round(3), 0.999)
        said = f"**{made['predict_class'](rows)[0]}, {percent(share)}**"
        assert said in app.success[0].value
    np.testing.assert_allclose(found[:2], expected, rtol=0, atol=1e-9)
    assert found[2:].isna().all(axis=None)
    notes = download.note.fillna("").str.replace(r" \(.*", "", regex=True).tolist()
    assert notes == [
        "",
        "area is outside the training rows",
        "area is missing, or no number",
        "no training row has this town",
    ]


def test_a_bad_field_is_refused_and_a_far_value_is_doubted():
    app = trained("number")
    for typed, cause in (("", "empty"), ("big", "“big” will not do"), ("1e99", "will not do")):
        assert cause in ask(app, typed).error[0].value
        assert not app.success
    assert "area is outside the training rows" in text(ask(app, "900"))


def test_a_second_file_is_previewed_or_refused_by_the_column_it_lacks():
    app = trained("two classes")
    assert "predicted class" in text(
        ran(app.file_uploader[1].set_value(("n.csv", NEW, "text/csv")))
    )
    ran(app.file_uploader[1].set_value(("n.csv", b"town,area\nEly,3", "text/csv")))
    assert 'no column "lift"' in app.error[0].value


def test_a_table_of_one_input_takes_a_file_of_one_column():
    problem = page_work(choose(trained("number").multiselect, "Inputs", ["area"])).run.problem
    for content in (b"area\n40\n55.5\n", b"40\n55.5\n"):
        found = answers.read_new_rows(problem, content, "n", Layout())
        assert found.frame.area.tolist() == [40, 55.5]
    with pytest.raises(TableError, match='no column "area"'):
        answers.read_new_rows(problem, b"size\n4\n5", "n", Layout())
