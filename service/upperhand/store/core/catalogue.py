"""The list of one kind of stored thing: create, page newest first, search by name, delete."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from upperhand.formats.search import matcher
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Entry, Listing
from upperhand.schemas.errors import Invalid, NotFound
from upperhand.store.core import names, records, settings
from upperhand.store.core.commit import Expectation, Once, RedisCommand, commit
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.quota import Room

SEARCH_BATCH = 500
SEARCH_ENTRIES_PER_PAGE = 50_000

Sift = Callable[[list[Entry]], Awaitable[list[Entry]]]


def new_entry(name: str | None) -> Entry:
    return Entry(id=names.new_id(), name=name, created=names.now())


@dataclass(frozen=True)
class Catalogue:
    """`parts` names every key that one item may have, so that it is deleted whole."""

    kind: str
    parts: tuple[str, ...] = ("record",)

    def key(self, workspace: str, item_id: str, part: str = "record") -> str:
        return names.key(workspace, self.kind, item_id, part)

    def index_key(self, workspace: str) -> str:
        """A sorted set of ids, all with score 0, and so in order of age."""
        return names.key(workspace, self.kind, "index")

    def entries_key(self, workspace: str) -> str:
        return names.key(workspace, self.kind, "entries")

    def not_found(self, item_id: str) -> NotFound:
        return NotFound(f"there is no {self.kind} {item_id[:100]!r}; it may have been deleted")

    def holds(self, workspace: str, item_id: str) -> Expectation:
        """For a commit that must not bring back part of a deleted item."""
        return ("HEXISTS", self.entries_key(workspace), item_id), 1

    def listing(self, workspace: str, entry: Entry) -> list[RedisCommand]:
        """The writes that list an item, or rename a listed one."""
        return [
            ("ZADD", self.index_key(workspace), 0, entry.id),
            ("HSET", self.entries_key(workspace), entry.id, records.pack(entry)),
        ]

    async def create(
        self,
        redis: AsyncRedis,
        workspace: str,
        entry: Entry,
        writes: Sequence[RedisCommand],
        *,
        once: Once | None = None,
        answer: bytes = b"",
    ) -> None:
        """List an item and make its `writes`, as one commit."""
        await commit(
            redis, [*writes, *self.listing(workspace, entry)], once=once, answer=answer, room=Room.NEW
        )

    async def entry(self, redis: AsyncRedis, workspace: str, item_id: str) -> Entry:
        data = await redis.hget(self.entries_key(workspace), item_id)
        if data is None:
            raise self.not_found(item_id)
        return records.unpack(data, Entry)

    async def page(
        self,
        redis: AsyncRedis,
        workspace: str,
        listing: Listing,
        *,
        index: str | None = None,
        sift: Sift | None = None,
    ) -> Page[Entry]:
        """`index` is another sorted set of ids to go through, and `sift` keeps those that are wanted."""
        if listing.after and not names.is_id(listing.after):
            raise Invalid("this is no cursor of this list; pass the `next` of the page before", field="after")
        matches = matcher(listing.q)
        most = settings.SEARCH_ENTRIES_PER_PAGE.value_or(SEARCH_ENTRIES_PER_PAGE)
        step = min(SEARCH_BATCH, most)
        batch = max(step if listing.q or sift else 0, listing.limit + 1)
        found: list[Entry] = []
        cursor = listing.after
        for _ in range(most // step):
            ids: Any = await redis.zrevrangebylex(
                index or self.index_key(workspace), f"({cursor}" if cursor else "+", "-", 0, batch
            )
            stored = await redis.hmget(self.entries_key(workspace), ids) if ids else []
            entries = (records.unpack(data, Entry) for data in stored if data)
            named = [entry for entry in entries if matches(entry.name or "")]
            found += await sift(named) if sift else named
            if len(found) > listing.limit:
                return Page(found[: listing.limit], found[listing.limit - 1].id)
            if len(ids) < batch:
                return Page(found, None)
            cursor = ids[-1].decode()
        return Page(found, cursor)

    async def delete(
        self, redis: AsyncRedis, workspace: str, item_id: str, also: Sequence[RedisCommand] = ()
    ) -> None:
        """Remove an item with all its parts, and make the writes in `also`, as one commit."""
        writes = [*self.removal(workspace, item_id), *also]
        if not await commit(redis, writes, expect=[self.holds(workspace, item_id)], frees=True):
            raise self.not_found(item_id)

    def removal(self, workspace: str, item_id: str) -> list[RedisCommand]:
        return [
            ("ZREM", self.index_key(workspace), item_id),
            ("HDEL", self.entries_key(workspace), item_id),
            *[("UNLINK", self.key(workspace, item_id, part)) for part in self.parts],
        ]
