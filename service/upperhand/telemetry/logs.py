"""One JSON object a line on standard error, from every process."""

import logging
import os
from contextvars import ContextVar
from datetime import UTC, datetime

import msgspec

from upperhand.schemas.errors import Invalid

LEVELS = ("debug", "info", "warning", "error")

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
"""The request being served, named in every line that is logged meanwhile."""


def log_line(at: float, level: str, logger: str, message: str, fields: dict[str, object]) -> str:
    """JSON escapes control characters, so no input can forge a line or drive a terminal."""
    head = {"time": datetime.fromtimestamp(at, UTC), "level": level, "logger": logger, "message": message}
    return msgspec.json.encode({**head, "pid": os.getpid(), **fields}, enc_hook=str).decode()


class JsonFormatter(logging.Formatter):
    """Adds what a caller passes as `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        fields: dict[str, object] = dict(getattr(record, "fields", {}))
        if serving := request_id.get():
            fields["request_id"] = serving
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        return log_line(record.created, record.levelname.lower(), record.name, record.getMessage(), fields)


def configure_logging() -> None:
    """Send all of this process's logging to standard error, from `UPPERHAND_LOG_LEVEL` up."""
    level = os.environ.get("UPPERHAND_LOG_LEVEL", "").strip().lower() or "info"
    if level not in LEVELS:
        raise Invalid(f"{level!r} is no level; use one of {', '.join(LEVELS)}.", field="UPPERHAND_LOG_LEVEL")
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("upperhand").setLevel(level.upper())
    logging.captureWarnings(True)
