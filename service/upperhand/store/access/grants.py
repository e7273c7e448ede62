"""Workspace keys and contest tokens, stored as hashes.

A key reads `uh.WORKSPACE.SECRET` and a token `uh.WORKSPACE.CONTEST.SECRET`, so each says where to look it up.
"""

import hashlib
import re
import secrets
from typing import Any

from upperhand.schemas.access import Caller
from upperhand.schemas.errors import Invalid, NotFound
from upperhand.store.core import names, records
from upperhand.store.core.commit import Expectation, RedisCommand, commit
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.quota import Room

_WORKSPACE = r"[a-z0-9][a-z0-9_-]{0,39}"
_BEARER = re.compile(rf"uh\.({_WORKSPACE})\.(?:([0-9a-f]{{1,40}})\.)?[0-9a-f]{{40}}")


def digest(bearer: str) -> str:
    return hashlib.sha256(bearer.encode()).hexdigest()


def bearer_for(caller: Caller, secret_hex: str) -> str:
    return ".".join(filter(None, ("uh", caller.workspace, caller.contest, secret_hex[:40])))


def grants_key(workspace: str, contest: str | None) -> str:
    return names.key(workspace, "contest", contest, "tokens") if contest else names.key(workspace, "keys")


def granting(caller: Caller, bearer: str) -> RedisCommand:
    return "HSET", grants_key(caller.workspace, caller.contest), digest(bearer), records.pack(caller)


async def find(redis: AsyncRedis, bearer: str) -> Caller | None:
    """Asks Redis every time, so that a revocation holds at once in every process."""
    match = _BEARER.fullmatch(bearer)
    data = await redis.hget(grants_key(match[1], match[2]), digest(bearer)) if match else None
    return records.unpack(data, Caller) if data else None


async def granted(redis: AsyncRedis, workspace: str, contest: str | None) -> list[Caller]:
    """A workspace's keys, or a contest's tokens, newest first."""
    callers = [records.unpack(data, Caller) for data in await redis.hvals(grants_key(workspace, contest))]
    return sorted(callers, key=lambda caller: caller.id, reverse=True)


def holds(caller: Caller, bearer: str) -> Expectation:
    return ("HEXISTS", grants_key(caller.workspace, caller.contest), digest(bearer)), 1


async def revoke(
    redis: AsyncRedis, workspace: str, contest: str | None, grant_id: str, *, keep_tokens: bool = False
) -> int:
    """Revoke a key or token, and the tokens that were made with it. Returns how many of those there were."""
    place = grants_key(workspace, contest)
    found = [(hashed, each) for hashed, each in await _stored(redis, place) if each.id == grant_id]
    if not found:
        raise NotFound(
            f"there is no {'token' if contest else 'key'} {grant_id[:100]!r}; it may be revoked already"
        )
    ((hashed, maker),) = found
    takes_tokens = maker.is_gm and not maker.read_only and not keep_tokens
    tokens = await _revoking_made_by(redis, maker) if takes_tokens else []
    await commit(redis, [("HDEL", place, hashed), *tokens], frees=True)
    # Some may have been made during the search. None can be from here on.
    if late := await _revoking_made_by(redis, maker) if takes_tokens else []:
        await commit(redis, late, frees=True)
    return len(tokens) + len(late)


async def _revoking_made_by(redis: AsyncRedis, maker: Caller) -> list[RedisCommand]:
    pattern = grants_key(maker.workspace, maker.contest or "*")
    places = {pattern} if maker.contest else {key.decode() async for key in redis.scan_iter(pattern, 1000)}
    return [
        ("HDEL", place, hashed)
        for place in places
        for hashed, token in await _stored(redis, place)
        # One that names no maker may be of any that is older.
        if maker.id in token.made_by or (not token.made_by and token.id > maker.id)
    ]


async def _stored(redis: AsyncRedis, place: str) -> list[tuple[bytes | str, Caller]]:
    return [(hashed, records.unpack(data, Caller)) for hashed, data in (await redis.hgetall(place)).items()]


async def make_key(
    redis: AsyncRedis, workspace: str, *, name: str | None = None, read_only: bool = False
) -> tuple[Caller, str]:
    """A new key, and its bearer text. A workspace exists as soon as it has a key."""
    if not re.fullmatch(_WORKSPACE, workspace):
        raise Invalid(
            f"{workspace!r} will not do; use up to 40 lower-case letters, digits, - and _, "
            "starting with a letter or digit",
            field="workspace",
        )
    caller = Caller(
        id=names.new_id(),
        workspace=workspace,
        role="owner",
        read_only=read_only,
        name=name,
        created=names.now(),
    )
    bearer = bearer_for(caller, secrets.token_hex(20))
    await commit(redis, [granting(caller, bearer)], room=Room.UNCOUNTED)
    return caller, bearer


async def all_keys(redis: AsyncRedis) -> list[Caller]:
    """Every workspace's keys."""
    found: set[Any] = {key async for key in redis.scan_iter(match=grants_key("*", None), count=1000)}
    callers = [records.unpack(data, Caller) for key in found for data in await redis.hvals(key)]
    return sorted(callers, key=lambda caller: (caller.workspace, caller.id))
