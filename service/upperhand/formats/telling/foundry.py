"""An event's dice as Foundry VTT's rolls. They hold only numbers, so they need no escaping."""

from itertools import groupby, islice

from upperhand.rules.luck import dice
from upperhand.schemas.play.events import Aided, Effect, Event, InitiativeRolled, Roll, Rolled
from upperhand.schemas.play.feeds import (
    FoundryDie,
    FoundryFace,
    FoundryNumber,
    FoundryOperator,
    FoundryRoll,
    FoundryTerm,
)


def rolls_in(event: Event) -> tuple[FoundryRoll, ...]:
    """Cards, flat numbers and a hidden sheet's rolls have no faces to show, and give none."""
    thrown: list[tuple[Roll | Rolled, int | None]] = []
    if isinstance(event, Rolled):
        thrown = [(event, event.score)]
    elif isinstance(event, InitiativeRolled):
        by_actor = {roll.actor: roll for roll in event.rolls}
        thrown = [(by_actor[actor], by_actor[actor].score) for actor in event.order]
    elif isinstance(event, Effect) and event.damage_roll:
        thrown = [(event.damage_roll, None)]
    elif isinstance(event, Aided):
        thrown = [(roll, None) for roll in (event.check, *event.heal_rolls.values()) if roll]
    return tuple(
        _roll(dice.parse(roll.dice), roll.faces, score) for roll, score in thrown if roll.dice and roll.faces
    )


def _roll(thrown: dice.Dice, faces: tuple[int, ...], score: int | None) -> FoundryRoll:
    """The dice, then their own number, then whatever else makes up the `score`."""
    terms: list[FoundryTerm] = []
    shown = iter(faces)
    for size, run in groupby(thrown.sizes):
        results = tuple(FoundryFace(face, active=True) for face in islice(shown, len(list(run))))
        terms += [FoundryOperator(operator="+"), FoundryDie(number=len(results), faces=size, results=results)]
    rolled = sum(faces) + thrown.flat
    total = rolled if score is None else score
    for number in filter(None, (thrown.flat, total - rolled)):
        terms += [FoundryOperator(operator="+" if number > 0 else "-"), FoundryNumber(number=abs(number))]
    return FoundryRoll(formula=" ".join(map(_written, terms[1:])), total=total, terms=tuple(terms[1:]))


def _written(term: FoundryTerm) -> str:
    if isinstance(term, FoundryDie):
        return f"{term.number}d{term.faces}"
    return term.operator if isinstance(term, FoundryOperator) else str(term.number)
