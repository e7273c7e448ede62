"""A round robin of levers. Two meet only on the same plain fighter, so the lever is all that differs."""

from collections.abc import Generator
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from msgspec.structs import asdict, replace

from upperhand.analysis.counting.tallies import wins_by_side
from upperhand.analysis.levers.builds import TOGETHER, Lever, build, levers_of, plain_fighters
from upperhand.analysis.planning.plans import Cell, JobPlan, Stage, StartingPoint
from upperhand.analysis.study.plan import SEEDS, percent
from upperhand.rules import names
from upperhand.rules.campaign.setting import world_for
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.levers import FAIR_AT_MOST, LeverOptions, LeverRow, LeverStudy
from upperhand.schemas.jobs.tally import Tally
from upperhand.schemas.setup.setups import Contestant, Setup, Side
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World

SIZES = (1, TOGETHER)


class Meeting(NamedTuple):
    levers: tuple[str, str]
    sheets: tuple[Sheet, Sheet]
    size: int


class LeverPlan(JobPlan[Tally, LeverStudy], kw_only=True):
    """`world` is resolved, and has a budget."""

    world: World
    options: LeverOptions

    tag = "levers"
    result_type = LeverStudy

    def stages(self) -> Generator[Stage[Tally], list[Tally], LeverStudy]:
        world, options, levers = self.world, self.options, levers_of(self.world)
        budget, main = world.budget or 0, {lever.name for lever in levers if lever.is_main}
        builds = [
            {
                lever.name: sheet
                for lever in levers
                if (sheet := build(world, fighter, lever, budget * options.share // 100))
            }
            for fighter in plain_fighters(world)
        ]
        meetings = [
            Meeting((one, other), (sheets[one], sheets[other]), size)
            for sheets in builds
            for one, other in combinations(sheets, 2)
            if one in main or other in main
            for size in SIZES
        ]
        if not meetings:
            raise Invalid(f"{budget} points buy no fighter in this world; raise it", field="budget")

        def cell(index: int) -> Cell:
            return Cell(StartingPoint(resolve(self._setup(meetings[index]))), (options.seed + index) % SEEDS)

        tallies = yield Stage(len(meetings), options.trials, cell)
        scores: dict[tuple[str, int], list[float]] = {}
        for meeting, tally in zip(meetings, tallies, strict=True):
            wins = wins_by_side(tally)
            for side in (0, 1):
                if meeting.levers[1 - side] in main:
                    score = 0.5 + (wins[side] - wins[1 - side]) / tally.trials / 2
                    scores.setdefault((meeting.levers[side], meeting.size), []).append(score)
        rows = sorted((_row(lever, scores, builds) for lever in levers), key=lambda row: -(row.win_rate or 0))
        strong = [row for row in rows if (row.win_rate or 0) > FAIR_AT_MOST]
        return LeverStudy(
            **asdict(options) | {"budget": budget}, rows=rows, is_fair=not strong, text=_text(rows, strong)
        )

    def _setup(self, meeting: Meeting) -> Setup:
        sides = (Side(contestants=_cast(sheet, meeting.size)) for sheet in meeting.sheets)
        return Setup(world=self.world, stakes="damage", sides=tuple(sides))


def plan_levers(written: World, options: LeverOptions) -> LeverPlan:
    world = world_for(None, written)
    if rules_of(world).has_stat_blocks:
        raise Invalid(
            "d20 has no points to spend; weigh a set-up to see what each number is worth", field="ruleset"
        )
    budget = options.budget or world.budget
    if budget is None:
        raise Invalid("the world has none; give it one, or name one for this study", field="budget")
    return LeverPlan(world=replace(world, budget=budget), options=options)


def _cast(sheet: Sheet, size: int) -> tuple[Contestant, ...]:
    """Of those who have reach, all but one stand back."""
    one = Contestant(**asdict(sheet))
    if size > 1 and sheet.attacks[0].ranged:
        return one, replace(one, count=size - 1, rank="back")
    return (replace(one, count=size),)


def _row(
    lever: Lever, scores: dict[tuple[str, int], list[float]], builds: list[dict[str, Sheet]]
) -> LeverRow:
    rates = [fmean(scores[lever.name, size]) for size in SIZES if (lever.name, size) in scores]
    alone, together = rates or (None, None)
    return LeverRow(
        lever=lever.name,
        is_main=lever.is_main,
        win_rate=fmean(rates) if rates else None,
        alone=alone,
        together=together,
        sheets=[sheets[lever.name] for sheets in builds if lever.name in sheets],
    )


def _text(rows: list[LeverRow], strong: list[LeverRow]) -> str:
    told = [f"{row.lever} ({percent(row.win_rate or 0)})" for row in strong or rows[:1]]
    if strong:
        return f"Over {100 * FAIR_AT_MOST:.0f} %: {names.listing(told)}. Raise their prices, or cap them."
    return f"No lever averages over {100 * FAIR_AT_MOST:.0f} %. The strongest is {told[0]}."
