"""One row of a d20 bestiary."""

import re

from msgspec.structs import replace

from upperhand.formats.dice.printed import DICE, MINUS_SIGNS, mean_and_variance, range_as_dice, without_words
from upperhand.formats.reading.coercion import number_in, quoted
from upperhand.formats.rosters import cells
from upperhand.formats.rosters.d20 import prose
from upperhand.formats.rosters.d20.monsters import BARE_HIT_DICE, ONE_OF_MANY, Blow, Monster, modifier_of
from upperhand.formats.rosters.headings import ABILITIES, D20_LATER_PROSE, D20_PROSE, LATER_ATTACKS
from upperhand.formats.rosters.rows import CellReader
from upperhand.rules.arithmetic import attribute_modifier
from upperhand.rules.notices.attack_names import sounds_ranged, without_count
from upperhand.schemas.errors import Invalid

_SUFFIXES = ("", *(f" {number}" for number in LATER_ATTACKS))
_LEADING = re.compile(r"(\d{1,6})(?:[.,]0)?(?:$|[(,;/*]| (?![-+] ?\d))")
_OF_MOST = re.compile(r"(\d{1,6}) ?/ ?(\d{1,6})")
_BARE_DICE = re.compile(r"(\d{1,3})(?:\.0)?(?: ?([+-] ?\d{1,3}))?\**")
_LISTED_VALUE = re.compile(r"\[\{[^{}]{0,200}?['\"]value['\"]: ?(\d{1,3})")
_ASCENDING = re.compile(r"-?\d{1,2} ?\[(\d{1,2})\]")
_JOINED = re.compile(r"\w ?(?:[/&,]| and |\+) ?[^\W\d]", re.IGNORECASE)
_HIT_DICE = re.compile(rf"({DICE})(?: ?\((\d{{1,6}})(?: hp)?\))?", re.IGNORECASE)


def gives_modifiers(readers: list[CellReader]) -> bool:
    """Some games print +3 for a score. A spreadsheet drops the plus, so one sign tells for the table."""
    abilities = (reader.cells.get(ability, "") for reader in readers for ability in ABILITIES)
    return any(cell.strip().translate(MINUS_SIGNS).startswith(("+", "-")) for cell in abilities)


def monster_in(row: CellReader, *, as_modifiers: bool) -> Monster:
    name, modifiers = row.name(), {}
    for ability in ABILITIES:
        if ability in row.cells and not cells.is_blank(row.cells[ability], is_attribute=False):
            found = row.read(ability, cells.bonus_in if as_modifiers else _modifier_in)
        elif ABILITIES[ability] in row.cells:
            found = row.read(ABILITIES[ability], lambda cell: attribute_modifier(cells.score_in(cell)))
        else:
            found = row.read(f"{ability} modifier", cells.bonus_in)
        if found is not None:
            modifiers[ability] = found
    worded = (*D20_PROSE, *D20_LATER_PROSE, "multiattack")
    texts = {each: prose.plain(row.cells[each]) for each in worded if each in row.cells}
    whole = "\n".join(texts.values())
    notes, multiattack = prose.notes_on(whole), _multiattack(texts, whole)
    if "hit points" in row.cells:
        hit_points = row.read("hit points", _hit_points_in)
    else:
        hit_points = row.read("hit dice", _hit_dice_in)
        notes += [BARE_HIT_DICE] if _BARE_DICE.fullmatch(cells.tidy(row.cells.get("hit dice", ""))) else []
    blows = prose.with_routine(_blows(row, texts), multiattack, notes)
    in_columns = sum(f"damage{suffix}" in row.cells for suffix in _SUFFIXES)
    is_joined = in_columns and any(_JOINED.search(blow.name) for blow in blows)
    if not multiattack and "full attack" not in texts and (in_columns > 1 or is_joined):
        notes.append(ONE_OF_MANY)
    return Monster(
        name=name or "",
        modifiers=modifiers,
        hit_points=hit_points,
        armor_class=row.read("armor class", _armor_class_in),
        blows=blows,
        notes=notes,
    )


