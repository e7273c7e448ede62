"""Dice that fall as a log says they fell, for deciding a step again when its secret is not known."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from upperhand.rules.labels import rolling_as
from upperhand.rules.luck import cards, dice
from upperhand.rules.luck.chance import COUNTER_ACTIONS, SECONDS, Chance, Purpose
from upperhand.rules.rulesets import rules_of
from upperhand.schemas import limits
from upperhand.schemas.commands import Auto
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest, Counterblow

# Lots are served by order of appearance. Turn order ignores a lot's lowest 8 bits.
_FIRST_LOT = 0xFFFFFF00
_LOT_STEP = 0x100


class LoggedChance(Chance):
    """Serves the faces, cards, lots and targets of `events`, a step that follows `contest`.

    The events are not trusted. Only what chance could have given is served, so a step that claims
    anything else comes out differently. `impossible` says, by `seq`, which rolls no dice can show.
    """

    def __init__(self, contest: Contest, events: Sequence[e.Event]) -> None:
        super().__init__("")
        self.impossible: dict[int, str] = {}
        self._seats, self._sheets = dict(contest.seats), list(contest.sheets)
        self._first = dict(enumerate(rolling_as(self._sheets)))
        self._manual = {seat for seat, each in enumerate(contest.fighters) if each.control == "manual"}
        self._deck = cards.deck_of(contest.setup.world)
        # The action under way: whose it is, how many they had used, and whether it has several targets.
        exchange = contest.exchange
        under_way = contest.suspended or exchange
        self._turn, self._action = (under_way.action.seat, under_way.actions_used) if under_way else (-1, 0)
        self._is_area = bool(under_way and under_way.action.strike and under_way.action.strike.area)
        # Who makes the counter-blow that interrupts it.
        self._counterer: int | None = None
        if exchange and exchange.counter:
            self._counters(exchange.counter)
        self._fractions: dict[tuple[int, int, int, Purpose, int, int, int], int] = {}
        self._lots: dict[tuple[int, int], int] = {}
        self._targets: dict[tuple[int, int, int], list[int]] = {}
        self._faces = [face for each in events if each.beat for face in (*each.beat.lots, *each.beat.inputs)]
        for event in () if rules_of(contest.setup).has_stat_blocks else events:
            try:
                self._learn(event)
            except Invalid as refusal:
                if not event.overruled:
                    self.impossible[event.seq] = refusal.detail.partition(";")[0]

    def fraction(
        self,
        round_: int,
        turn: int,
        seat: int,
        purpose: Purpose,
        index: int = 0,
        action: int = 0,
        target: int = 0,
    ) -> int:
        if purpose == "lot":
            # Where the log shows no more turns, play must have stopped for someone manual.
            return self._lots.get((round_, seat), _LOT_STEP if seat in self._manual else 0)
        return self._fractions.get((round_, turn, seat, purpose, index, action, target), 0)

    def face(self, place: int, size: int, index: int) -> int:
        return self._faces[index] if index < len(self._faces) and 1 <= self._faces[index] <= size else 1

    def target(self, round_: int, seat: int, foes: Sequence[int], action: int = 0, target: int = 0) -> int:
        logged = self._targets.get((round_, seat, action), [])[target : target + 1]
        return logged[0] if logged and logged[0] in foes else foes[0]

    def _learn(self, event: e.Event) -> None:
        match event:
            case e.InitiativeRolled():
                self._action, self._counterer = 0, None
                for actor in event.order:
                    self._comes_next(event.round, self._seat(actor))
                for roll in event.rolls:
                    self._turn = self._first.get(self._seat(roll.actor), -1)
                    first = roll.actor if self._turn < 0 else self._sheets[self._turn].id
                    if roll.source == "server" or first == roll.actor:
                        self._shows(roll, event.round, first, "initiative")
            case e.Acted() if event.counter:
                self._counters(event.counter)
                self._shows(event, event.round, event.actor, "action")
            case e.Acted():
                self._begins(event, event.targets or (event.target,))
                self._is_area = bool(event.targets)
                self._shows(event, event.round, event.actor, "action")
            case e.Aided():
                self._begins(event, event.targets)
                if event.check:
                    self._shows(event.check, event.round, event.actor, "action")
                for id_, healing in event.heal_rolls.items():
                    # The event does not say whether an aid that found one target had room for more.
                    for target in (self._seat(id_), *([0] if len(event.targets) == 1 else [])):
                        self._shows(healing, event.round, event.actor, "damage", target)
            case e.Passed() | e.Yielded() if event.command is None or isinstance(event.command, Auto):
                self._comes_next(event.round, self._seat(event.actor))
            case e.Reacted():
                self._shows(
                    event, event.round, event.actor, "reaction", self._seat(event.actor) * self._is_area
                )
            case e.Effect():
                if event.damage_roll and (roller := event.actor if event.grazed else event.winner):
                    target = self._seat(event.target) * self._is_area
                    self._shows(event.damage_roll, event.round, roller, "damage", target)
                self._counterer = None
            case e.Joined():
                for sheet in event.contestants:
                    self._seats.setdefault(sheet.id, len(self._seats))
                    self._set_control(sheet.id, sheet.control)
                self._sheets += event.contestants
                self._first = dict(enumerate(rolling_as(self._sheets)))
            case e.Adjusted() if event.control:
                self._set_control(event.actor, event.control)

    def _seat(self, id_: str) -> int:
        return self._seats.get(id_, -1)

    def _set_control(self, id_: str, control: str) -> None:
        (self._manual.add if control == "manual" else self._manual.discard)(self._seat(id_))

    def _comes_next(self, round_: int, seat: int) -> None:
        self._lots.setdefault((round_, self._first.get(seat, -1)), _FIRST_LOT - _LOT_STEP * len(self._lots))

    def _counters(self, counter: Counterblow) -> None:
        self._turn, self._action = self._seat(counter.turn), counter.actions_used
        self._counterer = self._seat(counter.by)

    def _begins(self, event: e.Acted | e.Aided, targets: Sequence[str]) -> None:
        self._turn, self._action, self._counterer = self._seat(event.actor), event.actions_used, None
        self._comes_next(event.round, self._turn)
        self._targets[event.round, self._turn, self._action] = list(map(self._seat, targets))

    def _shows(
        self, roll: e.Roll | e.Rolled, round_: int, roller: str, purpose: Purpose, target: int = 0
    ) -> None:
        action = self._action
        if self._counterer is not None:
            action, target = action + COUNTER_ACTIONS, self._counterer
        # The log has the kept one of two rolls, which does for both.
        for each in {purpose, SECONDS.get(purpose, purpose)}:
            for index, fraction in enumerate(_fractions_of(roll, self._deck)):
                self._fractions[round_, self._turn, self._seat(roller), each, index, action, target] = (
                    fraction
                )


def _fractions_of(roll: e.Roll | e.Rolled, deck: tuple[int, ...]) -> Sequence[int]:
    """The fractions that `cards.draw` and `dice.throw` turn into this roll.

    The server never gives a total.
    """
    if roll.card is not None:
        return [_drawing(roll.card, deck)]
    if roll.dice is not None and roll.total is None:
        return _throwing(roll.dice[: limits.DICE_CHARS], roll.faces or ())
    return ()


@lru_cache(maxsize=256)
def _drawing(card: int | Literal["face"], deck: tuple[int, ...]) -> int:
    return _picking(deck.index(cards.table_card(card, "card", deck)), len(deck))


@lru_cache(maxsize=4096)
def _throwing(written: str, shown: tuple[int, ...]) -> Sequence[int]:
    thrown, fractions = dice.parse(written), []
    faces = iter(dice.table_faces(thrown, shown, "faces"))
    for handful in dice.handfuls(thrown.sizes):
        outcome = sum((next(faces) - 1) * math.prod(handful[:place]) for place in range(len(handful)))
        fractions.append(_picking(outcome, math.prod(handful)))
    return fractions


def _picking(chance: int, count: int) -> int:
    """The least fraction that falls on this one of `count` equal chances."""
    return -(-(chance << 32) // count)
