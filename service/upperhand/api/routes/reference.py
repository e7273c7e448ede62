"""The API's description of itself."""

from functools import cache

from litestar import MediaType, Response

from upperhand.api import openapi
from upperhand.api.http.routing import Allow, Call, route
from upperhand.api.reference import reference_page


@route("GET", "/openapi.json", allow=Allow.PUBLIC, documented=False)
async def read_openapi(call: Call) -> bytes:
    return openapi.document_json()


@route("GET", "/docs", allow=Allow.PUBLIC, documented=False)
async def browse_reference(call: Call) -> Response[str]:
    return Response(
        _page(), media_type=MediaType.HTML, headers={"Content-Security-Policy": reference_page.POLICY}
    )


@cache
def _page() -> str:
    return reference_page.render(openapi.document())


ROUTES = [read_openapi, browse_reference]
