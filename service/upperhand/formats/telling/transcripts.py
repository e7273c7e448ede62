"""A contest told from start to finish, as plain text or Markdown."""

from collections.abc import Callable, Iterable

from upperhand.formats.telling.escaping import escape_markdown, plain
from upperhand.schemas.play.events import ContestStarted, Event, Reopened, Undone
from upperhand.schemas.play.history import TranscriptFormat

MEDIA_TYPES: dict[TranscriptFormat, str] = {"text": "text/plain", "markdown": "text/markdown"}


class Transcript:
    """Give `tell` the events in order, each with its `text`, in pieces of any size.

    `stands` says of an event's `seq` that no undo has taken it back.
    """

    def __init__(
        self, format: TranscriptFormat, stands: Callable[[int], bool], title: str | None = None
    ) -> None:
        self._stands = stands
        self._title = title
        self._is_markdown = format == "markdown"
        self._round = 0

    def tell(self, events: Iterable[Event]) -> str:
        """Whole lines: one for each event, under a title and a heading for each round."""
        return "".join(map(self._lines, events))

    def _lines(self, event: Event) -> str:
        lines = []
        if isinstance(event, ContestStarted):
            title = self._title or event.setup.name or "Contest"
            lines.append(f"# {escape_markdown(title)}" if self._is_markdown else plain(title))
        if event.round != self._round:
            self._round = event.round
            lines.append(f"\n## Round {event.round}\n" if self._is_markdown else f"\nRound {event.round}")
        mark = "" if self._stands(event.seq) or isinstance(event, Undone | Reopened) else "Taken back: "
        if self._is_markdown:
            lines.append(f"{event.seq}. {mark}{escape_markdown(event.text or '')}")
        else:
            lines.append(f"{event.seq:>6}  {mark}{plain(event.text or '')}")
        return "\n".join(lines) + "\n"
