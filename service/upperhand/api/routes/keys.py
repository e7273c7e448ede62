"""Contest tokens, and what a key allows."""

from upperhand.api.routing import Allow, Call, route
from upperhand.schemas.access import Caller


@route("GET", "/v1/me", allow=Allow.ANY_KEY)
async def identify_caller(call: Call) -> Caller:
    """Say what the caller's key allows."""
    return call.caller


ROUTES = [identify_caller]
