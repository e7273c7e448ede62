"""Contest tokens, and what a key allows."""

import hmac
import secrets
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict

from upperhand.api.http.routing import Allow, Call, route
from upperhand.api.reference import examples
from upperhand.rules.play.seats import seat_of
from upperhand.schemas.access import Caller, IssuedToken, TokenRequest
from upperhand.schemas.base import Page
from upperhand.schemas.errors import Forbidden, Invalid, WrongMoment
from upperhand.schemas.position import Contest
from upperhand.store.access import grants
from upperhand.store.core import names
from upperhand.store.core.commit import AlreadyDone, commit, recall
from upperhand.store.live.contests import CONTESTS

TOKENS_PER_CONTEST = 1_000


class _Receipt(NamedTuple):
    """What a repeated request needs to get its token again, though Redis never holds the token."""

    grant: Caller
    salt: str

    def token(self, makers_key: str) -> str:
        secret = hmac.digest(makers_key.encode(), self.salt.encode(), "sha256")
        return grants.bearer_for(self.grant, secret.hex())


@route("GET", "/v1/me", allow=Allow.ANY_KEY)
async def identify_caller(call: Call) -> Caller:
    """Say what the caller's key allows."""
    return call.caller


@route("POST", "/v1/contests/{contest_id}/tokens", status=201, allow=Allow.GM, examples=examples.TOKENS)
async def create_token(call: Call, contest_id: str, body: TokenRequest) -> IssuedToken:
    """Make a bearer key for this contest alone.

    The token is shown this once. Only a read-only one may go in a URL.
    """
    try:
        await recall(call.redis, call.once)
        receipt = await _grant(call, contest_id, body)
    except AlreadyDone as done:
        receipt = msgspec.json.decode(done.answer, type=_Receipt)
    return IssuedToken(**asdict(receipt.grant), token=receipt.token(call.bearer))


@route("GET", "/v1/contests/{contest_id}/tokens", allow=Allow.GM)
async def list_tokens(call: Call, contest_id: str) -> Page[Caller]:
    """List what a contest's tokens allow, newest first."""
    await CONTESTS.entry(call.redis, call.workspace, contest_id)
    return Page(await grants.granted(call.redis, call.workspace, contest_id), None)


@route("DELETE", "/v1/contests/{contest_id}/tokens/{token_id}", allow=Allow.GM)
async def revoke_token(call: Call, contest_id: str, token_id: str) -> None:
    """Revoke a token, at once."""
    await grants.revoke(call.redis, call.workspace, contest_id, token_id)


async def _grant(call: Call, contest_id: str, wanted: TokenRequest) -> _Receipt:
    if call.caller.role == "gm" and wanted.role == "gm" and not wanted.read_only:
        raise Forbidden("a GM token cannot make another that writes; use a workspace key", field="role")
    contest = (await call.contests.head(call.workspace, contest_id)).contest
    if await call.redis.hlen(grants.grants_key(call.workspace, contest_id)) >= TOKENS_PER_CONTEST:
        raise WrongMoment(
            f"a contest has at most {TOKENS_PER_CONTEST:,} tokens; revoke some", code="too_many_tokens"
        )
    grant = Caller(
        id=names.new_id(),
        workspace=call.workspace,
        role=wanted.role,
        read_only=wanted.read_only,
        name=wanted.name,
        created=names.now(),
        contest=contest_id,
        contestants=_contestants(contest, wanted),
        table_rolls=wanted.table_rolls,
    )
    receipt = _Receipt(grant, secrets.token_hex(32))
    stored = await commit(
        call.redis,
        [grants.granting(grant, receipt.token(call.bearer))],
        expect=[CONTESTS.holds(call.workspace, contest_id)],
        once=call.once,
        answer=msgspec.json.encode(receipt),
    )
    if not stored:
        raise CONTESTS.not_found(contest_id)
    return receipt


def _contestants(contest: Contest, wanted: TokenRequest) -> tuple[str, ...]:
    if wanted.role == "player" and not wanted.contestants:
        raise Invalid("a player needs someone to play; list their ids or names", field="contestants")
    if wanted.role != "player" and (wanted.contestants or wanted.table_rolls):
        raise Invalid(
            f"only a player has this, not a {wanted.role}; leave it out",
            field="contestants" if wanted.contestants else "table_rolls",
        )
    seats = (seat_of(contest, name, f"contestants[{index}]") for index, name in enumerate(wanted.contestants))
    return tuple(dict.fromkeys(contest.sheets[seat].id for seat in seats))


ROUTES = [identify_caller, create_token, list_tokens, revoke_token]
