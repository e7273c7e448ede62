"""An aid: its check, what it costs, and what it does for its targets."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from upperhand.rules import arithmetic, names
from upperhand.rules.evolve import tired
from upperhand.rules.luck import cards, dice
from upperhand.rules.play import conditions, effort, moves, powers, rolls, seats, strikes, targets, usable
from upperhand.rules.play.landing import land
from upperhand.rules.play.moves import Intent
from upperhand.rules.play.step import OpenStep
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.schemas.commands import Act, TableRoll
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.events import AidCheck, Aided, Roll
from upperhand.schemas.play.position import Contest, Impact, Throw
from upperhand.schemas.setup.sheets import Aid

_CHECK_FIELDS = ("die", "roll", "effort_from")


class AidIntent(NamedTuple):
    """`check` is the roll that it needs, whose `modifier` is the difficulty.

    `shown` holds the table's healing.
    """

    seat: int
    aid: Aid
    targets: tuple[int, ...]
    tax: Mapping[str, int]
    check: Intent | None
    shown: Mapping[str, Throw] = {}
    flavor: str | None = None


def plain_aid(contest: Contest, seat: int, aid: Aid, picked: Sequence[int]) -> AidIntent:
    """The aid when its user chooses nothing else."""
    skill = usable.aid_skill(contest, seat, aid)
    if skill and contest.fighters[seat].next_checks:
        skill = moves.due_skill(contest, seat, skill)
    return checked_with(contest, seat, aid, picked, skill)


def checked_with(
    contest: Contest, seat: int, aid: Aid, picked: Sequence[int], skill: str | None
) -> AidIntent:
    taxed = usable.taxed_attribute(contest, seat, aid)
    tax = {taxed: aid.tax or 0} if taxed else {}
    check = (
        moves.plain_intent(contest, seat, skill, None)._replace(modifier=aid.difficulty) if skill else None
    )
    if check and contest.sheets[seat].tactics.effort_from:
        check = check._replace(payer=effort.richest_payer(contest, seat, tax))
    return AidIntent(seat, aid, tuple(picked), tax, check)


def intend_aid(contest: Contest, act: Act) -> AidIntent:
    seat = moves.whose_turn(contest, act.actor)
    sheet = contest.sheets[seat]
    by_name = {aid.name: aid for aid in sheet.aids}
    aid = by_name[names.choose(act.aid or "", by_name, f"an aid of {sheet.name}", "aid")]
    if why := usable.obstacle(contest, seat, aid):
        raise Invalid(f"{why}; choose one that awaiting lists", field="aid")
    refuse_foreign(act, contest.setup.ruleset, "", dice=(*moves.DICE_FIELDS, "heal_roll", "heal_rolls"))
    moves.refuse_given(
        act, (*moves.ATTACK_FIELDS, "damage_rolls", "skill"), "an aid has no use for this; leave it out"
    )
    picked = targets.check(contest, seat, aid, targets.named(contest, act), act)
    shown = strikes.throws_by_target(
        contest, healing_dice(aid), act.heal_roll, act.heal_rolls, picked, "heal_roll"
    )
    intent = plain_aid(contest, seat, aid, picked)._replace(shown=shown, flavor=act.flavor)
    return intent._replace(check=_chosen_check(contest, intent, act))


def healing_dice(aid: Aid) -> dice.Dice:
    return dice.parse(aid.dice or aid.heals or 0)


def give(step: OpenStep, intent: AidIntent, shown: TableRoll | None) -> None:
    """The check comes first, then the fatigue, so that someone may heal what the aid has just cost them."""
    contest, seat, aid = step.contest, intent.seat, intent.aid
    id_, drawn = contest.sheets[seat].id, intent.check.power if intent.check else None
    power = powers.power_on(contest.sheets[seat], drawn)
    check, success = _check(step, intent.check, shown) if intent.check else (None, True)
    fatigue = dict(intent.tax)
    if intent.check and intent.check.effort and intent.check.payer:
        fatigue[intent.check.payer] = fatigue.get(intent.check.payer, 0) + intent.check.effort
    if power and power.tax:
        fatigue[powers.taxed_track(power)] = power.tax
    heal_rolls: dict[str, Roll] = {}
    impacts = tuple(_effects(step, intent, heal_rolls)) if success else ()
    if power and power.backfire and check and check.card == "face":
        impacts = (Impact(kind="backfire", by=id_, to=id_, points=power.backfire, trait="body"),)
    waits = contest.setup.order == "simultaneous"
    landed = land(step, () if waits else impacts, tired(contest, seat, fatigue))
    actions_used, actions_left = rolls.using_an_action(contest, seat)
    step.emit(
        Aided(
            **step.stamp(),
            **landed,
            actions_used=actions_used,
            actions_left=actions_left,
            actor=id_,
            aid=aid.name,
            targets=seats.ids(contest, intent.targets),
            success=success,
            check=check,
            heal_rolls=heal_rolls,
            fatigue=fatigue,
            power=drawn,
            ready_in_round=arithmetic.ready_again_in_round(contest.round, power.windup)
            if power and power.windup
            else None,
            move_ready_in_round=usable.ready_after_use(contest, aid),
            spent=usable.spending(aid),
            flavor=intent.flavor,
            deferred=impacts if waits else (),
            paused=step.is_full and not seats.is_decided(contest, without=landed["out"]),
        )
    )


def _chosen_check(contest: Contest, intent: AidIntent, act: Act) -> Intent | None:
    check = intent.check
    if check is None:
        why = f"{intent.aid.name} always works, and takes no roll; leave this out"
        moves.refuse_given(act, _CHECK_FIELDS, why)
        if act.effort or act.modifier:
            raise Invalid(why, field="effort" if act.effort else "modifier")
        return None
    if act.effort and contest.setup.effort == "off":
        raise Invalid("effort is 'off' in this contest; leave it out", field="effort")
    rules_of(contest.setup).check_modifier(act.modifier, "modifier")
    check = check._replace(modifier=check.modifier + act.modifier)
    if check.die is None:
        return check
    payer = effort.checked_payer(
        contest, check.seat, act.effort_from, check.payer or "", act.effort, intent.tax, "effort"
    )
    return check._replace(die=moves.chosen_die(contest, act.die, check.die), effort=act.effort, payer=payer)


def _check(step: OpenStep, intent: Intent, shown: TableRoll | None) -> tuple[AidCheck, bool]:
    contest, seat = step.contest, intent.seat
    address = rolls.Address(seat, seat, "action", contest.fighters[seat].actions_used)
    thrown = rolls.fall(step, address, intent.die, shown, "roll")
    number = thrown.number
    if intent.attribute is None:
        level, wounded = rolls.level_rolled(contest, intent), rolls.penalty(contest, seat)
        target = arithmetic.card_check_target(level, intent.modifier, wounded)
        parts = {"level": level, "difficulty": intent.modifier, "wounds": -wounded}
        parts["held"], success = target - sum(parts.values()), number <= target
    else:
        value, bonus = contest.fighters[seat].traits[intent.attribute], rolls.skill_bonus(contest, intent)
        target = arithmetic.check_target(value, bonus, intent.modifier) + intent.effort
        parts = {
            "attribute": arithmetic.attribute_modifier(value),
            "skill": bonus,
            "difficulty": intent.modifier,
            "effort": intent.effort,
        }
        parts, success = (
            {"half_attribute": target - sum(parts.values())} | parts,
            value > 0 and number < target,
        )
    return AidCheck(
        dice=thrown.dice,
        faces=thrown.faces,
        total=thrown.total,
        card=thrown.card,
        source="server" if shown is None else "table",
        skill=intent.skill,
        parts=parts,
        target=target,
        roll=number if intent.die else cards.as_shown(number),
    ), success


def _effects(step: OpenStep, intent: AidIntent, heal_rolls: dict[str, Roll]) -> Iterator[Impact]:
    """For each target it heals, then cures, then grants. The rolls are noted in `heal_rolls`."""
    contest, aid, seat = step.contest, intent.aid, intent.seat
    by, used = contest.sheets[seat].id, contest.fighters[seat].actions_used
    for target in intent.targets:
        to = contest.sheets[target].id
        if aid.heals:
            address = rolls.Address(seat, seat, "damage", used, target * (aid.targets != 1))
            points, roll = rolls.points_of(step, healing_dice(aid), address, intent.shown.get(to))
            if roll:
                heal_rolls[to] = roll
            yield Impact(
                kind="heal", by=by, to=to, points=points, trait=contest.setup.harms, revives=aid.revives
            )
        if aid.cures:
            yield Impact(kind="cure", by=by, to=to, cured=aid.cures)
        if aid.grants:
            held = conditions.given(
                contest, aid.grants, seat, target, waits=contest.setup.order == "simultaneous"
            )
            yield Impact(kind="grant", by=by, to=to, condition=held)
