"""Whom automatic play attacks first, where that choice can decide a fight."""

from upperhand.rules import names
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.setups import ResolvedContestant, ResolvedSetup


def left_for_last(setup: ResolvedSetup, side: int) -> str | None:
    """A sentence, if the side's usual aim spares the toughest foe while lesser ones stand."""
    if setup.stakes != "damage":
        return None
    own, rules = setup.sides[side].contestants, rules_of(setup)
    foes = [each for at, other in enumerate(setup.sides) if at != side for each in other.contestants]
    aiming = [each for each in own if _goes_for_weakest(each)]
    if not any(attack.ranged for each in aiming for attack in each.attacks):
        foes = [each for each in foes if each.rank == "front"]
    health = [rules.starting_traits(each)[setup.harms] for each in foes]
    if not aiming or len(set(health)) < 2:
        return None
    most = max(health)
    toughest = dict.fromkeys(each.name for each, left in zip(foes, health, strict=True) if left == most)
    who = "Their attacks"
    if len(aiming) < len(own):
        who = f"The attacks of {names.listing(dict.fromkeys(each.name for each in aiming))}"
    return (
        f"{who} go to the weakest foe in reach, which tends to leave {names.listing(toughest)} for last; "
        "another order can give quite other odds."
    )


def _goes_for_weakest(sheet: ResolvedContestant) -> bool:
    attacks = {each.name for each in sheet.attacks}
    return sheet.tactics.target == "weakest" and not any(
        line.use in attacks and (line.when.target_is or line.target not in (None, "weakest"))
        for line in sheet.tactics.plan
    )
