"""What attacks and aids cost. The world and the sheet are resolved ones."""

from collections.abc import Iterator
from math import log2

from upperhand.rules import names
from upperhand.rules.abilities.checking import words_in
from upperhand.rules.abilities.plain import sums_of
from upperhand.rules.abilities.rows import written_out
from upperhand.rules.abilities.survey import effects_of, labelled, lands_on_other, rounds_of
from upperhand.rules.abilities.vocabulary import EFFECTS
from upperhand.rules.arithmetic import attribute_modifier
from upperhand.rules.campaign.prices import PriceList, whole
from upperhand.rules.luck import dice
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.rules.setup.attributes import short_name
from upperhand.schemas.setup.costs import CostItem
from upperhand.schemas.setup.sheets import Abilities, Ability, Aid, Attack, Condition, Move, Sheet
from upperhand.schemas.setup.worlds import World

# More targets, or more rounds, than these are seldom of use, and cost no more.
MOST_TARGETS = 16
MOST_ROUNDS = 15
# The mean margin of a win between equals.
CARD_MARGIN = 2
DIE_MARGIN = 7
# So many fights share a day's uses.
FIGHTS_A_DAY = 2
# An ability is priced for a fight, and so costs this much less for one round.
FIGHT_ROUNDS = 3
# Tests that always hold must not make an ability free.
MOST_DIVISOR = 3


def attack_items(world: World, prices: PriceList, sheet: Sheet, attack: Attack) -> list[CostItem]:
    name, points, blow = attack.name, attack.points or attack.ploy or 0, _blow(world, sheet, attack)
    damage = CostItem("attack", name, points, whole(points * (prices.damage or attack.ploy is not None)))
    effects = [
        *_dice(prices, attack),
        CostItem("harms", name, blow, whole(blow * prices.harms) * _harms_another(world, attack)),
        CostItem("against", name, 1, whole(prices.against) * bool(attack.against)),
        CostItem("reputation", name, 1, whole(prices.reputation) * attack.reputation),
        *_condition(prices, name, attack.inflicts, -1),
        *ability_items(prices, attack.abilities, name),
    ]
    # Where damage itself is free, reaching several with it is not.
    on_one = blow * (prices.damage or 1) + _total(effects)
    extras = [
        *effects,
        _targets(prices, attack, on_one),
        CostItem("ranged", name, 1, whole(prices.ranged) * bool(attack.ranged)),
    ]
    # Unless the world prices them, `uses` in a contest give nothing back on damage: stored prices rely on it.
    keeps_price = attack.per == "contest" and (world.prices is None or world.prices.uses is None)
    back = _drawbacks(prices, sheet, attack, damage.cost + _total(extras), damage.cost * keeps_price)
    is_listed = damage.cost or rules_of(world).has_attributes
    return [*([damage] if is_listed else []), *(item for item in (*extras, back) if item.cost)]


def aid_items(prices: PriceList, sheet: Sheet, aid: Aid) -> list[CostItem]:
    name, points = aid.name, aid.points or 0
    items = [
        CostItem("aid", name, points, whole(points * prices.heals)),
        *_dice(prices, aid),
        CostItem("revives", name, 1, whole(prices.revives) * aid.revives),
        CostItem("cures", name, 1, whole(prices.cures) * bool(aid.cures)),
        *_condition(prices, name, aid.grants, 1),
    ]
    if aid.to != "self":
        items.append(_targets(prices, aid, _total(items)))
    return [item for item in (*items, _drawbacks(prices, sheet, aid, _total(items), 0)) if item.cost]


def ability_items(prices: PriceList, abilities: Abilities, holder: str | None = None) -> Iterator[CostItem]:
    """One that works against its holder gives nothing back, since the foes may never bring it about."""
    for label, row in labelled(abilities, holder):
        if cost := whole(_worth(prices, row, 1)):
            yield CostItem("ability", label, 1, cost)


