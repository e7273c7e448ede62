"""What a point buys: each small change to a sheet is played beside the unchanged set-up, on the same dice."""

from collections.abc import Generator, Iterator
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import asdict

from upperhand.analysis.counting.intervals import paired_interval, wilson
from upperhand.analysis.counting.tallies import wins_by_side
from upperhand.analysis.planning.plans import Cell, Pair, Stage, StartingPoint
from upperhand.analysis.simulations.verdicts import verdict_of
from upperhand.analysis.study.knobs import (
    Path,
    WrittenContestant,
    find_seat,
    seats_of,
    sheet_knobs,
    spelt_out,
    turn,
)
from upperhand.analysis.study.studies import (
    StudyPlan,
    check_study_work,
    find_side,
    inside_contest,
    percent,
    seed_of,
)
from upperhand.rules.luck import dice
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.warnings import warnings_for
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs import Paired
from upperhand.schemas.setups import ResolvedSetup, Setup
from upperhand.schemas.studies import StudySummary
from upperhand.schemas.tally import Tally
from upperhand.schemas.weighings import (
    WEIGHED_CHANGES,
    ChangeKind,
    Weighing,
    WeighingRequest,
    WeighingResult,
    Weight,
)

EFFORTS = (0, 1, 2, 3, 4, 5)


class Change(Struct, frozen=True):
    """Puts `value` at `path`, where `before` was."""

    contestant: str
    kind: ChangeKind
    trait: str
    path: Path
    before: int | str
    value: int | str


class WeighingPlan(StudyPlan[Any, WeighingResult], kw_only=True):
    """Its one stage has a `Pair` for each change, and last the unchanged set-up for the verdict."""

    contest: Setup
    side: int
    side_name: str
    changes: list[Change]

    # Counts of two kinds cannot be told apart when stored, so they come back untyped.
    count_type = Any
    tag = "weighing"
    result_type = WeighingResult

    @property
    def rules_version(self) -> int:
        return self.contest.rules_version

    def stages(self) -> Generator[Stage[Any], list[Any], WeighingResult]:
        setup = resolve(self.contest)

        def cell(index: int) -> Cell | Pair:
            if index == len(self.changes):
                return Cell(StartingPoint(setup), self.seed)
            change = self.changes[index]
            return Pair(
                StartingPoint(resolve(turn(self.contest, change.path, change.value))),
                StartingPoint(setup),
                self.seed,
            )

        counts = yield Stage(len(self.changes) + 1, self.trials, cell)
        pairs, tally = convert(counts[:-1], list[Paired]), convert(counts[-1], Tally)
        weights = sorted(map(self._weight, self.changes, pairs), key=lambda weight: -weight.change)
        wins = wins_by_side(tally)[self.side]
        return WeighingResult(
            win_rate=wins / self.trials,
            interval=wilson(wins, self.trials),
            weights=weights,
            text=self._text(wins / self.trials, weights),
            verdict=verdict_of(setup, tally, self.side),
            contest=self.contest,
        )

    def view(self, summary: StudySummary, result: WeighingResult | None) -> Weighing:
        warnings = self.warnings_with(result.verdict.warning if result else None)
        return Weighing(**asdict(summary), side=self.side_name, warnings=warnings, result=result)

    def _weight(self, change: Change, pair: Paired) -> Weight:
        gained, lost = pair.gained[self.side], pair.lost[self.side]
        low, high = interval = paired_interval(gained, lost, pair.trials)
        return Weight(
            contestant=change.contestant,
            kind=change.kind,
            trait=change.trait,
            label=f"{change.trait} {change.before} to {change.value}",
            win_rate=pair.wins[self.side] / pair.trials,
            change=(gained - lost) / pair.trials,
            interval=interval,
            trials_changed=gained + lost,
            noise=low <= 0 <= high,
        )

    def _text(self, win_rate: float, weights: list[Weight]) -> str:
        def best(candidates: list[Weight], what: str) -> str:
            if not candidates:
                return f"No {what} helps by more than noise."
            top = candidates[0]
            return f"The best {what} is {top.contestant}: {top.label}, for {percent(top.win_rate)}."

        gains = [weight for weight in weights if weight.change > 0 and not weight.noise]
        sentences = [
            f"As it stands, {self.side_name} wins {percent(win_rate)}.",
            best([weight for weight in gains if weight.kind == "point"], "point"),
        ]
        if any(weight.kind != "point" for weight in weights):
            sentences.append(best([weight for weight in gains if weight.kind != "point"], "free choice"))
        return " ".join(sentences)


