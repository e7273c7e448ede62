"""Counts what each contestant did in a log. Every count is whole, so sums can be taken apart again."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean, pvariance

from upperhand.rules.luck import cards, dice
from upperhand.schemas import events as e
from upperhand.schemas.worlds import World

# Luck is counted in millionths of a pip, and its variance in millionths of a pip squared.
PIP = 10**6


class Deeds:
    """Give `count` the events that stand, in order. `of` holds the counts by contestant's id."""

    def __init__(self, world: World) -> None:
        deck = cards.deck_of(world)
        self._mean_card, self._card_variance = fmean(deck), pvariance(deck)
        self.of: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._is_clash = False

    def count(self, events: Iterable[e.Event]) -> None:
        for event in events:
            self._count(event)
            if isinstance(event, e.Landed):
                self._landed(event)

    def _count(self, event: e.Event) -> None:
        match event:
            case e.InitiativeRolled():
                for roll in event.rolls:
                    self._rolled(roll.actor, roll)
            case e.Acted():
                self.of[event.actor]["actions"] += 1
                self._rolled(event.actor, event)
            case e.Reacted():
                self._is_clash = event.clash
                self._rolled(event.actor, event)
            case e.Aided():
                self.of[event.actor]["actions"] += 1
                if event.check:
                    self._rolled(event.actor, event.check, high_is_good=False)
                for healing in event.heal_rolls.values():
                    self._rolled(event.actor, healing)
            case e.Effect():
                for attacker in (event.actor, event.target) if self._is_clash else (event.actor,):
                    self.of[attacker].update(attacks=1, hits=int(event.winner == attacker))
                if event.winner and event.damage_roll:
                    self._rolled(event.winner, event.damage_roll)
            case e.Yielded():
                self.of[event.actor]["times_fled"] += 1
            case e.Adjusted():
                self.of[event.actor].update(
                    damage_taken=sum((event.lost or {}).values()),
                    healing_received=sum((event.healed or {}).values()),
                    times_down=int(event.out is True),
                )

    def _landed(self, event: e.Landed) -> None:
        last_hit_by = {}
        for landing in event.landed:
            if lost := sum((landing.lost or {}).values()):
                self.of[landing.to]["damage_taken"] += lost
                if landing.kind == "damage":
                    self.of[landing.by]["damage_dealt"] += lost
                    last_hit_by[landing.to] = landing.by
            if landing.healed:
                self.of[landing.to]["healing_received"] += landing.healed
                if landing.kind == "heal":
                    self.of[landing.by]["healing_given"] += landing.healed
        for id_ in event.out:
            self.of[id_]["times_fled" if id_ in event.yielded else "times_down"] += 1
            if id_ in last_hit_by and id_ not in event.yielded:
                self.of[last_hit_by[id_]]["foes_downed"] += 1

    def _rolled(self, actor: str, roll: e.Roll | e.Rolled, *, high_is_good: bool = True) -> None:
        """A low card is always the good one."""
        if roll.card is not None:
            card = cards.FACE_CARD if roll.card == "face" else roll.card
            above, variance = self._mean_card - card, self._card_variance
        elif roll.dice and (thrown := dice.parse(roll.dice)).sizes:
            pips = sum(roll.faces) if roll.faces else (roll.total or 0) - thrown.flat
            above = (pips - sum(size + 1 for size in thrown.sizes) / 2) * (1 if high_is_good else -1)
            variance = sum(size**2 - 1 for size in thrown.sizes) / 12
        else:
            return
        self.of[actor].update(rolls=1, luck=round(PIP * above), variance=round(PIP * variance))
