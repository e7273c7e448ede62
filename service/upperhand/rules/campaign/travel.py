"""A stored character as one world sees them. A visitor has 10 in what is new, and keeps what is lacking."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.rows import written_out
from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE
from upperhand.rules.campaign import pools
from upperhand.rules.campaign.cost import kind_objection
from upperhand.rules.campaign.d20.standing import sheet_now
from upperhand.rules.luck import cards, dice
from upperhand.rules.play.powers import with_world_drawbacks
from upperhand.rules.play.traits import starting_traits, value_of
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import all_attributes, find_attribute, untrained_bonus
from upperhand.rules.setup.qualities import powers_of
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Move, Sheet
from upperhand.schemas.setup.worlds import Group, World

AnyMove = TypeVar("AnyMove", bound=Move)


def world_of(character: Character) -> World:
    """The resolved world that the character is in."""
    return resolve_world(character.world.world, character.ruleset)


def own_name(character: Character, trait: str) -> str:
    """The character's spelling of a trait, which a world or a contest may spell otherwise."""
    sheet = character.unhurt
    known = (*sheet.attributes, *sheet.skills, *sheet.qualities, *sheet.powers, *character.damage)
    return names.find(trait, known) or trait


def in_own_names(character: Character, points: Mapping[str, int]) -> dict[str, int]:
    """Points by trait. A wound track has one spelling, even beside a quality named Body."""
    if rules_of(character).has_qualities:
        return dict(points)
    return {own_name(character, trait): count for trait, count in points.items()}


def uses_in_own_names(character: Character, uses: Mapping[str, int]) -> dict[str, int]:
    return {own_name(character, power): count for power, count in uses.items()}


def daily_moves(sheet: Sheet) -> list[Move]:
    return [move for move in (*sheet.attacks, *sheet.aids) if move.per == "day"]


def unhealed(character: Character, trait: str) -> int:
    return character.damage.get(trait, 0) + character.fatigue.get(trait, 0)


def newly_met(character: Character, world: World) -> tuple[dict[str, int], tuple[Group, ...]]:
    """The world's attributes that are new to the character, each at 10, and the groups that they are in."""
    new = [name for name in all_attributes(world) if not names.find(name, character.unhurt.attributes)]
    groups = tuple(group for group in world.groups.values() if set(new) & set(group.attributes))
    return dict.fromkeys(new, AVERAGE_ATTRIBUTE), groups


def dormant_in(character: Character, world: World) -> list[str]:
    """The attributes that this world lacks, and the powers of a kind that it rules out."""
    attributes = [name for name in character.unhurt.attributes if not find_attribute(world, name)]
    powers = []
    for name, power in powers_of(character.unhurt).items():
        here = names.find(name, world.powers) or name
        has_kind = with_world_drawbacks(world, here, power).kind is not None
        if (has_kind or not world.power_kinds) and kind_objection(world, here, power):
            powers.append(name)
    return attributes + powers


def unhurt_in(character: Character, world: World, field: str = "world") -> Sheet:
    """The character's sheet in this world, at full health."""
    return sheet_in(
        replace(character, damage={}, fatigue={}, spent={}, moves_spent={}, pools_spent={}, dead=False),
        world,
        field,
    )


def lowered_in(character: Character, world: World, field: str = "world") -> dict[str, int]:
    """The full value of each attribute and skill that is below it."""
    if not rules_of(character).has_attributes or not (character.damage or character.fatigue):
        return {}
    now, full = (starting_traits(world, each(character, world, field)) for each in (sheet_in, unhurt_in))
    return {trait: most for trait, value in now.items() if value < (most := value_of(world, full, trait))}


def sheet_in(character: Character, world: World, field: str = "world") -> Sheet:
    """The character as they now stand, as a resolved sheet of this world."""
    if rules_of(character).has_stat_blocks:
        return sheet_now(character)
    _refuse_clashes(character, world, field)
    unhurt, dormant = character.unhurt, dormant_in(character, world)
    sheet = replace(
        pools.with_spent(unhurt, character.pools_spent),
        defense=None if unhurt.defense in dormant else unhurt.defense,
        attacks=tuple(
            _as_it_stands(attack, character, world)
            for attack in unhurt.attacks
            if not {attack.skill, attack.against, attack.harms} & set(dormant)
        ),
        aids=tuple(_as_it_stands(aid, character, world) for aid in unhurt.aids if aid.skill not in dormant),
    )
    # An ability that uses a dormant attack is dormant with it.
    usable = {None, *(attack.name for attack in sheet.attacks)}
    sheet = replace(
        sheet, abilities=tuple(row for row in written_out(sheet.abilities) if row.do.use in usable)
    )
    if rules_of(character).has_qualities:
        powers = {
            name: replace(power, spent=character.spent.get(name, 0))
            for name, power in powers_of(unhurt).items()
            if name not in dormant
        }
        wounds = {track: count for track in cards.TRACK_QUALITIES if (count := unhealed(character, track))}
        return resolve_sheet(replace(sheet, powers=dict(powers), wounds=wounds), world, field)
    attributes = {
        name: value - unhealed(character, name)
        for name, value in unhurt.attributes.items()
        if name not in dormant
    }
    return resolve_sheet(
        replace(sheet, attributes=attributes, skills=_skills(character, world)), world, field
    )


def _skills(character: Character, world: World) -> dict[str, int]:
    unhurt = character.unhurt
    skills = {name: bonus - unhealed(character, name) for name, bonus in unhurt.skills.items()}
    # A bonus that the world gives to the untrained can be damaged too, though it is on no sheet.
    for name, lost in character.damage.items():
        if name not in unhurt.attributes and name not in skills:
            bonus = untrained_bonus(world, names.find(name, world.skills) or name)
            if bonus > 0:
                skills[name] = max(0, bonus - lost)
    return skills


def _as_it_stands(move: AnyMove, character: Character, world: World) -> AnyMove:
    """Less today's uses. One whose dice the world lacks gives its points flat."""
    if move.name in character.moves_spent:
        move = replace(move, spent=character.moves_spent[move.name])
    if move.dice is None or world.dice is None or set(dice.parse(move.dice).sizes) <= set(world.dice):
        return move
    return replace(move, dice=None)


def _refuse_clashes(character: Character, world: World, field: str) -> None:
    sheet = character.unhurt
    clashes = [(name, "a skill", "an attribute") for name in sheet.skills if find_attribute(world, name)]
    powers = {names.fold(name) for name in world.powers}
    clashes += [(name, "a quality", "a power") for name in sheet.qualities if names.fold(name) in powers]
    if clashes:
        name, on_sheet, in_world = clashes[0]
        raise Invalid(
            f"{name} is {on_sheet} of {character.name}, but {in_world} in this world; rename it in the world",
            field=field,
        )
