"""The aims, ranks, thrift, dice and efforts that the terms leave a pupil free to choose."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import Any, get_args

from upperhand.analysis.coaching.coached import Pupil
from upperhand.analysis.coaching.habits import Habit, Setting
from upperhand.rules.luck import dice
from upperhand.rules.notices.cast import Member
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import attribute_of, endurance_of
from upperhand.schemas import limits
from upperhand.schemas.setup.setups import Aim, Rank

# The first look is coarse. Later ones try a point more or less.
EFFORTS = {"before": (1, 2, 4, 7), "after": (2, 4, 8, 19)}
RESERVE_PERCENTS = (0, 25, 50, 75)

# A setting, under a name that it shares with the like for other pupils.
Named = tuple[Hashable, Setting]


def settings_for(pupil: Pupil, habits: Sequence[Habit]) -> Iterator[Named]:
    setups = [part.setup for part in pupil.parts.values()]
    setup = pupil.member.setup
    if any(sum(len(side.contestants) for side in each.sides) > len(pupil.allies) + 1 for each in setups):
        yield from ((aim, Setting((("target", aim),))) for aim in get_args(Aim))
    if pupil.weighs_moves:
        yield from _ranks_and_thrift(pupil)
    if not rules_of(setup).rolls_dice:
        return
    if any(each.die is None and each.die_choice != "ruling" for each in setups):
        yield from ((die, Setting((("die", die),))) for die in _dice(setup.world.dice))
    if pupil.fights and not pupil.steady:
        most = setup.max_improvise or 0
        for points in dict.fromkeys((0, min(2, most), most // 2, most)):
            yield ("improvise", points), Setting((("improvise", points),))
    for member in (pupil.member, *pupil.parts.values()):
        if member.setup.effort != "off" and member.setup.max_effort != 0:
            yield from _efforts(pupil, member, habits)
            break


def _ranks_and_thrift(pupil: Pupil) -> Iterator[Named]:
    """Thrift can pay only where there is a later fight."""
    sheet = pupil.member.sheet
    if len(pupil.allies) > pupil.member.written.count:
        yield from ((rank, Setting((("rank", rank),))) for rank in get_args(Rank))
    if sheet.pools or any(move.uses for move in pupil.moves.values()):
        percents = RESERVE_PERCENTS if len(pupil.fights) > 1 else (0,) * bool(sheet.tactics.thrift)
        yield from ((("thrift", each), Setting((("thrift", each),))) for each in percents)


@cache
def _dice(on_hand: tuple[int, ...] | None) -> list[str]:
    """Each further die adds half a point to the mean. Of each number of dice, the set that spreads widest."""
    by_count: dict[int, str] = {}
    for text in dice.dice_for_rolls(on_hand):
        by_count.setdefault(len(dice.parse(text).sizes), text)
    return list(by_count.values())


def _efforts(pupil: Pupil, member: Member, habits: Sequence[Habit]) -> Iterator[Named]:
    setup, own = member.setup, member.sheet.tactics
    most = limits.POINTS if setup.max_effort is None else setup.max_effort

    def effort(points: int, reserve: int, payers: tuple[str, ...]) -> Setting:
        spends = min(points, most) or None
        kept = reserve if spends and reserve > 1 else None
        return Setting((("effort", spends), ("reserve", kept), ("effort_from", payers if spends else ())))

    learned = next(
        (dict(each.fields) for each in habits if isinstance(each, Setting) and each.slot == "effort"), {}
    )
    now: dict[str, Any] = {
        "effort": own.effort,
        "reserve": own.reserve,
        "effort_from": own.effort_from,
    } | learned
    points, reserve, payers = now["effort"] or 0, now["reserve"] or 1, now["effort_from"]
    purses = _purses(pupil, member)
    for purse, named in purses.items():
        levels = [points] if learned and points and named != payers else EFFORTS[setup.effort]
        yield from (((purse, min(level, most)), effort(level, 1, named)) for level in levels)
    full = max(member.sheet.attributes[name] for name in payers or [setup.harms])
    if not points:
        yield "careful", effort(EFFORTS[setup.effort][1], full // 2, ())
        return
    yield "none", effort(0, 1, ())
    yield from ((step, effort(max(points + step, 0), reserve, payers)) for step in (-1, 1))
    for percent in RESERVE_PERCENTS:
        yield ("reserve", percent), effort(points, full * percent // 100, payers)


def _purses(pupil: Pupil, member: Member) -> dict[str, tuple[str, ...]]:
    """The usual payer; or the attributes that nothing here needs, with or without the other vitals."""
    setup, sheet, world = member.setup, member.sheet, member.setup.world
    if setup.effort_from in ("endurance", "ruling"):
        return {"usual": sheet.tactics.effort_from}
    skills = {member.default_skill, sheet.defense, *map(member.skill_of, pupil.moves.values())}
    needed = {attribute_of(world, sheet, skill) for skill in skills if skill}
    if pupil.fights:
        needed |= {setup.harms, world.roles["BS"]}
        needed |= {
            world.roles["BP"]
            for attack in sheet.attacks or [None]
            if not attack or attack.manual is not False
        }
        needed |= {world.roles["MI"] for attack in sheet.attacks if attack.reputation}
    spare = tuple(name for name, value in sheet.attributes.items() if name not in needed and value > 1)
    spare = spare[: limits.EFFORT_PAYERS]
    idle = tuple(name for name in spare if endurance_of(world, name) != name)
    foes = (attack for foes in pupil.foes for foe in foes for attack in foe.attacks)
    is_at_stake = any(move.tax for move in pupil.moves.values()) or any(
        each.harms or each.reputation for each in foes
    )
    return {"usual": (), "spare": spare} | ({"idle": idle} if is_at_stake and idle else {})
