"""Moves that are never used, and healing that never ends."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from upperhand.rules.abilities.plain import sums_of
from upperhand.rules.abilities.rows import written_out
from upperhand.rules.notices.cast import Member
from upperhand.rules.play.plans import HEAL_AT_PERCENT
from upperhand.rules.play.powers import taxed_track
from upperhand.rules.play.traits import unhurt_value
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.rules.setup.attributes import attribute_of, endurance_of
from upperhand.schemas import limits
from upperhand.schemas.setup.reviews import Mend, Notice
from upperhand.schemas.setup.setups import PlanLine, When
from upperhand.schemas.setup.sheets import Aid, Attack

USUAL_HEALING_USES = 3


def endless_healing(member: Member) -> Iterator[Notice]:
    for at, move in member.moves():
        heals = isinstance(move, Aid) and (move.heals or (move.grants and sums_of([move.grants]).drain < 0))
        if heals and not member.runs_out(move):
            text = (
                f"{member.name}'s {move.name} heals without end, which makes stalemates. "
                "Give it uses or a tax."
            )
            mend = member.mend(
                f"Give {move.name} {USUAL_HEALING_USES} uses", (*at, "uses"), USUAL_HEALING_USES
            )
            yield member.notice("endless_healing", (*at, "uses"), text, mend)


def unusable_moves(member: Member) -> Iterator[Notice]:
    for at, move in member.moves():
        if found := _never_usable(member, move):
            field, why = found
            yield member.notice(
                "never_usable", (*at, field), f"{member.name} can never use {move.name}: {why}."
            )


def unreached_moves(member: Member, *, has_ranks: bool) -> Iterator[Notice]:
    """Those that come after an attack that always applies. With ranks, only a ranged one reaches everyone."""
    moves, plan = {move.name: (at, move) for at, move in member.moves()}, member.sheet.tactics.plan
    reached: set[str | None] = set()
    countering = {row.do.use for row in written_out(member.sheet.abilities)}
    barrier: Attack | None = None
    for index, line in enumerate(_lines(member)):
        move = moves[line.use][1] if line.use in moves else None
        is_ranged = isinstance(move, Attack) and move.ranged
        gets_past = (
            barrier and not barrier.ranged and has_ranks and (is_ranged or member.sheet.rank == "back")
        )
        if barrier is None or gets_past:
            reached.add(line.use)
            is_once = isinstance(move, Attack) and move.harms == NEXT_ROLL and index >= len(plan)
            is_weighed = member.sheet.tactics.attacks == "best" and index >= len(plan)
            if (
                isinstance(move, Attack)
                and line.when == When()
                and member.is_always_usable(move)
                and not (is_once or is_weighed)
            ):
                barrier = move if is_ranged else barrier or move
        elif index < len(plan) and (line.flee or line.use in reached):
            text = (
                f"Line {index + 1} of {member.name}'s plan is never reached, since {barrier.name} "
                "comes first and "
                "always applies. Move the line up."
            )
            lifted = _put_first([line], [*plan[:index], *plan[index + 1 :]])
            mend = member.mend(f"Put line {index + 1} first", ("tactics", "plan"), lifted)
            yield member.notice("never_reached", ("tactics", "plan", index), text, mend)
    for name, (at, move) in moves.items():
        if barrier and name not in reached and name not in countering:
            text = (
                f"Automatic play never reaches {member.name}'s {name}, since {barrier.name} comes "
                "first and is "
                f"always usable. Put {name} first, or say in tactics.plan when to use each."
            )
            yield member.notice("never_reached", at, text, _reaching(member, move, barrier))


def _lines(member: Member) -> list[PlanLine]:
    sheet = member.sheet
    named = {line.use for line in sheet.tactics.plan}
    usual = [PlanLine(use=move.name) for move in (*sheet.aids, *sheet.attacks) if move.name not in named]
    return [*sheet.tactics.plan, *usual]


def _reaching(member: Member, move: Attack | Aid, barrier: Attack) -> Mend | None:
    """Put it first, unless it is plainly the lesser attack."""
    if isinstance(move, Attack) and member.is_always_usable(move):
        is_plain = move.targets == 1 and move.inflicts is None and move.harms == barrier.harms
        if is_plain and (move.points or 0) <= (barrier.points or 0):
            return None
    plan = member.sheet.tactics.plan
    if isinstance(move, Attack) and not plan and not member.written.character and _has_own_names(member):
        index, attacks = member.sheet.attacks.index(move), member.written.attacks
        ordered = (attacks[index], *attacks[:index], *attacks[index + 1 :])
        return member.mend(f"Put {move.name} first", ("attacks",), ordered)
    own = [line for line in plan if line.use == move.name] or [
        PlanLine(use=move.name, when=usual_tests(member, move))
    ]
    lifted = _put_first(map(tidied, own), [line for line in plan if line.use != move.name])
    if len(lifted) > limits.PLAN_LINES:
        return None
    return member.mend(f"Put {move.name} first", ("tactics", "plan"), lifted)


def _put_first(lifted: Iterable[PlanLine], rest: Sequence[PlanLine]) -> tuple[PlanLine, ...]:
    """Lines that flee keep their place at the top."""
    fleeing = tuple(takewhile(lambda line: line.flee, rest))
    return (*fleeing, *lifted, *rest[len(fleeing) :])


def tidied(line: PlanLine) -> PlanLine:
    """With no empty `when` in its JSON, which leaves out only the default object itself."""
    return line if line.when != When() else PlanLine(use=line.use, flee=line.flee, target=line.target)


def _has_own_names(member: Member) -> bool:
    return [each.name for each in member.written.attacks] == [each.name for each in member.sheet.attacks]


def usual_tests(member: Member, move: Attack | Aid) -> When:
    """The tests that a written line needs to act as the move's usual one, or as nearly as one can."""
    first_round = max(member.sheet.arrives or 1, 1 + member.sheet.surprised)
    if isinstance(move, Attack):
        return When(to_round=first_round) if move.harms == NEXT_ROLL and move.uses is None else When()
    if move.heals:
        return When(target_at_most=HEAL_AT_PERCENT)
    if move.cures:
        return When(target_has=move.cures)
    return When(target_lacks=move.grants.name if move.grants else None, to_round=first_round)


def _never_usable(member: Member, move: Attack | Aid) -> tuple[str, str] | None:
    """The field at fault, and the cause with its mend."""
    setup, sheet, power = member.setup, member.sheet, member.power_of(move)
    skill = member.skill_of(move)
    if move.uses == 0:
        return "uses", "it has 0 uses. Raise uses, or leave that out for no limit"
    if member.lacks_power(move):
        return "skill", f"it rolls the power {skill}, which they lack. Add it to their powers"
    if move.tax:
        by_reputation = isinstance(move, Attack) and move.reputation
        attribute = attribute_of(setup.world, sheet, skill or member.default_skill)
        payer = setup.world.roles["ME"] if by_reputation else endurance_of(setup.world, attribute)
        if move.tax >= unhurt_value(setup.world, sheet, payer):
            return "tax", f"its tax would take {payer} below 1. Lower the tax"
    if power and power.tax and power.tax >= unhurt_value(setup.world, sheet, taxed_track(power)):
        return "skill", f"the tax of {skill} would fill the {taxed_track(power)} track. Lower the tax"
    return None
