"""Finding a number by the name that a game master would use, and turning it, in a set-up or an adventure."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from upperhand.analysis.study.numbers import (
    Knob,
    Path,
    field_of,
    level_knob,
    scene_knobs,
    sheet_knobs,
    side_knobs,
    term_knobs,
    world_knobs,
)
from upperhand.analysis.study.stat_blocks import BESIDE_A_CLASS, built, with_hit_points, with_mean
from upperhand.analysis.study.subjects import Resolved, Subject, checked, contests_in, resolved_of
from upperhand.rules import names
from upperhand.rules.d20.sheets.heroes import class_and_level
from upperhand.rules.luck import dice
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import short_name
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.schemas.errors import Invalid
from upperhand.schemas.jobs.studies import LISTED_KNOBS, KnobInfo, KnobList
from upperhand.schemas.setup.adventures import Adventure, ResolvedAdventure
from upperhand.schemas.setup.setups import Contestant, ResolvedSetup, Setup
from upperhand.schemas.setup.sheets import Aid, Attack, Move, Sheet

AnySubject = TypeVar("AnySubject", bound=Subject)


class WrittenContestant(NamedTuple):
    """A contestant as written, with all its copies.

    In an adventure the party is side 0, and all foes side 1.
    """

    label: str
    side: int
    path: Path
    sheet: Contestant

    @property
    def scene(self) -> int | None:
        return int(self.path[1]) if self.path[0] == "scenes" else None


class Cast(NamedTuple):
    """A list of contestants: a side's, the party's or a scene's foes."""

    name: str
    side: int
    path: Path
    contestants: tuple[Contestant, ...]


def casts_of(subject: Subject) -> list[Cast]:
    if isinstance(subject, Setup):
        return [
            Cast(side.name or f"Side {at + 1}", at, ("sides", at, "contestants"), side.contestants)
            for at, side in enumerate(subject.sides)
        ]
    party = Cast(subject.party.name or "Party", 0, ("party", "contestants"), subject.party.contestants)
    scenes = enumerate(subject.scenes)
    return [party, *(Cast(scene.name.strip(), 1, ("scenes", at, "foes"), scene.foes) for at, scene in scenes)]


def spelt_out(setup: AnySubject, resolved: Resolved) -> AnySubject:
    """The same with every trait under its one name, so that a path finds it. Counts stay counts.

    A stored character becomes a plain sheet, so that it can be sent again as it is. A hero who is given by
    class stays so, since their level is a knob.
    """
    world = contests_in(resolved)[0].world

    def spell(written: Contestant) -> Contestant:
        sheet = resolve_sheet(written, world, "")
        if written.class_:
            class_, level = class_and_level(written, "")
            sheet = replace(written, name=sheet.name, class_=class_, level=level)
        return replace(sheet, character=None)

    spelt = turn(setup, ("world",), setup.world and world)
    for cast in casts_of(setup):
        spelt = turn(spelt, cast.path, tuple(map(spell, cast.contestants)))
    return spelt


def seats_of(setup: Subject) -> list[WrittenContestant]:
    """A contestant is labelled by its name, a foe in an adventure after its scene's: `Lair.Goblin`.

    One that this would not tell from another is labelled by its path.
    """
    seats = [
        WrittenContestant(_named(cast, sheet), cast.side, (*cast.path, index), sheet)
        for cast in casts_of(setup)
        for index, sheet in enumerate(cast.contestants)
    ]
    holders = Counter(names.fold(seat.label) for seat in seats)
    return [
        seat
        if seat.label and holders[names.fold(seat.label)] == 1
        else seat._replace(label=field_of(seat.path))
        for seat in seats
    ]


def find_seat(setup: Subject, name: str, field: str) -> WrittenContestant:
    """The contestant with this name, id or path; or else the only one of the side or scene so named."""
    found = _seats_called(setup, name)
    if not found:
        raise names.unknown(name, [seat.label for seat in seats_of(setup)], "a contestant", field)
    if len(found) > 1:
        choices = names.listing(seat.label for seat in found)
        raise Invalid(f"{name!r} could be several contestants; write one of {choices}", field=field)
    return found[0]


