"""Abilities fire: some add to a roll or a blow, and others land effects. The kernel has the same steps."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities import firing, rows
from upperhand.rules.abilities.firing import Moment, Row
from upperhand.rules.abilities.survey import attack_named, effects_of, labelled, lands_on_other
from upperhand.rules.folding import changes
from upperhand.rules.play import conditions, seats, usable
from upperhand.rules.play.landing import land
from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.traits import left_and_unhurt
from upperhand.schemas.play.events import Fired, Landed
from upperhand.schemas.play.position import Contest, Counterblow, Impact, Strike, Turning
from upperhand.schemas.setup.abilities import Trigger
from upperhand.schemas.setup.sheets import Ability, Attack

_ABILITIES = attrgetter("abilities")


class Occasion(NamedTuple):
    """Whose abilities may fire, and what they may test. `attack` is their own, whose abilities fire too."""

    seat: int
    other: int | None = None
    kinds: tuple[str, ...] = ()
    attack: Attack | None = None
    amount: int = 0

    def for_other(self, amount: int = 0) -> "Occasion":
        assert self.other is not None
        return Occasion(self.other, self.seat, self.kinds, None, amount)


def attacking(
    contest: Contest, seat: int, strike: Strike | None, other: int, *, hit: bool = False
) -> Occasion:
    attack = attack_named(contest.sheets[seat], strike.name if strike else None)
    kinds = ("ranged" if attack and attack.ranged else "melee", attack and attack.kind, hit and "hit")
    return Occasion(seat, other, tuple(each for each in kinds if isinstance(each, str)), attack)


def has_any(contest: Contest, seat: int) -> bool:
    """Most have none, and their play goes no further than this."""
    sheet, held = contest.sheets[seat], contest.fighters[seat].conditions
    return any(map(_ABILITIES, (sheet, *sheet.attacks, *held)))


def can_counter(contest: Contest, seat: int, name: str, target: int) -> bool:
    fighter, attack = contest.fighters[seat], attack_named(contest.sheets[seat], name)
    return (
        attack is not None
        and fighter.stands
        and not (conditions.is_stunned(fighter) or usable.obstacle(contest, seat, attack))
        and target in usable.may_pick(contest, seat, attack)
    )


class Firing:
    """What fires within one event. `contest` is as all of that has left it, and `landed` holds it all.

    Effects that `wait` are `deferred` to the round's end, but for gains.
    """

    def __init__(self, step: OpenStep, contest: Contest | None = None, *, wait: bool = False) -> None:
        self._step, self._wait = step, wait
        self.contest = contest or step.contest
        self.landed = _nothing()
        self.deferred: tuple[Impact, ...] = ()
        self.counters: tuple[Counterblow, ...] = ()

    def add_to(self, event: Landed) -> None:
        _add(event, self.landed)

    def sum_up(self, trigger: Trigger, occasion: Occasion) -> Moment | None:
        """What the rows that change a roll or a blow come to, if any fire."""
        found = list(_rows(self.contest, trigger, occasion, are_sums=True))
        if not found:
            return None
        made, moment = _on_integers(self.contest, [row for _, row in found], occasion)
        fired = [
            self._fires(occasion.seat, *each, row, moment) for each, row in zip(found, made, strict=True)
        ]
        return moment if any(fired) else None

    def adjusted(self, trigger: Trigger, occasion: Occasion, points: int) -> int:
        moment = self.sum_up(trigger, occasion)
        return firing.adjusted(points, moment) if moment else points

    def taken(self, occasion: Occasion) -> int:
        return occasion.amount and self.adjusted("take", occasion, occasion.amount)

    def land_rows(self, trigger: Trigger, occasion: Occasion) -> None:
        """The rows that they have now. Each sees what those before it have done."""
        for label, ability in list(_rows(self.contest, trigger, occasion, are_sums=False)):
            if not self.contest.fighters[occasion.seat].stands:
                return
            counter = self._counter(ability, occasion)
            (row,), moment = _on_integers(self.contest, [ability], occasion)
            if (counter or not ability.do.use) and self._fires(occasion.seat, label, ability, row, moment):
                self.counters += counter
                self._take_effect(label, ability, occasion)

    def deliver(self, impacts: list[Impact]) -> None:
        if self._wait and impacts and impacts[0].kind != "gain":
            self.deferred += tuple(impacts)
        else:
            self._note(Landed(seq=0, round=0, step=0, **land(self._step, impacts, self.contest)))

    def _note(self, more: Landed) -> None:
        _add(self.landed, more)
        self.contest = changes.landed(self.contest, more)

    def _fires(self, seat: int, label: str, ability: Ability, row: Row, moment: Moment) -> bool:
        """If its holder can pay for it, and its tests hold, they pay."""
        pools, turning = self.contest.fighters[seat].pools, self.contest.turning or Turning()
        pool = ability.spend and names.find(ability.spend, pools)
        if (
            (ability.spend and not (pool and pools[pool]))
            or (ability.reaction and seat in turning.reacted)
            or (ability.once and names.find(label, (name for by, name in turning.once if by == seat)))
            or not firing.fire(row, moment)
        ):
            return False
        by, noted = self.contest.sheets[seat].id, _nothing()
        noted.fired = (
            Fired(
                by=by, ability=label, on=ability.on, spend=pool, reaction=ability.reaction, once=ability.once
            ),
        )
        self._note(noted)
        return True

    def _counter(self, ability: Ability, occasion: Occasion) -> tuple[Counterblow, ...]:
        """An exchange earns each contestant one at most, and a counter-blow earns none."""
        contest, exchange, name, other = self.contest, self.contest.exchange, ability.do.use, occasion.other
        if not name or exchange is None or other is None or exchange.counter:
            return ()
        by, to, turn = seats.ids(contest, (occasion.seat, other, exchange.action.seat))
        if any(each.by == by for each in self.counters) or not can_counter(
            contest, occasion.seat, name, other
        ):
            return ()
        return (Counterblow(by=by, to=to, attack=name, turn=turn, actions_used=exchange.actions_used),)

    def _take_effect(self, label: str, ability: Ability, occasion: Occasion) -> None:
        seat, vital = occasion.seat, self.contest.setup.harms
        for effect, value in effects_of(ability):
            to = occasion.other if occasion.other is not None and lands_on_other(ability, effect) else seat
            if not self.contest.fighters[to].stands:
                continue
            by_id, to_id = seats.ids(self.contest, (seat, to))
            impact = Impact(kind="heal", by=by_id, to=to_id, ability=label)
            match value:
                case int() if effect == "damage":
                    kind = ability.do.kind
                    points = self.taken(Occasion(to, seat, (kind,) if kind else (), None, value))
                    impact = replace(impact, kind="backfire" if to == seat else "damage", damage_kind=kind)
                    impact = replace(impact, points=points, trait=vital)
                case int():
                    impact = replace(impact, points=value, trait=vital)
                case str():
                    impact = replace(impact, kind="cure", cured=value)
                case (pool, points):
                    impact = replace(impact, kind="gain", pool=pool, points=points)
                case _:
                    held = conditions.given(self.contest, value, seat, to, waits=self._wait)
                    impact = replace(impact, kind="grant" if to == seat else "inflict", condition=held)
            self.deliver([impact])


def foresee(contest: Contest, trigger: Trigger, occasion: Occasion) -> Moment:
    """As `Firing.sum_up`, but nothing is paid, and only an empty pool holds a row back."""
    pools = contest.fighters[occasion.seat].pools
    found = [
        row
        for _, row in _rows(contest, trigger, occasion, are_sums=True)
        if not row.spend or pools.get(names.find(row.spend, pools) or "")
    ]
    made, moment = _on_integers(contest, found, occasion)
    for row in made:
        firing.fire(row, moment)
    return moment


def _rows(
    contest: Contest, trigger: Trigger, occasion: Occasion, *, are_sums: bool
) -> Iterator[tuple[str, Ability]]:
    """The sheet's, the attack's, and then those of conditions in the order of their names."""
    sheet, fighter, attack = (
        contest.sheets[occasion.seat],
        contest.fighters[occasion.seat],
        occasion.attack,
    )
    held = sorted((each for each in fighter.conditions if each.abilities), key=lambda c: names.loose(c.name))
    lists = [(sheet.abilities, None), *((each.abilities, each.name) for each in (attack, *held) if each)]
    for abilities, holder in lists if fighter.stands else ():
        for label, row in labelled(abilities, holder):
            if row.on == trigger and (trigger != "miss" or are_sums == (row.do.scale is not None)):
                yield label, row


def _on_integers(contest: Contest, abilities: list[Ability], occasion: Occasion) -> tuple[list[Row], Moment]:
    seat = occasion.seat
    other = seat if occasion.other is None else occasion.other
    kinds, marks = rows.Bits("kinds", rows.FACTS), rows.Bits("conditions")
    made = [Row(**rows.row_fields(each, kinds, marks)) for each in abilities]
    moment = Moment(kinds=kinds.of(occasion.kinds), amount=occasion.amount)
    if any(each != seat and contest.fighters[each].stands for each in seats.allies(contest, seat)):
        moment.kinds |= rows.ALLY_NEAR
    moment.marks, moment.other_marks = (
        marks.of(tuple(each.name for each in contest.fighters[whose].conditions)) for whose in (seat, other)
    )
    moment.own_left, moment.own_unhurt = left_and_unhurt(contest, seat)
    moment.other_left, moment.other_unhurt = left_and_unhurt(contest, other)
    return made, moment


def _nothing() -> Landed:
    return Landed(seq=0, round=0, step=0, landed=(), out=())


def _add(event: Landed, more: Landed) -> None:
    event.landed += more.landed
    event.out += more.out
    event.yielded += more.yielded
    event.revived += more.revived
    event.fired += more.fired
