"""Carries an ended contest back to its stored characters: in one commit, and once for each of them.

A character remembers the hash of the contest's first event. Forks and imports share that, so of all the
endings of one fight, one reaches the sheet.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from upperhand.formats.telling.chronicle import chronicle
from upperhand.rules.campaign.aftermath import carry_back, seats_to_carry
from upperhand.rules.play.seats import ids
from upperhand.schemas.base import Record
from upperhand.schemas.campaign.characters import CarriedCharacter
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.play.position import Contest
from upperhand.store.core import records
from upperhand.store.core.commit import Expectation, RedisCommand
from upperhand.store.core.connection import AsyncRedis
from upperhand.store.library import characters
from upperhand.store.library.characters import CHARACTERS
from upperhand.store.live import contests
from upperhand.store.live.contests import CONTESTS


class _Receipt(Record):
    """Which contestant of which contest was carried back, as the character's event `seq`."""

    contest: str
    contestant: str
    seq: int


@dataclass
class Carrying:
    """What committing `writes` will do, as long as `expect` holds."""

    report: list[CarriedCharacter] = field(default_factory=list)
    writes: list[RedisCommand] = field(default_factory=list)
    expect: list[Expectation] = field(default_factory=list)


async def prepare(
    redis: AsyncRedis,
    workspace: str,
    contest_id: str,
    contest: Contest,
    chosen: Sequence[str] | None,
    by: str,
) -> Carrying:
    first = await contests.read_events(redis, workspace, contest_id, 0, 1)
    if not first:
        raise CONTESTS.not_found(contest_id)
    if first[0].time is None:
        raise WrongMoment(
            "this contest began as a simulated trial, and simulations never touch characters; "
            "change the sheets with `hurt`",
            code="simulated",
        )
    origin = first[0].hash or contest_id
    # A contest that is reopened meanwhile has no ending to carry.
    carrying = Carrying(expect=[(("XLEN", contests.events_key(workspace, contest_id)), contest.version)])
    for character_id, seats in seats_to_carry(contest, chosen).items():
        entrant = contest.sheets[seats[0]]
        line = CarriedCharacter(
            contestant=entrant.id, character=character_id, name=entrant.name, status="missing"
        )
        # The character is read first: a receipt that is written after that fails the commit's expectation.
        character = await characters.find(redis, workspace, character_id)
        receipts = CHARACTERS.key(workspace, character_id, "carried")
        if character and (stored := await redis.hget(receipts, origin)):
            receipt = records.unpack(stored, _Receipt)
            _refuse_second_ending(receipt, contest_id, character.name)
            events = await characters.read_events(redis, workspace, character_id, receipt.seq - 1, 1)
            event = next(iter(chronicle(events, character.name, character.names)), None)
            line = replace(line, status="already_carried", contestant=receipt.contestant, event=event)
        elif character and len(seats) > 1:
            line = replace(line, status="copies", copies=ids(contest, seats))
        elif character:
            events, after = carry_back(character, contest, seats[0], contest_id)
            events = characters.stamped(events, by)
            carrying.expect.append(characters.unchanged(workspace, character_id, character))
            carrying.writes += [
                *characters.appends(workspace, character_id, events, after),
                ("HSET", receipts, origin, records.pack(_Receipt(contest_id, entrant.id, after.version))),
                *contests.recounting(workspace, contest_id, [character_id]),
            ]
            line = replace(
                line, status="carried", event=chronicle(events, character.name, character.names)[0]
            )
        carrying.report.append(line)
    return carrying


async def carried_by(redis: AsyncRedis, workspace: str, character_id: str, fight: str) -> str | None:
    """The contest by way of which the character came back from the fight with this first hash."""
    stored = await redis.hget(CHARACTERS.key(workspace, character_id, "carried"), fight)
    return records.unpack(stored, _Receipt).contest if stored else None


async def left_behind(redis: AsyncRedis, workspace: str, contest_id: str) -> list[str]:
    """The stored characters who have not come back by way of this contest, less any that are deleted."""
    fight = await _fight_of(redis, workspace, contest_id)
    return [
        each
        for each in sorted(await contests.characters_in(redis, workspace, contest_id))
        if await redis.hexists(CHARACTERS.entries_key(workspace), each)
        and await carried_by(redis, workspace, each, fight) != contest_id
    ]


async def refuse_if_carried(redis: AsyncRedis, workspace: str, contest_id: str) -> list[Expectation]:
    """For a reopening. The expectations hold for as long as nobody carries the contest back."""
    fight = await _fight_of(redis, workspace, contest_id)
    expect: list[Expectation] = []
    for character_id in await contests.characters_in(redis, workspace, contest_id):
        receipts = CHARACTERS.key(workspace, character_id, "carried")
        stored = await redis.hget(receipts, fight)
        if stored and records.unpack(stored, _Receipt).contest == contest_id:
            name = (await CHARACTERS.entry(redis, workspace, character_id)).name
            raise WrongMoment(
                f"this ending has been carried back to {name}, so it stands; undo that on their sheet first",
                code="already_carried",
            )
        expect.append((("HGET", receipts, fight), stored or ""))
    return expect


async def withdrawing(redis: AsyncRedis, workspace: str, character_id: str, seq: int) -> list[RedisCommand]:
    """The writes that let a contest be carried back again, once event `seq`, which did that, is undone."""
    receipts = CHARACTERS.key(workspace, character_id, "carried")
    for fight, stored in (await redis.hgetall(receipts)).items():
        if (receipt := records.unpack(stored, _Receipt)).seq == seq:
            return [
                ("HDEL", receipts, fight),
                *contests.recounting(workspace, receipt.contest, [character_id]),
            ]
    return []


async def _fight_of(redis: AsyncRedis, workspace: str, contest_id: str) -> str:
    first = await contests.read_events(redis, workspace, contest_id, 0, 1)
    return (first[0].hash if first else None) or contest_id


def _refuse_second_ending(receipt: _Receipt, contest_id: str, name: str) -> None:
    if receipt.contest != contest_id:
        raise WrongMoment(
            f"{name} has come back from this fight already, by way of contest {receipt.contest}, which "
            "shares its past; undo that on their sheet, choose other contestants, "
            "or change the sheet with `hurt` and `heal`",
            field="contestants",
            code="already_carried",
        )
