"""The numbers in a set-up that a study can turn, found by the names that a game master would use."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import cards, dice
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.rules.setup.attributes import short_name, untrained_bonus
from upperhand.rules.setup.qualities import powers_of
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setups import Contestant, ResolvedSetup, Setup
from upperhand.schemas.sheets import Attack, PowerTerms

Path = tuple[str | int, ...]


class Span(NamedTuple):
    """What a number may be, from `least` to `most`, and where it usually lies."""

    least: int
    most: int
    low: int
    high: int


POINTS = Span(0, limits.POINTS, 0, 20)
ATTRIBUTE = Span(0, limits.POINTS, 1, 40)
BONUS = Span(-limits.POINTS, limits.POINTS, -10, 20)
ADJUSTMENT = Span(-2, 2, -2, 2)
LEVEL = Span(1, limits.POINTS, 1, len(cards.LEVELS))
COUNT = Span(1, limits.CONTESTANTS, 1, 20)
ROUNDS = Span(1, limits.ROUNDS, 1, 20)
LEAD = Span(1, limits.POINTS * limits.ROUNDS, 1, 40)


class Knob(Struct, frozen=True):
    """`value` is the number as it stands, if it is set. A trait is what points are spent on."""

    name: str
    path: Path
    value: int | None
    span: Span
    is_trait: bool = False

    @property
    def field(self) -> str:
        return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)[1:]


class WrittenContestant(NamedTuple):
    """A contestant as written in a set-up, with all its copies."""

    label: str
    side: int
    path: Path
    sheet: Contestant


def spelt_out(setup: Setup, resolved: ResolvedSetup) -> Setup:
    """The same set-up with every trait under its one name, so that a path finds it. Counts stay counts.

    A stored character becomes a plain sheet, so that the set-up can be sent again as it is.
    """

    def sheet(contestant: Contestant) -> Contestant:
        return replace(resolve_sheet(contestant, resolved.world, ""), character=None)

    sides = tuple(replace(side, contestants=tuple(map(sheet, side.contestants))) for side in setup.sides)
    return replace(setup, sides=sides, world=setup.world and resolved.world)


def seats_of(setup: Setup) -> list[WrittenContestant]:
    """A contestant is labelled by its name, or by its path if that would not tell it from another."""
    seats = [
        WrittenContestant(
            f"sides[{side}].contestants[{index}]", side, ("sides", side, "contestants", index), sheet
        )
        for side, written in enumerate(setup.sides)
        for index, sheet in enumerate(written.contestants)
    ]
    called = [seat.sheet.name or seat.sheet.id or "" for seat in seats]
    folded = list(map(names.fold, called))
    return [
        seat._replace(label=name) if name and folded.count(names.fold(name)) == 1 else seat
        for seat, name in zip(seats, called, strict=True)
    ]


def find_seat(setup: Setup, name: str, field: str) -> WrittenContestant:
    """The contestant with this name, id or path; or else the only one on the side of this name."""
    found = _seats_called(setup, name)
    if not found:
        raise names.unknown(name, [seat.label for seat in seats_of(setup)], "a contestant", field)
    if len(found) > 1:
        choices = names.listing(seat.label for seat in found)
        raise Invalid(f"{name!r} could be several contestants; write one of {choices}", field=field)
    return found[0]


def find_knob(setup: Setup, text: str, field: str) -> Knob:
    """The knob that `text` names in a set-up that is `spelt_out`."""
    resolved = resolve(setup)
    terms = list(_contest_knobs(resolved))
    if found := _matching(terms, text):
        return found[0]
    # A name may hold dots, so each dot is tried as the end of the contestant's.
    splits = [(text[:at], text[at + 1 :]) for at in reversed(range(len(text))) if text[at] == "."]
    if not splits:
        example = f"{seats_of(setup)[-1].label}.count"
        known = names.listing(knob.name for knob in terms)
        raise Invalid(f"{text!r} is not a knob; write it like {example!r}, or use {known}", field=field)
    who, what = next((split for split in splits if _seats_called(setup, split[0])), splits[-1])
    seat = find_seat(setup, who, field)
    knobs = list(sheet_knobs(seat.sheet, resolved))
    found = _matching(knobs, what)
    if len(found) != 1:
        choices = [knob.name for knob in found or knobs]
        raise names.unknown(what, choices, f"one number of {seat.label}", field)
    return replace(found[0], name=f"{seat.label}.{found[0].name}", path=seat.path + found[0].path)


def sheet_knobs(sheet: Contestant, setup: ResolvedSetup) -> Iterator[Knob]:
    """A contestant's knobs, with paths that start at the contestant."""
    yield Knob("count", ("count",), sheet.count, COUNT)
    for name, value in sheet.attributes.items():
        yield Knob(name, ("attributes", name), value, ATTRIBUTE, is_trait=True)
    yield from _rolled_knobs(sheet, setup)
    yield Knob("armor", ("armor",), sheet.armor, POINTS, is_trait=True)
    for index, attack in enumerate(sheet.attacks):
        yield Knob(
            f"{attack.name}.damage", ("attacks", index, "damage"), attack.damage, POINTS, is_trait=True
        )
        yield Knob(f"{attack.name}.uses", ("attacks", index, "uses"), attack.uses, POINTS)
    for name, power in powers_of(sheet).items():
        yield Knob(name, ("powers", name, "level"), int(power.level), LEVEL, is_trait=True)
        yield from _drawback_knobs(name, ("powers", name), power)
    yield Knob(
        "modifier", ("modifier",), sheet.modifier, ADJUSTMENT if rules_of(setup).draws_cards else BONUS
    )
    for name in (
        ("effort", "reserve", "improvise", "yield_at") if rules_of(setup).has_effort else ("yield_at",)
    ):
        yield Knob(f"tactics.{name}", ("tactics", name), getattr(sheet.tactics, name), POINTS)
    for track in cards.TRACK_QUALITIES if rules_of(setup).has_qualities else ():
        yield Knob(f"wounds.{track}", ("wounds", track), sheet.wounds.get(track, 0), POINTS)


