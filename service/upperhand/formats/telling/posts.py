"""Narrated events as chat messages."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from upperhand.formats.telling.escaping import escape_html, escape_markdown, plain
from upperhand.formats.telling.foundry import rolls_in
from upperhand.formats.telling.sentences import SECRET_NOTE
from upperhand.schemas.play.events import Effect, Event, Noted
from upperhand.schemas.play.feeds import Post, PostFormat

PIECE_CHARS = 2_000

_INLINE_MACRO = re.compile(r"(?<=\[)(?=\[)|(?<=[@%&?])(?=\{)")


def posts_of(events: Sequence[Event], format_: PostFormat) -> list[Post]:
    """One post for each event, but for Markdown, which puts a line for each in as few posts as it can.

    A secret note is posted without its text even for the GM, since posts are for everyone's chat.
    """
    events = [
        replace(event, text=f"{SECRET_NOTE}.") if isinstance(event, Noted) and event.secret else event
        for event in events
    ]
    if format_ == "markdown":
        return list(_pieces(events))
    return [
        Post(
            seq=event.seq,
            content=_line(event.text or "")
            if format_ == "text"
            else f"<p>{escape_html(event.text or '')}</p>",
            speaker=event.winner if isinstance(event, Effect) else getattr(event, "actor", None),
            rolls=rolls_in(event) if format_ == "foundry" else (),
        )
        for event in events
    ]


def _line(sentence: str) -> str:
    """Pasted into a tabletop's chat, a leading mark would run a command, and `[[` or `@{` a roll or macro."""
    line = _INLINE_MACRO.sub("\u200b", plain(sentence))
    return f"\u200b{line}" if line.startswith(("/", "!", "#")) else line


def _pieces(events: Sequence[Event]) -> Iterator[Post]:
    piece, seq = "", 0
    for event in events:
        for line in _markdown_lines(event.text or ""):
            longer = f"{piece}\n{line}" if piece else line
            if _chars(longer) > PIECE_CHARS:
                yield Post(seq=seq, content=piece)
                longer = line
            piece, seq = longer, event.seq
    if piece:
        yield Post(seq=seq, content=piece)


def _markdown_lines(sentence: str) -> list[str]:
    """A long sentence is cut before it is escaped, so that no mark is parted from its backslash."""
    line = escape_markdown(sentence)
    if _chars(line) <= PIECE_CHARS:
        return [line]
    return [escape_markdown(part) for part in textwrap.wrap(plain(sentence), PIECE_CHARS // 2)]


def _chars(text: str) -> int:
    """Counted as JavaScript counts, with an emoji as two."""
    return len(text.encode("utf-16-le")) // 2
