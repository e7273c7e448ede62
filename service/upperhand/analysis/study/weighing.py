"""What a point buys: each small change to a sheet is played beside the unchanged set-up, on the same dice."""

from collections.abc import Generator, Iterator
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import asdict

from upperhand.analysis.counting.intervals import paired_interval, wilson
from upperhand.analysis.counting.tallies import as_tally, wins_by_side
from upperhand.analysis.planning.plans import Cell, Pair, Stage, StartingPoint
from upperhand.analysis.study.knobs import (
    WrittenContestant,
    contests_of,
    find_seat,
    seat_knobs,
    seats_of,
    spelt_out,
    turn,
)
from upperhand.analysis.study.numbers import Path
from upperhand.analysis.study.plan import (
    StudyPlan,
    find_side,
    percent,
    seed_of,
)
from upperhand.analysis.study.sizes import check_subject_work, size_of
from upperhand.analysis.study.subjects import (
    Resolved,
    Subject,
    as_fields,
    checked,
    judge,
    sides_in,
    subject_of,
    tally_type,
    warnings_of,
)
from upperhand.rules.luck import dice
from upperhand.rules.rulesets import rules_of
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.common import Paired
from upperhand.schemas.jobs.studies import StudySummary
from upperhand.schemas.jobs.weighings import (
    WEIGHED_CHANGES,
    ChangeKind,
    Weighing,
    WeighingRequest,
    WeighingResult,
    Weight,
)
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import ResolvedSetup, Setup

EFFORTS = (0, 1, 2, 3, 4, 5)

# About what one change's count and weight take.
WEIGHT_BYTES = 500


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

    contest: Setup | None
    side: int
    side_name: str
    changes: list[Change]
    adventure: Adventure | None = None

    # Counts of two kinds cannot be told apart when stored, so they come back untyped.
    count_type = Any
    tag = "weighing"
    result_type = WeighingResult

    @property
    def subject(self) -> Subject:
        return subject_of(self)

    def stages(self) -> Generator[Stage[Any], list[Any], WeighingResult]:
        subject = subject_of(self)
        setup = self.resolved(subject)

        def cell(index: int) -> Cell | Pair:
            if index == len(self.changes):
                return Cell(StartingPoint(setup), self.seed, self.details)
            change = self.changes[index]
            return Pair(
                StartingPoint(self.resolved(turn(subject, change.path, change.value))),
                StartingPoint(setup),
                self.seed,
            )

        counts = yield Stage(len(self.changes) + 1, self.trials, cell)
        pairs, tally = (
            convert(counts[:-1], list[Paired]),
            convert(counts[-1], tally_type(subject), str_keys=True),
        )
        weights = sorted(map(self._weight, self.changes, pairs), key=lambda weight: -weight.change)
        wins = wins_by_side(as_tally(tally))[self.side]
        return WeighingResult(
            win_rate=wins / self.trials,
            interval=wilson(wins, self.trials),
            weights=weights,
            text=self._text(wins / self.trials, weights),
            verdict=judge(setup, tally, self.side),
            **as_fields(subject),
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
        for kinds, what in (
            (("step",), "step in actions, targets, uses or conditions"),
            (("die", "damage_dice", "effort"), "free choice"),
        ):
            if any(weight.kind in kinds for weight in weights):
                sentences.append(best([weight for weight in gains if weight.kind in kinds], what))
        return " ".join(sentences)


def plan_weighing(request: WeighingRequest, spare_seed: int) -> WeighingPlan:
    """`request` has its stored world and characters filled in."""
    written = subject_of(request)
    resolved = checked(written)
    setup = spelt_out(written, resolved)
    named = [find_seat(setup, name, f"contestants[{at}]") for at, name in enumerate(request.contestants)]
    is_theirs = named and request.side is None and isinstance(setup, Setup)
    side = named[0].side if is_theirs else find_side(resolved, request.side)
    paths = {seat.path for seat in named}
    changes: list[Change] = []
    for seat in seats_of(setup):
        if seat.path in paths if named else seat.side == side:
            changes += _points(seat, resolved)
            dice_contests = [each for each in contests_of(seat, resolved) if rules_of(each).rolls_dice]
            changes += dict.fromkeys(
                change for each in dice_contests for change in _choices(seat, each, request.all_dice)
            )
        if len(changes) > WEIGHED_CHANGES:
            detail = f"that is over {WEIGHED_CHANGES:,} changes to weigh, the limit; name fewer contestants"
            raise Invalid(detail, field="contestants")
    check_subject_work(2 * len(changes) + 1, request.trials, resolved)
    return WeighingPlan(
        expected_bytes=size_of(resolved, request.trials).full + WEIGHT_BYTES * len(changes),
        seed=seed_of(request, spare_seed),
        trials=request.trials,
        warnings=warnings_of(written, resolved),
        details=True,
        side=side,
        side_name=sides_in(resolved)[side],
        changes=changes,
        **as_fields(setup),
    )


def _points(seat: WrittenContestant, resolved: Resolved) -> Iterator[Change]:
    """One more in each trait, and one step for the better in each other number of a whole fight's moves."""
    for knob in seat_knobs(seat, resolved):
        if knob.value is None or not (knob.is_trait or knob.step):
            continue
        value, path = knob.value + (knob.step or 1), seat.path + knob.path
        if knob.span.least <= value <= knob.span.most:
            yield Change(seat.label, "point" if knob.is_trait else "step", knob.name, path, knob.value, value)


def _choices(seat: WrittenContestant, setup: ResolvedSetup, all_dice: bool) -> Iterator[Change]:
    """The dice and the effort that a contestant could choose instead, at no cost."""
    tactics, on_hand = seat.sheet.tactics, setup.world.dice

    def other_dice(
        kind: ChangeKind, trait: str, path: Path, now: dice.Dice, texts: list[str]
    ) -> list[Change]:
        others = (text for text in dict.fromkeys(texts) if not dice.parse(text).same_as(now))
        return [Change(seat.label, kind, trait, seat.path + path, now.text, text) for text in others]

    if setup.die is None and setup.die_choice != "ruling":
        texts = list(dice.dice_for_rolls(on_hand)) if all_dice else _plain_dice(dice.DIE_WORTH, on_hand)
        now = dice.parse(tactics.die or dice.USUAL_DIE)
        yield from other_dice("die", "die", ("tactics", "die"), now, [dice.USUAL_DIE, *texts])
    may_choose = setup.stakes == "damage" and setup.damage_dice != "sheet"
    for index, attack in enumerate(seat.sheet.attacks if may_choose else ()):
        if attack.damage is None:
            continue
        now, path = dice.parse(attack.dice or attack.damage or 0), ("attacks", index, "dice")
        yield from other_dice(
            "damage_dice", f"{attack.name}.dice", path, now, _plain_dice(now.worth, on_hand)
        )
    for effort in EFFORTS if setup.effort != "off" else ():
        is_allowed = setup.max_effort is None or effort <= setup.max_effort
        if is_allowed and effort != (before := tactics.effort or 0):
            yield Change(seat.label, "effort", "effort", (*seat.path, "tactics", "effort"), before, effort)


def _plain_dice(points: int, on_hand: tuple[int, ...] | None) -> list[str]:
    """The points flat, and in as many dice of each one size as they buy."""
    texts = [str(points)]
    for size in dice.SIZES if on_hand is None else on_hand:
        count = min(points // (size // 2), limits.DICE_PER_ROLL)
        texts.append(dice.Dice((size,) * count, points - count * (size // 2)).text)
    return texts
