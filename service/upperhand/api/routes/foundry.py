"""The Foundry VTT module, for its installer: a manifest that names a download."""

import io
import zipfile
from pathlib import Path
from typing import Any

import msgspec
from litestar import Response

from upperhand.api.http.calls import header
from upperhand.api.http.routing import Allow, Call, route

ZIP = "application/zip"

_IN_A_WHEEL = Path(__file__).parents[1] / "foundry_module"
_IN_A_CHECKOUT = Path(__file__).parents[3].parent / "integrations" / "foundry" / "upperhand"
FOLDER = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _IN_A_CHECKOUT


@route("GET", "/foundry/module.json", allow=Allow.PUBLIC, documented=False)
async def read_foundry_manifest(call: Call) -> dict[str, Any]:
    return _manifest(call)


@route("GET", "/foundry/upperhand.zip", allow=Allow.PUBLIC, documented=False)
async def download_foundry_module(call: Call) -> Response[bytes]:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        # Foundry looks for updates at the address in the manifest that it installed.
        archive.writestr("module.json", msgspec.json.encode(_manifest(call)))
        for script in sorted(FOLDER.glob("scripts/*.js")):
            archive.writestr(f"scripts/{script.name}", script.read_bytes())
    return Response(content.getvalue(), media_type=ZIP)


def _manifest(call: Call) -> dict[str, Any]:
    """Its addresses are those by which this request came."""
    scheme = "https" if header(call.request, b"x-forwarded-proto") == "https" else call.request.url.scheme
    prefix = (header(call.request, b"x-forwarded-prefix") or "").strip("/")
    here = "/".join(filter(None, (f"{scheme}://{call.request.url.netloc}", prefix, "foundry")))
    written: dict[str, Any] = msgspec.json.decode((FOLDER / "module.json").read_bytes())
    return written | {"manifest": f"{here}/module.json", "download": f"{here}/upperhand.zip"}


ROUTES = [read_foundry_manifest, download_foundry_module]
