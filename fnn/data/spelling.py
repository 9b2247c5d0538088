"""Numbers as they are shown."""

import math


def percent(share: float) -> str:
    """Rounded down, so that only a perfect score shows as 100%."""
    if math.isnan(share):
        return "not defined"
    return f"{math.floor(share * 1000 + 1e-9) / 10:g}%"


def error_text(error: float) -> str:
    if 0.001 <= error < 100 or error == 0:
        return f"{error:.4f}"
    if 100 <= error < 1e7:
        return f"{error:,.0f}" if error >= 10_000 else f"{error:,.1f}"
    return f"{error:.6f}" if 1e-5 <= error < 0.001 else f"{error:.1e}"


def amount(value: float) -> str:
    """A value in the data's own units."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value + 0.0:.4g}"


def brief(value: float) -> str:
    """In six letters or so, to fit on a node."""
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if 10 * size <= abs(value) < 1e12:
            return f"{value / size:.0f}{letter}".replace("-", "−")
    return (f"{value:.0f}" if 100 <= abs(value) < 1e4 else f"{value:z.3g}").replace("-", "−")


def fixed(value: float, decimals: int) -> str:
    return (f"{value:z.{decimals}f}" if abs(value) < 1e9 else f"{value:.3e}").replace("-", "−")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
