"""What happened in a contest. Events hold outcomes, so a log replays without rules or dice.

Whatever a hidden sheet would give away is optional here.
"""

from typing import Literal

from msgspec import Struct

from upperhand.schemas.base import Metadata, Record
from upperhand.schemas.commands import DeathSaveCount, Edge, LoggedCommand, Scope, TableRoll
from upperhand.schemas.play.beats import ChosenMove, Inputs, Question, Turn
from upperhand.schemas.play.position import (
    Counterblow,
    HeldCondition,
    Impact,
    Outcome,
    Position,
    Revision,
    Strike,
    Team,
    Throw,
    Turning,
)
from upperhand.schemas.setup.abilities import Trigger
from upperhand.schemas.setup.setups import Control, Rank, ResolvedContestant, ResolvedSetup


class Roll(Record, kw_only=True):
    """Dice with their `faces`, or a `card`, and whether the table or the server supplied them.

    Where the table gave only their `total`, there are no faces.
    """

    source: Literal["table", "server"]
    dice: str | None = None
    faces: tuple[int, ...] | None = None
    total: int | None = None
    card: int | Literal["face"] | None = None


class InitiativeRoll(Roll, kw_only=True):
    """`parts` add up to `score`."""

    actor: str
    parts: dict[str, int] | None = None
    score: int


class Landing(Impact, kw_only=True):
    """An impact that has landed. `lost` is the points really lost, by trait.

    `healed` is the points really given back, of which `healed_fatigue` were fatigue. So much of the damage
    was `absorbed` by a `pool`. In `d20` the dice of an ability or of healing are its `roll`.
    """

    lost: dict[str, int] | None = None
    healed: int | None = None
    healed_fatigue: int = 0
    absorbed: int = 0
    roll: Roll | None = None


class Fired(Record, kw_only=True):
    """An ability of the contestant `by` has fired, and cost what the other fields say."""

    by: str
    ability: str
    on: Trigger
    spend: str | None = None
    reaction: bool = False
    once: bool = False


class AidCheck(Roll, kw_only=True):
    """`parts` add up to `target`. Dice must come to less than that, and a card to no more."""

    skill: str
    parts: dict[str, int]
    target: int
    roll: int | Literal["face"]


class Changes(Record, kw_only=True):
    """New values for a contestant, beyond what a beat's events have landed on them."""

    hp: int | None = None
    pools: dict[str, int] = {}
    uses: dict[str, int] = {}
    tracked: dict[str, int] = {}
    conditions: tuple[HeldCondition, ...] | None = None


class Beat(Inputs, kw_only=True):
    """An event's part in a beat of `d20`, which only the fold and the audit need.

    The first event has the `lots` that picked the targets, and `opens` the beat. The last has the `turn` and
    the `changes` after it, and is `paused` if the step is full.
    """

    lots: tuple[int, ...] = ()
    opens: ChosenMove | None = None
    turn: Turn | None = None
    changes: dict[str, Changes] = {}
    paused: bool = False


class BaseEvent(Struct, kw_only=True, omit_defaults=True, tag_field="type", gc=False):
    """`step` is the first `seq` of the command that caused this; that event holds the `command`.

    `text` is made when the event is read, and is not stored or hashed. The GM has `overruled` the rules in
    the command of such an event. Those `revealed` were unseen until it.
    """

    seq: int
    round: int
    step: int
    command: LoggedCommand | None = None
    time: str | None = None
    by: str | None = None
    hash: str | None = None
    text: str | None = None
    beat: Beat | None = None
    revealed: tuple[str, ...] = ()
    overruled: bool = False


class ContestStarted(BaseEvent, kw_only=True, tag="contest_started"):
    """`commitment` is the SHA-256 of the secret. `turns` is absent when initiative will decide them.

    `traits` holds, by id, what each enters with, where that is not what their sheet implies.
    """

    setup: ResolvedSetup
    rules_version: int
    commitment: str | None = None
    out: tuple[str, ...] = ()
    turns: tuple[str, ...] | None = None
    traits: dict[str, dict[str, int]] = {}
    absent: tuple[str, ...] = ()
    conditions: dict[str, tuple[HeldCondition, ...]] = {}
    turning: Turning | None = None
    teams: tuple[Team, ...] = ()


class InitiativeEntered(BaseEvent, kw_only=True, tag="initiative_entered"):
    """These contestants are ready for the round: each with the table's roll, or null for the server's."""

    rolls: dict[str, TableRoll | None]


class InitiativeRolled(BaseEvent, kw_only=True, tag="initiative"):
    """`order` ranks everyone who rolled; `turns` are those who act."""

    rolls: tuple[InitiativeRoll, ...]
    order: tuple[str, ...]
    turns: tuple[str, ...]
    teams: tuple[Team, ...] = ()


class Reordered(BaseEvent, kw_only=True, tag="order"):
    """Someone is `placed` at an `initiative`, has `delayed` until `after` another, or is let act `next`.

    That may be an `extra` turn. The rest is the order as it now stands.
    """

    actor: str
    how: Literal["placed", "delayed", "next"]
    initiative: int | None = None
    after: str | None = None
    extra: bool = False
    order: tuple[str, ...] = ()
    turns: tuple[str, ...] = ()
    acting: str | None = None
    turn: Turn | None = None
    tracked: dict[str, dict[str, int]] = {}


