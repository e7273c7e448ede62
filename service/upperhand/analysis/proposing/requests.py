"""Checks a proposal's request, and chooses the rows that it may use."""

from random import Random

from msgspec import json
from msgspec.structs import replace

from upperhand.analysis.proposing.haunts import is_unexpected
from upperhand.analysis.proposing.plan import CONFIRMATIONS, ProposalPlan
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.analysis.study.grids import PartyGrid
from upperhand.analysis.study.measures import aim_of
from upperhand.analysis.study.plan import seed_of
from upperhand.analysis.study.sizes import check_subject_work, size_of
from upperhand.analysis.study.subjects import checked, contests_in
from upperhand.formats.rosters import contestants_of, with_files_read
from upperhand.formats.rosters.picking import passing
from upperhand.formats.rosters.starter import starter_roster
from upperhand.rules import names
from upperhand.rules.play.traits import unhurt_value
from upperhand.rules.setup.sheets import evident_ruleset, resolve_sheet
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.batches import BatchRequest
from upperhand.schemas.jobs.proposals import ProposalRequest
from upperhand.schemas.setup.rosters import RosterFilter
from upperhand.schemas.setup.setups import Contestant

TOLERANCE = 0.03
# Of a larger roster, the seed draws so many rows.
MOST_ROWS = 400
# The counts that a search keeps, for each encounter that is asked for.
COUNTS_EACH = 100


def as_batch(request: ProposalRequest) -> BatchRequest:
    """Its party meets the rows as a batch's does, so they are read and checked in the same way."""
    return BatchRequest(roster=request.roster, party=request.party, contest=request.contest, trials=1)


def plan_proposal(request: ProposalRequest, spare_seed: int) -> ProposalPlan:
    """`request` has its stored world, roster and characters filled in."""
    seed = seed_of(request, spare_seed)
    rests = request.fights // 2 if request.rests is None else request.rests
    if rests >= request.fights:
        detail = f"a rest comes between two fights; give at most {request.fights - 1}, or more fights"
        raise Invalid(detail, field="rests")
    read, warnings = with_files_read(as_batch(request))
    everyone = read.roster or contestants_of(starter_roster())
    assert isinstance(everyone, tuple)
    assert isinstance(read.party, tuple)
    if (evident_ruleset(everyone) == "d20") != (evident_ruleset(read.party) == "d20"):
        detail = (
            "d20 sheets meet only each other, and the starter roster is d20; give one of the party's ruleset"
        )
        raise Invalid(detail, field="roster")
    rows = _rows(request, everyone, seed)
    batch = plan_batch(replace(read, roster=rows, counts=(request.max_foes,)), seed)
    grid = batch.grid
    assert isinstance(grid, PartyGrid)
    (setup,) = contests_in(checked(grid.setup(0)))
    if setup.stakes != "damage":
        detail = f"proposals are of fights, and this is played for {setup.stakes}; set the stakes to damage"
        raise Invalid(detail, field="contest.stakes")
    sheets = (resolve_sheet(row, setup.world, "roster") for row in grid.roster)
    plan = ProposalPlan(
        seed=seed,
        trials=request.trials,
        warnings=warnings,
        choices=batch.choices,
        details=True,
        contest=grid.contest,
        party=grid.party,
        party_health=sum(unhurt_value(setup.world, each, setup.harms) for each in setup.sides[0].contestants),
        roster=tuple(
            replace(row, name=name) for row, name in zip(grid.roster, grid.rows.labels, strict=True)
        ),
        health=tuple(unhurt_value(setup.world, each, setup.harms) for each in sheets),
        required=0 if request.require else None,
        aim=aim_of(request.target, request.measure, TOLERANCE, setup.sides[0]),
        count=request.count,
        max_foes=request.max_foes,
        max_minutes=request.max_minutes,
        minutes_per_exchange=request.minutes_per_exchange,
        fights=request.fights,
        rests=rests,
    )
    written = plan.written((((0, request.max_foes),),) * request.fights)
    largest = checked(written)
    check_subject_work(CONFIRMATIONS * (request.count + 1), request.trials, largest)
    size = size_of(largest, request.trials)
    each = COUNTS_EACH * (size.full if request.max_minutes else size.brief) + CONFIRMATIONS * size.full
    return replace(
        plan, expected_bytes=len(rows) * size.brief + request.count * (each + len(json.encode(written)))
    )


def _rows(request: ProposalRequest, everyone: tuple[Contestant, ...], seed: int) -> tuple[Contestant, ...]:
    """The one that is required comes first."""
    required = []
    if request.require:
        known = [each.name or "" for each in everyone]
        required = [known.index(names.choose(request.require, known, "a row of the roster", "require"))]
    wanted = set(passing(everyone, RosterFilter(challenge=request.challenge)))
    for filters in (
        [RosterFilter(type=each) for each in request.types],
        [RosterFilter(q=each) for each in request.names],
    ):
        if filters:
            wanted &= {row for each in filters for row in passing(everyone, each)}
    usable = [row for row in sorted(wanted - {*required}) if request.unplayed or not everyone[row].unplayed]
    if not usable and not required:
        if wanted:
            raise Invalid(
                "every row that fits has abilities that are not played; allow those", field="unplayed"
            )
        field = "types" if request.types else "names" if request.names else "challenge"
        raise Invalid("no row of the roster has that type, challenge and name; ask for less", field=field)
    if not request.names and not any(is_unexpected(everyone[row]) for row in required):
        hostile = [row for row in usable if not is_unexpected(everyone[row])]
        usable = hostile or usable
    if len(usable) > MOST_ROWS:
        usable = sorted(Random(seed).sample(usable, MOST_ROWS))
    return tuple(replace(everyone[row], count=1) for row in (*required, *usable))
