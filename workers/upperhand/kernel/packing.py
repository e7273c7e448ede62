"""Packs a contest, as it stands after any event, into the kernel's records."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from upperhand.kernel import records
from upperhand.kernel.draws import signed
from upperhand.kernel.memory import Fields, Image, Memory, Place
from upperhand.kernel.moves import MoveBook, Totals
from upperhand.kernel.script import ForcedMove, before_fatigue, script_of
from upperhand.rules.arithmetic import NO_CAP
from upperhand.rules.decide import opening
from upperhand.rules.evolve import evolve
from upperhand.rules.luck import cards, chance, dice
from upperhand.rules.play import moves, powers, rounds, seats, strikes
from upperhand.rules.play.traits import damage_path
from upperhand.rules.setup.attributes import controlling_attribute
from upperhand.rules.setup.sheets import quality_level, track_size
from upperhand.schemas.position import Contest, Impact
from upperhand.schemas.setups import ResolvedSetup

# A strike and two backfires.
IMPACTS_PER_EXCHANGE = 3

_KINDS = {
    "damage": records.DAMAGE,
    "backfire": records.BACKFIRE,
    "hindrance": records.HINDRANCE,
    "advantage": records.ADVANTAGE,
}


class Packed(NamedTuple):
    """Never written to, so any number of threads can play from one. The image points into `tables`."""

    contest: Contest
    image: Image
    fighter_tallies: Place
    side_tallies: Place
    tables: tuple[Totals, ...]


def pack_setup(setup: ResolvedSetup) -> Packed:
    return pack(evolve(None, opening(setup, commitment="")))


def pack(contest: Contest, move: ForcedMove | None = None) -> Packed:
    """Everyone plays on by their tactics, after `move` if one is given. Its `roll` is not used."""
    contest, memory = before_fatigue(contest), Memory()
    size, side_count = len(contest.sheets), len(contest.setup.sides)
    field = memory.add(records.FIELD, _terms(contest), changes=True)
    # Fighters lie side by side, so that their addresses rise along the list of those standing.
    in_order = sorted(range(size), key=contest.side_of.__getitem__)
    places = {seat: memory.add(records.FIGHTER, {}, changes=True) for seat in in_order}
    book = MoveBook(contest, memory, [places[seat] for seat in range(size)])
    fighter_tallies = [memory.add(records.FIGHTER_TALLY, {}) for _ in range(size)]
    side_tallies = [memory.add(records.SIDE_TALLY, {}) for _ in range(side_count)]
    sides = _sides(contest, memory, side_tallies)

    for seat in in_order:
        side = contest.side_of[seat]
        watcher = sides[1 - side if side_count == 2 else side_count]
        links: Fields = {"side": sides[side], "watcher": watcher, "tally": fighter_tallies[seat]}
        memory.fill(places[seat], records.FIGHTER, _fighter(book, seat) | links)
    script = script_of(book, move)
    for impact in contest.deferred:
        if impact.trait:
            book.harm(impact.trait, armored=False)
    # Only now is it known which traits anyone rolls against, or harms.
    paths = [_defenses_and_paths(book, seat) for seat in range(size)]

    standing = [seat for seat in in_order if not contest.fighters[seat].out]
    standing_sides = seats.standing_sides(contest)
    lists: Fields = {
        "standing": len(standing),
        "sides_standing": len(standing_sides),
        "side_sum": sum(side + 1 for side in standing_sides),
        "fighters": memory.add_list((places[seat] for seat in standing), changes=True),
        "by_seat": memory.add_list(book.fighters),
        "given_order": memory.add_list(places[seat] for seat in contest.turns),
        "sides": sides[0],
        "sides_end": sides[side_count],
        "script": memory.add(records.SCRIPT, script) if script else 0,
    }
    scratch: Fields = {
        name: memory.add_list([0] * (size + records.LANES)) for name in ("order", "keys", "ranks", "tied")
    }
    memory.fill(field, records.FIELD, lists | scratch | _deferred(book, paths))
    return Packed(contest, memory.image(), fighter_tallies[0], side_tallies[0], tuple(book.tables.values()))


def _terms(contest: Contest) -> Fields:
    setup = contest.setup
    return {
        "is_cards": setup.ruleset == "cards",
        "for_advantage": setup.stakes == "advantage",
        "has_initiative": rounds.has_initiative(setup),
        "only_winner_acts": setup.order == "winner",
        "is_simultaneous": setup.order == "simultaneous",
        "is_opposed": setup.order == "opposed",
        "may_push": setup.effort == "after",
        "is_capped": setup.damage_cap == "margin",
        "max_rounds": setup.max_rounds,
        "lead": setup.lead or 0,
        "first_round": contest.round,
        "starts_mid_round": contest.phase != "initiative",
        "turns_given": len(contest.turns),
    }


def _sides(contest: Contest, memory: Memory, tallies: list[Place]) -> list[Place]:
    """The sides, and one more that remembers nothing: the watcher of all when there are more than two."""
    sizes, standing = (
        Counter(contest.side_of),
        Counter(contest.side_of[seat] for seat in seats.standing(contest)),
    )
    rows: list[Fields] = []
    end = 0
    for side, advantage in enumerate(contest.advantage):
        end += standing[side]
        foes = len(contest.sheets) - sizes[side] if len(sizes) == 2 else 0
        row: Fields = {"number": side + 1, "size": sizes[side], "standing": standing[side], "end": end}
        weakest = memory.add_list([0] * foes, changes=True)
        rows.append(row | {"advantage": advantage, "tally": tallies[side], "weakest": weakest})
    rows.append({})
    return [memory.add(records.SIDE, row, changes=True) for row in rows]


def _fighter(book: MoveBook, seat: int) -> Fields:
    contest = book.contest
    sheet, fighter = contest.sheets[seat], contest.fighters[seat]
    weakest = records.WEAKEST_REMEMBERED if len(contest.setup.sides) == 2 else records.WEAKEST
    has_turn = contest.phase == "initiative" or seat in contest.turns
    fields: Fields = {
        "left": fighter.traits[contest.setup.harms],
        "turn_used_in": records.FOR_GOOD if fighter.out else contest.round - has_turn,
        "hindrance": fighter.hindrance,
        "seat": seat,
        "stream": signed(seat * chance.PLACES_PER_SEAT * chance.STRIDE),
        "aim": {"weakest": weakest, "strongest": records.STRONGEST}.get(
            sheet.tactics.target or "", records.RANDOM
        ),
        "yield_at": sheet.tactics.yield_at,
        "first_move": _in_a_row(
            book, records.MOVE, (book.move(plan, uses=uses) for plan, uses in _attacks(contest, seat))
        ),
    }
    if contest.setup.ruleset == "dice":
        die, skill = dice.parse(sheet.tactics.die or dice.USUAL_DIE), contest.setup.world.roles["BS"]
        return fields | book.die(die) | {"speed": die.flat, "speed_cell": book.trait(seat, skill)}
    for track in cards.TRACK_QUALITIES:
        fields |= {f"{track}_cell": book.trait(seat, track), f"{track}_track": track_size(sheet, track)}
    return fields | book.die(None) | {"speed": quality_level(sheet, cards.INITIATIVE_SKILL)}


def _attacks(contest: Contest, seat: int) -> Iterator[tuple[moves.Intent, int | None]]:
    """The attacks that tactics may come to, each with its uses left, ending with one that never runs out."""
    sheet = contest.sheets[seat]
    for attack in sheet.attacks if contest.setup.stakes == "damage" else ():
        skill = strikes.attack_skill(contest, seat, attack)
        has_power = powers.power_on(sheet, skill) is not None
        # Only a power's obstacles can pass.
        if strikes.obstacle(contest, seat, attack) and not has_power:
            continue
        uses = strikes.rolls_left_in_auto_play(contest, seat, attack)
        plan = moves.plain_intent(contest, seat, skill, strikes.strike_of(contest.setup, attack))
        yield plan, NO_CAP if uses is None and has_power else uses
        if uses is None and not has_power:
            return
    yield (
        moves.plain_intent(
            contest, seat, strikes.default_skill(contest, seat), strikes.bare_strike(contest, seat)
        ),
        None,
    )


def _defenses_and_paths(book: MoveBook, seat: int) -> Place:
    """Returns the fighter's first path."""
    contest = book.contest
    plans = (
        moves.plain_intent(contest, seat, moves.defense_skill(contest, seat, each), None)
        for each in book.against
    )
    defenses = _in_a_row(book, records.MOVE, map(book.move, plans))
    paths = _in_a_row(book, records.PATH, (_path(book, seat, *harm) for harm in book.harmed))
    book.memory.fill(book.fighters[seat], records.FIGHTER, {"defenses": defenses, "paths": paths})
    return paths


