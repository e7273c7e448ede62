"""Beats, turns and rounds."""

from upperhand.rules.d20 import words as w
from upperhand.rules.d20.records import Fight, Fighter
from upperhand.rules.d20.steps import luck, moves, paying, rows, statuses, tactics, wounds
from upperhand.rules.d20.steps.field import is_able, is_dying, may_pick, set_status

LOT_BITS = 24
LAST_LOT = (1 << LOT_BITS) - 1


def needs_choice(fight: Fight) -> bool:
    is_turn = fight.stage == w.ACTING or fight.stage == w.LEGENDARY
    return is_turn and not (fight.is_chosen or fight.is_untidy) and fight.sides_standing > 1


def play_beat(fight: Fight) -> None:
    """Where a choice is needed, it has been made."""
    move, fight.is_chosen = fight.move, False
    if fight.is_untidy:
        _tidy(fight)
    elif fight.sides_standing < 2:
        _close_round(fight)
    elif fight.stage == w.INITIATIVE:
        _roll_initiative(fight)
    elif fight.flees:
        fight.flees = False
        wounds.flee(fight, fight.actor)
    elif fight.stage != w.NEXT and move is not None:
        _go_to_beat(fight)
        paying.spend_turn(fight, fight.actor, move)
        moves.carry_out(fight, fight.actor, move, fight.level)
        _finish(fight)
        if fight.stage == w.LEGENDARY:
            _offer_legendary(fight, fight.offered + 1)
    else:
        _move_on(fight)


def _go_to_beat(fight: Fight) -> None:
    luck.go_to(fight, fight.holder.seat, fight.beat, luck.PLAYING)
    fight.beat += 1


def _finish(fight: Fight) -> None:
    if fight.deed_count or fight.follow_up_count:
        moves.follow_up(fight)
    fight.given_bonus = fight.given_sway = 0


def _tidy(fight: Fight) -> None:
    """After the GM's decree, end what its subject can no longer keep up."""
    fight.is_untidy = False
    for fighter in fight.fighters:
        if not is_able(fighter):
            statuses.release(fight, fighter, True)


def _move_on(fight: Fight) -> None:
    if fight.stage == w.ACTING:
        _end_turn(fight, fight.holder)
    elif fight.stage == w.LEGENDARY:
        _offer_legendary(fight, fight.offered + 1)
    if fight.stage == w.NEXT and fight.sides_standing > 1:
        _next_turn(fight)


def _end_turn(fight: Fight, holder: Fighter) -> None:
    was_standing = holder.status == w.STANDING
    if holder.triggers & w.ON_TURN_END and was_standing:
        _go_to_beat(fight)
        rows.fire(fight, w.ON_TURN_END, holder, holder, fight.no_move, 0)
        _finish(fight)
    if fight.has_statuses:
        statuses.run_out(fight, holder, False)
    holder.has_had_turn, holder.is_surprised = not holder.is_surprised, False
    if fight.table:
        fight.table.log.turn_ended(holder)
    _offer_legendary(fight, 0 if was_standing else len(fight.fighters))


def _offer_legendary(fight: Fight, first: int) -> None:
    """To the next creature that has one to take."""
    if fight.legends:
        fight.stage = w.LEGENDARY
        for index in range(first, len(fight.legends)):
            legend = fight.legends[index]
            if legend is not fight.holder and has_move(fight, legend):
                fight.actor, fight.offered = legend, index
                return
    fight.stage = w.NEXT


def has_move(fight: Fight, actor: Fighter) -> bool:
    if tactics.may_act(fight, actor):
        for move in actor.creature.moves:
            if tactics.is_usable(fight, actor, move):
                for target in actor.side.members if move.is_aid else actor.side.foes:
                    if may_pick(fight, actor, move, target):
                        return True
    return False


def _next_turn(fight: Fight) -> None:
    """What lasts until the turn of someone who is out still ends when that would have come."""
    while fight.place + 1 < len(fight.order):
        fight.place += 1
        fighter = fight.order[fight.place]
        fighter.last_turn = fight.round
        if fighter.status == w.STANDING or (is_dying(fighter) and fighter.successes < wounds.DEATH_SAVES):
            _start_turn(fight, fighter)
            return
        _has_delayed(fight, fighter)
        if fight.has_statuses:
            statuses.run_out(fight, fighter, True)
            statuses.run_out(fight, fighter, False)
    _close_round(fight)


def _has_delayed(fight: Fight, fighter: Fighter) -> bool:
    if not fighter.is_delaying:
        return False
    fighter.is_delaying = False
    if fight.table:
        fight.table.log.touched.add(fighter)
    return True