def _worth(prices: PriceList, row: Ability, sign: int) -> float:
    """What it does for its holder, or with a `sign` of -1 against them. Each test or cost takes a share."""
    do, helps = row.do, -sign if row.on == "take" else sign
    scale = 0 if do.scale is None else do.scale - 100 * (row.on != "miss")
    steps = [
        ("add", helps * do.add if isinstance(do.add, int) else 0),
        ("scale", helps * scale),
        ("use", bool(do.use)),
        ("best_of", sign * bool(do.best_of)),
        ("worst_of", -sign * bool(do.worst_of)),
    ]
    given = 0.0
    for effect, value in effects_of(row):
        helps = -sign if lands_on_other(row, effect) else sign
        match value:
            case int():
                steps.append((effect, helps * (-value if effect == "damage" else value)))
            case str():
                steps.append((effect, 1))
            case (_, points):
                steps.append((effect, helps * points))
            case _:
                given += _total(list(_condition(prices, "", value, helps))) * EFFECTS[effect].price
    full = given + sum(max(0, count) * EFFECTS[word].price for word, count in steps)
    limits = len(list(words_in(row.if_))) + bool(row.spend) + row.reaction + row.once
    return full * prices.ability / min(1 + limits, MOST_DIVISOR)


def _total(items: list[CostItem]) -> int:
    return sum(item.cost for item in items)


def _vital(world: World) -> str:
    named = world.terms and world.terms.harms
    return short_name(named) if named else world.roles.get("BE", "body")


def _harms_another(world: World, attack: Attack) -> bool:
    return bool(attack.harms and not names.find(attack.harms, (NEXT_ROLL, _vital(world))))


def _blow(world: World, sheet: Sheet, attack: Attack) -> int:
    """What a hit usually deals, with the strength or the margin that is not paid for on the attack."""
    rules, points = rules_of(world), attack.points
    if points is None or attack.harms == NEXT_ROLL:
        return points or 0
    if attack.reputation or rules.deals_margin:
        return points + (DIE_MARGIN if attack.reputation else CARD_MARGIN)
    is_manual = attack.manual is not False and rules.is_physical(world, attack.harms or world.roles["BE"])
    return points + is_manual * max(0, attribute_modifier(sheet.attributes[world.roles["BP"]]))


def _dice(prices: PriceList, move: Move) -> Iterator[CostItem]:
    """Each die averages half a point more than its worth."""
    count = len(dice.parse(move.dice or 0).sizes)
    yield CostItem("dice", move.name, count, whole(count * prices.die))


def _targets(prices: PriceList, move: Move, on_one: float) -> CostItem:
    count = MOST_TARGETS if move.targets == "all" else min(move.targets, MOST_TARGETS)
    return CostItem("targets", move.name, count, whole(max(on_one, 1) * prices.targets * log2(count)))


def _condition(prices: PriceList, name: str, condition: Condition | None, sign: int) -> Iterator[CostItem]:
    """`sign` is 1 for a friend and -1 for a foe. What works against the move's user gives nothing back."""
    if condition is None:
        return
    sums = sums_of([condition])
    each_round = (
        max(0, sign * sums.modifier) * prices.modifier
        + max(0, sign * sums.armor) * prices.condition_armor
        + max(0, -sign * sums.drain) * prices.ongoing
        + (sums.stuns and sign < 0) * prices.stun
        + sum(_worth(prices, row, sign) for row in written_out(condition.abilities)) / FIGHT_ROUNDS
    )
    lasts = rounds_of(condition)
    rounds = MOST_ROUNDS if lasts is None else min(lasts, MOST_ROUNDS)
    cost = whole(each_round * (1 + prices.rounds * log2(rounds + 1)))
    yield CostItem("condition", name, rounds, max(cost, 1))


def _drawbacks(prices: PriceList, sheet: Sheet, move: Move, cost: int, kept_from_uses: int) -> CostItem:
    """What `uses`, `recharge` and `tax` give back of a move's `cost`. At least 1 point of it stays."""
    left = float(cost)
    if move.uses is not None and prices.uses:
        uses = move.uses / (FIGHTS_A_DAY if move.per == "day" else 1)
        left -= (cost - kept_from_uses) * prices.uses / (uses + prices.uses)
    if move.recharge is not None:
        # With one action a round, a recharge of 0 holds nobody back.
        left /= 1 + prices.recharge * log2(move.recharge + 1 + (sheet.actions > 1))
    left -= min((move.tax or 0) * prices.tax, left / 2)
    return CostItem("drawbacks", move.name, 1, -min(whole(cost - left), max(cost - 1, 0)))
