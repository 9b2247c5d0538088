"""The manual's examples run, and its references match the code.

`python -m tests.test_docs` writes the tables of docs/settings.md afresh.
"""

import inspect
import re
import shlex
import shutil
from urllib.parse import parse_qsl, urlsplit

import pytest

from fnn.cli import checking
from fnn.cli.command import main
from fnn.lab.exercises.goals import CONDITIONS, MEASURES
from fnn.lab.runs import links
from fnn.lab.runs.setups import FOR_TABLES
from fnn.lab.settings import SETTINGS, Settings
from fnn.lab.settings.value_types import to_text
from fnn.ui import lesson
from tests.support.cases import hand_in
from tests.support.classes import Student, canvas_files
from tests.support.courses import RELEASED, ROOT, SHIPPED, guides_view, small_course
from tests.support.driver import page_work, visit

DOCS = [*ROOT.glob("README.md"), *ROOT.glob("CHANGELOG.md"), *sorted(ROOT.glob("docs/*.md"))]
GUIDE, LAB, REFERENCE = (ROOT / f"docs/{name}.md" for name in ("instructors", "lab", "settings"))
RELEASED_EXAMPLES = RELEASED / "examples.md"


def settings_reference():
    """The page as it is, with the rows of each table written afresh."""
    tables = {
        "Defaults for a table": [[f"`{n}`", f"`{to_text(v)}`"] for n, v in FOR_TABLES.items()]
    }
    for name, setting in SETTINGS.items():
        default, meaning = (
            to_text(getattr(Settings(), name)),
            f"**{setting.label}.** {setting.help}",
        )
        cells = [
            f"`{name}`",
            f"`{default}`",
            setting.value_type.describe(),
            meaning,
            setting.effect.value,
        ]
        tables.setdefault(setting.group, []).append(cells)
    text = read(REFERENCE)
    for heading, rows in tables.items():
        table = re.search(
            rf"^## {heading}\n.*?^\|---[^\n]*\n((?:\|[^\n]*\n)*)", text, re.MULTILINE | re.DOTALL
        )
        written = "".join(f"| {' | '.join(cells)} |\n" for cells in rows)
        text = text[: table.start(1)] + written + text[table.end(1) :]
    return text


def read(doc):
    return doc.read_text(encoding="utf-8")


def blocks(doc, languages):
    return re.findall(rf"^```(?:{languages})\n(.*?)^```", read(doc), re.MULTILINE | re.DOTALL)


def examples(*, pages):
    return [
        pytest.param(code, id=f"{doc.stem}-{number}")
        for doc in [*DOCS, RELEASED_EXAMPLES]
        for number, code in enumerate(blocks(doc, "python"), start=1)
        if ("lesson." in code) == pages and not code.startswith("# ")  # those are parts of a file
    ]


@pytest.fixture
def course(tmp_path, monkeypatch):
    """What the examples take for granted: a course, the guide's table, and a hand-in."""
    small_course(tmp_path)
    (tmp_path / "views").mkdir()
    (tmp_path / "views/weight_sizes.py").write_text(guides_view())
    (tmp_path / "pages/fruit.csv").write_text(blocks(GUIDE, "csv")[0])
    (tmp_path / "hand-ins").mkdir()
    (tmp_path / "hand-ins/Ada-work.json").write_bytes(hand_in())
    canvas_files([Student(0, files=[hand_in()])], tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def faults_of(code, course):
    page = course / "pages/50_Example.py"
    page.write_text(code, encoding="utf-8")
    return checking.faults(course / "streamlit_app.py", page)


@pytest.mark.parametrize("code", examples(pages=False))
def test_script_runs_and_its_assertions_hold(code, course):
    exec(code, {"__name__": "example"})


@pytest.mark.parametrize("code", examples(pages=True))
def test_lesson_has_no_faults(code, course):
    assert faults_of(code, course) == []


def commands(doc):
    lines = "".join(blocks(doc, "sh|bash|shell|console")).splitlines()
    found = [re.match(r"(?:\$ )?(?:\S*/)?fnn ((?:new|check|grade)\b.*)", line) for line in lines]
    return [shlex.split(match[1], comments=True) for match in found if match]


@pytest.mark.parametrize("doc", [*filter(commands, DOCS)], ids=lambda doc: doc.stem)
def test_commands_succeed(doc, course):
    shutil.copy(RELEASED / "pages/02_XOR.py", course / "pages")
    for arguments in commands(doc):
        assert main(arguments) == 0, arguments


def test_the_guides_lesson_is_short_and_whole():
    code = blocks(GUIDE, "python")[0]
    assert len(code.splitlines()) <= 30
    assert "lesson.truth_table(" in code and "lesson.challenge(" in code


@pytest.mark.parametrize(
    ("right", "wrong", "report"),
    [
        ("epochs=20, c", "epocs=20, c", "cannot be 'epocs'. Did you mean 'epochs'?"),
        ("accuracy=1", "error_below=0.00001", "every row is right after 20 epochs.” does not hold"),
        ('"learning_rate": 3', '"learning_rate": 0.01', "The solution to “Get the error below"),
    ],
)
def test_check_catches_a_mistake_in_the_guides_lesson(right, wrong, report, course, capsys):
    code = blocks(GUIDE, "python")[0].replace(right, wrong)
    (course / "pages/02_Majority.py").write_text(code, encoding="utf-8")
    assert main(["check"]) == 1
    said = capsys.readouterr().out
    assert "02_Majority.py: 1 fault\n" in said and report in said


def test_the_settings_reference_is_current():
    assert read(REFERENCE) == settings_reference(), "Run: python -m tests.test_docs"


def test_the_guide_gives_every_call_condition_and_measure():
    listed = dict(re.findall(r"^\| `lesson\.(\w+)\((.*?)\)`", read(GUIDE), re.MULTILINE))
    assert {name: re.findall(r"\w+", words) for name, words in listed.items()} == {
        name: list(inspect.signature(getattr(lesson, name)).parameters) for name in lesson._CALLS
    }
    assert {*CONDITIONS, *MEASURES} <= set(re.findall(r'`"?(\w+)"?`', read(GUIDE)))


def run_at(address):
    parts = urlsplit(address)
    page = parts.path.lstrip("/")
    lessons_run = page_work(visit(page, course=SHIPPED)).lessons_run
    run, epoch, complaints = links.open_link(dict(parse_qsl(parts.query)), lessons_run)
    assert complaints == []
    return run.at(epoch)


def about_its_lesson(address, *more):
    return pytest.param(address, *more, marks=pytest.mark.lessons(urlsplit(address).path[1:]))


@pytest.mark.parametrize(
    "address", [*map(about_its_lesson, re.findall(r"`(/\w+\?\S+)`", read(GUIDE)))]
)
def test_the_guides_links_open(address):
    assert run_at(address).epoch == int(dict(parse_qsl(urlsplit(address).query)).get("epoch", 0))


@pytest.mark.parametrize(
    ("address", "rows", "side", "limit"),
    [
        about_its_lesson(*row)
        for row in re.findall(r"`(/\S+)` \| (\w+) error (below|above) ([\d.]+)", read(LAB))
    ],
)
def test_the_lab_goes_as_it_says(address, rows, side, limit):
    error = getattr(run_at(address).scores, f"{rows}_error")
    assert (error < float(limit)) == (side == "below")


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.stem)
def test_links_between_files_lead_somewhere(doc):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", read(doc))
    assert [target for target in targets if not (doc.parent / target).exists()] == []


if __name__ == "__main__":
    REFERENCE.write_text(settings_reference(), encoding="utf-8")
