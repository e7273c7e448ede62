"""The one way to write: check the idempotency key and the expectations, then store all or nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from upperhand.schemas.errors import Invalid
from upperhand.store.core import names
from upperhand.store.core.batching import Batcher
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.disk import disk_refusal
from upperhand.store.core.quota import USAGE_KEY, Room, workspace_full
from upperhand.store.core.scripts import Argument, Script

IDEMPOTENCY_SECONDS = 24 * 3600

# A Redis command on one key, such as ("XADD", key, "7-0", "event", data).
RedisCommand = tuple[str, str, *tuple[Argument, ...]]
# A read, and what it must give ("" for nil), such as (("XLEN", key), 6).
Expectation = tuple[RedisCommand, bytes | str | int]

# Redis rolls nothing back, so every check comes before the first write. The shebang makes a full Redis
# refuse the script as a whole.
_COMMIT = """
local fingerprint, answer, checks = ARGV[1], ARGV[2], tonumber(ARGV[3])
local workspace, most = ARGV[4], tonumber(ARGV[5])
local once = fingerprint ~= '' and KEYS[#KEYS]
if once then
  local first = redis.call('HMGET', once, 'request', 'answer')
  if first[1] then return first end
end
local at = 6
local function run()
  local size = tonumber(ARGV[at])
  local reply = redis.call(unpack(ARGV, at + 1, at + size))
  at = at + size + 1
  return reply
end
for check = 1, checks do
  if tostring(run() or '') ~= ARGV[at] then return check end
  at = at + 1
end
if most > 0 then
  local size = once and #answer + 256 or 0
  for index = at, #ARGV do size = size + #ARGV[index] end
  if redis.call('HINCRBY', KEYS[1], workspace, size) > most then
    redis.call('HINCRBY', KEYS[1], workspace, -size)
    return -1
  end
end
while at <= #ARGV do
  if ARGV[at + 1] == 'UNLINK' then
    local freed = tonumber(redis.pcall('MEMORY', 'USAGE', ARGV[at + 2], 'SAMPLES', 0))
    local used = freed and tonumber(redis.call('HGET', KEYS[1], workspace))
    if used then redis.call('HSET', KEYS[1], workspace, math.max(0, used - freed)) end
  end
  run()
end
if once then
  redis.call('HSET', once, 'request', fingerprint, 'answer', answer)
  redis.call('EXPIRE', once, %d)
end
return 0
"""
_STORE = Script("#!lua" + _COMMIT % IDEMPOTENCY_SECONDS)
_FREE = Script("#!lua flags=allow-oom" + _COMMIT % IDEMPOTENCY_SECONDS)


class Once(NamedTuple):
    """An idempotency key's place in Redis, and the fingerprint of the request that bears it."""

    key: str
    fingerprint: str


class AlreadyDone(Exception):
    """This very request was carried out before. The API replies with its first `answer`."""

    def __init__(self, answer: bytes) -> None:
        super().__init__("already done")
        self.answer = answer


async def commit(
    redis: AsyncRedis | Batcher,
    writes: Sequence[RedisCommand],
    *,
    expect: Sequence[Expectation] = (),
    once: Once | None = None,
    answer: bytes = b"",
    frees: bool = False,
    room: Room = Room.PLAY,
) -> bool:
    """Make all of `writes`; or none, and return False, if an expectation fails.

    With `once`, `answer` is kept, and a repeat raises `AlreadyDone`. A commit that `frees` memory runs
    even when Redis is full. Any other must fit in that `room` of its workspace's quota.
    """
    keys: dict[str, None] = {USAGE_KEY: None}
    workspace = names.workspace_of(writes[0][1] if writes else once.key if once else "")
    args: list[Argument] = [once.fingerprint, answer] if once else ["", ""]
    args += (len(expect), workspace, 0 if frees or not workspace else room.most_bytes)
    for read, expected in expect:
        keys[read[1]] = None
        args += (len(read), *read, expected)
    size = len(answer)
    for write in writes:
        keys[write[1]] = None
        args += (len(write), *write)
        if isinstance(value := write[-1], bytes):
            size += len(value)
    if not frees and (refusal := disk_refusal(size)):
        raise refusal
    reply = await (_FREE if frees else _STORE)(redis, [*keys, once.key] if once else [*keys], args)
    if once and isinstance(reply, list):
        raise _repeat(once, *reply)
    if reply == -1:
        raise workspace_full(room)
    return bool(reply == 0)


async def recall(redis: AsyncRedis, once: Once | None) -> None:
    """Raise as `commit` would if the key has been used, so that costly work is not done again."""
    if once:
        fingerprint, answer = await redis.hmget(once.key, ["request", "answer"])
        if isinstance(fingerprint, bytes) and isinstance(answer, bytes):
            raise _repeat(once, fingerprint, answer)


def _repeat(once: Once, fingerprint: bytes, answer: bytes) -> Exception:
    if fingerprint.decode() == once.fingerprint:
        return AlreadyDone(answer)
    return Invalid(
        "this key was used for a different request; give each request a key of its own",
        field="idempotency_key",
        code="idempotency_key_reused",
    )
