"""A player's commands where someone is unseen: they are taken, and refused, as if nobody were."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.play.awaiting import awaiting
from upperhand.schemas import commands as c
from upperhand.schemas.access import Caller
from upperhand.schemas.errors import Invalid, Refusal, WrongMoment
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import Awaiting, MoveChoice
from upperhand.usecases.access.visibility import awaited_by, unknown_to

_MOVES = (c.RollInitiative, c.Act, c.React, c.RollDamage, c.Push, c.Pass, c.Delay)
_WAIT = "this is not the moment for that; wait until awaiting names you"


def refuse_while_the_gm_moves(caller: Caller, contest: Contest, command: c.Command) -> None:
    is_move = isinstance(command, _MOVES) and not contest.outcome
    if is_move and all(each.command == "ruling" for each in awaited_by(caller, contest)):
        raise WrongMoment(_WAIT, field="type")


def aimed(caller: Caller, contest: Contest, command: c.Command) -> c.Command:
    """An action that names no target means those whom the player knows of."""
    if not isinstance(command, c.Act) or command.target or command.targets:
        return command
    whole, seen = (
        next((each for each in due if each.command == "act" and each.contestant == command.actor), None)
        for due in (awaiting(contest), awaited_by(caller, contest))
    )
    if whole is None or seen is None:
        return command
    move = _move(whole, command)
    reach = (move.targets if move else whole.plain_targets) or whole.targets or ()
    unknown = unknown_to(caller, contest)
    known = tuple(id_ for id_ in reach if not unknown.is_named_in(id_))
    if known == reach:
        return command
    if not known:
        raise Invalid("there is nobody to pick; choose another move, or pass", field="target")
    if len(known) > (move.max_targets if move else 1):
        raise Invalid(f"there are several to choose from; name some of {', '.join(known)}", field="target")
    return replace(command, targets=known) if known[1:] else replace(command, target=known[0])


def _move(due: Awaiting, act: c.Act) -> MoveChoice | None:
    is_plain = act.reputation or act.plain or act.improvise is not None
    moves = {each.name: each for each in (due.aids if act.aid else due.attacks) or ()}
    name = names.find(act.aid or act.attack or ("" if is_plain else due.attack or ""), moves)
    return moves[name] if name else None


@contextmanager
def discreet_refusals(caller: Caller, contest: Contest) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        if caller.is_gm or not unknown_to(caller, contest).is_named_in(refusal.detail):
            raise
        detail = (
            _WAIT if isinstance(refusal, WrongMoment) else "that is not on offer; see what awaiting lists"
        )
        raise type(refusal)(detail, field=refusal.field, code=refusal.code) from None
