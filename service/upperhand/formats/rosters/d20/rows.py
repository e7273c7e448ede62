"""One row of a d20 table."""

import re
from typing import Any, NamedTuple

import msgspec

from upperhand.formats.dice.printed import DICE, MINUS_SIGNS, mean_and_variance, range_as_dice, without_words
from upperhand.formats.reading.coercion import number_in, quoted
from upperhand.formats.reading.decoding import parse_json
from upperhand.formats.reading.tables import undefused
from upperhand.formats.rosters import cells
from upperhand.formats.rosters.d20 import older
from upperhand.formats.rosters.d20.creatures import (
    SCORES,
    Creature,
    challenge_in,
    hit_dice_in,
    saves_in,
    size_and_type,
    with_spell,
)
from upperhand.formats.rosters.d20.entries import in_full, run_in_entries
from upperhand.formats.rosters.d20.markup import plain
from upperhand.formats.rosters.d20.pages import MAY_HOLD_BLOCKS
from upperhand.formats.rosters.headings import D20_LATER_PROSE, D20_PROSE, D20_TAKING_PART, LATER_ATTACKS
from upperhand.formats.rosters.rows import CellReader, tentative_readers
from upperhand.formats.stat_blocks.block import Block, Entry
from upperhand.rules.d20.sheets.notation import spelled, terms_of, text_of
from upperhand.rules.notices.attack_names import sounds_ranged, without_count
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.errors import Invalid

ONE_OF_MANY = (
    "These name several attacks and no multiattack, so they make only one of them in a round; "
    "for more, write 'bite + 2 claws' in a column 'multiattack'"
)

_SUFFIXES = ("", *(f" {number}" for number in LATER_ATTACKS))
_LEADING = re.compile(r"(-?\d{1,6})(?:[.,]0)?(?:$|[(,;/*]| (?![-+] ?\d))")
_OF_MOST = re.compile(r"(\d{1,6}) ?/ ?(\d{1,6})")
_LISTED_VALUE = re.compile(r"\[\{[^{}]{0,200}?['\"]value['\"]: ?(\d{1,3})")
_LISTED_NAME = re.compile(r"(?:['\"]?\}, ?|\[)\{['\"]name['\"]: ?['\"]|['\"]?\}\]$")
_LISTED_TEXT = re.compile(r"['\"], ?['\"]desc['\"]: ?['\"]")
_ASCENDING = re.compile(r"-?\d{1,2} ?\[(\d{1,2})\]")
_HIT_DICE = re.compile(rf"\(?({DICE})\)?(?: ?\((\d{{1,6}})(?: hp)?\))?", re.IGNORECASE)
_NUMBERS = {
    word: count
    for count, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight"], 1)
}
_A_ROUND = re.compile(
    rf"[x\u00d7]? ?({'|'.join(_NUMBERS)}|twice|\d{{1,6}})(?:[.,]0)? ?(?:[x\u00d7]|times|attacks?)?"
    r"(?: ?(?:/|per |an? )(?:round|turn|rnd|rd))?(?: ?\([^()]*\))?",
    re.IGNORECASE,
)
_SECTIONS = ("traits", "bonus actions", "reactions", "legendary actions")
_DEFENCES = ("resistances", "immunities", "vulnerabilities", "condition immunities")


class Habits(NamedTuple):
    """What only a whole table tells about how its cells are meant."""

    gives_modifiers: bool
    descends: bool
    counts_under_atk: bool


def habits_of(readers: list[CellReader], to_hit_heading: str) -> Habits:
    def column(meaning: str) -> list[str]:
        return [_tidy(each.cells[meaning]) for each in readers if meaning in each.cells]

    classes = [number for cell in column("armor class") if (number := number_in(cell)) is not None]
    is_older = bool(column("THAC0")) or any(map(older.bare_hit_dice, column("hit dice")))
    return Habits(
        # A spreadsheet drops the plus, so one sign tells for the table.
        gives_modifiers=any(re.match(r"[+-]\d", cell) for score in SCORES for cell in column(score)),
        descends=bool(classes)
        and (min(classes) < 0 or (is_older and max(classes) <= 10 and min(classes) < 10)),
        counts_under_atk=is_older and to_hit_heading == "atk" and all(map(str.isdecimal, column("to hit"))),
    )


