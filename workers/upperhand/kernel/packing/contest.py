"""Packs a contest, as it stands after any event, into the kernel's records."""

from collections import Counter
from collections.abc import Hashable, Set
from functools import partial
from typing import NamedTuple

from upperhand.kernel import records
from upperhand.kernel.compiler.builds import Build, build_for
from upperhand.kernel.layout import LANES, LINE_BYTES, LINE_WORDS, WORD_BYTES
from upperhand.kernel.packing import fighters
from upperhand.kernel.packing.cells import Book, Totals, traits_at_risk
from upperhand.kernel.packing.memory import CHANGING, Fields, Image, Memory, Place
from upperhand.kernel.packing.plans import Planner
from upperhand.kernel.packing.script import ForcedMove, Script, before_fatigue, script_of, suspended_fields
from upperhand.rules.decide import opening
from upperhand.rules.evolve import evolve
from upperhand.rules.play import rounds, seats, usable
from upperhand.rules.play.traits import left_and_unhurt, vitals
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import powers_of
from upperhand.schemas.play.position import Contest, Impact
from upperhand.schemas.setup.setups import ResolvedSetup

_KINDS = {
    "damage": records.DAMAGE,
    "backfire": records.BACKFIRE,
    "hindrance": records.HINDRANCE,
    "advantage": records.ADVANTAGE,
    "chips": records.ADVANTAGE,
    "inflict": records.INFLICT,
    "heal": records.HEAL,
    "cure": records.CURE,
    "grant": records.GRANT,
}
# No round comes near this, which only keeps the room within what memory can be mapped.
_MOST_WAITING = 1 << 24


class Packed(NamedTuple):
    """Never written to, so any number of threads can play from one. The image points into `tables`.

    `moves` has the place of each move that is counted, its maker's seat and its name. `by_left` has, by seat,
    the place and the length of the counts of what was left. `cells` are named as in `Book`.
    """

    contest: Contest
    image: Image
    build: Build
    run: Place
    endings: Place
    fighter_tallies: Place
    by_status: Place
    by_fates: Place
    by_left: list[tuple[Place, int]]
    moves: list[tuple[Place, int, str | None]]
    cells: dict[Hashable, Place]
    tables: tuple[Totals, ...]


def pack_setup(setup: ResolvedSetup, *, carried: Set[str] = frozenset()) -> Packed:
    return pack(evolve(None, opening(setup, commitment="")), carried=carried)


