"""Adventures that are legal, but probably not what was meant."""

from upperhand.rules.adventure.warnings import adventure_warnings
from upperhand.schemas.setup.adventures import Adventure, ResolvedAdventure


def warnings_for_adventure(adventure: Adventure, resolved: ResolvedAdventure) -> list[str]:
    return [*_unreachable(resolved), *adventure_warnings(adventure, resolved)]


def _unreachable(adventure: ResolvedAdventure) -> list[str]:
    reachable: set[int | str] = {0}
    for index, scene in enumerate(adventure.scenes):
        if index in reachable:
            reachable |= {scene.if_won, scene.if_lost}
    return [
        f"No way leads to {scene.name}, so it is never played. Lead an earlier scene to it, or remove it."
        for index, scene in enumerate(adventure.scenes)
        if index not in reachable
    ]
