"""What the names of attacks and skills say."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Literal

from upperhand.rules import names
from upperhand.rules.setup.everyday import natural_attribute, stems

Reach = Literal["shot", "thrown", "handless", "melee"]


def _words(text: str) -> frozenset[str]:
    return frozenset(stems(text))


_SWORDS = "sword rapier sabre saber scimitar cutlass katana falchion claymore foil epee blade gladius"
_KNIVES = "knife dagger dirk stiletto shiv"
_CLUBS = "club cudgel mace hammer maul flail morningstar staff baton bat"
_POLES = "spear pike halberd glaive lance trident polearm"
_BODY = "fist punch kick jab hook uppercut headbutt elbow knee unarmed grapple slap"
_NATURAL = "bite claw talon tail gore horn tusk sting beak slam hoof hooves tentacle pincer wing fang"
_BOWS = "bow crossbow arrow arbalest"
_GUNS = """gun pistol revolver rifle musket carbine blunderbuss arquebus flintlock derringer blaster laser
    phaser cannon smg uzi sniper bullet shot firearm flamethrower launcher ballista"""
_BOLTS = "bolt ray beam blast missile fireball lightning zap"
_MISSILES = "javelin dart shuriken grenade bomb boomerang bola"
_THROWN = f"{_MISSILES} sling thrown throw hurl ranged"
_HANDLESS = "breath gaze spell curse hex aura"
_HELD = f"{_SWORDS} {_KNIVES} {_CLUBS} {_POLES} axe hatchet whip bayonet butt bash"

# Skills, and the attacks that they are for. The narrower come first.
_FAMILIES = [
    (_words(skills), _words(attacks))
    for skills, attacks in (
        ("sword fencing kenjutsu kendo duelling", f"{_SWORDS} lunge thrust slash riposte"),
        ("knife", _KNIVES),
        ("axe", "hatchet tomahawk"),
        ("blade edged", f"{_SWORDS} {_KNIVES}"),
        ("blunt bludgeon", _CLUBS),
        ("polearm", _POLES),
        ("archery bow", _BOWS),
        ("gun gunnery firearm", _GUNS),
        ("throwing thrown", _THROWN),
        ("brawl unarmed boxing martial karate judo kung fisticuffs pugilism", f"{_BODY} {_NATURAL}"),
        ("magic sorcery wizardry spellcasting spellcraft", f"{_BOLTS} {_HANDLESS}"),
        ("shooting marksmanship ranged", f"{_BOWS} {_GUNS} {_THROWN}"),
        ("melee", f"{_HELD} {_BODY} {_NATURAL}"),
    )
]
_FIGHTING = _words("fighting fight combat melee battle attack weapons warfare prowess")
_DEFENCES = _words("dodge parry shield block defense defence defend evade evasion deflect buckler duck")
_ANY_BLOW = _words("attack strike hit blow weapon swing")
_FILLERS = _words("skill fighting combat weapon use mastery proficiency training magic and of the")
_SHOT, _THROWS, _NO_HANDS = _words(f"{_BOWS} {_GUNS} {_BOLTS}"), _words(_THROWN), _words(_HANDLESS)
_ELEMENTS = _words("fire flame frost ice acid poison thunder shock magic arcane")
_HURLED = _words("jet shard orb spray splash ball spit storm wave burst")
_BY_HAND = _words(f"{_HELD} {_BODY} {_NATURAL} touch")
_ARMS = _SHOT | _THROWS | _BY_HAND | frozenset().union(*(skills | attacks for skills, attacks in _FAMILIES))
# These may end a longer word, as in Longsword, Shotgun and Firebolt.
_HEADS = stems("crossbow sword bow gun axe hammer staff spear knife blade club bolt beam blast shot whip")
_NO_COMPOUNDS = _words("elbow rainbow begun shogun relax")
_OF_THE_BODY, _SPENT = _words(_NATURAL), _words(f"{_MISSILES} arrow bullet potion flask")

_TIMES = "[x\u00d7*]"
_NUMBERS = {"two": 2, "three": 3, "four": 4, "twice": 2, "thrice": 3}
_COUNT_FIRST = re.compile(
    rf"(?P<count>\d{{1,2}}|two|three|four)(?: ?{_TIMES} | ?[\u00d7*]|x| )"
    r"(?!hand|weapon|blade[d]|head|edge|barrel|gauge|pound|f(?:oo|ee)?t\b|inch|mm\b|cal|shot\b)[^\W\d].*"
)
_COUNT_LAST = re.compile(
    rf".*[^\W\d],?(?: ?[(\[]{_TIMES}? ?| {_TIMES} ?|[\u00d7*]|(?<=[^aeiou])x"
    rf"| (?=\d ?{_TIMES}|\d attacks|t[wh]\w*ice))"
    rf"(?P<count>\d{{1,2}}|twice|thrice)(?: ?{_TIMES}| attacks| times)?[)\]]?"
)
_SHORTEST_SLIP = 4


@lru_cache(maxsize=4096)
def words_of(name: str) -> tuple[str, ...]:
    """Its stems, with a weapon's name taken off the end of a longer word."""
    found: list[str] = []
    for word in stems(name):
        head = next((each for each in _HEADS if word.endswith(each)), word)
        found += [word] if head == word or word in _NO_COMPOUNDS else [*stems(word.removesuffix(head)), head]
    return tuple(found)


