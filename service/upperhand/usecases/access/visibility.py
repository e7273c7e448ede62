"""What a caller may see of a contest. Every route and feed shows events and states through here.

Who is hidden is taken from the contest as it stands now, and holds for its whole past. So read the events
first and the `Head` after them.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from upperhand.formats import redaction
from upperhand.formats.telling.sentences import as_logged
from upperhand.rules.view import state_of
from upperhand.schemas.access import Caller
from upperhand.schemas.campaign.recaps import Filing
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import State, Step
from upperhand.store.live.heads import Head


def hidden_from(caller: Caller, now: Contest, seq: int | None = None) -> frozenset[str]:
    """The ids whose sheets `caller` may not see at event `seq`, or now. A player always sees their own."""
    if caller.is_gm:
        return frozenset()
    hidden = {sheet.id for sheet, fighter in zip(now.sheets, now.fighters, strict=True) if fighter.hidden}
    return frozenset(hidden.difference(caller.contestants)) | _taken_back(caller, now, seq or now.version)


def _taken_back(caller: Caller, now: Contest, seq: int) -> set[str]:
    """Those hidden at `seq` whose hiding, or whose joining, a later undo took back."""
    unhidden = {each.id for each in now.once_hidden if each.to < seq < each.seq}
    # The id of a reinforcement that was withdrawn may be another's by now, even the caller's.
    withdrawn = {contestant for contestant, undone_at in now.withdrawn.items() if seq < undone_at}
    return unhidden.difference(caller.contestants) | withdrawn


def _redacted(caller: Caller, now: Contest, events: Sequence[Event]) -> Sequence[Event]:
    """Without hidden sheets and secret notes, unless they are `caller`'s to see."""
    if caller.is_gm:
        return events
    hidden = hidden_from(caller, now)

    def seen(event: Event) -> Event:
        then = hidden | _taken_back(caller, now, event.seq)
        return redaction.redact_event(event, then) if then or now.withdrawn else event

    if hidden or now.withdrawn or now.once_hidden:
        events = list(map(seen, events))
    return [redaction.without_secret_note(event) for event in events]


def _first_unseen(head: Head) -> int | None:
    """The first secret note, or the first hiding that was taken back."""
    hidings = (each.to + 1 for each in head.contest.once_hidden)
    return min(filter(None, [head.secret.first_secret_note, *hidings]), default=None)


def events_for(caller: Caller, head: Head, events: Sequence[Event]) -> list[Event]:
    """Stored events as `caller` may see them, each with its sentence."""
    events = _redacted(caller, head.contest, events)
    if not caller.is_gm:
        if head.secret.guessable:
            events = [redaction.without_seed(event) for event in events]
        if hidden_from(caller, head.contest) or head.contest.withdrawn or head.secret.guessable:
            events = [redaction.without_proofs(event) for event in events]
        elif since := _first_unseen(head):
            # Guesses at what it says could be tried against any later hash.
            events = [replace(event, hash=None) if event.seq >= since else event for event in events]
    return as_logged(events, head.contest)


def view_of(caller: Caller) -> tuple[str, ...] | None:
    """A key under which a feed may share one rendering among its readers."""
    return None if caller.is_gm else caller.contestants


def state_for(caller: Caller, head: Head, past: Contest | None = None) -> State:
    """The state now, or in the `past`, as `caller` may see it."""
    state = state_of(past or head.contest, head.id)
    state = filed_as(state, head.filing, caller)
    hidden = hidden_from(caller, head.contest, past.version if past else None)
    return redaction.redact_state(state, hidden) if hidden else state


def filed_as(state: State, filing: Filing, caller: Caller) -> State:
    """Under its present name. Tags speak of the rest of the workspace, and are the GM's."""
    return replace(
        state,
        name=filing.name or state.name,
        tags=filing.tags if caller.is_gm else (),
        unproved_until=filing.unproved.last if filing.unproved else None,
    )


def step_for(caller: Caller, head: Head, events: Sequence[Event], warnings: Sequence[str] = ()) -> Step:
    """The answer to the command whose `events` led to `head`. Warnings speak of sheets, and are the GM's."""
    return Step(
        id=head.id,
        version=head.contest.version,
        events=events_for(caller, head, events),
        state=state_for(caller, head),
        warnings=list(warnings) if caller.is_gm else [],
    )