def pack(contest: Contest, move: ForcedMove | None = None, *, carried: Set[str] = frozenset()) -> Packed:
    """Everyone plays on by their tactics, after `move` if one is given. Its `roll` is not used.

    In a scene of an adventure, the `carried` traits may differ from trial to trial.
    """
    contest, memory = before_fatigue(contest), Memory()
    size, side_count = len(contest.sheets), len(contest.setup.sides)
    field = memory.add(records.Field, _terms(contest))
    # Fighters lie side by side, so that their addresses rise along the list of those standing.
    in_order = sorted(range(size), key=contest.side_of.__getitem__)
    first = memory.add_rows(records.Fighter, [{}] * size)
    places = {seat: first.after(index * records.Fighter.BYTES) for index, seat in enumerate(in_order)}
    # Effort that is chosen by hand may come off any attribute.
    at_risk = (
        None
        if move or contest.exchange or contest.suspended
        else traits_at_risk(contest.setup.world, contest.sheets) | carried
    )
    book = Book(contest, memory, [places[seat] for seat in range(size)], at_risk)
    lengths = [max(left_and_unhurt(contest, seat)) + 1 for seat in range(size)]
    by_left = [(memory.add_room(length), length) for length in lengths]
    by_status, by_fates = (
        memory.add_room(size * records.STATUSES),
        memory.add_room(side_count * records.FATES),
    )
    tallies: list[Fields] = [
        {"by_left": place, "by_status": by_status.after(seat * records.STATUSES * WORD_BYTES)}
        for seat, (place, _) in enumerate(by_left)
    ]
    fighter_tallies, sides = memory.add_rows(records.FighterTally, tallies), _sides(book, by_fates)
    script, paths, for_abilities = _fighters(book, sides, fighter_tallies, move, needs_vitals=bool(carried))

    lists = _lists(book, in_order) | _turns(book, script) | _deferred(book, paths) | for_abilities
    lists["has_other_dice"] = book.has_other_dice
    endings = memory.add_room((side_count + 1) * (contest.setup.max_rounds + 1), records.Ending)
    run = memory.add(records.Run, {"field": field, "seats": size, "endings": endings})
    memory.fill(field, records.Field, lists | {"sides": sides[0], "sides_end": sides[side_count], "run": run})
    build = build_for(memory.used)
    listed = [Place(lists["fighters"] + offset) for offset in range(0, size * WORD_BYTES, LINE_BYTES)]
    if seats.has_teams(contest) or contest.setup.stakes == "chips" or contest.setup.order == "fixed":
        listed += (place.after(records.Fighter.INDEXES["is_back"] * WORD_BYTES) for place in book.fighters)
    memory.fill(run, records.Run, _lines(memory, build, [field, *book.fighters], sides[:side_count] + listed))
    return Packed(
        contest=contest,
        image=memory.image(),
        build=build,
        run=run,
        endings=endings,
        fighter_tallies=fighter_tallies,
        by_status=by_status,
        by_fates=by_fates,
        by_left=by_left,
        moves=book.counted,
        cells=book.cells,
        tables=tuple(totals for totals, _ in book.tables.values()),
    )


def _fighters(
    book: Book, sides: list[Place], tallies: Place, move: ForcedMove | None, *, needs_vitals: bool
) -> tuple[Script | None, list[Place], Fields]:
    """Fills them in. Returns the script, each one's first path, and what the field needs for abilities."""
    contest, planner, side_count = book.contest, Planner(book), len(sides) - 1
    needs_vitals |= any(aid.revives for sheet in contest.sheets for aid in sheet.aids)
    plans = []
    for seat, side in enumerate(contest.side_of):
        plans.append(planner.by_stage(partial(planner.plan, seat)))
        fields = fighters.fighter_fields(book, seat)
        fields.update(
            first_move=plans[seat][0],
            side=sides[side],
            watcher=sides[1 - side if side_count == 2 else side_count],
            tally=tallies.after(seat * records.FighterTally.BYTES),
            other_vitals=fighters.other_vitals(book, seat) if needs_vitals else 0,
        )
        book.memory.fill(book.fighters[seat], records.Fighter, fields)
    for_abilities: Fields = {}
    if book.rows:
        for seat, place in enumerate(book.fighters):
            book.memory.fill(place, records.Fighter, {"bearer": book.rows.bearer(seat, planner.counter)})
        for_abilities = book.rows.field_fields(
            planner.counter, suspended_fields(book), is_forced=move is not None
        )
    script = script_of(book, move)
    for impact in contest.deferred:
        if impact.trait:
            book.harm(impact.trait, armored=False)
    paths = [fighters.paths(book, seat) for seat in range(len(contest.sheets))]
    for seat, path in enumerate(paths):
        defenses = planner.by_stage(partial(planner.defenses, seat))
        fields = {"defenses": defenses[0], "paths": path}
        if defenses[1:]:
            stages = zip(plans[seat], defenses, strict=True)
            fields["stages"] = book.memory.add_rows(
                records.Stage, [{"first_move": plan, "defenses": defense} for plan, defense in stages]
            )
        book.memory.fill(book.fighters[seat], records.Fighter, fields)
    return script, paths, for_abilities


def _lines(memory: Memory, build: Build, long_records: list[Place], others: list[Place]) -> Fields:
    """The lines that a trial changes, and room to keep them in."""
    lines = [*long_records, *others, *memory.changing_lines()]
    if build.has_tactics:
        lines += (place.after(LINE_BYTES) for place in long_records)
    spare = memory.add_room(len(lines) * LINE_WORDS, is_aligned=True)
    return {"lines": memory.add_list(lines), "line_count": len(lines), "spare": spare}


