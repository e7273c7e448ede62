"""Who is who in a contest. A seat is a contestant's index, in the order they entered."""

from collections.abc import Sequence

from upperhand.rules import arithmetic, names
from upperhand.rules.labels import seat_labelled
from upperhand.rules.play.cast import cast_of
from upperhand.rules.play.conditions import is_stunned
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.setups import ResolvedContestant


def seat_of(contest: Contest, who: str | None, field: str) -> int:
    """The seat of a contestant named by id, by name where that is unambiguous, or as a copy ("Goblin 2")."""
    if who is None:
        raise Invalid(f"this is missing; name one of {names.listing(contest.seats)}", field=field)
    if who in contest.seats:
        return contest.seats[who]
    if id_ := names.find(who, contest.seats):
        return contest.seats[id_]
    name = names.find(who, (sheet.name for sheet in contest.sheets))
    called = [sheet.id for sheet in contest.sheets if name and names.fold(sheet.name) == names.fold(name)]
    if len(called) > 1:
        raise Invalid(f"several are named {who!r}; use one of the ids {names.listing(called)}", field=field)
    seat = contest.seats[called[0]] if called else seat_labelled(contest.sheets, who)
    if seat is None:
        known = dict.fromkeys([*(sheet.name for sheet in contest.sheets), *contest.seats])
        raise names.unknown(who, list(known), "a contestant", field)
    return seat


def standing_seat(contest: Contest, who: str | None, field: str) -> int:
    seat = seat_of(contest, who, field)
    if not contest.fighters[seat].stands:
        raise WrongMoment(
            f"{label(contest, seat)} {why_not_standing(contest, seat)}; name someone who is standing",
            field=field,
        )
    return seat


def why_not_standing(contest: Contest, seat: int) -> str:
    return "has not arrived" if contest.fighters[seat].absent else "is out"


def side_index(contest: Contest, name: str, field: str) -> int:
    known = [side.name for side in contest.setup.sides]
    return known.index(names.choose(name, known, "a side", field))


def label(contest: Contest, seat: int) -> str:
    return f"{contest.sheets[seat].name} ({contest.sheets[seat].id})"


def ids(contest: Contest, seats: Sequence[int]) -> tuple[str, ...]:
    return tuple([contest.sheets[seat].id for seat in seats])


def standing(contest: Contest) -> list[int]:
    return [seat for seat, each in enumerate(contest.fighters) if not (each.out or each.absent)]


def standing_sides(contest: Contest) -> set[int]:
    return {side for side, fighter in zip(contest.side_of, contest.fighters, strict=True) if fighter.stands}


def is_decided(contest: Contest, without: Sequence[str] = ()) -> bool:
    """Whether at most one side has anyone standing, but for those `without`. Asked after every exchange."""
    first, last = 0, len(contest.fighters) - 1
    while first < last and (not contest.fighters[first].stands or contest.sheets[first].id in without):
        first += 1
    # Sides sit together, so the search for a second begins at the far end.
    for seat in range(last, first, -1):
        is_other = contest.side_of[seat] != contest.side_of[first]
        if is_other and contest.fighters[seat].stands and contest.sheets[seat].id not in without:
            return False
    return True


def foes(contest: Contest, seat: int) -> list[int]:
    """Those standing on other sides, side by side from the one after this contestant's."""
    side_of, side_count = contest.side_of, len(contest.setup.sides)
    own = side_of[seat]
    others = [
        other
        for other, each in enumerate(contest.fighters)
        if side_of[other] != own and not (each.out or each.absent)
    ]
    return (
        others if side_count == 2 else sorted(others, key=lambda other: (side_of[other] - own) % side_count)
    )


def is_manual(contest: Contest, seat: int) -> bool:
    return contest.fighters[seat].control == "manual"


def allies(contest: Contest, seat: int) -> Sequence[int]:
    """This contestant's whole side, standing or not, themselves included."""
    return cast_of(contest).members[contest.side_of[seat]]


def covered(contest: Contest) -> set[int]:
    """The back rank of every side whose front rank still stands."""
    found: set[int] = set()
    for front, back in ranks(contest):
        if any(contest.fighters[seat].stands for seat in front):
            found |= back
    return found


def ranks(contest: Contest) -> Sequence[tuple[Sequence[int], frozenset[int]]]:
    """The front and the back of each side that has both. A team's front is its leader."""
    if contest.setup.teamwork != "together":
        return cast_of(contest).ranks
    leaders = (contest.seats[team.leader] for team in contest.teams)
    return [([seat], frozenset(allies(contest, seat)) - {seat}) for seat in leaders]


def has_teams(contest: Contest) -> bool:
    return contest.setup.teamwork == "together" and len(contest.sheets) > len(contest.setup.sides)


def is_held_back(contest: Contest, seat: int) -> bool:
    """Whether they are covered, or leave their team's action to another."""
    if contest.teams:
        return all(team.actor != contest.sheets[seat].id for team in contest.teams)
    return seat in covered(contest)


def assistance(contest: Contest, side: int) -> int:
    if not has_teams(contest):
        return 0
    count = sum(contest.fighters[seat].stands for seat in cast_of(contest).members[side])
    return arithmetic.assistance(count, rules_of(contest.setup).draws_cards)


def chips_of(contest: Contest, side: int) -> int:
    """Those of its members who are at the table."""
    members = (contest.fighters[seat] for seat in cast_of(contest).members[side])
    return sum(each.chips or 0 for each in members if each.stands)


def has_turn_in(round_: int, sheet: ResolvedContestant) -> bool:
    return round_ > 1 or not sheet.surprised


def can_act(contest: Contest, seat: int) -> bool:
    return seat in contest.turns and not is_stunned(contest.fighters[seat])


def actions_left(contest: Contest, seat: int) -> int:
    return contest.sheets[seat].actions - contest.fighters[seat].actions_used if seat in contest.turns else 0


def first_round(contest: Contest, seat: int) -> int:
    """The first round in which they are present and not surprised."""
    sheet = contest.sheets[seat]
    return max(sheet.arrives or contest.fighters[seat].first_round or 1, 1 + sheet.surprised)


def reacts_by_tactics(contest: Contest, seat: int) -> bool:
    """Whether this is the target of the open exchange, and has left their part in it to their tactics."""
    return (
        contest.fighters[seat].reacts == "auto"
        and contest.exchange is not None
        and contest.exchange.target == seat
    )
