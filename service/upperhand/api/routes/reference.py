"""The API's description of itself."""

from upperhand.api import openapi
from upperhand.api.routing import Allow, Call, route


@route("GET", "/openapi.json", allow=Allow.PUBLIC, documented=False)
async def read_openapi(call: Call) -> bytes:
    return openapi.document_json()


ROUTES = [read_openapi]
