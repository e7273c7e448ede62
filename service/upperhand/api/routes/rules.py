"""The rules without a contest: checks, dice on hand, the odds of an exchange, and point cost."""

import asyncio
import secrets

from msgspec.structs import replace

from upperhand.analysis.exact.exchange import exchange_odds
from upperhand.analysis.exact.substitutions import page_of_substitutes, sizes_in
from upperhand.api.http.routing import Allow, Call, route
from upperhand.formats.telling.abilities import vocabulary_of
from upperhand.rules.campaign.checks import check
from upperhand.rules.campaign.cost import cost_of
from upperhand.rules.campaign.setting import world_for
from upperhand.schemas.base import Page
from upperhand.schemas.campaign.checks import CheckRequest, CheckResult
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.exact import ExchangeOdds, ExchangeRequest, Substitution, SubstitutionQuery
from upperhand.schemas.setup.costs import Cost, SheetInWorld
from upperhand.schemas.setup.vocabulary import Vocabulary, VocabularyQuery
from upperhand.schemas.setup.worlds import World
from upperhand.store.library import worlds

TAMER = {"name": "Tamer", "attributes": {"BS": 12}, "skills": {"Whip": 3}}
CHECKS = {
    "dice": {"character": TAMER, "skill": "Whip", "difficulty": 4, "push": 2},
    "cards": {"ruleset": "cards", "character": {"qualities": {"Climbing": "Good"}}, "skill": "Climbing"},
}
TUG_OF_WAR = {
    "ruleset": "cards",
    "skill": "Strength",
    "actor": {},
    "target": {"character": {"qualities": {"Strength": 100}}},
}


async def _inline(call: Call, world: World | str | None) -> World:
    return (await worlds.copy_of(call.redis, call.workspace, world)).world


@route("POST", "/v1/checks", writes=False, examples=CHECKS)
async def make_check(call: Call, body: CheckRequest) -> CheckResult:
    """Roll a check for a sheet, or judge the table's own roll.

    Nothing is stored. A stored character's `check` command pays for its effort too.
    """
    return check(replace(body, world=await _inline(call, body.world)), secrets.token_hex(32))


@route("GET", "/v1/dice/substitutions")
async def list_substitutions(call: Call, query: SubstitutionQuery) -> Page[Substitution]:
    """List the dice that are worth so many points, the simplest first."""
    if query.dice is not None and query.world is not None:
        raise Invalid("the world says which dice are on hand; give this or world, not both", field="dice")
    on_hand = world_for("dice", await _inline(call, query.world)).dice
    if query.dice is not None:
        on_hand = sizes_in(query.dice)
    return await asyncio.to_thread(page_of_substitutes, query.points, on_hand, query.after, query.limit)


@route("POST", "/v1/exchanges/odds", writes=False, examples={"tug of war": TUG_OF_WAR})
async def count_exchange_odds(call: Call, body: ExchangeRequest) -> ExchangeOdds:
    """Count the exact odds of one exchange, and what each point of effort buys."""
    return await asyncio.to_thread(exchange_odds, replace(body, world=await _inline(call, body.world)))


@route(
    "POST", "/v1/sheets/cost", writes=False, examples={"tamer": {"character": TAMER, "world": {"budget": 5}}}
)
async def price_sheet(call: Call, body: SheetInWorld) -> Cost:
    """Itemise a sheet's cost in points, with every limit of the world that it breaks."""
    return cost_of(world_for(body.ruleset, await _inline(call, body.world), body.character), body.character)


@route("GET", "/v1/abilities", allow=Allow.ANY_KEY)
async def list_ability_words(call: Call, query: VocabularyQuery) -> Vocabulary:
    """List the words that abilities may use in a ruleset, and its known traits."""
    return vocabulary_of(world_for(query.ruleset, None))


ROUTES = [list_ability_words, make_check, list_substitutions, count_exchange_odds, price_sheet]
