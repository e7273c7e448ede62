"""The order in which someone whose tactics have `attacks: "best"` tries their attacks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from upperhand.rules.play.cast import cast_of
from upperhand.rules.play.worth import Worth, worth_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.schemas import limits
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.setups import ResolvedContestant, ResolvedSetup, When
from upperhand.schemas.setup.sheets import Attack

# Foes of further names are met as the average one, so that the work does not grow with the square of a crowd.
KINDS_OF_FOE = 16


class Ranked(NamedTuple):
    """`better` holds, by a target's seat, the attack to make in this one's place if it is usable."""

    attack: Attack
    when: When | None
    better: Mapping[int, Attack]


def ranking_of(contest: Contest, seat: int) -> list[Ranked]:
    """Of the attacks that their plan does not name."""
    cast, skill = cast_of(contest), contest.setup.skill_in(contest.round)
    if (seat, skill) not in cast.rankings:
        sheet, side = contest.sheets[seat], contest.side_of[seat]
        named = {line.use for line in sheet.tactics.plan}
        attacks = [each for each in sheet.attacks if each.name not in named and each.ploy is None]
        foes = {at: each for at, each in enumerate(contest.sheets) if contest.side_of[at] != side}
        setup = replace(contest.setup, skill=skill)
        cast.rankings[seat, skill] = ranked(setup, sheet, attacks, foes, bool(cast.ranks))
    found: list[Ranked] = cast.rankings[seat, skill]
    return found


def ranked(
    setup: ResolvedSetup,
    sheet: ResolvedContestant,
    attacks: Sequence[Attack],
    foes: Mapping[int, ResolvedContestant],
    has_ranks: bool,
) -> list[Ranked]:
    """The best on average comes first, and of equals the first listed."""
    kinds: dict[object, list[int]] = {}
    for seat, foe in foes.items():
        kinds.setdefault((foe.name, foe.hidden or (foe.armor, foe.defense)), []).append(seat)
    weighed = [
        (seats, [worth_of(setup, sheet, attack, foes[seats[0]]) for attack in attacks])
        for seats in list(kinds.values())[:KINDS_OF_FOE]
    ]
    offers = []
    for index, attack in enumerate(attacks):
        total = Worth(
            *(sum(len(seats) * worths[index][part] for seats, worths in weighed) for part in (0, 1))
        )
        most = min(len(foes), limits.CONTESTANTS if attack.targets == "all" else attack.targets)
        for count in range(max(most, 1), 0, -1):
            if total.fresh > total.again:
                offers.append((count * total.fresh, index, count, True))
            if attack.points is not None or total.fresh <= total.again:
                offers.append((count * total.again, index, count, False))
    offers.sort(key=lambda offer: (-offer[0], offer[1]))
    lines = []
    for place, (_, index, count, is_fresh) in enumerate(offers):
        # The next offer is the same attack with a test that is easier to pass.
        after = offers[place + 1] if place + 1 < len(offers) else None
        if after and after[1] == index and after[2] <= count and after[3] == is_fresh:
            continue
        attack = attacks[index]
        lacks = attack.inflicts.name if is_fresh and attack.inflicts else None
        when = When(foes_at_least=count if count > 1 else None, target_lacks=lacks)
        better: dict[int, Attack] = {}
        if attack.targets == 1 and attack.harms != NEXT_ROLL:
            stand_ins = [n for n, each in enumerate(attacks) if _may_replace(each, attack, has_ranks)]
            for seats, worths in weighed:
                best = max(stand_ins, key=lambda n: worths[n].again, default=index)
                if worths[best].again > worths[index][is_fresh]:
                    better |= dict.fromkeys(seats, attacks[best])
        lines.append(Ranked(attack, None if when == When() else when, better))
    return lines


def _may_replace(other: Attack, attack: Attack, has_ranks: bool) -> bool:
    """It reaches the same target, and clashes or does not as the attack would."""
    return (
        other.targets == 1
        and other.harms != NEXT_ROLL
        and bool(other.ranged or not (attack.ranged and has_ranks))
        and bool(other.against or other.reputation) == bool(attack.against or attack.reputation)
    )
