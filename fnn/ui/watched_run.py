"""The run that a page is handed. If the page's own code reads it, that code is kept up to date."""

from typing import Any

from fnn.lab.runs.run import Run
from fnn.lab.work.page_work import PageWork
from fnn.ui.parts import page_shows


class _WatchedRun(Run):
    def __getattribute__(self, name: str) -> Any:
        if on_first_read := object.__getattribute__(self, "__dict__").pop("on_first_read", None):
            on_first_read()
        return super().__getattribute__(name)


def watched(work: PageWork) -> Run:
    """Most pages only pass it on to exercises, and then a Step need not rerun the page."""
    run = object.__new__(_WatchedRun)
    vars(run).update(vars(work.run), on_first_read=lambda: page_shows(lambda: work.run))
    return run
