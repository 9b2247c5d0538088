"""Other people's words as plain text, and Markdown tables."""

import re
from collections.abc import Iterable, Sequence

_JOINER = "\u2060"  # unseen, but it breaks up a web address or an :emoji: code


def escape_markdown(text: object) -> str:
    """Markdown that shows `text` as it is."""
    flat = " ".join(str(text).split())
    broken = re.sub(r"(:(?=\S)|@|(?<=www)\.)", rf"\1{_JOINER}", flat, flags=re.IGNORECASE)
    broken = re.sub(r"(?<=[-<>~])(?=[-<>=])", _JOINER, broken)  # Streamlit makes arrows of these
    escaped = re.sub(r"([\\`*_\[\]<>#|$~&]|^[-+=])", r"\\\1", broken)
    return re.sub(r"^(\d+)([.)] )", r"\1\\\2", escaped)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A Markdown table of cells that are Markdown already."""
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["--"] * len(header), *rows))


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most - 1 - most // 2) :]}"
