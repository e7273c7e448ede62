"""What is worth trying next: every habit one step from those that are learned, within the terms.

When to flee or yield is morale, which the game master wrote, and so is left alone.
"""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, get_args

from msgspec.structs import asdict, replace

from upperhand.analysis.coaching.coached import Pupil
from upperhand.analysis.coaching.habits import (
    NEVER,
    Bundle,
    Focus,
    Habit,
    Lessons,
    Place,
    Setting,
    Use,
    learning,
    lines_of,
    tactics_of,
)
from upperhand.analysis.coaching.settings import settings_for
from upperhand.analysis.coaching.stat_block_ideas import uses_for
from upperhand.schemas import limits
from upperhand.schemas.setup.setups import Aim, PlanLine, When
from upperhand.schemas.setup.sheets import Aid, Attack

# So many pupils are looked at one by one in a pass, and so many foes or friends by name.
PUPILS_AT_ONCE = 8
NAMES = 8
FOCUS_RANKS = 2
PLOY_ROUNDS = 8
HEALING_AT = (10, 25, 35, 50, 65, 75, 90)
FOES_AT_LEAST = (2, 3, 4, 6, 8)

Test = tuple[str, Any]


def ideas_for(pupils: Sequence[Pupil], lessons: Lessons, turn: int) -> list[Bundle]:
    """No two of them give the same play. A large side is looked at a few at a time, by `turn`."""
    few = [
        pupils[(turn * PUPILS_AT_ONCE + at) % len(pupils)] for at in range(min(PUPILS_AT_ONCE, len(pupils)))
    ]
    alone = (((pupil, habit),) for pupil in few for habit in _habits(pupil, lessons.get(pupil, ())))
    now = {pupil: _play(pupil, lessons.get(pupil, ())) for pupil in pupils}
    found: dict[Hashable, Bundle] = {}
    for bundle in (*alone, *_together(pupils, lessons)):
        learned = learning(lessons, bundle)
        plays = {pupil: _play(pupil, learned[pupil]) for pupil in dict(bundle)}
        changed = tuple((pupil, play) for pupil, play in plays.items() if play != now[pupil])
        if changed and fits(learned, bundle):
            found.setdefault(changed, bundle)
    return list(found.values())


def fits(lessons: Lessons, bundle: Bundle) -> bool:
    """Whether the plans of the bundle's pupils have no more lines than one may write."""
    long = (pupil for pupil in dict(bundle) if len(lines_of(pupil, lessons[pupil])) > limits.PLAN_LINES)
    return all(len(tactics_of(pupil, lessons[pupil]).plan) <= limits.PLAN_LINES for pupil in long)


def _play(pupil: Pupil, habits: Sequence[Habit]) -> Hashable:
    own = asdict(pupil.member.sheet.tactics) | {"rank": pupil.member.sheet.rank}
    fields = (field for each in habits if isinstance(each, Setting) for field in each.fields)
    lines = pupil.reached(lines_of(pupil, habits))
    changed = frozenset((name, value) for name, value in fields if value != own[name])
    return changed, tuple(dict.fromkeys(line for line in lines if line.when != NEVER or not pupil.fights))


def _together(pupils: Sequence[Pupil], lessons: Lessons) -> Iterator[Bundle]:
    """What may pay only if all do it, such as going for one foe; and what is quicker to teach to all."""
    shared: dict[Hashable, list[tuple[Pupil, Habit]]] = {}
    for pupil in pupils:
        habits = lessons.get(pupil, ())
        for name, setting in settings_for(pupil, habits):
            shared.setdefault(name, []).append((pupil, setting))
        for focus in _focuses(pupil, habits):
            shared.setdefault((focus.foe, focus.rank), []).append((pupil, focus))
    return (tuple(bundle) for bundle in shared.values() if len(bundle) > 1)


def _habits(pupil: Pupil, habits: Sequence[Habit]) -> Iterator[Habit]:
    yield from (setting for _, setting in settings_for(pupil, habits))
    yield from _focuses(pupil, habits)
    learned = {each.slot: each for each in habits if isinstance(each, Use)}
    free = {name: move for name, move in pupil.moves.items() if name not in pupil.routine}
    as_written = [
        Use(line.use, line.when, "same", index, line.target)
        for index, line in enumerate(pupil.lines)
        if line.use in free and index >= pupil.morale_lines
    ]
    for written in as_written:
        now = learned.get(written.slot, written)
        yield from _retuned(pupil, written if now.when == NEVER else now)
    if pupil.weighs_moves:
        yield from uses_for(pupil, _foes_by_name(pupil))
    for move in () if pupil.weighs_moves else free.values():
        is_aid = isinstance(move, Aid)
        further = Use(move.name, When(), "top" if is_aid else "first", None)
        if move.name in pupil.steady or not pupil.fights:
            yield from (_with(further, test) for test in _tests(pupil, move))
        elif isinstance(move, Aid) and move.revives:
            yield _with(further, ("target_at_most", 0))
        if further.slot in learned:
            yield from _retuned(pupil, learned[further.slot])
    # Last, since of two ideas that play alike the first is kept, and a ban says least.
    yield from (Use(written.move, NEVER, "top", written.replaces) for written in as_written)