def contests_of(seat: WrittenContestant, resolved: Resolved) -> list[ResolvedSetup]:
    """Those that a contestant takes part in: for a hero, every scene's."""
    if isinstance(resolved, ResolvedAdventure) and seat.scene is not None:
        return list(filter(None, [resolved.scenes[seat.scene].setup]))
    return contests_in(resolved)


def seat_knobs(seat: WrittenContestant, resolved: Resolved) -> list[Knob]:
    """With paths that start at the contestant."""
    setups = contests_of(seat, resolved)
    return list({knob.path: knob for setup in setups for knob in sheet_knobs(seat.sheet, setup)}.values())


def list_knobs(written: Subject) -> KnobList:
    resolved = checked(written)
    subject = spelt_out(written, resolved)
    casts = casts_of(subject)
    of_seats = (
        _owned(casts, seat, knob) for seat in seats_of(subject) for knob in seat_knobs(seat, resolved)
    )
    knobs = list(
        islice(chain(of_seats, _scene_knobs(resolved), _general_knobs(subject, resolved)), LISTED_KNOBS + 1)
    )
    items = [
        KnobInfo(
            name=knob.name,
            owner=knob.owner,
            label=knob.what or knob.name,
            value=knob.value,
            **knob.span._asdict(),
        )
        for knob in knobs[:LISTED_KNOBS]
    ]
    return KnobList(items=items, more=len(knobs) > LISTED_KNOBS)


def find_knob(setup: Subject, text: str, field: str, resolved: Resolved | None = None) -> Knob:
    """The knob that `text` names in a set-up or an adventure that is `spelt_out`."""
    resolved = resolved or resolved_of(setup)
    terms, of_scenes = list(_general_knobs(setup, resolved)), list(_scene_knobs(resolved))
    found = _matching(terms, text) or _matching(of_scenes, text)
    if found := found or _matching(of_scenes, text.replace(".rest.", ".")):
        if len(found) > 1 and found[0] in of_scenes:
            raise names.unknown(text, [knob.name for knob in found], "a number of one scene", field)
        return found[0]
    # A name may hold dots, so each dot is tried as the end of the contestant's.
    splits = [(text[:at], text[at + 1 :]) for at in reversed(range(len(text))) if text[at] == "."]
    if not splits:
        example = f"{seats_of(setup)[-1].label}.count"
        known = names.listing(knob.name for knob in terms)
        raise Invalid(f"{text!r} is not a knob; write it like {example!r}, or use {known}", field=field)
    who, what = next((split for split in splits if _seats_called(setup, split[0])), splits[-1])
    if not _seats_called(setup, who) and (
        near := [knob for knob in of_scenes if names.find(who, [knob.owner or ""])]
    ):
        raise names.unknown(text, [knob.name for knob in near], "a number of that scene", field)
    seat = find_seat(setup, who, field)
    knobs = seat_knobs(seat, resolved)
    found = _matching(knobs, what)
    if len(found) != 1:
        choices = [knob.name for knob in found or knobs]
        raise names.unknown(what, choices, f"one number of {seat.label}", field)
    return _owned(casts_of(setup), seat, found[0])


def turn(setup: AnySubject, path: Path, value: object) -> AnySubject:
    """The set-up or adventure with `value` at `path`."""
    turned: AnySubject = _put(setup, path, value)
    return turned


def turn_as_written(written: AnySubject, turned: AnySubject, knob: Knob, value: int) -> AnySubject:
    """What was sent, with the value put in. `turned` is the same `spelt_out` and turned.

    Stored characters and a stored world stay references, except the one that holds the number.
    """
    seat = next((seat for seat in seats_of(turned) if knob.path[: len(seat.path)] == seat.path), None)
    if knob.path[0] == "world":
        return turn(written, ("world",), turned.world)
    if seat is None and knob.path[-1] == "level":
        cast = next(each for each in casts_of(turned) if each.path == knob.path[:-1])
        for index, hero in enumerate(cast.contestants):
            written = turn(written, (*cast.path, index), hero) if hero.class_ else written
        return written
    if seat is None or knob.path[len(seat.path)] not in (*Sheet.__struct_fields__, "unhurt"):
        return turn(written, knob.path, value)
    if any(each.path == seat.path and each.sheet.character for each in seats_of(written)):
        # A stored character may have been what gave the fight its world and its ruleset.
        written = turn(turn(written, ("world",), written.world or turned.world), ("ruleset",), turned.ruleset)
    return turn(written, seat.path, seat.sheet)


