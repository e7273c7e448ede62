"""What one sheet plainly means in a fight: its attacks' skills, reach and number, and its defence."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import cards
from upperhand.rules.meaning import words
from upperhand.rules.meaning.reading import Reading, whose
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import AnySheet
from upperhand.rules.setup.mends import field_at
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.reviews import Path
from upperhand.schemas.setup.setups import Contestant, PlanLine
from upperhand.schemas.setup.sheets import Attack, Sheet
from upperhand.schemas.setup.worlds import World

_USUAL_DEFENCES = words.Lookalikes(("Dodge", "Parry", "Shield", "Evasion", "Defense"))


def sheet_as_meant(sheet: AnySheet, world: World, field: str = "") -> AnySheet:
    """For a sheet that is in no contest yet. `world` is resolved."""
    if rules_of(world).has_stat_blocks:
        return sheet
    return armed(Reading(world), sheet, (field,) if field else (), None)


def armed(reading: Reading, sheet: AnySheet, at: Path, usual: str | None) -> AnySheet:
    """`usual` is the skill of the fight, if it has one."""
    usual = (isinstance(sheet, Contestant) and sheet.substitute) or usual or reading.plain_skill
    attacks = []
    for index, attack in enumerate(sheet.attacks):
        place = (*at, "attacks", index)
        if attack.ploy is None:
            attack = _with_reach(reading, sheet, _with_skill(reading, sheet, attack, place, usual), place)
        attacks.append(attack)
    sheet = _with_actions(reading, replace(sheet, attacks=tuple(attacks)), at)
    return _with_defense(reading, sheet, at, usual)


def with_ploys(reading: Reading, sheet: AnySheet, at: Path) -> AnySheet:
    """A ploy too rolls the skill that it is named after."""
    attacks = list(sheet.attacks)
    for index, ploy in enumerate(attacks):
        place = (*at, "attacks", index)
        skill = None if ploy.ploy is None or ploy.skill else skill_for(reading, sheet, ploy, place)
        if skill and words.is_named_after(ploy.name, skill):
            reading.choose((*place, "skill"), f"{whose(sheet, ploy.name)} rolls {skill}.")
            attacks[index] = replace(ploy, skill=skill)
    return replace(sheet, attacks=tuple(attacks))


def skill_for(reading: Reading, sheet: Sheet, attack: Attack, at: Path | None = None) -> str | None:
    """The skill that an attack which names none is plainly made with."""
    own = {name: bonus for name, bonus in reading.skills(sheet).items() if name not in cards.ALWAYS_QUALITIES}
    world = reading.world
    schools = (terms for name, terms in world.powers.items() if names.find(name, own))
    others = (*world.skills, *(spell for school in schools for spell in school.covers or ()))
    ranks = {name: kin for name in own if (kin := words.kinship(attack.name, name))}
    if not any(kin >= (2,) for kin in ranks.values()) and words.is_any_blow(attack.name):
        ranks = {name: (2,) for name in own if words.is_martial(name)}
    named = (name for name in others if words.is_named_after(attack.name, name))
    # Training with such weapons is worth more than a name that only the world knows.
    ranks = ranks or {name: words.kinship(attack.name, name) for name in named}
    if not ranks:
        return None
    best = [name for name, kin in ranks.items() if kin == max(ranks.values())]
    if ranks[best[0]] >= (2,) and len({own.get(name, 0) for name in best}) > 1 and at is not None:
        raise Invalid(
            f"{attack.name} could roll {' or '.join(best[:3])}; name one", field=field_at((*at, "skill"))
        )
    return max(best, key=lambda name: own.get(name, 0))


def _with_skill(reading: Reading, sheet: Sheet, attack: Attack, at: Path, usual: str) -> Attack:
    is_trained = reading.bonus(sheet, usual) is not None or names.fold(usual) != names.fold(
        reading.plain_skill
    )
    if attack.skill or (is_trained and words.is_any_blow(attack.name)):
        return attack
    skill = skill_for(reading, sheet, attack, at)
    if not (skill and words.is_named_after(attack.name, skill)):
        if slip := words.Lookalikes(reading.skills(sheet)).slip_within(attack.name):
            raise Invalid(
                f"{attack.name!r} is nearly the skill {slip!r}; correct the one that is misspelt, or name "
                "the attack's skill",
                field=field_at((*at, "name")),
            )
        # A skill with such weapons gives way to the one that the fight is about, if they are better at that.
        if skill and is_trained and (reading.bonus(sheet, usual) or 0) >= (reading.bonus(sheet, skill) or 0):
            return attack
    if skill is None or names.find(skill, [usual]):
        return attack
    reading.choose(
        (*at, "skill"), f"{whose(sheet, attack.name)} rolls {skill}.", f"Roll {usual}", skill=usual
    )
    return replace(attack, skill=skill)


def _with_reach(reading: Reading, sheet: Sheet, attack: Attack, at: Path) -> Attack:
    reach = words.reach_of(attack.name)
    if reach == "melee" or attack.reputation:
        return attack
    filled: dict[str, Any] = {}
    if attack.ranged is None and reach != "handless":
        filled["ranged"] = True
    if attack.manual is None and reach != "thrown" and reading.is_dice:
        filled["manual"] = False
    if filled:
        said = {"ranged": "is ranged", "manual": "gains nothing from strength"}
        text = f"{whose(sheet, attack.name)} {' and '.join(said[name] for name in filled)}."
        opposite = {name: not value for name, value in filled.items()}
        reading.choose((*at, next(iter(filled))), text, "Make it a blow by hand", **opposite)
    return replace(attack, **filled)


def _with_actions(reading: Reading, sheet: AnySheet, at: Path) -> AnySheet:
    """Beside `Claw x2` a bite is a third attack. Any other attack is made in a claw's place, once a round."""
    counts = {
        index: words.count_in(each.name) for index, each in enumerate(sheet.attacks) if each.ploy is None
    }
    counted = [index for index, count in counts.items() if 1 < count != sheet.attacks[index].uses]
    if sheet.actions > 1 or not counted:
        return sheet
    attack, count = sheet.attacks[counted[0]], counts[counted[0]]
    others = [index for index, each in enumerate(sheet.attacks) if index not in counted]
    natural = [index for index, each in enumerate(sheet.attacks) if words.is_natural(each.name)]
    joined = [each for each in others if each in natural and _is_free(sheet.attacks[each])]
    joined = joined if counted[0] in natural else []
    is_unclear = len({counts[each] for each in counted}) > 1 or len(set(counted) & set(natural)) > 1
    if is_unclear or count + len(joined) > limits.ACTIONS_PER_ROUND or words.is_used_up(attack.name):
        raise Invalid(
            f"{attack.name!r} leaves open how many attacks they make in a round; give actions, or take the "
            "number out of the name and give uses",
            field=field_at((*at, "attacks", counted[0], "name")),
        )
    once = [each for each in others if sheet.attacks[each].recharge is None]
    attacks = tuple(replace(each, recharge=0) if n in once else each for n, each in enumerate(sheet.attacks))
    text = f"{whose(sheet, attack.name)} is {count} attacks, so they have {count + len(joined)} actions."
    if once:
        text += f" They use {names.listing(attacks[each].name for each in once)} at most once a round."
    reading.choose((*at, "actions"), text)
    sheet = replace(sheet, attacks=attacks, actions=count + len(joined))
    return _leading_with(sheet, [attacks[each] for each in joined])


