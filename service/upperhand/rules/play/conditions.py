"""Conditions: what they add up to, and when they run out."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.plain import sums_of
from upperhand.rules.arithmetic import turn_round
from upperhand.schemas.play.position import Contest, ContestantPosition, HeldCondition, Impact, Turning
from upperhand.schemas.setup.sheets import Condition


def given(contest: Contest, condition: Condition, by: int, to: int, *, waits: bool) -> HeldCondition:
    """As it lands now, or if it `waits`, when this round's turns are over."""
    if condition.ends is None:
        return landing_in(contest.round, condition)
    timer, turning = to if condition.ends.startswith("own") else by, contest.turning or Turning()
    has_passed = (
        waits or timer in turning.ended or (condition.ends.endswith("start") and timer in turning.open)
    )
    held = landing_in(contest.round, condition, has_passed=has_passed)
    return replace(held, source=contest.sheets[by].id)


def landing_in(round_: int, condition: Condition, *, has_passed: bool = True) -> HeldCondition:
    """`has_passed` is said of the moment, in that round, at which it `ends`."""
    until = None if condition.rounds is None else round_ + condition.rounds
    return HeldCondition(
        name=condition.name,
        until=turn_round(round_, has_passed, condition.rounds or 1) if condition.ends else until,
        modifier=condition.modifier,
        armor=condition.armor,
        damage=condition.damage,
        heals=condition.heals,
        stuns=condition.stuns,
        ends=condition.ends,
        abilities=condition.abilities,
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
    return sums_of(fighter.conditions).modifier


def armor_of(contest: Contest, seat: int) -> int:
    return max(0, contest.sheets[seat].armor + sums_of(contest.fighters[seat].conditions).armor)


def is_stunned(fighter: ContestantPosition) -> bool:
    return bool(fighter.conditions) and sums_of(fighter.conditions).stuns > 0


def ongoing(contest: Contest) -> Iterator[Impact]:
    """The damage or healing of each contestant's conditions in this round, netted."""
    for sheet, fighter in zip(contest.sheets, contest.fighters, strict=True):
        if fighter.conditions and fighter.stands and (net := sums_of(fighter.conditions).drain):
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
                c.name
                for c in fighter.conditions
                if c.until is not None and c.until <= contest.round and not c.ends
            )
        )
    }
