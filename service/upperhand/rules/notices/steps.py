"""What a step of a live contest did that is legal but probably not meant."""

from upperhand.rules import names
from upperhand.rules.notices.plans import ARMOR_CLASS
from upperhand.rules.play.game_master import ruling_warnings
from upperhand.rules.play.untrained import untrained
from upperhand.schemas.commands import Act, React
from upperhand.schemas.events import Acted, Event, Joined, Reacted, Ruled
from upperhand.schemas.position import Contest


def step_warnings(contest: Contest, first: Event) -> list[str]:
    """`contest` is as the step left it, and `first` the event of its command."""
    if isinstance(first, Ruled):
        return ruling_warnings(contest, first)
    if isinstance(first, Acted | Reacted) and isinstance(first.command, Act | React) and first.command.skill:
        lack = untrained(contest, contest.seats[first.actor], first.command.skill)
        return [lack] if lack else []
    if isinstance(first, Joined) and contest.setup.stakes == "damage" and contest.setup.reaction_die is None:
        classed = [each.name for each in first.contestants if names.find(each.defense or "", [ARMOR_CLASS])]
        if classed:
            return [
                f"The {ARMOR_CLASS} of {names.listing(classed)} is rolled like any other defence. "
                "For a fixed one, start a contest with reaction_die 10."
            ]
    return []