class Rolled(BaseEvent, kw_only=True):
    """`parts` add up to `score`. `power` names a power that was drawn with, at the cost of its drawbacks.

    Someone with several actions had used `actions_used` this round, and has `actions_left` after this one.
    The move has `spent` points of a pool. In `d20`, `abilities` names those that bore on the roll, and with a
    `save` the action's `score` is its DC. There is no score where nothing is rolled, or it is hidden.
    """

    actor: str
    skill: str | None = None
    attribute: str | None = None
    source: Literal["table", "server"]
    dice: str | None = None
    faces: tuple[int, ...] | None = None
    total: int | None = None
    card: int | Literal["face"] | None = None
    parts: dict[str, int] | None = None
    score: int | None = None
    botch: bool = False
    effort_from: str | None = None
    attack: Strike | None = None
    power: str | None = None
    ready_in_round: int | None = None
    actions_used: int = 0
    actions_left: int = 0
    flavor: str | None = None
    spent: dict[str, int] = {}
    fired: tuple[Fired, ...] = ()
    edge: Edge | None = None
    abilities: tuple[str, ...] = ()
    save: str | None = None


class Acted(Rolled, kw_only=True, tag="action"):
    """An area attack lists all its `targets` in order; `target` is the first. A `counter` takes no action."""

    target: str
    targets: tuple[str, ...] = ()
    counter: Counterblow | None = None
    level: int | None = None
    legendary: bool = False


class Reacted(Rolled, kw_only=True, tag="reaction"):
    """A positive `margin` is the actor's win. `may_push` says that one of the two may still push.

    In `d20` it is an armor class, or a save at `dc`, perhaps `against` an ability, and has a `result`. One
    with a result alone says what a failed save has become, after the `abilities` that were spent on it.
    """

    margin: int | None = None
    result: Literal["hit", "critical", "miss", "saved", "failed"] | None = None
    dc: int | None = None
    against: str | None = None
    clash: bool = False
    may_push: bool = False


class Pushed(BaseEvent, kw_only=True, tag="push"):
    actor: str
    points: int | None = None
    effort_from: str | None = None
    margin: int


class DamageRolled(BaseEvent, kw_only=True, tag="damage_roll"):
    """The table's damage roll for the open exchange. The effect that follows logs it in full."""

    actor: str
    shown: Throw | None = None


class FatigueSpent(BaseEvent, kw_only=True, tag="fatigue_spend"):
    actor: str
    trait: str | None = None
    points: int | None = None
    reason: Literal["effort", "unpaid_damage", "tax", "use"] | None = None
    ability: str | None = None


class Landed(BaseEvent, kw_only=True):
    """`out` is everyone whom this put out; those who gave up are in `yielded` too.

    Those `revived` stood up before anyone went out. Heroes who have `died` make no more death saves.
    """

    landed: tuple[Landing, ...]
    out: tuple[str, ...]
    yielded: tuple[str, ...] = ()
    revived: tuple[str, ...] = ()
    died: tuple[str, ...] = ()
    fired: tuple[Fired, ...] = ()


class Effect(Landed, kw_only=True, tag="effect"):
    """The end of an exchange. `deferred` lands when the round ends; `paused` ends a step that is full.

    An actor who has `grazed` the target deals damage with a miss. Abilities have earned the `counters`.
    """

    actor: str
    target: str
    margin: int | None = None
    winner: str | None
    damage_roll: Roll | None = None
    parts: dict[str, int] | None = None
    deferred: tuple[Impact, ...] = ()
    paused: bool = False
    grazed: bool = False
    counters: tuple[Counterblow, ...] = ()


class Aided(Landed, kw_only=True, tag="aid"):
    """An aid, from its check to its effects. `fatigue` is its tax and effort, by trait.

    The aid recharges until `move_ready_in_round`, and a `power` that it drew with until `ready_in_round`.
    """

    actor: str
    aid: str | None = None
    targets: tuple[str, ...]
    success: bool
    check: AidCheck | None = None
    heal_rolls: dict[str, Roll] = {}
    fatigue: dict[str, int] = {}
    power: str | None = None
    ready_in_round: int | None = None
    move_ready_in_round: int | None = None
    level: int | None = None
    spent: dict[str, int] = {}
    actions_used: int = 0
    actions_left: int = 0
    flavor: str | None = None
    deferred: tuple[Impact, ...] = ()
    paused: bool = False


class RoundEnded(Landed, kw_only=True, tag="round_ended"):
    """Deferred effects land, then those of conditions, and the `expired` conditions run out, by id.

    Unless this round was the `last`, the next begins, with these `turns` and those who have `arrived`.
    In `d20` an `order` that was changed for one round goes back to that of the scores.
    """

    last: bool = False
    expired: dict[str, tuple[str, ...]] = {}
    arrived: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    turns: tuple[str, ...] | None = None
    teams: tuple[Team, ...] = ()


