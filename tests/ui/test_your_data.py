import asyncio
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import PurePath

import numpy as np
import pandas as pd
import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from fnn.lab.work.files import from_file, to_file
from fnn.ui.streamlit_patches import memory
from tests.data.test_read_table import xlsx
from tests.support.driver import (
    choose,
    data,
    dot,
    epoch,
    named,
    page_work,
    press,
    ran,
    session,
    specs,
    text,
    visit,
)


def clinic(rows=60):
    lines = [
        f"{n};{50 + n % 17},5;{'ABC'[n % 3]};{'ill' if n % 17 > 8 else 'well'}" for n in range(rows)
    ]
    return "\n".join(["id;Weight (kg);Ward;State", *lines]).encode()


def upload(app, content, name="clinic.csv"):
    return ran(app.file_uploader[0].set_value((name, content, "text/csv")))


def test_it_opens_on_the_penguins_in_their_own_units():
    app = visit("Your_Data")
    assert "344 rows read, 342 used, 2 dropped" in text(app)
    assert page_work(app).run.first.sizes == [4, 6, 3]
    assert data(app, "points").x.between(32, 60).all()
    assert named(app.slider, r"body\_mass\_g").max == 6300
    choose(app.multiselect, "Inputs", ["bill_length_mm", "sex"])
    assert "333 used, 11 dropped" in text(app)


def test_an_upload_is_understood_trained_on_and_private():
    app = press(upload(visit("Your_Data"), clinic()), "Run 100 epochs")
    assert "separated by semicolon, with decimal commas" in text(app)
    assert page_work(app).run.problem.input_names == [
        "Weight (kg)",
        "Ward = A",
        "Ward = B",
        "Ward = C",
    ]
    assert page_work(app).run.scores.test_accuracy > 0.8
    assert "exact twin" in text(app)
    assert "cannot carry" in text(choose(app.pills, "Look closer", "Share and download"))
    assert "Ward" not in dot(visit("Your_Data"))


def test_a_large_upload_stays_off_the_disk(monkeypatch):
    visit("Your_Data")
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: pytest.fail("It touched the disk."))

    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="t.csv"\r\n\r\n'
        yield bytes(10 << 20) + b"\r\n--b--\r\n"

    parser = MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=b"}), body())
    with ThreadPoolExecutor(1) as thread:  # the browser tests keep an event loop on this one
        assert thread.submit(asyncio.run, parser.parse()).result()["file"].size == 10 << 20


def test_a_number_can_be_the_target_and_one_input_is_enough():
    app = choose(upload(visit("Your_Data"), clinic()).selectbox, "Target", "Weight (kg)")
    choose(app.multiselect, "Inputs", ["id"])
    press(app, "Step")
    assert page_work(app).run.first.sizes == [1, 6, 1]
    assert data(app, "rows").actual.between(50, 67).all()
    assert "Always guessing the mean" in text(choose(app.pills, "Look closer", "Numbers"))


def test_a_pasted_table_and_an_override():
    app = choose(visit("Your_Data").text_area, "Or paste one", clinic().decode().replace(";", "\t"))
    assert "60 rows read" in text(app)
    choose(app.selectbox, "Separator", ";")
    assert "single column" in app.error[0].value
    assert not choose(app.selectbox, "Separator", "auto").error


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a workbook, nor text"),
        (b"a\n1\n2\n3\n4\n", "single column"),
        (b"a,b\n1,x\n5,x\n3,x\n9,x\n", "only one class"),
        (b"a,b\n1,2\n3,4\n5,6,7\n8,9\n1,1\n", "ine 4"),
    ],
)
def test_a_bad_file_gets_its_own_message_and_the_run_survives(content, cause):
    app = upload(visit("Your_Data", epoch=3), content)
    assert cause in app.error[0].value
    assert epoch(app) == 3


def test_names_stay_text_everywhere():
    names = ['a"] b -> c [x="', "![i](http://a.b/c) :smile:", "<b>\\N&amp;$x$"]
    header = "\t".join('"' + name.replace('"', '""') + '"' for name in [*names, "class"])
    labels = ["**bold**", "<img src=x>"]
    rows = [f"{n % 7}\t{n % 5}\t{n % 11}\t{labels[n % 2]}" for n in range(40)]
    app = upload(visit("Your_Data"), "\n".join([header, *rows]).encode(), "[x](y).tsv")
    assert 'tooltip="a\\"] b -> c [x=\\""' in dot(app)
    assert "\\N" not in dot(app)
    titles = [spec["layer"][0]["encoding"]["x"]["axis"]["title"] for spec in specs(app)]
    assert names[0] in titles
    for panel in ("Worked step", "Numbers"):
        said = "".join(part.value for part in choose(app.pills, "Look closer", panel).markdown)
        assert not any(
            live in said for live in ("![i]", "http://", ":smile", "<b>", "**bold**", "[x](y)")
        )
    assert "<img" not in "".join(part.value for part in app.html)


def test_a_wide_long_table_draws_a_stated_sample():
    numbers = np.random.RandomState(0).rand(3000, 31).round(3)
    app = upload(visit("Your_Data"), "\n".join(",".join(map(str, row)) for row in numbers).encode())
    assert page_work(app).run.first.sizes[0] == 30
    assert len(data(app, "points")) == 500
    assert "A sample of 500 of 2,100 rows" in "".join(part.value for part in app.html)


