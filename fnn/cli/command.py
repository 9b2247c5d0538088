"""The `fnn` command: start the app, add a lesson, check the course, grade hand-ins."""

import argparse
import io
import os
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from fnn.cli import checking, courses, gradebook
from fnn.core.checks import InputError
from fnn.ui.course import START_PAGE, page_files, page_name
from fnn.ui.outlines import outline


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe cannot spell every name
    found = courses.around(Path.cwd())
    course = found or courses.bundled()
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        return _serve(course, arguments)
    asked = _parser().parse_args(arguments)
    try:
        if asked.command == "new":
            return _new(found, " ".join(asked.name))
        if asked.command == "check":
            return _check(course)
        output = asked.output or asked.folder / gradebook.USUAL_NAME
        return _grade(course, asked.folder, output, asked.replace)
    except InputError as error:
        print(f"fnn: {error}", file=sys.stderr)
    except OSError as error:
        print(f"fnn: {error.filename}: {error.strerror}.", file=sys.stderr)
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "fnn",
        description="Alone, fnn starts the course in or above this folder, or else the one that it "
        "comes with. Streamlit's options pass through, such as --server.port 8600. Only this "
        "computer can open the app, unless you add --server.address 0.0.0.0.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    new = commands.add_parser("new", help="write a lesson page to start from")
    new.add_argument("name", nargs="+", help="the lesson's title, which is also its address")
    commands.add_parser("check", help="run every page, and try its claims and solutions")
    grade = commands.add_parser("grade", help="turn a folder of hand-ins into one gradebook")
    grade.add_argument("folder", type=Path, help="the students' files; subfolders are read too")
    grade.add_argument("--output", type=Path, help=f"default: {gradebook.USUAL_NAME} in the folder")
    grade.add_argument("--replace", action="store_true", help="overwrite an existing gradebook")
    return parser


def _serve(course: Path, options: Sequence[str]) -> int:
    print(f"Starting the course in {course}", flush=True)
    os.environ.setdefault("STREAMLIT_SERVER_ADDRESS", "127.0.0.1")
    sys.argv = ["streamlit", "run", str(course / START_PAGE), *options]
    runpy.run_module("streamlit", run_name="__main__")
    return 0


def _new(course: Path | None, name: str) -> int:
    file = courses.new_page(course or courses.bundled(), name)
    if course is None:
        course = Path.cwd()
        courses.copy_bundled(course)
        print(f"There was no course here, so the bundled one was copied into {course}.")
    courses.write_lesson(course / file, name)
    print(f"Wrote {course / file}. Edit it, then run `fnn check` to test it and `fnn` to see it.")
    return 0


def _check(course: Path) -> int:
    print(f"Checking the course in {course}")
    faults = 0
    for file in page_files(course / START_PAGE):
        found = checking.faults(course / START_PAGE, file)
        faults += len(found)
        print(
            f"{file.relative_to(course)}: {_count(len(found), 'fault') if found else 'ok'}",
            flush=True,
        )
        for fault in found:
            print(f"    {fault}")
    print(f"Found {_count(faults, 'fault')}.")
    return 1 if faults else 0


def _grade(course: Path, folder: Path, output: Path, replace: bool) -> int:
    files = gradebook.hand_ins(folder, output)
    if output.exists() and not replace:
        raise InputError(
            f"{output} exists already. Add --replace to overwrite it, or --output FILE to keep it."
        )
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to put the gradebook in.")
    print(f"Grading against the course in {course}", flush=True)
    exercises = {}
    for file in page_files(course / START_PAGE):
        exercises[page_name(file)], is_whole = outline(file)
        if not is_whole:
            faults = checking.faults(course / START_PAGE, file) or [
                "It cannot be run without a browser."
            ]
            raise InputError(f"{file.name} must be mended before grading. {faults[0]}")

    reports = []
    for name, report in gradebook.graded(folder, files, exercises):
        reports.append((name, report))
        remark = f": {_count(len(report.problems), 'problem')}" if report.problems else ""
        print(f"[{len(reports)}/{len(files)}] {name}{remark}", flush=True)
    output.write_bytes(gradebook.table(reports, exercises))
    troubled = sum(bool(report.problems) for _, report in reports)
    print(f"Wrote {output}: {_count(len(reports), 'file')}, {troubled} with problems.")
    return 0


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"
