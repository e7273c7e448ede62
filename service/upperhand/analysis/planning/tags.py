"""The names under which plans are stored. A plan anywhere in `analysis` is found by its `tag`."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from upperhand import analysis
from upperhand.analysis.planning.plans import JobPlan

PlanType = type[JobPlan[Any, Any]]


def plan_type(tag: str) -> PlanType:
    kind = tagged_plans().get(tag)
    if kind is None:
        raise LookupError(f"this worker knows no job of the kind {tag!r}; upgrade it")
    return kind


@cache
def tagged_plans() -> dict[str, PlanType]:
    found: dict[str, PlanType] = {}
    for module in pkgutil.walk_packages(analysis.__path__, f"{analysis.__name__}."):
        for kind in vars(importlib.import_module(module.name)).values():
            is_tagged = isinstance(kind, type) and "tag" in vars(kind) and issubclass(kind, JobPlan)
            if is_tagged and found.setdefault(kind.tag, kind) is not kind:
                raise TypeError(f"{found[kind.tag]} and {kind} both have the tag {kind.tag!r}")
    return found
