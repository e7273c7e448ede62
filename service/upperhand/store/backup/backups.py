"""Copying all that is stored out of Redis as of one instant, and putting it back in one stroke.

Streams are nearly all of the bytes, and only grow. So they are copied at leisure, and then one script
reads everything else together with what the streams have gained.
"""

import re
import secrets
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, BinaryIO

from redis import RedisError, ResponseError

from upperhand.schemas.errors import Invalid, Unavailable, WrongMoment
from upperhand.store.backup.backup_file import Kind, Piece, framed, frames, read_backup, write_backup
from upperhand.store.core import names
from upperhand.store.core.connection import SyncRedis, is_full

ROWS_PER_TRIP = 1_000
STAGING_SECONDS = 24 * 3600

_ALL_KEYS = f"{names.PREFIX}:*"
# A restore stages keys under this and a name of its own. That bare prefix is a key until any is cleared.
_STAGING = f"{names.PREFIX}-restoring:".encode()
_WRITES: dict[Kind, str] = {
    "string": "SET",
    "hash": "HSET",
    "set": "SADD",
    "zset": "ZADD",
    "list": "RPUSH",
    "stream": "XADD",
}
_ITEM = re.compile(rb"[^:]+:\{[^}]*\}:([a-z]+):[0-9a-f]+:(?:events|record)")

# What expires is transient (heartbeats, rates, questions, half-written logs), bar idempotency keys and
# each contest's list of them.
_LUA_KINDS = """
local function is_once(key) return string.find(key, '^[^:]+:{[^}]*}:once:') or string.find(key, ':once$') end
local function is_lasting(key) return redis.call('PTTL', key) == -1 end
"""
# A usual ACL forbids KEYS. Within one script a scan is of one instant too, though it may repeat a key.
_LUA_MATCHING = """
local function matching(pattern)
  local keys, seen, cursor = {}, {}, '0'
  repeat
    local piece = redis.call('SCAN', cursor, 'MATCH', pattern, 'COUNT', 1000)
    for _, key in ipairs(piece[2]) do
      if not seen[key] then seen[key], keys[#keys + 1] = true, key end
    end
    cursor = piece[1]
  until cursor == '0'
  return keys
end
"""
# ARGV: the pattern, then each stream that is copied already and the id of its last copied entry.
_CAPTURE = f"""#!lua flags=no-writes,no-cluster
{_LUA_KINDS}{_LUA_MATCHING}
local copied, found, once = {{}}, {{}}, {{}}
for at = 2, #ARGV, 2 do copied[ARGV[at]] = '(' .. ARGV[at + 1] end
local read = {{
  string = function(key) return {{redis.call('GET', key)}} end,
  hash = function(key) return redis.call('HGETALL', key) end,
  set = function(key) return redis.call('SMEMBERS', key) end,
  zset = function(key) return redis.call('ZRANGE', key, 0, -1, 'WITHSCORES') end,
  list = function(key) return redis.call('LRANGE', key, 0, -1) end,
  stream = function(key) return redis.call('XRANGE', key, copied[key] or '-', '+') end,
}}
for _, key in ipairs(matching(ARGV[1])) do
  if is_once(key) then
    once[#once + 1] = key
  elseif is_lasting(key) and not string.find(key, ':snapshots$') then
    local kind = redis.call('TYPE', key).ok
    found[#found + 1] = {{key, kind, read[kind](key)}}
  end
end
return {{found, once}}
"""
# ARGV: the pattern, the staging prefix, whether to replace, then each key and when it expires.
# Only a key in a workspace counts as something to lose; the rest are counters.
_SWAP = f"""#!lua flags=no-cluster,allow-oom
{_LUA_KINDS}{_LUA_MATCHING}
local old = {{}}
for _, key in ipairs(matching(ARGV[1])) do
  local lasting = is_lasting(key)
  if lasting and ARGV[3] == '' and string.find(key, '^[^:]+:{{') then return 'occupied' end
  if lasting or is_once(key) then old[#old + 1] = key end
end
if redis.call('UNLINK', ARGV[2]) == 0 then return 'lost' end
for at = 4, #ARGV, 2 do
  if redis.call('EXISTS', ARGV[2] .. ARGV[at]) == 0 then return 'lost' end
end
for _, key in ipairs(old) do redis.call('UNLINK', key) end
for at = 4, #ARGV, 2 do
  redis.call('RENAME', ARGV[2] .. ARGV[at], ARGV[at])
  redis.call('PERSIST', ARGV[at])
  if ARGV[at + 1] ~= '0' then redis.call('PEXPIREAT', ARGV[at], ARGV[at + 1]) end
end
return 'done'
"""


def back_up(redis: SyncRedis, file: BinaryIO) -> Counter[str]:
    """Write a backup, and count what it holds by kind. Snapshots are left out, since they are derived."""
    with tempfile.TemporaryFile() as spool:
        copied: dict[bytes, bytes] = {}
        for piece in _streams(redis):
            spool.write(framed(piece))
            copied[piece.key] = piece.rows[-1][0]
        created = names.now()
        reply: Any = redis.eval(_CAPTURE, 0, _ALL_KEYS, *chain.from_iterable(copied.items()))
        found, once = reply
        present = {key for key, _, _ in found}
        spool.seek(0)
        earlier = (piece for piece in frames(spool) if isinstance(piece, Piece) and piece.key in present)
        captured = (_piece(key, kind.decode(), values) for key, kind, values in found if values)
        return _census(write_backup(file, created, chain(earlier, captured, _idempotency_keys(redis, once))))


