"""Whom a move may pick, and whom it does."""

from upperhand.kernel.compiled.conditions import has_condition
from upperhand.kernel.compiled.draws import TARGET_WORD, advance, high, word
from upperhand.kernel.compiled.field import (
    cover_of,
    foe_at,
    is_held_back,
    list_least,
    other_vitals_hold,
    remember_weakest,
)
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import address_of, keep_rolled
from upperhand.kernel.layout import Cell
from upperhand.kernel.records import (
    AID,
    DOWN,
    OTHERS,
    RANDOM,
    SELF,
    STANDING,
    STRONGEST,
    WEAKEST,
    WEAKEST_REMEMBERED,
    Field,
    Fighter,
    Move,
    Side,
    When,
)
from upperhand.rules import arithmetic as rule
from upperhand.rules.luck.chance import PLACES_PER_TARGET

# Added to the key of someone who fails the tests on targets, and the key of someone who is picked.
_FAILS, _TAKEN = 1 << 40, 1 << 50


def choose_targets(field: Field, actor: Fighter, move: Move, stream: int) -> int:
    """The first target. A selective move lists them all at `field.picked`."""
    if move.is_selective:
        _pick_among(field, move, _gather(field, actor, move), stream)
        return Cell.at(field.picked, 0).value
    side = Side.at(actor.side)
    if move.aim == WEAKEST_REMEMBERED and side.tied == 1:
        return side.sole
    fraction = high(word(stream, TARGET_WORD))
    if move.aim == RANDOM and not move.meets_cover:
        return foe_at(field, side, rule.pick(fraction, field.standing - side.standing))
    if move.aim == WEAKEST_REMEMBERED:
        if side.tied == 0:
            remember_weakest(field, side)
        return Cell.at(side.weakest, rule.pick(fraction, side.tied)).value
    count, _ = list_least(field, side, _sign_of(move), field.tied, move.meets_cover)
    return Cell.at(field.tied, rule.pick(fraction, count)).value


def _sign_of(move: Move) -> int:
    """What is left, times this, is least for the one that it aims at."""
    return int(move.aim == WEAKEST) - int(move.aim == STRONGEST)


def finds_target(field: Field, actor: Fighter, move: Move, only_foe: int) -> bool:
    """Whether the move may pick someone who passes its tests. In a clash there is an `only_foe`."""
    side, when = Side.at(actor.side), move.when * move.tests_targets
    if move.role == AID:
        first, end = _allies(actor, move)
        for address in range(first, end, Fighter.BYTES):
            ally = Fighter.at(address)
            if _passes(when, ally) and _may_aid(field, actor, move, ally):
                return True
        return False
    if is_held_back(field, actor) and not move.is_ranged:
        return False
    # A side that stands has someone who is not covered.
    if not (when or only_foe):
        return True
    for index in range(1 if only_foe else field.standing - side.standing):
        foe = Fighter.at(only_foe or foe_at(field, side, index))
        if _passes(when, foe) and (move.is_ranged or not cover_of(foe)):
            return True
    return False


def _allies(actor: Fighter, aid: Move) -> tuple[int, int]:
    """The first address of those whom it might pick, and the address after the last."""
    if aid.reach == SELF:
        return address_of(actor), address_of(actor) + Fighter.BYTES
    side = Side.at(actor.side)
    return side.members, side.members_end


def _may_aid(field: Field, actor: Fighter, aid: Move, ally: Fighter) -> bool:
    if ally.status == STANDING:
        return bool(aid.reach != OTHERS or address_of(ally) != address_of(actor))
    return bool(aid.revives) and can_be_revived(field, ally)


def can_be_revived(field: Field, fighter: Fighter) -> bool:
    return bool(
        fighter.status == DOWN
        and fighter.left == 0
        and (fighter.chips or not field.for_chips)
        and other_vitals_hold(field, fighter)
    )


def _passes(address: int, target: Fighter) -> bool:
    """Whether someone passes the tests on targets of the `when` at `address`, if there is one."""
    if not address:
        return True
    when = When.at(address)
    return bool(
        rule.has_at_most(target.left, target.unhurt, when.target_at_most)
        and rule.has_at_least(target.left, target.unhurt, when.target_at_least)
        and not (when.target_is and not Cell.at(when.target_is, target.seat).value)
        and not (when.target_has and not has_condition(target, when.target_has))
        and not (when.target_lacks and has_condition(target, when.target_lacks))
    )


@kept_apart
def _gather(field: Field, actor: Fighter, move: Move) -> int:
    """List at `field.pool` all whom the move may pick, with keys: the least goes first. Returns how many."""
    side, pool, keys, count = Side.at(actor.side), field.pool, field.keys, 0
    when = move.when * move.tests_targets
    sign = _sign_of(move)
    if move.role == AID:
        first, end = _allies(actor, move)
        for address in range(first, end, Fighter.BYTES):
            ally = Fighter.at(address)
            passes = _passes(when, ally)
            # The line applies, so someone passes.
            if (passes or move.is_area) and _may_aid(field, actor, move, ally):
                share = rule.share_left(ally.left, ally.unhurt)
                Cell.at(pool, count).value = address
                Cell.at(keys, count).value = sign * share + (0 if passes else _FAILS)
                count += 1
        return count
    is_ranged, fighters, standing = move.is_ranged, field.fighters, field.standing
    place, to_see = side.end, standing - side.standing
    while to_see:
        keep_rolled()
        place = place if place < standing else 0
        foe = Fighter.at(Cell.at(fighters, place).value)
        key = sign * foe.left + (0 if _passes(when, foe) else _FAILS)
        is_open = is_ranged | (cover_of(foe) == 0)
        Cell.at(pool, count).value, Cell.at(keys, count).value = address_of(foe), key
        place, to_see, count = place + 1, to_see - 1, count + is_open
    return count


@kept_apart
def _pick_among(field: Field, move: Move, count: int, stream: int) -> None:
    """Pick from the pool by key, and among equals by lot.

    A target's rolls go by their seat, so the order of those picked changes nothing, and equals who all fit
    need no lot. Abilities make the order matter.
    """
    pool, keys, tied, picked = field.pool, field.keys, field.tied, field.picked
    wanted, picks = min(move.most_targets, count), 0
    field.picks = wanted
    if wanted == count and not field.has_abilities:
        for index in range(count):
            keep_rolled()
            Cell.at(picked, index).value = Cell.at(pool, index).value
        return
    while picks < wanted:
        least, ties = _TAKEN, 0
        for index in range(count):
            keep_rolled()
            key = Cell.at(keys, index).value
            if key < least:
                least, ties = key, 0
            Cell.at(tied, ties).value = index
            ties += key == least
        all_fit = picks + ties <= wanted and not field.has_abilities
        while ties and picks < wanted:
            drawn = high(word(advance(stream, picks * PLACES_PER_TARGET), TARGET_WORD))
            place = ties - 1 if all_fit else rule.pick(drawn, ties)
            index = Cell.at(tied, place).value
            Cell.at(picked, picks).value, Cell.at(keys, index).value = Cell.at(pool, index).value, _TAKEN
            picks, ties = picks + 1, ties - 1
            if picks < wanted:
                for later in range(place, ties):
                    keep_rolled()
                    Cell.at(tied, later).value = Cell.at(tied, later + 1).value
