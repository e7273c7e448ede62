"""A plan's stages, kept where a worker last left them, so that a long plan is not run again for each."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from upperhand.analysis.planning.plans import JobPlan, Stage


@dataclass(frozen=True)
class Conclusion:
    """What follows a plan's last stage."""

    result: object
    keeps_counts: bool


class Cursor:
    """It goes only forward, and is of no more use once it has raised."""

    def __init__(self, plan: JobPlan[Any, Any]) -> None:
        self.plan, self.index = plan, 0
        self._stages = plan.stages()
        self._reached = self._send(None)

    def go_to(self, index: int, counts_of: Callable[[int, int], list[Any]]) -> Stage[Any] | Conclusion:
        """`counts_of(stage, cells)` gives the counts of a stage that is over."""
        while self.index < index and isinstance(self._reached, Stage):
            self._reached = self._send(counts_of(self.index, self._reached.cells))
            self.index += 1
        return self._reached

    def _send(self, counts: Any) -> Stage[Any] | Conclusion:
        try:
            return self._stages.send(counts)
        except StopIteration as end:
            return Conclusion(end.value, self.plan.keeps_counts)
