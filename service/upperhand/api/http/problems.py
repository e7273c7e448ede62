"""Every error as an RFC 9457 problem document."""

import logging
from http import HTTPStatus
from typing import Any

import msgspec
from litestar import Request, Response
from litestar.exceptions import HTTPException

from upperhand.schemas.errors import NotFound, Problem, Refusal, Unavailable
from upperhand.store.core.connection import is_away
from upperhand.store.core.fitness import lack_of_room

MEDIA_TYPE = "application/problem+json"
RETRY_SECONDS = 2

log = logging.getLogger(__name__)


class _WrongMethod(Refusal):
    status = 405
    code = "method_not_allowed"


class _Bug(Refusal):
    status = 500
    code = "internal_error"


def answer_error(request: Request[Any, Any, Any], error: Exception) -> Response[bytes]:
    refusal = _refusal_for(request, error)
    problem = Problem(
        type="about:blank",
        title=HTTPStatus(refusal.status).phrase,
        status=refusal.status,
        code=refusal.code,
        detail=refusal.detail,
        field=refusal.field,
        errors=refusal.errors,
    )
    headers = {}
    if refusal.status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    elif refusal.status == 405:
        headers["Allow"] = ", ".join(_methods_allowed(error))
    elif refusal.status in (429, 503):
        headers["Retry-After"] = str(getattr(refusal, "retry_seconds", RETRY_SECONDS))
    return Response(
        msgspec.json.encode(problem), status_code=refusal.status, media_type=MEDIA_TYPE, headers=headers
    )


def _refusal_for(request: Request[Any, Any, Any], error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if refusal := lack_of_room(error):
        return refusal
    if is_away(error):
        log.warning("Redis is away: %s", error)
        return Unavailable(
            "Redis does not answer; try again shortly, with the same idempotency key", code="redis_away"
        )
    path = request.scope["path"][:200]
    if isinstance(error, HTTPException) and error.status_code == 404:
        return NotFound(f"there is no route {path}; /docs lists them all", code="no_such_route")
    if isinstance(error, HTTPException) and error.status_code == 405:
        return _WrongMethod(
            f"{path} does not take {request.method}; use {' or '.join(_methods_allowed(error))}"
        )
    if isinstance(error, HTTPException) and error.status_code < 500:
        return Refusal(error.detail)
    log.error("%s %s failed", request.method, path, exc_info=error)
    return _Bug("the server has a bug here; its log has the cause")


def _methods_allowed(error: Exception) -> list[str]:
    """Litestar's list, in a fixed order and without the OPTIONS that every path takes."""
    allowed = (getattr(error, "headers", None) or {}).get("allow", "").split(", ")
    return [method for method in ("GET", "POST", "PUT", "PATCH", "DELETE") if method in allowed]
