"""Installs from the wheel and from git. They borrow this environment's other packages."""

import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager, suppress

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import harness
from tests.support.classes import canvas_files, rows_of, simulated_class
from tests.support.courses import ROOT, exercises_of

PLAIN = "from fnn.ui import lesson\nlesson.start('Plain')\nlesson.simulation()"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = ["build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run([sys.executable, "-m", *build], check=True, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Of the files as they are now, committed or not."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("fnn", "pages", ".streamlit"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (
        "pyproject.toml",
        "requirements.txt",
        "README.md",
        "streamlit_app.py",
        ".gitignore",
    ):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-C", folder]
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "All"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module", params=["wheel", "repository"])
def site(request, tmp_path_factory):
    folder, source = tmp_path_factory.mktemp("site"), request.getfixturevalue(request.param)
    install = ["install", "--no-deps", "--no-index", "--no-build-isolation", "--target", folder]
    subprocess.run([sys.executable, "-m", "pip", *install, source], check=True)
    # The same source gives the same machine code, so the checkout's is borrowed where it exists.
    for file in (ROOT / "fnn/core").glob("*.py"):
        shutil.copystat(file, folder / "fnn/core" / file.name)
    with suppress(OSError):
        shutil.copytree(
            ROOT / "fnn/core/__pycache__", folder / "fnn/core/__pycache__", dirs_exist_ok=True
        )
    return folder


@contextmanager
def fnn(site, folder, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(site), "PYTHONUNBUFFERED": "1"}
    command = [site / "bin" / "fnn", *arguments]
    with psutil.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                process.kill()


@contextmanager
def serving(site, folder):
    """The running app, and what it said on starting."""
    options = [f"--server.port={harness.free_port()}", "--server.headless", "true"]
    with fnn(site, folder, *options) as process:
        said = ""
        for line in process.stdout:
            said += line
            if "URL:" in line:
                break
        assert f":{options[0].partition('=')[2]}" in said
        yield process, said


def test_the_wheel_holds_the_package_and_the_course_and_nothing_else(wheel):
    def files(*patterns):
        found = (file for pattern in patterns for file in ROOT.glob(pattern) if file.is_file())
        return {f.relative_to(ROOT).as_posix() for f in found if "__pycache__" not in f.parts}

    course = files("streamlit_app.py", "pages/**/*", ".streamlit/config.toml")
    with zipfile.ZipFile(wheel) as archive:
        held = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert held == files("fnn/**/*") | {f"fnn/course/{name}" for name in course}


def test_it_trains_every_lesson_of_its_own_course(site, tmp_path):
    with fnn(site, tmp_path, "check") as process:
        said, _ = process.communicate()
    assert str(site / "fnn" / "course") in said
    assert said.endswith("Found no faults.\n"), said


def test_it_grades_the_whole_course_from_an_empty_folder(site, tmp_path):
    (student,) = simulated_class(1, [name for name, found in exercises_of(ROOT).items() if found])
    archive, roster = canvas_files([student], tmp_path)
    (empty := tmp_path / "empty").mkdir()
    with fnn(site, empty, "grade", archive, "--roster", roster, "--output", "marks.csv") as process:
        said, _ = process.communicate()
    assert str(site / "fnn" / "course") in said
    assert float(rows_of(empty / "Grades.csv")[-1]["fnn"]) == student.saw
    assert (empty / "marks-report.html").is_file()


def test_it_serves_the_course_that_it_is_run_in_to_this_computer_only(site, tmp_path):
    with fnn(site, tmp_path, "new", "Mine") as process:
        assert process.wait() == 0
    with serving(site, tmp_path / "pages") as (process, said):
        listening = {c.laddr.ip for c in process.net_connections() if c.status == "LISTEN"}
    assert f"Starting the course in {tmp_path}\n" in said
    assert listening == {"127.0.0.1"}


@pytest.mark.skipif(not harness.CHROMIUM, reason="Chromium is not installed")
def test_a_lesson_plays_in_its_theme_from_any_folder(site, tmp_path):
    (site / "fnn/course/pages/50_Plain.py").write_text(PLAIN)
    with serving(site, tmp_path) as (_, said), sync_playwright() as playwright:
        page = harness.launch(playwright).new_page()
        page.goto(f"{said.split()[-1]}/Plain?speed=max&stop_epoch=60")
        harness.settle(page)
        harness.press(page, "Start")
        expect(page.locator("#fnn-epoch")).to_have_text("60", timeout=60_000)
        expect(page.locator(".stApp")).to_have_css("color", "rgb(27, 36, 48)")


def test_make_names_a_python_that_is_too_old_and_leaves_nothing_behind(tmp_path):
    for name in ("Makefile", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 9, 0)")
    environment = os.environ | {
        "PYTHONPATH": str(tmp_path),
        "PYTHON": sys.executable,
        "MAKEFLAGS": "",
    }
    done = subprocess.run(
        ["make", "run"], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert "needs Python 3.11 to 3.14, not 3.9" in done.stderr
    assert not (tmp_path / ".venv").exists()
