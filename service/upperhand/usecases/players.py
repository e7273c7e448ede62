"""What a player's token may not ask for."""

from msgspec.structs import replace

from upperhand.rules.play import moves, seats
from upperhand.rules.setup.admission import trait_names
from upperhand.schemas import commands as c
from upperhand.schemas.access import Caller
from upperhand.schemas.errors import Forbidden
from upperhand.schemas.position import Contest

_WITH_AN_ACTOR = (c.Act, c.React, c.Push, c.Pass, c.Yield, c.Petition)


def check_role(caller: Caller, command: c.Command) -> None:
    """The refusals that hold whatever the contest's state."""
    if caller.is_gm:
        return
    if isinstance(command, c.Auto):
        if command.until != "needed":
            raise Forbidden(
                "this would play for other players too; send `needed`, or ask the GM",
                field="until",
                code="gm_only",
            )
    elif not isinstance(command, (c.RollInitiative, *_WITH_AN_ACTOR)):
        raise Forbidden(
            f"{command.__struct_config__.tag} is the GM's; ask them", field="type", code="gm_only"
        )
    if isinstance(command, c.RollCommand) and command.modifier:
        raise Forbidden("only the GM sets one; leave it out", field="modifier", code="gm_only")
    if not caller.table_rolls and (field := _table_roll_in(command)):
        raise Forbidden(
            "the GM has not allowed this token the table's own rolls; leave it out, and the server rolls",
            field=field,
            code="table_rolls_not_allowed",
        )


def check_move(caller: Caller, contest: Contest, command: c.Command) -> None:
    if caller.is_gm:
        return
    if isinstance(command, c.RollInitiative):
        for who in command.rolls:
            _check_own(caller, contest, who, f"rolls.{who}")
    if isinstance(command, _WITH_AN_ACTOR):
        _check_own(caller, contest, command.actor, "actor")
    if isinstance(command, c.Act | c.React) and command.skill:
        usual = _tables_skill(contest, command)
        if usual and trait_names(contest.setup, contest.sheets)(command.skill, "skill") != usual:
            raise Forbidden(
                f"this roll is made with {usual}; leave it out, or send a petition for the GM to rule on",
                field="skill",
                code="petition_needed",
            )


def _table_roll_in(command: c.Command) -> str | None:
    if isinstance(command, c.RollInitiative) and command.rolls:
        return "rolls"
    given = (field for field in ("roll", "damage_roll") if getattr(command, field, None) is not None)
    return next(given, None)


def _check_own(caller: Caller, contest: Contest, who: str, field: str) -> None:
    seat = seats.seat_of(contest, who, field)
    if contest.sheets[seat].id not in caller.contestants:
        raise Forbidden(
            f"{seats.label(contest, seat)} is not yours; this token plays {', '.join(caller.contestants)}",
            field=field,
            code="not_your_contestant",
        )


def _tables_skill(contest: Contest, move: c.Act | c.React) -> str | None:
    """None where the player may choose (a reputation), or where the rules will refuse the move anyway."""
    if isinstance(move, c.React):
        is_due = contest.phase == "reaction"
        return moves.intend_reaction(contest, replace(move, skill=None))[0].skill if is_due else None
    if move.reputation or contest.phase != "action":
        return None
    return moves.intend_action(contest, replace(move, skill=None))[0].skill