def test_a_run_saved_without_its_rows_waits_for_the_table():
    saved = to_file(session(press(upload(visit("Your_Data"), clinic()), "Step")).work)
    assert not json.loads(saved)["tables"]
    app = visit("My_Work")
    from_file(saved).open_into(session(app).work, "My_Work")
    visit("Your_Data", app)
    assert "waiting for **clinic.csv**" in app.info[0].value
    assert epoch(upload(app, clinic())) == 1


def test_the_uploader_says_truly_where_a_table_goes():
    assert "whoever runs the server could" in text(visit("Your_Data"))


def panel_and_run(app):
    return named(app.selectbox, "Target").value, page_work(app).run.problem.source.target_name


def test_the_panel_follows_the_run_through_defaults_undo_and_a_reload():
    app = press(choose(upload(visit("Your_Data"), clinic()).selectbox, "Target", "Ward"), "Step")
    assert panel_and_run(press(app, "Lesson defaults")) == ("species", "species")
    assert panel_and_run(press(app, "Undo")) == ("Ward", "Ward")
    assert "id" in named(app.multiselect, "Inputs").options

    saved, app = to_file(session(app).work, with_uploads=True), visit("My_Work")
    from_file(saved).open_into(session(app).work, "My_Work")
    assert panel_and_run(visit("Your_Data", app)) == ("Ward", "Ward")
    assert epoch(app) == 1
    choose(app.selectbox, "Target", "State")
    assert page_work(app).run.problem.task.outputs == ("well",)


def test_a_file_that_only_renames_a_class_is_used():
    app = upload(upload(visit("Your_Data"), clinic()), clinic().replace(b"ill", b"sick"))
    assert page_work(app).run.problem.task.off_name == "sick"


def test_each_guess_can_be_overruled_beside_the_preview():
    rows = [f"{n % 7};{['NA', 'ЕС', 'Азия'][n % 3]}" for n in range(12)]
    app = upload(visit("Your_Data"), "\n".join(["цена;зона", *rows, "Total;"]).encode("cp1251"))
    choose(app.selectbox, "Encoding", "cp1251")
    choose(app.multiselect, "Marks that mean missing", [])
    assert page_work(app).run.problem.task.outputs == ("NA", "Азия", "ЕС")
    assert "13 rows read" in text(choose(app.multiselect, "Lines left out", []))
    choose(app.multiselect, "Columns of numbers", [])
    assert "цена = 6" in page_work(app).run.problem.input_names
    assert "Column 1" in text(choose(app.selectbox, "Header rows", 0))


def test_an_unreadable_sheet_leaves_the_others_on_offer():
    rows = [["a", "b"], *([n % 4, "uv"[n % 2]] for n in range(8))]
    app = upload(visit("Your_Data"), xlsx(notes=[[f"words {n}"] for n in range(40)], pets=rows))
    assert "single column" in app.error[0].value
    assert "8 rows read" in text(choose(app.selectbox, "Sheet", "pets"))


def test_a_wide_table_has_a_legible_figure_and_a_leak_is_pointed_out():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(200, 20)).round(2))
    frame = frame.rename(columns="How far do you agree? [{}] (scale of 1 to 5)".format)
    frame["paid"], frame["town"] = random.choice([0, 1], 200), random.choice(list("uvw"), 200)
    frame["score"] = frame.iloc[:, 5] + frame.iloc[:, 9] + 2 * (frame.town == "u")
    app = upload(visit("Your_Data"), frame.to_csv(index=False).encode())
    assert set(page_work(app).selection.axes) == {5, 9}
    assert (data(app, "points").depth == 0).all()
    assert all(label in dot(app) for label in ("15 more columns", "×3", "…[5]…", "…[9]…"))
    assert "gives the target away" not in text(app)
    frame.insert(0, "fee", 3 * frame.score)
    assert "**fee**: this input gives" in text(upload(app, frame.to_csv(index=False).encode()))


def test_the_slice_of_a_yes_or_no_column_is_one_that_rows_lie_on():
    rows = [f"{n % 7},{n % 11},{n % 3 == 0},{n % 2}" for n in range(60)]
    app = upload(visit("Your_Data"), "\n".join(["a,b,paid,class", *rows]).encode())
    assert (data(app, "points").depth == 0).mean() > 0.5
    assert (data(choose(app.selectbox, "paid", "True"), "points").depth == 0).mean() < 0.5


def test_a_download_outlasts_other_students_reruns(monkeypatch):
    visit("Your_Data")
    files = MediaFileManager(MemoryMediaFileStorage("/media"))
    address = files.execute_deferred(files.add_deferred(lambda: b"work", "text/plain", "1", "w"))
    name = PurePath(address).stem
    for seconds, is_kept in ((30, True), (0, False)):
        monkeypatch.setattr(memory, "DOWNLOAD_SECONDS", seconds)
        for _ in range(5):
            files.remove_orphaned_files()
        assert bool(files.read_file(name)) == is_kept