def _retuned(pupil: Pupil, use: Use) -> Iterator[Use]:
    """The line in another place, with another aim, or with one test set or dropped."""
    move = pupil.moves[use.move]
    ahead: Place = "top" if isinstance(move, Aid) else "first"
    places: tuple[Place, ...] = ("top", "first", "last")
    yield from (replace(use, place=place) for place in places)
    if pupil.is_fallback(PlanLine(use=use.move, when=use.when)):
        yield replace(use, aim=None)
        return
    if not (isinstance(move, Aid) and move.to == "self") and move.targets != "all":
        usual = "weakest" if isinstance(move, Aid) else pupil.member.sheet.tactics.target
        choices = len(pupil.allies) if isinstance(move, Aid) else max(map(len, pupil.foes), default=0)
        yield from (
            replace(use, aim=aim) for aim in get_args(Aim) if aim != (use.aim or usual) and choices > 1
        )
    dropped = [(name, None) for name in When.__struct_fields__ if getattr(use.when, name) is not None]
    for test in (*dropped, *_tests(pupil, move)):
        yield _with(use, test)
        yield replace(_with(use, test), place=ahead)


def _with(use: Use, test: Test) -> Use:
    """A bound that the new test contradicts gives way."""
    name, value = test
    when = replace(use.when, **{name: value})
    for low, high in (("from_round", "to_round"), ("target_at_least", "target_at_most")):
        if None not in (bounds := (getattr(when, low), getattr(when, high))) and bounds[0] > bounds[1]:
            when = replace(when, **{high if name == low else low: None})
    return replace(use, when=when)


def _focuses(pupil: Pupil, habits: Sequence[Habit]) -> Iterator[Focus]:
    named = _foes_by_name(pupil)
    reached = pupil.reached(lines_of(pupil, habits))
    used = [line.use or "" for line in reached if pupil.is_attack(line)]
    for move in map(
        pupil.moves.__getitem__, dict.fromkeys(used + (pupil.staples if pupil.weighs_moves else []))
    ):
        taken = [each.foe for each in habits if isinstance(each, Focus) and each.move == move.name]
        ranks = range(min(len(taken) + 1, FOCUS_RANKS, len(named) - 1)) if move.targets != "all" else ()
        yield from (Focus(move.name, foe, rank) for rank in ranks for foe in named if foe not in taken)


def _foes_by_name(pupil: Pupil) -> list[str]:
    """The last scene's first, and in each the healers and the toughest."""
    foes = [
        each.name
        for part, foes in reversed(list(zip(pupil.fights, pupil.foes, strict=True)))
        for each in sorted(
            foes, key=lambda foe: (not foe.aids, -(foe.hp or foe.attributes.get(part.setup.harms, 0)))
        )
    ]
    return list(dict.fromkeys(foes))[:NAMES]


def _tests(pupil: Pupil, move: Attack | Aid) -> Iterator[Test]:
    if isinstance(move, Aid):
        yield from _aid_tests(pupil, move)
    elif move.ploy is not None:
        yield from _ploy_tests(pupil)
    else:
        yield from _attack_tests(pupil, move)


def _attack_tests(pupil: Pupil, attack: Attack) -> Iterator[Test]:
    inflicted = (each.inflicts.name for ally in pupil.allies for each in ally.attacks if each.inflicts)
    yield from (("target_has", name) for name in list(dict.fromkeys(inflicted))[:NAMES])
    if attack.inflicts:
        yield "target_lacks", attack.inflicts.name
    if attack.name in pupil.steady and sum(isinstance(each, Attack) for each in pupil.moves.values()) == 1:
        return
    named = _foes_by_name(pupil)
    for test in ("target_is",) if attack.name in pupil.steady else ("target_is", "out"):
        yield from ((test, name) for name in named if len(named) > 1)
    yield from (("target_at_most", percent) for percent in (25, 50, 75))
    yield from (("target_at_least", percent) for percent in (25, 50, 75, 100))
    yield from _moment_tests(pupil)


def _ploy_tests(pupil: Pupil) -> Iterator[Test]:
    """Always, never, or kept for a later round."""
    yield from (("from_round", None), ("self_at_most", NEVER.self_at_most))
    last = max(part.setup.max_rounds for part in pupil.parts.values())
    yield from (("from_round", round_) for round_ in range(2, min(last, PLOY_ROUNDS) + 1))


def _aid_tests(pupil: Pupil, aid: Aid) -> Iterator[Test]:
    if aid.heals or (aid.grants and aid.grants.heals):
        yield from (("target_at_most", percent) for percent in (*((0,) if aid.revives else ()), *HEALING_AT))
    if aid.grants:
        yield "target_lacks", aid.grants.name
    if aid.cures:
        yield "target_has", aid.cures
    friends = list(dict.fromkeys(each.name for each in pupil.allies))[:NAMES]
    if aid.to != "self" and aid.targets != "all" and len(friends) > 1:
        yield from (("target_is", name) for name in friends)
    yield from _moment_tests(pupil)


def _moment_tests(pupil: Pupil) -> Iterator[Test]:
    most = max(map(len, pupil.foes), default=0)
    arrivals = sorted({each.arrives for foes in pupil.foes for each in foes if each.arrives})[:NAMES]
    yield from (("foes_at_least", count) for count in FOES_AT_LEAST if count <= most)
    last = max(part.setup.max_rounds for part in pupil.parts.values())
    yield from (("from_round", round_) for round_ in dict.fromkeys((2, 3, *arrivals)) if round_ <= last)
    yield from (("to_round", round_) for round_ in (1, 2))
    yield "self_at_most", 50
