"""Packs a contest, as it stands after any event, into the kernel's records."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from upperhand.kernel import records
from upperhand.kernel.builds import Build, build_for
from upperhand.kernel.draws import signed
from upperhand.kernel.memory import CHANGING, Fields, Image, Memory, Place
from upperhand.kernel.moves import MoveBook, Totals
from upperhand.kernel.script import ForcedMove, Script, before_fatigue, script_of
from upperhand.rules.arithmetic import NO_CAP
from upperhand.rules.decide import opening
from upperhand.rules.evolve import evolve
from upperhand.rules.luck import cards, chance
from upperhand.rules.play import moves, powers, rounds, seats, strikes
from upperhand.rules.play.traits import damage_path
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import controlling_attribute
from upperhand.rules.setup.qualities import powers_of, quality_level, track_size
from upperhand.schemas.position import Contest, Impact
from upperhand.schemas.setups import ResolvedSetup

_KINDS = {
    "damage": records.DAMAGE,
    "backfire": records.BACKFIRE,
    "hindrance": records.HINDRANCE,
    "advantage": records.ADVANTAGE,
}
_STATUSES = {None: records.STANDING, "down": records.DOWN, "yielded": records.FLED}


class Packed(NamedTuple):
    """Never written to, so any number of threads can play from one. The image points into `tables`.

    `moves` has the place of each move that is counted, its maker's seat and its name. `by_left` has, by seat,
    the place and the length of the counts of what was left.
    """

    contest: Contest
    image: Image
    build: Build
    run: Place
    endings: Place
    fighter_tallies: Place
    side_tallies: Place
    moves: list[tuple[Place, int, str | None]]
    by_left: list[tuple[Place, int]]
    tables: tuple[Totals, ...]


def pack_setup(setup: ResolvedSetup) -> Packed:
    return pack(evolve(None, opening(setup, commitment="")))


def pack(contest: Contest, move: ForcedMove | None = None) -> Packed:
    """Everyone plays on by their tactics, after `move` if one is given. Its `roll` is not used."""
    contest, memory = before_fatigue(contest), Memory()
    size, side_count = len(contest.sheets), len(contest.setup.sides)
    field = memory.add(records.FIELD, _terms(contest), CHANGING)
    # Fighters lie side by side, so that their addresses rise along the list of those standing.
    in_order = sorted(range(size), key=contest.side_of.__getitem__)
    first = memory.add_rows(records.FIGHTER, [{}] * size, CHANGING)
    places = {seat: first.after(index * records.FIGHTER.itemsize) for index, seat in enumerate(in_order)}
    book = MoveBook(contest, memory, [places[seat] for seat in range(size)])
    most_left = [fighter.traits[contest.setup.harms] for fighter in contest.fighters]
    by_left = [(memory.add_room(most + 1), most + 1) for most in most_left]
    fighter_tallies = memory.add_rows(records.FIGHTER_TALLY, [{"by_left": place} for place, _ in by_left])
    side_tallies = memory.add_room(side_count, records.SIDE_TALLY)
    sides = _sides(book, side_tallies)

    for seat in in_order:
        side = contest.side_of[seat]
        links: Fields = {
            "side": sides[side],
            "watcher": sides[1 - side if side_count == 2 else side_count],
            "tally": fighter_tallies.after(seat * records.FIGHTER_TALLY.itemsize),
        }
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
        "fighters": memory.add_list((places[seat] for seat in standing), CHANGING),
        "sides": sides[0],
        "sides_end": sides[side_count],
    }
    lists |= {name: memory.add_room(size + records.LANES) for name in ("keys", "ranks", "tied")}
    memory.fill(field, records.FIELD, lists | _turns(book, script) | _deferred(book, paths))

    endings = memory.add_room((side_count + 1) * (contest.setup.max_rounds + 1), records.ENDING)
    spare = memory.add_room(memory.changing_bytes // records.WORD_BYTES)
    run = memory.add(
        records.RUN,
        {"field": field, "size": memory.changing_bytes, "spare": spare, "seats": size, "endings": endings},
    )
    memory.fill(field, records.FIELD, {"run": run})
    image = memory.image()
    tallies = endings, fighter_tallies, side_tallies, book.counted, by_left
    return Packed(contest, image, build_for(image.used), run, *tallies, tuple(book.tables.values()))


def _terms(contest: Contest) -> Fields:
    setup, outcome = contest.setup, contest.outcome
    terms: Fields = {
        "draws_cards": rules_of(setup).draws_cards,
        "for_advantage": setup.stakes == "advantage",
        "has_free_order": not rounds.has_initiative(setup),
        "only_winner_acts": setup.order == "winner",
        "is_simultaneous": setup.order == "simultaneous",
        "is_opposed": setup.order == "opposed",
        "may_push": setup.effort == "after",
        "is_capped": setup.damage_cap == "margin",
        "max_rounds": setup.max_rounds,
        "lead": setup.lead or 0,
        "round": contest.round,
        "is_mid_round": contest.phase != "initiative",
    }
    if outcome is None:
        return terms
    numbers = {side.name: number for number, side in enumerate(setup.sides, 1)}
    drawn = records.OUT_OF_ROUNDS if outcome.reason == "round_limit" else records.DRAW
    return terms | {"is_over": True, "result": numbers.get(outcome.winner or "", drawn)}


def _turns(book: MoveBook, script: Script | None) -> Fields:
    """The queue of turns, and just before it whoever is in the midst of theirs."""
    contest, memory = book.contest, book.memory
    before = memory.add_list([book.fighters[script.actor] if script else 0, *[0] * len(contest.sheets)])
    turns: Fields = {
        "order": before.after(records.WORD_BYTES),
        "given_order": memory.add_list(book.fighters[seat] for seat in contest.turns),
        "turns_given": len(contest.turns),
    }
    if script is None:
        return turns
    memory.fill(book.fighters[script.actor], records.FIGHTER, {"actions_left": 1})
    return turns | {
        "is_resumed": 1,
        "known": script.known,
        "script": memory.add(records.SCRIPT, script.fields),
    }


def _sides(book: MoveBook, tallies: Place) -> list[Place]:
    """The sides, and one more that remembers nothing: the watcher of all when there are more than two."""
    contest, memory = book.contest, book.memory
    sizes = Counter(contest.side_of)
    standing = Counter(contest.side_of[seat] for seat in seats.standing(contest))
    rows: list[Fields] = []
    end, members = 0, min(book.fighters)
    for side, advantage in enumerate(contest.advantage):
        end += standing[side]
        foes = len(contest.sheets) - sizes[side] if len(sizes) == 2 else 0
        rows.append(
            {
                "number": side + 1,
                "size": sizes[side],
                "members": members,
                "standing": standing[side],
                "end": end,
                "advantage": advantage,
                "tally": tallies.after(side * records.SIDE_TALLY.itemsize),
                "weakest": memory.add_list([0] * foes, CHANGING),
            }
        )
        members = members.after(sizes[side] * records.FIGHTER.itemsize)
    first = memory.add_rows(records.SIDE, [*rows, {}], CHANGING)
    return [first.after(side * records.SIDE.itemsize) for side in range(len(rows) + 1)]


def _fighter(book: MoveBook, seat: int) -> Fields:
    contest = book.contest
    sheet, fighter = contest.sheets[seat], contest.fighters[seat]
    weakest = records.WEAKEST_REMEMBERED if len(contest.setup.sides) == 2 else records.WEAKEST
    attacks = [
        (plan.strike.name if plan.strike else None, book.move(plan, uses=uses))
        for plan, uses in _attacks(contest, seat)
    ]
    die = rules_of(contest.setup).die(sheet.tactics)
    fields: Fields = book.die(die) | {
        "left": fighter.traits[contest.setup.harms],
        "status": _STATUSES[fighter.out],
        "actions_left": seat in contest.turns,
        "hindrance": fighter.hindrance,
        "seat": seat,
        "stream": signed(seat * chance.PLACES_PER_SEAT * chance.STRIDE),
        "aim": {"weakest": weakest, "strongest": records.STRONGEST}.get(
            sheet.tactics.target or "", records.RANDOM
        ),
        "yield_at": sheet.tactics.yield_at,
        "first_move": book.add_moves(seat, attacks),
    }
    if die:
        return fields | {"speed": die.flat, "speed_cell": book.trait(seat, contest.setup.world.roles["BS"])}
    for track in cards.TRACK_QUALITIES:
        fields |= {f"{track}_cell": book.trait(seat, track), f"{track}_track": track_size(sheet, track)}
    return fields | {"speed": quality_level(sheet, cards.INITIATIVE_SKILL)}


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
    defenses = book.add_moves(seat, [(None, book.move(plan)) for plan in plans])
    paths = book.memory.add_rows(records.PATH, [_path(book, seat, *harm) for harm in book.harmed])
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
        path["first_skill"] = book.constant(0) if trait == attribute else book.trait(seat, trait)
        path["first_attribute"] = book.constant(0) if attribute == endurance else book.trait(seat, attribute)
    return path


def _deferred(book: MoveBook, paths: list[Place]) -> Fields:
    """The impacts that wait for the round's end, and room for a round's more."""
    contest, memory = book.contest, book.memory
    if contest.setup.order != "simultaneous":
        return {}
    waiting = [_impact(book, paths, impact) for impact in contest.deferred]
    # Each exchange has one effect, and a backfire for each of two powers.
    has_backfire = any(power.backfire for sheet in contest.sheets for power in powers_of(sheet).values())
    most = len(waiting) + (len(contest.sheets) + 1) * (1 + 2 * has_backfire)
    room = memory.add_room(most, records.IMPACT)
    return {
        "waiting": memory.add_rows(records.IMPACT, waiting),
        "deferred": room,
        "deferred_end": room.after(len(waiting) * records.IMPACT.itemsize),
        "deferred_limit": room.after(most * records.IMPACT.itemsize),
    }


def _impact(book: MoveBook, paths: list[Place], impact: Impact) -> Fields:
    by = book.contest.seats[impact.by]
    to = by if impact.kind == "advantage" else book.contest.seats[impact.to]
    return {
        "kind": _KINDS[impact.kind],
        "move": book.add_moves(by, [(None, {})]),
        "by": book.fighters[by],
        "to": book.fighters[to],
        "path": paths[to].after(book.harm(impact.trait, armored=False) if impact.trait else 0),
        "points": impact.points or 0,
    }
