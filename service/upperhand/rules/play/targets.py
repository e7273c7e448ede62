"""The targets that a command names, checked against what its move may pick."""

from collections.abc import Sequence

from upperhand.rules.play import seats, usable
from upperhand.rules.play.traits import can_be_revived
from upperhand.schemas.commands import Act
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.sheets import Aid, Attack


def named(contest: Contest, act: Act) -> list[int]:
    if act.target is not None:
        if act.targets:
            raise Invalid("this takes the place of target; give only one of them", field="targets")
        return [seats.seat_of(contest, act.target, "target")]
    found: list[int] = []
    for index, who in enumerate(act.targets):
        seat = seats.seat_of(contest, who, f"targets[{index}]")
        if seat in found:
            raise Invalid(f"{seats.label(contest, seat)} is named twice; keep one", field=f"targets[{index}]")
        found.append(seat)
    return found


def named_foes(contest: Contest, seat: int, act: Act) -> list[int]:
    found = named(contest, act)
    for target in found:
        stands = contest.fighters[target].stands
        if not stands or (
            target == seat if act.overrule else contest.side_of[target] == contest.side_of[seat]
        ):
            why = "is on the same side" if stands else seats.why_not_standing(contest, target)
            raise Invalid(f"{seats.label(contest, target)} {why}; name a standing foe", field=_field(act))
    return found


def check(
    contest: Contest, seat: int, move: Attack | Aid | None, found: Sequence[int], act: Act
) -> tuple[int, ...]:
    """Those `found` in the command; or if it names none, all that the move may pick, where it has room."""
    field, most = _field(act), usable.most_targets(move)
    beyond = [each for each in found if not (act.overrule and _can_be_reached(contest, move, each))]
    pickable = refuse_out_of_reach(contest, seat, move, beyond, field) if beyond or not found else []
    if len(found) > most:
        what = move.name if move else "this"
        raise Invalid(f"{what} picks at most {most}, not {len(found)}; name fewer", field=field)
    if not found and len(pickable) > most:
        known, many = ", ".join(seats.ids(contest, pickable)), "one" if most == 1 else f"up to {most}"
        raise Invalid(
            f"there are several to choose from; name {many} of {known}",
            field="target" if most == 1 else "targets",
        )
    return tuple(found or pickable)


def refuse_out_of_reach(
    contest: Contest, seat: int, move: Attack | Aid | None, found: Sequence[int], field: str
) -> list[int]:
    """Returns all that the move may pick."""
    pickable = usable.may_pick(contest, seat, move)
    beyond = [each for each in found if each not in pickable]
    if pickable and not beyond:
        return pickable
    if isinstance(move, Aid):
        if not pickable:
            raise Invalid(f"{move.name} has nobody to pick; choose another move", field="aid")
        known = ", ".join(seats.ids(contest, pickable))
        raise Invalid(
            f"{move.name} cannot pick {seats.label(contest, beyond[0])}; name one of {known}", field=field
        )
    if contest.teams:
        if not pickable:
            raise Invalid(
                f"{seats.label(contest, seat)} assists this round; give an aid, or pass", field="attack"
            )
        leaders = ", ".join(seats.label(contest, each) for each in pickable)
        raise Invalid(f"{seats.label(contest, beyond[0])} only assists; name {leaders}", field=field)
    mend = "name someone in the front rank" if pickable else "pass"
    if contest.setup.stakes == "damage":
        mend = f"use a ranged attack, or {mend}"
    who = seats.label(contest, beyond[0] if pickable else seat)
    raise Invalid(f"{who} is covered by the front rank; {mend}", field=field if pickable else "attack")


def _can_be_reached(contest: Contest, move: Attack | Aid | None, target: int) -> bool:
    revives = isinstance(move, Aid) and move.revives
    return contest.fighters[target].stands or (revives and can_be_revived(contest, target))


def _field(act: Act) -> str:
    return "targets" if act.targets else "target"
