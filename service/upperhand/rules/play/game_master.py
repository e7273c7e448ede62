"""The game master's tools, and the petitions that the game master rules on."""

from msgspec.structs import fields

from upperhand.rules import implied, names
from upperhand.rules.play import powers, rounds, seats
from upperhand.rules.play.step import OpenStep
from upperhand.rules.play.traits import (
    after_losses,
    entering_traits,
    fatigue_healed,
    is_down,
    losses,
    starts_out,
    value_of,
)
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.admission import Admission, trait_names
from upperhand.rules.setup.qualities import choose_track
from upperhand.schemas import events
from upperhand.schemas.commands import Adjust, End, Join, Petition, Ruling
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.position import Contest, Outcome, Position

_ADJUSTMENTS = ("hurt", "heal", "hindrance", "modifier", "control", "hidden")


def petition(step: OpenStep, command: Petition) -> None:
    contest = step.contest
    seat = seats.standing_seat(contest, command.actor, "actor")
    sheet = contest.sheets[seat]
    # Spelled by the petitioner's own sheet: another's spelling would confirm a guess at a hidden one.
    skill = trait_names(contest.setup, [sheet])(command.skill, "skill")
    step.emit(events.Petitioned(**step.stamp(), actor=sheet.id, skill=skill, argument=command.argument))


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
        if skill not in contest.sheets[seat].powers and (why := powers.obstacle(contest, seat, skill)):
            raise Invalid(f"{why}; deny the petition", field="granted")
    step.emit(
        events.Ruled(**step.stamp(), actor=actor, skill=skill, granted=command.granted, reason=command.reason)
    )


def adjust(step: OpenStep, command: Adjust) -> None:
    contest, world = step.contest, step.contest.setup.world
    seat = seats.seat_of(contest, command.actor, "actor")
    fighter = contest.fighters[seat]
    if all(getattr(command, name) in (None, {}) for name in _ADJUSTMENTS):
        raise Invalid(f"this changes nothing; give one of {', '.join(_ADJUSTMENTS)}", field="hurt")
    if command.hurt or command.heal:
        refuse_mid_exchange(contest, seat)
    if command.modifier is not None:
        rules_of(world).check_modifier(command.modifier, "modifier")

    traits = fighter.traits
    for trait, points in _by_trait(contest, seat, command.hurt, "hurt").items():
        traits = after_losses(world, traits, losses(world, traits, trait, points))
    drops = {trait: value_of(world, fighter.traits, trait) - value for trait, value in traits.items()}
    healed = {
        trait: min(points, _unhurt(contest, seat, trait) - traits[trait])
        for trait, points in _by_trait(contest, seat, command.heal, "heal").items()
    }
    is_out = is_down(world, {trait: value + healed.get(trait, 0) for trait, value in traits.items()})
    tired = fatigue_healed(healed, fighter.fatigue)
    damage = {trait: fighter.damage.get(trait, 0) + drops[trait] for trait in healed}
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
            out=None if fighter.out == "yielded" or is_out == bool(fighter.out) else is_out,
            reason=command.reason,
        )
    )


def refuse_mid_exchange(contest: Contest, seat: int) -> None:
    exchange = contest.exchange
    if exchange and seat in (exchange.action.seat, exchange.target):
        raise WrongMoment(
            f"{seats.label(contest, seat)} is in an open exchange; finish that first", field="actor"
        )


def _by_trait(contest: Contest, seat: int, points: dict[str, int], field: str) -> dict[str, int]:
    if rules_of(contest.setup).has_qualities:
        return names.respell(points, choose_track, field)
    spell, had = trait_names(contest.setup, contest.sheets), contest.fighters[seat].traits
    return names.respell(
        points, lambda name, at: names.choose(spell(name, at), had, "on the sheet", at), field
    )


def _unhurt(contest: Contest, seat: int, trait: str) -> int:
    """How far healing can bring a trait: an empty track, or the value it entered with."""
    sheet, world = contest.sheets[seat], contest.setup.world
    return value_of(world, rules_of(world).unhurt_traits(sheet), trait)


def join(step: OpenStep, command: Join) -> None:
    contest, setup = step.contest, step.contest.setup
    side = setup.sides[seats.side_index(contest, command.side, "side")]
    admission = Admission(setup, len(setup.sides), contest.sheets)
    entrants = admission.admit(command.contestants, "contestants")
    admission.close()
    out = tuple(each.id for each in entrants if starts_out(setup.world, each))
    step.emit(
        events.Joined(
            **step.stamp(),
            side=side.name,
            contestants=entrants,
            out=out,
            traits=entering_traits(setup.world, entrants),
        )
    )


def undo(step: OpenStep, earlier: Contest | None) -> None:
    to = step.contest.undo_to
    if to == 0:
        raise WrongMoment(
            "there is no step to take back; the start of a contest or a fork stays", field="type"
        )
    if earlier is None or earlier.version != to:
        raise ValueError(f"undo needs the state at version {to}")
    restored = Position(**{field.name: getattr(earlier, field.name) for field in fields(Position)})
    step.emit(events.Undone(**step.stamp(), to=to, restored=restored))


def end(step: OpenStep, command: End) -> None:
    contest, winner = step.contest, None
    if command.winner is not None:
        winner = contest.setup.sides[seats.side_index(contest, command.winner, "winner")].name
    rounds.end(step, Outcome(winner, "ended_by_gm", None))