def _streams(redis: SyncRedis) -> Iterator[Piece]:
    for key in set(redis.scan_iter(match=_ALL_KEYS, count=ROWS_PER_TRIP, _type="stream")):
        start = b"-"
        while entries := _entries(redis, key, start):
            yield _piece(key, "stream", entries)
            start = b"(" + entries[-1][0]


def _entries(redis: SyncRedis, key: bytes, start: bytes) -> list[tuple[bytes, list[bytes]]]:
    entries: Any = redis.xrange(key, start, "+", ROWS_PER_TRIP)
    return [(entry_id, [*chain.from_iterable(fields.items())]) for entry_id, fields in entries]


def _idempotency_keys(redis: SyncRedis, keys: Sequence[bytes]) -> Iterator[Piece]:
    """These never change, so they are read afterwards. One that is gone by then has expired."""
    for start in range(0, len(keys), ROWS_PER_TRIP):
        some = keys[start : start + ROWS_PER_TRIP]
        with redis.pipeline(transaction=False) as reads:
            for key in some:
                reads.hgetall(key)
                reads.pexpiretime(key.decode())
            replies = reads.execute()
        for key, fields, expires_ms in zip(some, replies[::2], replies[1::2], strict=True):
            if fields and expires_ms > 0:
                yield Piece(key, "hash", [list(field) for field in fields.items()], expires_ms)


def _piece(key: bytes, kind: Kind, values: list[Any]) -> Piece:
    if kind == "stream":
        return Piece(key, kind, [[entry_id, *fields] for entry_id, fields in values])
    if kind in ("hash", "zset"):
        pairs = zip(values[::2], values[1::2], strict=True)
        return Piece(key, kind, [[name, value] if kind == "hash" else [value, name] for name, value in pairs])
    return Piece(key, kind, [[value] for value in values])


def restore(redis: SyncRedis, file: BinaryIO, *, replace: bool) -> Counter[str]:
    """Store all of a backup or none of it. It is staged under other names, and then swapped in."""
    clear_staged(redis)
    staging = _STAGING + f"{secrets.token_hex(8)}:".encode()
    expiries: dict[bytes, int] = {}
    if not replace and any(
        redis.pttl(key) == -1 for key in redis.scan_iter(names.key("*", "*"), ROWS_PER_TRIP)
    ):
        raise _occupied()
    try:
        _stage(redis, read_backup(file), staging, expiries)
        keys: Iterable[Any] = chain.from_iterable(expiries.items())
        verdict: Any = redis.eval(_SWAP, 0, _ALL_KEYS, staging, "yes" if replace else "", *keys)
        if verdict == b"occupied":
            raise _occupied()
        if verdict == b"lost":
            raise Unavailable(
                "part of the backup was dropped while it was read, as happens when a server or another "
                "restore starts, and nothing changed; try again"
            )
    except BaseException:
        # If Redis is away, what was staged is cleared later, or expires.
        with suppress(RedisError):
            clear_staged(redis, staging)
        raise
    return _census(expiries)


def clear_staged(redis: SyncRedis, prefix: bytes = _STAGING) -> None:
    """Drop what interrupted restores left. One that is still running finds that out, and stores nothing."""
    found = redis.scan_iter(prefix + b"*", ROWS_PER_TRIP)
    # If Redis takes no writes, they expire.
    with suppress(ResponseError):
        while keys := list(islice(found, ROWS_PER_TRIP)):
            redis.unlink(*keys, *{key[: key.find(b":", len(_STAGING)) + 1] for key in keys})


def _stage(redis: SyncRedis, pieces: Iterable[Piece], staging: bytes, expiries: dict[bytes, int]) -> None:
    writes: Any = redis.pipeline(transaction=False)
    writes.set(staging, "", ex=STAGING_SECONDS)
    try:
        for piece in pieces:
            if not piece.key.startswith(f"{names.PREFIX}:".encode()) or not 0 <= piece.expires_ms < 2**53:
                raise Invalid(f"this backup holds the key {piece.key[:100]!r}, which is not Upperhand's")
            expiries[piece.key] = piece.expires_ms
            for row in piece.rows:
                writes.execute_command(_WRITES[piece.kind], staging + piece.key, *row)
            writes.expire(staging + piece.key, STAGING_SECONDS)
            if len(writes) >= ROWS_PER_TRIP:
                writes.execute()
        writes.execute()
    except ResponseError as error:
        cause = str(error).rpartition("caused error: ")[2]
        mend = "raise its maxmemory" if is_full(error) else "check that the file is a whole backup"
        raise Unavailable(
            f"Redis refused part of the backup ({cause}), and nothing changed; {mend}"
        ) from error


def _occupied() -> WrongMoment:
    return WrongMoment(
        "this Redis holds Upperhand data already, and nothing changed; restore into a new data directory, "
        "or give --replace to discard what is there"
    )


def _census(keys: Iterable[bytes]) -> Counter[str]:
    """The number of contests, characters and so on among `keys`."""
    items = {(match[1], key.rpartition(b":")[0]) for key in keys if (match := _ITEM.fullmatch(key))}
    return Counter(kind.decode() for kind, _ in items)
