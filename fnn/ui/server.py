"""What is done once for the whole server, when its first visitor arrives."""

import ctypes
import platform
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import pyarrow as pa
import streamlit as st

from fnn.lab.runs.run import Run
from fnn.lab.runs.worked_step import worked_step
from fnn.lab.settings import Settings
from fnn.lab.work.files import MAX_FILE_BYTES
from fnn.ui import streamlit_internals

_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from glibc's malloc.h


def _return_freed_memory() -> None:
    """Each rerun is a new thread, and by default each thread keeps the memory that it frees."""
    pa.set_memory_pool(pa.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 20)


@cache
def warm_up() -> Future[None]:
    """Compile the core off the page's thread."""

    def use_everything() -> None:
        run = Run.begin(Settings())
        run.predict([[0, 0]])
        worked_step(run, [0])

    _return_freed_memory()
    streamlit_internals.keep_uploads_in_memory(2 * MAX_FILE_BYTES)
    return ThreadPoolExecutor(1).submit(use_everything)


def wait_for_core() -> None:
    with st.container(key="waiting"):
        if not warm_up().done():
            with st.spinner(
                "The server has just woken and is compiling its arithmetic…", show_time=True
            ):
                warm_up().result()
