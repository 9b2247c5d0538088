"""exp and whole powers in plain arithmetic, so that every machine gets the same bits.

Maths libraries differ in the last bit of exp, and training magnifies that until a run made on one
computer no longer replays on another. Adding and multiplying are the same everywhere.
"""

from decimal import Context

import numpy as np

from fnn.core.compiled import compiled

REACH = 700  # exp overflows soon after this, so it is held level beyond it
_STEPS = 1024  # that a unit is cut into
_ROUNDER = 2.0**52 / _STEPS + REACH  # in a number this large, the last bit is worth one step
_exact = Context(prec=25)
_OF_WHOLE = np.array([float(_exact.exp(n)) for n in range(-REACH, REACH + 1)])
_OF_STEP = np.array([float(_exact.exp(_exact.divide(n, _STEPS))) for n in range(_STEPS)])


@compiled
def exp(x: float) -> float:
    """e^x = e^whole × e^step × e^rest: two tables, and a short series for the tiny rest."""
    if not -REACH < x < REACH:
        return float(_OF_WHOLE[-1] if x > 0 else _OF_WHOLE[0] if x < 0 else x)  # NaN stays NaN
    rounded = x + _ROUNDER
    steps = np.float64(rounded).view(np.int64) & 0xFFFFFFFF  # its last bits count up from -REACH
    near = _OF_WHOLE[steps // _STEPS] * _OF_STEP[steps % _STEPS]
    rest = x - (rounded - _ROUNDER)
    square = rest * rest
    return float(near + near * (rest + square * (1 / 2 + rest * (1 / 6) + square * (1 / 24))))


@compiled
def power(base: float, times: int) -> float:
    result = 1.0
    while times:
        if times & 1:
            result *= base
        base *= base
        times >>= 1
    return result
