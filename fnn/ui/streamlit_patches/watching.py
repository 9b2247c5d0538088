"""Noticing that a lesson has been edited."""

import sys
import sysconfig
from functools import lru_cache
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.watcher import polling_path_watcher
from streamlit.watcher.folder_black_list import FolderBlackList
from streamlit.watcher.local_sources_watcher import LocalSourcesWatcher, get_module_paths
from watchdog.observers.api import BaseObserver

from fnn.ui.streamlit_internals import start_page


def watch_files_cheaply() -> None:
    """For each visitor, the file watcher asks where each of thousands of modules lives.

    To watch the start page it also walks every folder beside it, a virtual environment included.
    """
    schedule, course = BaseObserver.schedule, str((start_page() or Path()).parent)

    def shallow(observer: BaseObserver, handler: Any, path: str, **options: Any) -> Any:
        options["recursive"] &= path != course
        return schedule(observer, handler, path, **options)

    @lru_cache(maxsize=1)
    def own_modules(count: int) -> dict[str, set[str]]:
        """Worked out again when the number of modules changes."""
        unwatched = [sysconfig.get_path("stdlib"), *st.get_option("server.folderWatchBlacklist")]
        is_listed = FolderBlackList(unwatched).is_blacklisted
        return {
            name: paths
            for name, module in sys.modules.copy().items()
            if (paths := {path for path in get_module_paths(module) if not is_listed(path)})
        }

    def watch_own_modules(watcher: LocalSourcesWatcher) -> None:
        if not watcher._is_closed:
            watcher._register_necessary_watchers(own_modules(len(sys.modules)))

    LocalSourcesWatcher.update_watched_modules = watch_own_modules  # type: ignore[method-assign, assignment]
    vars(polling_path_watcher)["_POLLING_PERIOD_SECS"] = 3  # for config files, from 0.2
    BaseObserver.schedule = shallow  # type: ignore[method-assign, assignment]
