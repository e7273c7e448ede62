"""What a new command plainly means. The log holds it as read, so verifying it reads nothing again."""

from msgspec.structs import replace

from upperhand.rules.meaning.setups import joiners_as_meant, texts_of
from upperhand.rules.play import revising, seats, usable
from upperhand.rules.rulesets.fields import within
from upperhand.schemas.commands import Act, Adjust, Command, Join, Ruling
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import Contest


def with_granted_reputation(contest: Contest, command: Command) -> Command:
    """A reputation that names no skill is the one that the GM granted."""
    if not (isinstance(command, Act) and command.reputation) or command.skill or command.attack:
        return command
    seat = seats.seat_of(contest, command.actor, "actor")
    fighter, famed = contest.fighters[seat], usable.reputations(contest, seat)
    is_granted = famed and famed[0] in (fighter.next_skill, *fighter.reputations)
    return replace(command, skill=famed[0]) if is_granted else command


def command_as_meant(contest: Contest, command: Command) -> tuple[Command, list[str]]:
    if isinstance(command, Ruling) and command.granted and command.checks is None:
        is_for_one_roll = any(each.scope == "next_roll" for each in contest.petitions)
        return replace(command, checks=is_for_one_roll or None), []
    command = with_granted_reputation(contest, command)
    if isinstance(command, Adjust) and command.attacks:
        return _with_attacks_as_meant(contest, command)
    if not isinstance(command, Join):
        return command, []
    there = {sheet.character for sheet in contest.sheets}
    for index, each in enumerate(command.contestants):
        if each.character and each.character in there:
            raise Invalid(
                f"{each.name or each.character} is in this contest already; for a double, write a sheet",
                field=f"contestants[{index}].character",
            )
        there.add(each.character)
    joining, choices = joiners_as_meant(contest.setup, contest.sheets, command.contestants)
    return replace(command, contestants=joining), texts_of(choices)


def _with_attacks_as_meant(contest: Contest, command: Adjust) -> tuple[Command, list[str]]:
    """They are read as on a newcomer who has the same skills, and no other move."""
    seat = seats.seat_of(contest, command.actor, "actor")
    whole = revising.merged(contest, seat, revising.changes_in(command), command.drop)
    alone = replace(whole, attacks=command.attacks, aids=(), tactics=replace(whole.tactics, plan=()))
    with within(lambda field: field.removeprefix("contestants[0].")):
        (meant,), choices = joiners_as_meant(contest.setup, contest.sheets, (alone,))
    return replace(command, attacks=meant.attacks), texts_of([c for c in choices if "attacks" in c.field])
