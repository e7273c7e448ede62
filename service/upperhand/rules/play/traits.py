"""A contestant's traits in play: what they start at, and how damage runs through them."""

from collections.abc import Iterable, Mapping

from upperhand.rules import implied
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import untrained_bonus
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.setups import Contestant, ResolvedContestant
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World


def starting_traits(world: World, sheet: Sheet) -> dict[str, int]:
    """Attributes and skills; in `cards`, the room left on each wound track."""
    return rules_of(world).starting_traits(sheet)


def vitals(world: World) -> list[str]:
    return rules_of(world).vitals(world)


def is_down(world: World, traits: Mapping[str, int]) -> bool:
    return 0 in [traits[vital] for vital in vitals(world)]


def starts_out(world: World, sheet: Sheet) -> bool:
    return is_down(world, starting_traits(world, sheet))


def value_of(world: World, traits: Mapping[str, int], trait: str) -> int:
    return traits[trait] if trait in traits else untrained_bonus(world, trait)


def damage_path(world: World, trait: str) -> tuple[str, ...]:
    return rules_of(world).damage_path(world, trait)


def losses(world: World, traits: Mapping[str, int], trait: str, points: int) -> dict[str, int]:
    """The points really lost, by trait, when `points` of damage land on `trait`."""
    lost = {}
    for each in damage_path(world, trait):
        if (taken := min(points, value_of(world, traits, each))) > 0:
            lost[each] = taken
            points -= taken
    return lost


def after_losses(world: World, traits: Mapping[str, int], lost: Mapping[str, int]) -> dict[str, int]:
    left = dict(traits)
    for trait, points in lost.items():
        left[trait] = value_of(world, traits, trait) - points
    return left


def entering_traits(world: World, sheets: Iterable[ResolvedContestant]) -> dict[str, dict[str, int]]:
    """The starting traits that an event must spell out, by id."""
    started = ((sheet, starting_traits(world, sheet)) for sheet in sheets)
    return {sheet.id: traits for sheet, traits in started if traits != implied.traits(world, sheet)}


def fatigue_healed(healed: Mapping[str, int], fatigue: Mapping[str, int]) -> dict[str, int]:
    """Points come back to fatigue before damage."""
    return {trait: part for trait, points in healed.items() if (part := min(points, fatigue.get(trait, 0)))}


def unhurt_value(world: World, sheet: Contestant, trait: str) -> int:
    """How far healing can bring a trait."""
    if trait in sheet.unhurt:
        return sheet.unhurt[trait]
    if trait in sheet.attributes:
        return sheet.attributes[trait]
    return value_of(world, rules_of(world).unhurt_traits(sheet), trait)


def left_and_unhurt(contest: Contest, seat: int) -> tuple[int, int]:
    vital = contest.setup.harms
    return contest.fighters[seat].traits[vital], unhurt_value(
        contest.setup.world, contest.sheets[seat], vital
    )


def can_be_revived(contest: Contest, seat: int) -> bool:
    """Down with nothing left of the vital, and for no other cause."""
    fighter, setup = contest.fighters[seat], contest.setup
    return (
        fighter.out == "down"
        and fighter.chips != 0
        and [each for each in vitals(setup.world) if not fighter.traits[each]] == [setup.harms]
    )
