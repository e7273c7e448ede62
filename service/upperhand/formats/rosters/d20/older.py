"""Pathfinder and older d20 games, which print `2 claws +6 (1d4+5)` where the fifth edition has a sentence."""

import re
from collections import Counter
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from upperhand.formats.dice.printed import DICE, mean_and_variance, range_as_dice
from upperhand.formats.rosters.d20.creatures import Creature, attack_entry
from upperhand.rules.d20.words import DAMAGE_KINDS
from upperhand.rules.notices.attack_names import sounds_ranged, without_count
from upperhand.schemas import limits

# A descending armor class and the ascending one add up to this, and so do THAC0 and the to-hit bonus.
BOTH_WAYS = 19
DESCENDING = f"These have a descending armor class, which is read as {BOTH_WAYS} minus the number"
BARE_HIT_DICE = "These have only a number of hit dice, so their hit points are the mean of as many d8"
BONUS_BY_DICE = "These have an attack with no to-hit bonus, so it is their number of hit dice"
NO_BONUS = "These have an attack with no to-hit bonus, so it is +0"

_BARE_DICE = re.compile(r"(\d{1,3}(?:/[1-9]\d?|\.\d{1,3})?)(?: ?([+-] ?\d{1,3}))?\**")
_AMOUNT = rf"\d{{1,2}}-\d{{1,2}}\b(?!d)|{DICE}|\d{{1,4}}\b"
_BLOW = re.compile(
    r"(?<=[\s(])(?:((?:[+-]\d{1,3}/){0,7}[+-]\d{1,3})((?: (?:melee|ranged|missile fire|touch))*)"
    r"(?:(?: [\[(][^()\[\]]{0,80}[\])]){0,2},? Damage |[,:]? ?\(|[,:]? (?=\d*d\d))|\((?=\d*d\d|\d+-\d))"
    rf"({_AMOUNT})([^();,]{{0,80}}?)(?=[();,.\n]| and | or |$)\)?"
)
_MORE_DICE = re.compile(rf" ?(?:plus|\+) ?({DICE})(?: ([a-z]+))?")
_COUNTED = re.compile(r"(\d{1,2}) ?[x\u00d7]? (.*)")


class Blow(NamedTuple):
    """An attack roll. It is made `times` in a round's routine; at 0 it is only another choice."""

    name: str
    bonus: int | None
    damage: str
    ranged: bool = False
    times: int = 0
    rider: str = ""


def bare_hit_dice(text: str) -> tuple[int, int] | None:
    """The whole dice and the hit points of `4`, `4+1` or `1/8`."""
    found = _BARE_DICE.fullmatch(text.replace("\u2044", "/"))
    if not found:
        return None
    count = Fraction(found[1])
    return int(count), max(1, int(count * Fraction(9, 2)) + int((found[2] or "0").replace(" ", "")))


def blows_in(text: str, *, together: bool = False, ranged: bool = False) -> list[Blow]:
    """`together`: those that only a comma parts are made in one round."""
    blows: list[Blow] = []
    start, in_routine, text = 0, True, f" {text}"
    for found in islice(_BLOW.finditer(text), limits.ATTACKS_PER_SHEET):
        lead, start = text[start : found.start()][-2 * limits.NAME_CHARS :], found.end()
        in_routine &= not blows or bool(re.search(r"\band\b|,(?! or\b)" if together else r"\band\b", lead))
        name = re.split(r"[\n;.:,\]]|\b(?:and|or)\b", lead.rstrip(" (:"))[-1].strip(" \u25c6\u2b3b")
        counted = _COUNTED.fullmatch(name)
        name, times = (counted[2], int(counted[1])) if counted else without_count(name)
        name = re.sub(r"^(?:mwk|masterwork) ", "", name)
        is_ranged = ranged or ("melee" not in found[2] if found[2] else sounds_ranged(name))
        damage, rider = _damage(found[3], found[4])
        if mean_and_variance(range_as_dice(found[3])) is not None:
            for bonus in (found[1] or "").split("/"):
                title = (name[:1].upper() + name[1:])[: limits.NAME_CHARS // 2] or "Attack"
                blows.append(
                    Blow(title, int(bonus) if bonus else None, damage, is_ranged, times * in_routine, rider)
                )
    return blows


def first_routine(groups: list[list[Blow]]) -> list[Blow]:
    """Each line or column is another choice, not more attacks in the round."""
    first, *others = [group for group in groups if group] or [[]]
    return first + [blow._replace(times=0) for group in others for blow in group]


def with_blows(creature: Creature, blows: list[Blow], usual_bonus: int | None, note: str = "") -> Creature:
    """`usual_bonus` is for the attacks that print none, and `note` says where it is from."""
    titles: dict[Blow, str] = {}
    taken = Counter(entry.name.casefold() for entry in creature.block.actions)
    entries, routine = [], []
    for blow in blows:
        if (same := blow._replace(times=0)) not in titles:
            taken[blow.name.casefold()] += 1
            count = taken[blow.name.casefold()]
            titles[same] = blow.name if count == 1 else f"{blow.name} {count}"
            bonus = (usual_bonus or 0) if blow.bonus is None else blow.bonus
            entries.append(attack_entry(titles[same], bonus, blow.damage, ranged=blow.ranged))
            creature.unplayed += [f"{titles[same]}: {blow.rider}"] if blow.rider else []
        routine += [titles[same]] * blow.times
    if any(blow.bonus is None for blow in blows):
        creature.notes += filter(None, [NO_BONUS if usual_bonus is None else note])
    if len(routine) > 1:
        creature.given.setdefault("multiattack", routine)
    return replace(creature, block=replace(creature.block, actions=(*entries, *creature.block.actions)))


def _damage(amount: str, rest: str) -> tuple[str, str]:
    """The dice with their kinds, and what else a hit does. A critical's range and multiple are left out."""
    rest = re.sub(r"/[\dx\u00d7-]+", "", rest).removesuffix(" damage")
    kind, _, after = rest.strip().partition(" ")
    damage, rest = (f"{amount} {kind}", f" {after}") if kind in DAMAGE_KINDS else (amount, rest)
    damage = damage.replace(amount, range_as_dice(amount))
    while (more := _MORE_DICE.match(rest)) and (not more[2] or more[2] in (*DAMAGE_KINDS, "electricity")):
        damage += f" damage plus {more[1]} {(more[2] or '').replace('electricity', 'lightning')}".rstrip()
        rest = rest[more.end() :]
    return damage, re.sub(r"^(?:plus|\+) ?", "", rest.strip())
