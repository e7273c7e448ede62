"""An actor of Foundry's dnd5e system, as it is exported: with activities, or from before them.

An export holds what bonuses are worked out from, not the bonuses, so this works them out as the system does.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from upperhand.formats.dice.printed import mean_and_variance
from upperhand.formats.reading.coercion import number_in, quoted
from upperhand.formats.rosters.d20 import prose
from upperhand.formats.rosters.d20.monsters import (
    HAS_MORE,
    PRESENT_HIT_POINTS,
    Blow,
    Monster,
    modifier_of,
)
from upperhand.formats.rosters.headings import ABILITIES
from upperhand.rules.notices.d20 import UNARMORED
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid

# A base, and the abilities whose modifiers are added to it.
_ARMOR_SUMS = {
    "unarmored": (10, ("DEX",)),
    "mage": (13, ("DEX",)),
    "draconic": (13, ("DEX",)),
    "unarmoredMonk": (10, ("DEX", "WIS")),
    "unarmoredBarb": (10, ("DEX", "CON")),
    "unarmoredBard": (10, ("DEX", "CHA")),
}
_OLD_ATTACKS = ("mwak", "rwak", "msak", "rsak")
_REFERENCE = re.compile(r"@[\w.]+")
_FLAVOR = re.compile(r"\[[^\[\]]*\]|\s")


def monster_in(actor: object) -> Monster:
    return _Actor(actor).monster()


def _at(value: object, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: object, path: str) -> str:
    found = _at(value, path)
    return str(found) if isinstance(found, str | int) else ""


def _number(value: object, path: str) -> int | None:
    found = number_in(_at(value, path))
    return None if found is None else int(found)


def _list(value: object, path: str) -> list[Any]:
    found = _at(value, path)
    return list(found.values()) if isinstance(found, dict) else found if isinstance(found, list) else []


def _system(document: object) -> object:
    return _at(document, "system") or _at(document, "data")


class _Actor:
    def __init__(self, actor: object) -> None:
        self._actor, self._system = actor, _system(actor)
        if not isinstance(_at(self._system, "abilities"), dict):
            raise Invalid("this is not an actor of Foundry's dnd5e system; use an actor's Export Data")
        self._items = _list(actor, "items")
        scores = {each: _number(self._system, f"abilities.{each.lower()}.value") for each in ABILITIES}
        self._modifiers = {each: modifier_of(score) for each, score in scores.items() if score is not None}
        levels = sum(_number(_system(item), "levels") or 0 for item in self._of_type("class"))
        self._proficiency = (max(levels, _number(self._system, "details.cr") or 0, 1) + 7) // 4

    def monster(self) -> Monster:
        items = [item for item in self._items if _text(item, "type") != "spell"]
        # Weapons in hand first, then as the sheet lists them.
        items.sort(key=lambda item: (_at(_system(item), "equipped") is False, _number(item, "sort") or 0))
        blows = list(islice((blow for item in items for blow in self._blows(item)), prose.MOST_BLOWS))
        described = {_text(item, "name"): _text(_system(item), "description.value") for item in items}
        notes = [HAS_MORE] if len(items) < len(self._items) else prose.notes_on(" ".join(described.values()))
        multiattack = next((text for name, text in described.items() if name.startswith("Multiattack")), "")
        multiattack = " ".join(prose.plain(self._with_item_names(multiattack)).split())[: prose.DAMAGE_REACH]
        if any(name.startswith("Extra Attack") for name in described):
            multiattack = "two attacks"
        most = _number(self._system, "attributes.hp.max")
        notes += [] if most or not _number(self._system, "attributes.hp.value") else [PRESENT_HIT_POINTS]
        return Monster(
            name=_text(self._actor, "name"),
            modifiers=self._modifiers,
            hit_points=most or _number(self._system, "attributes.hp.value"),
            armor_class=self._armor_class(),
            blows=prose.with_routine(blows, multiattack, notes),
            notes=notes,
        )

    def _of_type(self, kind: str) -> list[object]:
        return [item for item in self._items if _text(item, "type") == kind]

    def _with_item_names(self, description: str) -> str:
        """A link to an item with no label, `[[/item .id]]`, shows the item's name."""
        by_id = {_text(item, "_id"): _text(item, "name") for item in self._items}
        link = r"\[\[/item \.?([^\[\]]{1,100})\]\](?!\{)"
        return re.sub(link, lambda found: by_id.get(found[1], found[1]), description)

    def _armor_class(self) -> int | None:
        """The system has one `calc` up to its version 5, and from 6 the best of `calcs` and `formulas`."""
        ac = _at(self._system, "attributes.ac")
        way, flat = _text(ac, "calc"), _number(ac, "flat")
        for fixed in (_number(ac, "value"), _number(ac, "override"), flat if way == "flat" else None):
            if fixed is not None:
                return fixed
        worn, shield = self._worn()
        ways = [way] if way else [str(each) for each in _list(ac, "calcs")]
        formulas = [_text(each, "formula") for each in _list(ac, "formulas")]
        formulas += [_text(ac, "formula")] if way == "custom" else []
        bases = [self._whole(formula, 0) for formula in formulas if formula]
        for each in ways or ([] if bases else ["default"]):
            if each in _ARMOR_SUMS:
                base, abilities = _ARMOR_SUMS[each]
                # A feature's way is for those in no armor.
                if way or worn is None:
                    bases.append(base + sum(self._modifiers.get(ability, 0) for ability in abilities))
            elif each in ("default", "armored"):
                bases.append(UNARMORED + self._modifiers.get("DEX", 0) if worn is None else worn)
            elif each == "natural" and flat is not None:
                bases.append(flat)
            elif each not in ("natural", "flat", "custom"):
                raise Invalid(
                    f"the armor class {quoted(each)} cannot be worked out; give the actor a flat one"
                )
        return max(bases) + shield if bases else None

    def _worn(self) -> tuple[int | None, int]:
        """The armor class in the armor that is worn, if any is, and what a shield adds."""
        worn, shield, dexterity = None, 0, self._modifiers.get("DEX", 0)
        for gear in (_system(item) for item in self._of_type("equipment")):
            kind = _text(gear, "type.value") or _text(gear, "armor.type")
            value = (_number(gear, "armor.value") or 0) + (_number(gear, "armor.magicalBonus") or 0)
            if _at(gear, "equipped") and kind == "shield":
                shield = value
            elif _at(gear, "equipped") and kind in ("light", "medium", "heavy", "natural"):
                most = _number(gear, "armor.dex")
                worn = value + (0 if kind == "heavy" else dexterity if most is None else min(dexterity, most))
        return worn, shield

    def _blows(self, item: object) -> Iterator[Blow]:
        system, name = _system(item), _text(item, "name").partition(" (")[0][: limits.NAME_CHARS // 2]
        magic = _number(system, "magicalBonus") or 0
        activity = next((each for each in _list(system, "activities") if _at(each, "type") == "attack"), None)
        if activity is not None:
            is_ranged = (
                _text(activity, "attack.type.value") == "ranged" or _text(system, "type.value")[-1:] == "R"
            )
            is_spell = _text(activity, "attack.type.classification") == "spell"
            kind = f"{'r' if is_ranged else 'm'}{'s' if is_spell else 'w'}ak"
            attack, ability = _at(activity, "attack"), _text(activity, "attack.ability")
            parts = [_formula(part) for part in _list(activity, "damage.parts")]
            if _at(activity, "damage.includeBase") is not False and (
                base := _formula(_at(system, "damage.base"))
            ):
                # A weapon adds its ability to dice, but not to a flat number.
                parts.insert(0, base if "@mod" in base or not re.search(r"d\d", base) else f"{base}+@mod")
        elif (kind := _text(system, "actionType")) in _OLD_ATTACKS:
            attack, ability = (
                _at(system, "attack") or {"bonus": _at(system, "attackBonus")},
                _text(system, "ability"),
            )
            parts = [
                str(part[0]) for part in _list(system, "damage.parts") if isinstance(part, list) and part
            ]
        else:
            return
        if not any(parts):
            yield Blow(name or "Attack", None, "")
            return
        modifier = self._modifier(ability, kind, system)
        bonus = self._whole(_text(attack, "bonus"), modifier)
        if not _at(attack, "flat"):
            is_proficient = _at(system, "proficient") not in (0, False)
            bonus += modifier + magic + is_proficient * self._proficiency
            bonus += self._whole(_text(self._system, f"bonuses.{kind}.attack"), modifier)
        parts += [str(magic or ""), _text(self._system, f"bonuses.{kind}.damage")]
        damage = self._filled("+".join(filter(None, parts)), modifier)
        blow = Blow(name or "Attack", bonus, damage, ranged=kind[0] == "r" or _has(system, "thr"))
        yield prose.limited(blow, _limit(system))

    def _modifier(self, ability: str, kind: str, item: object) -> int:
        if ability == "spellcasting" or (not ability and kind[1] == "s"):
            ability = _text(self._system, "attributes.spellcasting") or "int"
        if not ability and _has(item, "fin"):
            return max(self._modifiers.get("STR", 0), self._modifiers.get("DEX", 0))
        return self._modifiers.get(ability.upper() or ("DEX" if kind[0] == "r" else "STR"), 0)

    def _filled(self, formula: str, modifier: int) -> str:
        """A formula as a plain sum."""
        values = {f"@abilities.{each.lower()}.mod": value for each, value in self._modifiers.items()}
        values |= {"@mod": modifier, "@prof": self._proficiency, "@attributes.prof": self._proficiency}
        text = _REFERENCE.sub(
            lambda found: str(values.get(found[0], found[0])), formula[: limits.PROSE_CHARS]
        )
        text = _FLAVOR.sub("", text).replace("++", "+").replace("+-", "-").replace("--", "+")
        if mean_and_variance(text) is None:
            raise Invalid(
                f"the formula {quoted(formula)} cannot be worked out; write it with numbers and dice"
            )
        return text

    def _whole(self, formula: str, modifier: int) -> int:
        moments = mean_and_variance(self._filled(formula, modifier)) if formula.strip() else None
        return int(moments[0]) if moments else 0


def _formula(part: object) -> str:
    if _at(part, "custom.enabled"):
        return _text(part, "custom.formula")
    count, size = _number(part, "number"), _number(part, "denomination")
    return "+".join(filter(None, (f"{count}d{size}" if count and size else "", _text(part, "bonus"))))


def _has(item: object, mark: str) -> bool:
    return _at(item, f"properties.{mark}") is True or mark in _list(item, "properties")


def _limit(item: object) -> str:
    """An item's recharge or daily uses, as a stat block words them."""
    rolls = [
        _text(each, "formula") for each in _list(item, "uses.recovery") if _at(each, "period") == "recharge"
    ]
    if roll := next(iter(rolls), _text(item, "recharge.value")):
        return f"recharge {roll}"
    return f"{uses}/day" if (uses := _number(item, "uses.max")) else ""
