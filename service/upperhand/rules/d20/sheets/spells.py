"""Writes a sheet's spells out as moves and abilities, from `spells.json`.

A spell there is a move without its caster's numbers. `rolls` makes it an attack roll and `to` an aid. `again`
is the move that it allows while it lasts, `rows` are the caster's abilities, and one that `lingers` harms
those who stay in it. `@name` is one of the `conditions`, and a word in braces is a number of the caster's.
"""

import re
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.d20.sheets import notation
from upperhand.rules.d20.sheets.moves import ONE_MORE_TARGET, AnyMove
from upperhand.rules.d20.sheets.usual import modifier_of
from upperhand.rules.d20.words import SLOTS
from upperhand.rules.names import path
from upperhand.rules.rulesets.base import AnySheet
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Ability, Aid, Attack, Pool, Sheet
from upperhand.schemas.setup.stat_blocks import Spell
from upperhand.schemas.setup.vocabulary import Bearing, KnownSpell

Fields = dict[str, Any]
# The caster's level at which each slot of each level of spell is gained.
_SLOTS_GAINED = ((1, 1, 2, 3), (3, 3, 4), (5, 5, 6), (7, 8, 9), (9, 10, 18), (11, 19), (13, 20), (15,), (17,))
_CANTRIPS_GROW = (1, 5, 11, 17)
_HIGH_SPELL = 6
# Like any move that needs concentration, it ends the spell that has it.
_LETTING_GO: Fields = {
    "name": "Stop Concentrating", "to": "self", "takes": "free", "concentration": True, "cures": "shut away",
    "only_if": {"has": "concentrating"},
}  # fmt: skip
_MENTAL = ("INT", "WIS", "CHA")


class Grimoire(msgspec.Struct):
    played: dict[str, Fields]
    conditions: dict[str, Fields]
    unplayed: list[str]
    idle: list[str]


class _Caster(NamedTuple):
    """`dc` is None if the sheet has nothing to work it out from."""

    level: int
    modifier: int
    dc: int | None
    to_hit: int


@cache
def grimoire() -> Grimoire:
    return msgspec.json.decode(Path(__file__).with_name("spells.json").read_bytes(), type=Grimoire)


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", names.fold(name))


@cache
def _spellings() -> dict[str, str]:
    book = grimoire()
    known = {_letters(name): name for name in (*book.played, *book.unplayed, *book.idle)}
    halves = {_letters(half): name for name in known.values() if "/" in name for half in name.split("/")}
    return known | halves | {"hand": "Arcane Hand", "sword": "Arcane Sword", "befuddlement": "Feeblemind"}


def find(name: str) -> str | None:
    """Our spelling of a spell, which may be written with its inventor's name before it."""
    bare = re.sub(r"^\W*\w+'s ", "", names.loose(name))
    return _spellings().get(_letters(name)) or _spellings().get(_letters(bare))


def bearing(name: str) -> Bearing | None:
    """`idle` bears on no fight, and `unplayed` bears on one and is not played. None is an unknown spell."""
    found, book = find(name), grimoire()
    if found is None:
        return None
    return "played" if found in book.played else "unplayed" if found in book.unplayed else "idle"


def known_spells() -> tuple[KnownSpell, ...]:
    book = grimoire()
    listed = [
        *(
            KnownSpell(name=name, bearing="played", level=each["level"], ruling=each.get("ruling"))
            for name, each in book.played.items()
        ),
        *(KnownSpell(name=name, bearing="unplayed") for name in book.unplayed),
        *(KnownSpell(name=name, bearing="idle") for name in book.idle),
    ]
    return tuple(sorted(listed, key=lambda each: each.name))


def is_move(name: str) -> bool:
    """Whether it is written out as a move of its own name, which a Multiattack can take."""
    return bearing(name) == "played" and "rows" not in grimoire().played[find(name) or ""]


def slots_at(caster_level: int) -> tuple[int, ...]:
    counts = (sum(level <= caster_level for level in gained) for gained in _SLOTS_GAINED)
    return tuple(count for count in counts if count)


def proficiency_at(level: int) -> int:
    return 2 + max(0, level - 1) // 4


def highest_slot(sheet: Sheet) -> int:
    return max(
        (
            level
            for level, name in enumerate(SLOTS, 1)
            if names.find(name, sheet.pools) or any(sheet.slots[level - 1 : level])
        ),
        default=0,
    )


