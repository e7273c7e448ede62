"""Checks a batch's request and lays out its grid, so that nothing wrong is found only on a worker."""

import math
from collections.abc import Sequence
from random import Random
from typing import Any

from msgspec.structs import asdict, replace

from upperhand.analysis.counting.precision import enough_trials
from upperhand.analysis.counting.spacing import spaced
from upperhand.analysis.study.batches import BatchPlan
from upperhand.analysis.study.grids import (
    PARTY,
    Grid,
    PartyGrid,
    RoundRobin,
    SampledRoundRobin,
    SweepGrid,
    side_names,
)
from upperhand.analysis.study.knobs import casts_of, check_ends, check_together, find_knob, spelt_out, turn
from upperhand.analysis.study.plan import inside_contest, seed_of
from upperhand.analysis.study.sizes import check_stage, check_subject_work, size_of
from upperhand.analysis.study.subjects import Resolved, Subject, as_fields, checked, resolved_of, warnings_of
from upperhand.formats.rosters import with_files_read
from upperhand.rules import names
from upperhand.rules.meaning.setups import Casts, casts_as_meant, texts_of
from upperhand.rules.play.traits import starts_out
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.fields import within
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.sheets import evident_ruleset, resolve_sheet
from upperhand.rules.setup.terms import evident_stakes
from upperhand.rules.setup.warnings import warnings_for
from upperhand.rules.setup.worlds import resolve_world
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.batches import (
    BATCH_MATCHUPS,
    BATCH_PRECISION,
    BATCH_SHEETS,
    BATCH_TRIALS,
    Axis,
    BatchRequest,
    BatchSetup,
)
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.rosters import Lineup, RosterFile
from upperhand.schemas.setup.setups import Contestant, ResolvedSetup, ResolvedSide, Setup, Side
from upperhand.schemas.setup.worlds import World

Contestants = tuple[Contestant, ...]

# The size of a batch is judged by so many of its match-ups.
SAMPLE = 9


def plan_batch(request: BatchRequest, spare_seed: int) -> BatchPlan:
    """`request` has its stored world and characters filled in."""
    request, warnings = with_files_read(request)
    grid: Grid
    seed = seed_of(request, spare_seed)
    largest: Resolved
    choices: list[str] = []
    if request.sweep:
        grid, largest, found = _sweep(request)
    elif request.adventure:
        raise Invalid("a batch varies an adventure by a sweep; give one", field="sweep")
    elif request.roster is None:
        raise Invalid("a batch needs a roster, or a sweep with its contest; give one", field="roster")
    else:
        request, choices = _lineups_as_meant(request)
        grid, largest, found = _roster_grid(request, seed)
    asked = request.precision
    trials = request.trials or (min(enough_trials(asked), limits.TRIALS) if asked else BATCH_TRIALS)
    check_subject_work(grid.size, trials, largest)
    sample = [size_of(resolved_of(grid.setup(at)), trials).full for at in spaced(0, grid.size - 1, SAMPLE)]
    return BatchPlan(
        expected_bytes=check_stage(
            grid.size, sum(sample) // len(sample), "sweep" if request.sweep else "roster"
        ),
        grid=grid,
        seed=seed,
        trials=trials,
        precision=asked or (None if request.trials else BATCH_PRECISION),
        first_stage=BATCH_TRIALS,
        warnings=[*warnings, *(each for each in found if not any(each in told for told in warnings))],
        details=True,
        choices=choices,
    )


def _sweep(request: BatchRequest) -> tuple[Grid, Resolved, list[str]]:
    for field in ("roster", "party", "counts"):
        if getattr(request, field) is not None:
            raise Invalid("a sweep varies its contest alone; remove this, or the sweep", field=field)
    if request.adventure and request.contest != BatchSetup():
        raise Invalid("give a contest or an adventure, not both", field="adventure")
    written: Subject = request.adventure or _written(request)
    values = tuple(tuple(sorted(set(axis.values))) for axis in request.sweep)
    # Before the set-up is resolved, which takes long if it is large.
    _check_size(math.prod(map(len, values)), written, "sweep", "sweep fewer values")
    resolved = checked(written)
    setup = spelt_out(written, resolved)
    knobs = tuple(find_knob(setup, axis.knob, f"sweep[{at}].knob") for at, axis in enumerate(request.sweep))
    if len({knob.path for knob in knobs}) < len(knobs):
        raise Invalid(f"both knobs are {knobs[0].label}; sweep it once", field="sweep[1].knob")
    check_together(setup, knobs, "sweep[1].knob")
    axes = [
        Axis(title=knob.name, labels=list(map(str, each)), label=knob.label)
        for knob, each in zip(knobs, values, strict=True)
    ]
    columns = axes[1] if len(axes) > 1 else Axis(title="", labels=[""])
    grid = SweepGrid(rows=axes[0], columns=columns, knobs=knobs, values=values, **as_fields(setup))
    check_ends(setup, knobs[0], values[0], "sweep[0].values")
    if len(knobs) > 1:
        for value in (values[0][0], values[0][-1]):
            check_ends(turn(setup, knobs[0].path, value), knobs[1], values[1], "sweep[1].values")
    return grid, checked(grid.setup(grid.size - 1)), warnings_of(written, resolved)


