"""A course on disk: finding one, copying the bundled one, and adding a lesson to it."""

import re
import shutil
from pathlib import Path
from string import Template

from fnn.core.checks import InputError
from fnn.ui.course import MY_WORK, START_PAGE, page_files, page_name

PACKAGE = Path(__file__).resolve().parents[1]
CONFIG = Path(".streamlit", "config.toml")
LONGEST_NAME = 40


def around(folder: Path) -> Path | None:
    """The course in or above a folder."""
    for place in (folder, *folder.parents):
        if (place / START_PAGE).is_file() and (place / "pages").is_dir():
            return place
    return None


def bundled() -> Path:
    """A wheel carries the course inside the package; a checkout has it beside the package."""
    return PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent


def copy_bundled(folder: Path) -> None:
    for part in (START_PAGE, "pages", CONFIG):
        if (folder / part).exists():
            raise InputError(
                f"There is no course here, and a copy of the bundled one would overwrite {part}. "
                "Run this in an empty folder."
            )
    source = bundled()
    shutil.copytree(source / "pages", folder / "pages", ignore=shutil.ignore_patterns("__*"))
    (folder / CONFIG).parent.mkdir(exist_ok=True)
    for part in (START_PAGE, CONFIG):
        shutil.copyfile(source / part, folder / part)


def new_page(course: Path, name: str) -> Path:
    """Where in the course a lesson of this name goes: after the others, but before My Work."""
    if len(name) > LONGEST_NAME or not re.fullmatch(r"[^\W\d_][\w -]*", name):
        raise InputError(
            f"A lesson cannot be called {name!r:.60}. Begin with a letter, and use up to "
            f"{LONGEST_NAME} letters, digits, spaces and hyphens."
        )
    address = "_".join(name.replace("_", " ").split())
    numbers = {}
    for file in page_files(course / START_PAGE):
        if address.casefold() in (page_name(file).casefold(), file.stem.casefold()):
            raise InputError(f"{file.name} has the name {address} already. Choose another.")
        if digits := re.match(r"\d+", file.name):
            numbers[page_name(file)] = int(digits[0])
    limit = numbers.pop(MY_WORK, None)
    number = max(numbers.values(), default=0) + 1
    return Path("pages", f"{min(number, limit - 1) if limit else number:02}_{address}.py")


def write_lesson(file: Path, name: str) -> None:
    template = Template((Path(__file__).parent / "lesson_template.txt").read_text(encoding="utf-8"))
    with file.open("x", encoding="utf-8") as page:
        page.write(template.substitute(title=name.replace("_", " ").strip()))
