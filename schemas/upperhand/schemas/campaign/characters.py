"""A stored character: the fold of their events, and how clients see it."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas.base import Record, Request, Ruleset
from upperhand.schemas.campaign.character_commands import Version
from upperhand.schemas.campaign.character_events import (
    CharacterEvent,
    CharacterPosition,
    GrowthPetition,
    WorldCopy,
)
from upperhand.schemas.campaign.checks import Capacity
from upperhand.schemas.catalogue import PageSize
from upperhand.schemas.setup.sheets import Sheet


class Character(CharacterPosition, kw_only=True):
    """`names` holds each name with the `seq` that gave it. A petition was last `granted_at` this one."""

    version: int
    names: tuple[tuple[int, str], ...] = ()
    granted_at: int = 0


class CharacterState(Record, kw_only=True):
    """`sheet` is the character as they now stand, in their `world`; `dormant` names what that leaves unused.

    `damage` and `fatigue` are points still to heal, by trait. `uses_left` is for today, by power or move.
    `cost` prices the unhurt sheet. `vitals` are the traits that put them out, and their checks roll `die`.
    In `d20` nothing costs points, `uses` has what `uses_left` holds when full, and a hero has a `level`.
    """

    id: str
    name: str
    version: int
    ruleset: Ruleset
    world: WorldCopy
    sheet: Sheet
    unhurt: Sheet
    dormant: tuple[str, ...]
    out: bool
    damage: dict[str, int]
    fatigue: dict[str, int]
    uses_left: dict[str, int]
    vitals: tuple[str, ...] = ()
    die: str | None = None
    tracks: dict[str, int] | None = None
    capacity: Capacity | None = None
    petitions: tuple[GrowthPetition, ...]
    cost: int
    uses: dict[str, int] = {}
    level: int | None = None


class CharacterStep(Record, kw_only=True):
    """The answer to a command: its events, and the character after them."""

    id: str
    version: int
    events: list[CharacterEvent]
    state: CharacterState


class CharacterMoment(Request, kw_only=True):
    at: Annotated[int, Meta(ge=1, le=2**53 - 1, description="Just after this event.")] | None = None


class CharacterHistoryQuery(Request, kw_only=True):
    after: Version = 0
    limit: PageSize = 200


class CarriedCharacter(Record, kw_only=True):
    """What became of one contestant. `event` is what was added to the character's history, now or before.

    A character is `missing` once deleted. One who entered as several `copies` waits for one to be chosen.
    """

    contestant: str
    character: str
    name: str
    status: Literal["carried", "already_carried", "missing", "copies"]
    event: CharacterEvent | None = None
    copies: tuple[str, ...] = ()


class CarriedBack(Record, kw_only=True):
    contest: str
    characters: list[CarriedCharacter]
