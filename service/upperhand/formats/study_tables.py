"""The results of simulations, adventures and studies as CSV."""

from collections.abc import Sequence

from msgspec.structs import astuple

from upperhand.formats.reading.tables import write_csv
from upperhand.schemas.jobs.adventure_runs import AdventureResult
from upperhand.schemas.jobs.balances import BalanceResult, Measure
from upperhand.schemas.jobs.batches import Batch, Matchup
from upperhand.schemas.jobs.proposals import ProposalResult
from upperhand.schemas.jobs.simulations import Left, SimulationResult
from upperhand.schemas.jobs.weighings import WeighingResult

CSV_MEDIA = "text/csv"
RATE_DIGITS = 6

_SIDE_COLUMNS = ("name", "wins", "win_rate", "low", "high", "any_out_rate", "all_out_rate")
_DOWN_COLUMNS = ("any_down_rate", "all_down_rate", "any_fell_rate")
_LEFT_COLUMNS = ("unhurt", "left_mean", "left_p10", "left_p50", "left_p90")
_FIGURES = (
    *("out_rate", "down_rate", "fled_rate", "fell_rate", "absent_rate", "hit_rate"),
    *("damage_dealt", "damage_taken", "fatigue", "foes_downed", "healing_given", "advantage_won"),
)


def batch_csv(batch: Batch, matchups: Sequence[Matchup]) -> str:
    """A row for each match-up. Its count, or the values of its knobs, come before the sides."""
    knobs = {"sweep": (0, 1) if batch.columns.title else (0,), "party": (1,), "round_robin": ()}[batch.kind]
    axes = (batch.rows, batch.columns)
    sides = len(matchups[0].sides) if matchups else 2
    has_details = not matchups or matchups[0].verdict.danger is not None
    has_heroes = any(side.any_died_rate is not None for each in matchups for side in each.sides)
    rows: list[Sequence[object]] = [
        [
            "matchup",
            *(axes[axis].title for axis in knobs),
            *(f"side{side + 1}_{column}" for side in range(sides) for column in _SIDE_COLUMNS),
            *("draws", "round_limit", "mean_rounds", "difficulty", "trials", "seed"),
            *(("danger",) if has_details else ()),
            *(f"side{side + 1}_{column}" for side in range(sides * has_details) for column in _DOWN_COLUMNS),
            *(f"side{side + 1}_any_died_rate" for side in range(sides * has_heroes)),
            *(("grade",) if has_details else ()),
        ]
    ]
    for each in matchups:
        row: list[object] = [each.index]
        row += [int(axes[axis].labels[(each.row, each.column)[axis]]) for axis in knobs]
        for side in each.sides:
            row += [side.name, side.wins]
            row += _rates(side.win_rate, *side.interval, side.any_out_rate, side.all_out_rate)
        row += [each.draws, each.round_limit, *_rates(each.mean_rounds), each.verdict.difficulty]
        row += [each.trials, each.seed]
        if has_details:
            row.append(each.verdict.danger)
            row += _rates(*(getattr(side, column) for side in each.sides for column in _DOWN_COLUMNS))
        row += _rates(*(side.any_died_rate for side in each.sides if has_heroes))
        rows.append(row + [each.verdict.grade] * has_details)
    return write_csv(rows)


def proposal_csv(result: ProposalResult) -> str:
    rates = ("win_rate", "low", "high", "any_fell_rate", "any_died_rate", "minutes")
    rows: list[Sequence[object]] = [["name", "shape", "grade", "reached", *rates, "text"]]
    for each in result.encounters:
        verdict = each.verdict
        figures = _rates(
            each.win_rate, *each.interval, verdict.any_fell_rate, verdict.any_died_rate, each.minutes
        )
        rows.append(
            [each.name, each.shape, verdict.grade, "yes" if each.reached else "no", *figures, each.text]
        )
    return write_csv(rows)


def balance_csv(knob: str, result: BalanceResult, measure: Measure | None = None) -> str:
    """A row for each value: the confirmed estimate where there is one, else the search's."""
    other = [] if measure in (None, "win_rate") else [measure, f"{measure}_low", f"{measure}_high"]
    confirmed = {point.value: point for point in (result.confirmed, *result.neighbours)}
    rows: list[Sequence[object]] = [
        [knob, "wins", "trials", "win_rate", "low", "high", "confirmed", "chosen", *other]
    ]
    for searched in result.curve:
        point = confirmed.get(searched.value, searched)
        rates = _rates(point.win_rate, *point.interval)
        rows.append(
            [
                point.value,
                point.wins,
                point.trials,
                *rates,
                point.value in confirmed,
                point.value == result.value,
                *(_rates(point.measured, *point.measured_interval) if other else ()),
            ]
        )
    return write_csv(rows)


def weighing_csv(result: WeighingResult) -> str:
    header = ["contestant", "kind", "trait", "label", "win_rate", "change", "low", "high", "noise"]
    rows = [
        [
            *(each.contestant, each.kind, each.trait, each.label),
            *_rates(each.win_rate, each.change, *each.interval),
            each.noise,
        ]
        for each in result.weights
    ]
    return write_csv([header, *rows])


def simulation_csv(result: SimulationResult) -> str:
    """A row for each contestant."""
    win_rates = {side.name: side.win_rate for side in result.sides}
    died = ["died_rate"] * any(each.died_rate is not None for each in result.contestants)
    pools = list(dict.fromkeys(pool for each in result.contestants for pool in each.spent or ()))
    rows = [
        [
            *(each.id, each.label or each.name, each.side),
            *_rates(win_rates[each.side], *(getattr(each, figure) for figure in _FIGURES)),
            *_left(each.left),
            *_rates(*[each.died_rate] * len(died), *((each.spent or {}).get(pool) for pool in pools)),
        ]
        for each in result.contestants
    ]
    header = ["id", "contestant", "side", "side_win_rate", *_FIGURES, *_LEFT_COLUMNS, *died]
    return write_csv([[*header, *(f"spent {pool}" for pool in pools)], *rows])


def adventure_csv(result: AdventureResult) -> str:
    """A row for each hero on entering each scene, and one for a scene that no trial reached."""
    of_scene = ["reached_rate", "win_rate", "end_rate", "defeat_rate", "drain"]
    of_hero = ["standing_rate", "down_rate", "fell_rate"]
    if result.any_died_rate is not None:
        of_scene += ["any_died_rate", "slots_spent", "hit_dice_spent"]
        of_hero += ["dead_rate"]
    rows: list[Sequence[object]] = [
        ["index", "scene", "kind", *of_scene, "hero", *_LEFT_COLUMNS, "daily_uses", *of_hero]
    ]
    for scene in result.scenes:
        start = [scene.index, scene.name, scene.kind, *_rates(*(getattr(scene, name) for name in of_scene))]
        rows += [
            [
                *start,
                hero.label,
                *_left(hero.left),
                *_rates(sum(hero.uses.values()), *(getattr(hero, name) for name in of_hero)),
            ]
            for hero in scene.heroes
        ] or [start + [""] * (len(rows[0]) - len(start))]
    return write_csv(rows)


def _left(left: Left | None) -> list[float | str]:
    return _rates(*(astuple(left) if left else [None] * len(_LEFT_COLUMNS)))


def _rates(*rates: float | None) -> list[float | str]:
    return ["" if rate is None else round(rate, RATE_DIGITS) for rate in rates]
