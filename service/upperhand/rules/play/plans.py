"""A contestant's plan: the first line that applies, and whom its move picks."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from upperhand.rules.arithmetic import has_at_least, has_at_most, share_left
from upperhand.rules.play import conditions, ploys, seats, usable
from upperhand.rules.play.cast import cast_of
from upperhand.rules.play.ranking import ranking_of
from upperhand.rules.play.traits import left_and_unhurt
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.setups import Aim, When
from upperhand.schemas.setup.sheets import Aid, Attack

HEAL_AT_PERCENT = 50
_ALWAYS = When()


class Line(Struct, frozen=True, gc=False):
    """A written line or a usual one. With no `move`, it `flees` or is the improvised attack or plain action.

    One that is `once` applies only until its move has been rolled; one that is `if_covered`, only under
    cover. `better` holds, by a target's seat, an attack to make in its place.
    """

    move: Attack | Aid | None
    aim: Aim
    when: When = _ALWAYS
    flees: bool = False
    once: bool = False
    if_covered: bool = False
    better: Mapping[int, Attack] | None = None


class Chosen(Struct, frozen=True, gc=False):
    """The line that applies. Of those whom its move may pick, `passing` pass its tests on targets."""

    line: Line
    passing: Sequence[int] = ()
    others: Sequence[int] = ()


def lines_of(contest: Contest, seat: int) -> Iterator[Line]:
    """The written lines, then the usual ones for the moves that those do not name."""
    sheet, for_damage = contest.sheets[seat], contest.setup.stakes == "damage"
    aim = sheet.tactics.target or "random"
    named = []
    for line in sheet.tactics.plan:
        named.append(line.use)
        moves: tuple[Attack | Aid, ...] = (*sheet.attacks, *sheet.aids)
        move = next((each for each in moves if each.name == line.use), None)
        if not isinstance(move, Attack) or for_damage == (move.ploy is None):
            yield Line(
                move, line.target or ("weakest" if isinstance(move, Aid) else aim), line.when, line.flee
            )
    for aid in sheet.aids:
        if aid.name not in named:
            yield Line(aid, "weakest", _usual_tests(contest, seat, aid), if_covered=not for_damage)
    if for_damage and sheet.tactics.attacks == "best":
        for attack, when, better in ranking_of(contest, seat):
            yield Line(attack, aim, when or _ALWAYS, once=_is_once(attack), better=better)
    else:
        for attack in sheet.attacks if for_damage else ploys.worthwhile(contest, seat):
            if attack.name not in named and usable.suits(contest.setup.stakes, attack):
                yield Line(attack, aim, once=_is_once(attack))
    yield Line(None, aim)


def _is_once(attack: Attack) -> bool:
    return attack.harms == NEXT_ROLL and attack.uses is None


def against(contest: Contest, seat: int, line: Line, target: int) -> Line:
    """The line, with the attack that serves better against this target if there is a usable one."""
    better = line.better.get(target) if line.better else None
    return replace(line, move=better) if better and not usable.obstacle(contest, seat, better) else line


def choose_move(
    contest: Contest, seat: int, *, only_foe: int | None = None, attacks_only: bool = False
) -> Chosen | None:
    """The first line that applies. An attack may then pick nobody but `only_foe`, if that is given."""
    for line in lines_of(contest, seat):
        is_attack = not (line.flees or isinstance(line.move, Aid))
        if (attacks_only and not is_attack) or not _holds(contest, seat, line):
            continue
        if line.flees:
            return Chosen(line)
        pickable = usable.may_pick(contest, seat, line.move)
        if is_attack and only_foe is not None:
            pickable = [only_foe] if only_foe in pickable else []
        if passing := pickable if line.when is _ALWAYS else _passing(contest, line.when, pickable):
            line = line if only_foe is None else against(contest, seat, line, only_foe)
            passed = set(passing) if len(passing) < len(pickable) else None
            return Chosen(line, passing, [each for each in pickable if each not in passed] if passed else ())
    return None


def choose_targets(
    contest: Contest, chosen: Chosen, by_lot: Callable[[Sequence[int], int], int]
) -> list[int]:
    """In the order picked. `by_lot(tied, n)` picks one of the equally good, when n are already picked."""
    most = usable.most_targets(chosen.line.move)
    picked: list[int] = []
    for group in (chosen.passing, chosen.others):
        for tied in _tiers(contest, chosen.line, group):
            while tied:
                picked.append(by_lot(tied, len(picked)) if len(tied) > 1 else tied[0])
                if len(picked) == most:
                    return picked
                tied.remove(picked[-1])
    return picked


def _tiers(contest: Contest, line: Line, group: Sequence[int]) -> Iterator[list[int]]:
    """The equally good, best first. An aid compares the share left, an attack the points."""
    if line.aim == "random" or len(group) == 1:
        yield list(group)
        return
    fighters, vital = contest.fighters, contest.setup.harms
    left = [fighters[seat].traits[vital] for seat in group]
    if isinstance(line.move, Aid):
        left = list(map(share_left, left, map(cast_of(contest).unhurt.__getitem__, group)))
    for wanted in sorted(set(left), reverse=line.aim == "strongest"):
        yield [group[place] for place, each in enumerate(left) if each == wanted]


def _usual_tests(contest: Contest, seat: int, aid: Aid) -> When:
    if aid.heals:
        return When(target_at_most=HEAL_AT_PERCENT)
    if aid.cures:
        return When(target_has=aid.cures)
    assert aid.grants
    return When(target_lacks=aid.grants.name, to_round=seats.first_round(contest, seat))


def _holds(contest: Contest, seat: int, line: Line) -> bool:
    """Whether the move is usable, and the tests that are not on targets hold."""
    if line.move and usable.obstacle(contest, seat, line.move):
        return False
    if line.once and line.move and line.move.name in contest.fighters[seat].attacks_rolled:
        return False
    if line.if_covered and not seats.is_held_back(contest, seat):
        return False
    return line.when is _ALWAYS or all(_tests(contest, seat, line.when))


def _tests(contest: Contest, seat: int, when: When) -> Iterator[bool]:
    yield (when.from_round or 1) <= contest.round <= (when.to_round or contest.round)
    if when.self_at_most is not None:
        yield has_at_most(*left_and_unhurt(contest, seat), when.self_at_most)
    if when.foes_at_least:
        yield len(seats.foes(contest, seat)) >= when.foes_at_least
    if when.allies_at_most:
        standing = (each for each in seats.allies(contest, seat) if contest.fighters[each].stands)
        yield next(islice(standing, when.allies_at_most, None), None) is None
    if when.out:
        named = cast_of(contest).named(when.out)
        yield bool(named) and all(contest.fighters[each].out for each in named)


def _passing(contest: Contest, when: When, pickable: list[int]) -> list[int]:
    held, cast, vital = contest.fighters, cast_of(contest), contest.setup.harms
    if when.target_is:
        named = cast.named(when.target_is)
        pickable = [each for each in pickable if each in named]
    if when.target_has:
        pickable = conditions.having(contest, pickable, when.target_has)
    if when.target_lacks:
        barred = set(conditions.having(contest, pickable, when.target_lacks))
        pickable = [each for each in pickable if each not in barred]
    for percent, test in ((when.target_at_most, has_at_most), (when.target_at_least, has_at_least)):
        if percent is not None:
            unhurt = cast.unhurt
            pickable = [each for each in pickable if test(held[each].traits[vital], unhurt[each], percent)]
    return pickable
