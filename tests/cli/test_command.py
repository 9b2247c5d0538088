"""The `fnn` command, as an instructor uses it. Starting the app is in test_packaging.py."""

import subprocess
import sys
from pathlib import Path

import pytest

from fnn.cli import courses
from fnn.cli.command import main
from tests.support.courses import RELEASED, ROOT, SHIPPED, pages_of, small_course

OPENING = 'from fnn.ui import lesson\nlesson.start("Trial")\nrun = lesson.setup(epochs=5)\n'


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return small_course(tmp_path)


def page_names(course):
    return list(pages_of(course))


@pytest.mark.parametrize("course", [SHIPPED, RELEASED], ids=["shipped", "released"])
def test_the_whole_course_has_no_faults(course, monkeypatch, capsys):
    monkeypatch.chdir(course)
    status = main(["check"])
    said = capsys.readouterr().out
    assert status == 0, said
    assert said.count(": ok\n") == len(page_names(course))


def test_a_new_lesson_works_and_comes_before_my_work(course, monkeypatch):
    monkeypatch.chdir(course / "pages")
    assert main(["new", "Première", "leçon"]) == main(["new", "Another"]) == 0
    assert page_names(course) == ["Start", "AND", "Première_leçon", "Another", "My_Work"]
    assert main(["check"]) == 0


def test_new_copies_the_course_into_a_folder_without_one(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["new", "Zebra"]) == 0
    assert "was copied" in capsys.readouterr().out
    assert set(page_names(tmp_path)) == {*page_names(ROOT), "Zebra"}
    assert (tmp_path / courses.CONFIG).read_bytes() == (ROOT / courses.CONFIG).read_bytes()


@pytest.mark.parametrize(
    "name",
    [
        "",
        "../up",
        'say "hi"',
        "2nd",
        "page.py",
        "x" * 41,
        "and",
        "my work",
        "Start",
        "streamlit app",
    ],
)
def test_new_refuses_a_bad_or_taken_name_and_writes_nothing(name, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(courses, "bundled", lambda: RELEASED)
    monkeypatch.chdir(tmp_path)
    assert main(["new", name]) == 1
    assert capsys.readouterr().err.startswith("fnn: ")
    assert list(tmp_path.iterdir()) == []


def test_new_overwrites_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("streamlit_app.py").write_text("mine")
    assert main(["new", "Zebra"]) == 1
    assert "would overwrite streamlit_app.py" in capsys.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    ("line", "report"),
    [
        ("lesson.claim('a'", "Line 4 is not Python: '(' was never closed."),
        ("print(rnu)", "Line 4: name 'rnu' is not defined (NameError)"),
        ("lesson.chalenge()", "Line 4: A call to lesson cannot be 'chalenge'. Did you mean"),
        ("lesson.table('gone.csv')", "Line 4: There is no file 'gone.csv'"),
        ("lesson.preset('Big', hidden=[99])", "A setup cannot be used: Each of hidden must be"),
        ("lesson.claim('Never', error_above=0.9)", "The claim “Never” does not hold. It needs"),
        ("lesson.challenge(run, 'Go', accuracy=1, solution={'sed': 1})", "cannot be tried"),
        ("lesson.number(run, 'N', measure=lambda r: r.eror, tolerance=1)", "gives no number"),
        ("lesson.prediction(run, 'P', options=[[1], [2]])", "different words or numbers"),
        ("lesson.question('Q', right=1, wrong={'1': ''})", "different words or numbers"),
        ("lesson.written(7)", "must be some words"),
        ("lesson.written('W', id='\\ud800')", "id must be some words"),
        ("lesson.written('A', id='a'); lesson.written('B', id='a')", "the same id"),
        ("lesson.figure(views=['mop'])", "Did you mean 'map'"),
        ("# café", "It must be saved as UTF-8."),
    ],
)
def test_check_reports_a_fault_under_its_file(line, report, course, capsys):
    (course / "pages/02_Trial.py").write_text(OPENING + line, encoding="cp1252")
    assert main(["check"]) == 1
    said = capsys.readouterr().out
    assert report in said.split("02_Trial.py: 1 fault\n")[1].splitlines()[0]
    assert said.endswith("My_Work.py: ok\nFound 1 fault.\n")


def test_check_prints_no_log_or_traceback_even_where_errors_are_hidden(course):
    (course / "pages/02_Trial.py").write_text(OPENING + "1 / 0")
    (course / courses.CONFIG).write_text('[client]\nshowErrorDetails = "none"')
    launch = f"import sys; sys.path.insert(0, {str(ROOT)!r}); import fnn.__main__"
    done = subprocess.run([sys.executable, "-c", launch, "check"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "")
    assert "    Line 4: division by zero (ZeroDivisionError)\n" in done.stdout


def test_check_tells_a_bug_in_the_library_from_a_mistake_in_the_page(course, capsys, monkeypatch):
    monkeypatch.setattr("fnn.views.dot.LINK_STYLES", [])
    assert main(["check"]) == 1
    said = capsys.readouterr().out
    assert "(IndexError). This arose in fnn/views/dot.py" in said
