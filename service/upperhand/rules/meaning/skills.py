"""The skill that a contest is evidently about."""

from collections.abc import Callable, Sequence

from upperhand.rules import names
from upperhand.rules.luck import cards
from upperhand.rules.meaning import words
from upperhand.rules.meaning.reading import Reading
from upperhand.rules.meaning.sheets import skill_for
from upperhand.rules.setup.everyday import natural_attribute, stems
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import Contestant

Sides = Sequence[Sequence[Contestant]]
# Each skill, in the form in which it was first met, with the sides that have it.
Holders = dict[str, set[int]]


def skill_of_contest(reading: Reading, sides: Sides, title: str | None, field: str) -> str | None:
    """Under `advantage` stakes: what most sides have, unless it is there for a move or a defence."""

    def is_spare(sheet: Contestant, skill: str) -> bool:
        used = (sheet.defense, *(move.skill for move in (*sheet.attacks, *sheet.aids)))
        is_for_a_ploy = any(
            each.ploy is not None and words.is_named_after(each.name, skill) for each in sheet.attacks
        )
        return _is_chosen(sheet, skill) and not (
            is_for_a_ploy or words.is_defence(skill) or names.find(skill, filter(None, used))
        )

    held = _held(reading, sides, is_spare) or _held(reading, sides, _is_chosen)
    held = held or _held(reading, sides, lambda *_: True)
    if held:
        return _commonest(reading, sides, held, title, field)
    differing = differing_talents(reading, [sheet for side in sides for sheet in side])
    if reading.plain_skill in differing or not differing:
        return None
    return _commonest(reading, sides, {name: set() for name in differing}, title, field)


def skill_of_fight(
    reading: Reading, sides: Sides, title: str | None, field: str, of_wills: bool
) -> str | None:
    """A sheet has skills for other scenes too, so only one that is for fighting counts, if there is any."""
    sheets = [sheet for side in sides for sheet in side]
    if any(reading.bonus(sheet, reading.plain_skill) is not None for sheet in sheets):
        return None
    if not any(sheet.attacks for sheet in sheets):
        martial = _held(reading, sides, lambda _, skill: words.is_martial(skill) and not of_wills)
        held = martial or _held(
            reading, sides, lambda s, name: _is_chosen(s, name) and not words.is_defence(name)
        )
        if not (martial or of_wills):
            is_alone = len(held) == 1
            held = {n: by for n, by in held.items() if not natural_attribute(n) or (is_alone and len(by) > 1)}
        return _commonest(reading, sides, held, title, field) if held else None
    shoots = any(words.reach_of(attack.name) != "melee" for sheet in sheets for attack in sheet.attacks)
    general = _held(reading, sides, lambda _, skill: words.is_fighting(skill))
    if len(general) == 1 and not (shoots and names.find("melee", general)):
        return next(iter(general))

    def is_all_they_have(sheet: Contestant, skill: str) -> bool:
        own = [name for name in reading.skills(sheet) if _is_chosen(sheet, name)]
        if own != [skill] or words.is_defence(skill) or (natural_attribute(skill) and not of_wills):
            return False
        is_unclaimed = not any(each.skill or skill_for(reading, sheet, each) for each in sheet.attacks)
        is_for_others = sheet.attacks and words.is_martial(skill)
        return is_unclaimed and not (is_for_others or sheet.defense or sheet.aids)

    shared = {name: by for name, by in _held(reading, sides, is_all_they_have).items() if len(by) > 1}
    return _commonest(reading, sides, shared, title, field) if shared else None


def differing_talents(reading: Reading, sheets: Sequence[Contestant]) -> list[str]:
    talents = [reading.talents(sheet) for sheet in sheets]
    return [name for name in (talents[0] if talents else ()) if len({each[name] for each in talents}) > 1]


def _is_chosen(sheet: Contestant, skill: str) -> bool:
    """Everyone in `cards` has Speed, Endurance and Will."""
    return bool(sheet.skills) or not names.find(skill, cards.ALWAYS_QUALITIES)


def _held(reading: Reading, sides: Sides, counts: Callable[[Contestant, str], bool]) -> Holders:
    """A skill in which nobody stands out counts only if there is no other."""
    held: Holders = {}
    forms: dict[tuple[str, ...], str] = {}
    trained = set()
    for number, side in enumerate(sides):
        for sheet in side:
            for skill, bonus in reading.skills(sheet).items():
                if not sheet.substitute and counts(sheet, skill):
                    name = forms.setdefault(stems(skill) or (skill,), skill)
                    held.setdefault(name, set()).add(number)
                    trained |= {name} if bonus else set()
    return {name: by for name, by in held.items() if name in trained} or held


def _commonest(reading: Reading, sides: Sides, held: Holders, title: str | None, field: str) -> str:
    most = max(map(len, held.values()))
    best = [name for name, by in held.items() if len(by) == most]
    best = [name for name in best if title and set(stems(name)) <= set(stems(title))] or best

    def standing(skill: str) -> object:
        bonuses = [reading.bonus(sheet, skill) or 0 for side in sides for sheet in side]
        return skill if reading.is_attribute(skill) else (bonuses, natural_attribute(skill))

    first = standing(best[0]) if best[1:] else None
    if any(standing(each) != first for each in best[1:]):
        raise Invalid(
            f"this could be a contest of {names.listing(best)}; name one, and give whoever rolls another "
            "a substitute",
            field=field,
        )
    return best[0]
