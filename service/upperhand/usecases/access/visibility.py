"""What a caller may see of a contest. Every route and feed shows events and states through here.

Who is hidden is taken from the contest as it stands now, and holds for its whole past. So read the events
first and the `Head` after them.
"""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from upperhand.formats import redaction
from upperhand.formats.telling.sentences import as_logged
from upperhand.formats.unknown import Unknown
from upperhand.rules.play.awaiting import awaiting
from upperhand.rules.view import state_of
from upperhand.schemas.access import Caller
from upperhand.schemas.campaign.recaps import Filing
from upperhand.schemas.play.events import Event, Petitioned
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import Awaiting, BriefStep, State, Step
from upperhand.store.live.clocks import shown
from upperhand.store.live.heads import Head


def still_playing(caller: Caller, now: Contest) -> Caller:
    """Without those whose joining was taken back since the token was made. Their ids may be others' now."""
    if not (caller.contestants and now.departed):
        return caller
    gone = {each.id for each in now.departed if each.seq > caller.version}
    return replace(caller, contestants=tuple(id_ for id_ in caller.contestants if id_ not in gone))


def known_to(caller: Caller, now: Contest, past: Contest | None = None) -> Contest:
    """The contest now, or in the `past`, without those whom `caller` does not know of."""
    if caller.is_gm:
        return past or now
    return unknown_to(caller, now).left_out_of(past or now)


def unknown_to(caller: Caller, now: Contest) -> Unknown:
    return Unknown(now, still_playing(caller, now).contestants)


def awaited_by(caller: Caller, now: Contest, past: Contest | None = None) -> tuple[Awaiting, ...]:
    due = awaiting(past or now)
    if caller.is_gm or not (unknown := unknown_to(caller, now)):
        return due
    return unknown.awaited_without(due, past or now)


class _Hidden:
    """The ids whose sheets a player or spectator may not see. A player always sees their own."""

    def __init__(self, caller: Caller, now: Contest) -> None:
        self._now, self._own = now, still_playing(caller, now).contestants
        self._freed_at = {each.id: each.seq for each in now.departed}
        seated = zip(now.sheets, now.fighters, strict=True)
        self.at_present = {sheet.id for sheet, fighter in seated if fighter.is_secret}.difference(self._own)

    def at(self, seq: int) -> set[str]:
        """An id that an undo freed after `seq` was another's then. What an undo took back stays hidden."""
        hidden = {id_ for id_ in self.at_present if seq >= self._freed_at.get(id_, 0)}
        unhidden = {each.id for each in self._now.once_hidden if each.to < seq < each.seq}
        withdrawn = {id_ for id_, undone_at in self._now.withdrawn.items() if seq < undone_at}
        own = {id_ for id_ in self._own if seq >= self._freed_at.get(id_, 0)}
        return hidden | (unhidden - own) | withdrawn


def _redacted(caller: Caller, head: Head, events: Sequence[Event]) -> Sequence[Event]:
    """As a player or spectator sees them."""
    now = head.contest
    hidden = _Hidden(caller, now)
    hides_sheets = bool(hidden.at_present or now.withdrawn)
    if hides_sheets or now.once_hidden:
        unknown = unknown_to(caller, now)
        events = [
            unknown.told_without(redaction.redact_event(event, then))
            if (then := hidden.at(event.seq)) or hides_sheets
            else event
            for event in events
        ]
    events = [redaction.without_secret_note(event) for event in events]
    if head.secret.guessable:
        events = [redaction.without_seed(event) for event in events]
    if hides_sheets or head.secret.guessable:
        return [redaction.without_proofs(event) for event in events]
    if since := _first_unseen(head):
        # Guesses at what it says could be tried against any later hash.
        return [replace(event, hash=None) if event.seq >= since else event for event in events]
    return events


def _first_unseen(head: Head) -> int | None:
    """The first secret note, or the first hiding that was taken back."""
    hidings = (each.to + 1 for each in head.contest.once_hidden)
    return min(filter(None, [head.secret.first_secret_note, *hidings]), default=None)


def events_for(caller: Caller, head: Head, events: Sequence[Event]) -> list[Event]:
    """Stored events as `caller` may see them, each with its sentence."""
    seen = events if caller.is_gm else _redacted(caller, head, events)
    return as_logged(seen, known_to(caller, head.contest))


def view_of(caller: Caller, now: Contest) -> tuple[str, ...] | None:
    """A key under which a feed may share one rendering among its readers."""
    return None if caller.is_gm else still_playing(caller, now).contestants


def state_for(caller: Caller, head: Head, past: Contest | None = None) -> State:
    """The state now, or in the `past`, as `caller` may see it."""
    state = state_of(known_to(caller, head.contest, past), head.id, awaited_by(caller, head.contest, past))
    state = filed_as(state, head.filing, caller)
    if state.clock and state.version == head.contest.version:
        state = replace(state, clock=shown(state.clock, head.clock))
    hidden = None if caller.is_gm else _Hidden(caller, head.contest).at(state.version)
    return redaction.redact_state(state, hidden) if hidden else state


def filed_as(state: State, filing: Filing, caller: Caller) -> State:
    """Under its present name. Tags speak of the rest of the workspace, and are the GM's."""
    return replace(
        state,
        name=filing.name or state.name,
        tags=filing.tags if caller.is_gm else (),
        unproved_until=filing.unproved.last if filing.unproved else None,
    )


def step_for(
    caller: Caller,
    head: Head,
    events: Sequence[Event],
    warnings: Sequence[str] = (),
    choices: Sequence[str] = (),
) -> Step:
    brief = brief_step_for(caller, head, events, warnings, choices)
    return Step(**asdict(brief), state=state_for(caller, head))


def brief_step_for(
    caller: Caller, head: Head, events: Sequence[Event], warnings: Sequence[str], choices: Sequence[str]
) -> BriefStep:
    """The answer to the command whose `events` led to `head`.

    Warnings speak of sheets, and are the GM's. That of a petition speaks only of the petitioner's own.
    """
    is_petition = bool(events) and isinstance(events[0], Petitioned)
    return BriefStep(
        id=head.id,
        version=head.contest.version,
        events=events_for(caller, head, events),
        warnings=list(warnings) if caller.is_gm or is_petition else [],
        choices=list(choices) if caller.is_gm else [],
    )
