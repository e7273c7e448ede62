"""The game master's tools, and the petitions that the game master rules on."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from msgspec.structs import replace

from upperhand.rules import implied, names
from upperhand.rules.d20.live.decrees import decreed
from upperhand.rules.folding.game_master import revised, with_side
from upperhand.rules.luck.chance import commitment_to
from upperhand.rules.play import (
    conditions,
    powers,
    reordering,
    revising,
    rounds,
    seats,
    supplies,
    teams,
    turns,
    usable,
)
from upperhand.rules.play.entering import entry
from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.traits import (
    after_losses,
    fatigue_healed,
    is_down,
    losses,
    unhurt_value,
    value_of,
)
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.rules.rulesets.fields import first_given
from upperhand.rules.setup.admission import (
    Admission,
    check_names,
    check_reputation,
    refuse_if_reputation_is_off,
    refuse_unseen_in_teams,
    trait_names,
)
from upperhand.rules.setup.metadata import checked_meta
from upperhand.rules.setup.sheet_moves import resolve_conditions
from upperhand.schemas.commands import Adjust, End, Join, Petition, Remove, Ruling
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.play import events
from upperhand.schemas.play.position import Contest, HeldCondition, Outcome, Position, Revision
from upperhand.schemas.setup.setups import ResolvedContestant
from upperhand.schemas.setup.sheets import Condition

_ADJUSTMENTS = (
    "hurt",
    "heal",
    "hindrance",
    "modifier",
    "control",
    "hidden",
    "unseen",
    "meta",
    "reacts",
    "conditions",
    "cure",
    *supplies.FIELDS,
)


def petition(step: OpenStep, command: Petition) -> None:
    contest = step.contest
    seat = seats.standing_seat(contest, command.actor, "actor")
    sheet = contest.sheets[seat]
    # Spelled by the petitioner's own sheet: another's spelling would confirm a guess at a hidden one.
    skill = trait_names(contest.setup, [sheet])(command.skill, "skill")
    refuse_foreign(command, contest.setup.ruleset, "", dice=("reputation",))
    if command.reputation:
        refuse_if_reputation_is_off(contest.setup, "reputation")
        check_reputation(sheet, skill, "skill")
        if command.scope == "next_roll":
            raise Invalid("a reputation is granted until the GM withdraws it; leave this out", field="scope")
    step.emit(
        events.Petitioned(
            **step.stamp(),
            actor=sheet.id,
            skill=skill,
            argument=command.argument,
            scope=command.scope,
            reputation=command.reputation,
        )
    )


def rule(step: OpenStep, command: Ruling) -> None:
    contest, petitions = step.contest, step.contest.petitions
    if command.actor is not None:
        actor = contest.sheets[seats.seat_of(contest, command.actor, "actor")].id
        petitions = tuple(each for each in petitions if each.actor == actor)
    if not petitions:
        raise WrongMoment("no such petition is open; send a petition first", field="actor")
    if len(petitions) > 1:
        waiting = names.listing(each.actor for each in petitions)
        raise Invalid(f"several petitions are open; name one of {waiting}", field="actor")
    actor, skill = petitions[0].actor, petitions[0].skill
    # Checked here and not at the petition, where it would tell a player the powers on hidden sheets.
    if command.granted:
        seat, skill = contest.seats[actor], trait_names(contest.setup, contest.sheets)(skill, "skill")
        rolled = usable.rolled_as(contest, seat, skill)
        if rolled not in contest.sheets[seat].powers and (why := powers.obstacle(contest, seat, rolled)):
            raise Invalid(f"{why}; deny the petition", field="granted")
    step.emit(
        events.Ruled(
            **step.stamp(),
            actor=actor,
            skill=skill,
            granted=command.granted,
            checks=bool(command.checks) and command.granted and petitions[0].scope == "next_roll",
            scope=petitions[0].scope,
            reputation=petitions[0].reputation,
            reason=command.reason,
        )
    )


def adjust(step: OpenStep, command: Adjust) -> None:
    seat = _seat_in_play(step.contest, command.actor)
    known = (*_ADJUSTMENTS, *revising.FIELDS)
    is_given = command.withdraw or command.meta is not None
    if is_given or any(getattr(command, name) not in (None, {}, ()) for name in known):
        _adjust(step, seat, command)
    elif command.initiative is None:
        raise Invalid(f"this changes nothing; give one of {', '.join(known)}, initiative", field="hurt")
    if command.initiative is not None:
        reordering.place(step, seat, command.initiative)


def remove(step: OpenStep, command: Remove) -> None:
    seat = _seat_in_play(step.contest, command.actor)
    refuse_mid_exchange(step.contest, seat)
    actor = step.contest.sheets[seat].id
    step.emit(events.Adjusted(**step.stamp(), actor=actor, removed=True, out=True, reason=command.reason))


def _seat_in_play(contest: Contest, who: str | None) -> int:
    seat = seats.seat_of(contest, who, "actor")
    if contest.fighters[seat].removed:
        raise WrongMoment(f"{seats.label(contest, seat)} was removed; send undo, or join", field="actor")
    return seat


def _revised(step: OpenStep, seat: int, command: Adjust) -> tuple[Contest, dict[str, Any]]:
    """The contest with their new sheet and side, and what the event says of those."""
    contest = step.contest
    if not first_given(command, revising.FIELDS):
        return contest, {}
    if first_given(command, revising.BEARING_ON_PLAY):
        refuse_mid_exchange(contest, seat)
        id_ = contest.sheets[seat].id
        if any(id_ in (each.by, each.to) for each in contest.counters) or (
            command.side and any(each.by == id_ and each.kind == "advantage" for each in contest.deferred)
        ):
            raise WrongMoment(
                f"a move of {seats.label(contest, seat)} has yet to land; play on", field="actor"
            )
    revision = revising.revision(contest, seat, command)
    side = command.side and revising.side_for(contest, command.side, command.new_side)[1]
    after = revised(with_side(contest, side), revision, contest.version + 1)
    _check_names(after, (), (), "sheet")
    return after, {
        "revised": revision,
        "name": command.name and revision.sheet.name,
        "side": side,
        "rank": command.rank,
        "arrives": command.arrives and max(command.arrives, contest.round),
        "changed": (*revising.changes_in(command), *("drop",) * bool(command.drop)),
        "teams": teams.formed(after) if side and contest.phase != "initiative" else (),
    }


def _adjust(step: OpenStep, seat: int, command: Adjust) -> None:
    contest, revisions = _revised(step, seat, command)
    world, fighter = contest.setup.world, contest.fighters[seat]
    new_sheets = contest.sheets[seat : seat + 1] if revisions and not rules_of(world).has_stat_blocks else ()
    if command.hurt or command.heal or command.pools or command.uses:
        refuse_mid_exchange(contest, seat)
    if command.unseen:
        refuse_unseen_in_teams(contest.setup, "unseen")
        refuse_mid_exchange(contest, seat)
    if command.modifier is not None:
        rules_of(world).check_modifier(command.modifier, "modifier")

    if command.withdraw and not (fighter.substitute or fighter.next_skill or fighter.reputations):
        raise Invalid(
            f"{seats.label(contest, seat)} has been granted nothing; leave this out", field="withdraw"
        )
    traits = fighter.traits
    for trait, points in _by_trait(contest, seat, command.hurt, "hurt").items():
        traits = after_losses(world, traits, losses(world, traits, trait, points))
    drops = {trait: value_of(world, fighter.traits, trait) - value for trait, value in traits.items()}
    healed = {
        trait: min(
            points,
            unhurt_value(world, contest.sheets[seat], trait)
            + fighter.tracked.get("maximum", 0)
            - traits[trait],
        )
        for trait, points in _by_trait(contest, seat, command.heal, "heal").items()
    }
    is_out = is_down(world, {trait: value + healed.get(trait, 0) for trait, value in traits.items()})
    is_out |= fighter.chips == 0
    tired = fatigue_healed(healed, fighter.fatigue)
    damage = {trait: fighter.damage.get(trait, 0) + drops[trait] for trait in healed}
    given = _given(contest, seat, command, is_out)
    step.emit(
        events.Adjusted(
            **step.stamp(),
            actor=contest.sheets[seat].id,
            lost={trait: points for trait, points in drops.items() if points} if command.hurt else None,
            healed=healed or None,
            healed_fatigue=None
            if tired == implied.healed_fatigue(healed, damage, fighter.fatigue)
            else tired,
            hindrance=command.hindrance,
            modifier=command.modifier,
            control=command.control,
            hidden=command.hidden,
            unseen=command.unseen,
            meta=command.meta and checked_meta(command.meta, "meta"),
            reacts=command.reacts,
            conditions=given,
            turning=turns.following(contest, new_sheets, given),
            **revisions,
            **supplies.decreed(contest, seat, command, is_out),
            cured=tuple(_held(contest, seat, name, index) for index, name in enumerate(command.cure)),
            withdrawn=command.withdraw,
            out=None if fighter.out == "yielded" or is_out == bool(fighter.out) else is_out,
            reason=command.reason,
        )
    )


def _given(contest: Contest, seat: int, command: Adjust, is_out: bool) -> tuple[HeldCondition, ...]:
    fighter = contest.fighters[seat]
    if not command.conditions:
        return ()
    if is_out or fighter.out == "yielded":
        raise Invalid(
            f"{seats.label(contest, seat)} is out, which ends every condition; leave this out",
            field="conditions",
        )
    given = resolve_conditions(command.conditions, contest.setup.world, "conditions")
    _check_names(contest, (), given, "conditions")
    # A new condition takes the spelling of the one that it replaces, so that the fold compares no names.
    respelled = (
        replace(each, name=(conditions.among(fighter.conditions, each.name) or each).name) for each in given
    )
    if rules_of(contest.setup).has_stat_blocks:
        return tuple(decreed(contest, seat, each) for each in respelled)
    if fighter.absent:
        return tuple(
            conditions.landing_in((contest.sheets[seat].arrives or 1) - 1, each) for each in respelled
        )
    contest = replace(contest, turning=contest.turning or turns.following(contest, (), given))
    return tuple(
        replace(conditions.given(contest, each, seat, seat, waits=False), source=None) for each in respelled
    )


def _held(contest: Contest, seat: int, name: str, index: int) -> str:
    held = (each.name for each in contest.fighters[seat].conditions)
    return names.choose(name, held, f"a condition of {contest.sheets[seat].name}", f"cure[{index}]")


def _check_names(
    contest: Contest, sheets: Iterable[ResolvedContestant], given: Iterable[Condition], field: str
) -> None:
    held = (each for fighter in contest.fighters for each in fighter.conditions)
    check_names(contest.setup, (*contest.sheets, *sheets), (*held, *given), field)


def refuse_mid_exchange(contest: Contest, seat: int) -> None:
    exchanges = filter(None, (contest.exchange, contest.suspended))
    if any(seat in (each.action.seat, each.target, *each.waiting) for each in exchanges):
        raise WrongMoment(
            f"{seats.label(contest, seat)} is in an open exchange; finish that first", field="actor"
        )


def _by_trait(contest: Contest, seat: int, points: dict[str, int], field: str) -> dict[str, int]:
    if not (rules := rules_of(contest.setup)).has_attributes:
        return names.respell(points, partial(rules.choose_tiring, contest.setup.world), field)
    spell, had = trait_names(contest.setup, contest.sheets), contest.fighters[seat].traits
    return names.respell(
        points, lambda name, at: names.choose(spell(name, at), had, "on the sheet", at), field
    )


def join(step: OpenStep, command: Join) -> None:
    contest, setup = step.contest, step.contest.setup
    number, side = revising.side_for(contest, command.side, command.new_side)
    admission = Admission(setup, max(number + 1, len(setup.sides)), contest.sheets)
    entrants = admission.admit(command.contestants, "contestants")
    admission.close()
    _check_names(contest, entrants, (), "contestants")
    for index, each in enumerate(command.contestants):
        if each.arrives and each.arrives <= contest.round:
            raise Invalid(
                f"round {contest.round} has begun; give a later one, or leave this out",
                field=f"contestants[{index}].arrives",
            )
    first = contest.round + (contest.phase != "initiative")
    step.emit(
        events.Joined(
            **step.stamp(),
            **entry(setup.world, entrants, first),
            turning=turns.following(contest, entrants, ()),
            side=side,
            contestants=entrants,
            # Only the usual line of an aid asks for it.
            first_round=first if any(each.aids for each in entrants) else None,
        )
    )


def undo(step: OpenStep, earlier: Contest | None) -> None:
    step.emit(events.Undone(**step.stamp(), **_restored(step.contest, earlier)))


def reopen(step: OpenStep, earlier: Contest | None) -> None:
    """The step's chance is the new secret's, since the ending revealed the old one."""
    contest, commitment = step.contest, commitment_to(step.chance.secret)
    if contest.phase != "ended":
        raise WrongMoment("the contest has not ended; send undo to take back a step", field="type")
    step.emit(events.Reopened(**step.stamp(), **_restored(contest, earlier), commitment=commitment))


def _restored(contest: Contest, earlier: Contest | None) -> dict[str, Any]:
    if contest.undo_to == 0:
        raise WrongMoment(
            "there is no step to take back; the start of a contest or a fork stays", field="type"
        )
    if earlier is None or earlier.version != contest.undo_to:
        raise ValueError(f"undo needs the state at version {contest.undo_to}")
    then, now = (zip(each.sheets, each.side_of, strict=True) for each in (earlier, contest))
    return {
        "to": contest.undo_to,
        "restored": Position(**{name: getattr(earlier, name) for name in Position.__struct_fields__}),
        "revised": tuple(
            Revision(sheet=was[0], side=was[1]) for was, is_ in zip(then, now, strict=False) if was != is_
        ),
    }


def end(step: OpenStep, command: End) -> None:
    contest, winner = step.contest, None
    if command.winner is not None:
        winner = contest.setup.sides[seats.side_index(contest, command.winner, "winner")].name
    rounds.end(step, Outcome(winner, "ended_by_gm", None))