def _lineups_as_meant(request: BatchRequest) -> tuple[BatchRequest, list[str]]:
    """Read together, so that every match-up is a contest of the same skill."""
    lineups = {"roster": request.roster, "party": request.party}
    casts: Casts = {(field,): each for field, each in lineups.items() if isinstance(each, tuple)}
    roster, party = casts["roster",], casts.get(("party",), ())
    terms = _with_ruleset(request.contest, roster + party)
    with within(lambda field: field if field.startswith((*lineups,)) else f"contest.{field}"):
        meant, read, choices = casts_as_meant(terms, casts, [*((row,) for row in roster), party])
    filled: dict[str, Any] = {str(at[0]): cast for at, cast in read.items()}
    return replace(request, contest=BatchSetup(**asdict(meant)), **filled), texts_of(choices)


def _roster_grid(request: BatchRequest, seed: int) -> tuple[Grid, ResolvedSetup, list[str]]:
    if request.contest.sides:
        detail = "the roster and the party make the sides; remove these, or give one of them as party"
        raise Invalid(detail, field="contest.sides")
    if request.counts and request.party is None:
        raise Invalid("counts say how many of each row meet the party; give a party", field="counts")
    # A row meets others many times, and with copies of itself, so it cannot keep an id.
    roster = tuple(replace(each, id=None) for each in _contestants(request.roster))
    party = _contestants(request.party)
    written = _with_ruleset(_written(request), roster + party)
    # Left to each match-up, two rows with no attack would meet under other stakes than the rest.
    usual = written.world.terms if isinstance(written.world, World) else None
    evident = "damage" if rules_of(written).has_stat_blocks else evident_stakes(roster + party)
    stakes = written.stakes or (usual and usual.stakes) or evident
    terms = replace(written, stakes=stakes)
    grid = _party_grid(terms, roster, party, request.counts) if party else _round_robin(terms, roster, seed)
    rows = [_resolve_row(terms, row, f"roster[{index}]") for index, row in enumerate(roster)]
    _refuse_powers_as_qualities({"roster": roster, "party": party})
    largest = _largest_meeting(grid) if party else _largest_pair(terms, roster)
    everyone = replace(largest, sides=_marked_as_stored((largest.sides[0], *rows), request))
    return grid, largest, warnings_for(written, everyone, all_meet=not party)


def _marked_as_stored(sides: Sequence[ResolvedSide], request: BatchRequest) -> tuple[ResolvedSide, ...]:
    """For the warnings, which tell a stored character from a typed sheet."""
    lineups = (each for each in (request.roster, request.party) if isinstance(each, tuple))
    stored = {each.name: each.character for lineup in lineups for each in lineup if each.character}
    return tuple(
        replace(
            side,
            contestants=tuple(replace(each, character=stored.get(each.name)) for each in side.contestants),
        )
        for side in sides
    )


def _contestants(lineup: Lineup | None) -> Contestants:
    if isinstance(lineup, RosterFile):
        raise TypeError("roster files are read before a batch is planned")
    # Once filled in, a stored character is a plain sheet, so that a match-up's set-up can be sent again.
    return tuple(replace(each, character=None) if each.name else each for each in lineup or ())


def _written(request: BatchRequest) -> Setup:
    return replace(Setup(**asdict(request.contest)), seed=None)


def _with_ruleset(terms: Setup, everyone: Contestants) -> Setup:
    named = terms.ruleset or (terms.world.ruleset if isinstance(terms.world, World) else None)
    plays_cards = any(each.qualities or each.powers for each in everyone)
    return replace(terms, ruleset=named or ("cards" if plays_cards else evident_ruleset(everyone)))


