"""Climbing ladders of groups towards a target, a few hundred trials at a step, and picking unlike ones."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, cycle, islice
from math import exp, hypot, log
from typing import Any, NamedTuple, get_args

from upperhand.analysis.counting.tallies import merge
from upperhand.analysis.planning.plans import Stage
from upperhand.analysis.proposing.groups import Group, Ladder, Muster
from upperhand.analysis.proposing.haunts import species_of
from upperhand.analysis.study.measures import Aim
from upperhand.analysis.study.subjects import SubjectTally
from upperhand.schemas.jobs.proposals import Shape

# A group for each fight.
Bill = tuple[Group, ...]
Steps = Generator[Stage[Any], list[Any], None]

STEP_TRIALS = 200
SIFT_TRIALS = 1_500
# Encounters held in reserve, for any that fails its confirmation.
SPARES = 2
PASSES = 4
STEPS = 3
MOST_STAGES = 1 + PASSES * (STEPS + 1)
GAUGES = tuple(0.15 * 1.3**step for step in range(10))
# How fast the log-odds of a bad outcome rise with the log of the foes' power.
SLOPE = 6.0
# Within this share of the tolerance, a sifted encounter all but surely holds when it is confirmed.
SURE = 0.6
# The power of a day's earlier fights, against its last.
EARLIER = 0.75
SHAPES: tuple[Shape, ...] = get_args(Shape)


class Reading(NamedTuple):
    """`miss` is in tolerances. An encounter does not `fit` if it takes too long, or stalls."""

    measured: float
    miss: float
    fits: bool


@dataclass
class Line:
    """A ladder for each fight, and the bills that were tried from them."""

    ladders: list[Ladder]
    tried: list[Bill] = field(default_factory=list)


@dataclass
class Search:
    """`stage` plays some trials of some bills, and `read` judges a count."""

    muster: Muster
    aim: Aim
    count: int
    fights: int
    required: int | None
    stage: Callable[[Sequence[Bill], range], Stage[Any]]
    read: Callable[[SubjectTally], Reading]

    def __post_init__(self) -> None:
        self.tallies: dict[Bill, SubjectTally] = {}
        self.readings: dict[Bill, Reading] = {}
        self.origins: dict[Bill, Ladder] = {}

    def run(self) -> Steps:
        gauges = list(dict.fromkeys((self.muster.plain_group(each),) * self.fights for each in GAUGES))
        yield from self._play(gauges, range(STEP_TRIALS))
        wanted = self._wanted(gauges)
        self.tallies.clear()
        self.readings.clear()
        last = wanted / hypot(1, *[EARLIER] * (self.fights - 1))
        supply = {shape: self._lines(shape, last) for shape in SHAPES}
        lines: list[Line] = []
        for turn in range(PASSES):
            good = [self.origins[each].shape for each in self.pick(self.count) if self._tier(each) == 0]
            spares = sum(self._tier(each) == 0 for each in self.readings) - self.count
            has_enough = len(good) == self.count and spares >= SPARES
            shapes = [each for each in SHAPES[:-1] if each not in good] if has_enough else SHAPES
            # One more pass is spent on the shapes that are lacking.
            if has_enough and (turn > 1 or not shapes or len(set(good)) == self.count):
                break
            fresh = max(2, self.count // (1 + (self.fights > 1)))
            new = list(chain(*(islice(supply[each], 2 if each == "pack" else fresh) for each in shapes)))
            # A line gets a second pass, or more if there are no others, unless it is too slow at the table.
            lines = new + [
                each
                for each in lines
                if each.ladders[-1].shape in shapes
                and (len(each.tried) <= STEPS or len(new) < fresh)
                and any(self.readings[bill].fits for bill in each.tried)
            ]
            for _ in range(STEPS):
                bills = [bill for line in lines if (bill := self._next(line, wanted, goes_on=turn > 1))]
                yield from self._play(bills, range(STEP_TRIALS))
            yield from self._play(self._promising(shapes), range(STEP_TRIALS, SIFT_TRIALS))

    def _promising(self, shapes: Sequence[Shape]) -> list[Bill]:
        """A boss cannot be tuned, so one that is further off gets a closer look too."""
        near = [
            bill
            for bill, reading in self.readings.items()
            if self.tallies[bill].trials == STEP_TRIALS and self.origins[bill].shape in shapes
            and reading.fits and reading.miss < (2.5 if self.origins[bill].shape == "boss" else 1.5)
        ]  # fmt: skip
        bosses = self.pick(3, [each for each in near if self.origins[each].shape == "boss"], near=1.0)
        groups = [each for each in near if self.origins[each].shape != "boss"]
        return bosses + self.pick(min(3 * len(shapes), 8) * max(5, self.count) // 5, groups, near=1.0)

    def pick(
        self,
        count: int,
        among: Sequence[Bill] | None = None,
        near: float | None = None,
        beside: Sequence[Bill] = (),
    ) -> list[Bill]:
        """Of those that are near enough, the least like each other and those `beside`; else the nearest."""
        left, picked = list(self.readings if among is None else among), list(beside)

        def rank(bill: Bill) -> tuple[float, ...]:
            reading, origin, own = self.readings[bill], self.origins[bill], self._species(bill)
            tier = self._tier(bill) if near is None else reading.miss > near
            if tier > 1:
                # Of those that are all a walkover, or all a rout, the power tells which is nearest.
                is_easy = (reading.measured > self.aim.target) == (self.aim.measure == "win_rate")
                return 2, tier, reading.miss, hypot(*map(self.muster.power, bill)) * (-1 if is_easy else 1)
            others = [(self.origins[each], self._species(each)) for each in picked]
            is_twin = any(own == species for _, species in others)
            likeness = sum(
                3 * len(own & species) / len(own) + 2 * (origin.shape == each.shape)
                + (origin.company == each.company)
                for each, species in others
            )  # fmt: skip
            return (
                is_twin,
                tier,
                likeness + (origin.shape == "pack") + 0.9 * (reading.miss > SURE),
                reading.miss,
            )

        while left and len(picked) < count + len(beside):
            picked.append(min(left, key=rank))
            left.remove(picked[-1])
        return picked[len(beside) :]

    def _tier(self, bill: Bill) -> int:
        """0 meets the target after sifting, 1 before it, 2 not, and 3 does not even fit."""
        reading = self.readings[bill]
        if not reading.fits:
            return 3
        if not self.aim.is_met_by(reading.measured):
            return 2
        return 0 if self.tallies[bill].trials == SIFT_TRIALS else 1

    def _species(self, bill: Bill) -> set[str]:
        return {species_of(self.muster.roster[row]) for group in bill for row, _ in group}

    def _play(self, bills: Sequence[Bill], trials: range) -> Steps:
        counts = (yield self.stage(bills, trials)) if bills else []
        for bill, count in zip(bills, counts, strict=True):
            self.tallies[bill] = merge(self.tallies[bill], count) if trials.start else count
            self.readings[bill] = self.read(self.tallies[bill])

    def _wanted(self, tried: Sequence[Bill]) -> float:
        """The power that would meet the target, going most by those that came nearest."""

        def odds(rate: float) -> float:
            bad = min(0.998, max(0.002, 1 - rate if self.aim.measure == "win_rate" else rate))
            return log(bad / (1 - bad))

        total = weights = 0.0
        for bill in tried:
            off = odds(self.readings[bill].measured) - odds(self.aim.target)
            weight = (0.3 + abs(off)) ** -3
            total += weight * (log(hypot(*map(self.muster.power, bill))) - off / SLOPE)
            weights += weight
        return exp(total / weights)

    def _lines(self, shape: Shape, wanted: float) -> Iterator[Line]:
        for last in self.muster.ladders(shape, wanted, self.required):
            if self.fights > 1 and shape == "boss":
                # The day leads up to one boss, and is drawn from that one's company.
                last = last._replace(rungs={k: v for k, v in last.rungs.items() if k[0][0] in last.company})
            yield Line([*self._earlier(last, wanted * EARLIER), last])

    def _earlier(self, last: Ladder, wanted: float) -> list[Ladder]:
        """From the last fight's company, if that can field enough fights of about the right power."""
        found: list[Ladder] = []
        if self.fights == 1:
            return found
        shapes: list[Shape] = ["horde", "band", "pack", "leader", "boss"]
        for within, leeway in ((last.company, 0.25), (None, 0.25), (None, 100.0)):
            supply = {shape: self.muster.ladders(shape, wanted, within=within) for shape in shapes}
            for shape in shapes * 2:
                ladder = next(supply[shape], None)
                if ladder and any(abs(log(each / wanted)) < leeway for each in ladder.rungs.values()):
                    found.append(ladder)
                if len(found) == self.fights - 1:
                    return found
        return list(islice(cycle(found), self.fights - 1))

    def _next(self, line: Line, usual: float, goes_on: bool) -> Bill | None:
        """None once the line has an encounter that seems to do, unless it `goes_on`, or nothing is left."""
        readings = (self.readings[each] for each in line.tried)
        if not goes_on and any(each.fits and each.miss <= SURE for each in readings):
            return None
        *ladders, last = line.ladders
        is_guided = line.tried and (ladders or last.shape != "boss")
        wanted = self._wanted(line.tried) if is_guided else usual
        earlier: Bill = ()
        if len(line.tried) >= 2:
            earlier = line.tried[-1][:-1]
        else:
            share = EARLIER / hypot(1, *[EARLIER] * len(ladders))
            for ladder in ladders:
                unmet = [each for each in ladder.rungs if each not in earlier]
                earlier += (_nearest(ladder, unmet or list(ladder.rungs), wanted * share),)
        rest = max(wanted**2 - sum(self.muster.power(each) ** 2 for each in earlier), (wanted / 4) ** 2)
        untried = [each for each in last.rungs if (*earlier, each) not in self.origins]
        if not untried:
            return None
        bill = (*earlier, _nearest(last, untried, rest**0.5))
        line.tried.append(bill)
        self.origins[bill] = last
        return bill


def _nearest(ladder: Ladder, among: Sequence[Group], wanted: float) -> Group:
    """Fewer species are easier to run, and worth a small miss."""
    return min(among, key=lambda group: abs(log(ladder.rungs[group] / wanted)) + 0.015 * len(group))
