"""An adventure: one party, and the contests and rests that it meets in a day."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Name, Record, Request, Ruleset
from upperhand.schemas.setup.setups import Contestant, HeadStart, ResolvedSetup, Side
from upperhand.schemas.setup.terms import Lead, Terms
from upperhand.schemas.setup.worlds import World

Ending = Literal["victory", "defeat"]


class SceneRest(Request, kw_only=True):
    """`days` of rest, or a breather that gives back a `percent` of full health and no uses."""

    days: Annotated[int, Meta(ge=1, le=limits.POINTS)] | None = None
    percent: Annotated[int, Meta(ge=1, le=100)] | None = None


# The two words belong to `d20`.
AnyRest = SceneRest | Literal["short", "long"]


class SideTerms(Request, kw_only=True):
    """What a side has in one scene, as in a set-up."""

    head_start: HeadStart = 0
    lead: Lead | None = None
    goal: Name | None = None


class Scene(Terms, kw_only=True):
    """A contest against `foes`, or a `rest`, which in `d20` may be `short` or `long`.

    `if_won` and `if_lost` name a later scene, `victory` or `defeat`. `front` names the party's front rank
    here, and puts the rest back. `for_party` and `for_foes` give a side its head start, lead and goal.
    `foes_name` is what the log calls their side; left out, Foes.
    """

    name: Name
    foes: Annotated[tuple[Contestant, ...], Meta(max_length=limits.CONTESTANTS)] = ()
    foes_name: Name | None = None
    rest: AnyRest | None = None
    surprised: Literal["party", "foes"] | None = None
    front: Annotated[tuple[Name, ...], Meta(min_length=1, max_length=limits.CONTESTANTS)] | None = None
    for_party: SideTerms | None = None
    for_foes: SideTerms | None = None
    if_won: Name | None = None
    if_lost: Name | None = None


class Adventure(Terms, kw_only=True):
    """Its terms hold in every scene that has none of its own.

    `world` is inline, or the id of a stored one.
    """

    name: Name | None = None
    ruleset: Ruleset | None = None
    rules_version: Annotated[int, Meta(ge=1, le=2**31)] = 1
    world: World | Name | None = None
    party: Side
    scenes: Annotated[tuple[Scene, ...], Meta(min_length=1, max_length=limits.SCENES)]


class ResolvedScene(Record, kw_only=True):
    """In `setup` the party is the first side, as it set out.

    What comes next is a scene's index, or an ending.
    """

    name: str
    setup: ResolvedSetup | None = None
    rest: AnyRest | None = None
    if_won: int | Ending
    if_lost: int | Ending


class ResolvedAdventure(Record, kw_only=True):
    """At least one scene is a contest."""

    name: str | None = None
    scenes: tuple[ResolvedScene, ...]
