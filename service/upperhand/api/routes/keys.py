"""Contest tokens, and what a key allows."""

from upperhand.api.http.routing import Allow, Call, route
from upperhand.api.reference import examples
from upperhand.schemas.access import Caller, IssuedToken, Revocation, TokenRequest
from upperhand.schemas.base import Page
from upperhand.store.access import grants
from upperhand.usecases.access import tokens
from upperhand.usecases.access.visibility import still_playing


@route("GET", "/v1/me", allow=Allow.ANY_KEY)
async def identify_caller(call: Call) -> Caller:
    """Say what the caller's key allows."""
    caller = call.caller
    if caller.contest and caller.contestants:
        return still_playing(caller, (await call.contests.head(call.workspace, caller.contest)).contest)
    return caller


@route("POST", "/v1/contests/{contest_id}/tokens", status=201, allow=Allow.GM, examples=examples.TOKENS)
async def create_token(call: Call, contest_id: str, body: TokenRequest) -> IssuedToken:
    """Make a bearer key for this contest alone.

    The token is shown this once. Only a read-only one may go in a URL.
    """
    return await tokens.issue(call, contest_id, body, call.bearer)


@route("GET", "/v1/contests/{contest_id}/tokens", allow=Allow.GM)
async def list_tokens(call: Call, contest_id: str) -> Page[Caller]:
    """List what a contest's tokens allow, newest first."""
    contest = (await call.contests.head(call.workspace, contest_id)).contest
    granted = await grants.granted(call.redis, call.workspace, contest_id)
    return Page([still_playing(token, contest) for token in granted], None)


@route("DELETE", "/v1/contests/{contest_id}/tokens/{token_id}", allow=Allow.GM)
async def revoke_token(call: Call, contest_id: str, token_id: str, query: Revocation) -> None:
    """Revoke a token at once, with the tokens that it made."""
    await grants.revoke(call.redis, call.workspace, contest_id, token_id, keep_tokens=query.keep_tokens)


ROUTES = [identify_caller, create_token, list_tokens, revoke_token]
