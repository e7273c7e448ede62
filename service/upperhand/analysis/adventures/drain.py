"""What a scene takes out of the party."""

from typing import NamedTuple

from upperhand.analysis.counting.tallies import histogram_total
from upperhand.rules.adventure import party
from upperhand.rules.adventure.trial import first_contest
from upperhand.rules.d20.between import stores_of
from upperhand.rules.d20.words import SLOTS
from upperhand.rules.play.traits import unhurt_value
from upperhand.rules.setup.qualities import powers_of
from upperhand.schemas.jobs.tally import ContestantTally, SceneTally
from upperhand.schemas.setup.adventures import ResolvedAdventure
from upperhand.schemas.setup.setups import ResolvedContestant


class Drain(NamedTuple):
    """Means over the trials that play a scene.

    `health` is a share of the party's; `uses` of its `most_uses`, which in `d20` are spell slots.
    """

    health: float
    uses: float
    most_uses: int

    @property
    def share(self) -> float:
        """Health and daily uses count alike, if the party has any of those."""
        return (self.health + self.uses / self.most_uses) / 2 if self.most_uses else self.health


def drain_of(adventure: ResolvedAdventure, index: int, scene: SceneTally) -> Drain | None:
    """None for a rest, and for a contest that no trial played."""
    setup, fight, first = adventure.scenes[index].setup, scene.fight, first_contest(adventure)
    if setup is None or fight is None or fight.details is None:
        return None
    heroes = first.sides[0].contestants
    ours = fight.details.contestants[: len(heroes)]
    if setup.harms == first.harms:
        entering = sum(histogram_total(hero.left) for hero in scene.heroes)
        # Those who came with nobody standing are in `entering` alone, but with next to nothing left.
        lost = entering - sum(histogram_total(hero.left) for hero in ours)
    else:
        lost = sum(fight.taken[: len(heroes)]) + sum(fight.fatigue[: len(heroes)])
    unhurt = sum(unhurt_value(setup.world, hero, setup.harms) for hero in heroes)
    health = min(1.0, max(0.0, lost / fight.trials / max(1, unhurt)))
    if scene.toll:
        slots = sum(each.size for hero in heroes for name, each in stores_of(hero).items() if name in SLOTS)
        return Drain(health, scene.toll.slots / fight.trials, slots)
    return Drain(
        health=health,
        uses=sum(map(_daily_uses_made, heroes, ours)) / fight.trials,
        most_uses=sum(sum(daily_uses(hero).values()) for hero in heroes),
    )


def daily_uses(hero: ResolvedContestant, carried: party.Carried | None = None) -> dict[str, int]:
    """By move or power: all that a day gives, or those that are left, with pools, of what is `carried`."""
    if carried and carried.standing:
        return carried.standing.left
    moves = {
        move.name: (move.uses or 0) - (carried.moves[move.name] if carried else 0)
        for move in (*hero.attacks, *hero.aids)
        if move.per == "day"
    }
    powers = {
        name: power.uses - (carried.powers[name] if carried else 0)
        for name, power in powers_of(hero).items()
        if power.uses is not None
    }
    return powers | moves | (party.pools_left(hero, carried) if carried else {})


def _daily_uses_made(hero: ResolvedContestant, tally: ContestantTally) -> int:
    """Of daily moves, and of moves that draw on a power with uses."""
    daily = daily_uses(hero)
    moves = zip((*hero.attacks, *hero.aids), tally.moves, strict=False)
    return sum(
        made.uses
        for move, made in moves
        if move.per == "day" or move.skill in daily.keys() & hero.powers.keys()
    )