def _terms(contest: Contest) -> Fields:
    setup = contest.setup
    terms: Fields = {
        "draws_cards": rules_of(setup).draws_cards,
        "for_advantage": setup.stakes != "damage",
        "for_chips": setup.stakes == "chips",
        "has_teams": seats.has_teams(contest),
        "stage_count": len(setup.skills) if setup.skills[1:] else 0,
        "has_free_order": not rounds.has_initiative(setup),
        "has_fixed_order": setup.order == "fixed",
        "only_winner_acts": setup.order == "winner",
        "is_simultaneous": setup.order == "simultaneous",
        "is_opposed": setup.order == "opposed",
        "may_push": setup.effort == "after",
        "is_capped": setup.damage_cap == "margin",
        "armor_stops_half": setup.armor_stops == "half",
        "other_vital_count": len(vitals(setup.world)) - 1,
        "max_rounds": setup.max_rounds,
        "round": contest.round,
        "is_mid_round": contest.phase != "initiative",
    }
    outcome = rounds.judge(contest) if contest.phase == "closing" else contest.outcome
    if outcome is None:
        return terms
    numbers = {side.name: number for number, side in enumerate(setup.sides, 1)}
    drawn = records.OUT_OF_ROUNDS if outcome.reason == "round_limit" else records.DRAW
    return terms | {"is_over": True, "result": numbers.get(outcome.winner or "", drawn)}


def _lists(book: Book, in_order: list[int]) -> Fields:
    contest, memory, size = book.contest, book.memory, len(in_order)
    standing: list[int] = [book.fighters[seat] for seat in in_order if contest.fighters[seat].stands]
    memory.start_line()
    listed = memory.add_list(standing + [0] * (size - len(standing) + LANES))
    standing_sides = seats.standing_sides(contest)
    absent = (
        sheet for sheet, fighter in zip(contest.sheets, contest.fighters, strict=True) if fighter.absent
    )
    return {
        "standing": len(standing),
        "sides_standing": len(standing_sides),
        "side_sum": sum(side + 1 for side in standing_sides),
        "fighters": listed,
        "turn_keys": memory.add_list([-(2**62)] * LANES + [0] * size),
        "last_arrival": max((sheet.arrives or 0 for sheet in absent), default=0),
        "slot_bytes": len(book.slots) * records.Slot.BYTES,
        **{name: memory.add_room(size + 1) for name in ("keys", "tied", "pool", "picked")},
    }


def _turns(book: Book, script: Script | None) -> Fields:
    """The queue of turns, and just before it whoever is in the midst of theirs."""
    contest, memory = book.contest, book.memory
    is_counter = bool(contest.counters or (contest.exchange and contest.exchange.counter))
    acting = script.actor if script and not is_counter else contest.acting
    before = memory.add_list([0 if acting is None else book.fighters[acting], *[0] * len(contest.sheets)])
    turns: Fields = {
        "order": before.after(WORD_BYTES),
        "given_order": memory.add_list(book.fighters[seat] for seat in contest.turns),
        "turns_given": len(contest.turns),
        "is_resumed": acting is not None,
    }
    if script is None:
        return turns
    if not is_counter:
        actions_left = contest.sheets[script.actor].actions - script.actions_used
        memory.fill(book.fighters[script.actor], records.Fighter, {"actions_left": actions_left})
    return turns | {
        "known": script.known,
        "script": memory.add(records.Script, script.fields),
        "given_targets": memory.add_list(book.fighters[seat] for seat in script.targets),
        "picks": len(script.targets),
    }


