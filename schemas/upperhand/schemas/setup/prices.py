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
    """Left out, each is its usual price, given here in brackets. An item's cost is rounded up.

    These are for one point or level: `attribute`, `skill` and `quality` (1), `armor` and `damage` (1, or 0 in
    `cards`), `heals` (0.5), and a `pool`'s size (0.5). `traits` prices attributes, skills or qualities by
    name. `rolled_trait` (0) is added for each point above average of a trait that fights in place of BS or
    Fighting. Each `action` after the first has a price (6, or 2 in `cards`).

    A move pays for being `ranged` (1), for `cures` (1), `revives` (2, or 1 in `cards`), `against` (0),
    `reputation` (0) and each `die` (0). If it `harms` another trait than the vital, it pays for each point
    of a usual blow (0). Each doubling of its `targets`, up to 16, adds that share of its price (0.5).

    A condition pays for `stun` (3, or 1.5 in `cards`), and for each point of `modifier` (0.5, or 1 in
    `cards`), `condition_armor` (0.75, or 0.5 in `cards`) and `ongoing` damage or healing (1). Each doubling
    of its rounds + 1, up to 15 rounds, adds the share `rounds` (0.5). `ability` (1) multiplies an ability's.

    A move with n uses gives back `uses` / (n + `uses`) of its price (1), and a daily use counts half. Uses
    in each contest give nothing back on damage unless the world sets `uses`. A move that recharges in n
    rounds has its price divided by 1 + `recharge` * log2(n + 1), or n + 2 for someone with several actions
    (0.5). Each point of `tax` gives back so much, up to half of the price (0.5). These drawbacks leave at
    least 1 point, and are no weakness under `max_refund`.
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
