"""How much of a day's slots and uses a `d20` party holds back in each fight."""

from collections.abc import Sequence

from msgspec.structs import replace

from upperhand.rules.d20.between import nights_of
from upperhand.schemas.setup.adventures import ResolvedScene


def with_thrift(scenes: Sequence[ResolvedScene]) -> tuple[ResolvedScene, ...]:
    """Each fight between two long rests gets an equal share. The party expects to win those ahead."""
    ends_day = [bool(scene.rest and nights_of(scene.rest)) for scene in scenes]
    is_fight = [scene.setup is not None for scene in scenes]
    behind, ahead = [0] * len(scenes), [0] * len(scenes)
    for index, scene in enumerate(scenes):
        for then in (scene.if_won, scene.if_lost):
            if isinstance(then, int) and not ends_day[index]:
                behind[then] = max(behind[then], behind[index] + is_fight[index])
    for index, scene in reversed(list(enumerate(scenes))):
        if isinstance(scene.if_won, int) and not ends_day[index]:
            ahead[index] = ahead[scene.if_won] + is_fight[scene.if_won]
    return tuple(
        _holding_back(scene, -(-100 * later // (earlier + 1 + later)))
        for scene, earlier, later in zip(scenes, behind, ahead, strict=True)
    )


def _holding_back(scene: ResolvedScene, percent: int) -> ResolvedScene:
    if not (scene.setup and percent):
        return scene
    party, *foes = scene.setup.sides
    heroes = tuple(
        replace(each, tactics=replace(each.tactics, thrift=percent)) if each.tactics.thrift is None else each
        for each in party.contestants
    )
    return replace(scene, setup=replace(scene.setup, sides=(replace(party, contestants=heroes), *foes)))
