"""A stored character as clients see them."""

from msgspec.structs import replace

from upperhand.rules.campaign.aptitude import die_for, power_in_force
from upperhand.rules.campaign.checks import capacity_of
from upperhand.rules.campaign.cost import cost_of
from upperhand.rules.campaign.d20.amending import class_and_level
from upperhand.rules.campaign.d20.standing import standing_of
from upperhand.rules.campaign.travel import daily_moves, dormant_in, sheet_in, unhurt_in, world_of
from upperhand.rules.d20.between import whole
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
    rules = rules_of(character)
    state = CharacterState(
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
        vitals=tuple(rules.vitals(world)),
        petitions=character.petitions,
        cost=0 if rules.has_stat_blocks else cost_of(world, unhurt_in(character, world)).total,
    )
    if rules.has_stat_blocks:
        built, uses = class_and_level(sheet), whole(character.unhurt).left
        now = standing_of(character)
        return replace(state, die="1d20", uses_left=now.left, uses=uses, level=built[1] if built else None)
    if rules.has_attributes:
        return replace(state, die=die_for(world, None, "die").text, capacity=capacity_of(world, sheet))
    return replace(state, tracks={track: track_size(sheet, track) for track in cards.TRACK_QUALITIES})
