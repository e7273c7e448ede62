"""An item of an actor, with activities or from before them, worded as a stat block would print it."""

import re
from contextlib import suppress
from typing import Any

from upperhand.formats.rosters.d20.creatures import LONG_SCORES, attack_text
from upperhand.formats.rosters.d20.foundry.totals import Totals, system_of
from upperhand.formats.rosters.d20.markup import plain
from upperhand.formats.rosters.d20.values import at, is_off, is_on, list_at, number_at, text_at
from upperhand.formats.stat_blocks.block import Entry
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid

DESCRIPTION_CHARS = 20_000

_OLD_ATTACKS = ("mwak", "rwak", "msak", "rsak")
_COMMAND = re.compile(r"\[\[(/\w+|lookup) ?([^\[\]]{0,300})\]\](?:\{([^{}]{0,200})\})?")
_LINK = re.compile(r"(?:@|&(?:amp;)?)(\w+)\[([^\[\]]{0,300})\](?:\{([^{}]{0,200})\})?")
_SLIPS = re.compile(r"([a-z]:)(?=[A-Z])|(to hit) to hit|(Roll: [+-]\d+) to hit")
_SCORE_NAMED = {each[:3].lower(): each for each in LONG_SCORES}
_SHAPES = {"radius": "Emanation"}


