"""The web page: the files of `page`, under a policy that lets nothing else load or run."""

import hashlib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from litestar import Response

from upperhand.api import page_facts
from upperhand.api.http.routing import Allow, Call, route
from upperhand.schemas.errors import NotFound

FOLDER = Path(__file__).parents[2] / "page"
MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".csv": "text/csv",
    ".txt": "text/plain",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Revalidated on every load, so that an upgrade never mixes old scripts with new ones.
    "Cache-Control": "no-cache",
}


class Asset(NamedTuple):
    content: bytes
    media_type: str
    etag: str


@route("GET", "/", allow=Allow.PUBLIC, documented=False)
async def read_page(call: Call) -> Response[bytes]:
    return _answer(call, "index.html")


@route("GET", "/page/{folder}/{name}", allow=Allow.PUBLIC, documented=False)
async def read_page_file(call: Call, folder: str, name: str) -> Response[bytes]:
    return _answer(call, f"{folder}/{name}")


def _answer(call: Call, path: str) -> Response[bytes]:
    asset = _assets().get(path)
    if asset is None:
        raise NotFound("the web page has no such file; reload the page")
    headers = HEADERS | {"ETag": asset.etag}
    if call.request.headers.get("If-None-Match") == asset.etag:
        return Response(b"", status_code=304, headers=headers)
    return Response(asset.content, media_type=asset.media_type, headers=headers)


@cache
def _assets() -> dict[str, Asset]:
    """Every file is read once, so a request's path is only ever a key here and never reaches the disk."""
    files = (path for path in FOLDER.rglob("*") if path.suffix in MEDIA_TYPES)
    contents = {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in files}
    contents["core/facts.js"] = page_facts.script()
    return {name: _asset(name, content) for name, content in contents.items()}


def _asset(name: str, content: bytes) -> Asset:
    return Asset(content, MEDIA_TYPES[Path(name).suffix], f'"{hashlib.sha256(content).hexdigest()[:32]}"')


ROUTES = [read_page, read_page_file]
