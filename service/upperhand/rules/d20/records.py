"""What the steps play on. Live play uses these objects, and the kernel a copy of them laid out in memory.

A field of another type than a number, a flag, a record or a list of those is for live play alone. The records
down to `Creature` never change, so copies of a contestant and the commands of a contest share them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar, dataclass_transform

from upperhand.rules.abilities.firing import Moment, Row

if TYPE_CHECKING:
    from upperhand.rules.d20.live.table import Table

Item = TypeVar("Item")


@dataclass_transform(kw_only_default=True, field_specifiers=(field,))
def record(kind: type[Item]) -> type[Item]:
    return dataclass(slots=True, kw_only=True, eq=False, repr=False)(kind)


class Room(list[Item]):
    """A list that play changes, which never holds more than `room`."""

    __slots__ = ("room",)

    def __init__(self, room: int, items: Iterable[Item] = ()) -> None:
        super().__init__(items)
        self.room = room


class Scratch(Room[Item]):
    """One that is cleared before each use, and so need not be put back between trials."""

    __slots__ = ()


class Spare(dict[int, Item], Generic[Item]):
    """`count` items whose values need not be put back between trials. Live play makes them on demand."""

    __slots__ = ("count", "make")

    def __init__(self, make: Callable[[], Item], count: int) -> None:
        self.make, self.count = make, count

    def __missing__(self, index: int) -> Item:
        if not 0 <= index < self.count:
            raise IndexError(index)
        return self.setdefault(index, self.make())


@record
class Part:
    """Dice of one size, and a number. `mean` is in hundredths, as every worth is."""

    count: int = 0
    size: int = 0
    flat: int = 0
    sign: int = 1
    kind: int = 0
    mean: int = 0
    kind_name: str = ""


@record
class Gain:
    """`pool` is -1 for temporary hit points."""

    pool: int
    amount: list[Part]


@record
class Rule(Row):
    """An ability. Its names are numbers of the contest's, and a number that it lacks is -1."""

    name: str = ""
    name_id: int = -1
    trigger: int = 0
    once: int = 0
    chance: int = -1
    is_optional: bool = False
    pool: int = -1
    slot: int = 0
    takes_reaction: bool = False
    takes_bonus: bool = False
    add_dice: list[Part] = field(default_factory=list)
    most_added: int = 0
    # Whether it leaves something to land, and whether that may set off more.
    lands: bool = False
    provokes: bool = False
    harms_other: bool = False
    helps_other: bool = False
    other_saves: bool = False
    save: int = -1
    dc: int = 0
    dc_adds_damage: bool = False
    needs_pass: bool = False
    last_save: int = 0
    save_kinds: int = 0
    damage: list[Part] = field(default_factory=list)
    echoes_damage: bool = False
    mean: int = 0
    half: bool = False
    drains: bool = False
    slays: bool = False
    heal: list[Part] = field(default_factory=list)
    heals_dealt: bool = False
    status: "Status | None" = None
    ends: list[int] = field(default_factory=list)
    gains: list[Gain] = field(default_factory=list)
    uses: int = -1
    actions: int = 0


@record
class Status:
    """A condition. `names` holds its own, which is also its `slot`, and those that it counts as.

    For each round that it lasts, its holder gains `points` and `sway` percent of their threat.
    """

    definition: Any
    slot: int
    names: list[int]
    marks: int = 0
    kinds: int = 0
    bars: int = 0
    rules: list[Rule]
    triggers: int = 0
    is_timed: bool = False
    rounds: int = 0
    ends_at_start: bool = False
    by_source: bool = False
    needs_focus: bool = False
    is_sustained: bool = False
    at_once: int = 0
    escape: int = 0
    sway: int = 0
    points: int = 0
    lasts_tenths: int = 0


