"""What a sheet costs in points, and which of its world's limits it breaks."""

from collections.abc import Iterator

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE, attribute_modifier
from upperhand.rules.luck import cards, dice
from upperhand.rules.play.powers import with_world_drawbacks
from upperhand.rules.rulesets import path, rules_of
from upperhand.rules.setup.qualities import powers_of
from upperhand.rules.setup.sheets import resolve_sheet
from upperhand.schemas.costs import Cost, CostItem, Violation
from upperhand.schemas.errors import Fault, Invalid
from upperhand.schemas.sheets import Power, Sheet
from upperhand.schemas.worlds import World


def cost_of(world: World, written: Sheet, field: str = "character") -> Cost:
    """The itemised cost of a sheet in a resolved world, with every limit that it breaks."""
    # Dice that are not on hand are one violation among others here, and no reason to stop.
    sheet = resolve_sheet(written, replace(world, dice=None), field)
    items = list(_dice_items(world, sheet) if rules_of(world).has_attributes else _card_items(world, sheet))
    violations = [*_dice_violations(world, sheet, field), *_power_violations(world, sheet, field)]
    refund = -sum(item.cost for item in items if item.cost < 0)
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
    return Cost(total=total, budget=world.budget, items=tuple(items), violations=tuple(violations))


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
    return names.listing(f"{item.name} {item.cost:+}" for item in items if item.cost) or "nothing bought"


def _dice_items(world: World, sheet: Sheet) -> Iterator[CostItem]:
    for name, value in sheet.attributes.items():
        if value != AVERAGE_ATTRIBUTE:
            yield CostItem("attribute", name, value, attribute_modifier(value))
    for name, bonus in sheet.skills.items():
        is_common = name in world.skills and world.skills[name].common
        yield CostItem("skill", name, bonus, bonus if is_common else max(bonus, 0))
    for attack in sheet.attacks:
        yield CostItem("attack", attack.name, attack.damage or 0, attack.damage or 0)
    if sheet.armor:
        yield CostItem("armor", "Armor", sheet.armor, sheet.armor)


def _card_items(world: World, sheet: Sheet) -> Iterator[CostItem]:
    for name, level in sheet.qualities.items():
        yield CostItem("quality", name, int(level), int(level) - cards.AVERAGE)
    for name, power in powers_of(sheet).items():
        yield CostItem("power", name, int(power.level), power_cost(world, int(power.level)))


def _dice_violations(world: World, sheet: Sheet, field: str) -> Iterator[Violation]:
    for index, attack in enumerate(sheet.attacks):
        try:
            dice.substitute(attack.dice or 0, None, world.dice, "")
        except Invalid as refusal:
            yield Violation("dice", path(field, f"attacks[{index}].dice"), refusal.detail)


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
