"""A check, and each event of a stored character, as one plain sentence."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from upperhand.formats.telling.amendments import amendment
from upperhand.formats.telling.wording import count
from upperhand.rules.d20.words import HIT_DICE, SLOTS
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.campaign import character_events as events
from upperhand.schemas.campaign.character_events import CharacterEvent, HealthChanged, WorldCopy
from upperhand.schemas.campaign.checks import CheckResult
from upperhand.schemas.setup.worlds import World


def chronicle(
    history: Iterable[CharacterEvent], name: str, names: Sequence[tuple[int, str]] = ()
) -> list[CharacterEvent]:
    """Copies of the events, with `text`. `name` is the character's, and `names` all that they have had."""

    def called_at(seq: int) -> str:
        return names[max(0, bisect_left(names, (seq,)) - 1)][1] if names else name

    return [replace(event, text=_sentence(event, called_at(event.seq))) for event in history]


def check_clause(check: CheckResult) -> str:
    """Such as `passes a check on Whip by 3, rolling 8 against a target of 11`."""
    verdict = "passes" if check.success else "fails"
    by = f" by {abs(check.margin)}" if check.margin else ""
    if check.catastrophe:
        return f"fails a check on {check.skill}, drawing the face card: a possible catastrophe"
    if check.botch:
        return f"fails a check on {check.skill}, because {check.attribute} is 0"
    verb = "drawing" if check.dice is None else "rolling"
    return f"{verdict} a check on {check.skill}{by}, {verb} {check.roll} against a target of {check.target}"


def _sentence(event: CharacterEvent, name: str) -> str:
    changes = _changes(event) if isinstance(event, HealthChanged) else ""
    reason = f" ({event.reason})" if event.reason else ""
    return f"{name} {_clause(event)}{f': {changes}' if changes else ''}{reason}."


def _clause(event: CharacterEvent) -> str:
    match event:
        case events.CharacterCreated() if rules_of(event).has_stat_blocks:
            return f"is created as a {event.sheet.build}" if event.sheet.build else "is created"
        case events.CharacterCreated():
            return f"is created in {_world(event.world)}, for {count(event.cost, 'point')}"
        case events.CharacterHurt():
            return "is hurt" if event.damage or not event.fatigue else "is tired"
        case events.CharacterHealed():
            return "is healed"
        case events.CharacterRested() if event.length:
            return f"takes a {event.length} rest"
        case events.CharacterRested() if event.percent:
            return f"takes a short rest, for {event.percent} % of full health"
        case events.CharacterRested():
            return f"rests for {count(event.days, 'day')}"
        case events.PowerUsed():
            return f"uses {event.power}"
        case events.CheckMade():
            return check_clause(event.check)
        case events.ContestCarriedBack():
            return f"comes back from {event.contest_name or 'a contest'}{_gains(event.gained)}"
        case events.WorldEntered():
            verb = "finds changes in" if event.edited else "enters"
            return f"{verb} {_world(event.world)}{_gains(event.gained)}"
        case events.GrowthPetitioned():
            argument = f' ("{event.petition.argument}")' if event.petition.argument else ""
            return f"petitions to raise {event.petition.trait} by {event.petition.points}{argument}"
        case events.GrowthRuled():
            return f"is {'granted' if event.granted else 'denied'} the petition to raise {event.trait}"
        case events.CharacterGrew():
            return f"raises the {event.kind} {event.trait} by {event.points}, to {event.to}"
        case events.CharacterAmended():
            return amendment(event)
        case events.CharacterUndone():
            return f"is as they stood after event {event.to}, by the GM's undo"


def _changes(event: HealthChanged) -> str:
    clauses = []
    for kind, by_trait in (("damage", event.damage), ("fatigue", event.fatigue)):
        for trait, points in by_trait.items():
            clauses.append(
                f"{points} {kind} to {trait}" if points > 0 else f"{-points} {kind} to {trait} healed"
            )
    for power, uses in (*event.spent.items(), *event.moves_spent.items()):
        clauses.append(f"{_uses(power, abs(uses))} {'spent' if uses > 0 else 'restored'}")
    for pool, points in event.pools_spent.items():
        clauses.append(f"{abs(points)} {pool} {'spent' if points > 0 else 'restored'}")
    if event.dead is not None:
        clauses.append("dead" if event.dead else "alive again")
    return ", ".join(clauses)


def _uses(name: str, number: int) -> str:
    if name in SLOTS:
        return f"{count(number, 'slot')} of level {SLOTS.index(name) + 1}"
    if name == HIT_DICE:
        return f"{number} hit {'die' if number == 1 else 'dice'}"
    return f"{count(number, 'use')} of {name}"


def _gains(gained: Mapping[str, int]) -> str:
    return " with " + ", ".join(f"{name} {value}" for name, value in gained.items()) if gained else ""


def _world(copy: WorldCopy) -> str:
    is_plain = copy.id is None and copy.world == World(ruleset=copy.world.ruleset)
    return copy.world.name or ("a world of plain rules" if is_plain else "an unnamed world")
