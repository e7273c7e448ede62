"""A monster as a record: 5e-bits, Open5e, Improved Initiative, 5etools, Fantasy Statblocks or Fight Club.

They hold the same parts under different keys, so each part is looked for under all its names.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from upperhand.formats.rosters.d20.creatures import (
    LONG_SCORES,
    SCORES,
    SIZES,
    Creature,
    challenge_in,
    hit_dice_in,
    saves_in,
    size_and_type,
    spell_line,
    with_spell,
)
from upperhand.formats.rosters.d20.entries import in_full, run_in_entries
from upperhand.formats.rosters.d20.markup import plain
from upperhand.formats.rosters.d20.values import at, list_at, number_at, text_at
from upperhand.formats.stat_blocks.block import Block, Entry
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid

Record = dict[str, Any]

_SECTIONS = {
    "traits": ("specialabilities", "traits", "trait"),
    "actions": ("actions", "action"),
    "bonus_actions": ("bonusactions", "bonus"),
    "reactions": ("reactions", "reaction"),
    "legendary_actions": ("legendaryactions", "legendary"),
}
_NOT_PLAYED = {"lairactions": "Lair Actions", "mythicactions": "Mythic Actions", "mythic": "Mythic Actions"}
_SECTION_NAMED = {
    "bonus": "bonus_actions",
    "reaction": "reactions",
    "legendary": "legendary_actions",
    "action": "actions",
    "lair": "lair",
}
_LEADING = re.compile(r"\s*(-?\d{1,6})(?!\d|d\d)")


def is_monster(record: object) -> bool:
    keys = _keyed(record)
    return "name" in keys and not keys.keys().isdisjoint(("ac", "armorclass", "hp", "hitpoints", "copy"))


def name_of(record: object) -> str:
    return plain(text_at(_keyed(record), "name"))


def creature_in(written: object) -> Creature:
    record = _keyed(written)
    if "copy" in record:
        raise Invalid("it is a copy of another monster, with changes; export it with its own statistics")
    if not is_monster(record):
        raise Invalid("it has no armor class and no hit points")
    points = _first(record, "hitpoints", "hp")
    hit_points = _number(points)
    dice = _words(_first(record, "hitpointsroll", "hitdice")) or _words(
        _first(_keyed(points), "formula", "notes") or points
    )
    size, kind = size_and_type(_words(record.get("type")) or _words(record.get("meta")))
    letter = _words(record.get("size"))[:1].upper()
    challenge = _first(record, "challengerating", "challengeratingtext", "challenge", "cr")
    sections = _sections(record)
    intro = _words(_first(record, "legendarydesc", "legendarydescription", "legendaryheader"))
    intro += " ".join(each.text for each in sections["legendary_actions"] if _is_intro(each))
    sections["legendary_actions"] = [each for each in sections["legendary_actions"] if not _is_intro(each)]
    uses = re.search(r"(?:take|Uses:) (\d)\b", intro)
    defences = _keyed(record.get("resistancesandimmunities")) | record
    block = Block(
        name=name_of(record),
        size=next((each for each in SIZES if each[0] == letter), size),
        type=kind,
        ac=_armor_class(
            _first(record, "armorclass", "ac"), _words(_first(record, "armordesc", "armordetail"))
        ),
        hp=hit_points,
        hit_dice=hit_dice_in(dice, hit_points),
        scores=_scores(record),
        saves=_saves(record),
        initiative=_initiative(record),
        resistances=_listed(_first(defences, "damageresistancesdisplay", "damageresistances", "resist")),
        immunities=_listed(_first(defences, "damageimmunitiesdisplay", "damageimmunities", "immune")),
        vulnerabilities=_listed(_first(defences, "damagevulnerabilities", "vulnerable")),
        condition_immunities=_listed(_first(defences, "conditionimmunities", "conditionimmune")).replace(
            ";", ","
        ),
        challenge=challenge_in(_words(challenge)),
        traits=tuple(sections["traits"]),
        actions=tuple(sections["actions"]),
        bonus_actions=tuple(sections["bonus_actions"]),
        reactions=tuple(sections["reactions"]),
        legendary_actions=tuple(sections["legendary_actions"]),
        legendary_uses=int(uses[1]) if uses else number_at(record, "legendaryactions"),
    )
    unplayed = [title for key, title in _NOT_PLAYED.items() if record.get(key)]
    return Creature(block, unplayed=unplayed + ["Lair Actions"] * bool(sections["lair"]))


def _keyed(record: object) -> Record:
    if not isinstance(record, dict):
        return {}
    return dict(zip(_folded(tuple(record)), record.values(), strict=True))


@lru_cache(maxsize=256)
def _folded(keys: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(key.lower().replace("_", "").replace(" ", "") for key in keys)


def _first(record: Record, *keys: str) -> Any:
    return next((record[key] for key in keys if record.get(key) not in (None, "", [])), None)


def _words(value: object, depth: int = 0) -> str:
    """What a value says, be it text, a list, or an object with a name."""
    if depth > limits.NESTING_DEPTH:
        return ""
    if isinstance(value, dict):
        return _words(_first(_keyed(value), "name", "type", "cr", "special", "choose"), depth + 1)
    if isinstance(value, list):
        return ", ".join(_words(each, depth + 1) for each in value)
    return "" if value is None else plain(str(value))


def _number(value: object) -> int | None:
    if isinstance(value, dict):
        value = _first(_keyed(value), "value", "ac", "average", "special")
    found = _LEADING.match(str(value)) if isinstance(value, str | int | float) else None
    return int(found[1]) if found else None


def _armor_class(value: object, remark: str) -> int | None:
    """Of several, the best that needs no condition."""
    if not isinstance(value, list):
        found = _number(value)
        return found and with_spell(found, f"{_words(value)} {text_at(value, 'Notes')} {remark}")
    usual = [
        each for each in value if re.search("^$|mage armor|barkskin", _words(at(each, "condition")))
    ] or value[:1]
    return max((found for each in usual if (found := _number(each)) is not None), default=None)


def _scores(record: Record) -> dict[str, int]:
    held = _keyed(_first(record, "abilities", "abilityscores", "stats", "scores")) | record
    listed = record["stats"] if isinstance(record.get("stats"), list) else []
    found = [
        _first(held, short.lower(), long.lower()) for short, long in zip(SCORES, LONG_SCORES, strict=True)
    ]
    numbers = zip(SCORES, map(_number, listed or found), strict=False)
    return {score: number for score, number in numbers if number is not None}


def _saves(record: Record) -> dict[str, int]:
    written = _first(record, "saves", "save", "savingthrows", "proficiencies")
    parts = [
        f"{long} {record[key]}"
        for long in LONG_SCORES
        if record.get(key := f"{long.lower()}save") is not None
    ]
    for each in written if isinstance(written, list) else [written]:
        keys = _keyed(each)
        if name := text_at(keys, "proficiency.name") or text_at(keys, "name"):
            parts += (
                []
                if name.startswith("Skill")
                else [f"{name} {_words(_first(keys, 'value', 'modifier', 'desc'))}"]
            )
        else:
            parts += [f"{key} {_words(value)}" for key, value in keys.items()] or [_words(each)]
    return saves_in(", ".join(parts))


def _initiative(record: Record) -> int | None:
    """Improved Initiative gives what is added to DEX, and 5etools how many times proficiency is."""
    added = number_at(record, "initiativemodifier") or 0
    if times := number_at(record, "initiative.proficiency"):
        added = times * ((max(_number(_words(record.get("cr"))) or 1, 1) + 7) // 4)
    if added:
        return added + (_scores(record).get("DEX", 10) - 10) // 2
    return _number(_first(record, "initiativebonus", "initiative", "init"))


def _listed(value: object) -> str:
    """Defences as they are printed. Improved Initiative cuts one phrase into a list at its commas."""
    if not isinstance(value, list):
        return _words(value)
    text = ""
    for each in value:
        inner = _first(_keyed(each), "resist", "immune", "vulnerable", "conditionimmune")
        part = f"{_words(inner)} {text_at(each, 'note')}" if inner else _words(each)
        runs_on = text.endswith(("bludgeoning", "piercing")) and re.match("piercing|and |slashing", part)
        text += (", " if runs_on else "; ") * bool(text) + part
    return text


def _sections(record: Record) -> dict[str, list[Entry]]:
    sections: dict[str, list[Entry]] = {title: [] for title in (*_SECTIONS, "lair")}
    for title, keys in _SECTIONS.items():
        written: Any = next((record[key] for key in keys if isinstance(record.get(key), list | str)), [])
        if isinstance(written, str):
            intro, entries = run_in_entries(plain(written))
            sections[title] += [Entry("Legendary Actions", intro)] * (title == "legendary_actions") + [
                *entries
            ]
        for each in map(_keyed, written if isinstance(written, list) else ()):
            entry = _entry(each)
            told = text_at(each, "actiontype").lower().partition("_")[0]
            told = "bonus" if "(bonus action)" in entry.name.lower() else told
            if entry.name not in ("Source", "Description", "Proficiency Bonus"):
                sections[_SECTION_NAMED.get(told, title)].append(entry)
    for each in map(_keyed, list_at(record, "spellcasting")):
        sections[_SECTION_NAMED.get(text_at(each, "displayas"), "traits")].append(_spellcasting(each))
    if isinstance(record.get("spells"), list):
        lines = (
            ", ".join(f"{key}: {_words(names)}" for key, names in each.items())
            if isinstance(each, dict)
            else _words(each)
            for each in record["spells"]
        )
        text = "\n".join(lines)
        sections["traits"] += [Entry("Innate Spellcasting" if "innate" in text else "Spellcasting", text)]
    return sections


def _is_intro(entry: Entry) -> bool:
    return not entry.name or entry.name.startswith("Legendary Action")


def _entry(record: Record) -> Entry:
    name = _words(record.get("name")).rstrip(".")
    text = "\n".join(_paragraphs(_first(record, "desc", "content", "entries", "text", "description"), 0))
    if not re.search(r"(?i)\((?:recharge|\d/)", name) and (usage := _usage(record)):
        name += f" ({usage})"
    if (cost := number_at(record, "legendaryactioncost") or 1) > 1 and "Costs" not in name:
        name += f" (Costs {cost} Actions)"
    return in_full(name, text)


def _usage(record: Record) -> str:
    usage = _first(record, "usage", "usagelimits", "recharge")
    spells = list_at(record, "spellcasting.spells")
    # 5e-bits keeps the uses of a lone spell with the spell, and not in the text.
    if len(spells) == 1 and number_at(spells[0], "usage.times"):
        usage = usage or at(spells[0], "usage")
    if isinstance(usage, str):
        face = re.fullmatch(r"D([2-6])", usage)
        usage = (
            {"type": "recharge", "param": face[1]}
            if face
            else {"type": usage}
            if usage in ("SHORT", "LONG")
            else usage
        )
    if not isinstance(usage, dict):
        return _words(usage).title()
    kind = text_at(usage, "type").lower()
    number = number_at(usage, "times") or number_at(usage, "min_value") or number_at(usage, "param")
    if "day" in kind:
        return f"{number}/Day"
    if number:
        return f"Recharge {number}-6".replace("6-6", "6")
    return (
        "Recharges after a Long Rest"
        if kind == "long"
        else "Recharges after a Short or Long Rest"
        if kind
        else ""
    )


def _paragraphs(value: object, depth: int) -> Iterator[str]:
    if depth > limits.NESTING_DEPTH:
        return
    if isinstance(value, list):
        for each in value:
            yield from _paragraphs(each, depth + 1)
    elif isinstance(value, dict):
        inner = "\n".join(_paragraphs(_first(value, "entries", "entry", "items", "rows"), depth + 1))
        yield f"{name.rstrip('.:')}. {inner}" if (name := _words(value.get("name"))) else inner
    elif text := _words(value):
        yield text


def _spellcasting(record: Record) -> Entry:
    """As 5etools has it."""
    lines = list(_paragraphs(record.get("headerentries"), 0))

    def names(spells: object) -> str:
        return ", ".join(_paragraphs(spells, 0))

    hidden = list_at(record, "hidden")
    if record.get("will") and "will" not in hidden:
        lines.append(f"At will: {names(record['will'])}")
    name = _words(record.get("name")) or "Spellcasting"
    for key, period in (("daily", "day"), ("rest", "rest")):
        for count, spells in _keyed(None if key in hidden else record.get(key)).items():
            lines.append(f"{count.rstrip('e')}/{period}{' each' * count.endswith('e')}: {names(spells)}")
    for level, spells in _keyed(record.get("spells")).items():
        lines.append(
            spell_line(_number(level) or 0, number_at(spells, "slots"), [names(at(spells, "spells"))])
        )
    return Entry(name, "\n".join((*lines, *_paragraphs(record.get("footerentries"), 0))))
