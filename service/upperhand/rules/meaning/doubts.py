"""The skills that are named for a roll: other forms of them, slips, and their attributes."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.meaning import words
from upperhand.rules.meaning.reading import Reading, whose
from upperhand.rules.meaning.words import Lookalikes
from upperhand.rules.rulesets.base import AnySheet
from upperhand.rules.setup.attributes import LONG_NAMES, controlling_attribute
from upperhand.rules.setup.everyday import natural_attribute
from upperhand.rules.setup.mends import field_at
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.reviews import Edit, Interpretation, Mend, Path
from upperhand.schemas.setup.setups import Contestant
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World


def lookalikes(reading: Reading, sheets: Iterable[Sheet]) -> Lookalikes:
    return Lookalikes((*reading.of_the_world(), *(name for each in sheets for name in reading.skills(each))))


def spelt(reading: Reading, name: str, known: Lookalikes, at: Path) -> str:
    """`name`, or the form of it that a sheet has."""
    if name in known or reading.is_attribute(name):
        return name
    if form := known.form_of(name):
        reading.choose(at, f"{name} is read as {form}.")
        return form
    if slip := known.slip_for(name):
        raise _slip(name, slip, at)
    return name


def with_own_skills(reading: Reading, sheet: AnySheet, at: Path, everyones: Lookalikes) -> AnySheet:
    own = lookalikes(reading, [sheet])

    def read(name: str | None, *place: str | int, known: Lookalikes = own) -> str | None:
        return name and spelt(reading, name, known, (*at, *place))

    attacks = tuple(
        replace(
            each,
            skill=read(each.skill, "attacks", index, "skill"),
            against=read(each.against, "attacks", index, "against", known=everyones),
        )
        for index, each in enumerate(sheet.attacks)
    )
    aids = tuple(
        replace(each, skill=read(each.skill, "aids", n, "skill")) for n, each in enumerate(sheet.aids)
    )
    sheet = replace(sheet, attacks=attacks, aids=aids, defense=read(sheet.defense, "defense"))
    if isinstance(sheet, Contestant):
        return replace(sheet, substitute=read(sheet.substitute, "substitute"))
    return sheet


def with_substitute(reading: Reading, sheet: Contestant, at: Path, skill: str, is_only: bool) -> Contestant:
    """For someone who has the contest's skill under another form of its name.

    A substitute stands in for every skill, so there can be one only where the contest's `is_only` one.
    """
    own = Lookalikes(reading.skills(sheet))
    if sheet.substitute or skill in own or reading.is_attribute(skill):
        return sheet
    if (form := own.form_of(skill)) and is_only:
        text = f"{whose(sheet, form)} stands in for {skill}."
        reading.choose((*at, "substitute"), text, f"Roll {skill}", substitute=skill)
        return replace(sheet, substitute=form)
    if (slip := form or own.slip_for(skill)) and not names.find(slip, reading.of_the_world()):
        part = "skills" if sheet.skills else "qualities" if slip in sheet.qualities else "powers"
        raise _slip(slip, skill, (*at, part, slip))
    return sheet


def _slip(name: str, meant: str, at: Path) -> Invalid:
    return Invalid(
        f"{name!r} is nearly {meant!r}; correct the one that is misspelt, or put both on the sheet",
        field=field_at(at),
    )


def place_skill(
    reading: Reading, skill: str, sheets: Sequence[Sheet], could_be: Sequence[str], at: Path
) -> None:
    """Says which attribute `skill` is rolled with. An unknown one is refused if others `could_be` it."""
    if all(reading.is_placed(skill, sheet) for sheet in sheets):
        return
    attribute = controlling_attribute(reading.world, skill)
    if attribute != reading.plain_skill:
        known_as = f" ({LONG_NAMES[attribute][0]})" if attribute in LONG_NAMES else ""
        text = f"{skill} is rolled with {attribute}{known_as}."
        edit = Edit(("world", "skills", skill, "attribute"), reading.plain_skill)
        overrule = Mend(f"Roll it with {reading.plain_skill}", (edit,))
        reading.choices.append(Interpretation(field=field_at(at), text=text, overrule=overrule))
    elif could_be and not words.is_known(skill):
        raise Invalid(
            f"{skill} is no everyday skill, and it matters whether it is rolled with "
            f"{names.listing(dict.fromkeys((*could_be, reading.plain_skill)))}; name its attribute in the "
            "sheet's skill_attributes or in world.skills, or as a check's attribute",
            field=field_at(at),
        )


def skill_of_check(world: World, sheets: Sequence[Sheet], skill: str, is_placed: bool, field: str) -> str:
    """The skill of a roll outside a contest, which is made by one sheet or between two."""
    reading = Reading(world)
    skill = spelt(reading, skill, lookalikes(reading, sheets), (field,))
    of_attacks = (each.skill for sheet in sheets for each in sheet.attacks if each.skill)
    if reading.is_dice and not (is_placed or names.find(skill, of_attacks)):
        talents = [reading.talents(sheet) for sheet in sheets]
        usual = reading.plain_skill
        others = [name for each in talents for name, value in each.items() if value != each.get(usual)]
        place_skill(reading, skill, sheets, others, (field,))
    return skill


def place_own_skills(reading: Reading, sheet: Contestant, at: Path) -> None:
    """An unknown skill of a move is taken for one of the body, unless their gifts are of the mind."""
    talents = reading.talents(sheet)
    least = max(talents.get(reading.plain_skill, 0), 10)
    gifts = [name for name in ("MP", "MS", "MI") if talents.get(name, 0) > least]
    for skill, place in _rolled(sheet):
        is_weapon = not natural_attribute(skill) and any(
            words.is_martial(each.name) for each in sheet.attacks if each.skill == skill
        )
        place_skill(reading, skill, [sheet], () if is_weapon else gifts, (*at, *place))


def _rolled(sheet: Contestant) -> Iterator[tuple[str, Path]]:
    for index, attack in enumerate(sheet.attacks):
        if attack.skill and not attack.reputation:
            yield attack.skill, ("attacks", index, "skill")
    yield from ((aid.skill, ("aids", index, "skill")) for index, aid in enumerate(sheet.aids) if aid.skill)
    yield from ((skill, (name,)) for name in ("defense", "substitute") if (skill := getattr(sheet, name)))
