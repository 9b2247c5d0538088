"""A folder of hand-ins as one table. How each is marked is in fnn.lab.work.grading."""

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from fnn.core.checks import InputError
from fnn.lab.runs.exports import to_csv
from fnn.lab.work.files import MAX_FILE_BYTES
from fnn.lab.work.grading import Course, Report, grade

USUAL_NAME = "gradebook.csv"
_CLUTTER = (".", "~$", "__macosx", "thumbs.db", "desktop.ini")  # how such names begin


def hand_ins(folder: Path, gradebook: Path) -> list[Path]:
    """Files of every type, so that a student who handed in the wrong one still gets a row."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. If it is a zip file, unpack it first.")
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file()
        and not any(part.lower().startswith(_CLUTTER) for part in file.relative_to(folder).parts)
        and not (file.stem.lower().startswith("gradebook") and not _is_json(file))
        and file.resolve() != gradebook.resolve()
    ]
    if not any(map(_is_json, files)):
        raise InputError(f"There is no .json file in {folder} or its subfolders.")
    return files


def _is_json(file: Path) -> bool:
    return ".json" in file.name.lower()


def graded(folder: Path, files: Sequence[Path], course: Course) -> Iterator[tuple[str, Report]]:
    """Each file's name and report, in order. The compiled core lets threads share the work."""

    def one(file: Path) -> tuple[str, Report]:
        path = file.relative_to(folder).as_posix()
        name = "".join(letter if letter.isprintable() else "?" for letter in path)
        try:
            with file.open("rb") as stream:
                return name, grade(stream.read(MAX_FILE_BYTES + 1), course)
        except Exception as error:  # one file must not cost the class its gradebook
            return name, Report("", {}, [f"A bug in fnn kept it from being graded: {error!r}"])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        yield from pool.map(one, files)


def table(reports: Iterable[tuple[str, Report]], course: Course) -> bytes:
    lessons = {page: exercises for page, exercises in course.items() if exercises}
    header = ["file", "name", f"total (of {sum(map(len, lessons.values()))})"]
    header += ["replays", "problems"]
    header += [f"{page} (of {len(exercises)})" for page, exercises in lessons.items()]
    for page, exercises in lessons.items():
        for number, exercise in enumerate(exercises, start=1):
            header += [f"{page} {number} mark", f"{page} {number} {exercise.kind}: {exercise.text}"]
    rows = [[file, *_cells(report, lessons)] for file, report in reports]
    return to_csv(header, [row + [None] * (len(header) - len(row)) for row in rows])


def _cells(report: Report, lessons: Course) -> list[object]:
    problems = "\n".join(report.problems)
    if report.replays is None:
        return [None, None, None, problems]  # nothing could be read, which is not a mark of 0
    marks = [report.marks[page] for page in lessons]
    totals = [sum(mark.done for mark in lesson) for lesson in marks]
    each = [
        cell
        for lesson in marks
        for mark in lesson
        for cell in (int(mark.done), mark.answer.response if mark.answer else "")
    ]
    return [report.name, sum(totals), "yes" if report.replays else "no", problems, *totals, *each]
