"""A proposal's stages: probe each foe, search among their groups, and confirm the pick on a fresh seed."""

from collections.abc import Generator, Sequence
from random import Random
from typing import Any, Self

from msgspec.structs import asdict, replace

from upperhand.analysis.counting.tallies import as_tally
from upperhand.analysis.planning.plans import Cell, Stage, StartingPoint
from upperhand.analysis.proposing import search, wording
from upperhand.analysis.proposing.groups import PROBE_COPIES, Group, Muster, power_from
from upperhand.analysis.proposing.search import Bill, Reading, Search
from upperhand.analysis.simulations.grades import grade_of
from upperhand.analysis.simulations.results import table_time
from upperhand.analysis.study import measures
from upperhand.analysis.study.grids import PARTY
from upperhand.analysis.study.measures import Aim
from upperhand.analysis.study.plan import SEEDS, StudyPlan
from upperhand.analysis.study.subjects import Subject, SubjectTally, as_fields, contests_in, judge
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.jobs.proposals import (
    Proposal,
    ProposalRequest,
    ProposalResult,
    ProposedEncounter,
    Shape,
)
from upperhand.schemas.jobs.studies import StudySummary
from upperhand.schemas.jobs.tally import AdventureTally, Tally
from upperhand.schemas.setup.adventures import Adventure, Scene, SceneRest
from upperhand.schemas.setup.setups import Contestant, Setup, Side

PROBE_TRIALS = 30
CONFIRMATIONS = 3
BREATHER = SceneRest(percent=50)
ADVENTURE_FIELDS = frozenset(Adventure.__struct_fields__)


