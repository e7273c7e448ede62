"""Makes the records of a fight as it stands, and reads back what has changed in them."""

from collections.abc import Iterable
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Any

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.firing import BEST, WORST
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.building.book import SHARED_FIELDS, definition_of
from upperhand.rules.d20.building.creatures import NO_MOVE, Bestiary, bestiary_of
from upperhand.rules.d20.records import (
    Blow,
    Deed,
    Fight,
    Fighter,
    Happening,
    Held,
    Line,
    Move,
    Room,
    Scratch,
    Side,
    Spare,
    Status,
)
from upperhand.rules.d20.steps import statuses
from upperhand.rules.d20.steps.field import is_able, set_status
from upperhand.rules.play.cast import cast_of
from upperhand.schemas import limits
from upperhand.schemas.play.beats import ChosenMove, Turn
from upperhand.schemas.play.position import Contest, ContestantPosition, HeldCondition
from upperhand.schemas.setup.setups import PlanLine
from upperhand.schemas.setup.sheets import Condition

# The fields of a fighter that a position keeps in `tracked`, while they are other than 0.
_NUMBERS = ("legendary_spent", "once", "lost_now", "stamp", "successes", "failures", "initiative")
_FLAGS = ("has_reacted", "is_dead", "has_had_turn", "is_delaying")
_SWAYS = {None: 0, "advantage": BEST, "disadvantage": WORST}


def held_as(condition: Condition, until: int | None, source: str | None) -> HeldCondition:
    """With no `ends`, so many rounds run out as the source's turn starts."""
    is_timed = condition.ends is not None or condition.rounds is not None
    ends = (condition.ends or "source_turn_start") if is_timed else None
    shared: dict[str, Any] = {name: getattr(condition, name) for name in SHARED_FIELDS}
    shared["ends"] = ends
    return HeldCondition(**shared, until=until if is_timed else None, source=source)


def _status_for(bestiary: Bestiary, held: HeldCondition) -> Status | None:
    wanted = replace(held, until=None, source=None)
    found = (each for each in bestiary.book.statuses.values() if each.definition.name == held.name)
    return next((each for each in found if held_as(each.definition, None, None) == wanted), None)


def bestiary_for(contest: Contest, fighters: Iterable[ContestantPosition]) -> Bestiary:
    """It depends on the sheets and on what is held now, and on nothing that came before."""
    # Each comes with the conditions beyond the sheets' that it was made for.
    made: list[tuple[list[HeldCondition], Bestiary]] = cast_of(contest).bestiaries
    if not made:
        made.append(([], bestiary_of(contest.sheets)))
    held = (replace(each, until=None, source=None) for fighter in fighters for each in fighter.conditions)
    others: list[HeldCondition] = []
    for each in held:
        if each not in others and not _status_for(made[0][1], each):
            others.append(each)
    if others and made[-1][0] != others:
        made[1:] = [(others, bestiary_of(contest.sheets, map(definition_of, others)))]
    return made[-1 if others else 0][1]


