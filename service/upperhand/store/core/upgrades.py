"""Brings what earlier releases stored up to date as it is read, so that other code meets one shape."""

from collections.abc import Callable
from typing import Any

import msgspec

from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.jobs.balances import BalanceResult

Fields = dict[str, Any]

# 0.1.0 stored a plan under the name that its class had then.
_PLAN_TAGS = {
    "upperhand.analysis.advice:AdvicePlan": "advice",
    "upperhand.analysis.balancing:BalancePlan": "balance",
    "upperhand.analysis.batches:BatchPlan": "batch",
    "upperhand.analysis.curves:CurvePlan": "curve",
    "upperhand.analysis.odds:OddsPlan": "odds",
    "upperhand.analysis.search:SearchPlan": "search",
    "upperhand.analysis.simulation:SimulationPlan": "simulation",
    "upperhand.analysis.weighing:WeighingPlan": "weighing",
}


def plan_tag(stored: str) -> str:
    return _PLAN_TAGS.get(stored, stored)


def snapshot(character: Character) -> Character | None:
    """One of 0.1.0 knows no former names, nor what an undo would take back, so its events are read again."""
    return character if character.names else None


def record(stored: msgspec.Raw, kind: object) -> bytes | msgspec.Raw:
    """The JSON of a record of this `kind`, as it would be stored today."""
    upgrade = _RECORDS.get(kind)
    return msgspec.json.encode(upgrade(msgspec.json.decode(stored))) if upgrade else stored


def _balance_result(result: Fields) -> Fields:
    """0.1.0 measured nothing but the win rate."""
    for point in (result["confirmed"], *result["neighbours"], *result["curve"]):
        point.setdefault("measured", point["win_rate"])
        point.setdefault("measured_interval", point["interval"])
    return result


_RECORDS: dict[object, Callable[[Fields], Fields]] = {BalanceResult: _balance_result}
