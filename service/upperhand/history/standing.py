"""The events of a log that still stand: all but those that an undo or a reopening took back."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from typing import Self

import msgspec

from upperhand.schemas.contests import TakenBack
from upperhand.schemas.play.events import Event, Reopened, Undone

_TAKINGS_BACK = (b'{"type":"undo"', b'{"type":"reopened"')
_TAKING_BACK: msgspec.json.Decoder[Undone | Reopened] = msgspec.json.Decoder(Undone | Reopened)
_EVENT: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


class Standing:
    """Give the whole sealed log to `scan`, in order, and then any part of it to `events`."""

    def __init__(self, taken_back: Sequence[TakenBack] = ()) -> None:
        # Stretches that were taken back, in order: the last event before each, and its own last.
        self._before = [each.first - 1 for each in taken_back]
        self._last = [each.last for each in taken_back]

    def scan(self, sealed: Iterable[bytes]) -> None:
        for data in sealed:
            if data.startswith(_TAKINGS_BACK):
                self.follow([_TAKING_BACK.decode(data)])

    def follow(self, events: Iterable[Event]) -> Self:
        """As `scan`, for events that have been read."""
        for event in events:
            if isinstance(event, Undone | Reopened):
                kept = bisect_left(self._before, event.to)
                self._before[kept:], self._last[kept:] = [event.to], [event.seq]
        return self

    def taken_back(self) -> list[TakenBack]:
        return [TakenBack(before + 1, last) for before, last in zip(self._before, self._last, strict=True)]

    def events(self, sealed: Iterable[bytes]) -> list[Event]:
        return [event for event in map(_EVENT.decode, sealed) if self.stands(event.seq)]

    def stands(self, seq: int) -> bool:
        stretch = bisect_left(self._last, seq)
        return stretch == len(self._last) or seq <= self._before[stretch]
