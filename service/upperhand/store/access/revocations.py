"""Which of many keys and tokens have been revoked, in one round trip."""

from collections.abc import Iterable
from typing import NamedTuple

from upperhand.schemas.access import Caller
from upperhand.store.access import grants
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.scripts import Script

_MISSING = Script("""#!lua flags=no-writes
local missing = {}
for index, key in ipairs(KEYS) do
  if redis.call('HEXISTS', key, ARGV[index]) == 0 then table.insert(missing, index - 1) end
end
return missing
""")


class Grant(NamedTuple):
    """Where a key or token is stored for as long as it holds."""

    key: str
    digest: str


def grant_of(caller: Caller, bearer: str) -> Grant:
    return Grant(grants.grants_key(caller.workspace, caller.contest), grants.digest(bearer))


async def revoked_among(redis: AsyncRedis, asked: Iterable[Grant]) -> set[Grant]:
    ordered = list(asked)
    if not ordered:
        return set()
    missing = await _MISSING(redis, [each.key for each in ordered], [each.digest for each in ordered])
    return {ordered[index] for index in missing}
