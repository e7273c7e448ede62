"""A stored character as clients see them."""

from upperhand.rules.campaign.aptitude import die_for, power_in_force
from upperhand.rules.campaign.checks import capacity_of
from upperhand.rules.campaign.cost import cost_of
from upperhand.rules.campaign.travel import daily_moves, dormant_in, sheet_in, unhurt_in, world_of
from upperhand.rules.luck import cards
from upperhand.rules.play.traits import starts_out
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.qualities import track_size
from upperhand.schemas.campaign.characters import Character, CharacterState


def state_of(character: Character, character_id: str) -> CharacterState:
    world = world_of(character)
    sheet = sheet_in(character, world)
    powers = {name: power_in_force(world, sheet, name) for name in sheet.powers}
    uses_left = {
        name: max(0, power.uses - power.spent)
        for name, power in powers.items()
        if power and power.uses is not None
    }
    for move in daily_moves(sheet):
        left = (move.uses or 0) - move.spent
        uses_left[move.name] = min(left, uses_left.get(move.name, left))
    uses_dice = rules_of(character).has_attributes
    return CharacterState(
        id=character_id,
        name=character.name,
        version=character.version,
        ruleset=character.ruleset,
        world=character.world,
        sheet=sheet,
        unhurt=character.unhurt,
        dormant=tuple(dormant_in(character, world)),
        out=starts_out(world, sheet),
        damage=character.damage,
        fatigue=character.fatigue,
        uses_left=uses_left,
        vitals=tuple(rules_of(character).vitals(world)),
        die=die_for(world, None, "die").text if uses_dice else None,
        tracks=None if uses_dice else {track: track_size(sheet, track) for track in cards.TRACK_QUALITIES},
        capacity=capacity_of(world, sheet) if uses_dice else None,
        petitions=character.petitions,
        cost=cost_of(world, unhurt_in(character, world)).total,
    )
