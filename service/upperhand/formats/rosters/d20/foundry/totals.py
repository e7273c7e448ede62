"""An actor's scores, proficiency, hit points and armor class, and the formulas that refer to them."""

import re
from collections.abc import Iterator
from typing import Any

from upperhand.formats.dice.printed import mean_and_variance
from upperhand.formats.reading.coercion import quoted
from upperhand.formats.rosters.d20.creatures import SCORES, modifier_of
from upperhand.formats.rosters.d20.values import at, is_off, is_on, list_at, number_at, text_at
from upperhand.rules import names
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid

MOST_ITEMS = 1_000
# A base, and the scores whose modifiers are added to it.
_ARMOR_SUMS = {
    "default": (10, ("DEX",)),
    "armored": (10, ("DEX",)),
    "unarmored": (10, ("DEX",)),
    "mage": (13, ("DEX",)),
    "draconic": (13, ("DEX",)),
    "unarmoredMonk": (10, ("DEX", "WIS")),
    "unarmoredBarb": (10, ("DEX", "CON")),
    "unarmoredBard": (10, ("DEX", "CHA")),
}
_REFERENCE = re.compile(r"@\w+(?:\.\w+(?:-[a-z]+)*)*")
# With what a fighting style does to single dice, which is named in `unplayed`.
_FLAVOR = re.compile(r"\[[^\[\]]*\]|\s|(?<=\d)(?:min|rr?[<=]{0,2})\d")
_WORKED = re.compile(
    r"(max|min|floor|ceil|)\((-?\d{1,4})(?:([,/])(\d{1,4}))?\)|(\d{1,4})\*(\d{1,4})(?![\dd])"
)


def system_of(document: object) -> object:
    return at(document, "system") or at(document, "data")


def identifier_of(document: object, path: str = "system.identifier", title: str = "name") -> str:
    return text_at(document, path) or "-".join(re.findall(r"\w+", names.fold(text_at(document, title))))