def _sides(book: Book, by_fates: Place) -> list[Place]:
    """The sides, and one more that remembers nothing: the watcher of all when there are more than two."""
    contest, memory = book.contest, book.memory
    sizes, upright = Counter(contest.side_of), seats.standing(contest)
    standing = Counter(contest.side_of[seat] for seat in upright)
    in_front = Counter(contest.side_of[seat] for seat in upright if seat not in book.back)
    absent = Counter(
        side for side, each in zip(contest.side_of, contest.fighters, strict=True) if each.absent
    )
    rows: list[Fields] = []
    end, members = 0, min(book.fighters)
    for side, advantage in enumerate(contest.advantage):
        end += standing[side]
        foes = len(contest.sheets) - sizes[side] if len(contest.advantage) == 2 else 0
        rows.append(
            {
                "number": side + 1,
                "members": members,
                "members_end": (members := members.after(sizes[side] * records.Fighter.BYTES)),
                "standing": standing[side],
                "in_front": in_front[side],
                "to_come": absent[side],
                "end": end,
                "advantage": advantage,
                "lead": contest.setup.sides[side].lead or contest.setup.lead or 0,
                "by_fates": by_fates.after(side * records.FATES * WORD_BYTES),
                "weakest": memory.add_list([0] * foes, CHANGING),
            }
        )
    memory.start_line()
    first = memory.add_rows(records.Side, [*rows, {}])
    return [first.after(side * records.Side.BYTES) for side in range(len(rows) + 1)]


def _deferred(book: Book, paths: list[Place]) -> Fields:
    """The impacts that wait for the round's end, and room for a round's more."""
    contest, memory = book.contest, book.memory
    if contest.setup.order != "simultaneous":
        return {}
    waiting = [fields for impact in contest.deferred if (fields := _impact(book, paths, impact))]
    most = len(waiting) + _most_impacts(contest) + _most_from_abilities(book)
    room = memory.add_room(most, records.Impact)
    return {
        "waiting": memory.add_rows(records.Impact, waiting),
        "deferred": room,
        "deferred_end": room.after(len(waiting) * records.Impact.BYTES),
        "deferred_limit": room.after(most * records.Impact.BYTES),
    }


def _most_impacts(contest: Contest) -> int:
    """In a round. A power may backfire on the actor, and on each target of an attack."""
    size = len(contest.sheets)
    backfires = any(power.backfire for sheet in contest.sheets for power in powers_of(sheet).values())
    most = 0
    for sheet in contest.sheets:
        attacks = (
            min(usable.most_targets(each), size - 1) * (1 + bool(each.inflicts) + backfires)
            for each in sheet.attacks
        )
        aids = (
            min(usable.most_targets(each), size) * sum(map(bool, (each.heals, each.cures, each.grants)))
            for each in sheet.aids
        )
        most += sheet.actions * (max([1 + backfires, *attacks, *aids]) + backfires)
    return most


def _most_from_abilities(book: Book) -> int:
    """In a round. Each exchange may earn a counter-blow, and fires the abilities of two, twice at most."""
    if book.rows is None:
        return 0
    size = len(book.fighters)
    exchanges = sum(
        sheet.actions * max([1, *(min(usable.most_targets(each), size) for each in sheet.attacks)])
        for sheet in book.contest.sheets
    )
    return min((exchanges + size) * 4 * (1 + book.rows.most_deeds()), _MOST_WAITING)


def _impact(book: Book, paths: list[Place], impact: Impact) -> Fields | None:
    """None for the cure of what nobody can have."""
    by = book.contest.seats[impact.by]
    to = by if impact.kind == "advantage" else book.contest.seats[impact.to]
    what: int = paths[to].after(book.harm(impact.trait, armored=False) if impact.trait else 0)
    points = impact.points or 0
    if given := impact.condition:
        what, points = book.condition(given), book.until(given, to)
    elif impact.cured and not (what := book.condition_named(impact.cured)):
        return None
    return {
        "kind": _KINDS[impact.kind],
        "move": book.add_moves(by, [(None, {"revives": impact.revives})]),
        "by": book.fighters[by],
        "to": book.fighters[to],
        "what": what,
        "points": points,
    }
