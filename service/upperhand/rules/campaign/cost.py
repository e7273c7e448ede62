"""What a sheet costs in points, and which of its world's limits it breaks."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.survey import pools_of
from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE, attribute_modifier
from upperhand.rules.campaign.caps import cap_violations
from upperhand.rules.campaign.move_costs import ability_items, aid_items, attack_items
from upperhand.rules.campaign.prices import by_trait, prices_of, trait_key, whole
from upperhand.rules.luck import cards, dice
from upperhand.rules.meaning.sheets import sheet_as_meant
from upperhand.rules.play.powers import with_world_drawbacks
from upperhand.rules.rulesets import path, rules_of
from upperhand.rules.setup.attributes import all_attributes, attribute_of
from upperhand.rules.setup.qualities import powers_of, quality_level
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.schemas.errors import Fault, Invalid
from upperhand.schemas.setup.costs import Cost, CostItem, ItemKind, Violation
from upperhand.schemas.setup.sheets import Power, Sheet
from upperhand.schemas.setup.worlds import World


def cost_of(world: World, written: Sheet, field: str = "character") -> Cost:
    """The itemised cost of a sheet in a resolved world, with every limit that it breaks."""
    if rules_of(world).has_stat_blocks:
        raise Invalid("a d20 sheet has no cost in points; weigh it in a fight instead", field=field)
    # Dice that are not on hand are one violation among others here, and no reason to stop.
    sheet = resolve_sheet(sheet_as_meant(written, world, field), replace(world, dice=None), field)
    items = list(_items(world, sheet))
    violations = [*_dice_violations(world, sheet, field), *_power_violations(world, sheet, field)]
    if world.prices:
        violations += cap_violations(world.prices.caps, sheet, field)
    # A move's drawbacks only lower its own price, so they are no weakness.
    refund = -sum(item.cost for item in items if item.cost < 0 and item.kind != "drawbacks")
    if world.max_refund is not None and refund > world.max_refund:
        items.append(CostItem("max_refund", "Not given back", world.max_refund, refund - world.max_refund))
        detail = (
            f"weaknesses give back {refund} points, and the most allowed is {world.max_refund}; "
            f"take back {refund - world.max_refund}"
        )
        violations.append(Violation("max_refund", field, detail))
    total = sum(item.cost for item in items)
    if world.budget is not None and total > world.budget:
        detail = (
            f"the sheet costs {total} points ({_sum_of(items)}), and the budget is {world.budget}; "
            f"spend {total - world.budget} less"
        )
        violations.insert(0, Violation("budget", field, detail))
    return Cost(
        total=total,
        budget=world.budget,
        items=tuple(items),
        violations=tuple(violations),
        attributes=tuple(all_attributes(world)),
    )


def refuse_violations(cost: Cost, field: str) -> None:
    """Refuse a new character who breaks any limit, naming them all."""
    if cost.violations:
        raise Invalid(
            ". Also, ".join(violation.detail for violation in cost.violations),
            field=field,
            code="over_budget" if cost.violations[0].limit == "budget" else "against_world",
            errors=tuple(Fault(violation.field, violation.detail) for violation in cost.violations),
        )


def power_cost(world: World, level: int) -> int:
    """The world's price for a level. Each level past the end of its table, or with none, costs 1."""
    table = (0, *(world.power_costs or ()))
    listed = min(level, len(table) - 1)
    return table[listed] + level - listed


def kind_objection(world: World, name: str, power: Power) -> str | None:
    """Why the world does not allow this kind of power, and the mend; None if it does."""
    kind = with_world_drawbacks(world, name, power).kind
    if world.power_kinds is None or (kind and names.find(kind, world.power_kinds)):
        return None
    if not world.power_kinds:
        return f"this world has no powers; remove {name}"
    if kind is None and name in world.powers:
        return None
    fault = f"{name} is {kind}, which this world does not allow" if kind else f"{name} has no kind"
    return f"{fault}; use one of the kinds {names.listing(world.power_kinds)}"


