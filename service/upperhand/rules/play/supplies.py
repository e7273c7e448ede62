"""What the GM sets by decree of a contestant's pools, uses and death saves."""

from typing import Any

from upperhand.rules import names
from upperhand.rules.abilities.rows import listed
from upperhand.rules.abilities.survey import TEMPORARY, pools_of
from upperhand.rules.d20.words import SHARED
from upperhand.rules.play import seats
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import Adjust
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import Contest

FIELDS = ("pools", "uses", "death_saves")


def decreed(contest: Contest, seat: int, command: Adjust, is_out: bool) -> dict[str, Any]:
    """The fields of the event. `is_out` is how the rest of the command leaves them."""
    sheet, is_d20 = contest.sheets[seat], rules_of(contest.setup).has_stat_blocks
    sizes: dict[str, int | None] = {name: pool.size for name, pool in pools_of(sheet).items()}
    temporary = TEMPORARY if is_d20 else names.find(TEMPORARY, contest.fighters[seat].pools)
    if temporary:
        sizes[temporary] = None
    limited = {
        move.name: (1 if move.uses is None else move.uses) - move.spent
        for move in (*sheet.attacks, *sheet.aids)
        if move.uses is not None or (is_d20 and move.recharge)
    }
    uses = _within(command.uses, {**limited}, "a limited move of theirs", "uses")
    # Moves that share a recharge are spent and restored together.
    shared = [
        move.name for move in (*sheet.attacks, *sheet.aids) if move.recharge and SHARED in listed(move.tags)
    ]
    for name in [each for each in shared if each in uses][:1]:
        uses |= dict.fromkeys(shared, uses[name])
    if command.death_saves and not (is_d20 and sheet.hero and is_out and not sheet.dead):
        raise Invalid(
            f"{seats.label(contest, seat)} is not a d20 hero who has fallen; leave this out",
            field="death_saves",
        )
    return {
        "pools": _within(command.pools, sizes, "a pool of theirs", "pools"),
        "uses": uses,
        "used": {name: limited[name] - left for name, left in uses.items()},
        "death_saves": command.death_saves,
    }


def _within(given: dict[str, int], most: dict[str, int | None], what: str, field: str) -> dict[str, int]:
    left = {}
    for written, points in given.items():
        name = names.choose(written, most, what, f"{field}.{written}")
        if (cap := most[name]) is not None and points > cap:
            raise Invalid(f"{name} has room for {cap}; give at most that", field=f"{field}.{written}")
        left[name] = points
    return left