def _start_turn(fight: Fight, holder: Fighter) -> None:
    fight.stage, fight.holder, fight.actor, fight.beat = w.ACTING, holder, holder, 0
    fight.actions, fight.has_bonus, fight.spells, fight.freed = 1, True, 0, 0
    fight.in_routine = fight.has_attacked = False
    _go_to_beat(fight)
    if fight.table:
        fight.table.log.turn_started(holder)
    if _has_delayed(fight, holder):
        return
    holder.has_reacted, holder.legendary_spent = False, 0
    if fight.has_statuses:
        statuses.run_out(fight, holder, True)
    for move in holder.creature.recharging:
        if holder.left[move.cell] == 0 and holder.status == w.STANDING:
            shown = luck.face(fight, 6)
            holder.left[move.cell] = int(shown >= move.recharge)
            if fight.table:
                fight.table.log.recharged(holder, move, shown)
    if holder.status != w.STANDING:
        wounds.death_save(fight, holder)
    elif fight.triggers & (w.ON_TURN_START | w.ON_FOE_TURN):
        _greet(fight, holder)


def _greet(fight: Fight, holder: Fighter) -> None:
    """The foes' auras come after the holder's own rows."""
    if holder.triggers & w.ON_TURN_START:
        rows.fire(fight, w.ON_TURN_START, holder, holder, fight.no_move, 0)
        _finish(fight)
    if fight.triggers & w.ON_FOE_TURN and holder.bars & w.NO_TARGETING == 0:
        for foe in holder.side.foes:
            if foe.triggers & w.ON_FOE_TURN and foe.status == w.STANDING and holder.status == w.STANDING:
                rows.fire(fight, w.ON_FOE_TURN, foe, holder, fight.no_move, 0)
                _finish(fight)


def must_roll(fighter: Fighter) -> bool:
    return not fighter.has_rolled and (fighter.status == w.STANDING or is_dying(fighter))


def _roll_initiative(fight: Fight) -> None:
    """Once for the fight. Whoever comes later goes after those who already have their score."""
    order = fight.order
    for fighter in fight.fighters:
        if must_roll(fighter):
            luck.go_to(fight, luck.ROUND_START, fighter.seat + fighter.to_group, luck.PLAYING)
            natural, bonus = fight.entered[fighter.seat] or luck.d20(fight, 0), fighter.creature.initiative
            fighter.initiative = (natural + bonus) << LOT_BITS | luck.face(fight, LAST_LOT) - 1
            fight.entered[fighter.seat], fighter.has_rolled = 0, True
            if fight.table:
                fight.table.log.rolled_initiative(fighter, natural, bonus)
            if fight.rolls_hit_points and fighter.creature.hit_dice and fighter.hp == fighter.most:
                fight.draw -= fighter.to_group * luck.DRAWS_PER_BEAT
                rolled = luck.total_of(fight, fighter.creature.hit_dice)
                fighter.hp = fighter.most = max(1, rolled)
            order.append(fighter)
            _move_up(fight, len(order) - 1)
    for fighter in order:
        fighter.initiative |= LAST_LOT
    fight.stage, fight.place = w.NEXT, -1


def _move_up(fight: Fight, first: int) -> None:
    order, fighter, place = fight.order, fight.order[first], first
    while place and order[place - 1].initiative < fighter.initiative:
        order[place], place = order[place - 1], place - 1
    order[place] = fighter


def _close_round(fight: Fight) -> None:
    if fight.triggers & w.ON_ROUND_END:
        for fighter in fight.fighters:
            if (
                fighter.triggers & w.ON_ROUND_END
                and fighter.status == w.STANDING
                and fight.sides_standing > 1
            ):
                luck.go_to(fight, luck.ROUND_END, fighter.seat, luck.PLAYING)
                rows.fire(fight, w.ON_ROUND_END, fighter, fighter, fight.no_move, 0)
                _finish(fight)
    if fight.sides_standing < 2 or fight.round >= fight.max_rounds:
        _end(fight)
    else:
        fight.round, fight.stage, fight.place = fight.round + 1, w.NEXT, -1
        if fight.is_reordered:
            for place in range(len(fight.order)):
                _move_up(fight, place)
        for fighter in fight.fighters:
            if fighter.status == w.ABSENT and fighter.arrives == fight.round and fighter.side.standing:
                set_status(fight, fighter, w.STANDING)
            if must_roll(fighter):
                fight.stage = w.INITIATIVE
    if fight.table:
        fight.table.log.round_ended()


def _end(fight: Fight) -> None:
    """Heroes who lie dying when their side is beaten have nobody to save them."""
    fight.stage, fight.result = w.OVER, w.OUT_OF_ROUNDS if fight.sides_standing > 1 else w.DRAW
    for side in fight.sides:
        if side.standing == 0 and not fight.spares_beaten:
            for fighter in side.members:
                wounds.die(fight, fighter)
        elif side.standing and fight.sides_standing == 1:
            fight.result = side.number
