"""What an attack's name says and no rule reads: how often it is made, and that it is shot."""

import re
from collections.abc import Iterator

from upperhand.rules.arithmetic import attribute_modifier
from upperhand.rules.notices.cast import Member
from upperhand.rules.play import effects, strikes
from upperhand.schemas import limits
from upperhand.schemas.setup.reviews import Edit, Mend, Notice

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


def says_more(name: str) -> bool:
    """Whether the name alone could earn a notice."""
    return bool(_SHOT.search(name)) or without_count(name)[1] > 1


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
            yield member.notice("misnamed_attack", ("actions",), text, mend)
            return


def shot_by_strength(member: Member) -> Iterator[Notice]:
    setup = member.setup
    for index, attack in enumerate(member.sheet.attacks if setup.stakes == "damage" else ()):
        if attack.ranged or attack.manual is not None or not _SHOT.search(attack.name):
            continue
        strike = strikes.strike_of(setup, attack)
        if not (strike.manual and effects.feels_strength_and_armor(setup, strike)):
            continue
        strength = setup.world.roles["BP"]
        if added := attribute_modifier(member.sheet.attributes[strength]):
            text = (
                f"{member.name}'s {attack.name} counts as a blow by hand, so their {strength} adds {added:+} "
                "to its damage. If it is shot, mark it as ranged, and set manual to false."
            )
            at = ("attacks", index)
            mend = member.mend(f"Make {attack.name} a shot", (*at, "ranged"), True)
            if mend:
                mend = Mend(mend.label, (*mend.edits, Edit((*(member.path or ()), *at, "manual"), False)))
            yield member.notice("misnamed_attack", (*at, "ranged"), text, mend)
