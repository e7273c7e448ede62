"""What a tally shows of each contestant, and of each set of copies."""

from collections.abc import Mapping, Sequence
from functools import reduce

import msgspec
from msgspec.structs import replace

from upperhand.analysis.counting.tallies import added, histogram_total, percentile
from upperhand.rules.labels import labels
from upperhand.rules.play.traits import unhurt_value
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.jobs.simulations import ContestantResult, Left, MoveResult
from upperhand.schemas.jobs.tally import MoveTally, Tally
from upperhand.schemas.setup.setups import ResolvedContestant, ResolvedSetup

Seated = Sequence[tuple[str, ResolvedContestant]]


def contestant_results(setup: ResolvedSetup, tally: Tally) -> list[ContestantResult]:
    seated = _seated(setup)
    called = labels(sheet for _, sheet in seated)
    return [_average(setup, seated, tally, [seat], label) for seat, label in enumerate(called)]


def group_results(setup: ResolvedSetup, tally: Tally) -> list[ContestantResult]:
    """Copies are those of one side who differ in nothing but their ids."""
    seated = _seated(setup)
    alike: dict[bytes, list[int]] = {}
    for seat, (side, sheet) in enumerate(seated):
        nameless = replace(sheet, id="", name="" if sheet.name == sheet.id else sheet.name)
        alike.setdefault(msgspec.json.encode((side, nameless)), []).append(seat)

    def group(seats: list[int]) -> ContestantResult:
        side, first = seated[seats[0]]
        label = f"{side if first.name == first.id else first.name} \u00d7{len(seats)}"
        return replace(
            _average(setup, seated, tally, seats, label), copies=[seated[seat][1].id for seat in seats]
        )

    return [group(seats) for seats in alike.values() if len(seats) > 1]


def left_of(histogram: Mapping[int, int], unhurt: int) -> Left:
    return Left(
        unhurt=unhurt,
        mean=histogram_total(histogram) / sum(histogram.values()),
        p10=percentile(histogram, 10),
        p50=percentile(histogram, 50),
        p90=percentile(histogram, 90),
    )


def _seated(setup: ResolvedSetup) -> Seated:
    return [(side.name, sheet) for side in setup.sides for sheet in side.contestants]


def _average(
    setup: ResolvedSetup, seated: Seated, tally: Tally, seats: list[int], label: str
) -> ContestantResult:
    side, sheet = seated[seats[0]]
    trials = tally.trials * len(seats)

    def mean(by_seat: list[int]) -> float:
        return sum(by_seat[seat] for seat in seats) / trials

    result = ContestantResult(
        id=sheet.id,
        name=sheet.name,
        side=side,
        out_rate=mean(tally.out),
        damage_dealt=mean(tally.dealt),
        damage_taken=mean(tally.taken),
        fatigue=mean(tally.fatigue),
    )
    if tally.details is None:
        return result
    own = reduce(added, [tally.details.contestants[seat] for seat in seats])
    attacks = [move for move in own.moves if not move.is_aid]
    attempts = sum(move.attempts for move in attacks)
    return replace(
        result,
        label=label,
        down_rate=own.down / trials,
        fled_rate=own.fled / trials,
        fell_rate=own.fell / trials,
        absent_rate=own.absent / trials,
        left=left_of(own.left, unhurt_value(setup.world, sheet, setup.harms)),
        hit_rate=sum(move.hits for move in attacks) / attempts if attempts else None,
        foes_downed=own.foes_downed / trials,
        healing_given=sum(move.healing for move in own.moves) / trials,
        advantage_won=None if sheet.chips else own.advantage / trials,
        chips_left=sheet.chips and sheet.chips + own.advantage / trials,
        died_rate=own.died / trials if sheet.hero else None,
        spent={pool: points / trials for pool, points in own.spent.items()} or None,
        moves=[_move(setup, move, trials) for move in own.moves if move.name or move.uses or move.damage],
    )


def _move(setup: ResolvedSetup, move: MoveTally, trials: int) -> MoveResult:
    plain = "Improvised attack" if setup.stakes == "damage" else ", ".join(dict.fromkeys(setup.skills))
    return MoveResult(
        name=move.name or ("Abilities and other actions" if rules_of(setup).has_stat_blocks else plain),
        kind="aid" if move.is_aid else "attack" if move.name else "plain",
        uses=move.uses / trials,
        hit_rate=move.hits / move.attempts if move.attempts else None,
        damage=move.damage / trials,
        healing=move.healing / trials,
    )