@record
class Move:
    """An attack or an aid. `cell` counts its uses, and `level` is -1 unless it is a spell.

    For each slot above its level it gains `upcast` dice, or else a ray or a target if it `spreads`.
    """

    name: str = ""
    name_id: int = -1
    index: int = 0
    is_aid: bool = False
    takes: int = 0
    legendary: int = 0
    bit: int = 0
    is_limited: bool = False
    cell: int = -1
    recharge: int = 0
    pool: int = -1
    cost: int = 0
    level: int = -1
    takes_slot: bool = False
    upcast: "Part | None" = None
    spreads: bool = False
    needs_focus: bool = False
    kinds: int = 0
    save_kinds: int = 0
    damage_kinds: int = 0
    grade: int = 0
    rolls: bool = False
    to_hit: int = 0
    save: int = -1
    dc: int = 0
    half: bool = False
    parts: list[Part] = field(default_factory=list)
    times: int = 1
    targets: int = 1
    is_area: bool = False
    is_ranged: bool = False
    reach: int = 0
    revives: bool = False
    escapes: bool = False
    status: Status | None = None
    own_status: Status | None = None
    only_if: Rule | None = None
    rules: list[Rule] = field(default_factory=list)
    triggers: int = 0
    # For automatic play.
    is_planned: bool = False
    aims_by_worth: bool = False
    is_choosy: bool = True
    answers: int = 0
    mean: int = 0
    extra: int = 0
    most: int = 0
    own_worth: int = 0
    # What its condition is worth for the moves that it allows, while no foe has one of the marks they need.
    opening: int = 0
    opening_marks: int = 0
    price: int = 0
    boost_price: int = 0


@record
class Step:
    """One attack of a routine: any of `moves`, whose bits make up `bits`."""

    moves: list[Move]
    bits: int


@record
class Routine:
    steps: list[Step]


@record
class Creature:
    """What a sheet says. `resists` and `immune` hold kinds of damage for each grade of weapon.

    Its cells are the contest's pools, and then the uses of its moves. Each holds at most its `sizes`.
    """

    cell_names: tuple[str, ...]
    starts: tuple[int, ...]
    ac: int
    saves: list[int]
    initiative: int
    is_hero: bool
    hit_dice: list[Part]
    marks: int
    immune_marks: int
    bars: int
    has_defences: bool
    resists: list[int]
    immune: list[int]
    weak: int
    rules: list[Rule]
    triggers: int
    legendary_actions: int
    moves: list[Move]
    escape: Move
    routines: list[Routine]
    routine_pool: int
    recharging: list[Move]
    sizes: list[int]
    # The same, or 0 for a cell that is full again before the day is out.
    daily: list[int]
    # What automatic play weighs, beside the routines. `threat` is its damage in a round.
    actions: list[Move]
    extras: list[Move]
    legends: list[Move]
    has_choice: bool
    has_plain_routine: bool = False
    top_slot: int = 0
    # The kinds of damage that it takes otherwise than as they are rolled.
    minded: int = 0
    threat: int


@record
class Line:
    """A line of a plan. With no `move`, it flees. `target_is` is empty, or has a flag for each seat."""

    move: Move | None
    aim: int
    from_round: int
    to_round: int
    self_at_most: int
    foes_at_least: int
    allies_at_most: int
    never: bool
    all_out: "list[Fighter]"
    target_is: list[bool]
    target_has: int
    target_lacks: int
    target_at_most: int
    target_at_least: int


class Held:
    """A condition on someone. `credit` is the index of the source's move that gave it."""

    __slots__ = ("credit", "source", "status", "until")
    changes: ClassVar[bool] = True

    status: Status
    source: "Fighter"
    until: int
    credit: int


class Deed:
    """What a row that fired has yet to land. It is counted for the move `credit` of the fighter `by`."""

    __slots__ = ("amount", "by", "credit", "kinds", "other", "owner", "rule")

    rule: Rule
    owner: "Fighter"
    other: "Fighter"
    by: "Fighter"
    credit: int
    kinds: int
    amount: int


