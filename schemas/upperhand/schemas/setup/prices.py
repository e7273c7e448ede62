"""What a world charges for each item of a sheet, and how high a value may start."""

from typing import Annotated

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Points, Request

Price = Annotated[float, Meta(ge=0, le=limits.POINTS)]
ManyTraits = Meta(max_length=limits.TRAITS_PER_WORLD)


class Caps(Request, kw_only=True):
    """The highest starting values. `traits` caps attributes, skills or qualities by name.

    `rounds` caps how long a move's condition holds, and `stun_rounds` one that stuns.
    """

    attribute: Points | None = None
    skill: Points | None = None
    quality: Points | None = None
    traits: Annotated[dict[Name, Points], ManyTraits] = {}
    armor: Points | None = None
    damage: Points | None = None
    heals: Points | None = None
    actions: Annotated[int, Meta(ge=1, le=limits.ACTIONS_PER_ROUND)] | None = None
    targets: Annotated[int, Meta(ge=1, le=limits.CONTESTANTS)] | None = None
    rounds: Points | None = None
    stun_rounds: Points | None = None


class Prices(Request, kw_only=True):
    """Left out, each is its ruleset's usual price. An item's cost is rounded up.

    Most are for one point. `traits` prices attributes, skills or qualities by name. `targets` and `rounds`
    are the share that each doubling adds; `uses`, `recharge` and `tax` set how much a drawback gives back.
    """

    attribute: Price | None = None
    skill: Price | None = None
    quality: Price | None = None
    traits: Annotated[dict[Name, Price], ManyTraits] = {}
    rolled_trait: Price | None = None
    armor: Price | None = None
    action: Price | None = None
    damage: Price | None = None
    die: Price | None = None
    harms: Price | None = None
    against: Price | None = None
    reputation: Price | None = None
    ranged: Price | None = None
    targets: Price | None = None
    heals: Price | None = None
    revives: Price | None = None
    cures: Price | None = None
    modifier: Price | None = None
    condition_armor: Price | None = None
    ongoing: Price | None = None
    stun: Price | None = None
    rounds: Price | None = None
    uses: Price | None = None
    recharge: Price | None = None
    tax: Price | None = None
    ability: Price | None = None
    pool: Price | None = None
    caps: Caps = Caps()
