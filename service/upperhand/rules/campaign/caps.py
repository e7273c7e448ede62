"""The starting values that a world caps. The sheet is a resolved one."""

from collections.abc import Iterator

from upperhand.rules.abilities.survey import labelled, rounds_of
from upperhand.rules.campaign.prices import by_trait, trait_key
from upperhand.rules.rulesets import path
from upperhand.schemas.setup.costs import Violation
from upperhand.schemas.setup.prices import Caps
from upperhand.schemas.setup.sheets import Abilities, Condition, Move, Sheet

# A field, what to call it, its value (None: without end) and its cap.
Capped = tuple[str, str, int | None, int | None]


def cap_violations(caps: Caps, sheet: Sheet, field: str) -> Iterator[Violation]:
    for at, what, value, cap in _capped(caps, sheet):
        if cap is not None and (value is None or value > cap):
            detail = (
                f"{what} is {'unlimited' if value is None else value}, and starts at {cap} at most; lower it"
            )
            yield Violation("caps", path(field, at), detail)


def _capped(caps: Caps, sheet: Sheet) -> Iterator[Capped]:
    named = by_trait(caps.traits)
    for part, cap in (("attributes", caps.attribute), ("skills", caps.skill), ("qualities", caps.quality)):
        for name, value in getattr(sheet, part).items():
            yield f"{part}.{name}", name, value, named.get(trait_key(name), cap)
    yield "armor", "armor", sheet.armor, caps.armor
    yield "actions", "the number of actions", sheet.actions, caps.actions
    yield from _abilities(caps, sheet.abilities, "", None)
    for index, attack in enumerate(sheet.attacks):
        at = f"attacks[{index}]"
        yield f"{at}.damage", f"the damage of {attack.name}", attack.points or attack.ploy or 0, caps.damage
        yield _targets(caps, attack, at)
        yield from _abilities(caps, attack.abilities, at, attack.name)
        yield from _rounds(caps, attack.inflicts, f"{at}.inflicts")
    for index, aid in enumerate(sheet.aids):
        at = f"aids[{index}]"
        yield f"{at}.heals", f"the healing of {aid.name}", aid.points or 0, caps.heals
        yield _targets(caps, aid, at)
        yield from _rounds(caps, aid.grants, f"{at}.grants")


def _targets(caps: Caps, move: Move, at: str) -> Capped:
    count = None if move.targets == "all" else move.targets
    return f"{at}.targets", f"the number of targets of {move.name}", count, caps.targets


def _rounds(caps: Caps, condition: Condition | None, at: str) -> Iterator[Capped]:
    if condition:
        cap = caps.stun_rounds if condition.stuns and caps.stun_rounds is not None else caps.rounds
        yield f"{at}.rounds", f"the number of rounds of {condition.name}", rounds_of(condition), cap
        yield from _abilities(caps, condition.abilities, at, condition.name)


def _abilities(caps: Caps, abilities: Abilities, holder: str, name: str | None) -> Iterator[Capped]:
    for index, (label, row) in enumerate(labelled(abilities, name)):
        at = path(holder, f"abilities[{index}].do")
        for effect, what, cap in (("damage", "damage", caps.damage), ("heal", "healing", caps.heals)):
            if isinstance(points := getattr(row.do, effect), int):
                yield f"{at}.{effect}", f"the {what} of {label}", points, cap
        yield from _rounds(caps, row.do.inflict, f"{at}.inflict")
