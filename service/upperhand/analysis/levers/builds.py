"""Plain fighters, and the levers that they may spend the rest of a budget on. The world is a resolved one."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE
from upperhand.rules.campaign.cost import cost_of
from upperhand.rules.luck import cards, dice
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.attributes import all_attributes
from upperhand.rules.setup.qualities import quality_level
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Aid, Attack, Condition, Power, Sheet
from upperhand.schemas.setup.worlds import World

Step = Callable[[Sheet], Sheet]

TOGETHER = 3
# What is free would otherwise be bought without end.
MOST_STEPS = 30
WEAPON = "Weapon"
FIRST_DAMAGE = 3


class Lever(NamedTuple):
    """Bought with one `first` step, and then up to `most` `further` ones. The main ones meet each other."""

    name: str
    first: Step
    further: Step | None = None
    most: int = MOST_STEPS
    is_main: bool = True


class Fighter(NamedTuple):
    """Buys the steps of the `recipe` in turn."""

    start: Sheet
    recipe: tuple[Step, ...]


def plain_fighters(world: World) -> list[Fighter]:
    skill: Step
    if rules_of(world).has_attributes:
        has_d6 = world.dice is None or 6 in world.dice
        weapon = Attack(name=WEAPON, skill=WEAPON, damage=FIRST_DAMAGE, dice="1d6" if has_d6 else None)
        start = Sheet(skills={WEAPON: 0}, defense=WEAPON, attacks=(weapon,))
        skill, health, strength = _skill, _attribute(world.roles["BE"]), _attribute(world.roles["BP"])
    else:
        start = Sheet(attacks=(Attack(name=WEAPON, damage=0),))
        skill, health, strength = _quality(cards.DEFAULT_SKILL), _quality("Endurance"), _damage
    return [
        Fighter(replace(start, name="Duelist"), (skill, health, _damage, skill, health)),
        Fighter(replace(start, name="Brute"), (_damage, health, strength, health)),
        Fighter(replace(start, name="Guard"), (health, _armor, skill, health, _damage)),
    ]


def build(world: World, fighter: Fighter, lever: Lever, plain_budget: int) -> Sheet | None:
    """The lever as far as it goes, and then more of the same fighter. None if it is out of reach."""
    assert world.budget is not None
    sheet = lever.first(_spend(world, fighter.start, fighter.recipe, plain_budget, MOST_STEPS))
    if not _is_allowed(world, sheet, world.budget):
        return None
    sheet = _spend(world, sheet, [lever.further] if lever.further else [], world.budget, lever.most)
    sheet = _spend(world, sheet, fighter.recipe, world.budget, MOST_STEPS)
    # Caps can end a recipe early, and points left unspent would flatter every rival.
    plain = dict.fromkeys(step for each in plain_fighters(world) for step in each.recipe)
    return _spend(world, sheet, list(plain), world.budget, MOST_STEPS)


def levers_of(world: World) -> list[Lever]:
    has_attributes = rules_of(world).has_attributes
    stun = Condition(name="Stunned", stuns=True, rounds=0)
    heal = Aid(name="Heal", heals=4 if has_attributes else 2, uses=2)
    most_healing = 8 if has_attributes else 4
    return [
        Lever("more of the same", lambda sheet: sheet),
        *(_of_dice(world) if has_attributes else _of_cards()),
        Lever("armor", _armor, _armor),
        Lever("damage", _damage, _damage),
        Lever("harming the mind", _weapon(harms=world.roles.get("ME", "mind")), _damage),
        Lever("actions", _action, _action),
        Lever("targets", _weapon(targets=2), _weapon(targets=TOGETHER), 1),
        Lever("a stun", _weapon(inflicts=stun), _inflicting("rounds", 1), 3),
        Lever("healing", _aid(heal), _healing, most_healing),
        *(lever._replace(is_main=False) for lever in _others(world, heal, most_healing)),
    ]


def _of_dice(world: World) -> Iterator[Lever]:
    yield from (Lever(name, _attribute(name), _attribute(name)) for name in all_attributes(world))
    yield Lever("skill", _skill, _skill)
    yield Lever("reputation", _weapon(reputation=True, damage=0, dice=None), _skill)


def _of_cards() -> Iterator[Lever]:
    yield from (
        Lever(name, _quality(name), _quality(name)) for name in (cards.DEFAULT_SKILL, *cards.ALWAYS_QUALITIES)
    )


def _others(world: World, heal: Aid, most_healing: int) -> Iterator[Lever]:
    has_attributes = rules_of(world).has_attributes
    health = world.roles.get("BE", "Endurance")
    raise_health = _attribute(health) if has_attributes else _quality(health)
    yield Lever(f"fighting with {health}", lambda sheet: _rolling(raise_health(sheet), health), raise_health)
    yield Lever("going round the defence", _weapon(against=world.roles.get("MI", "Will")))
    yield Lever("reach", _weapon(ranged=True))
    yield Lever("revival", _aid(replace(heal, revives=True)), _healing, most_healing)
    blessing = Aid(name="Bless", targets=TOGETHER, uses=1, grants=Condition(name="Blessed", modifier=1))
    yield Lever("a blessing", _aid(blessing), _granting("modifier"))
    yield Lever(
        "a ward", _aid(replace(blessing, grants=Condition(name="Warded", armor=1))), _granting("armor")
    )
    yield Lever(
        "a curse",
        _weapon(inflicts=Condition(name="Cursed", modifier=-1, rounds=3)),
        _inflicting("modifier", -1),
    )
    yield Lever(
        "poison", _weapon(inflicts=Condition(name="Poisoned", damage=1, rounds=3)), _inflicting("damage", 1)
    )
    yield Lever("a blow once a day", _special(uses=1, per="day"), _damage)
    yield Lever("a blow that recharges", _special(recharge=2), _damage)
    if has_attributes:
        yield Lever("a blow with a tax", _weapon(tax=1), _damage)
        yield Lever("many small dice", _in_d4s, lambda sheet: _in_d4s(_damage(sheet)))
    else:
        yield Lever("fighting with a power", _power, _power)


def _spend(world: World, sheet: Sheet, steps: Sequence[Step], budget: int, rounds: int) -> Sheet:
    for _ in range(rounds):
        before = sheet
        for step in steps:
            if _is_allowed(world, bought := step(sheet), budget):
                sheet = bought
        if sheet == before:
            break
    return sheet


def _is_allowed(world: World, sheet: Sheet, budget: int) -> bool:
    if any(attack.reputation for attack in sheet.attacks) and world.terms and world.terms.reputation == "off":
        return False
    try:
        cost = cost_of(world, sheet)
    except Invalid:
        return False
    return cost.total <= budget and not cost.violations


def _attribute(name: str) -> Step:
    return lambda sheet: replace(
        sheet, attributes=sheet.attributes | {name: sheet.attributes.get(name, AVERAGE_ATTRIBUTE) + 1}
    )


def _quality(name: str) -> Step:
    return lambda sheet: replace(sheet, qualities=sheet.qualities | {name: quality_level(sheet, name) + 1})


def _skill(sheet: Sheet) -> Sheet:
    return replace(sheet, skills={WEAPON: sheet.skills.get(WEAPON, 0) + 1})


def _armor(sheet: Sheet) -> Sheet:
    return replace(sheet, armor=sheet.armor + 1)


def _action(sheet: Sheet) -> Sheet:
    return replace(sheet, actions=min(sheet.actions + 1, limits.ACTIONS_PER_ROUND))


def _weapon(**fields: Any) -> Step:
    """Changes the first attack."""
    return lambda sheet: replace(sheet, attacks=(replace(sheet.attacks[0], **fields), *sheet.attacks[1:]))


def _damage(sheet: Sheet) -> Sheet:
    attack = sheet.attacks[0]
    thrown = dice.parse(attack.dice) if attack.dice else None
    return _weapon(
        damage=(attack.points or 0) + 1, dice=thrown and thrown._replace(flat=thrown.flat + 1).text
    )(sheet)


def _in_d4s(sheet: Sheet) -> Sheet:
    count, flat = divmod(sheet.attacks[0].points or 0, 2)
    return _weapon(dice=dice.Dice((4,) * count, flat).text)(sheet)


def _special(**drawbacks: Any) -> Step:
    """A second attack that comes first, and starts a point above the weapon."""
    return lambda sheet: _damage(
        replace(sheet, attacks=(replace(sheet.attacks[0], name="Special", **drawbacks), *sheet.attacks))
    )


def _rolling(sheet: Sheet, trait: str) -> Sheet:
    """With the skill that this replaces sold back."""
    qualities = {name: level for name, level in sheet.qualities.items() if name != cards.DEFAULT_SKILL}
    return _weapon(skill=trait)(replace(sheet, defense=trait, skills={}, qualities=qualities))


def _power(sheet: Sheet) -> Sheet:
    held = sheet.powers.get(WEAPON)
    level = int(held.level) if isinstance(held, Power) else quality_level(sheet, cards.DEFAULT_SKILL)
    return _rolling(replace(sheet, powers={WEAPON: Power(level=level + 1)}), WEAPON)


def _aid(aid: Aid) -> Step:
    return lambda sheet: replace(sheet, aids=(aid,))


def _healing(sheet: Sheet) -> Sheet:
    (aid,) = sheet.aids
    return _aid(replace(aid, heals=(aid.points or 0) + 1))(sheet)


def _raised(condition: Condition | None, field: str, by: int) -> Condition:
    assert condition
    return replace(condition, **{field: getattr(condition, field) + by})


def _inflicting(field: str, by: int) -> Step:
    return lambda sheet: _weapon(inflicts=_raised(sheet.attacks[0].inflicts, field, by))(sheet)


def _granting(field: str) -> Step:
    return lambda sheet: _aid(replace(sheet.aids[0], grants=_raised(sheet.aids[0].grants, field, 1)))(sheet)
