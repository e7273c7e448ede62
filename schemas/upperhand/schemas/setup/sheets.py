"""A character sheet, in any ruleset."""

from typing import Annotated, Literal

from msgspec import Meta, field

from upperhand.schemas import limits
from upperhand.schemas.base import Bonus, DiceText, Level, Name, Points, Request
from upperhand.schemas.setup.abilities import Amount, Bar, Names, Score, Tests, Trigger
from upperhand.schemas.setup.stat_blocks import Dc, LegendaryActions, SpellLevel, StatBlock

Track = Literal["body", "mind"]
Rounds = Annotated[int, Meta(ge=0, le=limits.ROUNDS)]
Actions = Annotated[int, Meta(ge=1, le=limits.ACTIONS_PER_ROUND)]
FewTraits = Meta(max_length=limits.TRAITS_PER_SHEET)


Change = Bonus | Annotated[str, Meta(min_length=1, max_length=limits.DICE_CHARS)]
TurnEdge = Literal["own_turn_start", "own_turn_end", "source_turn_start", "source_turn_end"]
FewPools = Meta(max_length=limits.POOLS_PER_SHEET)
FewAbilities = Meta(max_length=limits.ABILITIES_PER_LIST)


class Effects(Request, kw_only=True):
    """What an ability does. `GET /v1/abilities` says what each word means, and where it may stand."""

    add: Change | None = None
    best_of: Literal[2] | None = None
    worst_of: Literal[2] | None = None
    scale: Annotated[int, Meta(ge=0, le=limits.SCALE_PERCENT)] | None = None
    dice: Annotated[int, Meta(ge=2, le=4)] | None = None
    result: Literal["success", "failure", "critical"] | None = None
    bars: Bar | Annotated[tuple[Bar, ...], Meta(max_length=8)] = ()
    damage: Amount | None = None
    kind: Name | None = None
    half: bool = False
    drain: bool = False
    slay: bool = False
    heal: Amount | None = None
    inflict: "Condition | None" = None
    end: Names = ()
    gain: Annotated[dict[Name, Change], FewPools] = {}
    use: Name | None = None
    actions: Actions | None = None
    to: Literal["self", "other"] | None = None


class Ability(Request, kw_only=True):
    """When something happens (`on`), and every test holds (`if`), `do` this.

    One that has a cost fires only while it can be paid: a point from the pool `spend`, a spell `slot` of at
    least that level, the `reaction` or the `bonus` action. One that is `once` fires once in anyone's turn.
    """

    name: Name | None = None
    on: Trigger
    if_: Tests = field(default=Tests(), name="if")
    do: Effects
    spend: Name | None = None
    slot: Annotated[int, Meta(ge=1, le=9)] | None = None
    reaction: bool = False
    bonus: bool = False
    once: bool = False


# A name stands for the rows of a known trait, which resolving writes out.
Abilities = Annotated[tuple[Ability | Name, ...], FewAbilities]


class Pool(Request, kw_only=True):
    """Points that moves and abilities spend. It starts `size` less `spent`, and is full again each `per`."""

    size: Points
    spent: Points = 0
    per: Literal["contest", "rest", "day"] = "contest"


class Condition(Request, kw_only=True):
    """Something that holds for `rounds` more rounds after the one it lands in; left out, for the contest.

    With `ends` it holds until that moment next comes, or comes for the `rounds`th time. `damage` and `heals`
    come at the end of each round.

    In `d20` it may be, or `counts_as`, one of the SRD's. It ends on a `save` at `dc` as their turn ends, by
    an action at the DC `escape`, with its source's `concentration`, or if `sustained` when they are helpless.
    Its source can give it to no more than so many `at_once`.
    """

    name: Name
    rounds: Rounds | None = None
    modifier: Bonus = 0
    armor: Bonus = 0
    damage: Points = 0
    heals: Points = 0
    stuns: bool = False
    ends: TurnEdge | None = None
    abilities: Abilities = ()
    counts_as: Names = ()
    save: Score | None = None
    dc: Dc | None = None
    escape: Dc | None = None
    concentration: bool = False
    sustained: bool = False
    at_once: Annotated[int, Meta(ge=1, le=limits.CONTESTANTS)] | None = None


