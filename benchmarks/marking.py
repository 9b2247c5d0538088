"""`fnn grade` and `fnn check`, as commands, from their launch."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import Options, Row, Rows
from tests.support.classes import canvas_files, simulated_class
from tests.support.courses import SHIPPED, exercises_of

HOMEWORK = ["XOR", "Octants", "Weights_by_Hand"]


def _seconds(*arguments: object) -> float:
    began = time.monotonic()
    command = [sys.executable, "-m", "fnn", *map(str, arguments)]
    subprocess.run(command, cwd=SHIPPED, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - began


def _grading_seconds(size: int, lessons: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        archive, roster = canvas_files(simulated_class(size, lessons), Path(folder))
        return _seconds("grade", archive, "--roster", roster, "--lessons", ",".join(lessons))


def homework(options: Options) -> Rows:
    """three lessons, from a Canvas zip and roster; then ten times the students"""
    size = options.students or 120
    small, large = (_grading_seconds(students, HOMEWORK) for students in (size, 10 * size))
    yield Row(f"{size} students", small, "s", at_most=60)
    yield Row("ten times as many", large / small, "x", at_most=12, note=f"{large:.0f} s")


def whole_course(options: Options) -> Rows:
    """every lesson, each with a run from a seed of the student's own"""
    size = options.students or 120
    lessons = [name for name, found in exercises_of(SHIPPED).items() if found]
    yield Row(f"{size} students", _grading_seconds(size, lessons), "s", at_most=60)


def check(_: Options) -> Rows:
    """the bundled course, with its claims over 20 seeds and personal exercises over 200 IDs"""
    yield Row("fnn check", _seconds("check"), "s")


PARTS = (homework, whole_course, check)
