"""Rest, and healing by decree. Points come back to fatigue before damage."""

from collections.abc import Iterator, Mapping

from upperhand.rules import names
from upperhand.rules.arithmetic import rest_share
from upperhand.rules.campaign.travel import own_name, unhealed
from upperhand.rules.luck import cards
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import controlling_attribute
from upperhand.rules.setup.qualities import quality_level, track_size
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.setup.worlds import World

ENDURANCE_PER_POINT_A_DAY = 5
QUALITY_PER_WOUND_A_DAY = 2


def healed_by_rest(
    character: Character, world: World, days: int, percent: int | None = None
) -> dict[str, int]:
    """The points that so many days of rest, or a rest of `percent`, give back, by trait."""
    healed: dict[str, int] = {}
    for full, per_day, traits in _recoveries(character, world):
        left = rest_share(full, percent) if percent else days * max(1, per_day)
        for trait in traits:
            if trait not in healed and (points := min(left, unhealed(character, trait))):
                healed[trait] = points
                left -= points
    return healed


def as_changes(character: Character, healed: Mapping[str, int]) -> tuple[dict[str, int], dict[str, int]]:
    """The changes to damage and to fatigue that give these points back, as far as they were lost."""
    damage, fatigue = {}, {}
    for trait, points in healed.items():
        if tired := min(points, character.fatigue.get(trait, 0)):
            fatigue[trait] = -tired
        if hurt := min(points - tired, character.damage.get(trait, 0)):
            damage[trait] = -hurt
    return damage, fatigue


def _recoveries(character: Character, world: World) -> Iterator[tuple[int, int, list[str]]]:
    """For each group or track: its full health, a day's points, and the traits that take them, in order."""
    sheet = character.unhurt
    if rules_of(character).has_qualities:
        for track, quality in cards.TRACK_QUALITIES.items():
            yield track_size(sheet, track), quality_level(sheet, quality) // QUALITY_PER_WOUND_A_DAY, [track]
        return
    controllers = {
        skill: own_name(character, controlling_attribute(world, names.find(skill, world.skills) or skill))
        for skill in character.damage
        if skill not in sheet.attributes
    }
    # This world's groups come first. Those of other worlds heal whatever it lacks.
    placed: set[str] = set()
    for group in (*world.groups.values(), *character.groups):
        own = [own_name(character, name) for name in (group.endurance, *group.attributes)]
        attributes = [name for name in own if name not in placed]
        placed.update(own)
        skills = [skill for skill, controller in controllers.items() if controller in attributes]
        full = sheet.attributes[own[0]]
        yield full, full // ENDURANCE_PER_POINT_A_DAY, attributes + skills
