"""The manual's examples run, and its references match the code.

`python -m tests.test_docs` writes docs/settings.md afresh.
"""

import inspect
import re
import shlex
from itertools import groupby
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from fnn import courses
from fnn.command import main
from fnn.lab import links
from fnn.lab.exercises import CONDITIONS, MEASURES
from fnn.lab.kinds import to_text
from fnn.lab.settings import SPECS, Settings
from fnn.lab.setups import FOR_TABLES
from fnn.ui import checking, lesson
from tests.test_command import hand_in, opened

ROOT = Path(__file__).resolve().parent.parent
DOCS = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
GUIDE, LAB, REFERENCE = (ROOT / f"docs/{name}.md" for name in ("instructors", "lab", "settings"))

INTRODUCTION = """\
# Settings

<!-- Written from fnn/lab/settings.py by `python -m tests.test_docs`. -->

The same names serve in `lesson.simulation`, a setup, `controls`, a link and saved work. Values are
shown as in a link. In a page, write `hidden=[4, 2]` for `4,2`, `[]` for `none`, `True` for `true`,
and put words in quotes.

Unless a lesson sets `speed`, it is chosen so that the lesson's `epochs` play in about 8 seconds.
Choosing a data set also sets `rows` to that set's usual number. `added` and `removed` share one
control, `"points"`.
"""


def settings_reference():
    lines = [INTRODUCTION]
    for group, names in groupby(SPECS, lambda name: SPECS[name].group):
        lines += [
            f"## {group}\n",
            "| Name | Default | Values | Meaning | A change |",
            "|---" * 5 + "|",
        ]
        for name in names:
            spec, default = SPECS[name], to_text(getattr(Settings(), name))
            meaning = f"**{spec.label}.** {spec.help}"
            cells = [f"`{name}`", f"`{default}`", spec.kind.describe(), meaning, spec.effect.value]
            lines.append(f"| {' | '.join(cells)} |")
        lines.append("")
    lines += ["## Defaults for a table\n", "A lesson on a table from a file starts from these.\n"]
    lines += ["| Name | Default |", "|---|---|"]
    lines += [f"| `{name}` | `{to_text(value)}` |" for name, value in FOR_TABLES.items()]
    return "\n".join(lines) + "\n"


def read(doc):
    return doc.read_text(encoding="utf-8")


def blocks(doc, languages):
    return re.findall(rf"^```(?:{languages})\n(.*?)^```", read(doc), re.MULTILINE | re.DOTALL)


def examples(*, pages):
    return [
        pytest.param(code, id=f"{doc.stem}-{number}")
        for doc in DOCS
        for number, code in enumerate(blocks(doc, "python"), start=1)
        if ("lesson." in code) == pages
    ]


@pytest.fixture
def course(tmp_path, monkeypatch):
    """What the examples take for granted: a course, the guide's table, and a hand-in."""
    courses.copy_bundled(tmp_path)
    for page in tmp_path.glob("pages/*.py"):
        if not page.stem.endswith(("_AND", "_My_Work")):
            page.unlink()
    (tmp_path / "pages/fruit.csv").write_text(blocks(GUIDE, "csv")[0])
    (tmp_path / "hand-ins").mkdir()
    (tmp_path / "hand-ins/Ada-work.json").write_bytes(hand_in())
    monkeypatch.chdir(tmp_path)
    return tmp_path


def faults_of(code, course):
    page = course / "pages/50_Example.py"
    page.write_text(code, encoding="utf-8")
    return checking.visit(course / "streamlit_app.py", page, try_claims=True).faults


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
    defaults = opened(page).session_state["work"].benches[page].defaults
    run, epoch, complaints = links.open_link(dict(parse_qsl(parts.query)), defaults)
    assert complaints == []
    return run.at(epoch)


@pytest.mark.parametrize("address", re.findall(r"`(/\w+\?\S+)`", read(GUIDE)))
def test_the_guides_links_open(address):
    assert run_at(address).epoch == int(dict(parse_qsl(urlsplit(address).query)).get("epoch", 0))


@pytest.mark.parametrize(
    ("address", "rows", "side", "limit"),
    re.findall(r"`(/\S+)` \| (\w+) error (below|above) ([\d.]+)", read(LAB)),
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
