"""Events and states without what hidden sheets give away.

Whatever concerns a hidden contestant is built anew from the fields that may be seen, so a field that is
added later stays hidden until it is named here.
"""

from collections.abc import Iterable, Set
from typing import Any, TypeVar, assert_never

from msgspec import Struct
from msgspec.structs import replace

from upperhand.schemas import events as ev
from upperhand.schemas.events import Event
from upperhand.schemas.position import Impact
from upperhand.schemas.setups import ResolvedContestant
from upperhand.schemas.state import Awaiting, State

Kept = TypeVar("Kept", bound=Struct)
AnyImpact = TypeVar("AnyImpact", bound=Impact)

_EVERY_EVENT = ("seq", "round", "step", "time", "by")
_OF_HIDDEN_ACTOR: dict[type, tuple[str, ...]] = {
    ev.Acted: ("source", "score", "target"),
    ev.Reacted: ("source", "score", "margin", "clash", "may_push"),
    ev.Pushed: ("margin",),
    ev.Ruled: ("granted",),
    ev.Adjusted: ("control", "hidden", "out"),
}


def without_seed(event: Event) -> Event:
    """Also without the commitment, against which every seed could be tried."""
    if isinstance(event, ev.ContestStarted):
        return replace(event, setup=replace(event.setup, seed=None), commitment=None)
    return event


def without_proofs(event: Event) -> Event:
    """Guesses can be tried against a hash, and the secret gives every face that the server rolled."""
    if isinstance(event, ev.ContestEnded):
        return replace(event, hash=None, secret=None)
    return replace(event, hash=None)


def redact_event(event: Event, hidden: Set[str]) -> Event:
    """`hidden` holds contestants' ids. Their rolls keep their totals."""
    match event:
        case (
            ev.Acted() | ev.Reacted() | ev.Pushed() | ev.FatigueSpent() | ev.Passed() | ev.Yielded()
            | ev.Petitioned() | ev.Ruled() | ev.Adjusted()
        ):  # fmt: skip
            if event.actor not in hidden:
                return event
            return _only(event, *_EVERY_EVENT, "actor", *_OF_HIDDEN_ACTOR.get(type(event), ()))
        case ev.ContestStarted():
            sides = tuple(
                replace(side, contestants=_entrants(side.contestants, hidden)) for side in event.setup.sides
            )
            return replace(event, setup=replace(event.setup, sides=sides))
        case ev.Joined():
            return replace(event, command=None, contestants=_entrants(event.contestants, hidden))
        case ev.InitiativeRolled():
            rolls = (_only(r, "actor", "source", "score") if r.actor in hidden else r for r in event.rolls)
            return replace(event, command=None, rolls=tuple(rolls))
        case ev.Effect():
            return replace(
                event,
                damage_roll=None if event.winner in hidden else event.damage_roll,
                # The sum holds the winner's strength and the loser's armor.
                parts=None if event.actor in hidden or event.target in hidden else event.parts,
                landed=_impacts(event.landed, hidden),
                deferred=_impacts(event.deferred, hidden),
            )
        case ev.RoundEnded():
            return replace(event, landed=_impacts(event.landed, hidden))
        case ev.Undone():
            return replace(event, restored=None)
        case ev.Noted() | ev.Forked() | ev.ContestEnded():
            return event
        case _:
            assert_never(event)


def redact_state(state: State, hidden: Set[str]) -> State:
    contestants = (
        replace(_only(each, "id", "name", "side", "out", "control", "yielded"), hidden=True)
        if each.id in hidden
        else each
        for each in state.contestants
    )
    awaiting = (_awaiting(each, hidden) for each in state.awaiting)
    return replace(state, contestants=tuple(contestants), awaiting=tuple(awaiting))


def _only(whole: Kept, *fields: str) -> Kept:
    kept: dict[str, Any] = {field: getattr(whole, field) for field in fields}
    return type(whole)(**kept)


def _entrants(entrants: Iterable[ResolvedContestant], hidden: Set[str]) -> tuple[ResolvedContestant, ...]:
    return tuple(
        replace(_only(each, "id", "name", "control"), hidden=True) if each.id in hidden else each
        for each in entrants
    )


def _impacts(impacts: Iterable[AnyImpact], hidden: Set[str]) -> tuple[AnyImpact, ...]:
    """What lands on a hidden sheet shows its armor and traits; a backfire shows its power and its card."""
    return tuple(
        _only(each, "kind", "by", "to") if each.kind != "advantage" and each.to in hidden else each
        for each in impacts
        if not (each.kind == "backfire" and each.to in hidden)
    )


def _awaiting(awaiting: Awaiting, hidden: Set[str]) -> Awaiting:
    if awaiting.contestant in hidden:
        awaiting = _only(awaiting, "contestant", "command", "attacker", "rollers", "until")
    if awaiting.rollers:
        rollers = {roller: die for roller, die in awaiting.rollers.items() if roller not in hidden}
        return replace(awaiting, rollers=rollers)
    return awaiting
