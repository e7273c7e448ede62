"""Adventures that are legal, but probably not what was meant."""

from upperhand.rules import names
from upperhand.rules.adventure.resolve import written_setup
from upperhand.rules.setup.warnings import warnings_for
from upperhand.schemas.adventures import Adventure, ResolvedAdventure


def warnings_for_adventure(adventure: Adventure, resolved: ResolvedAdventure) -> list[str]:
    scenes_of: dict[str, list[str]] = {}
    for index, scene in enumerate(resolved.scenes):
        for warning in warnings_for(written_setup(adventure, index), scene.setup) if scene.setup else ():
            scenes_of.setdefault(warning, []).append(scene.name)
    of_scenes = [f"In {names.listing(scenes)}: {warning}" for warning, scenes in scenes_of.items()]
    return [*_unreachable(resolved), *of_scenes]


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
