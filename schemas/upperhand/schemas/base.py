"""The two kinds of struct, and the bounded values that they share."""

from typing import Annotated, Any, Generic, Literal, TypeVar, dataclass_transform

from msgspec import Meta, Struct, field

from upperhand.schemas import limits

# Every version of the rules that this release plays, and the latest. A contest that names none has 1.
RULES_VERSIONS = (1,)
RULES_VERSION = RULES_VERSIONS[-1]
FORMAT_VERSION = 1

Ruleset = Literal["dice", "cards", "d20"]
Name = Annotated[str, Meta(min_length=1, max_length=limits.NAME_CHARS)]
Prose = Annotated[str, Meta(min_length=1, max_length=limits.PROSE_CHARS)]
Points = Annotated[int, Meta(ge=0, le=limits.POINTS)]
Bonus = Annotated[int, Meta(ge=-limits.POINTS, le=limits.POINTS)]
Seed = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Level = Annotated[int, Meta(ge=1, le=limits.POINTS)] | Name
DiceText = Annotated[str, Meta(min_length=1, max_length=limits.DICE_CHARS)] | Points
# A tabletop's own data, which the rules never read.
Metadata = dict[str, Any]

Item = TypeVar("Item")


# The decorator tells type checkers what msgspec does: subclasses inherit `frozen`.
@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Request(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """What a user writes. An unknown field is refused."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """What the server writes. A field at its default is left out; one with no default never is.

    It is plain data with no cycles, which the garbage collector need not follow.
    """


class Page(Record, Generic[Item]):
    """One page of a list. `next` is the cursor of the following page."""

    items: list[Item]
    next: str | None
