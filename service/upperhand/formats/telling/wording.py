"""Small pieces of English that sentences share."""

from collections.abc import Sequence

MOST_NAMED = 12


def joined(words: Sequence[str], most: int = MOST_NAMED) -> str:
    """`A, B and C`, or past `most` of them, `A, B and 7 more`."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"
