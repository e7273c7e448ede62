"""A contest as clients see it."""

from typing import Literal

from upperhand.schemas.base import Metadata, Record, Ruleset
from upperhand.schemas.commands import Edge, Scope, Until
from upperhand.schemas.play.events import Event
from upperhand.schemas.play.position import HeldCondition, Outcome, Phase
from upperhand.schemas.setup.setups import Control, Rank
from upperhand.schemas.setup.sheets import Condition
from upperhand.schemas.setup.terms import Effort, Order, Stakes


class PowerDraw(Record, kw_only=True):
    """A power's drawbacks, paid on each draw. `uses` are those left; `tax` wounds the track `taxes`."""

    name: str
    uses: int | None = None
    tax: int = 0
    taxes: str | None = None
    windup: int = 0
    backfire: int = 0


class MoveChoice(Record, kw_only=True):
    """A usable move. `uses` is how many are left. It picks at most `max_targets` of its `targets`.

    `targets` and `effort_from` are left out where they are those of the `awaiting` that offers it.
    In `cards`, the `power` that it draws on has uses and a tax of its own. In `d20` it `takes` a part of
    the turn, or `cost`s legendary actions. A spell may take a slot of these `levels`, and a higher one
    `spreads` it to one more target.
    """

    name: str
    dice: str | None = None
    uses: int | None = None
    targets: tuple[str, ...] | None = None
    max_targets: int = 1
    tax: int = 0
    recharge: int | None = None
    effort_from: dict[str, int] | None = None
    power: PowerDraw | None = None
    takes: Literal["action", "bonus", "free", "legendary"] = "action"
    cost: int | None = None
    levels: tuple[int, ...] = ()
    spreads: bool = False


class AttackChoice(MoveChoice, kw_only=True):
    """`skill` is the one that it rolls. A `harmless` one only `inflicts`. A `ploy` adds so much to a win.

    In `d20` an area may also catch the `bystanders`, who are no targets by themselves.
    """

    skill: str | None = None
    to_hit: int | None = None
    save: str | None = None
    dc: int | None = None
    harms: str
    damage: int
    against: str | None = None
    ranged: bool = False
    inflicts: Condition | None = None
    harmless: bool = False
    bystanders: tuple[str, ...] = ()
    ploy: int | None = None


class AidChoice(MoveChoice, kw_only=True):
    """With a `skill` it needs a check.

    It always lists its `targets`, and `effort_from` if it takes effort.
    """

    skill: str | None = None
    heals: int | None = None
    revives: bool = False
    cures: str | None = None
    grants: Condition | None = None


class Awaiting(Record, kw_only=True):
    """Who must send which command, and the legal choices. A choice that is absent is not on offer.

    `skill`, `attack` and `die` are what is rolled if the command names none. `max_effort` is the most that
    the usual attribute can pay, and `effort_from` the most that each can. A pusher is so far `behind`.
    `targets` are the foes that some move may pick. Where an improvised attack, a reputation or the plain
    action reaches fewer, those are the `plain_targets`. `damage_dice` is `sheet` where none may be
    substituted. Those who have `entered` their initiative are no longer among the `rollers`.
    `improvise_effort_from` is there where an improvised attack has other payers than `effort_from`.
    `power` is there where `skill` is a power with drawbacks. A ruling has a `warning` if the sheet lacks it.
    In `d20` a reaction is a `save`, perhaps with an `edge`, or says whether to use an `ability`. An action
    with `legendary_left` is a legendary one. Where the usual `attack` is a ploy, a `plain` roll is on offer.
    """

    contestant: str | None
    command: Literal["initiative", "act", "react", "push", "damage", "auto", "ruling"]
    alternatives: tuple[Literal["pass", "yield"], ...] | None = None
    targets: tuple[str, ...] | None = None
    attacker: str | None = None
    clash: bool | None = None
    skill: str | None = None
    attack: str | None = None
    attacks: tuple[AttackChoice, ...] | None = None
    max_improvise: int | None = None
    reputation: tuple[str, ...] | None = None
    die: str | None = None
    dice: tuple[str, ...] | None = None
    max_effort: int | None = None
    effort_from: dict[str, int] | None = None
    behind: int | None = None
    rollers: dict[str, str] | None = None
    until: tuple[Until, ...] | None = None
    argument: str | None = None
    aids: tuple[AidChoice, ...] | None = None
    plain_targets: tuple[str, ...] | None = None
    actions_left: int | None = None
    damage_dice: Literal["sheet"] | None = None
    entered: tuple[str, ...] | None = None
    scope: Scope | None = None
    as_reputation: bool | None = None
    improvise_effort_from: dict[str, int] | None = None
    power: PowerDraw | None = None
    warning: str | None = None
    save: str | None = None
    edge: Edge | None = None
    ability: str | None = None
    legendary_left: int | None = None
    plain: bool | None = None
    may_delay: bool = False