def with_spells(sheet: AnySheet, field: str) -> AnySheet:
    """`sheet` has its numbers resolved. A move of its own stands in place of the spell of that name."""
    if sheet.spells and sheet.caster_level and not highest_slot(sheet) and _needs_slots(sheet):
        sheet = replace(sheet, slots=slots_at(sheet.caster_level))
    writer = _Writer(sheet, field)
    for index, each in enumerate(sheet.spells):
        writer.add(Spell(name=each) if isinstance(each, str) else each, path(field, f"spells[{index}]"))
    written = replace(
        sheet,
        attacks=(
            *(_with_slot(each, sheet) for each in sheet.attacks),
            *(each for each in writer.moves.values() if isinstance(each, Attack)),
        ),
        aids=(
            *(_with_slot(each, sheet) for each in sheet.aids),
            *(each for each in writer.moves.values() if isinstance(each, Aid)),
        ),
        abilities=(*sheet.abilities, *writer.rows),
        pools=writer.pools | sheet.pools,
        unplayed=tuple(dict.fromkeys((*sheet.unplayed, *writer.unplayed))),
        spells=(),
        casts_with=None,
        caster_level=None,
        spell_dc=None,
        spell_attack=None,
    )
    for what, count, most in (
        ("attacks", len(written.attacks), limits.ATTACKS_PER_SHEET),
        ("aids", len(written.aids), limits.AIDS_PER_SHEET),
        ("pools", len(written.pools), limits.POOLS_PER_SHEET),
        ("unplayed things", len(written.unplayed), limits.TRAITS_PER_SHEET),
    ):
        if sheet.spells and count > most:
            raise Invalid(
                f"with these the sheet has {count} {what}, and the limit is {most}; use fewer",
                field=path(field, "spells"),
            )
    return written


def _with_slot(move: AnyMove, sheet: Sheet) -> AnyMove:
    """A spell that is written as a move, and names no other cost, takes a slot if the sheet has any."""
    has_cost = move.uses is not None or move.recharge or move.spend or move.slot is not None
    return replace(move, slot=True) if move.level and not has_cost and highest_slot(sheet) else move


def _needs_slots(sheet: Sheet) -> bool:
    played = grimoire().played
    return any(
        isinstance(each, str) and played.get(find(each) or "", {}).get("level") for each in sheet.spells
    )


def _caster_of(sheet: Sheet) -> _Caster:
    challenge = int(Fraction(sheet.challenge or 0))
    own_level = notation.terms_of(sheet.hit_dice)[0].count_ if sheet.hero and sheet.hit_dice else 0
    level = sheet.caster_level or own_level or max(1, 2 * highest_slot(sheet) - 1, challenge)
    modifier = modifier_of(
        max(sheet.scores[score] for score in ([sheet.casts_with] if sheet.casts_with else _MENTAL))
    )
    usual = modifier + proficiency_at(challenge if sheet.challenge else level)
    to_hit = (
        sheet.spell_attack
        if sheet.spell_attack is not None
        else sheet.spell_dc - 8
        if sheet.spell_dc
        else usual
    )
    is_known = (
        sheet.spell_attack is not None
        or sheet.casts_with
        or any(sheet.scores[each] != 10 for each in _MENTAL)
    )
    return _Caster(level, modifier, sheet.spell_dc or (max(1, 8 + to_hit) if is_known else None), to_hit)


