"""Checks: a roll against the world, not against someone."""

from fractions import Fraction
from functools import partial

from msgspec.structs import replace

from upperhand.rules.arithmetic import card_check_target, check_target
from upperhand.rules.campaign.aptitude import (
    adjustment_for,
    aptitude_for,
    cost_of_drawing,
    die_for,
    level_in,
    payer_for,
    power_in_force,
    reputation_in,
)
from upperhand.rules.campaign.d20.checks import roll_check
from upperhand.rules.campaign.setting import terms_of, world_for
from upperhand.rules.campaign.spread import ways_to_roll
from upperhand.rules.luck import cards, dice
from upperhand.rules.luck.chance import Chance, secret_for_seed
from upperhand.rules.meaning.doubts import skill_of_check
from upperhand.rules.meaning.words import is_known
from upperhand.rules.play.powers import rolled_as
from upperhand.rules.play.traits import losses, starting_traits
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.rules.setup.attributes import choose_attribute
from upperhand.rules.setup.sheets import TraitNames, resolve_sheet
from upperhand.schemas.campaign.checks import Attempt, Capacity, CheckRequest, CheckResult
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World

LIFT_KG_PER_POINT = 8
CARRY_KG_PER_POINT = 3
THROW_M_PER_POINT = 3


def check(request: CheckRequest, secret: str) -> CheckResult:
    """A check on a sheet that is written in the request."""
    sheet = request.character
    is_d20 = (request.dc or sheet.scores) and not (sheet.attributes or sheet.skills)
    named = request.ruleset or getattr(request.world, "ruleset", None)
    world = world_for(named or ("d20" if is_d20 else None), request.world, sheet)
    if not rules_of(world).has_stat_blocks:
        return attempt_check(world, resolve_sheet(sheet, world, "character"), request, secret)
    if sheet.class_ is None:
        # Scores are all that a check needs.
        sheet = replace(sheet, hp=1, max_hp=None, dead=False, ac=10)
    return roll_check(resolve_sheet(sheet, world, "character"), request, secret)


def attempt_check(world: World, sheet: Sheet, attempt: Attempt, secret: str) -> CheckResult:
    """A check on a resolved sheet. `secret` decides the roll, unless the attempt has a `roll` or a `seed`."""
    refuse_foreign(
        attempt,
        world.ruleset or "dice",
        "",
        dice=("attribute", "effort", "push", "effort_from", "die", "reputation"),
        d20=("dc", "edge"),
    )
    if attempt.difficulty is not None and attempt.modifier is not None:
        raise Invalid("this and difficulty are one number; add them up, and give one", field="modifier")
    named = skill_of_check(
        world, [sheet], attempt.skill, bool(attempt.attribute or attempt.reputation), "skill"
    )
    skill = rolled_as(world, sheet, TraitNames(world, [sheet])(named, "skill"))
    chance = Chance(secret if attempt.seed is None else secret_for_seed(attempt.seed))
    return (_roll_under if rules_of(world).rolls_dice else _draw)(world, sheet, skill, attempt, chance)


def capacity_of(world: World, sheet: Sheet) -> Capacity:
    """What a `dice` character lifts, carries and throws with no check."""
    power = sheet.attributes[world.roles["BP"]]
    return Capacity(LIFT_KG_PER_POINT * power, CARRY_KG_PER_POINT * power, THROW_M_PER_POINT * power)