class SideState(Record):
    """It wins once it is `lead` ahead. As a team it has a `leader`, whose rolls gain its `assistance`."""

    name: str
    advantage: int
    lead: int | None = None
    chips: int | None = None
    leader: str | None = None
    assistance: int = 0
    goal: str | None = None


class DeathSaves(Record):
    successes: int
    failures: int
    stable: bool


class ContestantState(Record, kw_only=True):
    """Current values. `damage` and `fatigue` are the points lost here, by trait; `tracks` hold `wounds`.

    `label` tells copies apart ("Goblin 2"). Someone who is yet to come `arrives` in that round. `unhurt` is
    the full value of traits that entered lowered. `armor` counts conditions. `move_uses` are those left, and
    `recharging` gives the round in which each move is ready again. The `wound_penalty` is off every draw.
    """

    id: str
    name: str
    side: str
    out: bool
    control: Control
    hidden: bool = False
    yielded: bool = False
    character: str | None = None
    attributes: dict[str, int] | None = None
    skills: dict[str, int] | None = None
    qualities: dict[str, int] | None = None
    powers: dict[str, int] | None = None
    wounds: dict[str, int] | None = None
    tracks: dict[str, int] | None = None
    damage: dict[str, int] | None = None
    fatigue: dict[str, int] | None = None
    power_uses: dict[str, int] | None = None
    hindrance: int | None = None
    modifier: int | None = None
    substitute: str | None = None
    label: str | None = None
    rank: Rank = "front"
    covered: bool = False
    arrives: int | None = None
    surprised: bool = False
    actions: int = 1
    armor: int = 0
    unhurt: dict[str, int] = {}
    conditions: tuple[HeldCondition, ...] = ()
    move_uses: dict[str, int] = {}
    recharging: dict[str, int] = {}
    reacts: Control = "manual"
    next_skill: str | None = None
    reputations: tuple[str, ...] = ()
    wound_penalty: int = 0
    pools: dict[str, int] = {}
    chips: int | None = None
    assists: bool = False
    hp: int | None = None
    max_hp: int | None = None
    ac: int | None = None
    dead: bool = False
    death_saves: DeathSaves | None = None
    has_reacted: bool = False
    unseen: bool = False
    meta: Metadata = {}
    legendary_left: int | None = None
    initiative: int | None = None
    removed: bool = False


class TurnClock(Record, kw_only=True):
    """A running clock `runs_out` at that time, and a `paused` one has `seconds_left`."""

    seconds: int
    paused: bool = False
    runs_out: str | None = None
    seconds_left: float | None = None


class State(Record, kw_only=True):
    """`turns` are those still to act this round. `vital` is the trait that the contest is fought over.

    `vitals` are all the traits that put someone out. The server's rolls up to event `unproved_until`
    were imported without the secret that would prove them. Where the contest has a list of skills, `skill` is
    this round's. `turn_order` has all who have a place in a `fixed` order.
    """

    id: str
    name: str | None
    version: int
    status: Literal["active", "ended"]
    ruleset: Ruleset
    stakes: Stakes
    order: Order
    effort: Effort
    vital: str
    vitals: tuple[str, ...] = ()
    round: int
    phase: Phase
    turns: tuple[str, ...]
    awaiting: tuple[Awaiting, ...]
    sides: tuple[SideState, ...]
    contestants: tuple[ContestantState, ...]
    outcome: Outcome | None
    tags: tuple[str, ...] = ()
    unproved_until: int | None = None
    turn_order: tuple[str, ...] = ()
    advantage_name: str | None = None
    clock: TurnClock | None = None
    meta: Metadata = {}
    skill: str | None = None


class BriefStep(Record, kw_only=True):
    """The answer to a command, without the state."""

    id: str
    version: int
    events: list[Event]
    warnings: list[str]
    choices: list[str] = []


class Step(BriefStep, kw_only=True):
    """The answer to a command: its events, and the state after them."""

    state: State
