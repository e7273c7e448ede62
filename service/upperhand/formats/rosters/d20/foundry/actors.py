"""An actor as a stat block. A hero of one of the SRD's classes takes their features from that class."""

import re
from collections.abc import Iterator

from upperhand.formats.rosters.d20.creatures import (
    LONG_SCORES,
    SIZES,
    Creature,
    challenge_in,
    hit_dice_in,
    spell_line,
)
from upperhand.formats.rosters.d20.foundry.items import Item
from upperhand.formats.rosters.d20.foundry.totals import Totals, identifier_of, system_of
from upperhand.formats.rosters.d20.values import at, is_off, list_at, number_at, text_at
from upperhand.formats.stat_blocks.block import Block, Entry
from upperhand.rules.d20.sheets.classes import CLASSES
from upperhand.schemas.errors import Invalid

PRESENT_HIT_POINTS = "These have no maximum of hit points, so it is what they have now"

_SIZES = dict(zip(("tiny", "sm", "med", "lg", "huge", "grg"), SIZES, strict=True))
_SECTIONS = {"action": "actions", "bonus": "bonus", "reaction": "reactions", "legendary": "legendary"}
_BYPASSES = {"sil": " that aren't silvered", "ada": " that aren't adamantine"}
_OF_WEAPONS = ("bludgeoning", "piercing", "slashing")
_EXTRA_ATTACKS = {"Extra Attack": 2, "Two Extra Attacks": 3, "Three Extra Attacks": 4}
_BEARS_ON_FIGHT = re.compile(r"(?i)\bdamage\b|attack roll|saving throw|hit points?\b|\bAC\b|armor class")


def is_actor(record: object) -> bool:
    return isinstance(at(system_of(record), "abilities"), dict)


def creature_in(record: object) -> Creature:
    actor = Totals(record)
    system, creature = actor.system, Creature(Block(name=actor.name))
    sections = _sections(actor, creature)
    most, now = actor.most_hit_points(), number_at(system, "attributes.hp.value")
    creature.notes += [PRESENT_HIT_POINTS] if now and not most else []
    is_hurt = actor.is_hero and most is not None and now is not None and 0 < now < most
    initiative = actor.whole(actor.bonus("attributes.init.bonus"))
    creature.block = Block(
        name=actor.name,
        size=_SIZES.get(text_at(system, "traits.size"), ""),
        type=text_at(system, "details.type.value") or text_at(system, "details.type"),
        ac=actor.armor_class(),
        hp=now if is_hurt else most or now,
        max_hp=most if is_hurt else None,
        hit_dice=hit_dice_in(text_at(system, "attributes.hp.formula"), most),
        scores=actor.scores,
        saves=actor.saves(),
        initiative=initiative + actor.modifier("DEX") if initiative else None,
        resistances=_defences(at(system, "traits.dr")),
        immunities=_defences(at(system, "traits.di")),
        vulnerabilities=_defences(at(system, "traits.dv")),
        condition_immunities=", ".join(map(str, list_at(system, "traits.ci.value"))),
        challenge="" if actor.is_hero else challenge_in(text_at(system, "details.cr")),
        traits=tuple(sections["traits"]),
        actions=tuple(sections["actions"]),
        bonus_actions=tuple(sections["bonus"]),
        reactions=tuple(sections["reactions"]),
        legendary_actions=tuple(sections["legendary"]),
        legendary_uses=number_at(system, "resources.legact.max") or None,
    )
    return creature


def _sections(actor: Totals, creature: Creature) -> dict[str, list[Entry]]:
    sections: dict[str, list[Entry]] = {title: [] for title in ("traits", *_SECTIONS.values())}
    titles = {text_at(item, "_id"): text_at(item, "name") for item in actor.items}
    for source in ("_stats.compendiumSource", "flags.core.sourceId"):
        titles |= {text_at(each, source).rpartition(".")[2]: text_at(each, "name") for each in actor.items}
    build = _as_hero(actor, creature) if actor.is_hero else None
    # Weapons in hand first, then as the sheet lists them.
    for record in sorted(
        actor.items, key=lambda item: (is_off(system_of(item), "equipped"), number_at(item, "sort") or 0)
    ):
        kind, item = text_at(record, "type"), Item(record, actor, titles)
        is_weapon = kind == "weapon" and item.attack
        if kind not in ("weapon", "feat") or item.name == "Legendary Actions":
            continue
        try:
            if item.activation in ("lair", "mythic"):
                creature.unplayed.append(f"{item.activation.title()} Actions")
            elif actor.is_hero and not is_weapon:
                is_built = (
                    build
                    and text_at(item.system, "type.value") == "class"
                    and not _is_foreign(actor, record, build)
                )
                is_read = is_built or item.name in (*_EXTRA_ATTACKS, "Spellcasting")
                creature.unplayed += [item.name] * bool(
                    not is_read and _BEARS_ON_FIGHT.search(item.description())
                )
            else:
                entry = item.entry(with_description=not actor.is_hero)
                if (
                    entry.name not in (each.name for each in sections["actions"])
                    or item.activation != "action"
                ):
                    sections[_SECTIONS.get(item.activation, "actions" if item.attack else "traits")].append(
                        entry
                    )
        except Invalid as error:
            creature.unplayed.append(f"{item.name}: {error.detail.partition(';')[0]}")
    described = " ".join(each.text for entries in sections.values() for each in entries).casefold()
    spells = [
        each
        for each in actor.of_type("spell")
        if actor.is_hero or text_at(each, "name").casefold() not in described
    ]
    sections["traits"] += _spellcasting(actor, spells)
    return sections


