"""What a creature takes from one fight to the next, and what a rest gives back.

The kernel rests all its trials at once, so a `Number` here may be an array, with `least` to suit.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.survey import pools_of
from upperhand.rules.arithmetic import rest_share
from upperhand.rules.d20.building.fights import fight_of
from upperhand.rules.d20.records import Creature
from upperhand.rules.d20.sheets.notation import terms_of
from upperhand.rules.d20.sheets.usual import modifier_of
from upperhand.rules.d20.words import HIT_DICE, TEMPORARY
from upperhand.rules.rulesets.base import AnySheet
from upperhand.schemas import limits
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.adventures import AnyRest, SceneRest
from upperhand.schemas.setup.sheets import Move, Pool, Sheet

USUAL_HIT_DIE = 8

AnyMove = TypeVar("AnyMove", bound=Move)
Number = Any
Least = Callable[[Number, Number], Number]


class Store(NamedTuple):
    """A pool, or the uses of a move, that outlasts a fight."""

    name: str
    is_move: bool
    size: int
    spent: int
    per: Literal["contest", "rest", "day"]


class HitDice(NamedTuple):
    number: int
    size: int
    bonus: int

    def mean(self, spent: Number) -> Number:
        return spent * max(0, self.size + 1 + 2 * self.bonus) // 2


class Standing(NamedTuple):
    """`most` is the maximum as it now is, `dead` is 0 or 1, and `left` goes by the keys of `stores_of`."""

    hp: Number
    most: Number
    dead: Number
    left: dict[str, Number]


def full_hp(sheet: Sheet) -> int:
    return sheet.max_hp or sheet.hp or 0


def hit_dice_of(sheet: Sheet) -> HitDice:
    """A sheet that prints none has a d8 for each level, or as many as would give its hit points."""
    bonus = modifier_of(sheet.scores["CON"])
    terms = [each for each in terms_of(sheet.hit_dice or 0) if each.count_]
    if number := sum(each.count_ for each in terms):
        size = sum(each.count_ * each.size for each in terms) // number
        return HitDice(number, size, bonus or sum(each.flat for each in terms) // number)
    usual = max(1, round(full_hp(sheet) / max(1, (USUAL_HIT_DIE + 1) / 2 + bonus)))
    return HitDice((sheet.hero and sheet.caster_level) or usual, USUAL_HIT_DIE, bonus)


def stores_of(sheet: Sheet) -> dict[str, Store]:
    """Pools, then uses, then hit dice. A pool of that name says how many of those there are, and are gone."""
    pools = pools_of(sheet)
    of_dice = names.find(HIT_DICE, pools) or HIT_DICE
    stores = {
        name: Store(name, False, pool.size, pool.spent, pool.per)
        for name, pool in pools.items()
        if pool.per != "contest" and name not in (TEMPORARY, of_dice)
    }
    for move in (*sheet.attacks, *sheet.aids):
        if move.per != "contest":
            label = f"{move.name} (move)" if move.name in (*stores, HIT_DICE) else move.name
            stores[label] = Store(move.name, True, move.uses or 0, move.spent, move.per)
    dice = pools.get(of_dice) or Pool(size=hit_dice_of(sheet).number)
    return stores | {HIT_DICE: Store(of_dice, False, dice.size, dice.spent, "day")}


def as_written(sheet: Sheet) -> Standing:
    left = {label: store.size - store.spent for label, store in stores_of(sheet).items()}
    return Standing(sheet.hp or 0, full_hp(sheet), int(sheet.dead), left)


def whole(sheet: Sheet) -> Standing:
    left = {label: store.size for label, store in stores_of(sheet).items()}
    return Standing(full_hp(sheet), full_hp(sheet), 0, left)


def entering(sheet: AnySheet, now: Standing) -> AnySheet:
    """The sheet of someone who stands so."""
    stores, pools = stores_of(sheet), pools_of(sheet)
    uses = {each.name: each.size - now.left[label] for label, each in stores.items() if each.is_move}
    for label, store in stores.items():
        spent = store.size - now.left[label]
        if not store.is_move and (store.name in pools or (spent and len(pools) < limits.POOLS_PER_SHEET)):
            pools[store.name] = Pool(size=store.size, spent=spent, per=store.per)

    def used(move: AnyMove) -> AnyMove:
        return replace(move, spent=uses[move.name]) if move.name in uses else move

    return replace(
        sheet,
        hp=now.hp,
        max_hp=now.most if sheet.max_hp or not now.hp == now.most == sheet.hp else None,
        dead=bool(now.dead),
        pools=dict(pools),
        attacks=tuple(map(used, sheet.attacks)),
        aids=tuple(map(used, sheet.aids)),
    )


def cells_of(sheet: Sheet, creature: Creature) -> dict[str, int]:
    """Where a fight counts each store. It has no use for some, such as hit dice."""
    of_moves = {move.name: move.cell for move in creature.moves if move.cell >= 0}
    pools = creature.cell_names[: len(creature.cell_names) - len(of_moves)]
    of_pools = {names.loose(name): cell for cell, name in enumerate(pools)}
    found = {
        label: of_moves.get(store.name) if store.is_move else of_pools.get(names.loose(store.name))
        for label, store in stores_of(sheet).items()
    }
    return {label: cell for label, cell in found.items() if cell is not None and creature.sizes[cell]}


def after_fight(contest: Contest, seat: int, before: Standing) -> Standing:
    fighter, sheet = fight_of(contest).fighters[seat], contest.sheets[seat]
    left = {label: fighter.left[cell] for label, cell in cells_of(sheet, fighter.creature).items()}
    return Standing(fighter.hp, fighter.most, int(fighter.is_dead), before.left | left)


def woken(now: Standing, least: Least = min) -> Standing:
    """Whoever lies alive at 0 comes round with 1 hit point."""
    return now._replace(hp=now.hp + (now.hp == 0) * least(1 - now.dead, now.most))


def nights_of(rest: AnyRest) -> int:
    return (rest.days or 0) if isinstance(rest, SceneRest) else int(rest == "long")


def dice_to_spend(sheet: Sheet, now: Standing, least: Least = min) -> Number:
    """As many as would heal in full, and at least one at half their hit points or less."""
    dice, lost = hit_dice_of(sheet), now.most - now.hp
    if not (halves := dice.mean(2)):
        return 0 * lost
    useful = 2 * lost // halves
    return least(now.left[HIT_DICE], useful + (useful == 0) * (lost > 0) * (now.hp <= lost)) * (1 - now.dead)


def after_rest(
    sheet: Sheet,
    before: Standing,
    rest: AnyRest,
    least: Least = min,
    *,
    spent: int | None = None,
    rolled: int | None = None,
) -> Standing:
    """In a short rest the table may say how many hit dice are `spent`, and the sum that they `rolled`."""
    now, nights, alive = woken(before, least), nights_of(rest), 1 - before.dead
    left, stores = dict(now.left), stores_of(sheet)
    for label, store in stores.items():
        back = nights * max(1, store.size // 2) if label == HIT_DICE else store.size
        if nights or store.per == "rest":
            left[label] = least(store.size, left[label] + alive * back)
    if nights:
        most = now.most + alive * (full_hp(sheet) - now.most)
        return Standing(alive * most, most, now.dead, left)
    if isinstance(rest, SceneRest):
        healed = rest_share(full_hp(sheet), rest.percent or 0)
    else:
        dice, number = hit_dice_of(sheet), dice_to_spend(sheet, now, least) if spent is None else spent
        healed = dice.mean(number) if rolled is None else max(0, rolled + number * dice.bonus)
        left[HIT_DICE] = left[HIT_DICE] - number
    return Standing(least(now.most, now.hp + alive * healed), now.most, now.dead, left)
