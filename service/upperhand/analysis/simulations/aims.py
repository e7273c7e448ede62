"""Whom automatic play attacks first, where that choice can decide a fight."""

from upperhand.rules import names
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.jobs.tally import Tally
from upperhand.schemas.setup.setups import ResolvedContestant, ResolvedSetup

# A back rank that takes less of its side's damage than this was all but never attacked.
SHELTERED_SHARE = 0.05


def sheltered_back_rank(setup: ResolvedSetup, tally: Tally, side: int) -> str | None:
    """A sentence, in `d20`, where foes at a table would get round the front."""
    first = sum(len(each.contestants) for each in setup.sides[:side])
    taken = [(each.rank, tally.taken[seat]) for seat, each in enumerate(setup.sides[side].contestants, first)]
    behind = [points for rank, points in taken if rank == "back"]
    is_spared = behind and sum(behind) < SHELTERED_SHARE * sum(points for _, points in taken)
    if is_spared and rules_of(setup).has_stat_blocks:
        return "Their back rank was hardly touched; foes who get round the front would make it harder."
    return None


def left_for_last(setup: ResolvedSetup, side: int) -> str | None:
    """A sentence, if the side's usual aim spares the toughest foe while lesser ones stand."""
    aiming, foes, health = _in_reach(setup, side)
    if len(set(health)) < 2:
        return None
    most = max(health)
    toughest = dict.fromkeys(each.name for each, left in zip(foes, health, strict=True) if left == most)
    who = "Their attacks"
    if len(aiming) < len(setup.sides[side].contestants):
        who = f"The attacks of {names.listing(dict.fromkeys(each.name for each in aiming))}"
    return (
        f"{who} go to the weakest foe in reach, which tends to leave {names.listing(toughest)} for last; "
        "another order can give quite other odds."
    )


def attacked_first(setup: ResolvedSetup, side: int) -> frozenset[str]:
    """The names of the foes among whom the usual aim makes its first pick."""
    _, foes, health = _in_reach(setup, side)
    least = min(health, default=0)
    return frozenset(each.name for each, left in zip(foes, health, strict=True) if left == least)


def _in_reach(
    setup: ResolvedSetup, side: int
) -> tuple[list[ResolvedContestant], list[ResolvedContestant], list[int]]:
    """Those of the side who go for the weakest, the foes whom they reach, and the health of each foe."""
    aiming = [each for each in setup.sides[side].contestants if _goes_for_weakest(each)]
    if setup.stakes != "damage" or not aiming:
        return [], [], []
    foes = [each for at, other in enumerate(setup.sides) if at != side for each in other.contestants]
    if not any(attack.ranged for each in aiming for attack in each.attacks):
        foes = [each for each in foes if each.rank == "front"] or foes
    return aiming, foes, [rules_of(setup).starting_traits(each)[setup.harms] for each in foes]


def _goes_for_weakest(sheet: ResolvedContestant) -> bool:
    attacks = {each.name for each in sheet.attacks}
    return sheet.tactics.target == "weakest" and not any(
        line.use in attacks and (line.when.target_is or line.target not in (None, "weakest"))
        for line in sheet.tactics.plan
    )
