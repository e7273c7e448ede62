"""One API process, run as a module with the descriptor of the socket that `serve` listens on."""

import gc
import socket
import sys
from typing import cast

import uvicorn
from litestar import Litestar

from upperhand.api.app import create_app
from upperhand.api.http.open_requests import open_requests_of
from upperhand.cli.launcher.child_processes import inherited_socket
from upperhand.schemas.errors import Refusal
from upperhand.telemetry.logs import configure_logging

DRAIN_SECONDS = 8
# More than the requests in flight hold, so the collector seldom walks what is about to be freed anyway.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


class ApiServer(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Let go of feeds and long polls, which have no end, and wait for the other answers."""
        # uvicorn has no public hook before it waits for answers, so pyproject.toml bounds its version.
        open_requests_of(cast(Litestar, self.config.app)).close()
        await super().shutdown(sockets)


def main() -> None:
    listener = inherited_socket(int(sys.argv[1]))
    configure_logging()
    try:
        app = create_app()
    except Refusal as refusal:
        sys.exit(refusal.detail)
    config = uvicorn.Config(
        app,
        # The usual loop of Windows binds a socket to one process for good.
        loop="asyncio:SelectorEventLoop" if sys.platform == "win32" else "auto",
        lifespan="on",
        ws="none",
        proxy_headers=False,
        log_config=None,
        # uvicorn's access log holds query strings, and a query may hold a token.
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    ApiServer(config).run([listener])


if __name__ == "__main__":
    main()
