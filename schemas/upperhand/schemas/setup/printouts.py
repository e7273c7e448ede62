"""A d20 sheet in the words and the order of a printed stat block."""

from upperhand.schemas.base import Record


class PrintedLine(Record):
    name: str
    text: str


class PrintedSection(Record):
    title: str
    lines: tuple[PrintedLine, ...]


class PrintedScore(Record):
    name: str
    score: int
    modifier: int


class Printout(Record, kw_only=True):
    """`kind` is the line under the name. `numbers` stand above the `scores`, and `defences` below them.

    `moves` are the names that a plan may use.
    """

    name: str | None
    kind: str
    numbers: tuple[PrintedLine, ...]
    scores: tuple[PrintedScore, ...]
    defences: tuple[PrintedLine, ...]
    sections: tuple[PrintedSection, ...]
    unplayed: tuple[str, ...]
    moves: tuple[str, ...]
