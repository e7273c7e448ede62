"""What a client raises. A server's refusal is the same `Refusal` that the rules raise in process."""

from upperhand.schemas import errors
from upperhand.schemas.errors import Problem, Refusal

_BY_STATUS = {
    kind.status: kind
    for kind in (
        errors.Unreadable,
        errors.Unauthorized,
        errors.Forbidden,
        errors.NotFound,
        errors.WrongMoment,
        errors.TooLarge,
        errors.Invalid,
        errors.TooOften,
        errors.Unavailable,
    )
}
_LASTING_CODES = ("job_failed", "newer_format")


class ClientError(Exception):
    """A failure that is no refusal."""


class Unreachable(ClientError):
    """No answer came. A POST may have been stored: send it again with this `idempotency_key`."""

    idempotency_key: str | None = None


class ServerError(ClientError):
    """The server has a bug, or what answered is no Upperhand server."""


class JobFailed(ClientError):
    """A job is over, and has no result. Its `status` is `failed` or `cancelled`."""

    def __init__(self, message: str, status: str = "failed") -> None:
        super().__init__(message)
        self.status = status


def error_of(problem: Problem) -> Refusal | ServerError:
    if problem.status == 500:
        return ServerError(problem.detail)
    refusal = _BY_STATUS.get(problem.status, Refusal)(
        problem.detail, code=problem.code, errors=problem.errors
    )
    # Set afterwards, since the detail names the field already.
    refusal.field, refusal.status = problem.field, problem.status
    return refusal


def is_passing(error: Exception) -> bool:
    """Whether the same request may go through later."""
    if isinstance(error, errors.TooOften | errors.Unavailable):
        return error.code not in _LASTING_CODES
    return isinstance(error, Unreachable)
