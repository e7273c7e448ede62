"""Where a contest stands: everything that play changes, and all it needs to go on from any event."""

from typing import Literal

from upperhand.schemas.base import Metadata, Record
from upperhand.schemas.commands import Scope, TableRoll
from upperhand.schemas.play.beats import ChosenMove, Inputs, Question, Turn
from upperhand.schemas.setup.abilities import Names, Score
from upperhand.schemas.setup.setups import Control, ResolvedContestant, ResolvedSetup
from upperhand.schemas.setup.sheets import Abilities, Condition, TurnEdge

Phase = Literal["initiative", "action", "reaction", "push", "effect", "closing", "ended"]
Reason = Literal["last_standing", "rounds", "lead", "round_limit", "ended_by_gm"]


class Outcome(Record):
    """`margin` is the winner's lead in advantage or chips, when that decided it."""

    winner: str | None
    reason: Reason
    margin: int | None


class HeldCondition(Record, kw_only=True):
    """A condition on someone. It holds through the end of round `until`; left out, for the contest.

    With `ends` it holds until that moment of that round. Its `source` is then whoever gave it.
    """

    name: str
    until: int | None = None
    modifier: int = 0
    armor: int = 0
    damage: int = 0
    heals: int = 0
    stuns: bool = False
    ends: TurnEdge | None = None
    source: str | None = None
    abilities: Abilities = ()
    counts_as: Names = ()
    save: Score | None = None
    dc: int | None = None
    escape: int | None = None
    concentration: bool = False
    sustained: bool = False
    at_once: int | None = None


class Throw(Record, kw_only=True):
    """What dice came to, the added number included. The table may have given no `faces`."""

    total: int
    faces: tuple[int, ...] | None = None


class ContestantPosition(Record, kw_only=True):
    """A contestant as they now stand.

    `traits` holds attributes and skills in `dice`, and the room left on each wound track in `cards`.
    `attacks_rolled` counts the uses of aids too. `actions_used` is kept only while their turn is unfinished.
    `next_skill` and `reputations` were won by petition. `first_round` is that of a reinforcement.
    `pools` holds the points that are left in each. `tracked` has what `d20` counts, such as death saves.
    `meta` is there once it replaces the sheet's. With `next_checks`, an aid's check takes `next_skill` too.
    Elsewhere a `fixed` order keeps their `initiative`. Someone `removed` is out as if they had yielded.
    """

    traits: dict[str, int]
    control: Control
    hidden: bool = False
    modifier: int = 0
    substitute: str | None = None
    out: Literal["down", "yielded"] | None = None
    hindrance: int = 0
    damage: dict[str, int] = {}
    fatigue: dict[str, int] = {}
    attacks_rolled: dict[str, int] = {}
    powers_drawn: dict[str, int] = {}
    powers_ready_in_round: dict[str, int] = {}
    moves_ready_in_round: dict[str, int] = {}
    conditions: tuple[HeldCondition, ...] = ()
    actions_used: int = 0
    absent: bool = False
    first_round: int | None = None
    reacts: Control = "manual"
    next_skill: str | None = None
    reputations: tuple[str, ...] = ()
    pools: dict[str, int] = {}
    tracked: dict[str, int] = {}
    chips: int | None = None
    initiative: int | None = None
    removed: bool = False
    unseen: bool = False
    meta: Metadata | None = None
    next_checks: bool = False

    @property
    def is_secret(self) -> bool:
        """Whether players may not read their sheet."""
        return self.hidden or self.unseen

    @property
    def stands(self) -> bool:
        return not (self.out or self.absent)


class Revision(Record, kw_only=True):
    """A contestant's sheet and side from here on, and how they stand with them."""

    sheet: ResolvedContestant
    side: int
    position: ContestantPosition | None = None