def count_in(name: str) -> int:
    """2 for `Claw x2`, `Claws (2)` or `two claws`. Any other name is made once."""
    folded = names.fold(name)
    found = _COUNT_LAST.fullmatch(folded) or _COUNT_FIRST.fullmatch(folded)
    return (_NUMBERS.get(found["count"]) or int(found["count"]) or 1) if found else 1


def reach_of(attack: str) -> Reach:
    """A pistol whip is swung, and a throwing knife thrown."""
    words = words_of(attack)
    if _THROWS.intersection(words) and not _SHOT.intersection(words):
        return "thrown"
    if _ELEMENTS.intersection(words) and _HURLED.intersection(words):
        return "shot"
    last = next((word for word in reversed(words) if word in _SHOT or word in _BY_HAND), None)
    return "shot" if last in _SHOT else "handless" if _NO_HANDS.intersection(words) and not last else "melee"


def is_natural(attack: str) -> bool:
    return not _OF_THE_BODY.isdisjoint(stems(attack))


def is_used_up(attack: str) -> bool:
    return not _SPENT.isdisjoint(stems(attack))


def is_any_blow(attack: str) -> bool:
    return _ANY_BLOW.issuperset(stems(attack))


def is_defence(skill: str) -> bool:
    words = set(stems(skill)) - _FILLERS
    return bool(words & _DEFENCES) and not words & _ARMS


def is_fighting(skill: str) -> bool:
    """Whether it is for any fight, like Combat."""
    words = set(stems(skill)) - _words("skill close")
    return bool(words) and words <= _FIGHTING


def is_martial(skill: str) -> bool:
    return is_fighting(skill) or not _ARMS.isdisjoint(words_of(skill))


def is_known(skill: str) -> bool:
    return bool(natural_attribute(skill)) or is_martial(skill) or is_defence(skill)


@lru_cache(maxsize=4096)
def kinship(attack: str, skill: str) -> tuple[int, ...]:
    """How plainly an attack is named after a skill. Greater is plainer, and nothing is not at all.

    It starts with 3 for the same name, 2 for a part of it, and 1 for a skill with such weapons.
    """
    own, words = words_of(attack), words_of(skill)
    if "".join(own) == "".join(words) and own:
        return (3, names.loose(attack) == names.loose(skill))
    words = tuple(word for word in words if word not in _FILLERS) or words
    if words and set(words) <= set(own):
        return (2, len(words), own.index(words[-1]))
    if own and not is_any_blow(attack) and set(own) <= set(words):
        return (2, 0)
    # Fireball is of Fire magic.
    if words == stems("fire") and "firebal" in own:
        return (2, 0)
    for place, (skills, attacks) in enumerate(_FAMILIES):
        if skills.issuperset(words[:1]) and words and not attacks.isdisjoint(own):
            return (1, -place)
    return (1, -len(_FAMILIES)) if is_fighting(skill) and words != stems("melee") else ()


def is_named_after(attack: str, skill: str) -> bool:
    return kinship(attack, skill) >= (2,)


class Lookalikes:
    """Finds, among some names, one that another is a form of or a slip for."""

    def __init__(self, known: Iterable[str]) -> None:
        self._known = {names.loose(name): name for name in known}

    def __contains__(self, name: str) -> bool:
        return names.loose(name) in self._known

    def form_of(self, name: str) -> str | None:
        """Cooking for Cook."""
        return self._by_stems.get(stems(name) or (name,))

    def slip_for(self, name: str) -> str | None:
        """One letter is missing, added, changed or moved. Riding is no slip for Hiding."""
        near = (self._by_gap.get(each) for each in _with_a_gap(name))
        return next((each for each in near if each and _is_slip(name, each)), None)

    def slip_within(self, name: str) -> str | None:
        """Also for the end of the name: Sword for Longswrod, and Swrod for Longsword."""
        ends = (name[at:] for at in range(1, len(name) - _SHORTEST_SLIP))
        return self.slip_for(name) or next(filter(None, map(self.slip_for, ends)), None)

    @cached_property
    def _by_stems(self) -> dict[tuple[str, ...], str]:
        return {stems(name): name for name in self._known.values()}

    @cached_property
    def _by_gap(self) -> dict[str, str]:
        return {gapped: name for name in self._known.values() for gapped in _with_a_gap(name)}


def _with_a_gap(name: str) -> list[str]:
    folded = names.loose(name)
    return [folded[:at] + folded[at + 1 :] for at in range(1, len(folded) + 1)]


def _is_slip(one: str, other: str) -> bool:
    differing = set(names.loose(one).split()) ^ set(names.loose(other).split())
    return (
        all(word.isalpha() for word in differing)
        and max(map(len, differing), default=0) >= _SHORTEST_SLIP
        and not all(map(is_known, differing))
    )
