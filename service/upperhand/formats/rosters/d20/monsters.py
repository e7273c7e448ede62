"""A d20 monster as it is printed, and as a sheet that hits and is hit exactly as often."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from upperhand.formats.dice.printed import nearest_legal
from upperhand.formats.reading.decoding import convert
from upperhand.formats.rosters.headings import ABILITIES
from upperhand.rules import arithmetic, names
from upperhand.rules.luck import dice
from upperhand.rules.notices.d20 import ARMOR_CLASS, PLAIN_ARMOR_CLASS, UNARMORED
from upperhand.rules.setup.attributes import all_attributes, controlling_attribute, find_attribute
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World

# What may be noted about a monster, each in one warning that lists those it holds for.
NO_HIT_POINTS = "These have no hit points, so their BE comes from CON"
NO_ARMOR_CLASS = "These have no armor class, so it is 10 plus their DEX modifier"
NO_ABILITIES = "These have no ability scores that could be read, so they are average in all"
BARE_HIT_DICE = "These have only a number of hit dice, so their hit points are the mean of as many d8"
PRESENT_HIT_POINTS = "These have no maximum of hit points, so BE is what they have now"
NO_ATTACK = "These have no attack that could be read, so they only improvise one"
NO_BONUS = "These have an attack with no to-hit bonus, so it is +0"
OTHER_DICE = "These have damage whose dice have no worth here, so it is the nearest legal"
ODD_MULTIATTACK = "These have a multiattack that could not be read, so they attack once"
ONE_OF_MANY = (
    "These name several attacks and no multiattack, so they make only one of them in a round; "
    "for more, write 'bite + 2 claws' in a column 'multiattack'"
)
TOO_MANY = f"These are cut to {limits.ACTIONS_PER_ROUND} actions and {limits.ATTACKS_PER_SHEET} attacks"
HAS_MORE = "has more"

# Takes one of those causes, and what to list after it.
Note = Callable[[str, str], None]


class Blow(Struct, frozen=True):
    """An attack roll. It is made `times` in a round's routine; at 0 it is only another choice.

    One with no `damage`, such as a grab, takes its part of a multiattack and is then left out.
    """

    name: str
    bonus: int | None
    damage: str
    ranged: bool = False
    times: int = 0
    recharge: int | None = None
    daily_uses: int | None = None


class Monster(Struct, kw_only=True):
    """`modifiers` are by ability, such as STR. `notes` are causes to warn of."""

    name: str
    modifiers: dict[str, int]
    hit_points: int | None
    armor_class: int | None
    blows: list[Blow]
    notes: list[str] = []


def modifier_of(score: int) -> int:
    return (score - 10) // 2


def sheet_of(monster: Monster, world: World, note: Note) -> Sheet:
    """A hit needs the higher score, and a reaction with a flat 10 scores one less than the armor class."""
    name = monster.name
    for cause in monster.notes:
        note(cause, name)
    attributes = {
        attribute: max(arithmetic.AVERAGE_ATTRIBUTE + modifier, 1)
        for ability, modifier in monster.modifiers.items()
        if (attribute := world.roles.get(ABILITIES[ability], ABILITIES[ability])) in all_attributes(world)
    }
    if monster.hit_points is None:
        note(NO_HIT_POINTS, name)
    else:
        attributes[world.roles["BE"]] = monster.hit_points
    armor_class = monster.armor_class
    if armor_class is None:
        note(NO_ARMOR_CLASS, name)
        armor_class = UNARMORED + monster.modifiers.get("DEX", 0)

    def skill_for(skill: str, total: int) -> int:
        value = attributes.get(controlling_attribute(world, skill), arithmetic.AVERAGE_ATTRIBUTE)
        return total - arithmetic.attribute_modifier(value)

    skills = {ARMOR_CLASS: skill_for(ARMOR_CLASS, armor_class - PLAIN_ARMOR_CLASS)}
    attacks: list[dict[str, object]] = []
    actions = sum(blow.times for blow in monster.blows if blow.recharge is None and blow.daily_uses is None)
    for blow, title, skill, once in _in_order_of_use(monster.blows, world):
        if len(attacks) == limits.ATTACKS_PER_SHEET:
            note(TOO_MANY, name)
            break
        if blow.bonus is None:
            note(NO_BONUS, name)
        skills[skill] = skill_for(skill, blow.bonus or 0)
        thrown = _legal(blow.damage, world, name, note)
        attack = {
            "name": title,
            "skill": skill,
            "damage": thrown.worth,
            "manual": False,
            "ranged": blow.ranged,
        }
        attack |= {"dice": thrown.text if thrown.sizes else None, "recharge": 0 if once else blow.recharge}
        attacks.append(attack | ({"uses": blow.daily_uses, "per": "day"} if blow.daily_uses else {}))
    if not attacks:
        note(NO_ATTACK, name)
    if actions > limits.ACTIONS_PER_ROUND:
        note(TOO_MANY, name)
    fields: dict[str, object] = {
        "name": name,
        "attributes": attributes,
        "skills": skills,
        "defense": ARMOR_CLASS,
    }
    fields |= {"attacks": attacks, "actions": min(max(actions, 1), limits.ACTIONS_PER_ROUND)}
    sheet = convert(fields, Sheet)
    resolve_sheet(sheet, world, "")
    return sheet


def _in_order_of_use(blows: list[Blow], world: World) -> Iterator[tuple[Blow, str, str, bool]]:
    """Each attack with its name, its skill, and whether it is once a round.

    Automatic play takes the first attack that it can, so all of a routine but its last are once a round.
    """
    routine = [blow for blow in blows if blow.times]
    titles = {names.loose(ARMOR_CLASS)}
    skills: dict[tuple[str, int | None], str] = {}
    for blow in (*routine, *(blow for blow in blows if not blow.times)):
        once = bool(blow.times) and blow is not routine[-1] and blow.recharge is None
        for _ in range(min(blow.times, limits.ACTIONS_PER_ROUND) if once else 1):
            title, number = blow.name, 1
            while names.loose(title) in titles or find_attribute(world, title):
                title = f"{blow.name} {(number := number + 1)}"
            titles.add(names.loose(title))
            yield blow, title, skills.setdefault((blow.name, blow.bonus), title), once


def _legal(damage: str, world: World, name: str, note: Note) -> dice.Dice:
    try:
        return dice.substitute(damage, None, world.dice, "")
    except Invalid:
        if not (nearest := nearest_legal(damage, world.dice)):
            raise
    note(OTHER_DICE, f"{name} ({damage.replace(' ', '')} as {nearest[0].text})")
    return nearest[0]
