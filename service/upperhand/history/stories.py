"""A log as the story that a recap tells. Recaps are read out, so it holds only what a spectator sees."""

from collections import deque
from collections.abc import Iterable

from upperhand.formats.redaction import redact_event
from upperhand.formats.telling.recaps import Story
from upperhand.formats.unknown import Unknown
from upperhand.history.turning import Turning
from upperhand.schemas.campaign.recaps import RECAP_NOTES
from upperhand.schemas.play.events import Event, Noted
from upperhand.schemas.play.position import Contest


class Storyteller:
    """Give `follow` the events that stand, in order. `contest` is the state after them all."""

    def __init__(self, contest: Contest) -> None:
        self._unknown = Unknown(contest)
        self._contest = contest = self._unknown.left_out_of(contest)
        self._hidden = {id_ for id_, seat in contest.seats.items() if contest.fighters[seat].hidden}
        self._turning = Turning(contest, self._hidden)
        self._notes: deque[str] = deque(maxlen=RECAP_NOTES)

    def follow(self, events: Iterable[Event]) -> None:
        seen = [
            self._unknown.told_without(redact_event(event, self._hidden) if self._hidden else event)
            for event in events
        ]
        self._turning.follow(seen)
        self._notes += (event.note for event in seen if isinstance(event, Noted) and not event.secret)

    def story(self, history_id: str, name: str | None = None) -> Story:
        turning = self._turning
        return Story(
            id=history_id,
            name=name or self._contest.setup.name,
            contest=self._contest,
            turn=turning.comeback or turning.greatest,
            is_comeback=turning.comeback is not None,
            rose_again=list(turning.rose_again),
            notes=list(self._notes),
        )