def _path(book: MoveBook, seat: int, trait: str, armored: bool) -> Fields:
    world = book.contest.setup.world
    *first, endurance = damage_path(world, trait)
    path: Fields = {
        "endurance": book.trait(seat, endurance),
        "armor": book.contest.sheets[seat].armor * armored,
    }
    if first:
        attribute = controlling_attribute(world, trait)
        path["skill"] = book.constant(0) if trait == attribute else book.trait(seat, trait)
        path["attribute"] = book.constant(0) if attribute == endurance else book.trait(seat, attribute)
    return path


def _deferred(book: MoveBook, paths: list[Place]) -> Fields:
    """The impacts that wait for the round's end, and room for a round's more."""
    contest, memory = book.contest, book.memory
    if contest.setup.order != "simultaneous":
        return {}
    first = _in_a_row(book, records.IMPACT, (_impact(book, paths, impact) for impact in contest.deferred))
    room = memory.add_list(
        [0]
        * (records.IMPACT.itemsize // records.WORD_BYTES * IMPACTS_PER_EXCHANGE * (len(contest.sheets) + 1))
    )
    return {"deferred": first, "deferred_start": room, "deferred_end": room}


def _impact(book: MoveBook, paths: list[Place], impact: Impact) -> Fields:
    by = book.contest.seats[impact.by]
    to = by if impact.kind == "advantage" else book.contest.seats[impact.to]
    offset = book.harm(impact.trait, armored=False) if impact.trait else 0
    return {
        "kind": _KINDS[impact.kind],
        "by": book.fighters[by],
        "to": book.fighters[to],
        "path": paths[to]._replace(word=paths[to].word + offset // records.WORD_BYTES),
        "points": impact.points or 0,
    }


def _in_a_row(book: MoveBook, layout: records.Layout, rows: Iterable[Fields]) -> Place:
    """All are made before any is placed, because making one may place other records."""
    made = list(rows)
    first = book.memory.next_place()
    for fields in made:
        book.memory.add(layout, fields)
    return first
