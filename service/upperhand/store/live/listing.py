"""Lists of contests, and of their tags."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time
from typing import Any

from msgspec.structs import asdict

from upperhand.rules.names import fold
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.recaps import Filing, TagListing, TagSummary
from upperhand.schemas.catalogue import Entry, Listing
from upperhand.schemas.contests import ContestListing, ContestSummary
from upperhand.schemas.errors import Invalid, NotFound
from upperhand.schemas.play.position import Outcome
from upperhand.store.core import records
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.live.contests import CONTESTS, contests_of, events_key
from upperhand.store.live.filing import tagged_key, tags_key
from upperhand.store.live.origins import read_filing


async def page(
    redis: AsyncRedis, workspace: str, listing: Listing, *, character: str | None = None
) -> Page[ContestSummary]:
    """The workspace's contests, or those that a stored `character` took part in."""
    wanted = listing if isinstance(listing, ContestListing) else ContestListing(**asdict(listing))
    indexes = [contests_of(workspace, each) for each in (character, wanted.character.strip()) if each]
    indexes += [tagged_key(workspace, tag) for tag in wanted.tag.split(",") if tag.strip()]
    since, until = _moment(wanted.since, "since", time.min), _moment(wanted.until, "until", time.max)
    if since and until and since > until:
        raise Invalid("it comes after `until`; swap them", field="since")

    async def sift(entries: list[Entry]) -> list[Entry]:
        entries = [each for each in entries if (since or "") <= each.created <= (until or each.created)]
        for index in indexes[1:]:
            scores = await redis.zmscore(index, [each.id for each in entries]) if entries else []
            entries = [each for each, score in zip(entries, scores, strict=True) if score is not None]
        if wanted.status and entries:
            outcomes = await redis.mget([CONTESTS.key(workspace, each.id, "outcome") for each in entries])
            is_ended = wanted.status == "ended"
            entries = [each for each, end in zip(entries, outcomes, strict=True) if bool(end) == is_ended]
        return entries

    is_sifted = since or until or wanted.status or len(indexes) > 1
    entries = await CONTESTS.page(
        redis, workspace, wanted, index=next(iter(indexes), None), sift=sift if is_sifted else None
    )
    return Page(await summaries(redis, workspace, entries.items), entries.next)


async def summaries(redis: AsyncRedis, workspace: str, entries: Sequence[Entry]) -> list[ContestSummary]:
    """Less any that has been deleted meanwhile."""
    async with redis.pipeline(transaction=False) as reads:
        for entry in entries:
            reads.mget([CONTESTS.key(workspace, entry.id, part) for part in ("outcome", "filing")])
            reads.xlen(events_key(workspace, entry.id))
        replies = await reads.execute()
    found = []
    for entry, (outcome, filed), version in zip(entries, replies[::2], replies[1::2], strict=True):
        with suppress(NotFound):
            filing = records.unpack(filed, Filing) if filed else await read_filing(redis, workspace, entry.id)
            found.append(
                summary_of(entry, filing, version, records.unpack(outcome, Outcome) if outcome else None)
            )
    return found


def summary_of(entry: Entry, filing: Filing, version: int, outcome: Outcome | None) -> ContestSummary:
    origin = filing.origin
    return ContestSummary(
        **asdict(entry),
        version=version,
        status="ended" if outcome else "active",
        outcome=outcome,
        tags=filing.tags,
        origin=origin.id if origin else None,
        origin_kind=origin.kind if origin else None,
        origin_at=origin.at if origin else None,
        origin_path=origin.path if origin else None,
    )


async def tags(redis: AsyncRedis, workspace: str, listing: TagListing) -> Page[TagSummary]:
    """The most used first, each spelled as its newest contest has it."""
    end = listing.after + listing.limit
    counted: Any = await redis.zrevrange(tags_key(workspace), listing.after, end, withscores=True)
    shown = [(tag.decode(), int(count)) for tag, count in counted[: listing.limit]]
    async with redis.pipeline(transaction=False) as reads:
        for tag, _ in shown:
            reads.zrevrange(tagged_key(workspace, tag), 0, 0)
        newest = await reads.execute()
    keys = [CONTESTS.key(workspace, b"".join(ids).decode(), "filing") for ids in newest]
    filed = await redis.mget(keys) if keys else []
    spellings = {fold(tag): tag for data in filed if data for tag in records.unpack(data, Filing).tags}
    items = [TagSummary(tag=spellings.get(tag, tag), contests=count) for tag, count in shown]
    return Page(items, str(end) if len(counted) > listing.limit else None)


def _moment(written: str, field: str, time_of_day: time) -> str | None:
    """As `created` is written, so that the two compare as text. A day is taken whole, in UTC."""
    if not (text := written.strip()):
        return None
    try:
        if len(text) <= len("2000-01-01"):
            moment = datetime.combine(date.fromisoformat(text), time_of_day)
        else:
            moment = datetime.fromisoformat(text.upper())
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise Invalid(
            f"{written!r} is no date; write it like 2026-03-14, or 2026-03-14T19:00:00Z", field=field
        ) from None
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
