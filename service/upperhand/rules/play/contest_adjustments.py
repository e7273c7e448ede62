"""An `adjust` of the contest itself: its `meta` and its clock."""

from upperhand.rules.play.step import OpenStep
from upperhand.rules.setup.metadata import checked_meta
from upperhand.schemas.commands import Adjust
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.events import ContestAdjusted

_OF_THE_CLOCK = ("turn_seconds", "clock")
_OF_THE_CONTEST = ("meta", *_OF_THE_CLOCK, "reason", "expected_version", "idempotency_key")
_BARE = Adjust()


def is_of_contest(command: Adjust) -> bool:
    has_clock = any(getattr(command, field) is not None for field in _OF_THE_CLOCK)
    return has_clock or (command.actor is None and command.meta is not None)


def adjust_contest(step: OpenStep, command: Adjust) -> None:
    for field in command.__struct_fields__:
        if field not in _OF_THE_CONTEST and getattr(command, field) != getattr(_BARE, field):
            raise Invalid(
                "this adjust changes the contest as a whole; change a contestant in another", field=field
            )
    seconds = step.contest.seconds_to_move if command.turn_seconds is None else command.turn_seconds
    if command.clock and not seconds:
        raise Invalid("there is no clock; give turn_seconds", field="clock")
    step.emit(
        ContestAdjusted(
            **step.stamp(),
            meta=command.meta and checked_meta(command.meta, "meta"),
            turn_seconds=command.turn_seconds,
            clock=command.clock,
            reason=command.reason,
        )
    )