def turn(setup: Setup, path: Path, value: int | str) -> Setup:
    """The set-up with `value` at `path`."""
    turned: Setup = _put(setup, path, value)
    return turned


def check_ends(setup: Setup, knob: Knob, values: Sequence[int], field: str) -> None:
    """Refuse values that cannot all be played. Those that can be lie in one unbroken run."""
    for end in (min(values), max(values)):
        check_value(setup, knob, end, field)


def check_value(setup: Setup, knob: Knob, value: int, field: str) -> None:
    """Refuse a value with which the set-up cannot be played."""
    if not knob.span.least <= value <= knob.span.most:
        raise Invalid(
            f"{knob.name} runs from {knob.span.least} to {knob.span.most}; drop {value}", field=field
        )
    try:
        resolve(turn(setup, knob.path, value))
    except Invalid as error:
        raise Invalid(f"with {knob.name} at {value}, {error.detail}", field=field) from None


def _seats_called(setup: Setup, name: str) -> list[WrittenContestant]:
    def is_called(seat: WrittenContestant) -> bool:
        path = f"sides[{seat.side}].contestants[{seat.path[-1]}]"
        return bool(names.find(name, filter(None, (seat.sheet.name, seat.sheet.id, path))))

    seats = seats_of(setup)
    return list(filter(is_called, seats)) or [
        seat for seat in seats if names.find(name, [setup.sides[seat.side].name or f"Side {seat.side + 1}"])
    ]


