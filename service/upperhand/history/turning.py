"""Finds what turned a contest from its events alone, so that redacted events give away nothing more.

A side's standing is its advantage or chips, or the share of its vital that is left. A hidden sheet counts
as average and whole until it goes out.
"""

from collections.abc import Iterable, Set
from dataclasses import dataclass, field

from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE
from upperhand.rules.play.traits import starting_traits
from upperhand.schemas.play import events as e
from upperhand.schemas.play.position import Contest

# A winner who trailed by this share of the vital, or this much advantage, came from behind.
BEHIND_SHARE = 0.15
BEHIND_ADVANTAGE = 5


@dataclass
class Moment:
    """What one action, or one round's end, led to. `moves` names each roller's latest attack or aid."""

    round: int
    moves: dict[str, str | None]
    landed: list[e.Landing] = field(default_factory=list)
    out: list[str] = field(default_factory=list)
    revived: list[str] = field(default_factory=list)
    swing: float = 0


class Turning:
    """Give `follow` the events that stand, in order. `contest` is the state after them all."""

    def __init__(self, contest: Contest, hidden: Set[str]) -> None:
        setup = contest.setup
        self._vital = setup.harms
        self._is_social = setup.stakes != "damage"
        self._sides = {side.name: index for index, side in enumerate(setup.sides)}
        self._winner = self._sides.get((contest.outcome and contest.outcome.winner) or "")
        self._side_of = {id_: contest.side_of[seat] for id_, seat in contest.seats.items()}
        self._left = {
            sheet.id: AVERAGE_ATTRIBUTE
            if sheet.id in hidden
            else starting_traits(setup.world, sheet).get(setup.harms, AVERAGE_ATTRIBUTE)
            for sheet in contest.sheets
        }
        self._at_first = dict(self._left)
        self._whole = [0] * len(setup.sides)
        for id_, left in self._left.items():
            self._whole[self._side_of[id_]] += left
        self._standing = [float(side.head_start) if self._is_social else 1.0 for side in setup.sides]
        for sheet in contest.sheets:
            self._standing[self._side_of[sheet.id]] += sheet.chips or 0
        self._moves: dict[str, str | None] = {}
        self._waiting: dict[str, str | None] = {}
        self._now = Moment(1, {})
        self._has_trailed = False
        self._greatest: Moment | None = None
        self.comeback: Moment | None = None
        self.rose_again: dict[str, None] = {}

    @property
    def greatest(self) -> Moment | None:
        """The greatest swing, the winner's if there is one. The last counts only if it is the only one."""
        return self._greatest or (self._now if self._now.swing > 0 else None)

    def follow(self, events: Iterable[e.Event]) -> None:
        for event in events:
            if isinstance(event, e.Acted | e.Aided) or (
                isinstance(event, e.RoundEnded | e.Turned) and event.landed
            ):
                if self._now.swing > (self._greatest.swing if self._greatest else 0):
                    self._greatest = self._now
                self._now = Moment(event.round, {})
            match event:
                case e.Acted() | e.Reacted() if event.attack or self._is_social:
                    self._moves[event.actor] = event.attack.name if event.attack else None
                case e.Effect() if event.deferred and event.winner and self._is_social:
                    # A round's winnings are put down to a ploy only if they all came from it.
                    move = self._moves.get(event.winner)
                    self._waiting[event.winner] = (
                        move if self._waiting.get(event.winner, move) == move else None
                    )
                case e.Aided():
                    self._moves[event.actor] = event.aid
                case e.Adjusted():
                    change = (event.healed or {}).get(self._vital, 0) - (event.lost or {}).get(self._vital, 0)
                    self._change(event.actor, -self._left[event.actor] if event.out else change)
                case e.Yielded():
                    self._change(event.actor, -self._left[event.actor])
            if isinstance(event, e.Landed) and event.landed:
                self._land(event)

    def _land(self, event: e.Landed) -> None:
        now, before, lead_before = self._now, list(self._standing), self._lead()
        if isinstance(event, e.RoundEnded):
            self._moves, self._waiting = self._moves | self._waiting, {}
        for landing in event.landed:
            now.moves[landing.by] = landing.ability or self._moves.get(landing.by)
            if landing.kind == "advantage":
                self._standing[self._sides[landing.to]] += landing.points or 0
            elif landing.kind == "chips":
                self._standing[self._side_of[landing.by]] += landing.points or 0
                self._standing[self._side_of[landing.to]] -= landing.points or 0
            else:
                self._change(landing.to, (landing.healed or 0) - (landing.lost or {}).get(self._vital, 0))
        for id_ in event.out:
            self._change(id_, -self._left[id_])
        now.landed += event.landed
        now.out += (id_ for id_ in event.out if id_ not in event.yielded)
        now.revived += event.revived
        self.rose_again |= dict.fromkeys(event.revived)
        if self._winner is None:
            now.swing += sum(abs(new - old) for new, old in zip(self._standing, before, strict=True))
            return
        lead = self._lead()
        now.swing += lead - lead_before
        now.swing += sum(map(self._worth, event.revived)) - sum(map(self._worth, event.out))
        self._has_trailed |= min(lead, lead_before) <= -(
            BEHIND_ADVANTAGE if self._is_social else BEHIND_SHARE
        )
        if self._has_trailed and lead > 0:
            self.comeback, self._has_trailed = now, False

    def _worth(self, id_: str) -> float:
        """To the winner, of this contestant standing. A fall counts beyond its wound: it ends their blows."""
        side = self._side_of[id_]
        share = self._at_first[id_] / max(1, self._whole[side])
        return share if side == self._winner else -share

    def _change(self, id_: str, points: int) -> None:
        points = max(points, -self._left[id_])
        self._left[id_] += points
        if not self._is_social:
            side = self._side_of[id_]
            self._standing[side] += points / max(1, self._whole[side])

    def _lead(self) -> float:
        if self._winner is None:
            return 0
        others = (each for side, each in enumerate(self._standing) if side != self._winner)
        return self._standing[self._winner] - max(others)
