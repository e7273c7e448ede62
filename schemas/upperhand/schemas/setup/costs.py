"""What a sheet costs in points, and which of its world's limits it breaks."""

from typing import Literal

from upperhand.schemas.base import Name, Record, Request, Ruleset
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World

ItemKind = Literal[
    "attribute", "skill", "attack", "armor", "quality", "power", "max_refund", "rolled_trait", "actions",
    "aid", "dice", "harms", "against", "reputation", "ranged", "targets", "condition", "revives", "cures",
    "drawbacks", "ability", "pool",
]  # fmt: skip


class SheetInWorld(Request, kw_only=True):
    """A sheet to price or to store. `world` is inline, or the id of a stored one."""

    ruleset: Ruleset | None = None
    world: World | Name | None = None
    character: Sheet


class CostItem(Record):
    """`value` is what the sheet says. A negative `cost` is given back. A move's items all bear its name."""

    kind: ItemKind
    name: str
    value: int
    cost: int


class Violation(Record):
    """`limit` is the field of the world that is broken, and `field` the place on the sheet."""

    limit: Literal["budget", "max_refund", "dice", "power_kinds", "max_powers", "max_power_level", "caps"]
    field: str
    detail: str


class Cost(Record, kw_only=True):
    """The costs of the `items` add up to `total`. `attributes` are those that the world has."""

    total: int
    budget: int | None
    items: tuple[CostItem, ...]
    violations: tuple[Violation, ...]
    attributes: tuple[str, ...] = ()
