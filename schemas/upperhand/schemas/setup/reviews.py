"""What is legal in a set-up but probably not what was meant, and how to mend it."""

from typing import Any, Literal

from upperhand.schemas.base import Record, Request
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup

Path = tuple[str | int, ...]
Doubt = Literal[
    "unknown_skill", "different_dice", "unrolled_skill", "no_damage",
    "never_reached", "never_usable", "endless_healing", "unknown_name", "unknown_condition", "no_effect",
    "enters_hurt", "blank_sheet", "not_carried_back", "printed_number",
]  # fmt: skip


class Edit(Record):
    """Put `value` at `path`, making any object on the way that is missing.

    A null `value` removes the field.
    """

    path: Path
    value: Any


class Mend(Record):
    """`label` says what the `edits` do, in a few words."""

    label: str
    edits: tuple[Edit, ...]


class Notice(Record, kw_only=True):
    """`text` is the warning. `field` is where to look, and there is a `mend` if one is likely to be right."""

    code: Doubt
    field: str
    text: str
    mend: Mend | None


class Interpretation(Record, kw_only=True):
    """What was taken to be meant at `field`, and the edits that `overrule` it."""

    field: str
    text: str
    overrule: Mend | None


class ReviewRequest(Request, kw_only=True):
    """Give a `contest` or an `adventure`."""

    contest: Setup | None = None
    adventure: Adventure | None = None


class Review(Record, kw_only=True):
    """Paths start inside the contest or adventure, as it was sent. After one mend, ask again."""

    notices: list[Notice]
    choices: list[Interpretation] = []
