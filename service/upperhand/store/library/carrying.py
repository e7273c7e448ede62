"""Carries an ended contest back to its stored characters: in one commit, and once for each of them.

A character remembers the hash of the contest's first event. Forks and imports share that, so of all the
endings of one fight, one reaches the sheet.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from upperhand.formats.chronicle import chronicle
from upperhand.rules.campaign.aftermath import carry_back, seats_to_carry
from upperhand.schemas.base import Record
from upperhand.schemas.characters import CarriedCharacter
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.position import Contest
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
    carrying = Carrying()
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
            event = next(iter(chronicle(events, character.name)), None)
            line = replace(line, status="already_carried", contestant=receipt.contestant, event=event)
        elif character and len(seats) > 1:
            line = replace(line, status="copies")
        elif character:
            events, after = carry_back(character, contest, seats[0], contest_id)
            events = characters.stamped(events, by)
            carrying.expect.append(characters.unchanged(workspace, character_id, character))
            carrying.writes += [
                *characters.appends(workspace, character_id, events, after),
                ("HSET", receipts, origin, records.pack(_Receipt(contest_id, entrant.id, after.version))),
            ]
            line = replace(line, status="carried", event=chronicle(events, character.name)[0])
        carrying.report.append(line)
    return carrying


def _refuse_second_ending(receipt: _Receipt, contest_id: str, name: str) -> None:
    if receipt.contest != contest_id:
        raise WrongMoment(
            f"{name} has come back from this fight already, by way of contest {receipt.contest}, which "
            "shares its past; choose other contestants, or change the sheet with `hurt` and `heal`",
            field="contestants",
            code="already_carried",
        )
