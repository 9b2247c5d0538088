"""The files in a folder or a zip, and what a course site has written into their names."""

import re
import zipfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from fnn.core.checks import InputError
from fnn.lab.work.files import MAX_FILE_BYTES

MOST_FILES, MOST_BYTES = 20_000, 2 << 30
_CLUTTER = (".", "~$", "__macosx", "thumbs.db", "desktop.ini")  # how such names begin
_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_")
_CANVAS = re.compile(
    r"(?:^|/)(?P<name>[^/]*?)_(?P<late>(?i:late_))?(?P<id>[1-9]\d*)_"
    r"(?:(?P<upload>[1-9]\d{0,30})_[^/]+|(?:text|link)\.html)$"
)


class Sender(NamedTuple):
    """As the course site knows them."""

    site_id: str = ""
    name: str = ""
    is_late: bool = False
    upload: int = 0  # Canvas numbers uploads as they come


class HandIn(NamedTuple):
    path: str  # within the folder or the zip
    changed_at: tuple[int, ...]
    size: int
    open: Callable[[], IO[bytes]]

    @property
    def sender(self) -> Sender:
        if not (found := _MOODLE.search(self.path) or _CANVAS.search(self.path)):
            return Sender()
        parts = found.groupdict()
        return Sender(
            parts["id"], parts["name"], bool(parts.get("late")), int(parts.get("upload") or 0)
        )

    def read(self) -> bytes:
        """One byte past the limit is enough for it to be refused."""
        try:
            with self.open() as stream:
                return stream.read(MAX_FILE_BYTES + 1)
        except InputError:
            raise
        except Exception as error:  # zipfile passes on whatever its decompressor raises
            raise InputError(f"The file cannot be read: {error!s:.100}.") from None


@contextmanager
def hand_ins(source: Path, ours: Collection[Path]) -> Iterator[list[HandIn]]:
    """Files of every type, so that a student who handed in the wrong one still gets a row.

    A zip is never unpacked, so the paths in it lead nowhere.
    """
    if source.is_dir():
        yield _checked(source, list(_in_folder(source, {file.resolve() for file in ours})))
        return
    if not source.is_file():
        raise InputError(f"{source} is not a folder or a zip file.")
    if source.stat().st_size > MOST_BYTES:
        raise InputError(f"{source} is over {MOST_BYTES >> 30} GB. Grade the class in parts.")
    try:
        archive = zipfile.ZipFile(source)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InputError(f"{source} is not a folder or a zip file, or is damaged.") from None
    with archive:
        found = [
            HandIn(each.filename, each.date_time, each.file_size, partial(_member, archive, each))
            for each in archive.infolist()[: MOST_FILES + 1]
        ]
        yield _checked(source, found)


def _in_folder(folder: Path, ours: Collection[Path]) -> Iterator[HandIn]:
    for file in folder.rglob("*"):
        is_gradebook = file.stem.lower().startswith("gradebook") and not _is_json(file.name)
        if file.is_file() and not is_gradebook and file.resolve() not in ours:
            facts = file.stat()
            time = datetime.fromtimestamp(facts.st_mtime).timetuple()[:6]
            path = file.relative_to(folder).as_posix()
            yield HandIn(path, time, facts.st_size, partial(_plain, file))


def _plain(file: Path) -> IO[bytes]:
    return file.open("rb")


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    # The other methods unpack without bound, however little is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The file is packed in a way that is not read. Unpack the zip first.")
    return archive.open(member)


def _checked(source: Path, found: list[HandIn]) -> list[HandIn]:
    if len(found) > MOST_FILES:
        raise InputError(f"{source} holds over {MOST_FILES:,} files. Grade the class in parts.")
    if sum(min(each.size, MAX_FILE_BYTES) for each in found) > MOST_BYTES:
        raise InputError(f"{source} holds over {MOST_BYTES >> 30} GB. Grade the class in parts.")
    files = [each._replace(path=printable(each.path.replace("\\", "/"))) for each in found]
    files = sorted((each for each in files if _is_wanted(each.path)), key=lambda each: each.path)
    if not any(_is_json(each.path) for each in files):
        raise InputError(f"There is no .json file in {source} or its subfolders.")
    return files


def _is_wanted(path: str) -> bool:
    parts = [part for part in path.lower().split("/") if part not in (".", "..")]
    return bool(parts and parts[-1]) and not any(part.startswith(_CLUTTER) for part in parts)


def _is_json(name: str) -> bool:
    return ".json" in name.lower()


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)
