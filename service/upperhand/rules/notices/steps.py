"""What a step of a live contest did that is legal but probably not meant."""

from upperhand.rules.notices.d20 import is_converted, rolled_armor_class
from upperhand.rules.play.untrained import idle_grant, untrained
from upperhand.schemas.commands import Act, React
from upperhand.schemas.play.events import Acted, Event, Joined, Petitioned, Reacted, Ruled
from upperhand.schemas.play.position import Contest


def step_warnings(contest: Contest, first: Event) -> list[str]:
    """`contest` is as the step left it, and `first` the event of its command."""
    if isinstance(first, Petitioned) or (isinstance(first, Ruled) and first.granted):
        idle = idle_grant(contest, first)
        return [idle] if idle else []
    if isinstance(first, Acted | Reacted) and isinstance(first.command, Act | React) and first.command.skill:
        lack = untrained(contest, contest.seats[first.actor], first.command.skill)
        return [lack] if lack else []
    if isinstance(first, Joined):
        return [*_there_already(contest, first), *_rolled_armor_class(contest, first)]
    return []


def _there_already(contest: Contest, joined: Joined) -> list[str]:
    earlier = {sheet.character for sheet in contest.sheets[: -len(joined.contestants)] if sheet.character}
    twice = dict.fromkeys(each.name for each in joined.contestants if each.character in earlier)
    return [
        f"The stored character {name} was in this contest already, and is now in it twice. "
        "Undo the step unless you meant a double."
        for name in twice
    ]


def _rolled_armor_class(contest: Contest, joined: Joined) -> list[str]:
    classed = [each.name for each in joined.contestants if is_converted(each)]
    fault = rolled_armor_class(contest.setup, classed)
    return [f"{fault} For a fixed one, start a contest with reaction_die 10."] if fault else []