def _matching(knobs: list[Knob], text: str) -> list[Knob]:
    """By whole path, by name, or else by last word: `damage` will do for someone with one attack."""
    *start, last = text.split(".")
    spellings = {names.fold(text), names.fold(".".join([*start, short_name(last)]))}
    return (
        [knob for knob in knobs if names.fold(knob.field) in spellings]
        or [knob for knob in knobs if names.fold(knob.name) in spellings]
        or [knob for knob in knobs if names.fold(str(knob.path[-1])) in spellings]
    )


def _contest_knobs(setup: ResolvedSetup) -> Iterator[Knob]:
    yield Knob("max_rounds", ("max_rounds",), setup.max_rounds, ROUNDS)
    yield Knob("lead", ("lead",), setup.lead, LEAD)
    yield Knob("max_improvise", ("max_improvise",), setup.max_improvise, POINTS)
    for name, skill in setup.world.skills.items():
        yield Knob(f"world.{name}.untrained", ("world", "skills", name, "untrained"), skill.untrained, BONUS)
    for name, terms in setup.world.powers.items():
        yield from _drawback_knobs(f"world.{name}", ("world", "powers", name), terms)
    if setup.world.drawbacks:
        yield from _drawback_knobs("world.drawbacks", ("world", "drawbacks"), setup.world.drawbacks)


def _drawback_knobs(name: str, path: Path, terms: PowerTerms) -> Iterator[Knob]:
    for term, span in (("uses", POINTS), ("tax", POINTS), ("windup", ROUNDS), ("backfire", POINTS)):
        yield Knob(f"{name}.{term}", (*path, term), getattr(terms, term), span)


def _rolled_knobs(sheet: Contestant, setup: ResolvedSetup) -> Iterator[Knob]:
    """The skills or qualities on the sheet, and those that it lacks but may have to roll."""
    everyone = [entrant for side in setup.sides for entrant in side.contestants]
    attacks = [attack for entrant in everyone for attack in entrant.attacks]
    rolled = [sheet.substitute or setup.skill, sheet.defense, *(attack.skill for attack in sheet.attacks)]
    rolled += [attack.against for attack in attacks]
    if rules_of(setup).has_qualities:
        rolled += cards.ALWAYS_QUALITIES
    powers = [*setup.world.powers, *(name for entrant in everyone for name in entrant.powers)]
    taken = set(map(names.fold, (*sheet.attributes, *powers, NEXT_ROLL)))
    for name in filter(None, (*sheet.skills, *sheet.qualities, *rolled)):
        if names.fold(name) in taken:
            continue
        taken.add(names.fold(name))
        if rules_of(setup).has_attributes:
            bonus = sheet.skills.get(name, untrained_bonus(setup.world, name))
            yield Knob(name, ("skills", name), bonus, BONUS, is_trait=True)
        else:
            level = int(sheet.qualities.get(name, cards.AVERAGE))
            yield Knob(name, ("qualities", name), level, LEVEL, is_trait=True)


def _put(node: Any, path: Path, value: int | str) -> Any:
    step, rest = path[0], path[1:]
    if isinstance(step, int):
        return (*node[:step], _put(node[step], rest, value), *node[step + 1 :])
    if isinstance(node, dict):
        return node | {step: _put(node[step], rest, value) if rest else value}
    if isinstance(node, Attack) and step == "damage":
        return _with_damage(node, int(value))
    if isinstance(node, Contestant) and step == "count":
        # Copies cannot share an id.
        return replace(node, count=value, id=None)
    return replace(node, **{step: _put(getattr(node, step), rest, value) if rest else value})


def _with_damage(attack: Attack, points: int) -> Attack:
    """The dice stay and the added number moves: 1d8+1 becomes 1d8+2. Dice that no longer fit are dropped."""
    if attack.dice is None:
        return replace(attack, damage=points)
    sizes = list(dice.parse(attack.dice).sizes)
    while sum(sizes) // 2 > points:
        sizes.remove(min(sizes))
    return replace(attack, damage=points, dice=dice.Dice(tuple(sizes), points - sum(sizes) // 2).text)