def check_together(setup: Subject, knobs: Sequence[Knob], field: str) -> None:
    """A level brings its own moves and saves, so it cannot be turned along with one of those."""
    for seat in (each for each in seats_of(setup) if each.sheet.class_):
        size = len(seat.path)
        levels = [knob for knob in knobs if knob.path in ((*seat.path, "level"), (*seat.path[:-1], "level"))]
        others = [knob for knob in knobs if knob.path[:size] == seat.path and _needs_build(knob.path[size])]
        if levels and others:
            raise Invalid(f"{levels[0].label} sets {others[0].label}; sweep one of them", field=field)


def check_ends(setup: Subject, knob: Knob, values: Sequence[int], field: str) -> None:
    """Refuse values that cannot all be played."""
    for value in sorted({min(values), max(values)}) if values else ():
        check_value(setup, knob, value, field)


def playable_among(setup: Subject, knob: Knob, values: Sequence[int]) -> list[int]:
    """`values` rise. Trying one means resolving the whole set-up, so few are tried."""
    fits = cache(partial(can_be_played, setup, knob))
    return list(_playable(values, knob.value, fits)) if values else []


def _playable(values: Sequence[int], current: int | None, fits: Callable[[int], bool]) -> Sequence[int]:
    """Whatever lies between two playable values is playable."""
    if fits(values[0]) and fits(values[-1]):
        return values
    likeliest = sorted(range(len(values)), key=lambda at: abs(values[at] - (current or 0)))
    good = next((at for at in likeliest if fits(values[at])), None)
    if good is None:
        return []
    # A range mostly fails by its first value alone.
    first = next((at for at in (0, 1) if at <= good and fits(values[at])), None)
    if first is None:
        first = bisect_left(values, True, hi=good, key=fits)
    if fits(values[-1]):
        return values[first:]
    return values[first : bisect_left(values, True, lo=good, key=lambda value: not fits(value))]


def check_value(setup: Subject, knob: Knob, value: int, field: str) -> None:
    """Refuse a value with which the set-up cannot be played."""
    if not knob.span.least <= value <= knob.span.most:
        raise Invalid(
            f"{knob.label} runs from {knob.span.least} to {knob.span.most}; drop {value}", field=field
        )
    try:
        resolved_of(turn(setup, knob.path, value))
    except Invalid as error:
        cause = error.detail.removeprefix(f"{error.field}: ")
        raise Invalid(f"{knob.at(value)} cannot be played: {cause}", field=field) from None


def can_be_played(setup: Subject, knob: Knob, value: int) -> bool:
    try:
        check_value(setup, knob, value, "knob")
    except Invalid:
        return False
    return True


def _named(cast: Cast, sheet: Contestant) -> str:
    name = sheet.name or sheet.id or ""
    return f"{cast.name}.{name}" if name and cast.path[0] == "scenes" else name


def _owned(casts: list[Cast], seat: WrittenContestant, knob: Knob) -> Knob:
    owner = seat.sheet.name or seat.sheet.id or ""
    if seat.label != owner:
        cast = casts[seat.side if seat.scene is None else seat.scene + 1]
        is_told_apart = seat.label != field_of(seat.path)
        place = (
            cast.name
            if is_told_apart or len(cast.contestants) == 1
            else f"{cast.name}, no. {int(seat.path[-1]) + 1}"
        )
        owner = f"{owner} ({place})" if owner else place
    return knob.below(seat.label, seat.path, owner)


def _seats_called(setup: Subject, name: str) -> list[WrittenContestant]:
    def is_called(seat: WrittenContestant) -> bool:
        own = (seat.sheet.name, seat.sheet.id, seat.label, field_of(seat.path))
        return bool(names.find(name, filter(None, own)))

    seats = seats_of(setup)
    casts = {cast.path for cast in casts_of(setup) if names.find(name, [cast.name])}
    return list(filter(is_called, seats)) or [seat for seat in seats if seat.path[:-1] in casts]


