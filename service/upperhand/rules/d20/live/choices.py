"""What someone who is awaited may choose, and what a command has chosen."""

from typing import Any, Literal

from upperhand.rules import names
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.building.fights import fight_of
from upperhand.rules.d20.live import loop
from upperhand.rules.d20.live.logbook import dice_text
from upperhand.rules.d20.records import Fight, Fighter, Move
from upperhand.rules.d20.steps import aiming, paying, tactics
from upperhand.rules.d20.steps.field import is_covered, is_dying, may_pick
from upperhand.rules.play import seats, targets
from upperhand.schemas.commands import Act
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.play.beats import ChosenMove, Question
from upperhand.schemas.play.position import Contest
from upperhand.schemas.play.state import AidChoice, AttackChoice, Awaiting

_TAKES: tuple[Literal["action", "bonus", "free"], ...] = ("action", "bonus", "free", "action")


def awaited(contest: Contest, fight: Fight | None = None, *, with_moves: bool = True) -> Awaiting | None:
    """None if the rules can go on by themselves. Listing an actor's moves is most of the work."""
    if contest.beat:
        question = contest.beat.question
        return _asked(contest, question) if question else None
    fight = fight or fight_of(contest)
    rolling = loop.yet_to_roll(contest, fight)
    if any(seats.is_manual(contest, seat) for seat in rolling):
        rollers = dict.fromkeys(seats.ids(contest, rolling), "1d20")
        return Awaiting(
            contestant=None, command="initiative", rollers=rollers, entered=tuple(contest.entered) or None
        )
    if seats.is_manual(contest, fight.actor.seat) and loop.awaits_move(fight):
        actor = contest.sheets[fight.actor.seat].id
        return _moves(contest, fight) if with_moves else Awaiting(contestant=actor, command="act")
    return None


def _asked(contest: Contest, question: Question) -> Awaiting | None:
    fighter = contest.fighters[contest.seats[question.actor]]
    if fighter.control == "auto" or (fighter.reacts == "auto" and not question.dice):
        return None
    if question.dice:
        assert contest.beat
        aimed, attack = (question.target or "",), contest.beat.choice.move
        return Awaiting(
            contestant=question.actor, command="damage", targets=aimed, attack=attack, die=question.dice
        )
    return Awaiting(
        contestant=question.actor,
        command="react",
        save=question.save,
        edge=question.edge,
        ability=question.ability,
        die=question.save and ("2d20" if question.edge else "1d20"),
    )


def pickable(fight: Fight, move: Move) -> list[int]:
    return [
        each.seat for each in aiming.reachable(fight.actor, move) if may_pick(fight, fight.actor, move, each)
    ]


def _bystanders(fight: Fight, move: Move, reach: list[int]) -> list[int]:
    """The tabletop has the map, so an area catches whoever is named, a friend too."""
    others = fight.fighters if move.is_area and not move.is_aid else ()
    return [
        each.seat
        for each in others
        if each is not fight.actor and each.status == w.STANDING and each.seat not in reach
    ]


def _levels(actor: Fighter, move: Move) -> tuple[int, ...]:
    return tuple(
        level for level in range(move.level, w.SPELL_LEVELS + 1) if move.takes_slot and actor.left[level - 1]
    )


def _is_free(move: Move) -> bool:
    """It spends nothing, and drops no spell that is kept up. A cantrip is such a move."""
    return move.cell < 0 and move.pool < 0 and not (move.takes_slot or move.needs_focus)


def _usual(contest: Contest, fight: Fight) -> Move | None:
    """The attack that their tactics would make if that spends nothing, or else the first plain one that fits.

    Tactics know every sheet, so they are not asked while a foe's is hidden.
    """
    actor = fight.actor
    if not any(
        contest.fighters[each.seat].is_secret and each.status == w.STANDING for each in actor.side.foes
    ):
        tactics.choose(fight)
        move, fight.flees = fight.move, False
        if move and not move.is_aid and _is_free(move):
            return move
    own = actor.creature.moves[: len(contest.sheets[actor.seat].attacks)]
    plain = (each for each in own if _is_free(each) and tactics.is_usable(fight, actor, each))
    return next((each for each in plain if pickable(fight, each)), None)


def _moves(contest: Contest, fight: Fight) -> Awaiting:
    actor, attacks, aids = fight.actor, [], []
    for move in actor.creature.moves:
        if tactics.is_usable(fight, actor, move) and (reach := pickable(fight, move)):
            shared: dict[str, Any] = {
                "name": move.name,
                "dice": dice_text(move.parts, 1) if move.parts else None,
                "uses": actor.left[move.cell] if move.cell >= 0 else None,
                "targets": seats.ids(contest, reach),
                "max_targets": len(reach) if move.is_area else max(move.targets, move.times),
                "takes": "legendary" if fight.stage == w.LEGENDARY else _TAKES[move.takes],
                "cost": move.legendary if fight.stage == w.LEGENDARY else None,
                "levels": _levels(actor, move),
                "spreads": move.spreads,
            }
            given = move.status.definition if move.status else None
            if move.is_aid:
                aids.append(AidChoice(**shared, revives=move.revives, grants=given))
                continue
            attacks.append(
                AttackChoice(
                    **shared,
                    harms=w.HP,
                    damage=move.mean // 100,
                    to_hit=move.to_hit if move.rolls else None,
                    save=w.SCORES[move.save] if move.save >= 0 else None,
                    dc=move.dc or None,
                    ranged=move.is_ranged,
                    inflicts=given,
                    harmless=not move.parts,
                    bystanders=seats.ids(contest, _bystanders(fight, move, reach)),
                )
            )
    usual = _usual(contest, fight)
    return Awaiting(
        contestant=contest.sheets[actor.seat].id,
        command="act",
        alternatives=("pass", "yield"),
        targets=tuple(dict.fromkeys(id_ for each in attacks for id_ in each.targets or ())),
        attack=usual.name if usual else None,
        attacks=tuple(attacks),
        aids=tuple(aids) or None,
        die="1d20",
        actions_left=None if fight.stage == w.LEGENDARY else fight.actions,
        legendary_left=actor.creature.legendary_actions - actor.legendary_spent
        if fight.stage == w.LEGENDARY
        else None,
    )


