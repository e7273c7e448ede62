"""A skill that someone names for a roll to no avail, which is legal and often a slip."""

from upperhand.rules import names
from upperhand.rules.play import seats, usable
from upperhand.schemas.play.events import Petitioned, Ruled
from upperhand.schemas.play.position import Contest, OpenPetition


def untrained(contest: Contest, seat: int, skill: str) -> str | None:
    """It speaks only of their own sheet, so their player may read it."""
    sheet = contest.sheets[seat]
    own = [*sheet.skills, *sheet.qualities, *sheet.powers, *sheet.attributes]
    if names.find(usable.rolled_as(contest, seat, skill), own):
        return None
    near = names.nearest(skill, own)
    hint = f" Did you mean {near}?" if near else ""
    return f"{skill} is not on the sheet of {seats.label(contest, seat)}, so it gives no bonus.{hint}"


def doubt_about(contest: Contest, petition: OpenPetition) -> str | None:
    seat = contest.seats[petition.actor]
    doubts = untrained(contest, seat, petition.skill), idle_grant(contest, petition)
    return " ".join(filter(None, doubts)) or None


def idle_grant(contest: Contest, petition: OpenPetition | Petitioned | Ruled) -> str | None:
    """A skill in place of the default one changes nothing for someone whose rolls all have their own."""
    sheet = contest.sheets[contest.seats[petition.actor]]
    is_standing = petition.scope == "contest" and not petition.reputation
    has_own = sheet.attacks and all(each.skill for each in sheet.attacks)
    if not (is_standing and has_own and contest.setup.stakes == "damage"):
        return None
    reach = (
        "no roll but an improvised attack" if sheet.defense else "no attack on the sheet, only the defence"
    )
    return (
        f"{petition.skill} replaces the default skill, and {sheet.name} has skills of their own, "
        f"so it changes {reach}. To have it rolled, petition with scope next_roll."
    )
