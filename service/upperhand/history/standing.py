"""The events of a log that still stand: all but those that an undo or a reopening took back."""

from bisect import bisect_left
from collections.abc import Iterable

import msgspec

from upperhand.schemas.play.events import Event, Reopened, Undone

_TAKINGS_BACK = (b'{"type":"undo"', b'{"type":"reopened"')
_TAKING_BACK: msgspec.json.Decoder[Undone | Reopened] = msgspec.json.Decoder(Undone | Reopened)
_EVENT: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class Standing:
    """Give the whole sealed log to `scan`, in order, and then any part of it to `events`."""

    def __init__(self) -> None:
        # Stretches that were taken back, in order: the last event before each, and its own last.
        self._before: list[int] = []
        self._last: list[int] = []

    def scan(self, sealed: Iterable[bytes]) -> None:
        for data in sealed:
            if data.startswith(_TAKINGS_BACK):
                event = _TAKING_BACK.decode(data)
                kept = bisect_left(self._before, event.to)
                self._before[kept:], self._last[kept:] = [event.to], [event.seq]

    def events(self, sealed: Iterable[bytes]) -> list[Event]:
        return [event for event in map(_EVENT.decode, sealed) if self.stands(event.seq)]

    def stands(self, seq: int) -> bool:
        stretch = bisect_left(self._last, seq)
        return stretch == len(self._last) or seq <= self._before[stretch]
