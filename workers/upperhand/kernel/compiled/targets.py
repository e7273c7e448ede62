"""Whom a move may pick, and whom it does."""

from upperhand.kernel.compiled.conditions import has_condition
from upperhand.kernel.compiled.draws import TARGET_WORD, advance, high, word
from upperhand.kernel.compiled.field import (
    FIGHTER_BYTES,
    cover_of,
    foe_at,
    list_least,
    other_vitals_hold,
    remember_weakest,
)
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import Ref, address_of, fighter_at, item, keep_rolled, side_at, when_at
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
)
from upperhand.rules import arithmetic as rule
from upperhand.rules.luck.chance import PLACES_PER_TARGET

# Added to the key of someone who fails the tests on targets, and the key of someone who is picked.
_FAILS, _TAKEN = 1 << 40, 1 << 50


def choose_targets(field: Ref, actor: Ref, move: Ref, stream: int) -> int:
    """The first target. A selective move lists them all at `field.picked`."""
    if move.is_selective:
        _pick_among(field, move, _gather(field, actor, move), stream)
        return int(item(field.picked, 0).value)
    side = side_at(actor.side)
    if move.aim == WEAKEST_REMEMBERED and side.tied == 1:
        return int(side.sole)
    fraction = high(word(stream, TARGET_WORD))
    if move.aim == RANDOM and not move.meets_cover:
        return foe_at(field, side, rule.pick(fraction, field.standing - side.standing))
    if move.aim == WEAKEST_REMEMBERED:
        if side.tied == 0:
            remember_weakest(field, side)
        return int(item(side.weakest, rule.pick(fraction, side.tied)).value)
    count, _ = list_least(field, side, _sign_of(move), field.tied, move.meets_cover)
    return int(item(field.tied, rule.pick(fraction, count)).value)


def _sign_of(move: Ref) -> int:
    """What is left, times this, is least for the one that it aims at."""
    return int(move.aim == WEAKEST) - int(move.aim == STRONGEST)


def finds_target(field: Ref, actor: Ref, move: Ref, only_foe: int) -> bool:
    """Whether the move may pick someone who passes its tests. In a clash there is an `only_foe`."""
    side, when = side_at(actor.side), move.when * move.tests_targets
    if move.role == AID:
        first, end = _allies(actor, move)
        for address in range(first, end, FIGHTER_BYTES):
            ally = fighter_at(address)
            if _passes(when, ally) and _may_aid(field, actor, move, ally):
                return True
        return False
    if cover_of(actor) and not move.is_ranged:
        return False
    # A side that stands has someone who is not covered.
    if not (when or only_foe):
        return True
    for index in range(1 if only_foe else field.standing - side.standing):
        foe = fighter_at(only_foe or foe_at(field, side, index))
        if _passes(when, foe) and (move.is_ranged or not cover_of(foe)):
            return True
    return False


def _allies(actor: Ref, aid: Ref) -> tuple[int, int]:
    """The first address of those whom it might pick, and the address after the last."""
    if aid.reach == SELF:
        return address_of(actor), address_of(actor) + FIGHTER_BYTES
    side = side_at(actor.side)
    return side.members, side.members_end


def _may_aid(field: Ref, actor: Ref, aid: Ref, ally: Ref) -> bool:
    if ally.status == STANDING:
        return bool(aid.reach != OTHERS or address_of(ally) != address_of(actor))
    return bool(aid.revives) and can_be_revived(field, ally)


def can_be_revived(field: Ref, fighter: Ref) -> bool:
    return bool(fighter.status == DOWN and fighter.left == 0 and other_vitals_hold(field, fighter))


def _passes(address: int, target: Ref) -> bool:
    """Whether someone passes the tests on targets of the `when` at `address`, if there is one."""
    if not address:
        return True
    when = when_at(address)
    return bool(
        rule.has_at_most(target.left, target.unhurt, when.target_at_most)
        and rule.has_at_least(target.left, target.unhurt, when.target_at_least)
        and not (when.target_is and not item(when.target_is, target.seat).value)
        and not (when.target_has and not has_condition(target, when.target_has))
        and not (when.target_lacks and has_condition(target, when.target_lacks))
    )


@kept_apart
def _gather(field: Ref, actor: Ref, move: Ref) -> int:
    """List at `field.pool` all whom the move may pick, with keys: the least goes first. Returns how many."""
    side, pool, keys, count = side_at(actor.side), field.pool, field.keys, 0
    when = move.when * move.tests_targets
    sign = _sign_of(move)
    if move.role == AID:
        first, end = _allies(actor, move)
        for address in range(first, end, FIGHTER_BYTES):
            ally = fighter_at(address)
            passes = _passes(when, ally)
            # The line applies, so someone passes.
            if (passes or move.is_area) and _may_aid(field, actor, move, ally):
                share = rule.share_left(ally.left, ally.unhurt)
                item(pool, count).value = address
                item(keys, count).value = sign * share + (0 if passes else _FAILS)
                count += 1
        return count
    is_ranged, fighters, standing = move.is_ranged, field.fighters, field.standing
    place, to_see = side.end, standing - side.standing
    while to_see:
        keep_rolled()
        place = place if place < standing else 0
        foe = fighter_at(item(fighters, place).value)
        key = sign * foe.left + (0 if _passes(when, foe) else _FAILS)
        is_open = is_ranged | (cover_of(foe) == 0)
        item(pool, count).value, item(keys, count).value = address_of(foe), key
        place, to_see, count = place + 1, to_see - 1, count + is_open
    return count


@kept_apart
def _pick_among(field: Ref, move: Ref, count: int, stream: int) -> None:
    """Pick from the pool by key, and among equals by lot.

    A target's rolls go by their seat, so the order of those picked changes nothing, and equals who all fit
    need no lot.
    """
    pool, keys, tied, picked = field.pool, field.keys, field.tied, field.picked
    wanted, picks = min(move.most_targets, count), 0
    field.picks = wanted
    if wanted == count:
        for index in range(count):
            keep_rolled()
            item(picked, index).value = item(pool, index).value
        return
    while picks < wanted:
        least, ties = _TAKEN, 0
        for index in range(count):
            keep_rolled()
            key = item(keys, index).value
            if key < least:
                least, ties = key, 0
            item(tied, ties).value = index
            ties += key == least
        all_fit = picks + ties <= wanted
        while ties and picks < wanted:
            drawn = high(word(advance(stream, picks * PLACES_PER_TARGET), TARGET_WORD))
            place = ties - 1 if all_fit else rule.pick(drawn, ties)
            index = item(tied, place).value
            item(picked, picks).value, item(keys, index).value = item(pool, index).value, _TAKEN
            picks, ties = picks + 1, ties - 1
            if picks < wanted:
                for later in range(place, ties):
                    keep_rolled()
                    item(tied, later).value = item(tied, later + 1).value
