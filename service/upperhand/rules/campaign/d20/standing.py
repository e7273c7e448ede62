"""How a `d20` character stands. `damage` has hit points and their maximum, and `spent` all else."""

from typing import TypedDict

from upperhand.rules.campaign.renaming import renamed_moves, renamed_pools, respelled
from upperhand.rules.d20 import between
from upperhand.rules.d20.between import Standing
from upperhand.rules.d20.words import HP
from upperhand.schemas.campaign.characters import Character
from upperhand.schemas.setup.sheets import Sheet

MAXIMUM = "maximum"


class Changes(TypedDict):
    damage: dict[str, int]
    spent: dict[str, int]
    dead: bool | None


def standing_of(character: Character) -> Standing:
    whole, lost = between.whole(character.unhurt), character.damage
    left = {label: size - character.spent.get(label, 0) for label, size in whole.left.items()}
    now = Standing(whole.hp - lost.get(HP, 0), whole.most - lost.get(MAXIMUM, 0), int(character.dead), left)
    return bounded(character.unhurt, now)


def sheet_now(character: Character) -> Sheet:
    return between.entering(character.unhurt, standing_of(character))


def made_whole(sheet: Sheet) -> Sheet:
    return between.entering(sheet, between.whole(sheet))


def bounded(sheet: Sheet, now: Standing) -> Standing:
    """As far as the sheet allows. A hero whose maximum is gone is dead."""
    whole = between.whole(sheet)
    most = max(0, min(now.most, whole.most))
    dead = int(now.dead or (sheet.hero and not most))
    left = {label: max(0, min((whole.left | now.left)[label], size)) for label, size in whole.left.items()}
    return Standing(0 if dead else max(0, min(now.hp, most)), most, dead, left)


def changes(sheet: Sheet, after: Standing, before: Character | None = None) -> Changes:
    """What an event must hold, to leave someone with this whole sheet standing so."""
    whole, after = between.whole(sheet), bounded(sheet, after)
    damage = {HP: whole.hp - after.hp, MAXIMUM: whole.most - after.most}
    spent = {label: size - after.left[label] for label, size in whole.left.items()}
    return Changes(
        damage=_difference(damage, before.damage if before else {}),
        spent=_difference(spent, before.spent if before else {}),
        dead=None if after.dead == bool(before and before.dead) else bool(after.dead),
    )


def renamed_stores(before: Sheet, after: Sheet) -> dict[str, str]:
    """The new keys of `left` by the old ones."""
    moves, pools = renamed_moves(before, after), renamed_pools(before, after)
    labels = {(store.is_move, store.name): label for label, store in between.stores_of(after).items()}
    return {
        label: labels.get((store.is_move, (moves if store.is_move else pools).get(store.name, "")), label)
        for label, store in between.stores_of(before).items()
    }


def spent_renamed(character: Character, sheet: Sheet) -> dict[str, int]:
    """What an event must hold, for what is spent to follow its move or pool to this sheet."""
    return _difference(respelled(character.spent, renamed_stores(character.unhurt, sheet)), character.spent)


def _difference(new: dict[str, int], old: dict[str, int]) -> dict[str, int]:
    return {name: change for name in (*new, *old) if (change := new.get(name, 0) - old.get(name, 0))}