def _sum_of(items: list[CostItem]) -> str:
    by_name: Counter[str] = Counter()
    for item in items:
        by_name[item.name] += item.cost
    return names.listing(f"{name} {cost:+}" for name, cost in by_name.items() if cost) or "nothing bought"


def _items(world: World, sheet: Sheet) -> Iterator[CostItem]:
    prices, named = prices_of(world), by_trait(world.prices.traits if world.prices else {})

    def trait(kind: ItemKind, name: str, value: int, points: int, price: float) -> CostItem:
        return CostItem(kind, name, value, whole(points * named.get(trait_key(name), price)))

    for name, value in sheet.attributes.items():
        if value != AVERAGE_ATTRIBUTE:
            yield trait("attribute", name, value, attribute_modifier(value), prices.attribute)
    for name, bonus in sheet.skills.items():
        is_common = name in world.skills and world.skills[name].common
        yield trait("skill", name, bonus, bonus if is_common else max(bonus, 0), prices.skill)
    for name, level in sheet.qualities.items():
        yield trait("quality", name, int(level), int(level) - cards.AVERAGE, prices.quality)
    for name, power in powers_of(sheet).items():
        yield CostItem("power", name, int(power.level), power_cost(world, int(power.level)))
    for name, above in _rolled_in_fights(world, sheet).items() if prices.rolled_trait else ():
        yield CostItem("rolled_trait", name, above, whole(above * prices.rolled_trait))
    for attack in sheet.attacks:
        yield from attack_items(world, prices, sheet, attack)
    for aid in sheet.aids:
        yield from aid_items(prices, sheet, aid)
    yield from ability_items(prices, sheet.abilities)
    for name, pool in pools_of(sheet).items():
        yield CostItem("pool", name, pool.size, whole(pool.size * prices.pool))
    if sheet.armor and prices.armor:
        yield CostItem("armor", "Armor", sheet.armor, whole(sheet.armor * prices.armor))
    if sheet.actions > 1:
        yield CostItem("actions", "Actions", sheet.actions, whole((sheet.actions - 1) * prices.action))


def _rolled_in_fights(world: World, sheet: Sheet) -> dict[str, int]:
    """The traits that do the work of BS or Fighting in an attack or a defence, and how far above average."""
    skills = [*(attack.skill for attack in sheet.attacks if not attack.reputation), sheet.defense]
    if rules_of(world).has_attributes:
        rolled = [attribute_of(world, sheet, skill) for skill in skills if skill]
        rolled += [world.roles["MI"] for attack in sheet.attacks if attack.reputation]
        above = {
            name: attribute_modifier(sheet.attributes[name]) for name in rolled if name != world.roles["BS"]
        }
    else:
        above = {
            name: quality_level(sheet, name) - cards.AVERAGE
            for name in cards.ALWAYS_QUALITIES
            if name in skills
        }
    return {name: points for name, points in above.items() if points > 0}


def _dice_violations(world: World, sheet: Sheet, field: str) -> Iterator[Violation]:
    for part, moves in (("attacks", sheet.attacks), ("aids", sheet.aids)):
        for index, move in enumerate(moves):
            try:
                dice.substitute(move.dice or 0, None, world.dice, "")
            except Invalid as refusal:
                yield Violation("dice", path(field, f"{part}[{index}].dice"), refusal.detail)


def _power_violations(world: World, sheet: Sheet, field: str) -> Iterator[Violation]:
    powers = powers_of(sheet)
    if world.max_powers is not None and len(powers) > world.max_powers:
        detail = (
            f"the sheet has {len(powers)} power(s), and the most allowed is {world.max_powers}; "
            f"remove {len(powers) - world.max_powers}"
        )
        yield Violation("max_powers", path(field, "powers"), detail)
    for name, power in powers.items():
        at = path(field, f"powers.{name}")
        if objection := kind_objection(world, name, power):
            yield Violation("power_kinds", at, objection)
        if world.max_power_level is not None and int(power.level) > int(world.max_power_level):
            detail = (
                f"{name} is at level {power.level}, and a power starts at {world.max_power_level} at most; "
                "lower it"
            )
            yield Violation("max_power_level", at, detail)
