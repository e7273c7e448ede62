"""Who is calling, and whether a route is theirs to call."""

import hmac
from enum import Enum

from upperhand.api.access.owner_key import WrongKeys
from upperhand.schemas.access import Caller
from upperhand.schemas.errors import Forbidden, Unauthorized
from upperhand.store.access import grants
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.core.names import DEFAULT_WORKSPACE

OWNER = Caller(id="owner", workspace=DEFAULT_WORKSPACE, role="owner", read_only=False)
NOBODY = Caller(id="nobody", workspace="", role="spectator", read_only=True)


class Allow(Enum):
    """The least that a route asks for. A token must also be for the `{contest_id}` in the path."""

    OWNER = "a workspace key"
    GM = "a workspace key or this contest's GM token"
    PLAYER = "a workspace key, or this contest's GM or player token"
    SPECTATOR = "a workspace key or any token of this contest"
    ANY_KEY = "any key or token"
    PUBLIC = "no key"


_TOKEN_ROLES = {
    Allow.OWNER: (),
    Allow.GM: ("gm",),
    Allow.PLAYER: ("gm", "player"),
    Allow.SPECTATOR: ("gm", "player", "spectator"),
}


def bearer_in(authorization: str | None, query_token: str | None) -> str:
    if query_token is not None:
        return query_token
    scheme, _, bearer = (authorization or "").strip().partition(" ")
    if scheme.lower() != "bearer" or not bearer:
        raise Unauthorized("send your key in the header `Authorization: Bearer KEY`", field="Authorization")
    return bearer.strip()


async def identify(
    redis: AsyncRedis, owner_key: str, wrong_keys: WrongKeys, bearer: str, *, in_url: bool
) -> Caller:
    is_owner = bool(owner_key) and hmac.compare_digest(bearer.encode(), owner_key.encode())
    caller = OWNER if is_owner else await grants.find(redis, bearer)
    if caller is None:
        await wrong_keys.slow()
        raise Unauthorized(
            "this key is unknown or has been revoked; ask for a new one",
            field="token" if in_url else "Authorization",
        )
    if in_url and not (caller.read_only and caller.contest):
        raise Forbidden(
            "only a read-only contest token may go in a URL; make one with `read_only: true`, "
            "or send this key in the Authorization header",
            field="token",
            code="token_in_url",
        )
    return caller


async def refuse_if_revoked(redis: AsyncRedis, caller: Caller, bearer: str) -> None:
    """For a request that has lasted, since it was let in."""
    if caller is not OWNER and caller is not NOBODY and await grants.find(redis, bearer) is None:
        raise Unauthorized("this key has been revoked; ask for a new one", field="Authorization")


def authorize(caller: Caller, allow: Allow, contest_id: str | None, *, writes: bool) -> None:
    if caller.role != "owner" and allow is not Allow.ANY_KEY:
        if caller.role not in _TOKEN_ROLES[allow]:
            raise Forbidden(f"a {caller.role} token cannot do this; it takes {allow.value}")
        if caller.contest != contest_id:
            raise Forbidden(f"this token is for contest {caller.contest} alone; use {allow.value}")
    if writes and caller.read_only:
        raise Forbidden("this key is read-only; use one that may write", code="read_only")