def creature_in(row: CellReader, habits: Habits) -> Creature:
    if habits.counts_under_atk and "to hit" in row.cells:
        row.cells.setdefault("attacks", row.cells.pop("to hit"))
    creature = Creature(Block(name=""), given=_given(row))
    fields = _numbers(row, habits, creature.notes)
    groups = [
        _blows_in_columns(row, suffix)
        for suffix in _SUFFIXES
        if suffix == "" or f"damage{suffix}" in row.cells
    ]
    if sum(map(len, groups)) > 1 and not any(blow.times for group in groups for blow in group):
        creature.notes.append(ONE_OF_MANY)
    groups.sort(key=lambda group: not any(blow.times for blow in group))
    actions: list[Entry] = []
    prose = (*D20_PROSE, *D20_LATER_PROSE, "multiattack", *(() if "damage" in row.cells else ("attack",)))
    for meaning in (each for each in prose if each in row.cells):
        text = _prose(row.cells[meaning])
        blows = (
            []
            if re.search(r"to hit|Attack Roll|\bDC \d", text)
            else older.blows_in(text, together=meaning != "attacks", ranged=meaning == "ranged")
        )
        groups.insert(0 if meaning == "full attack" else len(groups), blows)
        actions += [] if blows else _actions(meaning, text, creature)
    if "multiattack" in creature.given or any(each.name == "Multiattack" for each in actions):
        creature.notes = [note for note in creature.notes if note != ONE_OF_MANY]
    for meaning in (each for each in _SECTIONS if each in row.cells):
        rest, entries = run_in_entries(_prose(row.cells[meaning]))
        named = (
            () if meaning == "legendary actions" else filter(None, map(str.strip, re.split("[,;\n]", rest)))
        )
        fields[meaning.replace(" ", "_")] = (*(Entry(name, "") for name in named), *entries)
    creature.block = Block(name=row.name() or "", actions=tuple(actions), **fields)
    thac0, bare = (
        row.read("THAC0", _armor_class_in),
        older.bare_hit_dice(_tidy(row.cells.get("hit dice", ""))),
    )
    if thac0 is not None:
        return older.with_blows(creature, older.first_routine(groups), older.BOTH_WAYS - thac0)
    return older.with_blows(
        creature, older.first_routine(groups), bare[0] if bare else None, older.BONUS_BY_DICE
    )


def _given(row: CellReader) -> dict[str, object]:
    """The columns that a stat block has no place for."""
    readers = tentative_readers(rules_of("d20").usual_world)
    given = {
        each: msgspec.to_builtins(row.read(each, readers[each]))
        for each in D20_TAKING_PART
        if each in row.cells
    }
    if plan := given.pop("plan", None):
        given["tactics"] = (given.get("tactics") or {}) | {"plan": plan}
    if "level" in row.cells and "class" in row.cells:
        given |= {"class": row.read("class", cells.name_in), "level": row.read("level", cells.points_in)}
    elif both := re.fullmatch(r"(\D+) (\d{1,2})", _tidy(row.cells.get("class", ""))):
        given |= {"class": both[1], "level": int(both[2])}
    if "spells" in row.cells and "class" in given:
        given["spells"] = [each.strip() for each in re.split("[,;\n]", row.cells["spells"]) if each.strip()]
    return given | (row.read("extras", _extras_in) or {})


def _extras_in(cell: str) -> dict[str, object]:
    if not isinstance(extras := parse_json(cell.encode()), dict):
        raise Invalid('write the fields as a JSON object, such as {"hero": true}')
    return extras


def _numbers(row: CellReader, habits: Habits, notes: list[str]) -> dict[str, Any]:
    def text(meaning: str) -> str:
        return undefused(plain(_tidy(row.cells.get(meaning, ""))))

    scores = {}
    for score in SCORES:
        is_score = score in row.cells and not cells.is_blank(row.cells[score], is_attribute=False)
        if is_score and not habits.gives_modifiers:
            scores[score] = row.read(score, cells.score_in) or 0
        elif (modifier := row.read(score if is_score else f"{score} modifier", cells.bonus_in)) is not None:
            scores[score] = max(10 + 2 * modifier, 1)
    now, most = row.read("hit points", _hit_points_in) or (None, None)
    if now is None and (bare := older.bare_hit_dice(text("hit dice"))):
        now = bare[1]
        notes.append(older.BARE_HIT_DICE)
    elif now is None:
        now, most = row.read("hit dice", _hit_points_in) or (None, None)
    armor_class = row.read("armor class", _armor_class_in)
    if habits.descends and armor_class is not None and "[" not in text("armor class"):
        armor_class = older.BOTH_WAYS - armor_class
        notes.append(older.DESCENDING)
    size, kind = size_and_type(text("type"))
    return {
        "size": text("size") or size,
        "type": kind,
        "challenge": challenge_in(text("challenge")),
        "ac": armor_class,
        "hp": now,
        "max_hp": most,
        "hit_dice": hit_dice_in(f"{text('hit points')}; {text('hit dice')}", most or now),
        "scores": scores,
        "saves": saves_in(text("saves")),
        "initiative": row.read("initiative", cells.bonus_in),
        **{each.replace(" ", "_"): text(each) for each in _DEFENCES},
    }


