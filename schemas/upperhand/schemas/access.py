"""Who may do what: workspace keys, and tokens for one contest."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Record, Request

TokenRole = Literal["gm", "player", "spectator"]


class Caller(Record, kw_only=True):
    """What a key or token allows. `id` names it without giving it away; a workspace key is an `owner`.

    A token was made at the contest's `version`. `made_by` holds the id of the key that made it, and then of
    any GM token through which it did.
    """

    id: str
    workspace: str
    role: Literal["owner"] | TokenRole
    read_only: bool
    name: str | None = None
    created: str | None = None
    contest: str | None = None
    contestants: tuple[str, ...] = ()
    table_rolls: bool = False
    version: int = 0
    made_by: tuple[str, ...] = ()

    @property
    def is_gm(self) -> bool:
        """Whether hidden sheets, the seed and the GM's tools are open to this caller."""
        return self.role in ("owner", "gm")


class TokenRequest(Request, kw_only=True):
    """A player acts for `contestants`, and gives the table's own rolls only with `table_rolls`."""

    role: TokenRole
    contestants: Annotated[tuple[Name, ...], Meta(max_length=limits.CONTESTANTS)] = ()
    read_only: bool = False
    table_rolls: bool = False
    name: Name | None = None


class Revocation(Request, kw_only=True):
    """The tokens that a GM token made are revoked with it, unless `keep_tokens` is set."""

    keep_tokens: bool = False


class IssuedToken(Caller, kw_only=True):
    """`token` is the bearer key. Only its hash is kept."""

    token: str