class ProposalPlan(StudyPlan[Any, ProposalResult], kw_only=True):
    """`contest` has only terms. `health` goes by row of the `roster`, and `required` is such a row.

    `stored_party` and `stored_world` are as they were sent, if they name anything that is stored.
    """

    contest: Setup
    party: tuple[Contestant, ...]
    party_health: int
    roster: tuple[Contestant, ...]
    health: tuple[int, ...]
    required: int | None
    aim: Aim
    count: int
    max_foes: int
    max_minutes: float | None
    minutes_per_exchange: float
    fights: int
    rests: int
    stored_party: tuple[Contestant, ...] | None = None
    stored_world: str | None = None

    tag = "proposal"
    result_type = ProposalResult

    @property
    def counted_as(self) -> Any:
        return Tally if self.fights == 1 else AdventureTally

    @property
    def most_stages(self) -> int:
        return 1 + search.MOST_STAGES + CONFIRMATIONS

    @property
    def subject(self) -> Setup:
        return self.contest

    def as_sent(self, request: ProposalRequest) -> Self:
        party, world = request.party, request.contest.world
        is_stored = isinstance(party, tuple) and any(each.character for each in party)
        return replace(
            self,
            stored_party=party if is_stored else None,
            stored_world=world if isinstance(world, str) else None,
        )

    def view(self, summary: StudySummary, result: ProposalResult | None) -> Proposal:
        measure, target, _, grade = self.aim
        return Proposal(
            **asdict(summary),
            measure=measure,
            target=target,
            grade=grade,
            warnings=self.warnings,
            result=result,
        )

    def stages(self) -> Generator[Stage[Any], list[Any], ProposalResult]:
        pairs = [(((row, PROBE_COPIES),),) for row in range(len(self.roster))]
        probes = yield self._stage(pairs, range(PROBE_TRIALS), self.seed, details=False)
        powers = [
            power_from(_fights_of(probe)[0], self.party_health, health)
            for probe, health in zip(probes, self.health, strict=True)
        ]
        muster = Muster(self.roster, powers, self.max_foes, Random(self.seed))
        found = Search(muster, self.aim, self.count, self.fights, self.required, self._step, self._read)
        yield from found.run()
        seed = (self.seed + SEEDS // 2) % SEEDS
        confirmed: dict[Bill, ProposedEncounter] = {}
        kept: list[Bill] = []
        for turn in range(CONFIRMATIONS):
            missing = self.count - len(kept)
            rest = [bill for bill in found.readings if bill not in confirmed]
            if not missing or not rest:
                break
            bills = found.pick(missing + turn, rest, beside=kept)
            counts = yield self._stage(bills, range(self.trials), seed)
            for bill, count in zip(bills, counts, strict=True):
                confirmed[bill] = self._encounter(bill, found.origins[bill].shape, count)
            kept += [bill for bill in bills if confirmed[bill].reached][:missing]
        shown = (each for bill, each in confirmed.items() if bill in kept or not each.reached)
        encounters = sorted(shown, key=self._preference)[: self.count]
        return ProposalResult(
            encounters=encounters,
            reached=sum(each.reached for each in encounters) == self.count,
            confirmation_seed=seed,
            text=wording.summary(encounters, self.count, self.aim, self.max_minutes),
        )

    def _preference(self, each: ProposedEncounter) -> tuple[float, ...]:
        if each.reached:
            return 0, search.SHAPES.index(each.shape)
        return 1, each.minutes > (self.max_minutes or each.minutes), self.aim.miss(each.measured)

    def _step(self, bills: Sequence[Bill], trials: range) -> Stage[Any]:
        # A brief count lacks the aids, which take time at the table.
        return self._stage(bills, trials, self.seed, brief=self.max_minutes is None)

    def _stage(
        self, bills: Sequence[Bill], trials: range, seed: int, details: bool = True, brief: bool = False
    ) -> Stage[Any]:
        def cell(index: int) -> Cell:
            return Cell(StartingPoint(self.resolved(self.written(bills[index]))), seed, details, brief)

        return Stage(len(bills), len(trials), cell, trials.start)

    def written(self, bill: Bill) -> Subject:
        """All the counts of a job are of one type, so a day's probe is a day of one fight."""
        party = Side(name=PARTY, contestants=self.party)
        casts = [self._foes(group) for group in bill]
        if self.fights == 1:
            sides = party, Side(name="Foes", contestants=casts[0])
            return replace(self.contest, name=wording.title_of(casts[0]), sides=sides)
        rests_after = [round((rest + 1) * self.fights / (self.rests + 1)) for rest in range(self.rests)]
        scenes = []
        for number, foes in enumerate(casts, 1):
            scenes.append(Scene(name=f"{number}. {wording.title_of(foes)}", foes=foes))
            if number in rests_after and number < len(casts):
                rest = Scene(name=f"Rest {rests_after.index(number) + 1}", rest=BREATHER)
                scenes.append(replace(rest, rest="short") if rules_of(self.contest).has_stat_blocks else rest)
        terms = {name: value for name, value in asdict(self.contest).items() if name in ADVENTURE_FIELDS}
        return replace(
            Adventure(**terms, party=party, scenes=tuple(scenes)), name=wording.title_of(casts[-1])
        )

    def _foes(self, group: Group) -> tuple[Contestant, ...]:
        return tuple(replace(self.roster[row], count=count, control="auto") for row, count in group)

    def _minutes(self, count: SubjectTally) -> float:
        return table_time(_fights_of(count), count.trials, self.minutes_per_exchange).minutes

    def _read(self, count: SubjectTally) -> Reading:
        tally = as_tally(count)
        measured = measures.point_of(0, tally, 0, self.aim.measure).measured
        is_slow = self.max_minutes is not None and self._minutes(count) > self.max_minutes
        fits = not is_slow and grade_of(tally, 0) != "stalemate"
        return Reading(measured, self.aim.miss(measured) / self.aim.tolerance, fits)

    def _encounter(self, bill: Bill, shape: Shape, count: SubjectTally) -> ProposedEncounter:
        resolved = self.resolved(self.written(bill))
        verdict, minutes = judge(resolved, count), self._minutes(count)
        point = measures.point_of(0, as_tally(count), 0, self.aim.measure)
        fights = list(zip(contests_in(resolved), _fights_of(count), strict=False))
        setup, tally = max(fights, key=lambda each: sum(each[1].dealt[len(each[0].sides[0].contestants) :]))
        harms = wording.what_harms(setup, tally)
        if self.fights > 1 and harms:
            harms = f"Fight {fights.index((setup, tally)) + 1} hurts most. {harms}"
        world = self.stored_world or self.contest.world
        sent = replace(
            self, party=self.stored_party or self.party, contest=replace(self.contest, world=world)
        )
        return ProposedEncounter(
            name=", then ".join(wording.title_of(self._foes(group)) for group in bill),
            shape=shape,
            reached=self._read(count).fits and self.aim.is_met_by(point.measured),
            measured=point.measured,
            measured_interval=point.measured_interval,
            win_rate=point.win_rate,
            interval=point.interval,
            minutes=minutes,
            text=f"{wording.how_it_plays(shape, self.fights, verdict.usual_rounds, minutes)} {harms}".strip(),
            verdict=verdict,
            **as_fields(sent.written(bill)),
        )


def _fights_of(count: SubjectTally) -> list[Tally]:
    return [count] if isinstance(count, Tally) else [each.fight for each in count.scenes if each.fight]