class Strike(Record, kw_only=True):
    """What a roll will do if it wins. `faces` are the table's damage roll, given in advance.

    `shown` holds the table's other damage rolls, by target, and `asks` says that a hit waits for one.
    An `area` attack is rolled once for all its targets, with the `strength` that its maker had then.
    A `harmless` one only `inflicts`. Its `tax` comes off `taxed`, and it recharges until `ready_in_round`.
    """

    kind: Literal["attack", "unpaid", "reputation", "hindrance", "ploy"]
    harms: str
    points: int
    name: str | None = None
    dice: str | None = None
    faces: tuple[int, ...] | None = None
    manual: bool = False
    against: str | None = None
    shown: dict[str, Throw] = {}
    asks: bool = False
    area: bool = False
    strength: int | None = None
    inflicts: Condition | None = None
    harmless: bool = False
    tax: int = 0
    taxed: str | None = None
    ready_in_round: int | None = None


class ExchangeRoll(Record, kw_only=True):
    """One contestant's part in the open exchange. `score` includes all `effort`, a push too."""

    seat: int
    score: int
    botch: bool = False
    effort: int = 0
    effort_from: str | None = None
    power: str | None = None
    strike: Strike | None = None


class Counterblow(Record, kw_only=True):
    """An `attack` that an ability has earned. It answers an action of `turn`, who had used `actions_used`."""

    by: str
    to: str
    attack: str
    turn: str
    actions_used: int = 0


class Exchange(Record, kw_only=True):
    """`spends` fatigue events are already logged; `unspent` is both fighters before the first of them.

    The actor had used `actions_used` before this one. An area attack has `answered` so many targets, and
    those `waiting` are still to come.
    """

    action: ExchangeRoll
    target: int
    reaction: ExchangeRoll | None = None
    clash: bool = False
    margin: int = 0
    spends: int = 0
    unspent: tuple[ContestantPosition, ContestantPosition] | None = None
    actions_used: int = 0
    damage_given: bool = False
    answered: int = 0
    waiting: tuple[int, ...] = ()
    counter: Counterblow | None = None


class Impact(Record, kw_only=True):
    """One effect on its way to `to`: a contestant's id, or for advantage a side's name.

    An aid's are `heal`, `cure` (of the condition `cured`) and `grant`; an attack may `inflict`. Conditions
    net to one `ongoing_damage` or `ongoing_healing` a round. A heal that `revives` also reaches the fallen.
    What an `ability` does names it. That may be a `gain` to a `pool`; harm to its own holder is a `backfire`.
    `chips` go the other way: `by` takes them from `to`.

    In `d20`, a `drain` lowers the maximum, and a `recharge` of the move in `pool` has 1 point if it worked.
    Someone may be `immune` to a condition, or have a spell `countered`; `cured` then names it.
    """

    kind: Literal[
        "damage", "backfire", "hindrance", "advantage", "inflict", "heal", "cure", "grant",
        "ongoing_damage", "ongoing_healing", "gain", "drain", "recharge", "immune", "countered", "chips",
    ]  # fmt: skip
    by: str
    to: str
    points: int | None = None
    trait: str | None = None
    condition: HeldCondition | None = None
    cured: str | None = None
    revives: bool = False
    ability: str | None = None
    pool: str | None = None
    damage_kind: str | None = None


class OpenPetition(Record, kw_only=True):
    actor: str
    skill: str
    argument: str | None = None
    scope: Scope = "contest"
    reputation: bool = False


class Turning(Record, kw_only=True):
    """The seats whose turn in this round is `open`, and those whose turn has `ended`.

    Those who have `reacted` wait for their turn to start. `once` has the seat and the name of each ability
    that fires once in a turn, and has done so.
    """

    open: tuple[int, ...] = ()
    ended: tuple[int, ...] = ()
    reacted: tuple[int, ...] = ()
    once: tuple[tuple[int, str], ...] = ()


class Team(Record, kw_only=True):
    """For one round, by id: a side's `leader` answers every action, and its `actor` makes its own."""

    leader: str
    actor: str | None = None