class Turned(Landed, kw_only=True, tag="turn"):
    """Turns have `started` and `ended`, with the conditions that this ends and the abilities that it fires.

    Those who are `idle` were out, and their turns only mark the time. Or else the counter-blow that came next
    has `lapsed`, as it can no longer be made.
    """

    started: tuple[str, ...] = ()
    ended: tuple[str, ...] = ()
    idle: tuple[str, ...] = ()
    lapsed: str | None = None


class Triggered(Landed, kw_only=True, tag="ability"):
    """In `d20`, what abilities land apart from an exchange's effect."""


class Asked(BaseEvent, kw_only=True, tag="question"):
    """In `d20`, play stops in the middle of a move until `actor` answers."""

    actor: str
    question: Question | None = None


class Passed(BaseEvent, kw_only=True, tag="pass"):
    """The rest of a turn is given up, or lost by someone `stunned`."""

    actor: str
    stunned: bool = False
    paused: bool = False


class Yielded(BaseEvent, kw_only=True, tag="yield"):
    actor: str


class Petitioned(BaseEvent, kw_only=True, tag="petition"):
    actor: str
    skill: str | None = None
    argument: str | None = None
    scope: Scope = "contest"
    reputation: bool = False


class Ruled(BaseEvent, kw_only=True, tag="ruling"):
    """With `checks`, the next roll may be the check of an aid."""

    actor: str
    skill: str | None = None
    granted: bool
    checks: bool = False
    scope: Scope = "contest"
    reputation: bool = False
    reason: str | None = None


class Adjusted(BaseEvent, kw_only=True, tag="adjust"):
    """`lost` and `healed` are points really changed, by trait. `out` is set when that changed.

    `healed_fatigue` is the part of `healed` that was fatigue. Left out, damage was healed first.
    `revised` is the outcome of a new `name`, `side` or `rank`, and of the other fields that have `changed`.
    A side that the contest lacks is added. `pools` and `uses` are what is now left, and `used` is how
    often each of those moves counts as used in this contest.
    """

    actor: str
    lost: dict[str, int] | None = None
    healed: dict[str, int] | None = None
    healed_fatigue: dict[str, int] | None = None
    hindrance: int | None = None
    modifier: int | None = None
    control: Control | None = None
    hidden: bool | None = None
    reacts: Control | None = None
    conditions: tuple[HeldCondition, ...] = ()
    cured: tuple[str, ...] = ()
    withdrawn: bool = False
    unseen: bool | None = None
    meta: Metadata | None = None
    turning: Turning | None = None
    out: bool | None = None
    name: str | None = None
    side: str | None = None
    rank: Rank | None = None
    arrives: int | None = None
    changed: tuple[str, ...] = ()
    revised: Revision | None = None
    teams: tuple[Team, ...] = ()
    pools: dict[str, int] = {}
    uses: dict[str, int] = {}
    used: dict[str, int] = {}
    death_saves: DeathSaveCount | None = None
    removed: bool = False
    reason: str | None = None


class ContestAdjusted(BaseEvent, kw_only=True, tag="contest_adjusted"):
    meta: Metadata | None = None
    turn_seconds: int | None = None
    clock: Literal["paused", "running"] | None = None
    reason: str | None = None


class TimedOut(BaseEvent, kw_only=True, tag="timeout"):
    """Tactics are about to move for those who are `late`."""

    late: tuple[str, ...]


class Joined(BaseEvent, kw_only=True, tag="join"):
    side: str
    contestants: tuple[ResolvedContestant, ...]
    out: tuple[str, ...] = ()
    traits: dict[str, dict[str, int]] = {}
    absent: tuple[str, ...] = ()
    conditions: dict[str, tuple[HeldCondition, ...]] = {}
    turning: Turning | None = None
    first_round: int | None = None


class Noted(BaseEvent, kw_only=True, tag="note"):
    note: str
    secret: bool = False


class Undone(BaseEvent, kw_only=True, tag="undo"):
    """Play is back where it stood at version `to`, which `restored` spells out."""

    to: int
    restored: Position | None = None
    revised: tuple[Revision, ...] = ()


class Reopened(BaseEvent, kw_only=True, tag="reopened"):
    """The ending is taken back, as by an undo. From here on the dice come from a new secret."""

    to: int
    restored: Position | None = None
    revised: tuple[Revision, ...] = ()
    commitment: str


class Forked(BaseEvent, kw_only=True, tag="forked"):
    """All before this was inherited from `origin`. From here on the dice come from a new secret."""

    origin: str
    commitment: str


class ContestEnded(BaseEvent, kw_only=True, tag="contest_ended"):
    outcome: Outcome
    secret: str | None = None


Event = (
    ContestStarted | InitiativeRolled | Acted | Reacted | Pushed | FatigueSpent | Effect | RoundEnded
    | Passed | Yielded | Petitioned | Ruled | Adjusted | Joined | Noted | Undone | Forked | ContestEnded
    | ContestAdjusted | TimedOut
    | Aided | InitiativeEntered | DamageRolled | Reopened | Turned | Triggered | Asked | Reordered
)  # fmt: skip
