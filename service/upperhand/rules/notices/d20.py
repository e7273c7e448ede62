"""Sheets of `dice` that defend with an armor class, and a printed one typed where our numbers belong."""

from collections.abc import Collection, Iterator, Sequence

from upperhand.rules import names
from upperhand.rules.arithmetic import attribute_modifier
from upperhand.rules.luck.dice import DIE_WORTH
from upperhand.rules.notices.cast import Member, term_mend
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import controlling_attribute
from upperhand.schemas.setup.reviews import Notice
from upperhand.schemas.setup.setups import ResolvedSetup
from upperhand.schemas.setup.sheets import Sheet

# What a converted sheet calls its defence.
ARMOR_CLASS = "Armor Class"
UNARMORED = 10
# That of a bonus of 0: an attack must beat a reaction with a flat 10.
PLAIN_ARMOR_CLASS = DIE_WORTH + 1


def is_converted(sheet: Sheet) -> bool:
    return bool(names.find(sheet.defense or "", [ARMOR_CLASS]))


def rolled_armor_class(setup: ResolvedSetup, classed: Collection[str]) -> str | None:
    """What goes wrong for the converted sheets of these names, if the terms have them roll a defence."""
    if not classed or setup.stakes != "damage" or setup.reaction_die is not None:
        return None
    return f"The {ARMOR_CLASS} of {names.listing(classed)} is rolled like any other defence."


def rolled_armor_classes(setup: ResolvedSetup, cast: Sequence[Member]) -> Iterator[Notice]:
    classed = dict.fromkeys(each.name for each in cast if is_converted(each.sheet))
    if fault := rolled_armor_class(setup, classed):
        text = f"{fault} For a fixed one, set reaction_die to 10."
        mend = term_mend("Let only the attacker roll", "reaction_die", "10")
        yield Notice(code="no_effect", field="reaction_die", text=text, mend=mend)


def printed_armor_classes(member: Member) -> Iterator[Notice]:
    sheet, name = member.sheet, member.name
    if not rules_of(member.setup).has_attributes or member.setup.stakes != "damage":
        return
    if sheet.armor >= UNARMORED:
        text = (
            f"{name}'s armor of {sheet.armor} comes off the damage of every blow, and makes them no harder "
            "to hit. If it is a d20 armor class, remove it, and give them a skill to defend with."
        )
        yield member.notice("printed_number", ("armor",), text)
    defense = sheet.defense or ""
    if is_converted(sheet) and (bonus := sheet.skills.get(defense, 0)) >= UNARMORED:
        controlling = sheet.attributes[controlling_attribute(member.setup.world, defense)]
        plain = PLAIN_ARMOR_CLASS + attribute_modifier(controlling)
        text = (
            f"{name}'s {ARMOR_CLASS} is a bonus, and {bonus:+} is as hard to hit as AC {plain + bonus}. "
            f"If you mean AC {bonus}, make it {bonus - plain:+}."
        )
        mend = member.mend(f"Make it AC {bonus}", ("skills", defense), bonus - plain)
        is_as_written = defense in member.written.skills and not member.written.character
        yield member.notice("printed_number", ("skills", defense), text, mend if is_as_written else None)
