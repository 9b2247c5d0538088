"""Numbers as words, and other people's words as plain text."""

import re
from collections.abc import Iterable, Sequence

_JOINER = "\u2060"  # unseen, but it breaks up a web address or an :emoji: code


def plain(text: object) -> str:
    """Markdown that shows `text` as it is."""
    flat = " ".join(str(text).split())
    broken = re.sub(r"(:(?=\S)|@|(?<=www)\.)", rf"\1{_JOINER}", flat, flags=re.IGNORECASE)
    escaped = re.sub(r"([\\`*_\[\]<>#|$~&]|^[-+=])", r"\\\1", broken)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A Markdown table of cells that are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["--"] * len(header), *rows))


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most - 1 - most // 2) :]}"


def error_text(error: float) -> str:
    if 0.001 <= error < 100 or error == 0:
        return f"{error:.4f}"
    return f"{error:.6f}" if 1e-5 <= error < 0.001 else f"{error:.1e}"


def amount(value: float) -> str:
    """A value in the data's own units."""
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value + 0.0:.4g}"


def fixed(value: float, decimals: int) -> str:
    return (f"{value:z.{decimals}f}" if abs(value) < 1e9 else f"{value:.3e}").replace("-", "−")
