"""The prices in force in a world. The schema `Prices` says what each is for."""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple, TypeVar

from upperhand.rules import names
from upperhand.rules.rulesets import path, refuse_foreign, rules_of
from upperhand.rules.setup.attributes import short_name
from upperhand.schemas.setup.prices import Prices
from upperhand.schemas.setup.worlds import World

Value = TypeVar("Value")

DICE_PRICES = ("attribute", "skill", "die", "reputation", "tax")


class PriceList(NamedTuple):
    """The defaults are those of `dice`."""

    attribute: float = 1
    skill: float = 1
    quality: float = 1
    rolled_trait: float = 0
    armor: float = 1
    action: float = 6
    damage: float = 1
    die: float = 0
    harms: float = 0
    against: float = 0
    reputation: float = 0
    ranged: float = 1
    targets: float = 0.5
    heals: float = 0.5
    revives: float = 2
    cures: float = 1
    modifier: float = 0.5
    condition_armor: float = 0.75
    ongoing: float = 1
    stun: float = 3
    rounds: float = 0.5
    uses: float = 1
    recharge: float = 0.5
    tax: float = 0.5
    ability: float = 1
    pool: float = 0.5


USUAL_DICE = PriceList()
USUAL_CARDS = PriceList(armor=0, damage=0, action=2, modifier=1, condition_armor=0.5, stun=1.5, revives=1)


def prices_of(world: World) -> PriceList:
    usual = USUAL_DICE if rules_of(world).has_attributes else USUAL_CARDS
    given = ((name, getattr(world.prices, name, None)) for name in PriceList._fields)
    return usual._replace(**{name: price for name, price in given if price is not None})


def by_trait(table: Mapping[str, Value]) -> dict[str, Value]:
    return {trait_key(name): value for name, value in table.items()}


def trait_key(name: str) -> str:
    """Strength and bp are both BP."""
    return names.loose(short_name(name))


def whole(cost: float) -> int:
    """Rounded up, so that nothing with a price is free and no weakness gives back too much."""
    return ceil(round(cost, 6))


def check_prices(world: World, field: str) -> None:
    """`world` is a resolved one."""
    prices, at, ruleset = world.prices or Prices(), path(field, "prices"), rules_of(world).name
    refuse_foreign(prices, ruleset, at, dice=DICE_PRICES, cards=("quality",))
    refuse_foreign(prices.caps, ruleset, f"{at}.caps", dice=("attribute", "skill"), cards=("quality",))
    names.respell(prices.traits, lambda name, _: trait_key(name), f"{at}.traits")
    names.respell(prices.caps.traits, lambda name, _: trait_key(name), f"{at}.caps.traits")
