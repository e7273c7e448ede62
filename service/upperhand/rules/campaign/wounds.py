"""The commands that hurt, tire and heal a stored character. `world` is the resolved one they are in."""

from collections.abc import Iterable, Mapping

from upperhand.rules import names
from upperhand.rules.campaign import healing, pools
from upperhand.rules.campaign.aptitude import cost_of_drawing
from upperhand.rules.campaign.checks import attempt_check
from upperhand.rules.campaign.evolve import added
from upperhand.rules.campaign.travel import daily_moves, in_own_names, sheet_in, uses_in_own_names
from upperhand.rules.play.traits import after_losses, losses, starting_traits
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import short_name
from upperhand.schemas.campaign import character_events as events
from upperhand.schemas.campaign.character_commands import Heal, Hurt, MakeCheck, Rest, UsePower
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.worlds import World


def hurt(character: Character, world: World, command: Hurt) -> events.CharacterHurt:
    if not command.damage and not command.fatigue:
        raise Invalid("nothing is named; give points by trait, here or under fatigue", field="damage")
    traits = starting_traits(world, sheet_in(character, world))

    def tiring(name: str, field: str) -> str:
        return rules_of(world).choose_tiring(world, name, field)

    fatigue = names.respell(command.fatigue, tiring, "fatigue")
    for trait, points in fatigue.items():
        if points >= traits[trait]:
            raise Invalid(
                f"{trait} has {traits[trait]} left, and fatigue always leaves 1; give less, or use damage",
                field=f"fatigue.{trait}",
            )
    known = dict.fromkeys([*traits, *world.skills])
    damage = names.respell(command.damage, lambda name, at: _choose(name, known, "a trait", at), "damage")
    lost = landed(world, after_losses(world, traits, fatigue), damage)
    return events.CharacterHurt(
        seq=0, damage=in_own_names(character, lost), fatigue=in_own_names(character, fatigue)
    )


def landed(world: World, traits: Mapping[str, int], damage: Mapping[str, int]) -> dict[str, int]:
    """The points really lost when all this damage lands, overflow included."""
    lost: dict[str, int] = {}
    for trait, points in damage.items():
        lost = added(lost, losses(world, after_losses(world, traits, lost), trait, points))
    return lost


def heal(character: Character, command: Heal) -> events.CharacterHealed:
    if command.all == bool(command.points or command.uses):
        raise Invalid("give `points` by trait and `uses` by power, or else `all: true`", field="points")
    sheet = character.unhurt
    traits = rules_of(character).unhurt_traits(sheet)
    known = dict.fromkeys([*traits, *character.damage])
    points = names.respell(command.points, lambda name, at: _choose(name, known, "a trait", at), "points")
    daily = [*sheet.powers, *(move.name for move in daily_moves(sheet)), *pools.lasting(sheet)]
    uses = names.respell(
        command.uses, lambda name, at: _choose(name, daily, "a power or daily move, or a pool", at), "uses"
    )

    def restored(spent: Mapping[str, int]) -> dict[str, int]:
        given = {
            name: count if command.all else uses.get(names.find(name, uses) or "", 0)
            for name, count in spent.items()
        }
        return {name: -min(count, spent[name]) for name, count in given.items() if count}

    if command.all:
        points = added(character.damage, character.fatigue)
    damage, fatigue = healing.as_changes(character, points)
    return events.CharacterHealed(
        seq=0,
        damage=damage,
        fatigue=fatigue,
        spent=restored(character.spent),
        moves_spent=restored(character.moves_spent),
        pools_spent=restored(character.pools_spent),
    )


def rest(character: Character, world: World, command: Rest) -> events.CharacterRested:
    days, percent = command.days or 0, command.percent
    if days and percent:
        raise Invalid("a rest is of days or of a percent; give one of them", field="percent")
    damage, fatigue = healing.as_changes(character, healing.healed_by_rest(character, world, days, percent))
    spent, moves_spent = (
        {name: -count for name, count in each.items() if days}
        for each in (character.spent, character.moves_spent)
    )
    return events.CharacterRested(
        seq=0,
        days=days,
        percent=percent,
        damage=damage,
        fatigue=fatigue,
        spent=spent,
        moves_spent=moves_spent,
        pools_spent={
            name: -points
            for name, points in character.pools_spent.items()
            if days or pools.lasting(character.unhurt)[name].per == "rest"
        },
    )


def use_power(character: Character, world: World, command: UsePower) -> events.PowerUsed:
    sheet = sheet_in(character, world)
    power = _choose(command.power, sheet.powers, "a power", "power")
    fatigue, spent = cost_of_drawing(world, sheet, power, "power")
    return events.PowerUsed(seq=0, power=power, fatigue=fatigue, spent=uses_in_own_names(character, spent))


def make_check(character: Character, world: World, command: MakeCheck, secret: str) -> events.CheckMade:
    result = attempt_check(world, sheet_in(character, world), command, secret)
    return events.CheckMade(
        seq=0,
        check=result,
        damage=result.damage,
        fatigue=in_own_names(character, result.fatigue),
        spent=uses_in_own_names(character, result.spent),
    )


def _choose(name: str, known: Iterable[str], what: str, field: str) -> str:
    choices = list(known)
    found = names.find(name, choices) or names.find(short_name(name), choices)
    if found is None:
        raise names.unknown(name, choices, f"{what} of this character", field)
    return found
