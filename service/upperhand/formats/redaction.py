"""Events and states without what hidden sheets and secret notes give away.

Whatever may concern a hidden contestant is built anew from the fields that may be seen, so a field that is
added later stays hidden until it is named here.
"""

from collections.abc import Iterable, Mapping, Set
from typing import Any, TypeVar, assert_never

from msgspec import Struct
from msgspec.structs import replace

from upperhand.schemas.play import events as ev
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.position import Impact
from upperhand.schemas.play.state import Awaiting, State
from upperhand.schemas.setup.setups import ResolvedContestant

Kept = TypeVar("Kept", bound=Struct)
Value = TypeVar("Value")
AnyImpact = TypeVar("AnyImpact", bound=Impact)

_EVERY_EVENT = ("revealed", "seq", "round", "step", "time", "by", "overruled")
_OF_HIDDEN_ACTOR: dict[type, tuple[str, ...]] = {
    ev.Acted: ("source", "score", "target", "targets", "flavor"),
    ev.Reacted: ("source", "score", "margin", "clash", "may_push", "flavor"),
    ev.Pushed: ("margin",),
    ev.Ruled: ("granted",),
    ev.Adjusted: (
        "control",
        "hidden",
        "unseen",
        "out",
        "name",
        "side",
        "rank",
        "arrives",
        "removed",
        "teams",
    ),
}
_OF_LANDED = ("out", "yielded", "revived", "died")
_OF_IMPACT = ("kind", "by", "to", "points", "trait", "condition", "cured", "pool", "damage_kind")
_OF_HIDDEN_STATE = (
    "id",
    "name",
    "label",
    "side",
    "out",
    "control",
    "yielded",
    "rank",
    "covered",
    "arrives",
    "chips",
    "assists",
    "initiative",
    "removed",
)
# That these land at all would show a power, or a condition that nobody saw being given.
_UNSEEN_KINDS = ("backfire", "ongoing_damage", "ongoing_healing", "gain", "recharge")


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


def without_secret_note(event: Event) -> Event:
    """It keeps its place, so that the numbers of events have no gap."""
    if isinstance(event, ev.Noted) and event.secret:
        return _only(event, *_EVERY_EVENT, "secret", note="")
    return event


def redact_event(event: Event, hidden: Set[str]) -> Event:
    """`hidden` holds contestants' ids. Their rolls keep their totals."""
    # A beat's faces and changes are everyone's. An empty one still says that the event is of `d20`.
    return replace(_of_beat(event, hidden), beat=ev.Beat()) if event.beat else _redacted(event, hidden)


def _of_beat(event: Event, hidden: Set[str]) -> Event:
    """Whoever attacks a hidden contestant learns hit or miss, and not by how much."""
    match event:
        case ev.Acted() if event.actor in hidden:
            return _only(event, *_EVERY_EVENT, "actor", "save", *_OF_HIDDEN_ACTOR[ev.Acted])
        case ev.Reacted() if event.actor in hidden:
            return _only(event, *_EVERY_EVENT, "actor", "source", "save", "result")
        case ev.Reacted():
            return replace(event, against=event.against if event.against == "Concentration" else None)
        case ev.Effect():
            is_known = event.actor not in hidden
            return _landed(
                event,
                hidden,
                *("actor", "target", "winner"),
                margin=None if event.target in hidden else event.margin,
                damage_roll=event.damage_roll if is_known else None,
                parts=event.parts if is_known and event.target not in hidden else None,
            )
    # The command of one contestant's answer may begin with another's event.
    return replace(_redacted(event, hidden), command=None)


