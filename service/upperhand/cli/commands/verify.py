"""`upperhand verify`: audit an exported log, with no server."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import click

from upperhand.cli.logs import audited
from upperhand.cli.terminal import plain, print_json
from upperhand.formats.telling.wording import count
from upperhand.history.audit import Audited
from upperhand.history.findings import findings, unfinished
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.history import Verification

LISTED = 40


def _hash(context: click.Context, option: click.Parameter, given: str | None) -> str | None:
    if given is not None and not re.fullmatch("[0-9a-f]{64}", given := given.strip().lower()):
        raise click.BadParameter("give an event's whole `hash`: 64 hex digits")
    return given


@click.command("verify")
@click.argument("file", type=click.File("rb"))
@click.option("--head", metavar="HASH", callback=_hash, help="The hash that the last event must have.")
@click.option("--seen", metavar="HASH", callback=_hash, help="A hash noted during play, which must be in it.")
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
def command(file: BinaryIO, head: str | None, seen: str | None, as_json: bool) -> None:
    """Check an exported log: its chain, its commitment, every roll and every ruling.

    Every step is decided again. The exit status is 1, and the first bad event is named, if one differs.
    """
    places: dict[str | None, int] = {}
    found = findings(_noting(audited(file), {head, seen}, places))
    if head and head != found.head:
        where = f"that of event {places[head]}" if head in places else "that of no event in this log"
        raise Invalid(
            f"this hash is {where}; the log ends at event {found.events}, with {found.head}", field="--head"
        )
    if seen and seen not in places:
        raise Invalid("no event has this hash, so this is not the log that was seen", field="--seen")
    if as_json:
        print_json(found)
        return
    for line in _report(found, places.get(head or seen)):
        click.echo(plain(line))


def _noting(
    steps: Iterable[Audited], hashes: set[str | None], places: dict[str | None, int]
) -> Iterator[Audited]:
    """Pass the steps on, and note in `places` which events have one of `hashes`."""
    for step in steps:
        places |= {event.hash: event.seq for event in step.events if event.hash in hashes}
        yield step


def _report(found: Verification, vouched: int | None) -> Iterator[str]:
    sound = f"{count(found.events, 'event')}, with an unbroken chain, and every step as the rules give it."
    yield f"Verified: {sound}" if found.outcome else f"Verified as far as it goes: {sound}"
    if not found.outcome:
        yield unfinished(found.events)
    yield f"Head: {found.head}"
    if vouched:
        yield f"The hash that you gave vouches for events 1 to {vouched}."
    else:
        yield "To know that this is the log that was played, give a hash noted then: --head or --seen."
    yield f"Commitment: {found.commitment}"
    if found.secret_from:
        secret = "The revealed secret" if found.secret_from == "ending" else "The secret of the set-up's seed"
        yield f"{secret} matches it. Server rolls checked against it: {found.rolls_checked:,}."
    else:
        yield (
            "The log has no ending, so its secret is not revealed. "
            f"Server rolls that cannot be checked until it ends: {found.rolls_unrevealed:,}."
        )
        if found.rolls_checked:
            yield f"Server rolls from before it was reopened that were checked: {found.rolls_checked:,}."
    for past in found.inherited:
        fate = "were checked against its seed" if past.checked else "cannot be checked"
        yield (
            f"Events {past.first} to {past.last} were inherited from {past.origin}. "
            f"Their server rolls ({past.rolls:,}) {fate}."
        )
    if found.table_rolls:
        events = ", ".join(map(str, found.table_rolls[:LISTED]))
        yield f"Rolls from the table, taken on trust, are in events {events}{_more(len(found.table_rolls))}."
    else:
        yield "No roll came from the table."
    yield "The GM stepped in:" if found.interventions else "The GM never stepped in."
    for event in found.interventions[:LISTED]:
        yield f"  event {event.seq}, {event.__struct_config__.tag}: {event.text}"
    if more := _more(len(found.interventions)):
        yield f" {more}"


def _more(count: int) -> str:
    return f" and {count - LISTED:,} more, which --json lists" if count > LISTED else ""