class Item:
    def __init__(self, item: object, actor: Totals, titles: dict[str, str]) -> None:
        self.name, self.system = text_at(item, "name")[: limits.NAME_CHARS * 2 // 3], system_of(item)
        self._actor, self._titles = actor, titles
        self._activities = list_at(self.system, "activities") or _as_activities(self.system)
        self.attack = self._activity("attack")
        self.activation = text_at(next(iter(self._activities), self.system), "activation.type")

    def entry(self, *, with_description: bool = True) -> Entry:
        """Where the description prints no numbers, those of the activities are worded."""
        text = self.description() if with_description else ""
        if self.attack and not re.search(r"(?i)\d to hit|Attack Roll: [+-]", text):
            damage = self._damage(self.attack)
            text = f"{self._roll()}. Hit: {f'{damage} damage. ' * bool(damage)}{text}".strip()
        elif (save := self._activity("save")) and with_description and not self.attack:
            text = self._with_save(save, text)
        return Entry(self.name + self._limits(), text)

    def description(self) -> str:
        text = text_at(self.system, "description.value")[:DESCRIPTION_CHARS]
        text = plain(_LINK.sub(self._link, _COMMAND.sub(self._command, text)))
        return _SLIPS.sub(lambda found: f"{found[1]} " if found[1] else found[2] or found[3], text)

    def _link(self, found: re.Match[str]) -> str:
        if found[1].lower() == "reference":
            return found[3] or re.sub(r" \w+=.*|^\w+=", "", found[2])
        return found[3] or self._titles.get(found[2].rpartition(".")[2], "") * (found[1] == "UUID")

    def _with_save(self, save: object, text: str) -> str:
        damage = self._damage(save)
        is_worded = re.search(r"(?i)on a fail|failure:|or take|if it fails|takes? (?:an extra )?\d", text)
        if "DC " in text and (
            is_worded or not damage or self.activation not in ("action", "bonus", "legendary")
        ):
            return text
        if not damage:
            return f"{text} {self._dc(save, 'save')} saving throw."
        size, shape = (text_at(save, f"target.template.{each}") for each in ("size", "type"))
        area = re.search(r"\d+-foot[ -](?:cone|line|cube|radius)", f"{size}-foot {shape} {text}")
        half = ", or half as much damage on a successful one" * (text_at(save, "damage.onSave") == "half")
        who = f"Each creature in a {area[0]}" if area else "One creature"
        others = [each for each in re.split(r"(?<=\.)\s", text) if not re.search(r"DC \d|\dd\d|-foot", each)]
        roll = f"{who} must make a {self._dc(save, 'save')} saving throw"
        return " ".join((f"{roll}, taking {damage} damage on a failed save{half}.", *others))

    def _activity(self, *kinds: str, options: str = "") -> Any:
        if named := re.search(r"activity=(\w+)", options):
            return at(self.system, f"activities.{named[1]}")
        return next((each for kind in kinds for each in self._activities if at(each, "type") == kind), None)

    def _command(self, found: re.Match[str]) -> str:
        """What the system shows for `[[/damage average]]` and the like."""
        verb, options, label = found[1], found[2], found[3]
        if verb == "lookup":
            return self._looked_up(options) or label or ""
        if label or verb == "/item":
            return label or self._titles.get(options.lstrip("."), re.sub(r" \w+=.*", "", options))
        if verb == "/attack":
            roll = self._roll() if self.attack else options
            return roll if "extended" in options else roll.rpartition(": ")[2].partition(",")[0]
        if verb in ("/damage", "/heal", "/healing"):
            words = re.sub(
                r"\b(?:average|extended|activity|format|attackMode)\b(?:=\S+)?|type=|formula=", "", options
            ).strip()
            dice, kind = re.fullmatch(r"(.*?)(?: ([a-z]+))?", words).groups("")  # type: ignore[union-attr]
            with suppress(Invalid):
                dice = self._actor.filled(dice) if dice else ""
            amount = f"{dice} {kind}".strip() or self._damage(
                self._activity("attack", "save", "damage", "heal", options=options)
            )
            return f"Hit: {amount} damage" if "extended" in options else amount
        if verb in ("/save", "/check"):
            score, dc = (
                re.search(r"\b(str|dex|con|int|wis|cha)", options),
                re.search(r"(?:dc=|\s)(\d+|@[\w.]+)", options),
            )
            if not score:
                return self._dc(self._activity(verb[1:], options=options), verb[1:])
            return (f"DC {self._actor.whole(dc[1])} " if dc else "") + _SCORE_NAMED[score[1]]
        return options.partition("#")[0]

    def _looked_up(self, options: str) -> str:
        path, activity = options.partition(" ")[0].lstrip("@"), self._activity(options=options)
        if path == "name":
            return self._actor.name.lower() if "lowercase" in options else self._actor.name
        if path == "save.dc.value":
            return self._dc(activity or self._activity("save"), "save").split(" ")[1]
        with suppress(Invalid):
            return self._actor.filled(f"@{path}")
        text = text_at(activity, path) or text_at(self.system, path) or text_at(self._actor.system, path)
        return _SHAPES.get(text, text)

    def _dc(self, activity: object, kind: str) -> str:
        written = at(activity, f"{kind}.ability")
        score = str(written[0] if isinstance(written, list) and written else written)
        way = text_at(activity, f"{kind}.dc.calculation")
        if way in _SCORE_NAMED:
            dc = 8 + self._actor.proficiency + self._actor.modifier(way)
        else:
            flat = "" if way == "spellcasting" else text_at(activity, f"{kind}.dc.formula")
            dc = self._actor.whole(flat) or self._actor.spell_dc
        return f"DC {dc} {_SCORE_NAMED.get(score, 'Strength')}"

    def _kind(self) -> str:
        """Such as `mwak`, for a melee weapon attack."""
        is_ranged = (
            text_at(self.attack, "attack.type.value") == "ranged"
            or text_at(self.system, "type.value")[-1:] == "R"
        )
        is_natural_shot = not text_at(self.attack, "attack.type.value") and number_at(
            self.system, "range.long"
        )
        is_ranged |= (
            bool(is_natural_shot) and not self._has("thr") and not number_at(self.system, "range.reach")
        )
        is_spell = text_at(self.attack, "attack.type.classification") == "spell"
        return f"{'r' if is_ranged else 'm'}{'s' if is_spell else 'w'}ak"

    def _modifier(self) -> int:
        actor, score, kind = self._actor, text_at(self.attack, "attack.ability"), self._kind()
        if score == "spellcasting" or (not score and kind[1] == "s"):
            return actor.modifier(actor.casts_with)
        if score:
            return actor.modifier(score)
        is_monk = any(text_at(each, "name") == "Monk" for each in actor.classes)
        if self._has("fin") or (is_monk and not self._has("hvy") and kind[0] == "m"):
            return max(actor.modifier("STR"), actor.modifier("DEX"))
        return actor.modifier("DEX" if kind[0] == "r" else "STR")

    def _roll(self) -> str:
        actor, kind, modifier = self._actor, self._kind(), self._modifier()
        bonus = actor.whole(text_at(self.attack, "attack.bonus"), modifier)
        if not is_on(self.attack, "attack.flat"):
            bonus += modifier + (number_at(self.system, "magicalBonus") or 0)
            bonus += actor.proficiency * (not is_off(self.system, "proficient"))
            bonus += actor.whole(actor.bonus(f"bonuses.{kind}.attack", modifier))
        is_both = self._has("thr") or bool(
            number_at(self.system, "range.reach") and (number_at(self.system, "range.value") or 0) > 20
        )
        return attack_text(
            bonus, melee=kind[0] == "m", ranged=kind[0] == "r" or is_both, spell=kind[1] == "s"
        )

    def _damage(self, activity: object) -> str:
        """Such as `1d8+3 piercing damage plus 2d6 fire`."""
        is_attack = activity is self.attack
        parts = [_part(each) for each in (*list_at(activity, "damage.parts"), at(activity, "healing"))]
        base, kind = _part(at(self.system, "damage.base"))
        if is_attack and base and not is_off(activity, "damage.includeBase"):
            # A weapon adds its modifier to dice, but not to a flat number.
            parts.insert(
                0, (base if "@mod" in base or not re.search(r"d\d|@scale", base) else f"{base}+@mod", kind)
            )
        parts, modifier = [each for each in parts if each[0]], self._modifier()
        if is_attack and parts:
            more = self._actor.bonus(f"bonuses.{self._kind()}.damage", modifier)
            parts[0] = (f"{parts[0][0]}+{number_at(self.system, 'magicalBonus') or 0}+{more}", parts[0][1])
        return " damage plus ".join(
            f"{self._actor.filled(dice, modifier)} {kind}".strip() for dice, kind in parts
        )

    def _has(self, mark: str) -> bool:
        return is_on(self.system, f"properties.{mark}") or mark in list_at(self.system, "properties")

    def _limits(self) -> str:
        first = next(iter(self._activities), None)
        cost = number_at(first, "activation.value") or 1
        if self.activation == "legendary" and cost > 1 and "Costs" not in self.name:
            return f" (Costs {cost} Actions)"
        if re.search(r"\((?:Recharge|\d/)", self.name):
            return ""
        if self.name == "Legendary Resistance":
            return f" ({number_at(self._actor.system, 'resources.legres.max') or 3}/Day)"
        uses = at(self.system, "uses") if text_at(self.system, "uses.max") else at(first, "uses")
        periods = {text_at(each, "period"): text_at(each, "formula") for each in list_at(uses, "recovery")}
        if face := periods.get("recharge") or text_at(self.system, "recharge.value"):
            return f" (Recharge {face}-6)".replace("6-6", "6")
        if not (most := number_at(uses, "max")):
            return ""
        return (
            " (Recharges after a Short or Long Rest)"
            if most == 1 and "sr" in (*periods, at(uses, "per"))
            else f" ({most}/Day)"
        )


def _part(part: object) -> tuple[str, str]:
    """A formula and its kind of damage."""
    if isinstance(part, list):
        return (str(part[0] or ""), str(part[1] or "")) if len(part) > 1 else ("", "")
    kind = str(next(iter(list_at(part, "types")), "")).replace("healing", "")
    if is_on(part, "custom.enabled"):
        return text_at(part, "custom.formula"), kind
    count, size = number_at(part, "number"), number_at(part, "denomination")
    return "+".join(filter(None, (f"{count}d{size}" if count and size else "", text_at(part, "bonus")))), kind


def _as_activities(system: object) -> list[Any]:
    """An item from before activities has the fields of one."""
    kind = text_at(system, "actionType")
    activation = {"type": at(system, "activation.type"), "value": at(system, "activation.cost")}
    shared = {"activation": activation, "damage": {"parts": at(system, "damage.parts"), "onSave": "half"}}
    if kind in _OLD_ATTACKS:
        how = {
            "value": "ranged" if kind[0] == "r" else "melee",
            "classification": "spell" if kind[1] == "s" else "",
        }
        bonus = at(system, "attack.bonus") or at(system, "attackBonus")
        attack = {
            "type": how,
            "ability": at(system, "ability"),
            "bonus": bonus,
            "flat": at(system, "attack.flat"),
        }
        return [shared | {"type": "attack", "attack": attack}]
    if kind == "save":
        dc = {"formula": at(system, "save.dc"), "calculation": at(system, "save.scaling")}
        area = {"template": {"size": at(system, "target.value"), "type": at(system, "target.type")}}
        return [
            shared
            | {"type": "save", "save": {"ability": at(system, "save.ability"), "dc": dc}, "target": area}
        ]
    return [shared] if activation["type"] else []