def _multiattack(texts: dict[str, str], whole: str) -> str | None:
    """A number under `attacks` is how many there are in a round. Any other count is read as a routine."""
    counts = {meaning: prose.attacks_a_round(text) for meaning, text in texts.items()}
    if several := next((count for count in counts.values() if count and count > 1), None):
        return str(several)
    worded = {meaning: text for meaning, text in texts.items() if counts[meaning] is None}
    told, attacks = worded.get("multiattack", ""), worded.get("attacks", "")
    if told and told.casefold() not in ("no", "false"):
        return told
    is_routine = prose.counts_several(attacks) and not prose.blows_in(attacks)
    return prose.multiattack_in(whole) or (attacks if is_routine else None)


def _blows(row: CellReader, texts: dict[str, str]) -> list[Blow]:
    if blows := prose.blows_in(texts.get("full attack", ""), together=True):
        return blows
    groups = [_blows_in_columns(row, suffix) for suffix in _SUFFIXES]
    groups.sort(key=lambda group: not any(blow.times > 1 for blow in group))
    for meaning, text in texts.items():
        found = prose.blows_in(text, together=meaning in ("melee", "ranged"))
        groups.append([replace(blow, ranged=True) for blow in found] if meaning == "ranged" else found)
    # Each column is another choice, not more attacks in the round.
    first, *others = [group for group in groups if group] or [[]]
    return first + [replace(blow, times=0) for group in others for blow in group]


def _blows_in_columns(row: CellReader, suffix: str) -> list[Blow]:
    attack, to_hit, damage = (f"{part}{suffix}" for part in ("attack", "to hit", "damage"))
    if damage not in row.cells:
        return prose.blows_in(prose.plain(row.cells[attack])) if attack in row.cells else []
    # Under `attack` some tables have its name, and some its bonus.
    has_bonus = number_in(row.cells.get(attack)) is not None
    bonus = row.read(attack if has_bonus and to_hit not in row.cells else to_hit, _bonus_in)
    name = None if has_bonus else row.read(attack, cells.name_in)
    thrown = row.read(damage, _damage_in)
    if thrown and (added := row.read(f"damage bonus{suffix}", cells.bonus_in)):
        # Some tables print the bonus in both columns.
        thrown += "" if thrown.replace(" ", "").endswith(f"{added:+}") else f"{added:+}"
    name, times = without_count(name or "Attack")
    name = (name[0].upper() + name[1:] if times > 1 else name)[:90]
    return [Blow(name, bonus, thrown, sounds_ranged(name), times * (times > 1))] if thrown else []


def _modifier_in(cell: str) -> int:
    return modifier_of(cells.score_in(cell))


def _bonus_in(cell: str) -> int:
    return cells.bonus_in(cells.tidy(cell).casefold().removesuffix(" to hit"))


def _damage_in(cell: str) -> str:
    text = range_as_dice(without_words(cells.tidy(cell)).removesuffix(".0"))
    if mean_and_variance(text) is None:
        raise Invalid(f"{quoted(cells.tidy(cell))} is not damage; write it like 1d6+2 or 5")
    return text


def _hit_dice_in(cell: str) -> int:
    """`4d8+1`, or `4+1` as older games print it."""
    bare = _BARE_DICE.fullmatch(cells.tidy(cell))
    return _hit_points_in(f"{bare[1]}d8{bare[2] or ''}" if bare else cells.tidy(cell).lstrip("("))


def _hit_points_in(cell: str) -> int:
    """`19`, `19 (3d8+6)`, the mean of `3d8+6`, or the most of `7/19`."""
    text = cells.tidy(cell).translate(MINUS_SIGNS)
    if both := _OF_MOST.fullmatch(text):
        return max(map(int, both.groups()))
    if (dice := _HIT_DICE.match(text)) and (moments := mean_and_variance(dice[1])):
        return int(dice[2]) if dice[2] else max(int(moments[0]), 1)
    return _leading(text, "hit points; write them like 19 or 19 (3d8+6)")


def _armor_class_in(cell: str) -> int:
    """`15`, `15 (hide armor)`, the ascending one of `4 [15]`, or the first of `[{'value': 15}]`."""
    text = cells.tidy(cell).translate(MINUS_SIGNS)
    both = _ASCENDING.fullmatch(text) or _LISTED_VALUE.match(text)
    return int(both[1]) if both else _leading(text, "an armor class; write it like 15 or 15 (hide armor)")


def _leading(text: str, wanted: str) -> int:
    found = _LEADING.match(text)
    if found is None or re.match(r"\d+,\d{3}", text):
        raise Invalid(f"{quoted(text)} is not {wanted}")
    return int(found[1])
