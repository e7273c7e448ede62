"""Attacks that can never hurt a foe."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from upperhand.rules import names
from upperhand.rules.arithmetic import MOST_ADJUSTMENT, armor_stopping, attribute_modifier
from upperhand.rules.campaign.aptitude import level_in
from upperhand.rules.luck import cards
from upperhand.rules.notices.cast import Member, term_mend
from upperhand.rules.play import effects, strikes
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.setup.reviews import Mend, Notice
from upperhand.schemas.setup.sheets import Attack


class Wall(NamedTuple):
    """What a foe always takes off a blow: their `armor`, and in `cards` the lowest `level` that they roll."""

    foe: Member
    armor: int
    level: int


def harmless_attacks(cast: Sequence[Member], *, all_meet: bool = True) -> Iterator[Notice]:
    """Unless `all_meet`, the later sides meet only the first."""
    # Conditions of different names add up, so armor may be lowered by all of them together.
    inflicted = {
        (each.name, each.armor) for member in cast for a in member.sheet.attacks if (each := a.inflicts)
    }
    lowered = sum(min(armor, 0) for _, armor in inflicted)
    walls = [Wall(each, max(0, each.sheet.armor + lowered), _lowest_level(each)) for each in cast]
    walls.sort(key=lambda wall: -(wall.armor + wall.level))
    for member in cast:
        for at, attack in member.moves():
            if not isinstance(attack, Attack) or (blow := _hardest_blow(member, attack)) is None:
                continue
            # Abilities may add to the blow, or make the hit worth it.
            if member.sheet.abilities or attack.abilities:
                continue
            if blow <= 0 and not rules_of(member.setup).deals_margin and attack.inflicts is None:
                text = (
                    f"{member.name}'s {attack.name} can never deal damage. Raise its damage, or their "
                    "strength."
                )
                yield member.notice("no_damage", (*at, "damage"), text)
            elif stopped := _stopped_by(member, blow, walls, all_meet):
                text = (
                    f"{member.name}'s {attack.name} can never get through the armor of "
                    f"{names.listing(wall.foe.name for wall in stopped)}: it deals at most "
                    f"{max(0, blow - stopped[0].level)} against {stopped[0].foe.sheet.armor}. "
                    "Raise its damage, put another attack first, or set armor_stops to half."
                )
                yield member.notice("no_damage", (*at, "damage"), text, _mend(member, attack, stopped[0]))


def _lowest_level(member: Member) -> int:
    """A power that is lacking or unusable is rolled at 0."""
    if member.powers or not rules_of(member.setup).deals_margin:
        return 0
    return min([cards.AVERAGE, *map(int, member.sheet.qualities.values())])


def _hardest_blow(member: Member, attack: Attack) -> int | None:
    """Before armor and the foe's level. None for an attack that armor does not meet."""
    setup, sheet = member.setup, member.sheet
    strike = strikes.strike_of(setup, attack)
    if strike.harmless or not effects.feels_strength_and_armor(setup, strike):
        return None
    thrown = strikes.damage_dice(strike)
    blow = sum(thrown.sizes) + thrown.flat
    if strike.manual:
        blow += attribute_modifier(sheet.attributes[setup.world.roles["BP"]])
    if effects.adds_margin(setup, strike):
        deck = cards.deck_of(setup.world)
        blow += level_in(sheet, member.skill_of(attack) or "") + 2 * MOST_ADJUSTMENT + max(deck) - min(deck)
    return blow


def _stops(member: Member, blow: int, wall: Wall) -> bool:
    # A foe's botch loses by 1, whatever their level.
    blow = max(blow - wall.level, 1)
    return armor_stopping(blow, wall.armor, member.setup.armor_stops == "half") >= blow


def _stopped_by(member: Member, blow: int, walls: Sequence[Wall], all_meet: bool) -> list[Wall]:
    """`walls` come thickest first, so this looks no further than it must to name a few."""
    found: list[Wall] = []
    for wall in walls if member.setup.armor_stops != "half" else ():
        if wall.armor + wall.level < blow or len(found) > names.MOST_LISTED:
            break
        sides = {member.side, wall.foe.side}
        if len(sides) == 2 and (all_meet or 0 in sides) and _stops(member, blow, wall):
            found.append(wall)
    return found


def _mend(member: Member, attack: Attack, wall: Wall) -> Mend | None:
    """None where a later attack gets through: the mend is then to reach that one."""
    later = member.sheet.attacks[member.sheet.attacks.index(attack) + 1 :]
    blows = (_hardest_blow(member, each) for each in later)
    if any(blow is not None and not _stops(member, blow, wall) for blow in blows):
        return None
    return term_mend("Let armor stop at most half of a blow", "armor_stops", "half")