def _is_free(attack: Attack) -> bool:
    return attack.uses is None and not (attack.recharge or attack.tax or attack.spend)


def _leading_with(sheet: AnySheet, attacks: Sequence[Attack]) -> AnySheet:
    """Or else the better of claw and bite would be made every time."""
    if not attacks or not isinstance(sheet, Contestant) or sheet.tactics.plan:
        return sheet
    plan = tuple(PlanLine(use=each.name) for each in attacks)
    return replace(sheet, tactics=replace(sheet.tactics, plan=plan))


def _with_defense(reading: Reading, sheet: AnySheet, at: Path, usual: str) -> AnySheet:
    skills = reading.skills(sheet)
    best = max(filter(words.is_defence, skills), key=skills.__getitem__, default=None)
    for name in skills if best is None and not sheet.defense else ():
        if slip := _USUAL_DEFENCES.slip_for(name):
            raise Invalid(
                f"{name!r} is nearly {slip!r}; correct it, or name their defense",
                field=field_at((*at, "defense")),
            )
    if sheet.defense or best is None or names.find(best, [usual]):
        return sheet
    if (trained := reading.bonus(sheet, usual)) is not None and trained > skills[best]:
        return sheet
    text = f"{whose(sheet, 'defense')} rolls {best}." if sheet.name else f"{best} defends."
    reading.choose((*at, "defense"), text, f"Defend with {usual}", defense=usual)
    return replace(sheet, defense=best)