def fight_of(contest: Contest) -> Fight:
    """If a beat is open, this is the fight as that began, with its choice and its script."""
    beat, size = contest.beat, len(contest.sheets)
    positions = beat.before if beat else contest.fighters
    bestiary, turn = bestiary_for(contest, positions), contest.turn or Turn()
    sides = [Side(number=number, members=[], foes=[]) for number in range(1, len(contest.setup.sides) + 1)]
    fighters = [_fighter(contest, bestiary, seat, positions[seat], sides) for seat in range(size)]
    for side in sides:
        side.foes = [each for each in fighters if each.side is not side]
    order = [fighters[seat] for seat in contest.order]
    holder = order[turn.place] if 0 <= turn.place < len(order) else fighters[0]
    legends = [each for each in fighters if each.creature.legendary_actions]
    creatures, every_status = set(bestiary.creatures), bestiary.book.statuses.values()
    triggers = reduce(or_, [each.triggers for each in creatures] + [each.triggers for each in every_status])
    fight = Fight(
        stage=w.STAGES.index(turn.stage),
        round=contest.round,
        place=turn.place,
        beat=turn.beat,
        holder=holder,
        actor=legends[turn.offered] if turn.stage == "legendary" else holder,
        actions=turn.actions,
        has_bonus=turn.has_bonus,
        has_attacked=turn.has_attacked,
        spells=turn.spells,
        freed=turn.freed,
        in_routine=bool(turn.routines),
        offered=turn.offered,
        order=Room(size, order),
        used=Room(limits.ROUTINES, (*turn.routines, *[0] * limits.ROUTINES)[: limits.ROUTINES]),
        targets=Room(size),
        script=Room(len(beat.inputs), reversed(beat.inputs)) if beat else Room(0),
        fighters=fighters,
        sides=sides,
        legends=legends,
        entered=Room(size, [0] * size),
        max_rounds=contest.setup.max_rounds,
        rolls_hit_points=contest.setup.hit_points == "rolled",
        spares_beaten=contest.setup.beaten_heroes == "live",
        triggers=triggers,
        has_statuses=True,
        has_ranks=any(each.is_back for each in fighters),
        no_move=NO_MOVE,
        moment=Happening(),
        parts=Scratch(limits.PARTS_PER_BLOW),
        blow=Blow(kinds=Scratch(limits.PARTS_PER_BLOW), amounts=Scratch(limits.PARTS_PER_BLOW)),
        rider=Blow(kinds=Scratch(limits.PARTS_PER_ROLL), amounts=Scratch(limits.PARTS_PER_ROLL)),
        deeds=Spare(Deed, limits.DEEDS_AT_ONCE),
        follow_ups=Spare(Deed, limits.DEEDS_AT_ONCE),
        candidates=Scratch(size),
        keys=Scratch(size),
        tied=list(fighters),
    )
    for place, fighter in enumerate(order):
        fighter.has_rolled, fighter.last_turn = True, contest.round - (place > turn.place)
    for fighter, position in zip(fighters, positions, strict=True):
        _take_place(contest, bestiary, fight, fighter, position)
    fight.is_reordered = any(one.initiative < other.initiative for one, other in pairwise(order))
    fight.is_untidy = any(
        (held.status.needs_focus or held.status.is_sustained)
        and held.source is not each
        and not is_able(held.source)
        for each in fighters
        for held in each.held
    )
    if beat:
        make_choice(fight, contest, beat.choice)
    return fight


def _fighter(
    contest: Contest, bestiary: Bestiary, seat: int, position: ContestantPosition, sides: list[Side]
) -> Fighter:
    sheet, creature, tracked = contest.sheets[seat], bestiary.creatures[seat], position.tracked
    pools, names_held = len(bestiary.book.pools), len(bestiary.book.conditions)
    left = list(creature.starts)
    if position.pools or position.attacks_rolled:
        for cell, name in enumerate(creature.cell_names):
            left[cell] = (
                position.pools.get(name, left[cell])
                if cell < pools
                else left[cell] - position.attacks_rolled.get(name, 0)
            )
    taken_at = (len(creature.moves) + 1) * w.MOVE_COUNTS
    fighter = Fighter(
        hp=position.traits[w.HP],
        status=w.ABSENT,
        creature=creature,
        side=sides[contest.side_of[seat]],
        seat=seat,
        to_group=cast_of(contest).rolling_as[seat] - seat,
        most=(sheet.max_hp or sheet.hp or 0) + tracked.get("maximum", 0),
        marks=creature.marks,
        bars=creature.bars,
        triggers=creature.triggers,
        temporary=position.pools.get(w.TEMPORARY, 0),
        is_surprised=sheet.surprised and "alerted" not in tracked,
        left=Room(len(left), left),
        held=Room(names_held),
        slots=Spare(Held, names_held),
        is_back=sheet.rank == "back",
        modifier=position.modifier,
        arrives=sheet.arrives or 0,
        aim=w.AIMS.index(sheet.tactics.target or "random"),
        yield_at=sheet.tactics.yield_at,
        thrift=sheet.tactics.thrift or 0,
        plan=[],
        alone=[],
        ceilings=Spare(int, (len(creature.moves) + 1) * w.SPELL_LEVELS),
        counts=Spare(int, taken_at + 2),
        taken_at=taken_at,
    )
    for name in tracked.keys() & _NUMBERS:
        setattr(fighter, name, tracked[name])
    for name in tracked.keys() & _FLAGS:
        setattr(fighter, name, True)
    fighter.side.members.append(fighter)
    fighter.alone.append(fighter)
    return fighter


