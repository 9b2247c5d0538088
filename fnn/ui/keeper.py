"""A copy of the work in the tab's own storage, from which a new session takes it back."""

import json
import secrets
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from fnn.lab.records import table_record
from fnn.lab.settings import MAX_EPOCHS
from fnn.lab.work import Work
from fnn.ui import scripts, state
from fnn.views.text import plain

HISTORY_ROWS = 512
LARGEST_TABLE_CELLS, LARGEST_PIECE = 1_000_000, 2_000_000  # a tab may store 5 MB in all


@dataclass
class Keeper:
    session: str = field(default_factory=lambda: secrets.token_hex(8))
    restored: bool = False
    sent: set[str] = field(default_factory=set)  # pieces that are sent only once
    refused: set[str] = field(default_factory=set)  # pieces for which the tab had no room
    shown: dict[str, int] = field(default_factory=dict)  # where each playing page had got to


def keeper() -> Keeper:
    return state.kept("keeper", Keeper())


def keep_work() -> None:
    """The answers, and whatever else this tab has not been sent yet."""
    work, sent = state.work(), keeper().sent
    pieces = {"work": json.dumps(work.answers_record())}
    for page in work.waiting:
        if f"run:{page}" not in sent:
            pieces[f"run:{page}"] = json.dumps(work.page_record(page))
    names = [
        f"{kind}:{page}" for page in (*work.pages, state.page().name) for kind in ("run", "shown")
    ]
    _mount(
        "work", pieces, restores=True, all=["work", *names, *(f"table:{t}" for t in work.tables)]
    )


def keep_run() -> None:
    work, page = state.work(), state.page().name
    pieces: dict[str, Any] = {f"run:{page}": json.dumps(work.page_record(page, HISTORY_ROWS))}
    if not state.bench().take:
        pieces[f"shown:{page}"] = None
    _mount("run", pieces)


def _mount(key: str, pieces: dict[str, Any], **more: Any) -> None:
    kept = keeper()
    for mark, table in state.work().tables.items():
        if (name := f"table:{mark}") not in kept.sent | kept.refused:
            small = table.inputs.size <= LARGEST_TABLE_CELLS
            if small and len(text := json.dumps(table_record(table))) <= LARGEST_PIECE:
                pieces[name] = text
            else:
                kept.refused.add(name)
    data = {"session": kept.session, "restored": kept.restored, "pieces": pieces, **more}
    key = f"keeper-{key}"
    scripts.mount(
        "keeper",
        key,
        data,
        on_restore_change=lambda: _restore(key),
        on_wake_change=lambda: None,
        on_full_change=lambda: _note_full(key),
    )
    kept.sent.update(pieces)


def _note_full(key: str) -> None:
    name = str(scripts.reported(key, "full"))
    if name not in keeper().refused:
        keeper().refused.add(name)
        st.toast("This tab's storage is full, so a reload could lose work. Save it on My Work.")


def _restore(key: str) -> None:
    kept, pieces = keeper(), scripts.reported(key, "restore")
    if kept.restored or not isinstance(pieces, dict):
        return
    kept.restored, kept.sent = True, set()
    try:
        found: dict[str, dict[str, Any]] = {"run": {}, "table": {}, "shown": {}, "work": {}}
        for name, text in pieces.items():
            kind, _, which = name.partition(":")
            found.get(kind, {})[which] = json.loads(str(text))
        whole = found["work"].get("")
        saved = (
            whole | {"runs": found["run"], "tables": found["table"]}
            if isinstance(whole, dict)
            else None
        )
        state.work().take_in(Work.from_record(saved))
    except (ValueError, RecursionError) as error:
        st.toast(
            f"The work kept in this tab could not be opened. {plain(error)}", duration="infinite"
        )
        return
    kept.shown = {
        page: n for page, n in found["shown"].items() if isinstance(n, int) and 0 <= n <= MAX_EPOCHS
    }
