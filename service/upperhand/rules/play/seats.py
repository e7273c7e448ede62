"""Who is who in a contest. A seat is a contestant's index, in the order they entered."""

from upperhand.rules import names
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.position import Contest


def seat_of(contest: Contest, who: str, field: str) -> int:
    """The seat of a contestant named by id, or by name where that is unambiguous."""
    if who in contest.seats:
        return contest.seats[who]
    if id_ := names.find(who, contest.seats):
        return contest.seats[id_]
    folded = names.fold(who)
    called = [sheet.id for sheet in contest.sheets if names.fold(sheet.name) == folded]
    if len(called) > 1:
        raise Invalid(f"several are named {who!r}; use one of the ids {names.listing(called)}", field=field)
    if not called:
        known = dict.fromkeys([*(sheet.name for sheet in contest.sheets), *contest.seats])
        raise names.unknown(who, list(known), "a contestant", field)
    return contest.seats[called[0]]


def standing_seat(contest: Contest, who: str, field: str) -> int:
    seat = seat_of(contest, who, field)
    if contest.fighters[seat].out:
        raise WrongMoment(f"{label(contest, seat)} is out; name someone who is standing", field=field)
    return seat


def side_index(contest: Contest, name: str, field: str) -> int:
    known = [side.name for side in contest.setup.sides]
    return known.index(names.choose(name, known, "a side", field))


def label(contest: Contest, seat: int) -> str:
    return f"{contest.sheets[seat].name} ({contest.sheets[seat].id})"


def ids(contest: Contest, seats: list[int] | tuple[int, ...]) -> tuple[str, ...]:
    return tuple(contest.sheets[seat].id for seat in seats)


def standing(contest: Contest) -> list[int]:
    return [seat for seat, fighter in enumerate(contest.fighters) if not fighter.out]


def standing_sides(contest: Contest) -> set[int]:
    return {side for side, fighter in zip(contest.side_of, contest.fighters, strict=True) if not fighter.out}


def is_decided(contest: Contest) -> bool:
    """Whether at most one side has anyone standing. Asked after every event, so it stops at a second side."""
    first = None
    for side, fighter in zip(contest.side_of, contest.fighters, strict=True):
        if not fighter.out:
            if first not in (None, side):
                return False
            first = side
    return True


def foes(contest: Contest, seat: int) -> list[int]:
    """Those standing on other sides, side by side from the one after this contestant's."""
    side_of, side_count = contest.side_of, len(contest.setup.sides)
    own = side_of[seat]
    others = [other for other, each in enumerate(contest.fighters) if side_of[other] != own and not each.out]
    return (
        others if side_count == 2 else sorted(others, key=lambda other: (side_of[other] - own) % side_count)
    )


def is_manual(contest: Contest, seat: int) -> bool:
    return contest.fighters[seat].control == "manual"
