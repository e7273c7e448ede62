"""Searching names as people type them: in any case and order of words, without accents or apostrophes."""

import unicodedata
from collections.abc import Callable

# Unicode keeps the stroke of these letters as part of them.
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe"}
_APOSTROPHES = "'`\u00b4\u2018\u2019\u201b\u2032\u02b9\u02bb\u02bc\uff07"
_PLAIN = str.maketrans({**_PLAIN_LETTERS, **dict.fromkeys(_APOSTROPHES, ""), ",": " "})


def matcher(query: str) -> Callable[[str], bool]:
    """Whether a name holds every word of `query`. One of nothing but marks is looked for as it stands."""
    words = _bare(query).split()
    if not words:
        return lambda name: query.strip() in name

    def matches(name: str) -> bool:
        bare = _bare(name)
        return all(word in bare for word in words)

    return matches


def _bare(text: str) -> str:
    text = text.casefold().translate(_PLAIN)
    if text.isascii():
        return text
    letters = (each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    return unicodedata.normalize("NFC", "".join(letters)).casefold().translate(_PLAIN)
