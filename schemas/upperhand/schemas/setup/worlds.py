"""A world: the game master's set-up for a campaign. Every part is optional."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Bonus, Level, Name, Points, Request, Ruleset
from upperhand.schemas.setup.prices import ManyTraits, Prices
from upperhand.schemas.setup.sheets import PowerTerms
from upperhand.schemas.setup.terms import Terms

Card = Annotated[int, Meta(ge=1, le=7)] | Literal["face"]
Budget = Annotated[int, Meta(ge=-100 * limits.POINTS, le=100 * limits.POINTS)]


class Group(Request):
    """Attributes that belong together, and the one of them that takes overflow and pays for effort."""

    attributes: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=limits.ATTRIBUTES_PER_GROUP)]
    endurance: Name


class WorldSkill(Request, kw_only=True):
    """`untrained` is the bonus of those who lack the skill; everyone has a `common` one at +0."""

    attribute: Name | None = None
    untrained: Bonus = 0
    common: bool = False


class World(Request, kw_only=True):
    """`groups`, `roles`, `skills` and `dice` belong to `dice`; everything about powers to `cards`.

    `groups` replace Body or Mind when they take over its `roles`. `drawbacks` hold for every power.
    `terms` are the defaults of its contests and checks. `deck` lists every card of another deck.
    Unless `everyday_skills` is false, a skill such as Persuasion has its natural attribute.
    """

    name: Name | None = None
    ruleset: Ruleset | None = None
    groups: Annotated[dict[Name, Group], Meta(max_length=limits.GROUPS_PER_WORLD)] = {}
    roles: Annotated[dict[Name, Name], Meta(max_length=5)] = {}
    skills: Annotated[dict[Name, WorldSkill], ManyTraits] = {}
    everyday_skills: bool | None = None
    dice: Annotated[tuple[Points, ...], Meta(max_length=6)] | None = None
    power_kinds: Annotated[tuple[Name, ...], ManyTraits] | None = None
    powers: Annotated[dict[Name, PowerTerms], ManyTraits] = {}
    drawbacks: PowerTerms | None = None
    max_powers: Points | None = None
    max_power_level: Level | None = None
    power_costs: Annotated[tuple[Points, ...], Meta(min_length=1, max_length=limits.POINTS)] | None = None
    budget: Budget | None = None
    max_refund: Points | None = None
    prices: Prices | None = None
    terms: Terms | None = None
    deck: Annotated[tuple[Card, ...], Meta(min_length=1, max_length=limits.CARDS_PER_DECK)] | None = None
