"""What a new command plainly means. The log holds it as read, so verifying it reads nothing again."""

from msgspec.structs import replace

from upperhand.rules.meaning.setups import joiners_as_meant, texts_of
from upperhand.schemas.commands import Command, Join
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import Contest


def command_as_meant(contest: Contest, command: Command) -> tuple[Command, list[str]]:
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