class OpenBeat(Inputs, kw_only=True):
    """A beat of `d20` that has `told` so many events, and the contestants as they stood `before` it."""

    choice: ChosenMove
    before: tuple[ContestantPosition, ...]
    told: int = 0
    question: Question | None = None


class Position(Record, kw_only=True):
    """A contestant's seat is their index in `fighters`. `undo_to` is the version that an undo restores.

    `turns` is the round's queue, and `acting` whoever is in the middle of their turn. `entered` holds the
    initiative given so far, by id: the table's roll, or null for the server's. `turning` is there once
    something depends on when turns start and end. `counters` are made next, and then the exchange that
    they have `suspended` opens.
    A `fixed` `order` is rolled once, and in `d20` `turn` and `beat` say where play stands in it.
    `meta` and `turn_seconds` are there once they replace the set-up's.
    The GM has given so many `extra_turns`.
    """

    round: int
    phase: Phase
    fighters: tuple[ContestantPosition, ...]
    advantage: tuple[int, ...]
    turns: tuple[int, ...] = ()
    exchange: Exchange | None = None
    deferred: tuple[Impact, ...] = ()
    petitions: tuple[OpenPetition, ...] = ()
    outcome: Outcome | None = None
    paused: bool = False
    undo_to: int = 0
    acting: int | None = None
    entered: dict[str, TableRoll | None] = {}
    turning: Turning | None = None
    counters: tuple[Counterblow, ...] = ()
    suspended: Exchange | None = None
    order: tuple[int, ...] = ()
    turn: Turn | None = None
    beat: OpenBeat | None = None
    teams: tuple[Team, ...] = ()
    meta: Metadata | None = None
    turn_seconds: int | None = None
    clock_paused: bool = False
    extra_turns: int = 0


class Departure(Record, kw_only=True):
    """Someone whose joining was taken back, by the undo at `seq`, perhaps while they were `unknown`."""

    id: str
    name: str
    seat: int
    seq: int
    unknown: bool = False


class HiddenSpell(Record, kw_only=True):
    """Someone was hidden after event `to`, until the undo at `seq` took that back."""

    id: str
    to: int
    seq: int


class Contest(Position, kw_only=True):
    """The fold of a contest's events. `sheets` and `side_of` go by seat, reinforcements included.

    `withdrawn` holds those who were hidden when an undo took back their joining, with that undo's `seq`.
    `glimpsed` holds the latecomers who have been seen, though an undo took that back or they fell early.
    `kept_away` holds those who were put out before they arrived. `former_names` has, by id, the `seq` of each
    renaming, and what they were called until then.
    """

    version: int
    setup: ResolvedSetup
    commitment: str
    sheets: tuple[ResolvedContestant, ...]
    side_of: tuple[int, ...]
    seats: dict[str, int]
    withdrawn: dict[str, int] = {}
    departed: tuple[Departure, ...] = ()
    once_hidden: tuple[HiddenSpell, ...] = ()
    glimpsed: tuple[str, ...] = ()
    kept_away: tuple[str, ...] = ()
    former_names: dict[str, tuple[tuple[int, str], ...]] = {}

    @property
    def seconds_to_move(self) -> int:
        """0 where there is no clock."""
        return self.setup.turn_seconds if self.turn_seconds is None else self.turn_seconds

    def is_unannounced(self, seat: int) -> bool:
        """Whether a latecomer's round is still to come, or came without them."""
        sheet = self.sheets[seat]
        return (sheet.arrives or 0) > self.round or sheet.id in self.kept_away

    def is_unknown(self, seat: int) -> bool:
        """Whether the players are not to know that this contestant is in the contest at all."""
        sheet, fighter = self.sheets[seat], self.fighters[seat]
        if fighter.unseen:
            return True
        if not fighter.hidden or sheet.id in self.glimpsed:
            return False
        # Going out ends an absence.
        return fighter.absent or bool(fighter.out and self.is_unannounced(seat))
