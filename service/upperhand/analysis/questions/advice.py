"""Advice: the chance of winning after each legal choice, all on the same trials.

Every combination would be thousands. So every move and target is tried first; then each die, each roll of
damage and each effort on the best of those; and last the best of each together.
"""

from collections.abc import Generator, Sequence

from msgspec.structs import replace

from upperhand.analysis.counting.tallies import mean_rounds
from upperhand.analysis.planning.plans import JobPlan, Stage, StartingPoint
from upperhand.analysis.questions.choices import Move, Variation, plain_moves, variations
from upperhand.analysis.questions.odds import Allowance, affordable, count, odds_of
from upperhand.rules.evolve import evolve
from upperhand.rules.play import seats
from upperhand.rules.play.awaiting import awaiting
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import Act, Pass, Push, React
from upperhand.schemas.errors import WrongMoment
from upperhand.schemas.jobs.odds import Advice, Choice, Choosing
from upperhand.schemas.jobs.tally import Tally
from upperhand.schemas.play.events import Passed, Turned
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import Awaiting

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
        legal = list(plain_moves(due, contest))
        wanted = Allowance(min(len(legal), PLAIN_MOVES) + (VARIATIONS if due.dice else 0), self.trials)
        estimates, trials = yield from affordable(contest, wanted, self.seed)
        plain = legal[: min(estimates, PLAIN_MOVES)]
        choices = yield from self._try([(_choosing(move), move) for move in plain], trials)
        rolled = [choice for choice in choices if not isinstance(choice.command, Pass)]
        best = max(rolled or choices, key=_merit)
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
            choices=sorted(choices, key=_merit, reverse=True),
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
            leader = max((each for each in choices if each.choosing == name), key=_merit, default=best)
            if _merit(leader) > _merit(best):
                better[name] = getattr(leader.command, name)
        if len(better) > 1:
            choices += yield from self._try([("all", replace(best.command, **better))], trials)
        return choices

    def _try(
        self, moves: Sequence[tuple[Choosing, Move]], trials: int
    ) -> Generator[Stage[Tally], list[Tally], list[Choice]]:
        starts = [_start(self.contest, move) for _, move in moves]
        tallies = yield from count(starts, trials, self.seed, details=True)
        return [self._choice(*move, tally) for move, tally in zip(moves, tallies, strict=True)]

    def _choice(self, choosing: Choosing, move: Move, tally: Tally) -> Choice:
        assert tally.details
        odds = odds_of(self.contest, tally, self.seed).sides[self._side]
        left = sum(
            (1 if side == self._side else -1) * points * trials
            for side, contestant in zip(self.contest.side_of, tally.details.contestants, strict=True)
            for points, trials in contestant.left.items()
        )
        return Choice(
            command=move,
            choosing=choosing,
            win_rate=odds.win_rate,
            interval=odds.interval,
            left=left / tally.trials,
            rounds=mean_rounds(tally),
        )


def _start(contest: Contest, move: Move) -> StartingPoint:
    if not isinstance(move, Pass) or rules_of(contest.setup).has_stat_blocks:
        return StartingPoint(contest, move)
    seq = contest.version + 1
    if contest.counters:
        lapsed = Turned(seq=seq, round=contest.round, step=seq, landed=(), out=(), lapsed=move.actor)
        return StartingPoint(evolve(contest, lapsed))
    passed = Passed(seq=seq, round=contest.round, step=seq, actor=move.actor or "")
    return StartingPoint(evolve(contest, passed))


def _choosing(move: Move) -> Choosing:
    if isinstance(move, React) and move.use is not None:
        return "reaction"
    return "effort" if isinstance(move, Push) else "aid" if isinstance(move, Act) and move.aid else "attack"


def _merit(choice: Choice) -> tuple[float, float, float, bool]:
    """Passing comes last among equals, or whoever follows the advice might pass for ever."""
    return choice.win_rate, choice.left or 0, -(choice.rounds or 0), not isinstance(choice.command, Pass)
