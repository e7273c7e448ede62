"""Words a resolved d20 sheet as a stat block."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from upperhand.formats.telling.abilities import ENDS, sentence_of, tests_in_words
from upperhand.formats.telling.wording import joined
from upperhand.rules.abilities.rows import listed, written_out
from upperhand.rules.d20.sheets.moves import ONE_MORE_TARGET, RECHARGE_DIE
from upperhand.rules.d20.sheets.usual import USUAL_MOVES, modifier_of
from upperhand.schemas.setup.printouts import PrintedLine, PrintedScore, PrintedSection, Printout
from upperhand.schemas.setup.sheets import Abilities, Aid, Attack, Condition, Move, Pool, Sheet

_TITLES = {"action": "Actions", "bonus": "Bonus actions", "free": "Once in a turn", "none": "Other moves"}


def printout_of(sheet: Sheet) -> Printout:
    moves: tuple[Attack | Aid, ...] = (*sheet.attacks, *sheet.aids)
    sections = {"Traits": _traits(sheet.abilities), **{title: [] for title in _TITLES.values()}}
    sections["Actions"] += _lines({"Multiattack": _multiattack(sheet)})
    for move in sorted(moves, key=lambda each: -1 if each.level is None else each.level):
        if not (move.legendary and move.takes == "none"):
            title = _TITLES[move.takes] if move.level is None else "Spells"
            sections.setdefault(title, []).append(PrintedLine(_heading(move), _deed(move)))
    sections[f"Legendary actions ({sheet.legendary_actions} a round)"] = [
        PrintedLine(f"{move.name} (costs {move.legendary})", _deed(move)) for move in moves if move.legendary
    ]
    return Printout(
        name=sheet.name,
        kind=_capital(_parted(sheet.build, _parted(sheet.size, sheet.type, by=" "))),
        numbers=_numbers(sheet),
        scores=tuple(PrintedScore(name, score, modifier_of(score)) for name, score in sheet.scores.items()),
        defences=_defences(sheet),
        sections=tuple(PrintedSection(title, tuple(lines)) for title, lines in sections.items() if lines),
        unplayed=sheet.unplayed,
        moves=tuple(dict.fromkeys((*(move.name for move in moves), *USUAL_MOVES))),
    )


def _parted(*parts: object, by: str = ", ") -> str:
    return by.join(str(part) for part in parts if part)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _lines(texts: dict[str, str | None]) -> tuple[PrintedLine, ...]:
    return tuple(PrintedLine(name, text) for name, text in texts.items() if text)


def _numbers(sheet: Sheet) -> tuple[PrintedLine, ...]:
    is_hurt = sheet.max_hp not in (None, sheet.hp)
    hp = f"{sheet.hp} of {sheet.max_hp}" if is_hurt else str(sheet.hp)
    return _lines(
        {
            "Armor class": str(sheet.ac),
            "Hit points": _parted(hp, sheet.hit_dice and f"({sheet.hit_dice})", by=" "),
            "Initiative": None if sheet.initiative is None else f"{sheet.initiative:+}",
            "Challenge": sheet.challenge,
        }
    )


def _defences(sheet: Sheet) -> tuple[PrintedLine, ...]:
    return _lines(
        {
            "Saving throws": _parted(*(f"{name} {bonus:+}" for name, bonus in sheet.saves.items())),
            "Vulnerabilities": _parted(*sheet.vulnerabilities),
            "Resistances": _parted(*sheet.resistances),
            "Immunities": _parted(*sheet.immunities),
            "Condition immunities": _parted(*sheet.condition_immunities),
            "Slots and pools": _parted(*(_pool(name, pool) for name, pool in sheet.pools.items())),
        }
    )


def _pool(name: str, pool: int | Pool) -> str:
    if isinstance(pool, Pool) and pool.spent:
        return f"{name}: {pool.size - pool.spent} of {pool.size}"
    return f"{name}: {pool.size if isinstance(pool, Pool) else pool}"


def _traits(abilities: Abilities) -> list[PrintedLine]:
    sentences = defaultdict(list)
    for row in written_out(abilities):
        sentences[row.name or "Ability"].append(sentence_of(row))
    return [PrintedLine(name, " ".join(each)) for name, each in sentences.items()]


def _multiattack(sheet: Sheet) -> str | None:
    def routine(steps: Iterable[str]) -> str:
        return joined(
            [f"{count} \u00d7 {step}" if count > 1 else step for step, count in Counter(steps).items()]
        )

    if isinstance(sheet.multiattack, tuple):
        return "; or ".join(map(routine, sheet.multiattack)) + "." if sheet.multiattack else None
    return f"As many attacks as the pool {sheet.multiattack} holds."


def _heading(move: Move) -> str:
    is_spell = move.level is not None
    notes = _parted(
        is_spell and (f"level {move.level}" if move.level else "cantrip"),
        is_spell and move.takes == "bonus" and "bonus action",
        move.concentration and "concentration",
        move.recharge
        and _parted("recharge", move.recharge, move.recharge < RECHARGE_DIE and "or more", by=" "),
        move.uses is not None
        and _parted(move.spent and f"{move.uses - move.spent} of", move.uses, "a", move.per, by=" "),
        move.spend and f"{move.cost or 1} {move.spend}",
    )
    return f"{move.name} ({notes})" if notes else move.name


def _deed(move: Attack | Aid) -> str:
    reach = move.area or (move.targets != 1 and f"{move.targets} targets")
    sentences = [
        *(_attack(move, reach) if isinstance(move, Attack) else _aid(move, reach)),
        move.grants and f"{'they become' if isinstance(move, Attack) else 'gives'} {_condition(move.grants)}",
        move.only_if and f"only if {tests_in_words(move.only_if)}",
        move.upcast
        and f"each slot level above adds {'a target' if move.upcast == ONE_MORE_TARGET else move.upcast}",
    ]
    own = [f"{_capital(each)}." for each in sentences if isinstance(each, str) and each]
    return " ".join((*own, *map(sentence_of, written_out(move.abilities))))


def _attack(attack: Attack, reach: object) -> list[object]:
    if attack.to_hit is not None:
        roll = f"{'ranged' if attack.ranged else 'melee'}, {attack.to_hit:+} to hit"
    else:
        roll = f"DC {attack.dc} {attack.save} save" if attack.save else "never misses"
    return [
        _parted(
            roll,
            reach,
            attack.times > 1 and f"{attack.times} times",
            attack.magical and attack.level is None and "magical",
            attack.silvered and "silvered",
        ),
        attack.damage is not None
        and _parted(
            f"{attack.damage} damage", attack.half and f"or half on a {'save' if attack.save else 'miss'}"
        ),
        attack.inflicts and f"the target is {_condition(attack.inflicts)}",
    ]


def _aid(aid: Aid, reach: object) -> list[object]:
    whom = {"any": "for an ally or themselves", "self": "for themselves", "others": "for an ally"}[aid.to]
    return [
        _parted(whom, reach),
        _parted(aid.heals is not None and f"heals {aid.heals}", aid.cures and f"ends {aid.cures}"),
    ]


def _condition(condition: Condition) -> str:
    counts_as = listed(condition.counts_as)
    notes = _parted(
        joined(list(counts_as)) if counts_as else None,
        condition.rounds and f"{condition.rounds} round{'s' * (condition.rounds > 1)}",
        condition.ends and not condition.rounds and ENDS[condition.ends],
        condition.save and f"a DC {condition.dc} {condition.save} save ends it",
        condition.escape and f"escape DC {condition.escape}",
    )
    return f"{condition.name} ({notes})" if notes else condition.name