def _round_robin(terms: Setup, roster: Contestants, seed: int) -> RoundRobin:
    if len(roster) < 2:
        raise Invalid("a round robin needs two characters or more; add one, or a party", field="roster")
    rows = Axis(title="name", labels=side_names(roster))
    grid = RoundRobin(contest=terms, rows=rows, columns=replace(rows, title="opponent"), roster=roster)
    if grid.size <= BATCH_MATCHUPS:
        return grid
    order = tuple(Random(seed).sample(range(len(roster)), len(roster)))
    return SampledRoundRobin(**asdict(grid), order=order, reach=BATCH_MATCHUPS // len(roster))


def _party_grid(
    terms: Setup, roster: Contestants, party: Contestants, asked: tuple[int, ...] | None
) -> PartyGrid:
    counts = tuple(sorted(set(asked or (1,))))
    for index, row in enumerate(roster):
        if row.count > 1:
            raise Invalid("counts say how many meet the party; remove this", field=f"roster[{index}].count")
    if (size := sum(each.count for each in party) + counts[-1]) > limits.CONTESTANTS:
        detail = f"that makes {size:,} contestants and the limit is {limits.CONTESTANTS}; use fewer"
        raise Invalid(detail, field="counts" if asked else "party")
    rows = Axis(title="opponent", labels=side_names(roster, taken=[PARTY]))
    columns = Axis(title="count", labels=list(map(str, counts)))
    grid = PartyGrid(contest=terms, rows=rows, columns=columns, party=party, roster=roster, counts=counts)
    _check_size(grid.size, grid.setup(0), "counts", "use fewer rows or counts")
    return grid


def _check_size(matchups: int, first: Subject, field: str, mend: str) -> None:
    if matchups > BATCH_MATCHUPS:
        detail = f"that is {matchups:,} match-ups and the limit is {BATCH_MATCHUPS:,}"
        raise Invalid(f"{detail}; {mend}", field=field)
    sheets = sum(len(cast.contestants) for cast in casts_of(first))
    if isinstance(first, Adventure):
        sheets += len(first.party.contestants) * (len(first.scenes) - 1)
    sheets *= matchups
    if sheets > BATCH_SHEETS:
        detail = f"the match-ups hold {sheets:,} sheets in all and the limit is {BATCH_SHEETS:,}"
        raise Invalid(f"{detail}; {mend}, or write equal sheets once, with a count", field=field)


def _resolve_row(terms: Setup, row: Contestant, field: str) -> ResolvedSide:
    """A row as a side, checked in a contest against itself."""
    inner = "sides[0].contestants[0]"
    if row.arrives:
        raise Invalid(
            "a row is a side by itself, and would be beaten before it came; remove this",
            field=f"{field}.arrives",
        )
    with inside_contest({inner: field}):
        if not isinstance(terms.world, str):
            world = resolve_world(terms.world, terms.ruleset or "dice")
            if starts_out(world, resolve_sheet(row, world, inner)):
                vital = "hp" if rules_of(terms).has_stat_blocks else "endurance"
                detail = f"{row.name or 'this one'} is out before the fight; raise their {vital} above 0"
                raise Invalid(detail, field=inner)
        return resolve(replace(terms, sides=(Side(contestants=(replace(row, count=1),)),) * 2)).sides[0]


def _largest_meeting(grid: RoundRobin | PartyGrid) -> ResolvedSetup:
    """The rows are sound by now, so whatever is wrong is the party's."""
    with inside_contest({"sides[0].contestants": "party", "sides": "party"}):
        return resolve(grid.setup(grid.size - 1))


def _largest_pair(terms: Setup, roster: Contestants) -> ResolvedSetup:
    pair = sorted(range(len(roster)), key=lambda index: roster[index].count)[-2:]
    with inside_contest({f"sides[{at}].contestants[0]": f"roster[{index}]" for at, index in enumerate(pair)}):
        return resolve(replace(terms, sides=tuple(Side(contestants=(roster[index],)) for index in pair)))


def _refuse_powers_as_qualities(lineups: dict[str, Contestants]) -> None:
    placed = {f"{field}[{at}]": each for field, lineup in lineups.items() for at, each in enumerate(lineup)}
    owners = {
        names.fold(power): each.name or field for field, each in placed.items() for power in each.powers
    }
    for field, each in placed.items():
        for quality in each.qualities:
            if owner := owners.get(names.fold(quality)):
                detail = f"{quality} is a quality of {each.name or field} and a power of {owner}"
                raise Invalid(f"{detail}; make it one or the other", field=f"{field}.qualities.{quality}")
