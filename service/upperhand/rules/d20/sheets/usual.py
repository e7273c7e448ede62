"""What every creature has without a word on its sheet: the conditions, and four actions."""

from functools import cache
from pathlib import Path

import msgspec

from upperhand.schemas.setup.abilities import Tests
from upperhand.schemas.setup.sheets import Ability, Aid, Attack, Condition, Effects, Sheet

ESCAPE = "Escape"
USUAL_MOVES = ("Dodge", "Help", "Shove", ESCAPE)
_SHOVE_DC = 10
_ABLE = Tests(lacks=("incapacitated",))
_DODGE = Aid(
    name="Dodge",
    to="self",
    grants=Condition(
        name="dodging",
        ends="own_turn_start",
        abilities=(
            Ability(on="defend", if_=_ABLE, do=Effects(best_of=2)),
            Ability(on="save", if_=Tests(kind=("DEX",), lacks=_ABLE.lacks), do=Effects(best_of=2)),
        ),
    ),
)
_HELP = Aid(
    name="Help",
    to="others",
    grants=Condition(
        name="helped",
        ends="source_turn_start",
        abilities=(
            Ability(on="roll", do=Effects(best_of=2)),
            Ability(on="hit", do=Effects(end=("helped",))),
            Ability(on="miss", do=Effects(end=("helped",))),
        ),
    ),
)
_ESCAPE = Aid(name=ESCAPE, to="self")


@cache
def standard_conditions() -> dict[str, Condition]:
    written = Path(__file__).with_name("conditions.json").read_bytes()
    return {each.name: each for each in msgspec.json.decode(written, type=list[Condition])}


def modifier_of(score: int) -> int:
    return score // 2 - 5


def usual_moves(sheet: Sheet) -> tuple[Attack | Aid, ...]:
    return _DODGE, _HELP, _shove(modifier_of(sheet.scores.get("STR", 10))), _ESCAPE


@cache
def _shove(strength: int) -> Attack:
    return Attack(
        name="Shove", save="STR", dc=_SHOVE_DC + strength, tags=("melee",), inflicts=Condition(name="prone")
    )
