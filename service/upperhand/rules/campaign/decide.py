"""What a command does to a stored character: `decide` gives the events, and the character after them."""

from collections.abc import Sequence

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.campaign import pools, wounds
from upperhand.rules.campaign.amending import amend, check_reputations, without_spent_uses
from upperhand.rules.campaign.cost import cost_of, refuse_violations
from upperhand.rules.campaign.d20 import commands as d20
from upperhand.rules.campaign.evolve import evolve
from upperhand.rules.campaign.growth import grow, refuse_new_trait
from upperhand.rules.campaign.setting import world_for
from upperhand.rules.campaign.travel import daily_moves, newly_met, sheet_in, world_of
from upperhand.rules.play.powers import with_world_drawbacks
from upperhand.rules.rulesets import path, refuse_foreign, rules_of
from upperhand.rules.setup.attributes import short_name
from upperhand.rules.setup.qualities import powers_of
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas import limits
from upperhand.schemas.base import Ruleset
from upperhand.schemas.campaign import character_commands as commands
from upperhand.schemas.campaign import character_events as events
from upperhand.schemas.campaign.character_commands import CharacterCommand
from upperhand.schemas.campaign.character_events import CharacterEvent, GrowthPetition, WorldCopy
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World

EVENTS_PER_CHARACTER = 50_000
OPEN_PETITIONS = 20
_OF_D20 = {
    commands.Hurt: ("kill",),
    commands.Heal: ("revive",),
    commands.Rest: ("length", "hit_dice", "roll"),
    commands.Amend: ("level", "ac", "max_hp", "sheet"),
}

Decision = tuple[list[CharacterEvent], Character]


def create(written: Sheet, ruleset: Ruleset | None, home: WorldCopy, field: str = "character") -> Decision:
    """A new character, who must keep all of their world's limits. `field` is the path of the sheet."""
    world = world_for(ruleset, home.world, written)
    if written.name is None:
        raise Invalid("a stored character needs a name; give one", field=path(field, "name"))
    if rules_of(world).has_stat_blocks:
        made = d20.create(written, home, field)
        return [made], evolve(None, made)
    cost = cost_of(world, written, field)
    refuse_violations(cost, field)
    sheet = resolve_sheet(written, world, field)
    check_reputations(sheet, field)
    powers = powers_of(sheet)
    # A power's kind travels with the character, while the world's drawbacks stay behind.
    fresh = {
        name: replace(power, spent=0, kind=with_world_drawbacks(world, name, power).kind)
        for name, power in powers.items()
    }
    created = events.CharacterCreated(
        seq=1,
        ruleset=world.ruleset or "dice",
        sheet=replace(without_spent_uses(sheet), powers=dict(fresh), wounds={}),
        world=home,
        groups=tuple(world.groups.values()),
        cost=cost.total,
        damage={track: count for track, count in sheet.wounds.items() if count},
        spent={name: power.spent for name, power in powers.items() if power.spent},
        moves_spent={move.name: move.spent for move in daily_moves(sheet) if move.spent},
        pools_spent=pools.changes_to(sheet, {}, field),
    )
    return [created], evolve(None, created)


def decide(
    character: Character,
    command: CharacterCommand,
    here: WorldCopy,
    secret: str,
    earlier: Character | None = None,
) -> Decision:
    """`here` is the world to be in: the latest version of their own, or the one that a `visit` names.

    `secret` decides the roll of a check. An undo needs `earlier`, the character at `undo_to`.
    """
    if isinstance(command, commands.TakeBack):
        return record(character, [replace(_undo(character, earlier), reason=command.reason)])
    if isinstance(command, commands.Visit):
        if rules_of(character).has_stat_blocks:
            raise Invalid("a d20 character is the same in every world, and does not travel", field="type")
        return record(character, [replace(_enter(character, here), reason=command.reason)])
    caught_up: list[CharacterEvent] = []
    if here.version != character.world.version:
        caught_up, character = record(character, [replace(_enter(character, here), edited=True)])
    first, *others = _outcome(character, world_of(character), command, secret)
    happened, character = record(character, [replace(first, reason=command.reason), *others])
    return caught_up + happened, character