def _redacted(event: Event, hidden: Set[str]) -> Event:
    match event:
        case (
            ev.Acted() | ev.Reacted() | ev.Pushed() | ev.FatigueSpent() | ev.Passed() | ev.Yielded()
            | ev.Petitioned() | ev.Ruled() | ev.Adjusted() | ev.DamageRolled() | ev.Asked()
        ):  # fmt: skip
            if event.actor not in hidden:
                # A revised sheet has a plan, which may name someone who is unknown.
                return replace(event, revised=None) if isinstance(event, ev.Adjusted) else event
            return _only(event, *_EVERY_EVENT, "actor", *_OF_HIDDEN_ACTOR.get(type(event), ()))
        case ev.ContestStarted():
            sides = tuple(
                replace(side, contestants=_entrants(side.contestants, hidden)) for side in event.setup.sides
            )
            shown: tuple[str, ...] = ("command", "rules_version", "commitment", "turns", "teams")
            return _entering(event, hidden, *shown, setup=replace(event.setup, sides=sides))
        case ev.Joined():
            return _entering(event, hidden, "side", contestants=_entrants(event.contestants, hidden))
        case ev.Reordered():
            return _only(event, *_EVERY_EVENT, "actor", "how", "initiative", "after", "extra")
        case ev.InitiativeEntered():
            return _only(event, *_EVERY_EVENT, rolls=dict.fromkeys(event.rolls) | _seen(event.rolls, hidden))
        case ev.InitiativeRolled():
            rolls = (_only(r, "actor", "source", "score") if r.actor in hidden else r for r in event.rolls)
            return _only(event, *_EVERY_EVENT, "order", "turns", "teams", rolls=tuple(rolls))
        case ev.Effect():
            return _landed(
                event,
                hidden,
                *("command", "actor", "target", "margin", "winner", "paused", "grazed"),
                damage_roll=None
                if (event.actor if event.grazed else event.winner) in hidden
                else event.damage_roll,
                # The sum holds the winner's strength and the loser's armor.
                parts=None if event.actor in hidden or event.target in hidden else event.parts,
                deferred=_impacts(event.deferred, hidden),
            )
        case ev.Aided():
            shown = ("actor", "targets", "success", "flavor", "paused")
            if event.actor not in hidden:
                shown += ("command", "aid", "check", "heal_rolls", "fatigue", "power", "ready_in_round")
                shown += ("move_ready_in_round", "actions_used", "actions_left", "spent")
            return _landed(event, hidden, *shown, deferred=_impacts(event.deferred, hidden))
        case ev.RoundEnded():
            shown = ("command", "last", "arrived", "turns", "teams")
            return _landed(event, hidden, *shown, expired=_seen(event.expired, hidden))
        case ev.Turned():
            lapsed = None if event.lapsed in hidden else event.lapsed
            event = replace(event, landed=tuple(e for e in event.landed if e.to not in hidden))
            return _landed(event, hidden, "command", "started", "ended", "idle", lapsed=lapsed)
        case ev.Triggered():
            return _landed(event, hidden)
        case ev.Undone():
            return _only(event, *_EVERY_EVENT, "command", "to")
        case ev.Reopened():
            return _only(event, *_EVERY_EVENT, "command", "to", "commitment")
        case ev.Noted() | ev.ContestAdjusted() | ev.TimedOut() | ev.Forked() | ev.ContestEnded():
            return event
        case _:
            assert_never(event)


def redact_state(state: State, hidden: Set[str]) -> State:
    contestants = (
        _only(each, *_OF_HIDDEN_STATE, hidden=True) if each.id in hidden else each
        for each in state.contestants
    )
    awaiting = (_awaiting(each, hidden) for each in state.awaiting)
    return replace(state, contestants=tuple(contestants), awaiting=tuple(awaiting))


def _only(whole: Kept, *fields: str, **others: Any) -> Kept:
    return type(whole)(**{field: getattr(whole, field) for field in fields}, **others)


def _seen(by_id: Mapping[str, Value], hidden: Set[str]) -> dict[str, Value]:
    return {id_: value for id_, value in by_id.items() if id_ not in hidden}


def _entering(event: ev.ContestStarted | ev.Joined, hidden: Set[str], *fields: str, **others: Any) -> Event:
    by_id = {"traits": _seen(event.traits, hidden), "conditions": _seen(event.conditions, hidden)}
    return _only(event, *_EVERY_EVENT, "out", "absent", *fields, **by_id, **others)


def _landed(
    event: ev.Effect | ev.Aided | ev.RoundEnded | ev.Turned | ev.Triggered,
    hidden: Set[str],
    *fields: str,
    **others: Any,
) -> Event:
    others |= {
        "landed": _impacts(event.landed, hidden),
        "fired": tuple(e for e in event.fired if e.by not in hidden),
    }
    return _only(event, *_EVERY_EVENT, *_OF_LANDED, *fields, **others)


def _entrants(entrants: Iterable[ResolvedContestant], hidden: Set[str]) -> tuple[ResolvedContestant, ...]:
    return tuple(
        _only(each, "id", "name", "control", "chips", hidden=True) if each.id in hidden else each
        for each in entrants
    )


def _impacts(impacts: Iterable[AnyImpact], hidden: Set[str]) -> tuple[AnyImpact, ...]:
    """What lands on a hidden sheet shows its armor and traits. What it does to others is theirs to know."""
    shown = []
    for each in impacts:
        if each.kind not in ("advantage", "chips") and each.to in hidden:
            is_unseen = each.kind in _UNSEEN_KINDS or (each.ability and each.by == each.to)
            shown += [] if is_unseen else [_only(each, "kind", "by", "to")]
        elif each.by in hidden:
            felt = ("lost", "healed", "healed_fatigue", "absorbed") if isinstance(each, ev.Landing) else ()
            shown.append(_only(each, *_OF_IMPACT, *felt))
        else:
            shown.append(each)
    return tuple(shown)


def _awaiting(awaiting: Awaiting, hidden: Set[str]) -> Awaiting:
    if awaiting.contestant in hidden:
        awaiting = _only(awaiting, "contestant", "command", "attacker", "rollers", "until")
    return replace(awaiting, rollers=_seen(awaiting.rollers, hidden)) if awaiting.rollers else awaiting
