"""Making a token for one contest."""

import hmac
import secrets
from typing import NamedTuple

import msgspec
from msgspec.structs import asdict

from upperhand.rules.play.seats import seat_of
from upperhand.schemas.access import Caller, IssuedToken, TokenRequest
from upperhand.schemas.errors import Forbidden, Invalid, Unauthorized, WrongMoment
from upperhand.schemas.play.position import Contest
from upperhand.store.access import grants
from upperhand.store.core import names
from upperhand.store.core.commit import AlreadyDone, commit, recall
from upperhand.store.live import request_keys
from upperhand.store.live.contests import CONTESTS
from upperhand.usecases.context import CallContext

TOKENS_PER_CONTEST = 1_000


class _Receipt(NamedTuple):
    """What a repeated request needs to get its token again, though Redis never holds the token."""

    grant: Caller
    salt: str

    def token(self, makers_key: str) -> str:
        secret = hmac.digest(makers_key.encode(), self.salt.encode(), "sha256")
        return grants.bearer_for(self.grant, secret.hex())


async def issue(call: CallContext, contest_id: str, wanted: TokenRequest, makers_key: str) -> IssuedToken:
    """The token is derived from `makers_key`, so that only its maker can have it again."""
    try:
        await recall(call.redis, call.once)
        receipt = await _grant(call, contest_id, wanted, makers_key)
    except AlreadyDone as done:
        receipt = msgspec.json.decode(done.answer, type=_Receipt)
    return IssuedToken(**asdict(receipt.grant), token=receipt.token(makers_key))


async def _grant(call: CallContext, contest_id: str, wanted: TokenRequest, makers_key: str) -> _Receipt:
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
        version=contest.version,
        made_by=(*call.caller.made_by, call.caller.id),
    )
    # The owner's key is not stored.
    unrevoked = [grants.holds(call.caller, makers_key)] if call.caller.created else []
    receipt = _Receipt(grant, secrets.token_hex(32))
    stored = await commit(
        call.redis,
        [
            grants.granting(grant, receipt.token(makers_key)),
            *request_keys.listing(call.workspace, contest_id, call.once),
        ],
        expect=[CONTESTS.holds(call.workspace, contest_id), *unrevoked],
        once=call.once,
        answer=msgspec.json.encode(receipt),
    )
    if not stored:
        await CONTESTS.entry(call.redis, call.workspace, contest_id)
        raise Unauthorized("this key has been revoked; ask for a new one", field="Authorization")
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
