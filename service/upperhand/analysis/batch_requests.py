"""Checks a batch's request and lays out its grid, so that nothing wrong is found only on a worker."""

from collections.abc import Sequence

from msgspec.structs import asdict, replace

from upperhand.analysis.batches import BatchPlan
from upperhand.analysis.grids import PARTY, Grid, PartyGrid, RoundRobin, SweepGrid, side_names
from upperhand.analysis.knobs import check_value, find_knob, spelt_out, turn
from upperhand.analysis.precision import enough_trials
from upperhand.analysis.studies import check_study_work, inside_contest, seed_of
from upperhand.rules import names
from upperhand.rules.resolve import resolve
from upperhand.rules.sheets import resolve_sheet
from upperhand.rules.traits import starts_out
from upperhand.rules.warnings import warnings_for
from upperhand.rules.worlds import resolve_world
from upperhand.schemas import limits
from upperhand.schemas.batches import BATCH_MATCHUPS, BATCH_TRIALS, Axis, BatchRequest
from upperhand.schemas.errors import Invalid
from upperhand.schemas.rosters import Lineup, RosterFile
from upperhand.schemas.setups import Contestant, ResolvedSetup, Setup, Side
from upperhand.schemas.worlds import World

Contestants = tuple[Contestant, ...]


def plan_batch(request: BatchRequest, spare_seed: int, warnings: Sequence[str] = ()) -> BatchPlan:
    """`request` has its roster files read, and its stored world and characters filled in."""
    grid: Grid
    if request.sweep:
        grid, largest, found = _sweep(request)
    elif request.roster is None:
        raise Invalid("a batch needs a roster, or a sweep with its contest; give one", field="roster")
    else:
        grid, largest, found = _roster_grid(request)
    precision = request.precision
    trials = request.trials or (min(enough_trials(precision), limits.TRIALS) if precision else BATCH_TRIALS)
    check_study_work(grid.size, trials, largest)
    return BatchPlan(
        grid=grid,
        seed=seed_of(request, spare_seed),
        trials=trials,
        precision=precision,
        warnings=[*warnings, *found],
    )


def _sweep(request: BatchRequest) -> tuple[Grid, ResolvedSetup, list[str]]:
    for field in ("roster", "party", "counts"):
        if getattr(request, field) is not None:
            raise Invalid("a sweep varies its contest alone; remove this, or the sweep", field=field)
    written = _written(request)
    with inside_contest():
        resolved = resolve(written)
    setup = spelt_out(written, resolved)
    knobs = tuple(find_knob(setup, axis.knob, f"sweep[{at}].knob") for at, axis in enumerate(request.sweep))
    if len({knob.path for knob in knobs}) < len(knobs):
        raise Invalid(f"both knobs are {knobs[0].name}; sweep it once", field="sweep[1].knob")
    values = tuple(tuple(sorted(set(axis.values))) for axis in request.sweep)
    axes = [
        Axis(title=knob.name, labels=list(map(str, each))) for knob, each in zip(knobs, values, strict=True)
    ]
    columns = axes[1] if len(axes) > 1 else Axis(title="", labels=[""])
    grid = SweepGrid(contest=setup, rows=axes[0], columns=columns, knobs=knobs, values=values)
    _check_size(grid, "sweep", "sweep fewer values")
    # Every limit on two numbers together is passed first at an end of one of them.
    for at, knob in enumerate(knobs):
        ends = [turn(setup, knobs[0].path, end) for end in (values[0][0], values[0][-1])] if at else [setup]
        for value in values[at]:
            for start in ends:
                check_value(start, knob, value, f"sweep[{at}].values")
    return grid, resolve(grid.setup(grid.size - 1)), warnings_for(written, resolved)


def _roster_grid(request: BatchRequest) -> tuple[Grid, ResolvedSetup, list[str]]:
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
    stakes = written.stakes or ("damage" if any(each.attacks for each in roster + party) else "advantage")
    terms = replace(written, stakes=stakes)
    grid = _party_grid(terms, roster, party, request.counts) if party else _round_robin(terms, roster)
    met = [_resolve_row(terms, party, row, index) for index, row in enumerate(roster)]
    if not party:
        _refuse_powers_as_qualities(roster)
    everyone = replace(met[0], sides=(met[0].sides[0], *(each.sides[1] for each in met)))
    largest = resolve(grid.setup(grid.size - 1)) if party else _largest_pair(terms, roster)
    return grid, largest, warnings_for(written, everyone)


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
    return replace(terms, ruleset=named or ("cards" if plays_cards else "dice"))


def _round_robin(terms: Setup, roster: Contestants) -> Grid:
    if len(roster) < 2:
        raise Invalid("a round robin needs two characters or more; add one, or a party", field="roster")
    rows = Axis(title="name", labels=side_names(roster))
    grid = RoundRobin(contest=terms, rows=rows, columns=replace(rows, title="opponent"), roster=roster)
    _check_size(grid, "roster", "use at most 200 rows")
    return grid


def _party_grid(terms: Setup, roster: Contestants, party: Contestants, asked: tuple[int, ...] | None) -> Grid:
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
    _check_size(grid, "counts", "use fewer rows or counts")
    return grid


def _check_size(grid: Grid, field: str, mend: str) -> None:
    if grid.size > BATCH_MATCHUPS:
        raise Invalid(
            f"that is {grid.size:,} match-ups and the limit is {BATCH_MATCHUPS:,}; {mend}", field=field
        )


def _resolve_row(terms: Setup, party: Contestants, row: Contestant, index: int) -> ResolvedSetup:
    """A row, as the second side, against the party or against itself."""
    field = f"roster[{index}]"
    first = {"sides[0].contestants": "party"} if party else {"sides[0].contestants[0]": field}
    with inside_contest(first | {"sides[1].contestants[0]": field, "sides": "party"}):
        if not isinstance(terms.world, str):
            world = resolve_world(terms.world, terms.ruleset or "dice")
            if starts_out(world, resolve_sheet(row, world, "sides[1].contestants[0]")):
                detail = f"{row.name or 'this one'} is out before the fight; raise their endurance above 0"
                raise Invalid(detail, field="sides[1].contestants[0]")
        return resolve(
            replace(
                terms, sides=(Side(contestants=party or (replace(row, count=1),)), Side(contestants=(row,)))
            )
        )


def _largest_pair(terms: Setup, roster: Contestants) -> ResolvedSetup:
    pair = sorted(range(len(roster)), key=lambda index: roster[index].count)[-2:]
    with inside_contest({f"sides[{at}].contestants[0]": f"roster[{index}]" for at, index in enumerate(pair)}):
        return resolve(replace(terms, sides=tuple(Side(contestants=(roster[index],)) for index in pair)))


def _refuse_powers_as_qualities(roster: Contestants) -> None:
    owners = {names.fold(power): each for each in roster for power in each.powers}
    for index, each in enumerate(roster):
        for quality in each.qualities:
            if owner := owners.get(names.fold(quality)):
                raise Invalid(
                    f"{quality} is a quality of {each.name} and a power of {owner.name}; "
                    "make it one or the other",
                    field=f"roster[{index}].qualities.{quality}",
                )
