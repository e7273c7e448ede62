"""Brings what earlier releases stored up to date as it is read, so that other code meets one shape."""

from collections.abc import Callable
from typing import Any

import msgspec

from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.jobs.balances import BalanceResult
from upperhand.store.core import names

Fields = dict[str, Any]

# Class names that stored plans may have in place of a tag.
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


def generation_scope(generation: int) -> str:
    """The first generation's queues and lists lie under another name."""
    return "rules-1" if generation == 1 else f"generation-{generation}"


def shared_job_list(workspace: str) -> str:
    """A stored question may be in this list, with the other jobs, and not in its own."""
    return names.key(workspace, "unfinished")


def whole_fight_field(fight: str) -> str:
    """A stored career may hold all of a fight's parts as one list, in this field."""
    return f"fight:{fight}"


def snapshot(character: Character) -> Character | None:
    """One with no former names cannot say what an undo would take back, so its events are read again."""
    return character if character.names else None


def record(stored: msgspec.Raw, kind: object) -> bytes | msgspec.Raw:
    """The JSON of a record of this `kind`, as it would be stored today."""
    upgrade = _RECORDS.get(kind)
    return msgspec.json.encode(upgrade(msgspec.json.decode(stored))) if upgrade else stored


def _balance_result(result: Fields) -> Fields:
    """A point that names no measure is of the win rate."""
    for point in (result["confirmed"], *result["neighbours"], *result["curve"]):
        point.setdefault("measured", point["win_rate"])
        point.setdefault("measured_interval", point["interval"])
    return result


_RECORDS: dict[object, Callable[[Fields], Fields]] = {BalanceResult: _balance_result}
