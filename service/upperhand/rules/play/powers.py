"""Powers and their drawbacks (`cards`)."""

from msgspec.structs import asdict, replace

from upperhand.rules import names
from upperhand.rules.arithmetic import NO_CAP, power_is_usable, ready_again_in_round
from upperhand.rules.play.cast import cast_of
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.play.position import Contest, ContestantPosition
from upperhand.schemas.setup.sheets import Power, Sheet
from upperhand.schemas.setup.worlds import World


def with_world_drawbacks(world: World, name: str, power: Power) -> Power:
    """The world's terms hold over the sheet's, and those for this one power over those for all."""
    for terms in (world.drawbacks, world.powers.get(name)):
        if terms is not None:
            given = {
                field: value
                for field, value in asdict(terms).items()
                if value is not None and field != "covers"
            }
            # A tax and its track are one drawback.
            power = replace(power, **(given | {"taxes": terms.taxes} if "tax" in given else given))
    return power


def power_on(sheet: Sheet, name: str | None) -> Power | None:
    power = sheet.powers.get(name or "")
    return power if isinstance(power, Power) else None


def rolled_as(world: World, sheet: Sheet, skill: str) -> str:
    """The school that covers a spell which the sheet does not list itself; any other skill as it is."""
    if skill not in sheet.powers and skill not in sheet.qualities:
        for school, terms in world.powers.items():
            if terms.covers and names.find(skill, terms.covers):
                return school
    return skill


def is_power(contest: Contest, name: str) -> bool:
    return rules_of(contest.setup).has_qualities and (
        name in contest.setup.world.powers or name in cast_of(contest).powers
    )


def taxed_track(power: Power) -> str:
    return power.taxes or "mind"


def uses_left(power: Power, fighter: ContestantPosition, name: str) -> int:
    if power.uses is None:
        return NO_CAP
    return max(0, power.uses - power.spent - fighter.powers_drawn.get(name, 0))


def ready_in_round(power: Power, fighter: ContestantPosition, name: str) -> int:
    return fighter.powers_ready_in_round.get(name, ready_again_in_round(0, power.windup or 0))


def obstacle(contest: Contest, seat: int, skill: str) -> str | None:
    """Why this contestant cannot draw with `skill` now; None if they can, or if it is no power."""
    sheet, fighter = contest.sheets[seat], contest.fighters[seat]
    power = power_on(sheet, skill)
    if power is None:
        lacks = skill not in sheet.qualities and is_power(contest, skill)
        return f"{sheet.name} does not have the power {skill}" if lacks else None
    left, ready = uses_left(power, fighter, skill), ready_in_round(power, fighter, skill)
    if power_is_usable(left, power.tax or 0, fighter.traits[taxed_track(power)], ready, contest.round):
        return None
    if left == 0:
        return f"{skill} has no uses left"
    if ready > contest.round:
        return f"{skill} is not ready until round {ready}"
    return f"the tax of {skill} would fill the {taxed_track(power)} track"
