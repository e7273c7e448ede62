"""Puts copies of stored worlds and characters into a set-up, so that what is played depends on neither."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import asdict, replace

from upperhand.analysis.study.grids import side_names
from upperhand.formats.rosters import contestants_of
from upperhand.rules import names
from upperhand.rules.campaign.travel import lowered_in, sheet_in
from upperhand.rules.luck import cards
from upperhand.rules.rulesets import path, rules_of
from upperhand.rules.setup.terms import with_defaults
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas import limits
from upperhand.schemas.campaign.character_events import WorldCopy
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.rosters import Roster
from upperhand.schemas.setup.setups import Contestant, ResolvedSetup, Setup
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World
from upperhand.store.access import shares
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.library import characters, rosters, worlds

STORED_CHARACTERS_PER_REQUEST = 4 * limits.CONTESTANTS
USUAL_CHARACTER_BYTES = 2_000
ROSTERS_PER_REQUEST = 8

# Lists of contestants, each under its path in the request.
Casts = Mapping[str, Sequence[Contestant]]


async def inline_setup(redis: AsyncRedis, workspace: str, setup: Setup, field: str = "") -> Setup:
    """The set-up with its world id, and each `{"character": ID}`, written out. `field` is its path."""
    casts = {path(field, f"sides[{at}].contestants"): side.contestants for at, side in enumerate(setup.sides)}
    setup, filled = await inline_casts(redis, workspace, setup, casts, field)
    sides = (replace(side, contestants=cast) for side, cast in zip(setup.sides, filled.values(), strict=True))
    return replace(setup, sides=tuple(sides))


async def inline_casts(
    redis: AsyncRedis, workspace: str, terms: Setup, casts: Casts, field: str = ""
) -> tuple[Setup, dict[str, tuple[Contestant, ...]]]:
    """The `terms` with their world, and the casts with their stored characters. Its `sides` are not read.

    Terms that name no world or no ruleset take those of the stored characters.
    """
    casts, taken = await _with_rows(redis, workspace, casts)
    for roster in taken:
        terms = with_defaults(terms, roster.terms)
        terms = replace(terms, ruleset=terms.ruleset or roster.ruleset)
    stored = await _load(redis, workspace, casts)
    at = path(field, "world")
    if terms.world is not None:
        terms = replace(terms, world=(await worlds.copy_of(redis, workspace, terms.world, at)).world)
    if not stored:
        return terms, {place: tuple(cast) for place, cast in casts.items()}
    written = terms.world if isinstance(terms.world, World) else await _home(redis, workspace, stored, at)
    ruleset = terms.ruleset or (written and written.ruleset) or next(iter(stored.values())).ruleset
    if terms.world is None:
        _refuse_other_ruleset(casts, stored, ruleset)
    filled = await asyncio.to_thread(_fill, casts, stored, resolve_world(written, ruleset, at))
    return replace(terms, world=written, ruleset=ruleset), filled


async def inline_adventure(
    redis: AsyncRedis, workspace: str, adventure: Adventure, field: str = ""
) -> Adventure:
    """The adventure with its world id, and each stored character of the party or the foes, written out."""
    casts = {path(field, "party.contestants"): adventure.party.contestants}
    casts |= {path(field, f"scenes[{at}].foes"): scene.foes for at, scene in enumerate(adventure.scenes)}
    terms = Setup(ruleset=adventure.ruleset, world=adventure.world, sides=())
    terms, filled = await inline_casts(redis, workspace, terms, casts, field)
    party, *foes = filled.values()
    return replace(
        adventure,
        ruleset=terms.ruleset,
        world=terms.world,
        party=replace(adventure.party, contestants=party),
        scenes=tuple(replace(scene, foes=cast) for scene, cast in zip(adventure.scenes, foes, strict=True)),
    )


async def inline_contestants(
    redis: AsyncRedis, workspace: str, contestants: Sequence[Contestant], setup: ResolvedSetup
) -> tuple[Contestant, ...]:
    """Reinforcements for a contest that is under way."""
    casts, _ = await _with_rows(redis, workspace, {"contestants": contestants})
    stored = await _load(redis, workspace, casts)
    return (await asyncio.to_thread(_fill, casts, stored, setup.world))["contestants"]


async def _with_rows(redis: AsyncRedis, workspace: str, casts: Casts) -> tuple[Casts, list[Roster]]:
    """The casts with each row of a stored roster written out, and those rosters."""
    loaded: dict[str, tuple[Roster, dict[str, Contestant]]] = {}
    filled = {place: list(cast) for place, cast in casts.items()}
    for place, cast in filled.items():
        for index, contestant in enumerate(cast):
            if contestant.roster is None:
                continue
            field = f"{place}[{index}]"
            if contestant.roster not in loaded:
                if len(loaded) == ROSTERS_PER_REQUEST:
                    raise Invalid(f"a request names at most {len(loaded)} rosters; use fewer", field=field)
                roster = await rosters.named(redis, workspace, contestant.roster, f"{field}.roster")
                labels = side_names(roster.characters)
                loaded[contestant.roster] = roster, dict(zip(labels, contestants_of(roster), strict=True))
            rows, name = loaded[contestant.roster][1], contestant.name or ""
            row = rows.get(name) or rows[names.choose(name, rows, "in the roster", f"{field}.name")]
            unset = asdict(Contestant(name=contestant.name, roster=contestant.roster))
            cast[index] = replace(
                row, **{key: each for key, each in asdict(contestant).items() if each != unset[key]}
            )
    return filled, [roster for roster, _ in loaded.values()]


def _references(casts: Casts) -> Iterator[tuple[str, str, Contestant]]:
    """The path and the id of each stored character, and the contestant that names them."""
    for place, cast in casts.items():
        for index, contestant in enumerate(cast):
            if contestant.character is not None:
                yield f"{place}[{index}]", contestant.character.strip(), contestant


async def _load(redis: AsyncRedis, workspace: str, casts: Casts) -> dict[str, Character]:
    stored: dict[str, Character] = {}
    await shares.take_to_decode(USUAL_CHARACTER_BYTES * len({each for _, each, _ in _references(casts)}))
    for count, (field, character_id, contestant) in enumerate(_references(casts)):
        if count == STORED_CHARACTERS_PER_REQUEST:
            raise Invalid(f"a request names at most {count:,} stored characters; use fewer", field=field)
        _refuse_own_sheet(contestant, field)
        character = stored.get(character_id) or await characters.find(redis, workspace, character_id)
        if character is None:
            raise Invalid(
                f"no stored character has the id {character_id!r}; choose one that is still there",
                field=f"{field}.character",
                code="unknown_character",
            )
        stored[character_id] = character
    return stored


def _refuse_own_sheet(contestant: Contestant, field: str) -> None:
    for name, unset in asdict(Sheet()).items():
        if name != "name" and getattr(contestant, name) != unset:
            raise Invalid(
                "a stored character enters with their own sheet; remove this, "
                "or remove `character` to play the sheet as written here",
                field=f"{field}.{name}",
            )


async def _home(
    redis: AsyncRedis, workspace: str, stored: Mapping[str, Character], field: str
) -> World | None:
    """The one world that the characters are in, leaving aside those who are in none."""
    homes: list[WorldCopy] = []
    for copy in (character.world for character in stored.values() if character.world.world != World()):
        if not any(home == copy or (copy.id and home.id == copy.id) for home in homes):
            homes.append(copy)
    if len(homes) > 1:
        named = names.listing(home.world.name or "an unnamed one" for home in homes)
        raise Invalid(
            f"the characters are in different worlds ({named}); name the one they meet in", field=field
        )
    return (await worlds.latest(redis, workspace, homes[0])).world if homes else None


def _refuse_other_ruleset(casts: Casts, stored: Mapping[str, Character], ruleset: str | None) -> None:
    for field, character_id, _ in _references(casts):
        if (character := stored[character_id]).ruleset != ruleset:
            raise Invalid(
                f"{character.name} is a {character.ruleset} character, and this contest is played with "
                f"{ruleset}; enter another, or change the ruleset",
                field=f"{field}.character",
            )


def _fill(casts: Casts, stored: Mapping[str, Character], world: World) -> dict[str, tuple[Contestant, ...]]:
    _refuse_other_ruleset(casts, stored, world.ruleset)

    def filled(contestant: Contestant, field: str) -> Contestant:
        if contestant.character is None:
            return contestant
        character_id = contestant.character.strip()
        sheet = sheet_in(stored[character_id], world, f"{field}.character")
        sheet = replace(sheet, name=contestant.name or sheet.name)
        if rules_of(world).has_qualities:
            # Even an unhurt, all-Average sheet must differ from a bare reference.
            sheet = replace(sheet, wounds=dict.fromkeys(cards.TRACK_QUALITIES, 0) | sheet.wounds)
        unhurt = lowered_in(stored[character_id], world, f"{field}.character")
        return replace(contestant, character=character_id, unhurt=unhurt, **asdict(sheet))

    return {
        place: tuple(filled(contestant, f"{place}[{index}]") for index, contestant in enumerate(cast))
        for place, cast in casts.items()
    }
