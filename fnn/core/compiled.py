"""How plain loops become machine code. Set NUMBA_DISABLE_JIT=1 to step through them instead."""

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., object])

# No fastmath: the numbers must be those of the formulas as written, on every machine.
# Python makes every array, because counting references to them doubles a small network's time.
_OPTIONS = {"error_model": "numpy", "_nrt": False}
_SOURCES = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))


def compiled(function: Function) -> Function:
    """Ordinary Python, which is compiled into each entry point that calls it."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def entry_point(function: Function) -> Function:
    """Machine code that Python can call. It is kept on disk, and frees the interpreter's lock."""
    # Numba's cache misses an edit to another file, so the whole core is made part of its key.
    function.__qualname__ += f"_{zlib.crc32(_SOURCES):x}"
    return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))


def by_number(functions: Sequence[Callable[[float], float]]) -> Callable[[int, float], float]:
    """`by_number(functions)(n, x)` is `functions[n](x)`, which compiled code cannot write."""
    first, *others = functions
    if not others:
        return compiled(lambda number, value: first(value))
    later = by_number(others)
    return compiled(lambda number, value: later(number - 1, value) if number else first(value))