@record
class Fighter:
    """`marks`, `bars` and `triggers` sum up the creature and what it holds.

    They are the source of `given` conditions, of which `focus` need their concentration. `once` and
    `lost_now` are of the turn `stamp`.
    """

    changes: ClassVar[bool] = True

    hp: int
    status: int
    creature: Creature
    side: "Side"
    seat: int
    most: int
    marks: int
    bars: int
    triggers: int
    temporary: int = 0
    given: int = 0
    focus: int = 0
    has_reacted: bool = False
    legendary_spent: int = 0
    once: int = 0
    lost_now: int = 0
    stamp: int = 0
    successes: int = 0
    failures: int = 0
    is_dead: bool = False
    has_fallen: bool = False
    is_surprised: bool = False
    has_had_turn: bool = False
    # Their turn has started, and was put off.
    is_delaying: bool = False
    # From their seat to that of the copy whose initiative they share.
    to_group: int = 0
    has_rolled: bool = False
    initiative: int = 0
    last_turn: int = 0
    left: Room[int]
    held: Room[Held]
    slots: Spare[Held]
    is_back: bool
    modifier: int
    arrives: int
    aim: int
    yield_at: int
    thrift: int
    plan: list[Line]
    alone: "list[Fighter]"
    # For each move and slot above its own, 1 more than its ceiling against any foe, once that is known.
    ceilings: Spare[int]
    # The counts of each move, and then the points taken and the foes downed.
    counts: Spare[int]
    taken_at: int


@record
class Side:
    changes: ClassVar[bool] = True

    number: int
    members: list[Fighter]
    foes: list[Fighter]
    standing: int = 0
    in_front: int = 0


@record
class Happening(Moment):
    """A moment, and whose it is. A row with a cost is asked only if it could make up what is `needed`."""

    trigger: int = 0
    dealt: int = 0
    needed: int = 0
    is_wanted: bool = True
    taken: int = -1


@record
class Blow:
    """Damage as it was rolled, summed by kind."""

    kinds: Room[int]
    amounts: Room[int]


@record
class Fight:
    """Play goes on a beat at a time: a move, the end of a turn, or the start of one.

    `holder` has the turn, at `place` in the `order`. The `actor` is the holder, or else the creature at
    `offered` among the `legends`, who may take a legendary action. `used` has, for each of the holder's
    routines, the steps that are taken, or -1 if the routine no longer fits.
    """

    changes: ClassVar[bool] = True

    stage: int
    round: int
    place: int
    beat: int = 0
    holder: Fighter
    actor: Fighter
    actions: int = 0
    has_bonus: bool = False
    has_attacked: bool = False
    spells: int = 0
    freed: int = 0
    in_routine: bool = False
    offered: int = 0
    sides_standing: int = 0
    result: int = 0
    is_untidy: bool = False
    is_reordered: bool = False
    order: Room[Fighter]
    used: Room[int]
    # The choice for the coming beat. With no `move` they end their turn, unless they flee.
    is_chosen: bool = False
    move: Move | None = None
    level: int = 0
    flees: bool = False
    targets: Room[Fighter]
    given_bonus: int = 0
    given_sway: int = 0
    # The faces and answers that the open beat has had, last first.
    script: Room[int]
    key: int = 0
    draw: int = 0
    table: "Table | None" = None

    fighters: list[Fighter]
    sides: list[Side]
    legends: list[Fighter]
    entered: Room[int]
    max_rounds: int
    rolls_hit_points: bool
    spares_beaten: bool
    triggers: int
    has_statuses: bool
    has_ranks: bool

    # Room to work in.
    no_move: Move
    moment: Happening
    parts: Room[Part]
    blow: Blow
    rider: Blow
    is_rolled: bool = False
    margin: int = 0
    last_save: int = 0
    deeds: Spare[Deed]
    deed_count: int = 0
    follow_ups: Spare[Deed]
    follow_up_count: int = 0
    is_echo: bool = False
    is_follow_up: bool = False
    candidates: Room[Fighter]
    keys: Room[int]
    tied: list[Fighter]
    foes_left: int = 0
    foes_standing: int = 0
    foes_marks: int = 0
    top_left: int = 0
    top_slot: int = 0
    needs: int = 0
    needy: int = 0
    urgency: int = 0
    rescue: int = 0
    is_pressed: bool = False
    tenths_left: int = 0
    best: int = 0
