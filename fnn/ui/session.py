"""All that the server holds for one tab. Nothing else of ours is in the session state."""

import secrets
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

from fnn.core.checks import InputError
from fnn.core.network import Link
from fnn.data.sources import Source
from fnn.data.tables import Reading
from fnn.lab.exercises.kinds import Exercise
from fnn.lab.exercises.trials import PersonalTrial, Trial
from fnn.lab.play.playback import timestamp
from fnn.lab.runs.setups import Setup
from fnn.lab.work.browser_copy import BrowserCopy
from fnn.lab.work.files import Saved
from fnn.lab.work.page_work import PageWork
from fnn.lab.work.upload import Upload
from fnn.lab.work.work import Work

if TYPE_CHECKING:
    from fnn.ui.figure.player import Player

KEY = "fnn"


class Part(NamedTuple):
    shows: Callable[[], object]
    shown: object  # when it was last drawn
    inside: tuple[str, ...]  # the keys of the parts that hold it

    @property
    def is_stale(self) -> bool:
        return self.shows() != self.shown


@dataclass
class Page:
    """What a page has declared. Each full run makes it afresh, and `fnn check` reads it after."""

    name: str
    file: Path
    work: PageWork | None = None
    controls: tuple[str, ...] = ()
    player: "Player | None" = None
    how_to_train: Callable[[int], str] = "Press Start: it stops at epoch {:,}.".format
    exercises: list[Exercise] = field(default_factory=list)
    trials: list[Trial | PersonalTrial] = field(default_factory=list)
    presets: list[Setup] = field(default_factory=list)
    preset_buttons: list[tuple[str, Setup]] = field(default_factory=list)
    mistake: str = ""
    parts: dict[str, Part] = field(default_factory=dict)
    whole: list[Part] = field(default_factory=list)  # what it shows outside its parts
    drawing: tuple[str, ...] = ()  # the keys of the parts being drawn, outermost first


@dataclass
class Mirror:
    """A widget that shows a value which is kept elsewhere."""

    key: str
    offer: object
    shown: object = None
    touched: bool = False


class NewRows(NamedTuple):
    """A file of rows to predict."""

    key: object  # the file, and what it was read for
    reading: Reading | None
    refusal: str = ""


@dataclass
class PageMemory:
    """What one page's panels remember between reruns. None of it is work."""

    mirrors: dict[str, Mirror] = field(default_factory=dict)
    setup: str = ""  # as the page last gave it
    link_run_id: str = ""  # of the run that a link opened
    link_complaints: list[str] = field(default_factory=list)
    brush: int | str | None = None  # what the pointer does: "inspect", "remove", or a class to add
    moving_input: int = 0
    phase: int = 0
    pad_wiped: int = field(default_factory=timestamp)  # unlike that of any earlier session
    mistakes_sheet: int = 0
    has_followed_present: bool = False  # in a link
    upload: Upload | None = None  # the one in the panel...
    upload_beside: Source | None = None  # ...for as long as the run has these rows
    last_file: Upload | None = None  # for Undo to come back to
    upload_boxes: dict[str, str] = field(default_factory=dict)  # their keys, by name
    has_asked: bool = False  # about a new row
    new_rows: NewRows | None = None
    refused_weight: tuple[Link, str] | None = None
    refused_experiment: str = ""
    drafts: dict[str, str] = field(default_factory=dict)  # by exercise: entered but not checked
    typed_id: str = ""  # before it was tidied
    last_answered: str = ""  # the id of an exercise
    cut_short: str = ""  # likewise, for an answer that was too long
    offered: Saved | str | None = None  # a file waiting to be opened, or why it cannot be
    news: str = ""


@dataclass
class Session:
    work: Work = field(default_factory=Work)
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    page: Page | None = None
    memories: dict[str, PageMemory] = field(default_factory=lambda: defaultdict(PageMemory))
    attention: tuple[str, int] | None = None
    presenting: bool = False
    asks_heard: int = 0  # from the player
    reports_heard: int = 0  # from the browser's storage
    storage_is_full: bool = False
    cleared: str = ""  # "here" or "elsewhere", if this session began by forgetting everything

    def __post_init__(self) -> None:
        self.copy = BrowserCopy(self.work)

    def open_page(self, name: str, file: Path) -> None:
        """Leaving a page stops its run."""
        if (left := self.page) and left.name != name:
            if left.name in self.work.pages:
                self.work.pages[left.name].playback.stop()
            self.copy.leave(left.name)
            self.attention, self.presenting = None, False
        self.page = Page(name, file)

    def draw_attention(self, selector: str) -> None:
        """Have the player scroll to an element, or put the cursor in it, once."""
        self.attention = selector, timestamp()


def session() -> Session:
    current: Session | None = st.session_state.get(KEY)
    if current is None:
        current = st.session_state[KEY] = Session()
    return current


def start_over(cleared: str) -> None:
    st.session_state.clear()
    st.session_state[KEY] = Session(cleared=cleared)


def page() -> Page:
    if not (current := session().page):
        raise InputError("Call lesson.start before anything else.")
    return current


def memory() -> PageMemory:
    return session().memories[page().name]


def page_work() -> PageWork:
    if not (work := page().work):
        raise InputError("Call lesson.simulation or lesson.setup before this.")
    return work
