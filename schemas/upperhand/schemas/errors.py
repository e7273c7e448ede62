"""Refusals, raised at any depth and shown by the API as RFC 9457 problems."""

from upperhand.schemas.base import Record


class Fault(Record):
    """One of several things wrong with a request."""

    field: str
    detail: str


class Problem(Record, kw_only=True):
    """The body of every error. `code` is stable; `field` is a path such as `sides[0].name`."""

    type: str
    title: str
    status: int
    code: str
    detail: str
    field: str | None = None
    errors: tuple[Fault, ...] = ()


class Refusal(Exception):
    """A request that is turned down. The detail names the field, the cause and the mend."""

    status = 400
    code = "unreadable"

    def __init__(
        self,
        detail: str,
        *,
        field: str | None = None,
        code: str | None = None,
        errors: tuple[Fault, ...] = (),
    ) -> None:
        self.detail = f"{field}: {detail}" if field else detail
        self.field = field
        self.code = code or self.code
        self.errors = errors
        super().__init__(self.detail)


class Unreadable(Refusal):
    """Not JSON, YAML or a table at all."""


class Unauthorized(Refusal):
    status = 401
    code = "unauthorized"


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    status = 404
    code = "not_found"


class WrongMoment(Refusal):
    status = 409
    code = "wrong_moment"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class Invalid(Refusal):
    status = 422
    code = "invalid"


class TooOften(Refusal):
    status = 429
    code = "too_often"


class Unavailable(Refusal):
    status = 503
    code = "unavailable"
