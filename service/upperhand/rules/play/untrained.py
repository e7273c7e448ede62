"""A skill that someone names for a roll and does not have, which is legal and often a slip."""

from upperhand.rules import names
from upperhand.rules.play import seats, usable
from upperhand.schemas.play.position import Contest


def untrained(contest: Contest, seat: int, skill: str) -> str | None:
    """It speaks only of their own sheet, so their player may read it."""
    sheet = contest.sheets[seat]
    own = [*sheet.skills, *sheet.qualities, *sheet.powers, *sheet.attributes]
    if names.find(usable.rolled_as(contest, seat, skill), own):
        return None
    near = names.nearest(skill, own)
    hint = f" Did you mean {near}?" if near else ""
    return f"{skill} is not on the sheet of {seats.label(contest, seat)}, so it gives no bonus.{hint}"