class Totals:
    def __init__(self, actor: object) -> None:
        self.name, self.system, self.items = text_at(actor, "name"), system_of(actor), list_at(actor, "items")
        if len(self.items) > MOST_ITEMS:
            raise Invalid(f"an actor has at most {MOST_ITEMS:,} items; remove some")
        self.is_hero = text_at(actor, "type") == "character"
        self._changes: dict[str, list[str]] = {}
        for change in self._lasting_changes(actor):
            self._changes.setdefault(text_at(change, "key").removeprefix("system."), []).append(
                text_at(change, "value")
            )
        scores = {each: number_at(self.system, f"abilities.{each.lower()}.value") for each in SCORES}
        self.scores = {each: score for each, score in scores.items() if score is not None}
        self.classes = sorted(self.of_type("class"), key=lambda item: -self.levels_in(item))
        self.level = sum(map(self.levels_in, self.classes))
        self.proficiency = (max(self.level, number_at(self.system, "details.cr") or 0, 1) + 7) // 4
        casting = (text_at(system_of(item), "spellcasting.ability") for item in self.classes)
        self.casts_with = (
            next(filter(None, casting), "") or text_at(self.system, "attributes.spellcasting") or "int"
        ).upper()
        self.spell_dc = 8 + self.proficiency + self.modifier(self.casts_with)
        self._values = self._references()

    def of_type(self, kind: str) -> list[object]:
        return [item for item in self.items if text_at(item, "type") == kind]

    @staticmethod
    def levels_in(item: object) -> int:
        return number_at(system_of(item), "levels") or 0

    def modifier(self, score: str) -> int:
        return modifier_of(self.scores.get(score.upper(), 10))

    def bonus(self, path: str, modifier: int = 0) -> str:
        """A formula on the actor, with what its effects add."""
        parts = (text_at(self.system, path), *self._changes.get(path, ()))
        return self.filled("+".join(filter(str.strip, parts)) or "0", modifier)

    def filled(self, formula: str, modifier: int = 0) -> str:
        """A formula as a plain sum."""
        values = self._values | {"@mod": modifier}
        text = _REFERENCE.sub(
            lambda found: str(values.get(found[0], found[0])), formula[: limits.PROSE_CHARS]
        )
        text = _FLAVOR.sub("", text)
        for _ in range(3):
            text = _WORKED.sub(_worked, text)
        text = re.sub(r"[()]", "", text) if not re.search(r"[-*/a-z]\(|\)[*/d]", text) else text
        text = text.replace("++", "+").replace("+-", "-").replace("--", "+")
        if mean_and_variance(text) is None:
            raise Invalid(
                f"the formula {quoted(formula)} cannot be worked out; write it with numbers and dice"
            )
        return re.sub(r"[+-]0(?![\dd])", "", text)

    def whole(self, formula: str, modifier: int = 0) -> int:
        moments = mean_and_variance(self.filled(formula, modifier)) if formula.strip() else None
        return int(moments[0]) if moments else 0

    def saves(self) -> dict[str, int]:
        everywhere = self.whole(self.bonus("bonuses.abilities.save"))
        added = {
            score: self.proficiency * is_on(self.system, f"abilities.{score.lower()}.proficient")
            + self.whole(self.bonus(f"abilities.{score.lower()}.bonuses.save"))
            + everywhere
            for score in self.scores
        }
        return {score: self.modifier(score) + bonus for score, bonus in added.items() if bonus}

    def most_hit_points(self) -> int | None:
        """A hero's follow from the die, or the roll, that each level took."""
        if most := number_at(self.system, "attributes.hp.max"):
            return most
        gains = []
        for item in self.classes:
            die = text_at(system_of(item), "hd.denomination") or text_at(system_of(item), "hitDice")
            faces = int(die[1:]) if re.fullmatch(r"d\d{1,2}", die) else 8
            for taken in (each for step in self._steps(item, "HitPoints") for each in list_at(step, "value")):
                rolled = {"max": faces, "avg": faces // 2 + 1}.get(str(taken)) or self.whole(str(taken))
                gains.append(max(rolled + self.modifier("CON"), 1))
        each_level, overall = (
            self.whole(self.bonus(f"attributes.hp.bonuses.{each}")) for each in ("level", "overall")
        )
        return sum(gains) + each_level * self.level + overall if gains else None

    def armor_class(self) -> int | None:
        """The system has one `calc` up to its version 5, and from 6 the best of `calcs` and `formulas`."""
        ac = at(self.system, "attributes.ac")
        way, flat = text_at(ac, "calc"), number_at(ac, "flat")
        for fixed in (number_at(ac, "value"), number_at(ac, "override"), flat if way == "flat" else None):
            if fixed is not None:
                return fixed
        worn, shield = self._worn()
        ways = [way] if way else [str(each) for each in list_at(ac, "calcs")]
        formulas = [text_at(each, "formula") for each in list_at(ac, "formulas")]
        formulas += [text_at(ac, "formula")] if way == "custom" else []
        bases = [self.whole(formula) for formula in formulas if formula]
        for each in (*(ways or ([] if bases else ["default"])), *self._changes.get("attributes.ac.calc", ())):
            name, _, more = each.partition(" ")
            if name in _ARMOR_SUMS:
                base, scores = _ARMOR_SUMS[name]
                bases.append(
                    (base + sum(map(self.modifier, scores)) if worn is None else worn) + self.whole(more)
                )
            elif each == "natural" and flat is not None:
                bases.append(flat)
            elif each not in ("natural", "flat", "custom"):
                raise Invalid(
                    f"the armor class {quoted(each)} cannot be worked out; give the actor a flat one"
                )
        # These are cast before the fight.
        spells = {text_at(each, "name") for each in self.of_type("spell")}
        bases += [13 + self.modifier("DEX")] * ("Mage Armor" in spells and worn is None)
        bases += [16 - shield] * ("Barkskin" in spells and not self.is_hero)
        return max(bases) + shield + self.whole(self.bonus("attributes.ac.bonus")) if bases else None

    def _worn(self) -> tuple[int | None, int]:
        """The armor class in the armor that is worn, if any is, and what a shield adds."""
        worn, shield, dexterity = None, 0, self.modifier("DEX")
        for gear in (system_of(item) for item in self.of_type("equipment")):
            kind = text_at(gear, "type.value") or text_at(gear, "armor.type")
            value = (number_at(gear, "armor.value") or 0) + (number_at(gear, "armor.magicalBonus") or 0)
            if is_on(gear, "equipped") and kind == "shield":
                shield = value
            elif is_on(gear, "equipped") and kind in ("light", "medium", "heavy", "natural"):
                most = number_at(gear, "armor.dex")
                worn = value + (0 if kind == "heavy" else dexterity if most is None else min(dexterity, most))
        return worn, shield

    def _lasting_changes(self, actor: object) -> Iterator[Any]:
        """Those of the effects that are switched on, and are the actor's own or come from what they carry."""
        carried = (
            item
            for item in self.items
            if not is_off(system_of(item), "equipped") and at(item, "type") != "spell"
        )
        passed_on = [each for item in carried for each in list_at(item, "effects") if is_on(each, "transfer")]
        named = {text_at(each, "name") for each in passed_on}
        for effect in (
            *passed_on,
            *(each for each in list_at(actor, "effects") if text_at(each, "name") not in named),
        ):
            if not is_on(effect, "disabled") and text_at(effect, "type") != "enchantment":
                yield from list_at(effect, "changes") or list_at(effect, "system.changes")

    @staticmethod
    def _steps(item: object, kind: str) -> list[object]:
        return [step for step in list_at(system_of(item), "advancement") if at(step, "type") == kind]

    def _references(self) -> dict[str, object]:
        values: dict[str, object] = {f"@abilities.{each.lower()}.mod": self.modifier(each) for each in SCORES}
        values |= dict.fromkeys(("@prof", "@attributes.prof"), self.proficiency)
        values |= dict.fromkeys(("@attributes.spell.dc", "@attributes.spelldc"), self.spell_dc)
        values |= dict.fromkeys(
            ("@attributes.spell.mod", "@attributes.spellmod"), self.modifier(self.casts_with)
        )
        values |= {"@attributes.spell.attack": self.spell_dc - 8, "@details.level": self.level}
        values |= {
            f"@abilities.{each.lower()}.dc": 8 + self.proficiency + self.modifier(each) for each in SCORES
        }
        trained = number_at(self.system, "skills.ath.value") or 0
        values["@skills.ath.passive"] = 10 + self.modifier("STR") + trained * self.proficiency
        for item in (*self.classes, *self.of_type("subclass"), *self.of_type("race")):
            level, owner = self.levels_in(item) or self.level, identifier_of(item)
            values[f"@classes.{owner}.levels"] = level
            for step in self._steps(item, "ScaleValue"):
                scale = at(step, "configuration.scale")
                reached = (
                    [int(each) for each in scale if each.isdecimal() and len(each) < 3 and int(each) <= level]
                    if isinstance(scale, dict)
                    else []
                )
                value = scale.get(str(max(reached))) if reached else None
                path, faces = (
                    f"@scale.{owner}.{identifier_of(step, 'configuration.identifier', 'title')}",
                    text_at(value, "faces"),
                )
                values[path] = (
                    f"{text_at(value, 'number') or 1}d{faces}" if faces else text_at(value, "value") or 0
                )
                values[f"{path}.die"] = f"d{faces}"
        return values


def _worked(found: re.Match[str]) -> str:
    if found[5]:
        return str(int(found[5]) * int(found[6]))
    first, second = int(found[2]), int(found[4] or 1)
    if found[3] == ",":
        return str(max(first, second) if found[1] == "max" else min(first, second))
    return str(-(-first // (second or 1)) if found[1] == "ceil" else first // (second or 1))
