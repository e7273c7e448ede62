"""What an ended contest leaves on a stored character. It is added to them as they stand by then."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.campaign import healing, pools
from upperhand.rules.campaign.d20.commands import carried_back
from upperhand.rules.campaign.decide import Decision, record
from upperhand.rules.campaign.evolve import added, evolve
from upperhand.rules.campaign.renaming import renamed_moves, renamed_pools, respelled
from upperhand.rules.campaign.travel import daily_moves, in_own_names, newly_met, own_name, sheet_in
from upperhand.rules.campaign.wounds import landed
from upperhand.rules.play.seats import seat_of
from upperhand.rules.play.traits import after_losses, starting_traits, value_of
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import powers_of
from upperhand.schemas.campaign.character_events import ContestCarriedBack
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.worlds import World


def seats_to_carry(contest: Contest, chosen: Sequence[str] | None) -> dict[str, list[int]]:
    """The seats of each stored character: all of them, or those of the `chosen` contestants."""
    if contest.outcome is None:
        raise WrongMoment("the contest is still active; play it out, or send `end`, and then carry it back")
    seats: dict[str, list[int]] = {}
    if chosen is None:
        for seat, sheet in enumerate(contest.sheets):
            if sheet.character:
                seats.setdefault(sheet.character, []).append(seat)
        return seats
    for index, name in enumerate(chosen):
        field = f"contestants[{index}]"
        seat = seat_of(contest, name, field)
        character = contest.sheets[seat].character
        if character is None:
            raise Invalid(f"{name!r} is not a stored character; leave them out", field=field)
        if seats.setdefault(character, [seat]) != [seat]:
            raise Invalid(f"{name!r} is a second copy of one character; choose one copy", field=field)
    return seats


def carry_back(character: Character, contest: Contest, seat: int, contest_id: str) -> Decision:
    """Fatigue still leaves 1 and damage still overflows, which matters if they were hurt meanwhile."""
    world, fighter = contest.setup.world, contest.fighters[seat]
    if world.ruleset != character.ruleset:
        raise Invalid(
            f"{character.name} is a {character.ruleset} character; leave them out", field="contestants"
        )
    if rules_of(world).has_stat_blocks:
        return record(character, [carried_back(character, contest, seat, contest_id)])
    gained, groups = newly_met(character, world)
    old_damage, old_fatigue = healing.as_changes(character, in_own_names(character, _mended(contest, seat)))
    event = ContestCarriedBack(
        seq=0,
        contest=contest_id,
        contest_name=contest.setup.name,
        gained=gained,
        groups=groups,
        damage=old_damage,
        fatigue=old_fatigue,
    )
    mended = evolve(character, event)
    traits = starting_traits(world, sheet_in(mended, world))
    fatigue = {
        trait: paid
        for trait, points in fighter.fatigue.items()
        if (paid := min(points, value_of(world, traits, trait) - 1)) > 0
    }
    damage = landed(world, after_losses(world, traits, fatigue), _respelled(world, fighter.damage, traits))
    event = replace(
        event,
        damage=added(old_damage, in_own_names(mended, damage)),
        fatigue=added(old_fatigue, in_own_names(mended, fatigue)),
        spent=_uses_spent(character, contest, seat),
        moves_spent=_moves_spent(character, contest, seat),
        pools_spent=_pools_spent(character, contest, seat),
    )
    return record(character, [event])


def _mended(contest: Contest, seat: int) -> dict[str, int]:
    """Points that the character had lost before the contest, and that were healed in it."""
    world, fighter = contest.setup.world, contest.fighters[seat]
    lost = added(fighter.damage, fighter.fatigue)
    start = starting_traits(world, contest.sheets[seat])
    gains = {trait: fighter.traits[trait] + lost.get(trait, 0) - value for trait, value in start.items()}
    return {trait: points for trait, points in gains.items() if points > 0}


def _respelled(world: World, points: Mapping[str, int], traits: Mapping[str, int]) -> dict[str, int]:
    """A contest spells a skill as the first sheet to name it does."""
    return {names.find(trait, (*traits, *world.skills)) or trait: count for trait, count in points.items()}


def _uses_spent(character: Character, contest: Contest, seat: int) -> dict[str, int]:
    spent = {}
    for name, power in powers_of(contest.sheets[seat]).items():
        own = own_name(character, name)
        left = (power.uses or 0) - character.spent.get(own, 0)
        drawn = min(contest.fighters[seat].powers_drawn.get(name, 0), left)
        if drawn > 0 and own in character.unhurt.powers:
            spent[own] = drawn
    return spent


def _pools_spent(character: Character, contest: Contest, seat: int) -> dict[str, int]:
    """A pool may have gained more than it gave."""
    entered, left, spent = pools.lasting(contest.sheets[seat]), contest.fighters[seat].pools, {}
    then = {now: was for was, now in renamed_pools(contest.sheets[seat], character.unhurt).items()}
    for name, pool in pools.lasting(character.unhurt).items():
        if own := names.find(then.get(name, name), entered):
            used, gone = (
                entered[own].size - entered[own].spent - left[own],
                character.pools_spent.get(name, 0),
            )
            spent[name] = max(-gone, min(used, pool.size - gone))
    return added(spent, {})


def _moves_spent(character: Character, contest: Contest, seat: int) -> dict[str, int]:
    renamed = renamed_moves(contest.sheets[seat], character.unhurt)
    used, spent = respelled(contest.fighters[seat].attacks_rolled, renamed), {}
    for move in daily_moves(character.unhurt):
        left = (move.uses or 0) - character.moves_spent.get(move.name, 0)
        if (count := min(used.get(names.find(move.name, used) or "", 0), left)) > 0:
            spent[move.name] = count
    return spent
