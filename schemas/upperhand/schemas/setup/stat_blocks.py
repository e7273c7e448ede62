"""The fields of a sheet that belong to `d20`. They read as a stat block prints them."""

from typing import Annotated, Literal

from msgspec import Meta, field

from upperhand.schemas import limits
from upperhand.schemas.base import Bonus, Name, Points, Prose, Request
from upperhand.schemas.setup.abilities import Amount, Score

Size = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]
SpellLevel = Annotated[int, Meta(ge=0, le=9)]
Dc = Annotated[int, Meta(ge=1, le=100)]
LegendaryActions = Annotated[int, Meta(ge=1, le=limits.ACTIONS_PER_ROUND)]
_Level = Annotated[int, Meta(ge=1, le=20)]
_Line = Annotated[str, Meta(min_length=1, max_length=limits.STEP_CHARS)]
_Lines = Annotated[tuple[_Line, ...], Meta(max_length=limits.NAMES_PER_TEST)]
_Routine = Annotated[tuple[_Line, ...], Meta(max_length=limits.ROUTINE_STEPS)]
_FewScores = Meta(max_length=6)


class Spell(Request, kw_only=True):
    """A spell that takes no slot: it is `at_will`, or has `uses` in a day, a `recharge` or a pool to `spend`.

    It may be cast at a higher `level`, or for so many `legendary` actions. `takes` is its part of the turn.
    """

    name: Name
    at_will: bool = False
    uses: Points | None = None
    recharge: Annotated[int, Meta(ge=1, le=6)] | None = None
    level: SpellLevel | None = None
    takes: Literal["action", "bonus", "free", "none"] | None = None
    legendary: LegendaryActions | None = None
    spend: Name | None = None


class StatBlock(Request, kw_only=True):
    """`class` and `level` give a hero, and `spells` give moves. Resolving writes both out, as the `build`.

    `hp` is what they enter with, and `max_hp` the most, if that is more. A `hero` makes death saves.
    `multiattack` is a number of attacks, a list of moves, several such lists, or a pool with the number.
    `unplayed` names what their source prints that bears on a fight and is not played.
    """

    name: Name | None = None
    class_: Name | None = field(default=None, name="class")
    level: _Level | None = None
    build: Name | None = None
    hero: bool = False
    dead: bool = False
    size: Size | None = None
    type: Name | None = None
    challenge: Name | None = None
    hp: Points | None = None
    max_hp: Points | None = None
    hit_dice: Amount | None = None
    ac: Annotated[int, Meta(ge=0, le=100)] | None = None
    initiative: Bonus | None = None
    scores: Annotated[dict[Name, Annotated[int, Meta(ge=0, le=100)]], _FewScores] = {}
    saves: Annotated[dict[Name, Bonus], _FewScores] = {}
    resistances: _Lines = ()
    immunities: _Lines = ()
    vulnerabilities: _Lines = ()
    condition_immunities: _Lines = ()
    multiattack: (
        Annotated[int, Meta(ge=1, le=limits.ROUTINE_STEPS)]
        | _Line
        | Annotated[tuple[_Line | _Routine, ...], Meta(max_length=limits.ROUTINE_STEPS)]
    ) = ()
    legendary_actions: LegendaryActions | None = None
    spells: Annotated[tuple[Name | Spell, ...], Meta(max_length=limits.SPELLS_PER_SCHOOL)] = ()
    slots: Annotated[tuple[Points, ...], Meta(max_length=9)] = ()
    casts_with: Score | None = None
    caster_level: _Level | None = None
    spell_dc: Dc | None = None
    spell_attack: Bonus | None = None
    unplayed: Annotated[tuple[Prose, ...], Meta(max_length=limits.TRAITS_PER_SHEET)] = ()