def choice_of(contest: Contest, fight: Fight, act: Act) -> ChosenMove:
    actor, found, field = fight.actor, targets.named(contest, act), "aid" if act.aid else "attack"
    if act.attack and act.aid:
        raise Invalid("an action is an attack or an aid; give only one of them", field="aid")
    move = _named(contest, fight, act.attack or act.aid, field) or _unnamed(
        contest, fight, [] if act.overrule else found
    )
    level = act.level or next(iter(_levels(actor, move)), 0)
    if act.level and act.level not in _levels(actor, move):
        left = names.listing(map(str, _levels(actor, move)))
        why = f"slots of level {left} are left for it" if move.takes_slot else "it takes no slot"
        raise Invalid(f"{move.name} cannot be cast with a slot of level {act.level}: {why}", field="level")
    if act.roll is not None and not move.rolls:
        raise Invalid(f"{move.name} makes no attack roll; leave this out", field="roll")
    picked = _targets(contest, fight, move, max(0, level - move.level) * move.takes_slot, found, act)
    return ChosenMove(
        move=move.name,
        targets=seats.ids(contest, picked),
        level=level,
        modifier=act.modifier,
        edge=act.edge,
        roll=act.roll,
        damage_roll=act.heal_roll if move.is_aid else act.damage_roll,
        ask_damage=act.ask_damage,
        overruled=act.overrule,
    )


def _named(contest: Contest, fight: Fight, name: str | None, field: str) -> Move | None:
    if name is None:
        return None
    actor, moves = fight.actor, {move.name: move for move in fight.actor.creature.moves}
    move = moves[names.choose(name, moves, f"a move of {contest.sheets[actor.seat].name}", field)]
    if not paying.can_pay(actor, move):
        why = "has not recharged" if move.recharge else "has no use, slot or points left, or is barred"
        raise Invalid(f"{move.name} {why}; choose another move", field=field)
    if not paying.fits_turn(fight, actor, move):
        why = (
            "is no legendary action that they can afford"
            if fight.stage == w.LEGENDARY
            else "does not fit what is left of this turn"
        )
        raise WrongMoment(f"{move.name} {why}; choose another move, or pass", field=field)
    return move


def _unnamed(contest: Contest, fight: Fight, found: list[int]) -> Move:
    """A command that names no move never spends anything."""
    usual, sheet = _usual(contest, fight), contest.sheets[fight.actor.seat]
    own = fight.actor.creature.moves[: len(sheet.attacks)]
    for move in filter(None, (usual, *(each for each in own if _is_free(each)))):
        reach = pickable(fight, move)
        if tactics.is_usable(fight, fight.actor, move) and reach and set(found) <= set(reach):
            return move
    raise Invalid(
        f"{sheet.name} has no plain attack for this; name an attack or an aid, or pass", field="attack"
    )


def _targets(contest: Contest, fight: Fight, move: Move, boost: int, found: list[int], act: Act) -> list[int]:
    actor, reach, field = fight.actor, pickable(fight, move), "targets" if act.targets else "target"
    most = max(aiming.most_targets(move, boost), aiming.rays(move, boost))
    allowed = {*reach, *_bystanders(fight, move, reach)}
    if act.overrule:
        reached = (
            each for each in fight.fighters if each.status == w.STANDING or (move.revives and is_dying(each))
        )
        allowed |= {each.seat for each in reached if move.is_aid or each is not actor}
    for seat in found:
        target = fight.fighters[seat]
        if seat not in allowed:
            is_screened = not move.is_ranged and (is_covered(fight, actor) or is_covered(fight, target))
            why = ", as the front rank is between them" * (is_screened and not move.is_aid)
            mend = (
                f"name one of {names.listing(seats.ids(contest, reach))}" if reach else "choose another move"
            )
            raise Invalid(f"{move.name} cannot pick {seats.label(contest, seat)}{why}; {mend}", field=field)
    if len(found) > most and not move.is_area:
        raise Invalid(f"{move.name} picks at most {most}, not {len(found)}; name fewer", field=field)
    if not found and not reach:
        raise Invalid(
            f"{move.name} has nobody to pick; choose another move", field="aid" if move.is_aid else "attack"
        )
    if not found and len(reach) > aiming.most_targets(move, boost):
        known = names.listing(seats.ids(contest, reach))
        raise Invalid(
            f"there are several to choose from; name {'one' if most == 1 else 'some'} of {known}",
            field="target" if most == 1 else "targets",
        )
    return found or reach
