"""How plain loops become machine code. Set NUMBA_DISABLE_JIT=1 to step through them instead."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile without fastmath, so that the numbers are those of the formulas as written."""
    # Inlining spares each call its reference counting, which is most of a small network's time.
    options = {"nogil": True, "cache": True, "error_model": "numpy", "forceinline": True}
    return cast(Function, numba.njit(**options)(function))


def _forget_stale_machine_code() -> None:
    # Numba's cache misses an edit to a function that is called from another file.
    core = Path(__file__).parent
    last_edit = max(source.stat().st_mtime for source in core.glob("*.py"))
    for index in core.glob("__pycache__/*.nbi"):
        if index.stat().st_mtime < last_edit:
            index.unlink(missing_ok=True)


_forget_stale_machine_code()
