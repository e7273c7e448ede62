"""The events of one command, as they are decided."""

from typing import TypedDict

from upperhand.rules.evolve import evolve
from upperhand.rules.luck.chance import Chance
from upperhand.rules.play.sightings import revealed_by
from upperhand.schemas import limits
from upperhand.schemas.commands import LoggedCommand
from upperhand.schemas.play.events import Event, Reordered
from upperhand.schemas.play.position import Contest


class Stamp(TypedDict):
    seq: int
    round: int
    step: int
    command: LoggedCommand | None


class OpenStep:
    """Each event is folded in as it is emitted, so the next ruling sees the state after it."""

    def __init__(self, contest: Contest, command: LoggedCommand, chance: Chance) -> None:
        self.contest = contest
        self.chance = chance.after_extra_turns(contest.extra_turns)
        self.events: list[Event] = []
        self.plays_for_all = False
        # Those whose time has run out. Tactics decide the next event for them.
        self.late: frozenset[int] = frozenset()
        self._command = command
        # Where the order is free: for the round under way, each seat's place by lot.
        self.places: dict[int, dict[int, int]] = {}

    def stamp(self) -> Stamp:
        """The fields that place the next event in the log."""
        seq = self.contest.version + 1
        command = None if self.events else self._command
        return {"seq": seq, "round": self.contest.round, "step": seq - len(self.events), "command": command}

    def emit(self, event: Event) -> None:
        if not self.events:
            event.overruled = getattr(self._command, "overrule", False)
        event.revealed, self.late = revealed_by(self.contest, event), frozenset()
        self.events.append(event)
        self.contest = evolve(self.contest, event)
        if type(event) is Reordered:
            self.chance = self.chance.after_extra_turns(self.contest.extra_turns)

    @property
    def is_full(self) -> bool:
        return len(self.events) >= limits.EVENTS_PER_STEP

    def plays_for(self, seat: int) -> bool:
        """Whether this contestant's tactics decide for them now."""
        return self.plays_for_all or seat in self.late or self.contest.fighters[seat].control == "auto"
