"""The `fnn` command: start the app, add a lesson, check the course, grade hand-ins."""

import argparse
import io
import os
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from fnn.cli import checking, courses
from fnn.cli.marking.grade_class import grade_class
from fnn.cli.marking.outputs import USUAL_NAME
from fnn.core.checks import InputError
from fnn.ui.course import START_PAGE, page_files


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
        grade_class(
            course,
            asked.source,
            output=asked.output,
            roster_file=asked.roster,
            lessons=asked.lessons,
            title=asked.title,
            replace=asked.replace,
        )
        return 0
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
    grade = commands.add_parser("grade", help="turn hand-ins into marks that a course site imports")
    option = grade.add_argument
    option("source", type=Path, metavar="FOLDER_OR_ZIP", help="such as the course site's download")
    option("--lessons", default="", metavar="A,B", help="their addresses; default: all")
    option(
        "--roster",
        type=Path,
        metavar="FILE",
        help="Canvas's gradebook export or Moodle's grading worksheet; a copy is filled in",
    )
    option("--title", default="", help="of the report, and of the column in Canvas")
    option(
        "--output",
        type=Path,
        metavar="FILE",
        help=f"the other files go beside it; default: {USUAL_NAME} in the folder, or in ZIP-marks",
    )
    option("--replace", action="store_true", help="grade again; marks that you gave are kept")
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


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'s' * (number != 1)}"
