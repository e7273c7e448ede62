"""Holding an audited log to hashes that someone noted during play."""

from collections.abc import Iterable, Iterator

from upperhand.history.audit import Audited
from upperhand.history.findings import findings
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.history import Verification


def vouched_findings(
    steps: Iterable[Audited], head: str | None, seen: str | None, dashes: str = ""
) -> tuple[Verification, int | None]:
    """The findings, and the last event that a hash vouches for. `dashes` go before a refusal's field."""
    places: dict[str | None, int] = {}

    def noted() -> Iterator[Audited]:
        for step in steps:
            places.update({event.hash: event.seq for event in step.events if event.hash in (head, seen)})
            yield step

    found = findings(noted())
    if head and head != found.head:
        where = f"that of event {places[head]}" if head in places else "that of no event in this log"
        detail = f"this hash is {where}; the log ends at event {found.events}, with {found.head}"
        raise Invalid(detail, field=f"{dashes}head")
    if seen and seen not in places:
        raise Invalid("no event has this hash, so this is not the log that was seen", field=f"{dashes}seen")
    return found, places.get(head or seen)
