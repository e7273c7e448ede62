"""Characters back into a roster, as CSV that reads as the same characters."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import msgspec
from msgspec.structs import replace

from upperhand.formats.reading.tables import write_csv
from upperhand.formats.rosters import cells, notation
from upperhand.formats.rosters.d20 import writing as d20
from upperhand.formats.rosters.rows import tentative_readers
from upperhand.rules.luck import cards
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import LONG_NAMES, short_name
from upperhand.rules.setup.sheets import evident_ruleset
from upperhand.schemas.errors import Invalid, Refusal
from upperhand.schemas.setup.setups import Contestant, Tactics
from upperhand.schemas.setup.sheets import Aid, Attack, Power, Sheet
from upperhand.schemas.setup.terms import Terms

_ORDER = (
    *("name", *LONG_NAMES, "skills", "qualities", "powers", "armor", "defense", "actions", "attacks", "aids"),
    *("rank", "surprised", "arrives", "conditions", "plan", "tactics", "extras", "terms"),
)


def roster_csv(characters: Sequence[Sheet], terms: Terms | None = None) -> str:
    """Only the columns that someone needs. What no column can say exactly goes under `extras`, as JSON."""
    rows = roster_rows(characters, terms)
    return write_csv(
        [list(rows[0]), *(["" if cell is None else cell for cell in row.values()] for row in rows)]
    )


def roster_rows(characters: Sequence[Sheet], terms: Terms | None = None) -> list[dict[str, object]]:
    """Each character's cells by heading. An empty one is None."""
    for index, each in enumerate(characters):
        if not cells.tidy(each.name or each.class_ or ""):
            raise Invalid("a row needs a name; give one", field=f"characters[{index}].name")
    if rules_of(evident_ruleset(characters)).has_stat_blocks:
        rows = [d20.row_of(replace(each, name=each.name or each.class_)) for each in characters]
        headings = [each for each in d20.ORDER if each == "armor class" or any(each in row for row in rows)]
        return [{heading: row.get(heading) for heading in headings} for row in rows]
    rows = [_row(each, f"characters[{index}]") for index, each in enumerate(characters)]
    if written := notation.fields_text(msgspec.to_builtins(terms) or {}):
        rows = [row | {"terms": written} for row in rows]
    headings = [heading for heading in _ORDER if any(heading in row for row in rows)]
    return [{heading: row.get(heading) for heading in headings} for row in rows]


def _row(sheet: Sheet, field: str) -> dict[str, object]:
    world = rules_of("cards" if sheet.qualities or sheet.powers else None).usual_world
    readers = tentative_readers(world)
    left = msgspec.to_builtins(sheet)
    row: dict[str, object] = {"name": left.pop("name")}
    row |= {key: left.pop(key) for key in ("armor", "actions", "rank", "arrives") if key in left}
    if left.pop("surprised", False):
        row["surprised"] = "yes"
    attributes = {short_name(name): value for name, value in sheet.attributes.items()}
    if attributes.keys() <= LONG_NAMES.keys() and len(attributes) == len(left.pop("attributes", ())):
        row |= attributes
    elif attributes:
        left["attributes"] = sheet.attributes

    def put(key: str, value: Any, text: str, reader: Callable[[str], object]) -> bool:
        if value and _reads_back(text, reader, value):
            row[key] = text
            left.pop(key, None)
        return not value or key in row

    qualities = {name: cards.level_of(level, field) for name, level in sheet.qualities.items()}
    powers = {name: _as_power(each, field) for name, each in sheet.powers.items()}
    put("skills", sheet.skills, "; ".join(f"{k} {v:+}" for k, v in sheet.skills.items()), cells.skills_in)
    put(
        "qualities", qualities, "; ".join(f"{k} {_word(v)}" for k, v in qualities.items()), cells.qualities_in
    )
    put("powers", powers, "; ".join(_power(*each) for each in powers.items()), cells.powers_in)
    put("defense", sheet.defense, sheet.defense or "", cells.skill_name_in)
    for key, moves in (("attacks", sheet.attacks), ("aids", sheet.aids)):
        put(key, _by_dice(moves), notation.moves_text(moves), partial(_moves_by_dice, readers[key]))
    if isinstance(sheet, Contestant):
        put("conditions", sheet.conditions, notation.conditions_text(sheet.conditions), readers["conditions"])
        plan, rest = sheet.tactics.plan, replace(sheet.tactics, plan=())
        if put("plan", plan, notation.plan_text(plan), readers["plan"]):
            left.pop("tactics", None)
            if rest != Tactics():
                text = notation.fields_text(msgspec.to_builtins(rest))
                if not put("tactics", rest, text, readers["tactics"]):
                    left["tactics"] = sheet.tactics
    return row | ({"extras": msgspec.json.encode(left).decode()} if left else {})


def _reads_back(text: str, reader: Callable[[str], object], value: object) -> bool:
    try:
        cells.check_value(text)
        is_plain = text[0] not in "=+-@" and not cells.is_blank(text, is_attribute=False)
        return is_plain and reader(text) == value
    except Refusal:
        return False


def _by_dice(moves: Sequence[Attack | Aid]) -> list[Attack | Aid]:
    """Dice say their worth, so a move is the same with or without it."""
    return [
        replace(move, **{"damage" if isinstance(move, Attack) else "heals": None})
        if isinstance(move.dice, str)
        else move
        for move in moves
    ]


def _moves_by_dice(reader: Callable[[str], Any], text: str) -> list[Attack | Aid]:
    return _by_dice(reader(text))


def _as_power(written: Power | int | str, field: str) -> Power:
    power = written if isinstance(written, Power) else Power(level=written)
    return replace(power, level=cards.level_of(power.level, field))


def _word(level: int | str) -> str:
    return cards.LEVELS[level - 1] if isinstance(level, int) and level <= len(cards.LEVELS) else str(level)


def _power(name: str, power: Power) -> str:
    terms = {key: value for key, value in msgspec.to_builtins(power).items() if key != "level"}
    inner = ", ".join(str(value) if key == "kind" else f"{key} {value}" for key, value in terms.items())
    return f"{name} {_word(power.level)}" + (f" ({inner})" if inner else "")
