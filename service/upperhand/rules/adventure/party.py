"""What a hero carries from scene to scene, and what a rest gives back."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from upperhand.rules.abilities.survey import pools_of
from upperhand.rules.arithmetic import healing_of, rest_share
from upperhand.rules.campaign.healing import ENDURANCE_PER_POINT_A_DAY, QUALITY_PER_WOUND_A_DAY
from upperhand.rules.d20 import between
from upperhand.rules.d20.words import HP
from upperhand.rules.luck import cards
from upperhand.rules.play.traits import starting_traits, unhurt_value
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import controlling_attribute
from upperhand.rules.setup.qualities import powers_of, quality_level, track_size
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.adventures import AnyRest, SceneRest
from upperhand.schemas.setup.setups import ResolvedContestant
from upperhand.schemas.setup.sheets import Move
from upperhand.schemas.setup.worlds import World

AnyMove = TypeVar("AnyMove", bound=Move)


class Carried(NamedTuple):
    """A hero's traits as they stand, and the daily uses that are gone, by move and by power.

    `pools` has the points that are gone from each pool that outlasts a contest. In `d20` all is in
    `standing`, and `traits` repeats the hit points.
    """

    traits: dict[str, int]
    moves: dict[str, int]
    powers: dict[str, int]
    pools: dict[str, int]
    standing: between.Standing | None = None


def _carrying(standing: between.Standing) -> Carried:
    return Carried({HP: standing.hp}, {}, {}, {}, standing)


def unhurt(world: World, sheet: ResolvedContestant) -> Carried:
    carried = setting_out(world, sheet)
    if carried.standing:
        return _carrying(between.whole(sheet))
    return carried._replace(traits={name: unhurt_value(world, sheet, name) for name in carried.traits})


def going_on(carried: Carried) -> Carried:
    """On the way to another scene."""
    return _carrying(between.woken(carried.standing)) if carried.standing else carried


def setting_out(world: World, sheet: ResolvedContestant) -> Carried:
    if rules_of(world).has_stat_blocks:
        return _carrying(between.as_written(sheet))
    return Carried(
        starting_traits(world, sheet),
        {move.name: move.spent for move in (*sheet.attacks, *sheet.aids) if move.per == "day"},
        {name: power.spent for name, power in powers_of(sheet).items() if power.uses is not None},
        {name: pool.spent for name, pool in pools_of(sheet).items() if pool.per != "contest"},
    )


def after_contest(contest: Contest, seat: int, before: Carried) -> Carried:
    sheet, fighter = contest.sheets[seat], contest.fighters[seat]
    if before.standing:
        return _carrying(between.after_fight(contest, seat, before.standing))
    return Carried(
        fighter.traits,
        {name: spent + fighter.attacks_rolled.get(name, 0) for name, spent in before.moves.items()},
        {name: spent + fighter.powers_drawn.get(name, 0) for name, spent in before.powers.items()},
        {name: pools_of(sheet)[name].size - fighter.pools[name] for name in before.pools},
    )


def after_rest(world: World, sheet: ResolvedContestant, before: Carried, rest: AnyRest) -> Carried:
    if before.standing:
        return _carrying(between.after_rest(sheet, before.standing, rest))
    assert isinstance(rest, SceneRest)
    traits = dict(before.traits)
    for points, in_order in recoveries(world, sheet, rest, traits):
        for trait in in_order:
            healed = healing_of(points, traits[trait], unhurt_value(world, sheet, trait))
            traits[trait] += healed
            points -= healed
    pools = before.pools | dict.fromkeys(refilled(sheet, rest), 0)
    if rest.days is None:
        return before._replace(traits=traits, pools=pools)
    return Carried(traits, dict.fromkeys(before.moves, 0), dict.fromkeys(before.powers, 0), pools)


def pool_label(sheet: ResolvedContestant, name: str) -> str:
    """Among the daily uses, where a move or a power may have the same name."""
    taken = (*sheet.powers, *(move.name for move in (*sheet.attacks, *sheet.aids) if move.per == "day"))
    return f"{name} (pool)" if name in taken else name


def pools_left(sheet: ResolvedContestant, carried: Carried) -> dict[str, int]:
    return {
        pool_label(sheet, name): pools_of(sheet)[name].size - gone for name, gone in carried.pools.items()
    }


def refilled(sheet: ResolvedContestant, rest: SceneRest) -> list[str]:
    return [
        name
        for name, pool in pools_of(sheet).items()
        if pool.per == "rest" or (pool.per == "day" and rest.days)
    ]


def recoveries(
    world: World, sheet: ResolvedContestant, rest: SceneRest, traits: Iterable[str]
) -> Iterator[tuple[int, list[str]]]:
    """For each group or track: the points that come back, and those of `traits` that take them, in order."""

    def points(unhurt: int, per_day: int) -> int:
        return rest_share(unhurt, rest.percent) if rest.percent else (rest.days or 0) * max(1, per_day)

    if rules_of(world).has_qualities:
        for track, quality in cards.TRACK_QUALITIES.items():
            yield (
                points(track_size(sheet, track), quality_level(sheet, quality) // QUALITY_PER_WOUND_A_DAY),
                [track],
            )
        return
    known = set(traits)
    for group in world.groups.values():
        skills = (
            name
            for name in known - sheet.attributes.keys()
            if controlling_attribute(world, name) in group.attributes
        )
        in_order = dict.fromkeys((group.endurance, *group.attributes, *sorted(skills)))
        unhurt = unhurt_value(world, sheet, group.endurance)
        yield (
            points(unhurt, unhurt // ENDURANCE_PER_POINT_A_DAY),
            [name for name in in_order if name in known],
        )


def entering(world: World, sheet: ResolvedContestant, carried: Carried) -> ResolvedContestant:
    """`sheet` is the hero in a scene's set-up, as they set out."""
    if carried.standing:
        return between.entering(sheet, carried.standing)

    def spent(move: AnyMove) -> AnyMove:
        return replace(move, spent=carried.moves.get(move.name, move.spent))

    entered = replace(sheet, attacks=tuple(map(spent, sheet.attacks)), aids=tuple(map(spent, sheet.aids)))
    if carried.pools:
        pools = {
            name: replace(pool, spent=carried.pools.get(name, pool.spent))
            for name, pool in pools_of(sheet).items()
        }
        entered = replace(entered, pools=dict(pools))
    lost = {
        trait: full
        for trait, now in carried.traits.items()
        if now < (full := unhurt_value(world, sheet, trait))
    }
    if rules_of(world).has_qualities:
        return replace(
            entered,
            wounds={track: size - carried.traits[track] for track, size in lost.items()},
            powers={
                name: replace(power, spent=carried.powers.get(name, power.spent))
                for name, power in powers_of(sheet).items()
            },
        )
    return replace(
        entered,
        attributes={name: carried.traits[name] for name in sheet.attributes},
        skills={name: value for name, value in carried.traits.items() if name not in sheet.attributes},
        unhurt=lost,
    )
