"""Finding a simulation's trials by how they ended."""

from collections.abc import Generator, Sequence

from upperhand.analysis.counting.tallies import DRAW, merge
from upperhand.analysis.planning.plans import JobPlan, Search, Stage, StartingPoint
from upperhand.rules import names
from upperhand.rules.labels import labels
from upperhand.schemas.base import Page
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.common import Found, Match, Wanted
from upperhand.schemas.jobs.simulations import TrialMatch, TrialQuery
from upperhand.schemas.setup.setups import ResolvedContestant, ResolvedSetup

# A page looks through about this many exchanges at most, and then says where to go on.
EXCHANGES_PER_PAGE = 10**8
FIRST_STAGE_TRIALS = 32
STAGE_GROWTH = 16


class SearchPlan(JobPlan[Found, Page[TrialMatch]], kw_only=True):
    """Looks through trials `first` to `end - 1`, of a simulation that has `trials` in all."""

    setup: ResolvedSetup
    seed: int
    wanted: Wanted
    limit: int
    first: int
    end: int
    trials: int

    count_type = Found
    tag = "search"
    result_type = Page[TrialMatch]

    def stages(self) -> Generator[Stage[Found], list[Found], Page[TrialMatch]]:
        search = Search(StartingPoint(self.setup), self.seed, self.wanted, self.limit)
        page = yield from look_through(search, range(self.first, self.end), self.trials)
        return Page([self._shown(match) for match in page.items], page.next)

    def _shown(self, match: Match) -> TrialMatch:
        entrants = _entrants(self.setup)
        return TrialMatch(
            trial=match.trial,
            winner=None if match.winner == DRAW else self.setup.sides[match.winner].name,
            rounds=match.rounds,
            out=[entrants[seat].id for seat in match.out],
        )


def look_through(
    search: Search, among: range, trials: int
) -> Generator[Stage[Found], list[Found], Page[Match]]:
    """A page of the matches `among` some of a run's `trials`."""
    found = Found(trials=0, limit=search.limit, matches=[])
    reached, size = among.start, FIRST_STAGE_TRIALS
    while reached < among.stop and len(found.matches) < search.limit:
        count = min(size, among.stop - reached)
        (more,) = yield Stage(cells=1, trials=count, cell=lambda _: search, first=reached)
        found, reached, size = merge(found, more), reached + count, size * STAGE_GROWTH
    last = found.matches[-1].trial if len(found.matches) == search.limit else reached - 1
    return Page(found.matches, str(last) if last + 1 < trials else None)


def search_plan(
    setup: ResolvedSetup, seed: int, trials: int, mean_rounds: float | None, query: TrialQuery
) -> SearchPlan:
    """`mean_rounds`, when it is known, lets a page look further."""
    first = 0 if query.after is None else query.after + 1
    reach = int(EXCHANGES_PER_PAGE / (len(_entrants(setup)) * max(1, mean_rounds or setup.max_rounds)))
    return SearchPlan(
        setup=setup,
        seed=seed,
        wanted=_wanted(setup, query),
        limit=query.limit,
        first=first,
        end=min(trials, first + reach),
        trials=trials,
    )


def _wanted(setup: ResolvedSetup, query: TrialQuery) -> Wanted:
    if query.draw and query.winner:
        raise Invalid("a draw has no winner; ask for one or the other", field="draw")
    if query.min_rounds and query.max_rounds and query.min_rounds > query.max_rounds:
        raise Invalid(f"it is above the most rounds, {query.max_rounds}; lower it", field="min_rounds")
    winner = DRAW if query.draw else None
    if query.winner:
        sides = [side.name for side in setup.sides]
        winner = sides.index(names.choose(query.winner, sides, "a side", "winner"))
    return Wanted(
        winner=winner,
        out=seats_listed(_entrants(setup), query.out, "out"),
        standing=seats_listed(_entrants(setup), query.standing, "standing"),
        min_rounds=query.min_rounds,
        max_rounds=query.max_rounds,
    )


def _entrants(setup: ResolvedSetup) -> list[ResolvedContestant]:
    return [entrant for side in setup.sides for entrant in side.contestants]


def seats_listed(entrants: Sequence[ResolvedContestant], text: str | None, field: str) -> tuple[int, ...]:
    """A name that several share stands for them all. One with a comma in it can be given alone."""
    if text is None:
        return ()
    by_name: dict[str, list[int]] = {}
    for seat, entrant in enumerate(entrants):
        by_name.setdefault(names.fold(entrant.name), []).append(seat)
    by_label = {names.fold(label): [seat] for seat, label in enumerate(labels(entrants))}
    known = by_label | by_name | {names.fold(entrant.id): [seat] for seat, entrant in enumerate(entrants)}
    seats: set[int] = set()
    for name in [text] if names.fold(text) in known else text.split(","):
        if names.fold(name) not in known:
            choices = [*dict.fromkeys(entrant.name for entrant in entrants), *(each.id for each in entrants)]
            raise names.unknown(name.strip(), choices, "a contestant", field)
        seats.update(known[names.fold(name)])
    return tuple(sorted(seats))
