"""Finding an adventure's trials by where and how they ended."""

from collections.abc import Generator

from upperhand.analysis.planning.plans import JobPlan, Search, Stage, StartingPoint
from upperhand.analysis.simulations.search import EXCHANGES_PER_PAGE, look_through, seats_listed
from upperhand.analysis.study.subjects import contests_in
from upperhand.rules import names
from upperhand.rules.adventure.resolve import ENDINGS, resolve_adventure
from upperhand.rules.adventure.trial import first_contest
from upperhand.schemas.base import Page
from upperhand.schemas.jobs.adventure_runs import AdventureMatch, AdventureTrialQuery
from upperhand.schemas.jobs.common import Found, Wanted
from upperhand.schemas.setup.adventures import Adventure


class AdventureSearchPlan(JobPlan[Found, Page[AdventureMatch]], kw_only=True):
    """Looks through trials `first` to `end - 1`, of a run that has `trials` in all."""

    adventure: Adventure
    seed: int
    wanted: Wanted
    limit: int
    first: int
    end: int
    trials: int

    count_type = Found
    tag = "adventure-search"
    result_type = Page[AdventureMatch]

    def stages(self) -> Generator[Stage[Found], list[Found], Page[AdventureMatch]]:
        resolved = resolve_adventure(self.adventure)
        search = Search(StartingPoint(resolved), self.seed, self.wanted, self.limit)
        page = yield from look_through(search, range(self.first, self.end), self.trials)
        heroes = first_contest(resolved).sides[0].contestants
        matches = [
            AdventureMatch(
                trial=match.trial,
                ending=ENDINGS[match.winner],
                scene=match.scene or 0,
                ended_in=resolved.scenes[match.scene or 0].name,
                rounds=match.rounds,
                out=[heroes[seat].id for seat in match.out],
            )
            for match in page.items
        ]
        return Page(matches, page.next)


def adventure_search(
    adventure: Adventure, seed: int, trials: int, exchanges: float | None, query: AdventureTrialQuery
) -> AdventureSearchPlan:
    """The mean `exchanges` of a trial, when they are known, let a page look further."""
    resolved = resolve_adventure(adventure)
    titles, heroes = [scene.name for scene in resolved.scenes], first_contest(resolved).sides[0].contestants
    ended_in = query.ended_in and names.choose(query.ended_in, titles, "a scene", "ended_in")
    wanted = Wanted(
        winner=ENDINGS.index(query.ending) if query.ending else None,
        out=seats_listed(heroes, query.out, "out"),
        standing=seats_listed(heroes, query.standing, "standing"),
        scene=titles.index(ended_in) if ended_in else None,
    )
    most = sum(
        len(side.contestants) * setup.max_rounds for setup in contests_in(resolved) for side in setup.sides
    )
    first = 0 if query.after is None else query.after + 1
    end = min(trials, first + max(1, int(EXCHANGES_PER_PAGE / max(1, exchanges or most))))
    return AdventureSearchPlan(
        adventure=adventure, seed=seed, wanted=wanted, limit=query.limit, first=first, end=end, trials=trials
    )