def _is_foreign(actor: Totals, feature: object, build: str) -> bool:
    """Whether it comes from a second class, or from another subclass than the build's."""
    built = CLASSES[build].subclass.split()[-1]
    others = [
        *actor.classes[1:],
        *(each for each in actor.of_type("subclass") if built not in text_at(each, "name")),
    ]
    needs, origin = (
        text_at(system_of(feature), "requirements"),
        text_at(feature, "flags.dnd5e.advancementOrigin"),
    )
    return any(
        text_at(each, "name") in needs or origin.startswith(f"{text_at(each, '_id')}.") for each in others
    )


def _as_hero(actor: Totals, creature: Creature) -> str | None:
    """Their class, if it is one that is built."""
    main = next(iter(actor.classes), None)
    creature.given["hero"] = True
    if identifier_of(main) in CLASSES and 1 <= actor.levels_in(main) <= 20:
        creature.given |= {"class": identifier_of(main), "level": actor.levels_in(main)}
        # The actor says only how many slots are left, so they are the build's if it has any.
        progression = text_at(system_of(main), "spellcasting.progression")
        if progression in ("full", "pact") or (progression not in ("", "none") and actor.levels_in(main) > 1):
            creature.given["slots"] = []
        creature.unplayed += [
            f"{text_at(each, 'name')} {actor.levels_in(each)}" for each in actor.classes[1:]
        ]
        return identifier_of(main)
    if attacks := max((_EXTRA_ATTACKS.get(text_at(each, "name"), 0) for each in actor.items), default=0):
        creature.given["multiattack"] = attacks
    return None


def _spellcasting(actor: Totals, spells: list[object]) -> Iterator[Entry]:
    by_level: dict[int, list[str]] = {}
    innate: dict[str, list[str]] = {}
    for spell in spells:
        system, name = system_of(spell), text_at(spell, "name")
        level, uses = number_at(system, "level") or 0, number_at(system, "uses.max")
        way = text_at(system, "method") or text_at(system, "preparation.mode")
        is_idle = actor.is_hero and level and way in ("spell", "prepared")
        if at(spell, "flags.dnd5e.cachedFor") or (
            is_idle and (is_off(system, "prepared") or is_off(system, "preparation.prepared"))
        ):
            continue
        if way in ("atwill", "innate"):
            innate.setdefault(f"{uses}/day each" if uses else "At will", []).append(name)
        else:
            by_level.setdefault(level, []).append(name)
    score = next((each for each in LONG_SCORES if each[:3].upper() == actor.casts_with), "Intelligence")
    rolls = f"spell save DC {actor.spell_dc}, {actor.spell_dc - 8:+} to hit with spell attacks"
    numbers = f"spellcasting ability is {score} ({rolls})."
    if innate:
        lines = [f"{label}: {', '.join(names)}" for label, names in innate.items()]
        yield Entry("Innate Spellcasting", "\n".join((f"Its innate {numbers}", *lines)))
    if by_level:
        caster = (
            actor.level
            or number_at(actor.system, "details.spellLevel")
            or number_at(actor.system, "attributes.spell.level")
        )
        lines = [spell_line(level, _slots(actor, level), names) for level, names in sorted(by_level.items())]
        yield Entry(
            "Spellcasting", "\n".join((f"It is a {caster or 1}th-level spellcaster. Its {numbers}", *lines))
        )


def _slots(actor: Totals, level: int) -> int:
    held = at(actor.system, f"spells.spell{level}")
    return number_at(held, "override") or number_at(held, "max") or number_at(held, "value") or 1


def _defences(trait: object) -> str:
    kinds, bypasses = [str(each) for each in list_at(trait, "value")], list_at(trait, "bypasses")
    limited = [each for each in kinds if bypasses and each in _OF_WEAPONS]
    unless = "".join(_BYPASSES.get(str(each), "") for each in bypasses)
    parts = (
        ", ".join(each for each in kinds if each not in limited),
        f"{', '.join(limited)} from nonmagical attacks{unless}" if limited else "",
        text_at(trait, "custom"),
    )
    return "; ".join(filter(None, parts))
