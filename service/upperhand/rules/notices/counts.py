"""Attacks whose name says how often they are made, which no rule reads."""

import re
from collections.abc import Iterator

from upperhand.rules.notices.cast import Member
from upperhand.schemas import limits
from upperhand.schemas.reviews import Notice

_TIMES = "[x\u00d7]"
_COUNT_FIRST = re.compile(rf"(?P<count>[2-9]) ?(?:{_TIMES} | )(?P<name>(?!hand)[^\W\d].*)", re.IGNORECASE)
_COUNT_LAST = re.compile(
    rf"(?P<name>.*[^\W\d]),?(?: ?\({_TIMES}? ?| {_TIMES} ?|\u00d7| (?=[2-9] ?{_TIMES}))"
    rf"(?P<count>[2-9])(?: ?{_TIMES}| attacks)?\)?",
    re.IGNORECASE,
)


def without_count(name: str) -> tuple[str, int]:
    """`Claw x2`, `Claw (2)` or `2 claws` as a name and 2. Any other name is made once."""
    found = _COUNT_LAST.fullmatch(name) or _COUNT_FIRST.fullmatch(name)
    return (found["name"], int(found["count"])) if found else (name, 1)


def counted_in_name(member: Member) -> Iterator[Notice]:
    if member.sheet.actions > 1 or member.setup.stakes != "damage":
        return
    for attack in member.sheet.attacks:
        if 1 < (count := without_count(attack.name)[1]) <= limits.ACTIONS_PER_ROUND:
            text = (
                f"{member.name} acts once a round, whatever the name {attack.name} says. "
                f"For {count} attacks, set their actions to {count}."
            )
            mend = member.mend(f"Give {member.name} {count} actions", ("actions",), count)
            yield member.notice("no_effect", ("actions",), text, mend)
            return
