"""A student's ID, and the seed that it gives them."""

import hashlib
import unicodedata

LONGEST_ID = 100
_LOWEST_SEED, _SEEDS = 100_000_000, 900_000_000  # nine digits, far from any that Reset picks


def tidy_id(typed: str) -> str:
    """Case, spaces and unseen characters do not matter. Leading zeros do."""
    letters = unicodedata.normalize("NFKC", typed).upper()
    return "".join(each for each in letters if each.isprintable() and each != " ")[:LONGEST_ID]


def seed_for(student_id: str) -> int:
    """Saved work rests on this, so it must never change."""
    digest = hashlib.sha256(tidy_id(student_id).encode()).digest()
    return _LOWEST_SEED + int.from_bytes(digest[:8], "big") % _SEEDS
