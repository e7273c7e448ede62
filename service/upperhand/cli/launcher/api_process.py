"""One API process, run as a module with the descriptor of the socket that `serve` listens on."""

import socket
import sys

import uvicorn

from upperhand.api.app import create_app
from upperhand.schemas.errors import Refusal
from upperhand.telemetry.logs import configure_logging

# Open feeds and long polls never finish by themselves, so shutdown waits only this long for answers.
DRAIN_SECONDS = 3


def main() -> None:
    configure_logging()
    try:
        app = create_app()
    except Refusal as refusal:
        sys.exit(refusal.detail)
    config = uvicorn.Config(
        app,
        lifespan="on",
        ws="none",
        log_config=None,
        # uvicorn's access log holds query strings, and a query may hold a token.
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])


if __name__ == "__main__":
    main()
