"""What every part of reading a set-up shares: the sheets' skills, and the record of what was chosen."""

from collections.abc import Iterator
from typing import Any

from upperhand.rules import names
from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE
from upperhand.rules.luck import cards
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import all_attributes, endurances, find_attribute
from upperhand.rules.setup.mends import field_at
from upperhand.schemas.setup.reviews import Edit, Interpretation, Mend, Path
from upperhand.schemas.setup.sheets import Power, Sheet
from upperhand.schemas.setup.worlds import World

MOST_CHOICES = 100


class Reading:
    """`world` is resolved. The sheets are as written, and what is wrong with them is left to resolving."""

    def __init__(self, world: World) -> None:
        self.world, self.is_dice = world, rules_of(world).has_attributes
        self.plain_skill = world.roles.get("BS", cards.DEFAULT_SKILL)
        self.choices: list[Interpretation] = []

    def choose(self, at: Path, text: str, instead: str | None = None, **edits: Any) -> None:
        """`edits` overrule the choice, by fields beside the one at `at`. `instead` says what they do."""
        made = tuple(Edit((*at[:-1], name), value) for name, value in edits.items())
        overrule = Mend(instead, made) if instead else None
        self.choices.append(Interpretation(field=field_at(at), text=text, overrule=overrule))

    def shown(self) -> list[Interpretation]:
        """No two of them say the same."""
        found: dict[str, Interpretation] = {}
        for choice in self.choices:
            found.setdefault(choice.text, choice)
        return list(found.values())[:MOST_CHOICES]

    def skills(self, sheet: Sheet) -> dict[str, int]:
        """What it can roll, by how far each is above that of someone who lacks it."""
        levels = {name: _above_average(level) for name, level in (sheet.qualities | sheet.powers).items()}
        return {name.strip(): bonus for name, bonus in (sheet.skills | levels).items()}

    def bonus(self, sheet: Sheet, skill: str) -> int | None:
        skills = self.skills(sheet)
        return skills.get(names.find(skill, skills) or "")

    def talents(self, sheet: Sheet) -> dict[str, int]:
        """The attributes that a skill might be rolled with."""
        given = {find_attribute(self.world, name): value for name, value in sheet.attributes.items()}
        vital = endurances(self.world)
        listed = (name for name in all_attributes(self.world) if name not in vital)
        return {name: given.get(name, AVERAGE_ATTRIBUTE) for name in listed}

    def of_the_world(self) -> Iterator[str]:
        """The names that need no sheet."""
        world = self.world
        yield from (*world.skills, *world.powers, *rules_of(world).built_in_traits)
        yield from (spell for school in world.powers.values() for spell in school.covers or ())

    def is_attribute(self, name: str) -> bool:
        return find_attribute(self.world, name) is not None

    def is_placed(self, skill: str, sheet: Sheet | None = None) -> bool:
        """Whether the set-up itself speaks of its attribute."""
        return (
            not (self.is_dice and self.world.everyday_skills)
            or self.is_attribute(skill)
            or bool(names.find(skill, (*self.world.skills, *(sheet.skill_attributes if sheet else ()))))
        )


def whose(sheet: Sheet, thing: str) -> str:
    return f"{sheet.name.strip()}'s {thing}" if sheet.name else thing


def _above_average(written: int | str | Power) -> int:
    level = names.number_or_name(written.level if isinstance(written, Power) else written)
    if isinstance(level, str):
        word = names.find(level, cards.LEVELS)
        level = cards.LEVELS.index(word) + 1 if word else cards.AVERAGE
    return level - cards.AVERAGE