def _roll_under(world: World, sheet: Sheet, skill: str, attempt: Attempt, chance: Chance) -> CheckResult:
    if attempt.effort and attempt.push:
        raise Invalid("effort is declared before the roll or pushed after it; give one of them", field="push")
    is_famed = attempt.reputation
    if is_famed and attempt.attribute:
        raise Invalid("a reputation is always rolled on MI; remove this", field="attribute")
    attribute = attempt.attribute and choose_attribute(world, attempt.attribute, "attribute")
    aptitude = (
        reputation_in(world, sheet, skill, "skill")
        if is_famed
        else aptitude_for(world, sheet, skill, attribute)
    )
    effort, difficulty = attempt.effort or 0, attempt.difficulty or attempt.modifier or 0
    payer = payer_for(
        world, sheet, aptitude, attempt.effort_from, effort, "", world.roles["ME"] if is_famed else None
    )
    unaided = check_target(aptitude.value, aptitude.bonus, difficulty)
    parts = {"attribute": aptitude.modifier, "skill": aptitude.bonus, "difficulty": difficulty}
    parts = {"half_attribute": unaided - sum(parts.values())} | parts
    reach = unaided + effort + min(attempt.push or 0, payer.most)

    die = die_for(world, attempt.die, "die")
    ways = ways_to_roll(die)
    succeeding = 0 if aptitude.useless else sum(count for total, count in ways.items() if total < reach)
    odds = Fraction(succeeding, sum(ways.values()))
    if attempt.roll is None:
        thrown = dice.with_faces(die, dice.throw(die, partial(chance.fraction, 0, 0, 0, "action")))
    else:
        thrown = dice.table_throw(die, attempt.roll, "roll")
    roll = thrown.total
    success = roll < reach and not aptitude.useless
    if success:
        effort = max(effort, roll + 1 - unaided)
    target = unaided + effort
    return CheckResult(
        skill=skill,
        attribute=aptitude.attribute,
        target=target,
        parts=parts | {"effort": effort},
        roll=roll,
        source="server" if attempt.roll is None else "table",
        dice=die.text,
        faces=thrown.faces,
        success=success,
        margin=min(target - roll, -1) if aptitude.useless else target - roll,
        chance=float(odds),
        exact_chance=str(odds),
        effort=effort,
        botch=aptitude.useless,
        catastrophe=False,
        fatigue={payer.attribute: effort} if effort else {},
        capacity=capacity_of(world, sheet) if aptitude.attribute == world.roles["BP"] else None,
        warnings=(
            *_warnings(world, sheet, skill, aptitude.attribute),
            *_without_luck(die, odds),
            *(_ruling(world, sheet, skill) if is_famed else ()),
        ),
    )


def _warnings(world: World, sheet: Sheet, skill: str, attribute: str) -> tuple[str, ...]:
    if is_known(skill) or any(skill in known for known in (sheet.attributes, sheet.skills, world.skills)):
        return ()
    return (
        f"{skill} is neither on the sheet nor in the world, so it was tried at +0 on {attribute}; "
        "check the spelling, or place it in the world's skills",
    )


def _without_luck(die: dice.Dice, odds: Fraction) -> tuple[str, ...]:
    if die.sizes:
        return ()
    return (
        f"The die {die.text} is taken flat, so this check was certain to {'succeed' if odds else 'fail'}; "
        "to forbid that, set die in the world's terms",
    )


def _ruling(world: World, sheet: Sheet, skill: str) -> tuple[str, ...]:
    is_paid_for = any(attack.reputation and attack.skill == skill for attack in sheet.attacks)
    if is_paid_for or terms_of(world).reputation != "ruling":
        return ()
    return (
        f"The sheet has no reputation in {skill}, so by the world's terms this stands only if the "
        "GM allows it",
    )


def _draw(world: World, sheet: Sheet, skill: str, attempt: Attempt, chance: Chance) -> CheckResult:
    fatigue, spent = cost_of_drawing(world, sheet, skill, "skill")
    field = "modifier" if attempt.difficulty is None else "difficulty"
    level, deck = level_in(sheet, skill), cards.deck_of(world)
    adjustment = adjustment_for(world, sheet, attempt.modifier or attempt.difficulty or 0, 0, field)
    reach, target = level + adjustment, card_check_target(level, adjustment, 0)
    odds = Fraction(sum(card <= target for card in deck), len(deck))
    if attempt.roll is None:
        card = cards.draw(chance.fraction(0, 0, 0, "action"), deck)
    else:
        card = cards.table_card(attempt.roll, "roll", deck)
    is_face = card == cards.FACE_CARD
    return CheckResult(
        skill=skill,
        target=target,
        parts={"level": level, "adjustment": adjustment},
        roll=cards.as_shown(card),
        source="server" if attempt.roll is None else "table",
        success=card <= target,
        margin=min(reach - card, -1) if is_face else reach - card,
        chance=float(odds),
        exact_chance=str(odds),
        effort=0,
        botch=is_face,
        catastrophe=is_face,
        fatigue=fatigue,
        damage=_backfire(world, sheet, skill, fatigue) if is_face else {},
        spent=spent,
    )


def _backfire(world: World, sheet: Sheet, skill: str, tax: dict[str, int]) -> dict[str, int]:
    power = power_in_force(world, sheet, skill)
    left = {track: room - tax.get(track, 0) for track, room in starting_traits(world, sheet).items()}
    return losses(world, left, "body", (power and power.backfire) or 0)
