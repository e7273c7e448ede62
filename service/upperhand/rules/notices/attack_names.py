"""What the name of a printed attack says: how often it is made, and that it is shot."""

import re

_TIMES = "[x\u00d7]"
_COUNT_FIRST = re.compile(rf"(?P<count>[2-9]) ?(?:{_TIMES} | )(?P<name>(?!hand)[^\W\d].*)", re.IGNORECASE)
_COUNT_LAST = re.compile(
    rf"(?P<name>.*[^\W\d]),?(?: ?\({_TIMES}? ?| {_TIMES} ?|\u00d7| (?=[2-9] ?{_TIMES}))"
    rf"(?P<count>[2-9])(?: ?{_TIMES}| attacks)?\)?",
    re.IGNORECASE,
)
_SHOT = re.compile(r"(?<!el)(?<!rain)bows?\b|\b(?:blowgun|pistol|musket|rifle)s?\b", re.IGNORECASE)
_THROWN = re.compile(r"\b(?:sling|dart|javelin|ranged|thrown)s?\b", re.IGNORECASE)


def sounds_ranged(name: str) -> bool:
    return bool(_SHOT.search(name) or _THROWN.search(name))


def without_count(name: str) -> tuple[str, int]:
    """`Claw x2`, `Claw (2)` or `2 claws` as a name and 2. Any other name is made once."""
    found = _COUNT_LAST.fullmatch(name) or _COUNT_FIRST.fullmatch(name)
    return (found["name"], int(found["count"])) if found else (name, 1)
