"""Who pays for effort, and how much they can. `tax` is what the same roll costs besides, by attribute."""

from collections.abc import Mapping
from functools import lru_cache

from upperhand.rules.arithmetic import NO_CAP, affordable_effort
from upperhand.rules.setup.attributes import choose_attribute
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import Contest

# Every state asks again, for each attribute and each move.
_affordable_lately = lru_cache(maxsize=1024)(affordable_effort)


def richest_payer(contest: Contest, seat: int, tax: Mapping[str, int]) -> str:
    """The one of the tactics' `effort_from` with most left; the first, on a tie."""
    return max(contest.sheets[seat].tactics.effort_from, key=lambda name: _left(contest, seat, name, tax))


def by_tactics(contest: Contest, seat: int, payer: str, tax: Mapping[str, int]) -> int:
    """The most that automatic play spends on one roll."""
    tactics = contest.sheets[seat].tactics
    return affordable_effort(tactics.effort or 0, _left(contest, seat, payer, tax), tactics.reserve or 1)


def on_offer(contest: Contest, seat: int, usual: str, tax: Mapping[str, int]) -> dict[str, int]:
    """The most that each attribute may pay, within the terms."""
    setup = contest.setup
    sheet = contest.sheets[seat]
    is_bound = setup.effort_from in ("endurance", "ruling")
    payers = (usual, *sheet.tactics.effort_from) if is_bound else sheet.attributes
    most = NO_CAP if setup.max_effort is None else setup.max_effort
    traits = contest.fighters[seat].traits
    return {name: _affordable_lately(most, traits[name] - tax.get(name, 0), 1) for name in payers}


def checked_payer(
    contest: Contest,
    seat: int,
    named: str | None,
    usual: str,
    points: int,
    tax: Mapping[str, int],
    field: str,
) -> str:
    """The attribute that a command names, or the usual one, if it may pay so many points."""
    setup = contest.setup
    payer = choose_attribute(setup.world, named, "effort_from") if named else usual
    if payer != usual and setup.effort_from == "endurance":
        raise Invalid(f"the terms let only {usual} pay for this; leave it out", field="effort_from")
    if setup.max_effort is not None and points > setup.max_effort:
        raise Invalid(
            f"the terms allow {setup.max_effort} effort on one roll; spend at most that", field=field
        )
    most = affordable_effort(NO_CAP, _left(contest, seat, payer, tax), 1)
    if points > most:
        raise Invalid(f"effort never takes {payer} below 1; spend at most {most}", field=field)
    return payer


def _left(contest: Contest, seat: int, attribute: str, tax: Mapping[str, int]) -> int:
    return contest.fighters[seat].traits[attribute] - tax.get(attribute, 0)
