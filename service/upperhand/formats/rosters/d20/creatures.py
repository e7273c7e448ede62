"""What every format gives for one creature, and the numbers that they all print alike."""

import re

from msgspec import Struct

from upperhand.formats.dice.printed import DICE, mean_and_variance
from upperhand.formats.stat_blocks.block import Block, Entry

SCORES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
LONG_SCORES = ("Strength", "Dexterity", "Constitution", "Intelligence", "Wisdom", "Charisma")
SIZES = ("Tiny", "Small", "Medium", "Large", "Huge", "Gargantuan")

_SIZE = rf"(?:{'|'.join(SIZES)})"
_KIND = re.compile(rf"({_SIZE})(?:(?: or|,) {_SIZE})*\b ?([^,(]*)", re.IGNORECASE)
_SAVE = re.compile(rf"\b({'|'.join(SCORES)})[a-z]*:? ?([+-]? ?\d{{1,2}})\b", re.IGNORECASE)
_HIT_DICE = re.compile(DICE)


class Creature(Struct):
    """`given` has fields of a contestant, as JSON names them, which replace those that the block gives.

    `notes` are what to warn of. Each becomes one warning that lists those it holds for.
    """

    block: Block
    given: dict[str, object] = {}
    unplayed: list[str] = []
    notes: list[str] = []


def modifier_of(score: int) -> int:
    return (score - 10) // 2


def size_and_type(line: str) -> tuple[str, str]:
    """Of `Large beast, unaligned`."""
    found = _KIND.match(line)
    return (found[1], found[2].strip()) if found else ("", re.split(r"[,(]", line)[0].strip())


def with_spell(armor_class: int, printed: str) -> int:
    """Of `12 (15 with mage armor)` the higher counts, since such a spell is cast before the fight."""
    found = re.search(r"(\d{1,2}) with (?:mage armor|barkskin)", printed, re.IGNORECASE)
    return int(found[1]) if found else armor_class


def saves_in(text: str) -> dict[str, int]:
    return {score.upper(): int(bonus.replace(" ", "")) for score, bonus in _SAVE.findall(text)}


def challenge_in(text: str) -> str:
    found = re.match(r"\d{1,2}(?:/[1-9]|\.\d{1,3})?(?!\d)", text.replace("\u2044", "/"))
    return found[0] if found else ""


def hit_dice_in(text: str, hit_points: int | None) -> str:
    """Some files leave off what CON adds, or mistype it. Dice that are rolled must have the printed mean."""
    found = _HIT_DICE.search(text)
    moments = found and mean_and_variance(found[0])
    if not (found and moments):
        return ""
    dice, missing = found[0].replace(" ", ""), 0 if hit_points is None else hit_points - int(moments[0])
    parts = re.fullmatch(r"(\d*d\d+)([+-]\d+)?", dice)
    if abs(missing) <= 1 or not parts:
        return dice
    return f"{parts[1]}{int(parts[2] or 0) + missing:+}".removesuffix("+0")


def attack_text(bonus: int, *, melee: bool, ranged: bool, spell: bool = False) -> str:
    """An attack roll, worded as a stat block has it."""
    how = "Melee or Ranged" if melee and ranged else "Ranged" if ranged else "Melee"
    return f"{how} {'Spell' if spell else 'Weapon'} Attack: {bonus:+} to hit, one target"


def attack_entry(name: str, bonus: int, damage: str, *, ranged: bool, rest: str = "") -> Entry:
    roll = attack_text(bonus, melee=not ranged, ranged=ranged)
    return Entry(name, f"{roll}. Hit: {damage} damage{rest or '.'}")


def spell_line(level: int, slots: object, spells: list[str]) -> str:
    ordinal = f"{level}{ {1: 'st', 2: 'nd', 3: 'rd'}.get(level, 'th') }"
    head = f"{ordinal} level ({slots} slots)" if level else "Cantrips (at will)"
    return f"{head}: {', '.join(spells)}"
