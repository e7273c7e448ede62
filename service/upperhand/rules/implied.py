"""What an event means when it leaves an outcome out. Part of the log's format, so never to be changed.

Recording these outcomes always would change every hash. So an event holds one whenever the rules give
anything else than is implied here. Nothing here may call the rules.
"""

from collections.abc import Mapping

from upperhand.schemas.play.events import Adjusted, Event
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.worlds import World


def traits(world: World, sheet: Sheet) -> dict[str, int]:
    """What someone enters with. Only a world of attributes has groups."""
    if world.groups:
        return sheet.attributes | sheet.skills
    return {
        track: 2 * int(sheet.qualities.get(quality, 4)) - sheet.wounds.get(track, 0)
        for track, quality in (("body", "Endurance"), ("mind", "Will"))
    }


def unlisted_skill(world: World, skill: str) -> int:
    """What a skill that is not on the sheet stands at before it first loses points."""
    placed = world.skills.get(skill)
    return placed.untrained if placed and not placed.common else 0


def heals_damage_first(logged: Event, due: Event) -> bool:
    """Whether a log leaves out the fatigue that the rules heal. That changes no roll, so the log is sound."""
    is_unsaid = isinstance(logged, Adjusted) and logged.healed_fatigue is None
    return is_unsaid and isinstance(due, Adjusted) and due.healed_fatigue is not None


def healed_fatigue(
    healed: Mapping[str, int], damage: Mapping[str, int], fatigue: Mapping[str, int]
) -> dict[str, int]:
    """How much of the points healed was fatigue: what is over when all damage is healed."""
    over = {
        trait: min(points - damage.get(trait, 0), fatigue.get(trait, 0)) for trait, points in healed.items()
    }
    return {trait: points for trait, points in over.items() if points > 0}
