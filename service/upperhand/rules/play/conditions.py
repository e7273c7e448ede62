"""Conditions: what they add up to, and when they run out."""

from collections.abc import Iterable, Iterator

from upperhand.rules import names
from upperhand.schemas.play.position import Contest, ContestantPosition, HeldCondition, Impact
from upperhand.schemas.setup.sheets import Condition


def landing_in(round_: int, condition: Condition) -> HeldCondition:
    return HeldCondition(
        name=condition.name,
        until=None if condition.rounds is None else round_ + condition.rounds,
        modifier=condition.modifier,
        armor=condition.armor,
        damage=condition.damage,
        heals=condition.heals,
        stuns=condition.stuns,
    )


def among(held: Iterable[HeldCondition], name: str) -> HeldCondition | None:
    wanted = names.loose(name)
    for each in held:
        if each.name == name or names.loose(each.name) == wanted:
            return each
    return None


def having(contest: Contest, seats: Iterable[int], name: str) -> list[int]:
    wanted, fighters = names.loose(name), contest.fighters
    return [seat for seat in seats for each in fighters[seat].conditions if names.loose(each.name) == wanted]


def modifier_of(fighter: ContestantPosition) -> int:
    return sum(each.modifier for each in fighter.conditions)


def armor_of(contest: Contest, seat: int) -> int:
    return max(
        0, contest.sheets[seat].armor + sum([each.armor for each in contest.fighters[seat].conditions])
    )


def is_stunned(fighter: ContestantPosition) -> bool:
    return bool(fighter.conditions) and any(each.stuns for each in fighter.conditions)


def ongoing(contest: Contest) -> Iterator[Impact]:
    """The damage or healing of each contestant's conditions in this round, netted."""
    for sheet, fighter in zip(contest.sheets, contest.fighters, strict=True):
        if (
            fighter.conditions
            and fighter.stands
            and (net := sum(c.damage - c.heals for c in fighter.conditions))
        ):
            yield Impact(
                kind="ongoing_damage" if net > 0 else "ongoing_healing",
                by=sheet.id,
                to=sheet.id,
                points=abs(net),
                trait=contest.setup.harms,
            )


def expiring(contest: Contest) -> dict[str, tuple[str, ...]]:
    """The names of those that run out with this round, by id."""
    return {
        sheet.id: over
        for sheet, fighter in zip(contest.sheets, contest.fighters, strict=True)
        if fighter.conditions
        and (
            over := tuple(
                c.name for c in fighter.conditions if c.until is not None and c.until <= contest.round
            )
        )
    }
