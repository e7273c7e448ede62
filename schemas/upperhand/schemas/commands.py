"""What may be asked of a live contest."""

from typing import Annotated, Literal

from msgspec import Meta

from upperhand.schemas import limits
from upperhand.schemas.base import Bonus, DiceText, Level, Metadata, Name, Points, Prose, Request
from upperhand.schemas.setup.setups import Conditions, Contestant, Control, Rank, Round, TurnSeconds
from upperhand.schemas.setup.sheets import Aid, Attack, FewTraits, Sheet


class Total(Request):
    """What the table's dice came to, the added number included."""

    total: Points


TableRoll = Bonus | Annotated[tuple[Bonus, ...], Meta(max_length=limits.DICE_PER_ROLL)] | Name | Total
RollsByContestant = Annotated[dict[Name, TableRoll], Meta(max_length=limits.CONTESTANTS)]
Contestants = Annotated[tuple[Name, ...], Meta(max_length=limits.CONTESTANTS)]
Edge = Literal["advantage", "disadvantage"]
Scope = Literal["contest", "next_roll"]
Until = Literal["needed", "exchange", "round", "contest"]


class BaseCommand(Request, kw_only=True, tag_field="type"):
    expected_version: Annotated[int, Meta(ge=0, le=2**53 - 1)] | None = None
    idempotency_key: Annotated[str, Meta(min_length=1, max_length=255)] | None = None


class RollInitiative(BaseCommand, kw_only=True, tag="initiative"):
    """Start a round. `rolls` holds what the table's dice showed, by contestant.

    With `only`, just those contestants enter theirs, and the round starts when the last `manual` one has.
    """

    rolls: RollsByContestant = {}
    only: Contestants = ()


class RollCommand(BaseCommand, kw_only=True):
    """With `overrule` the GM may name any target who stands, and give a roll that the dice cannot."""

    actor: Name | None = None
    attack: Name | None = None
    skill: Name | None = None
    reputation: bool = False
    die: DiceText | None = None
    roll: TableRoll | None = None
    effort: Points = 0
    effort_from: Name | None = None
    modifier: Bonus = 0
    improvise: Points | None = None
    plain: bool = False
    damage_dice: DiceText | None = None
    damage_roll: TableRoll | None = None
    ask_damage: bool = False
    flavor: Prose | None = None
    overrule: bool = False


class Act(RollCommand, kw_only=True, tag="act"):
    """Take an action: an `attack` or an `aid`.

    `target`, or `targets` in order, is needed when there is a choice. `damage_roll` and `heal_roll` hold for
    every target that has none of its own in `damage_rolls` or `heal_rolls`. With `ask_damage`, a hit waits
    for a `damage` command. `flavor` is a line for the log. In `d20` a spell takes a slot of `level`, and the
    GM may give the roll an `edge`. Outside a fight, `plain` rolls the round's skill in place of a ploy.
    """

    target: Name | None = None
    targets: Contestants = ()
    aid: Name | None = None
    damage_rolls: RollsByContestant = {}
    heal_roll: TableRoll | None = None
    heal_rolls: RollsByContestant = {}
    level: Annotated[int, Meta(ge=1, le=9)] | None = None
    edge: Edge | None = None


class React(RollCommand, kw_only=True, tag="react"):
    """Answer an action. The fields of an attack apply only in a clash.

    In `d20` this makes a save, or says whether to `use` the ability on offer. Left out, tactics say that.
    """

    use: bool | None = None


class RollDamage(BaseCommand, kw_only=True, tag="damage"):
    """Give the damage roll of a hit that was made with `ask_damage`. With no `roll`, the server rolls."""

    actor: Name | None = None
    roll: TableRoll | None = None
    overrule: bool = False


class Push(BaseCommand, kw_only=True, tag="push"):
    """Spend effort once both have rolled. 0 points declines."""

    actor: Name | None = None
    points: Points
    effort_from: Name | None = None


class Pass(BaseCommand, kw_only=True, tag="pass"):
    """Give up the rest of this turn."""

    actor: Name | None = None


class Delay(BaseCommand, kw_only=True, tag="delay"):
    """Put off this round's turn until that of `after` is over, or else until the last one is."""

    actor: Name | None = None
    after: Name | None = None


class ActNow(BaseCommand, kw_only=True, tag="act_now"):
    """Give someone the next turn of this round. If they have had theirs, it is one more."""

    actor: Name | None = None


class Yield(BaseCommand, kw_only=True, tag="yield"):
    """Give up the contest."""

    actor: Name | None = None


class Auto(BaseCommand, kw_only=True, tag="auto"):
    """Play for everyone by their tactics. `needed` plays for `auto` contestants alone."""

    until: Until = "exchange"


class Timeout(BaseCommand, kw_only=True, tag="timeout"):
    """Let tactics move for whoever is awaited. The server sends this when the clock runs out."""


