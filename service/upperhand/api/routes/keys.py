"""Contest tokens, and what a key allows."""

from upperhand.api.http.routing import Allow, Call, route
from upperhand.api.reference import examples
from upperhand.schemas.access import Caller, IssuedToken, TokenRequest
from upperhand.schemas.base import Page
from upperhand.store.access import grants
from upperhand.store.live.contests import CONTESTS
from upperhand.usecases.access import tokens


@route("GET", "/v1/me", allow=Allow.ANY_KEY)
async def identify_caller(call: Call) -> Caller:
    """Say what the caller's key allows."""
    return call.caller


@route("POST", "/v1/contests/{contest_id}/tokens", status=201, allow=Allow.GM, examples=examples.TOKENS)
async def create_token(call: Call, contest_id: str, body: TokenRequest) -> IssuedToken:
    """Make a bearer key for this contest alone.

    The token is shown this once. Only a read-only one may go in a URL.
    """
    return await tokens.issue(call, contest_id, body, call.bearer)


@route("GET", "/v1/contests/{contest_id}/tokens", allow=Allow.GM)
async def list_tokens(call: Call, contest_id: str) -> Page[Caller]:
    """List what a contest's tokens allow, newest first."""
    await CONTESTS.entry(call.redis, call.workspace, contest_id)
    return Page(await grants.granted(call.redis, call.workspace, contest_id), None)


@route("DELETE", "/v1/contests/{contest_id}/tokens/{token_id}", allow=Allow.GM)
async def revoke_token(call: Call, contest_id: str, token_id: str) -> None:
    """Revoke a token, at once."""
    await grants.revoke(call.redis, call.workspace, contest_id, token_id)


ROUTES = [identify_caller, create_token, list_tokens, revoke_token]