def _take_place(
    contest: Contest, bestiary: Bestiary, fight: Fight, fighter: Fighter, position: ContestantPosition
) -> None:
    """What needs the other fighters."""
    outs = {"down": w.DOWN, "yielded": w.FLED, None: w.ABSENT if position.absent else w.STANDING}
    set_status(fight, fighter, outs[position.out])
    if position.out is None:
        fighter.is_dead, fighter.successes, fighter.failures = False, 0, 0
        fighter.most = max(fighter.most, fighter.hp)
    elif contest.sheets[fighter.seat].dead and not position.damage:
        fighter.is_dead = True
    for each in position.conditions:
        status = _status_for(bestiary, each)
        assert status
        held = fighter.slots[status.slot]
        held.status, held.until, held.credit = status, each.until or 0, NO_MOVE.index
        held.source = fight.fighters[contest.seats.get(each.source or "", fighter.seat)]
        statuses.take_on(fighter, held)
    if position.conditions:
        statuses.sum_up(fighter)
    fighter.plan = [
        _line(contest, bestiary, fight, fighter, line) for line in contest.sheets[fighter.seat].tactics.plan
    ]


def _line(contest: Contest, bestiary: Bestiary, fight: Fight, fighter: Fighter, line: PlanLine) -> Line:
    when, cast, numbered = line.when, cast_of(contest), bestiary.book.conditions
    move = move_named(fighter, line.use) if line.use else None
    gone, wanted = (cast.named(name) if name else frozenset() for name in (when.out, when.target_is))
    return Line(
        move=move,
        aim=w.AIMS.index(line.target) if line.target else w.WEAKEST if move and move.is_aid else fighter.aim,
        from_round=when.from_round or 1,
        to_round=when.to_round or limits.ROUNDS,
        self_at_most=100 if when.self_at_most is None else when.self_at_most,
        foes_at_least=when.foes_at_least or 0,
        allies_at_most=when.allies_at_most or limits.CONTESTANTS,
        never=bool(when.out and not gone),
        all_out=[fight.fighters[seat] for seat in sorted(gone)],
        target_is=[each.seat in wanted for each in fight.fighters] if when.target_is else [],
        target_has=numbered.get(names.loose(when.target_has or ""), -1),
        target_lacks=numbered.get(names.loose(when.target_lacks or ""), -1),
        target_at_most=100 if when.target_at_most is None else when.target_at_most,
        target_at_least=when.target_at_least or 0,
    )


def move_named(fighter: Fighter, name: str) -> Move:
    return next(move for move in fighter.creature.moves if move.name == name)


def make_choice(fight: Fight, contest: Contest, choice: ChosenMove) -> None:
    fight.is_chosen, fight.level = True, choice.level
    fight.move = move_named(fight.actor, choice.move) if choice.move else None
    fight.targets[:] = [fight.fighters[contest.seats[id_]] for id_ in choice.targets]
    fight.given_bonus, fight.given_sway = choice.modifier, _SWAYS[choice.edge]


def turn_of(fight: Fight) -> Turn:
    stage = w.STAGES[fight.stage]
    if fight.stage not in (w.ACTING, w.LEGENDARY):
        return Turn(stage=stage, place=fight.place)
    return Turn(
        stage=stage,
        place=fight.place,
        beat=fight.beat,
        actions=fight.actions,
        has_bonus=fight.has_bonus,
        has_attacked=fight.has_attacked,
        spells=fight.spells,
        freed=fight.freed,
        routines=tuple(fight.used[: len(fight.holder.creature.routines)]) if fight.in_routine else (),
        offered=fight.offered if fight.stage == w.LEGENDARY else 0,
    )


def tracked_of(contest: Contest, fighter: Fighter) -> dict[str, int]:
    sheet = contest.sheets[fighter.seat]
    tracked = {name: int(value) for name in (*_NUMBERS, *_FLAGS) if (value := getattr(fighter, name))}
    if not (fighter.once or fighter.lost_now):
        tracked.pop("stamp", None)
    if changed := fighter.most - (sheet.max_hp or sheet.hp or 0):
        tracked["maximum"] = changed
    if sheet.surprised and not fighter.is_surprised:
        tracked["alerted"] = 1
    return tracked
