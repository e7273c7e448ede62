"""Counts what each contestant did in a log. Every count is whole, so sums can be taken apart again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean, pvariance

from upperhand.rules.abilities.plain import sums_of
from upperhand.rules.d20.sheets.notation import terms_of
from upperhand.rules.luck import cards, dice
from upperhand.rules.names import loose
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import HeldCondition
from upperhand.schemas.setup.worlds import World

# Luck is counted in millionths of a pip, and its variance in millionths of a pip squared.
PIP = 10**6


class Deeds:
    """Give `count` the events that stand, in order. `of` holds the counts by contestant's id."""

    def __init__(self, world: World) -> None:
        deck = cards.deck_of(world)
        self._mean_card, self._card_variance = fmean(deck), pvariance(deck)
        self.of: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._is_clash = False
        self._last_thrown: e.Roll | None = None
        # By holder and name: who gave each condition, and the damage that it does a round.
        self._conditions: defaultdict[str, dict[str, tuple[str | None, int]]] = defaultdict(dict)

    def count(self, events: Iterable[e.Event]) -> None:
        for event in events:
            self._count(event)
            if isinstance(event, e.Landed):
                self._landed(event)

    def _count(self, event: e.Event) -> None:
        match event:
            case e.ContestStarted() | e.Joined():
                for holder, conditions in event.conditions.items():
                    self._change_conditions(holder, given=conditions)
            case e.InitiativeRolled():
                for roll in event.rolls:
                    self._rolled(roll.actor, roll)
            case e.Acted():
                self.of[event.actor]["actions"] += not event.counter
                self._rolled(event.actor, event)
                self._last_thrown = None
            case e.Reacted():
                self._is_clash = event.clash
                self._rolled(event.actor, event)
            case e.Aided():
                self.of[event.actor]["actions"] += 1
                if event.check:
                    self._rolled(event.actor, event.check, high_is_good=False)
                self._last_thrown = None
                for healing in event.heal_rolls.values():
                    self._rolled(event.actor, healing)
            case e.Effect():
                for attacker in (event.actor, event.target) if self._is_clash else (event.actor,):
                    self.of[attacker].update(attacks=1, hits=int(event.winner == attacker))
                if event.beat:
                    self._thrown(event.actor, event.damage_roll)
                elif event.damage_roll and (roller := event.actor if event.grazed else event.winner):
                    self._rolled(roller, event.damage_roll)
            case e.Yielded():
                self.of[event.actor]["times_fled"] += 1
            case e.Adjusted():
                self._change_conditions(event.actor, event.conditions, event.cured)
                if event.out:
                    self._conditions.pop(event.actor, None)
                self.of[event.actor].update(
                    damage_taken=sum((event.lost or {}).values()),
                    healing_received=sum((event.healed or {}).values()),
                    times_down=int(event.out is True and not event.removed),
                )

    def _landed(self, event: e.Landed) -> None:
        last_hit_by: dict[str, str | None] = {}
        for landing in event.landed:
            to, lost = landing.to, sum((landing.lost or {}).values())
            if landing.kind in ("damage", "heal"):
                self._thrown(landing.by, landing.roll)
            if landing.condition or landing.cured:
                given = [landing.condition] if landing.condition else []
                is_meant = all((sums_of([each]).drain > 0) == (landing.kind == "inflict") for each in given)
                self._change_conditions(to, given, [landing.cured or ""], landing.by if is_meant else None)
            elif lost or landing.healed:
                self.of[to].update(damage_taken=lost, healing_received=landing.healed or 0)
                for by, points in self._causes(landing, lost or landing.healed or 0):
                    if by:
                        self.of[by]["damage_dealt" if lost else "healing_given"] += points
                    last_hit_by[to] = by if lost else None
        for id_ in event.out:
            self._conditions.pop(id_, None)
            self.of[id_]["times_fled" if id_ in event.yielded else "times_down"] += 1
            if (by := last_hit_by.get(id_)) and id_ not in event.yielded:
                self.of[by]["foes_downed"] += 1
        for holder, ended in event.expired.items() if isinstance(event, e.RoundEnded) else ():
            self._change_conditions(holder, ended=ended)

    def _causes(self, landing: e.Landing, points: int) -> Iterator[tuple[str | None, int]]:
        """What conditions drain or heal is the doing of whoever gave them, as it is in a simulation."""
        if landing.kind in ("damage", "heal"):
            yield landing.by, points
        elif landing.kind != "backfire":
            sign = 1 if landing.kind == "ongoing_damage" else -1
            for _, (by, damage) in sorted(self._conditions[landing.to].items()):
                if share := max(0, min(points, sign * damage)):
                    points -= share
                    yield by, share

    def _change_conditions(
        self,
        holder: str,
        given: Iterable[HeldCondition] = (),
        ended: Iterable[str] = (),
        by: str | None = None,
    ) -> None:
        held = self._conditions[holder]
        for name in ended:
            held.pop(loose(name), None)
        held |= {loose(each.name): (by, sums_of([each]).drain) for each in given}

    def _thrown(self, actor: str, roll: e.Roll | None) -> None:
        """Damage or healing in `d20`. One roll serves all the targets of a move, and counts once."""
        if roll is None or roll == self._last_thrown:
            return
        self._last_thrown, parts = roll, terms_of(roll.dice or 0)
        if variance := sum(part.count_ * (part.size**2 - 1) for part in parts) / 12:
            above = (roll.total or 0) - sum(part.mean for part in parts)
            self.of[actor].update(rolls=1, luck=round(PIP * above), variance=round(PIP * variance))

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