def plan_weighing(request: WeighingRequest, spare_seed: int) -> WeighingPlan:
    """`request` has its stored world and characters filled in."""
    with inside_contest():
        resolved = resolve(request.contest)
    setup = spelt_out(request.contest, resolved)
    named = [find_seat(setup, name, f"contestants[{at}]") for at, name in enumerate(request.contestants)]
    side = named[0].side if named and request.side is None else find_side(resolved, request.side)
    paths = {seat.path for seat in named}
    changes: list[Change] = []
    for seat in seats_of(setup):
        if seat.path in paths if named else seat.side == side:
            changes += _points(seat, resolved)
            changes += _choices(seat, resolved, request.all_dice) if rules_of(resolved).rolls_dice else ()
        if len(changes) > WEIGHED_CHANGES:
            detail = f"that is over {WEIGHED_CHANGES:,} changes to weigh, the limit; name fewer contestants"
            raise Invalid(detail, field="contestants")
    check_study_work(2 * len(changes) + 1, request.trials, resolved)
    return WeighingPlan(
        seed=seed_of(request, spare_seed),
        trials=request.trials,
        warnings=warnings_for(request.contest, resolved),
        contest=setup,
        side=side,
        side_name=resolved.sides[side].name,
        changes=changes,
    )


def _points(seat: WrittenContestant, setup: ResolvedSetup) -> Iterator[Change]:
    for knob in sheet_knobs(seat.sheet, setup):
        if knob.is_trait and knob.value is not None and knob.value < knob.span.most:
            yield Change(seat.label, "point", knob.name, seat.path + knob.path, knob.value, knob.value + 1)


def _choices(seat: WrittenContestant, setup: ResolvedSetup, all_dice: bool) -> Iterator[Change]:
    """The dice and the effort that a contestant could choose instead, at no cost."""
    tactics, on_hand = seat.sheet.tactics, setup.world.dice

    def other_dice(
        kind: ChangeKind, trait: str, path: Path, now: dice.Dice, texts: list[str]
    ) -> list[Change]:
        others = (text for text in dict.fromkeys(texts) if not dice.parse(text).same_as(now))
        return [Change(seat.label, kind, trait, seat.path + path, now.text, text) for text in others]

    if setup.die is None:
        texts = list(dice.dice_for_rolls(on_hand)) if all_dice else _plain_dice(dice.DIE_WORTH, on_hand)
        now = dice.parse(tactics.die or dice.USUAL_DIE)
        yield from other_dice("die", "die", ("tactics", "die"), now, [dice.USUAL_DIE, *texts])
    for index, attack in enumerate(seat.sheet.attacks if setup.stakes == "damage" else ()):
        now, path = dice.parse(attack.dice or attack.damage or 0), ("attacks", index, "dice")
        yield from other_dice(
            "damage_dice", f"{attack.name}.dice", path, now, _plain_dice(now.worth, on_hand)
        )
    for effort in EFFORTS if setup.effort != "off" else ():
        if effort != (before := tactics.effort or 0):
            yield Change(seat.label, "effort", "effort", (*seat.path, "tactics", "effort"), before, effort)


def _plain_dice(points: int, on_hand: tuple[int, ...] | None) -> list[str]:
    """The points flat, and in as many dice of each one size as they buy."""
    texts = [str(points)]
    for size in dice.SIZES if on_hand is None else on_hand:
        count = min(points // (size // 2), limits.DICE_PER_ROLL)
        texts.append(dice.Dice((size,) * count, points - count * (size // 2)).text)
    return texts