class _Writer:
    def __init__(self, sheet: Sheet, field: str) -> None:
        self.sheet, self.field, self.caster = sheet, field, _caster_of(sheet)
        self.own = [move.name for move in (*sheet.attacks, *sheet.aids)]
        self.seen: set[Spell] = set()
        self.moves: dict[str, Attack | Aid] = {}
        self.rows: list[Ability] = []
        self.pools: dict[str, int | Pool] = {}
        self.unplayed: list[str] = []

    def add(self, spell: Spell, field: str) -> None:
        book, name = grimoire(), find(spell.name)
        if name is None:
            near = names.nearest(spell.name, _spellings().values())
            hint = f" (did you mean {near!r}?)" if near else ""
            raise Invalid(
                f"{spell.name!r} is not a known spell{hint}; write it as an attack or an aid", field=field
            )
        spell = replace(spell, name=name)
        if name in book.unplayed:
            self.unplayed.append(name)
        if name not in book.played or spell in self.seen or names.find(name, self.own):
            return
        self.seen.add(spell)
        fields = {key: value for key, value in book.played[name].items() if key != "ruling"}
        level = fields["level"] if spell.level is None else spell.level
        if level < fields["level"] or (level and not fields["level"]):
            raise Invalid(
                f"{name} is a spell of level {fields['level']}; remove this", field=f"{field}.level"
            )
        is_free = spell.at_will or spell.uses is not None or spell.recharge or spell.spend or not level
        takes_slot = not is_free and not (spell.legendary and not highest_slot(self.sheet))
        if takes_slot and level > highest_slot(self.sheet):
            raise Invalid(
                f"{name} needs a slot of level {level}; give slots, or give the spell uses or at_will",
                field=field,
            )
        if "rows" in fields:
            self._add_rows(spell, fields["rows"], level * takes_slot)
        else:
            self._add_moves(spell, _raised(fields, level), takes_slot)

    def _add_rows(self, spell: Spell, rows: list[Fields], slot: int) -> None:
        cost: Fields = {"slot": slot} if slot else {"spend": spell.spend}
        if spell.uses is not None or spell.recharge:
            self.pools[spell.name] = Pool(size=1) if spell.uses is None else Pool(size=spell.uses, per="day")
            cost = {"spend": spell.name}
        self.rows += (
            msgspec.convert(self._filled({"name": spell.name, **row, **cost}), Ability) for row in rows
        )

    def _add_moves(self, spell: Spell, fields: Fields, takes_slot: bool) -> None:
        name, again, upcast = spell.name, fields.pop("again", None), fields.pop("upcast", None)
        if fields.pop("lingers", False):
            burn = {
                "name": name,
                "on": "turn_start",
                "if": {"fails": fields["save"]},
                "do": {"damage": fields["damage"]},
            }
            fields["inflicts"] = {
                "name": name,
                "rounds": 10,
                "save": fields["save"],
                "abilities": [burn],
            }
        if fields["level"] >= _HIGH_SPELL:
            fields["tags"] = [*fields.get("tags", ()), "high spell"]
        later = None
        if again is not None:
            tests = fields.get("only_if", {})
            later = {
                key: value for key, value in fields.items() if key not in ("level", "concentration", "to")
            }
            later |= again | {"name": f"{name} again", "magical": True, "only_if": tests | {"has": name}}
            later["tags"] = [*later.get("tags", ()), "spell"]
            fields |= {"grants": {"name": name, "rounds": 10}, "only_if": tests | {"lacks": name}}
        # A second way to cast one spell needs a name of its own.
        ways = (
            name,
            f"{name} (level {fields['level']})",
            *(f"{name} ({way})" for way in range(2, len(self.seen) + 1)),
        )
        fields |= {
            "name": next(way for way in ways if way not in self.moves),
            "slot": takes_slot if fields["level"] else None,
            "upcast": upcast if takes_slot else None,
            "takes": spell.takes or fields.get("takes", "action"),
            "legendary": spell.legendary,
            "recharge": spell.recharge,
            "spend": spell.spend,
        }
        if spell.uses is not None:
            fields |= {"uses": spell.uses, "per": "day"}
        is_kept_away = fields.get("concentration") and fields.get("inflicts") == "@shut away"
        for each in filter(None, (fields, later, _LETTING_GO if is_kept_away else None)):
            self.moves[each["name"]] = self._move(each)

    def _move(self, fields: Fields) -> Attack | Aid:
        if rolls := fields.pop("rolls", None):
            fields = {"to_hit": "{to_hit}", "ranged": rolls == "ranged", **fields}
            fields["tags"] = [*fields.get("tags", ()), *["distant"] * (rolls == "distant")]
        filled = self._filled(fields)
        return msgspec.convert(filled, Aid) if "to" in fields else msgspec.convert(filled, Attack)

    def _filled(self, written: Any) -> Any:
        if isinstance(written, list):
            return [self._filled(each) for each in written]
        if isinstance(written, dict):
            needs_dc = not written.keys().isdisjoint(("save", "fails", "passes"))
            whole = {"dc": "{dc}", **written} if needs_dc else written
            return {key: self._filled(value) for key, value in whole.items()}
        if not isinstance(written, str):
            return written
        if written.startswith("@"):
            return self._filled({"name": written[1:], **grimoire().conditions[written[1:]]})
        if whole_word := re.fullmatch("{([^{}]*)}", written):
            return self._number(whole_word[1])
        return written.format(tier=self._number("tier"), mod=f"{self.caster.modifier:+}")

    def _number(self, word: str) -> int:
        caster = self.caster
        if word == "tier":
            return sum(level <= caster.level for level in _CANTRIPS_GROW)
        if word.startswith("check"):
            return 5 * max(0, min(20, 21 + caster.modifier - int(word.split()[1])))
        if caster.dc is None:
            raise Invalid(
                "these spells need the caster's numbers; give spell_dc, or the score that they are cast with",
                field=path(self.field, "spell_dc"),
            )
        return caster.dc if word == "dc" else caster.to_hit


def _raised(fields: Fields, level: int) -> Fields:
    """The spell as it is cast at that level."""
    more, upcast, raised = level - fields["level"], fields.get("upcast"), fields | {"level": level}
    if more and upcast == ONE_MORE_TARGET:
        counted = "times" if "times" in fields else "targets"
        raised[counted] = fields.get(counted, 1) + more
    elif more and upcast:
        rolled, (step,) = "heals" if "heals" in fields else "damage", notation.terms_of(upcast)
        first, size, rest = re.split("(d[0-9]+|$)", str(fields[rolled]), maxsplit=1)
        raised[rolled] = f"{int(first) + more * (step.count_ or step.flat)}{size}{rest}"
    return raised
