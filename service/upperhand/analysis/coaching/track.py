"""Where candidates run against each other, all on the same dice, and how a run is scored."""

from collections.abc import Collection, Generator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from upperhand.analysis.coaching.coached import with_tactics
from upperhand.analysis.coaching.habits import Lessons, ranks_of, tactics_of
from upperhand.analysis.counting.tallies import as_tally, wins_by_side
from upperhand.analysis.planning.plans import Cell, Stage, StartingPoint
from upperhand.analysis.study.subjects import Resolved, SubjectTally, contests_in
from upperhand.rules.play.traits import starting_traits
from upperhand.schemas.jobs.coachings import Goal
from upperhand.schemas.jobs.tally import AdventureTally

Outcome = TypeVar("Outcome")
Staged = Generator[Stage[Any], list[Any], Outcome]

# Past the last trial that is ever reported, so that no seed confirms on the dice of a search.
FIRST_TRIAL = 2 * 10**9


@dataclass
class Track:
    """Each run takes trials that none has had, so that luck in one does not carry over to the next."""

    resolved: Resolved
    seed: int
    next_trial: int = FIRST_TRIAL

    def run(self, entrants: Sequence[Lessons], trials: int, *, details: bool) -> Staged[list[SubjectTally]]:
        first, self.next_trial = self.next_trial, self.next_trial + trials
        return (yield from play(self.resolved, entrants, self.seed, trials, first, details=details))


def play(
    resolved: Resolved, entrants: Sequence[Lessons], seed: int, trials: int, first: int = 0, *, details: bool
) -> Staged[list[SubjectTally]]:
    def cell(index: int) -> Cell:
        taught = {pupil: tactics_of(pupil, habits) for pupil, habits in entrants[index].items()}
        return Cell(
            StartingPoint(with_tactics(resolved, taught, ranks_of(entrants[index]))),
            seed,
            details,
            brief=True,
        )

    return (yield Stage(len(entrants), trials, cell, first))


@dataclass(frozen=True)
class Purpose:
    """What some `sides` play for: to win, or to put down one of the side that they are `against`."""

    sides: Collection[int]
    goal: Goal = "win"
    against: int = 0

    def rate(self, count: SubjectTally) -> float:
        tally = as_tally(count)
        if self.goal == "down":
            assert tally.details
            return tally.details.any_down[self.against] / tally.trials
        wins = wins_by_side(tally)
        return sum(wins[side] for side in self.sides) / tally.trials

    def headway(self, resolved: Resolved, count: SubjectTally) -> float:
        """How near they come, from 0 to 1. It shows the way up where nothing wins yet."""
        if isinstance(count, AdventureTally):
            won = sum(scene.won for scene in count.scenes) / count.trials / len(count.scenes)
            return won if 0 in self.sides else 1 - won
        (setup,) = contests_in(resolved)
        seats = [(at, each) for at, side in enumerate(setup.sides) for each in side.contestants]
        foes = [seat for seat, (at, _) in enumerate(seats) if at not in self.sides]
        health = sum(starting_traits(setup.world, seats[seat][1])[setup.harms] for seat in foes)
        return min(1, sum(count.taken[seat] for seat in foes) / count.trials / max(health, 1))