class Petition(BaseCommand, kw_only=True, tag="petition"):
    """Ask to roll `skill` in place of the default skill, or with `scope: next_roll` of whichever is next.

    With `reputation`, ask to use the skill as one.
    """

    actor: Name | None = None
    skill: Name
    scope: Scope = "contest"
    reputation: bool = False
    argument: Prose | None = None


class Ruling(BaseCommand, kw_only=True, tag="ruling"):
    """Grant or deny a petition. `actor` is the petitioner, needed when there are several.

    Unless `checks` is false, a next roll that is granted may be the check of an aid.
    """

    granted: bool
    checks: bool | None = None
    actor: Name | None = None
    reason: Prose | None = None


class DeathSaveCount(Request, kw_only=True):
    """Three successes are stable, and three failures are dead."""

    successes: Annotated[int, Meta(ge=0, le=3)]
    failures: Annotated[int, Meta(ge=0, le=3)]


class Adjust(BaseCommand, kw_only=True, tag="adjust"):
    """Change a contestant by decree. `hurt` and `heal` give points by trait; the rest replace a value.

    `conditions` are given and those named in `cure` end. `withdraw` takes back what petitions won.
    With no `actor` it changes the contest: its `meta`, its `turn_seconds` (0 for no clock), or the `clock`.
    `initiative` is their score in a `fixed` order. With `new_side`, the `side` is one of their own.
    Traits and moves replace those of the same name, and `drop` takes moves away. `sheet` changes any other
    field of the sheet in the same way. `pools` and `uses` set what is left, by pool and by move.
    """

    actor: Name | None = None
    hurt: Annotated[dict[Name, Points], FewTraits] = {}
    heal: Annotated[dict[Name, Points], FewTraits] = {}
    hindrance: Points | None = None
    modifier: Bonus | None = None
    control: Control | None = None
    hidden: bool | None = None
    reacts: Control | None = None
    conditions: Conditions = ()
    cure: Annotated[tuple[Name, ...], Meta(max_length=limits.CONDITION_NAMES)] = ()
    withdraw: bool = False
    unseen: bool | None = None
    meta: Metadata | None = None
    turn_seconds: TurnSeconds | None = None
    clock: Literal["paused", "running"] | None = None
    initiative: Bonus | None = None
    name: Name | None = None
    side: Name | None = None
    new_side: bool = False
    rank: Rank | None = None
    arrives: Round | None = None
    armor: Points | None = None
    ac: Annotated[int, Meta(ge=0, le=100)] | None = None
    max_hp: Annotated[int, Meta(ge=1, le=limits.POINTS)] | None = None
    attributes: Annotated[dict[Name, Points], FewTraits] = {}
    skills: Annotated[dict[Name, Bonus], FewTraits] = {}
    qualities: Annotated[dict[Name, Level], FewTraits] = {}
    attacks: Annotated[tuple[Attack, ...], Meta(max_length=limits.ATTACKS_PER_SHEET)] = ()
    aids: Annotated[tuple[Aid, ...], Meta(max_length=limits.AIDS_PER_SHEET)] = ()
    drop: Annotated[tuple[Name, ...], Meta(max_length=limits.ATTACKS_PER_SHEET)] = ()
    sheet: Sheet | None = None
    pools: Annotated[dict[Name, Points], FewTraits] = {}
    uses: Annotated[dict[Name, Points], FewTraits] = {}
    death_saves: DeathSaveCount | None = None
    reason: Prose | None = None


class Remove(BaseCommand, kw_only=True, tag="remove"):
    """Take someone out of the contest, who has neither fallen nor fled."""

    actor: Name | None = None
    reason: Prose | None = None


class Join(BaseCommand, kw_only=True, tag="join"):
    """Bring reinforcements to a side. They have their first turn in the next round to start.

    With `new_side` they form a side of their own.
    """

    side: Name
    new_side: bool = False
    contestants: Annotated[tuple[Contestant, ...], Meta(min_length=1, max_length=limits.CONTESTANTS)]


class Note(BaseCommand, kw_only=True, tag="note"):
    """Write in the log, after the end too. Only the GM reads a `secret` note."""

    text: Prose
    secret: bool = False


class Undo(BaseCommand, kw_only=True, tag="undo"):
    """Take back the last step that still stands."""


class Reopen(BaseCommand, kw_only=True, tag="reopen"):
    """Take back the step that ended the contest. Play goes on with new dice."""


class End(BaseCommand, kw_only=True, tag="end"):
    """Stop the contest, with the named side as its winner or with none."""

    winner: Name | None = None


class Start(BaseCommand, kw_only=True, tag="start"):
    """Found only in logs: the contest was created."""


class Fork(BaseCommand, kw_only=True, tag="fork"):
    """Found only in logs: the past was taken over by a fork or an import."""


Command = (
    RollInitiative | Act | React | RollDamage | Push | Pass | Yield | Timeout | Auto | Petition | Ruling
    | Adjust | Join | Note | Undo | Reopen | End | Delay | ActNow | Remove
)  # fmt: skip
LoggedCommand = Command | Start | Fork