def _actions(meaning: str, text: str, creature: Creature) -> list[Entry]:
    """A cell may hold entries, how many attacks there are in a round, or a routine."""
    if count := _A_ROUND.fullmatch(text):
        number = int(count[1]) if count[1].isdecimal() else _NUMBERS.get(count[1].lower(), 2)
        creature.given |= {"multiattack": number} if number > 1 else {}
        return []
    rest, entries = run_in_entries(text)
    if rest and meaning in ("multiattack", "attacks") and rest.casefold() not in ("no", "false"):
        entries = (in_full("Multiattack", rest), *entries)
    elif rest and meaning != "multiattack" and not MAY_HOLD_BLOCKS.search(rest):
        creature.unplayed.append(rest[:200])
    return list(entries)


def _blows_in_columns(row: CellReader, suffix: str) -> list[older.Blow]:
    attack, to_hit, damage = (f"{part}{suffix}" for part in ("attack", "to hit", "damage"))
    if damage not in row.cells:
        return []
    # Under `attack` some tables have its name, and some its bonus.
    has_bonus = number_in(row.cells.get(attack)) is not None
    bonus = row.read(attack if has_bonus and to_hit not in row.cells else to_hit, _bonus_in)
    name = None if has_bonus else row.read(attack, cells.name_in)
    added = row.read(f"damage bonus{suffix}", cells.bonus_in) or 0
    kind = _tidy(row.cells.get(f"damage type{suffix}", "")).lower()
    thrown = row.read(damage, lambda cell: _damage_in(cell, added, kind))
    name, times = without_count(name or "Attack")
    name = (name[0].upper() + name[1:] if times > 1 else name)[:90]
    return [older.Blow(name, bonus, thrown, sounds_ranged(name), times * (times > 1))] if thrown else []


def _tidy(cell: str) -> str:
    return cells.tidy(cell).translate(MINUS_SIGNS)


def _prose(cell: str) -> str:
    """A table that was made from JSON has a list of names and descriptions in a cell."""
    return plain(_LISTED_TEXT.sub(". ", _LISTED_NAME.sub("\n", cell)))


def _bonus_in(cell: str) -> int:
    return cells.bonus_in(cells.tidy(cell).casefold().removesuffix(" to hit"))


def _damage_in(cell: str, added: int, kind: str) -> str:
    bare = range_as_dice(without_words(cells.tidy(cell)).removesuffix(".0"))
    if mean_and_variance(bare) is None:
        raise Invalid(f"{quoted(cells.tidy(cell))} is not damage; write it like 1d6+2 piercing or 5")
    # Some tables print the bonus in both columns.
    more = f"{added:+}" if added and not bare.replace(" ", "").endswith(f"{added:+}") else ""
    try:
        first, *others = terms_of(_tidy(cell) if " " in cell.strip() else bare)
    except Invalid:
        first, *others = terms_of(bare)  # The words are no kinds of damage.
    text = text_of((first._replace(flat=first.flat + int(more or 0)), *others))
    text = str(spelled(text, "damage", kind or None))
    return text.replace(" + ", " damage plus ")


def _hit_points_in(cell: str) -> tuple[int, int | None]:
    """`19`, `19 (3d8+6)`, the mean of `3d8+6`, or `7/19` for someone who is hurt."""
    text = _tidy(cell)
    if both := _OF_MOST.fullmatch(text):
        now, most = sorted(map(int, both.groups()))
        return now, most if most > now else None
    if (dice := _HIT_DICE.match(text)) and (moments := mean_and_variance(dice[1])):
        return int(dice[2]) if dice[2] else max(int(moments[0]), 1), None
    return _leading(text, "hit points; write them like 19 or 19 (3d8+6)"), None


def _armor_class_in(cell: str) -> int:
    """`15`, `15 (hide armor)`, the ascending one of `4 [15]`, or the first of `[{'value': 15}]`."""
    text = _tidy(cell)
    both = _ASCENDING.fullmatch(text) or _LISTED_VALUE.match(text)
    return (
        int(both[1])
        if both
        else with_spell(_leading(text, "an armor class; write it like 15 or 15 (hide armor)"), text)
    )


def _leading(text: str, wanted: str) -> int:
    if (number := number_in(text)) is not None and number == int(number) and not re.search(r"[.,]000", text):
        return int(number)
    found = _LEADING.match(text)
    if found is None or re.match(r"\d+,\d{3}", text):
        raise Invalid(f"{quoted(text)} is not {wanted}")
    return int(found[1])
