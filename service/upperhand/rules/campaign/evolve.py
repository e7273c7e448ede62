"""A stored character is the fold of their events. No rule is applied here."""

from collections.abc import Iterable, Mapping

from msgspec.structs import asdict, replace

from upperhand.schemas.campaign import character_events as events
from upperhand.schemas.campaign.character_events import CharacterEvent
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.setup.sheets import Power, PowerTerms, Sheet


def replay(history: Iterable[CharacterEvent], character: Character | None = None) -> Character:
    for event in history:
        character = evolve(character, event)
    assert character is not None, "a history begins with `created`"
    return character


def evolve(character: Character | None, event: CharacterEvent) -> Character:
    if isinstance(event, events.CharacterCreated):
        character = Character(
            version=0,
            name=event.sheet.name or "",
            ruleset=event.ruleset,
            world=event.world,
            unhurt=event.sheet,
            groups=event.groups,
            written=event.written,
            names=((event.seq, event.sheet.name or ""),),
        )
    assert character is not None, "a history begins with `created`"
    name = character.name
    if not _goes_with_another(character, event):
        character = replace(character, undo_to=character.version)
    if isinstance(event, events.HealthChanged | events.CharacterAmended):
        character = replace(
            character,
            spent=added(character.spent, event.spent),
            moves_spent=added(character.moves_spent, event.moves_spent),
            pools_spent=added(character.pools_spent, event.pools_spent),
        )
    if isinstance(event, events.HealthChanged):
        character = replace(
            character,
            damage=added(character.damage, event.damage),
            fatigue=added(character.fatigue, event.fatigue),
            dead=character.dead if event.dead is None else event.dead,
        )
    if isinstance(event, events.WorldEntered | events.ContestCarriedBack):
        unhurt = replace(character.unhurt, attributes=character.unhurt.attributes | event.gained)
        character = replace(character, unhurt=unhurt, groups=character.groups + event.groups)
    match event:
        case events.WorldEntered():
            character = replace(character, world=event.world)
        case events.GrowthPetitioned():
            character = replace(character, petitions=(*character.petitions, event.petition))
        case events.GrowthRuled():
            still_open = tuple(each for each in character.petitions if each.trait != event.trait)
            character = replace(character, petitions=still_open, granted_at=event.seq if event.granted else 0)
        case events.CharacterGrew():
            character = replace(character, unhurt=_grown(character.unhurt, event))
        case events.CharacterAmended() if event.sheet:
            written = event.written or character.written
            character = replace(character, name=event.name or name, unhurt=event.sheet, written=written)
        case events.CharacterAmended():
            fields = {field: getattr(event, field) for field in events.Gear.__struct_fields__}
            given = {
                field: None if value == "" else value for field, value in fields.items() if value is not None
            }
            unhurt = replace(character.unhurt, **given)
            character = replace(character, name=event.name or character.name, unhurt=unhurt)
        case events.CharacterUndone():
            character = replace(character, **asdict(event.restored))
    if character.name != name:
        character = replace(character, names=(*character.names, (event.seq, character.name)))
    return replace(character, version=event.seq)


def _goes_with_another(character: Character, event: CharacterEvent) -> bool:
    """Whether the event is no command's own, and so nothing to take back by itself."""
    if isinstance(event, events.CharacterGrew):
        return character.granted_at == character.version
    return isinstance(event, events.WorldEntered) and event.edited


def added(totals: Mapping[str, int], changes: Mapping[str, int]) -> dict[str, int]:
    """The sums by name, less those that come to 0."""
    sums = {name: totals.get(name, 0) + changes.get(name, 0) for name in (*totals, *changes)}
    return {name: total for name, total in sums.items() if total}


def _grown(sheet: Sheet, event: events.CharacterGrew) -> Sheet:
    match event.kind:
        case "attribute":
            return replace(sheet, attributes={**sheet.attributes, event.trait: event.to})
        case "skill":
            return replace(sheet, skills={**sheet.skills, event.trait: event.to})
        case "quality":
            return replace(sheet, qualities={**sheet.qualities, event.trait: event.to})
        case "power":
            power = sheet.powers.get(event.trait)
            if not isinstance(power, Power):
                power = Power(level=event.to, **asdict(event.power or PowerTerms()))
            return replace(sheet, powers={**sheet.powers, event.trait: replace(power, level=event.to)})
