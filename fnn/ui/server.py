"""What is done once for the whole server, when its first visitor arrives."""

import ctypes
import gc
import platform
import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache

import pyarrow as pa
import streamlit as st

from fnn.core.watching import train_and_watch
from fnn.lab.runs.run import Run
from fnn.lab.runs.worked_step import worked_step
from fnn.lab.settings import Settings
from fnn.lab.work.files import MAX_FILE_BYTES
from fnn.ui import streamlit_patches

PAUSE_SECONDS = 2  # for the first figure to be drawn, before the compiler takes the core again
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8  # from glibc's malloc.h


def _return_freed_memory() -> None:
    """Each rerun is a new thread, and by default each thread keeps the memory that it frees."""
    pa.set_memory_pool(pa.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 1 << 20)


def give_back_memory() -> None:
    """After a job that made and freed very many small things."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def _collect_less() -> None:
    """The libraries' million objects never die, and each pass over them stalls every student."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 10, 2)  # only a full pass frees the work of a tab that has gone


@cache
def warm_up() -> tuple[Future[object], Future[object]]:
    """Compile the core off the page's thread: first what a figure needs, and then the training."""

    def train() -> None:
        time.sleep(PAUSE_SECONDS)
        worked_step(Run.begin(Settings()).at(1), [0])
        _collect_less()
        give_back_memory()

    _return_freed_memory()
    streamlit_patches.apply(2 * MAX_FILE_BYTES)
    thread = ThreadPoolExecutor(1)
    return thread.submit(lambda: Run.begin(Settings()).predict([[0, 0]])), thread.submit(train)


def can_train() -> bool:
    """Without waiting for the compiler."""
    return bool(train_and_watch.signatures)  # type: ignore[attr-defined]


def wait_for_core(*, training: bool = False) -> None:
    compiled = warm_up()[training]
    with st.container(key=f"waiting-{training}"):
        if not compiled.done():
            with st.spinner(
                "The server has just woken and is compiling its arithmetic…", show_time=True
            ):
                compiled.result()