def _matching(knobs: list[Knob], text: str) -> list[Knob]:
    """By whole path, by name, or else by its end: `damage` will do for someone with one attack."""
    *start, last = text.split(".")
    spellings = {names.fold(text), names.fold(".".join([*start, short_name(last)]))}
    by_end = [
        knob
        for knob in knobs
        if names.fold(str(knob.path[-1])) in spellings
        or (start and names.fold(knob.name).endswith(f".{names.fold(text)}"))
    ]
    # An attack's own damage goes before that of the condition which it inflicts.
    outer = [knob for knob in by_end if not {"inflicts", "grants", "conditions", "inflict"} & set(knob.path)]
    return (
        [knob for knob in knobs if names.fold(knob.field) in spellings]
        or [knob for knob in knobs if names.fold(knob.name) in spellings]
        or outer
        or by_end
    )


def _general_knobs(subject: Subject, resolved: Resolved) -> Iterator[Knob]:
    first = contests_in(resolved)[0]
    is_d20 = rules_of(first).has_stat_blocks
    yield from term_knobs(subject if isinstance(subject, Adventure) else first, is_d20=is_d20)
    for at, side in enumerate(first.sides if isinstance(subject, Setup) else ()):
        if first.stakes == "advantage":
            yield from (knob.below(side.name, ("sides", at), side.name) for knob in side_knobs(side))
    yield from world_knobs(first.world)
    for cast in casts_of(subject):
        if sum(bool(each.class_) for each in cast.contestants) > 1:
            yield from (knob.below(cast.name, cast.path, cast.name) for knob in level_knob(cast.contestants))


def _scene_knobs(resolved: Resolved) -> Iterator[Knob]:
    for index, scene in enumerate(resolved.scenes if isinstance(resolved, ResolvedAdventure) else ()):
        yield from (knob.below(scene.name, ("scenes", index), scene.name) for knob in scene_knobs(scene))


def _put(node: Any, path: Path, value: Any) -> Any:
    step, rest = path[0], path[1:]
    if isinstance(step, int):
        return (*node[:step], _put(node[step], rest, value) if rest else value, *node[step + 1 :])
    if isinstance(node, dict):
        return node | {step: _put(node[step], rest, value) if rest else value}
    if isinstance(node, tuple):
        return tuple(_put(each, path, value) if each.class_ else each for each in node)
    if isinstance(node, Contestant) and step == "hp":
        return with_hit_points(node, value)
    if isinstance(node, Contestant) and _needs_build(step):
        node = built(node)
    if (isinstance(node, Attack) and step == "damage") or (isinstance(node, Aid) and step == "heals"):
        if isinstance(written := getattr(node, step), str):
            return replace(node, **{step: with_mean(written, value)})
        return replace(node, **{step: value}, dice=_dice_worth(node.dice, value))
    if isinstance(node, Move) and step == "uses":
        return replace(node, uses=value, spent=min(node.spent, value))
    if isinstance(node, Contestant) and step == "count":
        # Copies cannot share an id.
        return replace(node, count=value, id=None)
    if isinstance(node, Contestant) and step in ("attributes", "skills") and rest:
        node = replace(
            node,
            unhurt={
                name: max(full, value) if names.find(short_name(name), [str(rest[0])]) else full
                for name, full in node.unhurt.items()
            },
        )
    return replace(node, **{step: _put(getattr(node, step), rest, value) if rest else value})


def _needs_build(field: str | int) -> bool:
    return field in Sheet.__struct_fields__ and field not in BESIDE_A_CLASS


def _dice_worth(written: str | int | None, points: int) -> str | None:
    """The dice stay and the added number moves: 1d8+1 becomes 1d8+2. Dice that no longer fit are dropped."""
    if written is None:
        return None
    sizes = list(dice.parse(written).sizes)
    while sum(sizes) // 2 > points:
        sizes.remove(min(sizes))
    return dice.Dice(tuple(sizes), points - sum(sizes) // 2).text
