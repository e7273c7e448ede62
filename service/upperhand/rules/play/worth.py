"""What an attack is worth against a foe, for tactics whose `attacks` is `best`.

It goes by unhurt sheets, so it stays the same all through a contest. Stored contests are played by these
sums, which therefore must never change.
"""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from upperhand.rules import arithmetic
from upperhand.rules.abilities.rows import written_out
from upperhand.rules.campaign.spread import ways_to_roll
from upperhand.rules.luck import cards, dice
from upperhand.rules.names import loose
from upperhand.rules.play.powers import rolled_as
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.rules.setup.attributes import attribute_of, untrained_bonus
from upperhand.schemas.setup.abilities import Tests
from upperhand.schemas.setup.setups import ResolvedContestant, ResolvedSetup
from upperhand.schemas.setup.sheets import Attack, Condition, Power

# Chances and points are counted in thousandths, and a whole foe is worth `WHOLE` squared.
WHOLE = 1000
# A condition is reckoned for at most so many rounds.
ROUNDS_AHEAD = 3
# What a round of their actions, and a point off their rolls for a round, are taken to be worth.
TURN_SHARE, MODIFIER_SHARE = 120, 15
_D20 = tuple(range(1, 21))
_UNKNOWN = ResolvedContestant(id="unknown", name="unknown")


class Worth(NamedTuple):
    """`fresh` holds for a foe who does not yet have what the attack inflicts."""

    again: int
    fresh: int


def worth_of(
    setup: ResolvedSetup, sheet: ResolvedContestant, attack: Attack, foe: ResolvedContestant
) -> Worth:
    """A hidden foe is taken to be average, or the choice would give their sheet away."""
    rules, world = rules_of(setup), setup.world
    foe = _UNKNOWN if foe.hidden else foe
    skill = attack.skill or sheet.substitute or setup.skill_in(1)
    against = attack.against or foe.defense or foe.substitute or setup.skill_in(1)
    harms = attack.harms or setup.harms
    if attack.reputation:
        harms = against = world.roles["ME"]
    edge = _standing(setup, sheet, skill, attack.reputation) - _standing(setup, foe, against, False)
    faces = cards.deck_of(world) if rules.draws_cards else _D20
    chance, margin = _winning(faces, edge)
    if harms == NEXT_ROLL:
        hindering = chance * min(attack.points or 0, len(_D20) // 2) * MODIFIER_SHARE // 2
        return Worth(hindering, hindering)
    is_physical = not attack.reputation and rules.is_physical(world, harms)
    added = margin if attack.reputation or rules.deals_margin else 0
    if is_physical and rules.has_attributes and attack.manual is not False:
        added += WHOLE * arithmetic.attribute_modifier(_full(setup, sheet, world.roles["BP"]))
    room = max(1, sum(max(0, _full(setup, foe, trait)) for trait in rules.damage_path(world, harms)))
    blow = 0
    if attack.points is not None:
        thrown, armor = str(attack.dice or attack.points), foe.armor * is_physical
        blow = _blow(thrown, added, armor, setup.armor_stops == "half", _scale(foe, attack), room)
    own = max(1, _full(setup, sheet, setup.harms))
    power = sheet.powers.get(rolled_as(world, sheet, skill))
    tax = (attack.tax or 0) + ((power.tax or 0) if isinstance(power, Power) else 0)
    again = chance * blow // room - WHOLE * WHOLE * tax // (2 * own)
    return Worth(again, again + chance * _share(attack.inflicts, max(1, _full(setup, foe, setup.harms))))


def _full(setup: ResolvedSetup, sheet: ResolvedContestant, trait: str) -> int:
    """An attribute, a skill's bonus or a wound track, unhurt."""
    rules, world = rules_of(setup), setup.world
    if not rules.has_attributes:
        return rules.unhurt_traits(sheet)[trait]
    is_attribute = any(trait in group.attributes for group in world.groups.values())
    usual = arithmetic.AVERAGE_ATTRIBUTE if is_attribute else untrained_bonus(world, trait)
    return sheet.unhurt.get(trait, sheet.attributes.get(trait, sheet.skills.get(trait, usual)))


def _standing(setup: ResolvedSetup, sheet: ResolvedContestant, skill: str, by_reputation: bool) -> int:
    """What is added to the die, or the level that a card is drawn against."""
    world = setup.world
    if not rules_of(setup).has_attributes:
        skill = rolled_as(world, sheet, skill)
        power = sheet.powers.get(skill)
        return int(power.level if isinstance(power, Power) else sheet.qualities.get(skill, cards.AVERAGE))
    attribute = world.roles["MI"] if by_reputation else attribute_of(world, sheet, skill)
    bonus = 0 if skill == attribute else _full(setup, sheet, skill)
    return bonus + arithmetic.attribute_modifier(_full(setup, sheet, attribute))


@lru_cache(maxsize=1024)
def _winning(faces: tuple[int, ...], edge: int) -> tuple[int, int]:
    """The chance to win, which is never quite nothing, and the mean margin of a win."""
    counted = Counter(faces).items()
    wins = [(n * m, edge + one - other) for one, n in counted for other, m in counted if edge + one > other]
    ways = sum(count for count, _ in wins)
    margin = WHOLE * sum(count * by for count, by in wins) // ways if ways else WHOLE
    return max(1, WHOLE * ways // len(faces) ** 2), margin


@lru_cache(maxsize=4096)
def _blow(thrown: str, added: int, armor: int, at_most_half: bool, percent: int, room: int) -> int:
    """The mean of what gets through, up to all that there is to lose."""
    ways, total = _ways(thrown), 0
    for points, count in ways.items():
        blow = WHOLE * points + added
        through = blow - arithmetic.armor_stopping(blow, WHOLE * armor, at_most_half)
        total += count * max(0, min(through * percent // 100, WHOLE * room))
    return total // sum(ways.values())


@lru_cache(maxsize=256)
def _ways(thrown: str) -> dict[int, int]:
    return ways_to_roll(dice.parse(thrown))


def _scale(foe: ResolvedContestant, attack: Attack) -> int:
    """The percentage that resistance, immunity or weakness to its kind leaves."""
    percent = 100
    for row in written_out(foe.abilities) if attack.kind else ():
        kinds = (row.if_.kind,) if isinstance(row.if_.kind, str) else row.if_.kind
        is_plain = row.on == "take" and row.do.scale is not None and row.if_ == Tests(kind=row.if_.kind)
        if is_plain and loose(attack.kind or "") in map(loose, kinds):
            percent = percent * (row.do.scale or 0) // 100
    return percent


def _share(condition: Condition | None, vital: int) -> int:
    """How much of a foe it is worth. Abilities count as a small penalty on their rolls."""
    if condition is None:
        return 0
    rounds = min(ROUNDS_AHEAD, ROUNDS_AHEAD if condition.rounds is None else condition.rounds)
    rounds = min(rounds, condition.rounds or 1) if condition.ends else rounds
    ongoing = WHOLE * (condition.damage - condition.heals) * (rounds + 1) // vital
    penalty = 2 * bool(condition.abilities) - condition.modifier - condition.armor
    return min(
        WHOLE, ongoing + (2 * rounds + 1) * (TURN_SHARE * condition.stuns + MODIFIER_SHARE * penalty) // 2
    )