class Move(Request, kw_only=True):
    """What attacks and aids share. `spent` is how many of the `uses` are gone, and `tax` is fatigue for each.

    After a use it is unusable for the rest of that round and `recharge` more. Each use takes `cost` points
    from the pool `spend`. Its `abilities` hold while it is used.

    In `d20`, `recharge` is the lowest face of a d6 that readies it. It `takes` a part of the turn, and may be
    used for so many `legendary` actions. A spell has a `level`, may take a `slot`, and for each level above
    gains the dice of `upcast`, or with `target` one more ray or target. Targets must pass `only_if`.
    """

    name: Name
    skill: Name | None = None
    dice: DiceText | None = None
    targets: Annotated[int, Meta(ge=1, le=limits.CONTESTANTS)] | Literal["all"] = 1
    uses: Points | None = None
    per: Literal["contest", "rest", "day"] = "contest"
    spent: Points = 0
    recharge: Rounds | None = None
    tax: Points | None = None
    spend: Name | None = None
    cost: Points | None = None
    abilities: Abilities = ()
    grants: Condition | None = None
    takes: Literal["action", "bonus", "free", "none"] = "action"
    legendary: LegendaryActions | None = None
    area: Name | None = None
    level: SpellLevel | None = None
    slot: bool | None = None
    upcast: Annotated[str, Meta(min_length=1, max_length=limits.DICE_CHARS)] | None = None
    concentration: bool = False
    only_if: Tests | None = None
    tags: Names = ()


class Attack(Move, kw_only=True):
    """A way to harm one trait.

    With `dice` alone, `damage` is their worth. With neither, it only `inflicts`. A `ploy` harms nobody:
    it rolls its `skill` for advantage or chips, and a win with it is worth so many points more.

    In `d20` it has `to_hit`, or a `save` at `dc` that may leave `half`, and `damage` like `1d8+3 piercing`.
    It is made so many `times`, and `grants` its maker a condition.
    """

    name: Name = "Attack"
    damage: Amount | None = None
    against: Name | None = None
    manual: bool | None = None
    harms: Name | None = None
    reputation: bool = False
    ranged: bool | None = None
    inflicts: Condition | None = None
    kind: Name | None = None
    to_hit: Bonus | None = None
    save: Score | None = None
    dc: Dc | None = None
    half: bool = False
    times: Annotated[int, Meta(ge=1, le=limits.ROUTINE_STEPS)] = 1
    magical: bool = False
    silvered: bool = False
    ploy: Points | None = None

    @property
    def points(self) -> int | None:
        """`damage` as a resolved sheet of `dice` or `cards` has it."""
        return self.damage if isinstance(self.damage, int) else None


class Aid(Move, kw_only=True):
    """Help for one's own side: it `heals`, then `cures`, then `grants`. With a `skill` it needs a check."""

    name: Name = "Aid"
    to: Literal["any", "self", "others"] = "any"
    difficulty: Bonus = 0
    heals: Amount | None = None
    revives: bool = False
    cures: Name | None = None

    @property
    def points(self) -> int | None:
        """`heals` as a resolved sheet of `dice` or `cards` has it."""
        return self.heals if isinstance(self.heals, int) else None


class PowerTerms(Request, kw_only=True):
    """A power's kind, and the drawbacks that are paid on every draw with it.

    A world's power is a school if it `covers` spells, which are rolled at its level and share its uses.
    """

    kind: Name | None = None
    uses: Points | None = None
    tax: Points | None = None
    taxes: Track | None = None
    windup: Annotated[int, Meta(ge=1, le=limits.ROUNDS)] | None = None
    backfire: Points | None = None
    covers: Annotated[tuple[Name, ...], Meta(max_length=limits.SPELLS_PER_SCHOOL)] | None = None


class Power(PowerTerms, kw_only=True):
    """A power on a sheet. `spent` is how many of today's `uses` are gone."""

    level: Level
    spent: Points = 0


class Sheet(StatBlock, kw_only=True):
    """`attributes` and `skills` belong to `dice`; `qualities`, `powers` and `wounds` to `cards`.

    `skill_attributes` names the attribute that they roll a skill with, in place of the usual one.
    """

    attributes: Annotated[dict[Name, Points], FewTraits] = {}
    skills: Annotated[dict[Name, Bonus], FewTraits] = {}
    skill_attributes: Annotated[dict[Name, Name], FewTraits] = {}
    qualities: Annotated[dict[Name, Level], FewTraits] = {}
    powers: Annotated[dict[Name, Level | Power], FewTraits] = {}
    wounds: Annotated[dict[Name, Annotated[int, Meta(ge=0, le=2 * limits.POINTS)]], FewTraits] = {}
    defense: Name | None = None
    armor: Points = 0
    attacks: Annotated[tuple[Attack, ...], Meta(max_length=limits.ATTACKS_PER_SHEET)] = ()
    aids: Annotated[tuple[Aid, ...], Meta(max_length=limits.AIDS_PER_SHEET)] = ()
    actions: Actions = 1
    abilities: Abilities = ()
    pools: Annotated[dict[Name, Points | Pool], FewPools] = {}
