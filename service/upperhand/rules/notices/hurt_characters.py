"""Stored characters who come to a contest hurt or with uses spent, which the set-up does not show."""

from collections.abc import Iterator, Sequence

from upperhand.rules import names
from upperhand.rules.abilities.survey import pools_of
from upperhand.rules.d20.words import HIT_DICE
from upperhand.rules.notices.cast import Member
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import powers_of
from upperhand.schemas.setup.reviews import Notice


def entering_hurt(cast: Sequence[Member]) -> Iterator[Notice]:
    """One notice a side."""
    hurt: dict[int, list[tuple[Member, str]]] = {}
    for member in cast:
        if member.sheet.character and (state := _state(member)):
            hurt.setdefault(member.side, []).append((member, state))
    for found in hurt.values():
        text = (
            f"Not at full health: {names.listing(state for _, state in found)}. "
            "Stored characters enter as they now stand; for fresh ones, rest or heal them first."
        )
        yield found[0][0].notice("enters_hurt", ("character",), text)


def _state(member: Member) -> str | None:
    rules, sheet = rules_of(member.setup), member.sheet
    left, full = rules.starting_traits(sheet), rules.unhurt_traits(sheet) | sheet.unhurt
    lowered = [trait for trait in full if left.get(trait, 0) < full[trait]]
    vitals = [trait for trait in rules.vitals(member.setup.world) if trait in lowered]
    if any(left[trait] <= 0 for trait in vitals):
        return f"{member.name} starts {'dead' if sheet.dead else 'down'}"
    states = [f"{trait} {left.get(trait, 0)} of {full[trait]}" for trait in (vitals or lowered)[:2]]
    daily = {move.name: move for _, move in member.moves()} | powers_of(sheet)
    states += [
        f"{pool.size - pool.spent} of {pool.size} in {name}"
        for name, pool in pools_of(sheet).items()
        if pool.spent and name != HIT_DICE
    ][:2]
    states += [
        f"{max(0, each.uses - each.spent)} of {each.uses} uses of {name}"
        for name, each in daily.items()
        if each.uses and each.spent
    ][:2]
    return f"{member.name} starts with {' and '.join(states)}" if states else None
