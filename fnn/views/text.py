"""Other people's words as plain text, and Markdown tables."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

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


def shorten_apart(texts: Sequence[str], most: int) -> list[str]:
    """Where two would be cut down to the same, the words that they share at each end go first."""
    short = [shorten(text, most) for text in texts]
    for alike in {each for each in short if short.count(each) > 1}:
        places = [place for place, each in enumerate(short) if each == alike]
        words = [re.split(r"(?<=[\s_])", texts[place]) for place in places]
        start = _shared(words)
        end = _shared([each[start:][::-1] for each in words])
        for place, each in zip(places, words, strict=True):
            own = "".join(each[start : len(each) - end]).strip()
            short[place] = (
                "…" * bool(start) + shorten(own, most - 2) + "…" * bool(end) if own else alike
            )
    return short


def _shared(lists: Sequence[Sequence[str]]) -> int:
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*lists, strict=False))))
