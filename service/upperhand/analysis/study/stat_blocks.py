"""Turning the numbers of a `d20` sheet that are not stored as they are turned."""

from math import floor

from msgspec.structs import replace

from upperhand.rules.d20.sheets import notation
from upperhand.rules.d20.sheets.resolve import resolve_sheet
from upperhand.schemas.setup.setups import Contestant

# A hero who is given by class keeps the class when these are turned. Any other number needs the whole build.
BESIDE_A_CLASS = ("level", "hp", "ac")


def built(sheet: Contestant) -> Contestant:
    return resolve_sheet(sheet, "") if sheet.class_ else sheet


def mean_points(written: str | int | None) -> int | None:
    """As a stat block prints it, rounded down."""
    return None if written is None else floor(notation.mean_of(written))


def with_mean(written: str, points: int) -> str:
    """The first part takes the change: `1d8+3` in its number, and `12d6` first in how many dice it has."""
    first, *rest = notation.terms_of(written)
    if first.count_ > 1 and first.sign > 0:
        more = int((points - floor(notation.mean_of(written))) / ((first.size + 1) / 2))
        first = first._replace(count_=max(1, first.count_ + more))
    short = points - floor(sum(each.mean for each in (first, *rest)))
    return notation.text_of([first._replace(flat=first.flat + short), *rest])


def with_hit_points(sheet: Contestant, points: int) -> Contestant:
    """The unhurt stay unhurt. A monster's hit dice would no longer fit."""
    is_hurt = sheet.max_hp is not None and sheet.hp is not None and max(sheet.hp, points) < sheet.max_hp
    hit_dice = sheet.hit_dice if sheet.hero or sheet.class_ else None
    return replace(sheet, hp=points, max_hp=sheet.max_hp if is_hurt else None, hit_dice=hit_dice)