def record(character: Character, happened: Sequence[CharacterEvent]) -> Decision:
    """Number events and apply them, unless that takes the character past a limit."""
    if character.version + len(happened) > EVENTS_PER_CHARACTER:
        raise Invalid(
            f"{character.name} has reached the limit of {EVENTS_PER_CHARACTER:,} events; "
            "store their sheet as a new character",
            code="history_full",
        )
    numbered = [replace(event, seq=seq) for seq, event in enumerate(happened, character.version + 1)]
    for event in numbered:
        character = evolve(character, event)
    sheet = character.unhurt
    skills = {*sheet.skills, *character.damage} - sheet.attributes.keys()
    if max(map(len, (sheet.attributes, skills, sheet.qualities, sheet.powers))) > limits.TRAITS_PER_SHEET:
        raise Invalid(
            f"a sheet holds at most {limits.TRAITS_PER_SHEET} traits of each kind, and this would give "
            f"{character.name} more; use those that are there",
            code="sheet_full",
        )
    return numbered, character


def _outcome(
    character: Character, world: World, command: CharacterCommand, secret: str
) -> list[CharacterEvent]:
    if rules_of(character).has_stat_blocks:
        return [d20.outcome(character, command, secret)]
    refuse_foreign(command, character.ruleset, "", d20=_OF_D20.get(type(command), ()))
    if isinstance(command, commands.Growth) and not command.new_trait:
        refuse_new_trait(character, world, command.trait)
    match command:
        case commands.Hurt():
            return [wounds.hurt(character, world, command)]
        case commands.Heal():
            return [wounds.heal(character, command)]
        case commands.Rest():
            return [wounds.rest(character, world, command)]
        case commands.UsePower():
            return [wounds.use_power(character, world, command)]
        case commands.MakeCheck():
            if not command.new_trait:
                refuse_new_trait(character, world, command.skill, "skill")
            return [wounds.make_check(character, world, command, secret)]
        case commands.PetitionGrowth():
            return [_petition(character, world, command)]
        case commands.RuleOnGrowth():
            return _rule(character, world, command)
        case commands.Award():
            return [grow(character, world, command.trait, command.points, command.power)]
        case commands.Amend():
            return [amend(character, world, command)]
        case commands.Visit() | commands.TakeBack():
            raise AssertionError("this is decided before the character catches up with their world")


def _undo(character: Character, earlier: Character | None) -> events.CharacterUndone:
    if not character.undo_to:
        raise WrongMoment(
            f"{character.name} is as they were made, so there is nothing to take back", field="type"
        )
    if earlier is None or earlier.version != character.undo_to:
        raise ValueError(f"undo needs the character at version {character.undo_to}")
    position = {field: getattr(earlier, field) for field in events.CharacterPosition.__struct_fields__}
    return events.CharacterUndone(seq=0, to=earlier.version, restored=events.CharacterPosition(**position))


def _enter(character: Character, there: WorldCopy) -> events.WorldEntered:
    world = resolve_world(there.world, character.ruleset)
    sheet_in(character, world)  # Refuses a world in which the sheet cannot be read.
    gained, groups = newly_met(character, world)
    return events.WorldEntered(seq=0, world=there, gained=gained, groups=groups)


def _petition(
    character: Character, world: World, command: commands.PetitionGrowth
) -> events.GrowthPetitioned:
    trait = grow(character, world, command.trait, command.points, command.power).trait
    if names.find(trait, (petition.trait for petition in character.petitions)):
        raise WrongMoment(f"a petition to raise {trait} is open; rule on that first", field="trait")
    if len(character.petitions) >= OPEN_PETITIONS:
        raise WrongMoment(f"{OPEN_PETITIONS} petitions are open, which is the limit; rule on one first")
    petition = GrowthPetition(
        trait=trait, points=command.points, power=command.power, argument=command.argument
    )
    return events.GrowthPetitioned(seq=0, petition=petition)


def _rule(character: Character, world: World, command: commands.RuleOnGrowth) -> list[CharacterEvent]:
    petitions = {petition.trait: petition for petition in character.petitions}
    if not petitions:
        raise WrongMoment(f"{character.name} has no open petition; send one, or raise a trait by `award`")
    if command.trait is None and len(petitions) > 1:
        raise Invalid(f"several petitions are open; name one of {names.listing(petitions)}", field="trait")
    named = command.trait or next(iter(petitions))
    trait = names.find(short_name(named), petitions) or names.choose(
        named, petitions, "the trait of an open petition", "trait"
    )
    ruled = events.GrowthRuled(seq=0, trait=trait, granted=command.granted)
    if not command.granted:
        return [ruled]
    # The power may have been awarded since, and then has its terms already.
    terms = None if names.find(trait, character.unhurt.powers) else petitions[trait].power
    return [ruled, grow(character, world, trait, petitions[trait].points, terms)]
