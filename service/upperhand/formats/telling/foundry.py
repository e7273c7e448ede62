"""An event's dice as Foundry VTT's rolls. They hold only numbers, so they need no escaping."""

from collections.abc import Iterator
from itertools import groupby, islice

from upperhand.rules.d20.sheets.notation import terms_of
from upperhand.rules.luck import dice
from upperhand.schemas.play.events import Aided, Effect, Event, InitiativeRolled, Landed, Roll, Rolled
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
    if event.beat and not isinstance(event, InitiativeRolled):
        return tuple(_of_beat(event))
    thrown: list[tuple[Roll | Rolled, int | None]] = []
    if isinstance(event, Rolled):
        thrown = [(event, event.score)]
    elif isinstance(event, InitiativeRolled):
        by_actor = {roll.actor: roll for roll in event.rolls}
        thrown = [(by_actor[actor], by_actor[actor].score) for actor in event.order if actor in by_actor]
    elif isinstance(event, Effect) and event.damage_roll:
        thrown = [(event.damage_roll, None)]
    elif isinstance(event, Aided):
        thrown = [(roll, None) for roll in (event.check, *event.heal_rolls.values()) if roll]
    return tuple(
        _roll(dice.parse(roll.dice), roll.faces, score) for roll, score in thrown if roll.dice and roll.faces
    )


def _of_beat(event: Event) -> Iterator[FoundryRoll]:
    if isinstance(event, Rolled) and event.faces and event.score is not None:
        natural = (min if event.edge == "disadvantage" else max)(event.faces)
        kept = event.faces.index(natural)
        results = tuple(FoundryFace(face, active=place == kept) for place, face in enumerate(event.faces))
        keeping = {None: "", "advantage": "kh", "disadvantage": "kl"}[event.edge]
        die = FoundryDie(number=len(results), faces=20, results=results)
        added = _numbers(event.score - natural)
        formula = " ".join([_written(die) + keeping, *map(_written, added)])
        yield FoundryRoll(formula=formula, total=event.score, terms=(die, *added))
    elif isinstance(event, Landed):
        thrown = [
            event.damage_roll if isinstance(event, Effect) else None,
            *(each.roll for each in event.landed),
        ]
        # Healing is rolled once for all its targets.
        yield from (_printed_roll(roll) for roll in dict.fromkeys(thrown) if roll and roll.faces)


def _printed_roll(roll: Roll) -> FoundryRoll:
    """Its dice are written with their kinds, and some may be taken away."""
    terms: list[FoundryTerm] = []
    shown = iter(roll.faces or ())
    for part in terms_of(roll.dice or 0):
        if results := tuple(FoundryFace(face, active=True) for face in islice(shown, part.count_)):
            terms.append(FoundryOperator(operator="+" if part.sign > 0 else "-"))
            terms.append(FoundryDie(number=len(results), faces=part.size, results=results))
        terms += _numbers(part.flat)
    terms = terms[1:] if terms[0] == FoundryOperator(operator="+") else [FoundryNumber(number=0), *terms]
    total = sum(roll.faces or ()) if roll.total is None else roll.total
    return FoundryRoll(formula=" ".join(map(_written, terms)), total=total, terms=tuple(terms))


def _numbers(*numbers: int) -> list[FoundryTerm]:
    signed = (
        (FoundryOperator(operator="+" if n > 0 else "-"), FoundryNumber(number=abs(n))) for n in numbers if n
    )
    return [term for pair in signed for term in pair]


def _roll(thrown: dice.Dice, faces: tuple[int, ...], score: int | None) -> FoundryRoll:
    """The dice, then their own number, then whatever else makes up the `score`."""
    terms: list[FoundryTerm] = []
    shown = iter(faces)
    for size, run in groupby(thrown.sizes):
        results = tuple(FoundryFace(face, active=True) for face in islice(shown, len(list(run))))
        terms += [FoundryOperator(operator="+"), FoundryDie(number=len(results), faces=size, results=results)]
    rolled = sum(faces) + thrown.flat
    total = rolled if score is None else score
    terms += _numbers(thrown.flat, total - rolled)
    return FoundryRoll(formula=" ".join(map(_written, terms[1:])), total=total, terms=tuple(terms[1:]))


def _written(term: FoundryTerm) -> str:
    if isinstance(term, FoundryDie):
        return f"{term.number}d{term.faces}"
    return term.operator if isinstance(term, FoundryOperator) else str(term.number)
