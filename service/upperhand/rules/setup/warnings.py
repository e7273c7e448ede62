"""Set-ups that are legal, but probably not what was meant."""

from collections.abc import Iterator

from upperhand.rules import names
from upperhand.rules.luck import dice
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.rules.setup.attributes import all_attributes
from upperhand.schemas.setups import ResolvedContestant, ResolvedSetup, Setup


def warnings_for(setup: Setup, resolved: ResolvedSetup) -> list[str]:
    """Each says what will happen, and what to change."""
    sheets = [sheet for side in resolved.sides for sheet in side.contestants]
    warnings = [*_unplaced_skill(resolved, sheets), *_skills_nobody_has(setup, resolved, sheets)]
    if setup.stakes is None and resolved.stakes == "advantage":
        warnings.append(
            "Nobody has an attack, so the stakes defaulted to advantage. "
            "For a fight, add attacks or set stakes to damage; to silence this, set stakes to advantage."
        )
    rolled = [dice.parse(die) for die in dict.fromkeys(sheet.tactics.die for sheet in sheets) if die]
    if any(not die.same_as(rolled[0]) for die in rolled):
        warnings.append(
            f"Contestants roll different dice ({names.listing(die.text for die in rolled)}), and equal worth "
            "is not equal odds. Set the contest's die to bind everyone to one."
        )
    return warnings


def round_limit_warnings(limited: int, trials: int) -> list[str]:
    if limited * 100 <= trials:
        return []
    return [
        f"{limited / trials:.1%} of the trials reached the round limit and count as draws. "
        "Raise max_rounds, or check that the attacks can get past the armor."
    ]


def _unplaced_skill(setup: ResolvedSetup, sheets: list[ResolvedContestant]) -> Iterator[str]:
    placed = setup.world.skills.get(setup.skill)
    if (
        not rules_of(setup).has_attributes
        or setup.skill in all_attributes(setup.world)
        or (placed and placed.attribute)
    ):
        return
    fallback = setup.world.roles["BS"]
    if len({sheet.attributes[fallback] for sheet in sheets}) > 1:
        yield (
            f"No world places the skill {setup.skill}, so {fallback} controls it, and the contestants' "
            f"{fallback} differ. Name its attribute under world.skills."
        )


def _skills_nobody_has(
    written: Setup, setup: ResolvedSetup, sheets: list[ResolvedContestant]
) -> Iterator[str]:
    had = {
        name
        for sheet in sheets
        for name in (*sheet.attributes, *sheet.skills, *sheet.qualities, *sheet.powers)
    }
    had |= {name for name, skill in setup.world.skills.items() if skill.common} | {NEXT_ROLL}
    had |= {*rules_of(setup).built_in_traits, *rules_of(setup).vitals(setup.world)}
    named = {setup.skill: "skill"} if written.skill else {}
    for sheet in sheets:
        uses = [(sheet.defense, "defense")]
        for attack in sheet.attacks:
            uses += [(attack.skill, "skill"), (attack.against, "against"), (attack.harms, "harms")]
        named |= {name: field for name, field in uses if name and name not in named}
    for name, field in named.items():
        if name not in had:
            yield f"{name}, named as {field}, is on nobody's sheet. Check its spelling, or add it to a sheet."
