"""Advice: the chance of winning after each legal choice, all on the same trials.

Every combination would be thousands. So every target and attack is tried first; then each die, each roll of
damage and each effort on the best of those; and last the best of each together.
"""

from collections.abc import Generator, Sequence

from msgspec.structs import replace

from upperhand.analysis.planning.plans import JobPlan, Stage, StartingPoint
from upperhand.analysis.questions.choices import Move, Variation, plain_moves, variations
from upperhand.analysis.questions.odds import Allowance, affordable, count, odds_of
from upperhand.rules.evolve import evolve
from upperhand.rules.play import seats
from upperhand.rules.play.awaiting import awaiting
from upperhand.schemas.commands import Pass
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.events import Passed
from upperhand.schemas.odds import Advice, Choice, Choosing
from upperhand.schemas.position import Contest
from upperhand.schemas.state import Awaiting
from upperhand.schemas.tally import Tally

PLAIN_MOVES = 300
# About as many variations as a roll can have, for sharing out the work before they are known.
VARIATIONS = 100


def whom_to_advise(contest: Contest, named: str | None, preferred: Sequence[str] = ()) -> Awaiting:
    """The one who is `named`, or else the first who is awaited, those `preferred` before others."""
    due = [each for each in awaiting(contest) if each.command in ("act", "react", "push")]
    if not due:
        raise WrongMoment(
            f"nobody is awaited to act, react or push after event {contest.version}; name another event",
            field="at",
            code="nobody_awaited",
        )
    if named is None:
        return min(due, key=lambda each: each.contestant not in preferred)
    seat = seats.seat_of(contest, named, "contestant")
    for each in due:
        if each.contestant == contest.sheets[seat].id:
            return each
    raise WrongMoment(
        f"{seats.label(contest, seat)} is not awaited; name {due[0].contestant}, or nobody",
        field="contestant",
    )


class AdvicePlan(JobPlan[Tally, Advice], kw_only=True):
    contest: Contest
    due: Awaiting
    trials: int
    seed: int

    tag = "advice"
    result_type = Advice

    def stages(self) -> Generator[Stage[Tally], list[Tally], Advice]:
        contest, due = self.contest, self.due
        legal = list(plain_moves(due))
        wanted = Allowance(min(len(legal), PLAIN_MOVES) + (VARIATIONS if due.dice else 0), self.trials)
        estimates, trials = yield from affordable(contest, wanted, self.seed)
        plain = legal[: min(estimates, PLAIN_MOVES)]
        first: Choosing = "effort" if due.command == "push" else "attack"
        choices = yield from self._try([(first, move) for move in plain], trials)
        rolled = [choice for choice in choices if not isinstance(choice.command, Pass)]
        best = max(rolled, key=_rate)
        options = list(variations(contest, due, best.command))
        omitted = len(legal) - len(plain)
        if estimates == wanted.estimates:
            choices += yield from self._refine(best, options, trials)
        else:
            omitted += sum(len(values) for _, values in options)
        return Advice(
            at=contest.version,
            contestant=due.contestant or "",
            side=contest.setup.sides[self._side].name,
            choices=sorted(choices, key=_rate, reverse=True),
            omitted=omitted,
            trials=trials,
            seed=self.seed,
        )

    @property
    def _side(self) -> int:
        return self.contest.side_of[self.contest.seats[self.due.contestant or ""]]

    def _refine(
        self, best: Choice, options: list[Variation], trials: int
    ) -> Generator[Stage[Tally], list[Tally], list[Choice]]:
        varied = [
            (name, replace(best.command, **{name: value})) for name, values in options for value in values
        ]
        choices = yield from self._try(varied, trials)
        better = {}
        for name, _ in options:
            leader = max((each for each in choices if each.choosing == name), key=_rate, default=best)
            if leader.win_rate > best.win_rate:
                better[name] = getattr(leader.command, name)
        if len(better) > 1:
            choices += yield from self._try([("all", replace(best.command, **better))], trials)
        return choices

    def _try(
        self, moves: Sequence[tuple[Choosing, Move]], trials: int
    ) -> Generator[Stage[Tally], list[Tally], list[Choice]]:
        tallies = yield from count([_start(self.contest, move) for _, move in moves], trials, self.seed)
        odds = (odds_of(self.contest, tally, self.seed).sides[self._side] for tally in tallies)
        return [
            Choice(command=move, choosing=choosing, win_rate=side.win_rate, interval=side.interval)
            for (choosing, move), side in zip(moves, odds, strict=True)
        ]


def _start(contest: Contest, move: Move) -> StartingPoint:
    if not isinstance(move, Pass):
        return StartingPoint(contest, move)
    seq = contest.version + 1
    return StartingPoint(evolve(contest, Passed(seq=seq, round=contest.round, step=seq, actor=move.actor)))


def _rate(choice: Choice) -> float:
    return choice.win_rate
