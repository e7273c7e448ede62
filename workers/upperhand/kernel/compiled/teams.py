"""What a round settles as it opens, outside a fight: its skill, and who rolls for each team."""

from upperhand.kernel.compiled.rolls import promise
from upperhand.kernel.compiled.tactics import choose_move
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import keep_rolled
from upperhand.kernel.records import ATTACK, DEFEND, ROLL, STANDING, Field, Fighter, Move, Side, Stage

_NO_PROMISE = -(1 << 40)


@kept_apart
def set_stage(field: Field) -> None:
    field.stage = (field.round - 1) % field.stage_count
    for address in range(Side.at(field.sides).members, _end_of_fighters(field), Fighter.BYTES):
        keep_rolled()
        fighter = Fighter.at(address)
        stage = Stage.at(fighter.stages, field.stage)
        fighter.first_move, fighter.defenses = stage.first_move, stage.defenses


@kept_apart
def form_teams(field: Field) -> None:
    """Everyone has been given the round's actions. Each side chooses as if no team were formed yet."""
    for address in range(Side.at(field.sides).members, _end_of_fighters(field), Fighter.BYTES):
        keep_rolled()
        Fighter.at(address).assists = 0
    for address in range(field.sides, field.sides_end, Side.BYTES):
        keep_rolled()
        Side.at(address).in_front = 0
    for address in range(field.sides, field.sides_end, Side.BYTES):
        keep_rolled()
        _form(field, Side.at(address))
    for address in range(field.sides, field.sides_end, Side.BYTES):
        keep_rolled()
        Side.at(address).in_front = min(Side.at(address).standing, 1)


def _end_of_fighters(field: Field) -> int:
    return Side.at(field.sides_end - Side.BYTES).members_end


def _form(field: Field, side: Side) -> None:
    actor = leader = 0
    best_action = best_answer = _NO_PROMISE
    for address in range(side.members, side.members_end, Fighter.BYTES):
        keep_rolled()
        member = Fighter.at(address)
        if member.status != STANDING:
            continue
        answer = promise(field, member, Move.at(member.defenses), DEFEND)
        if answer > best_answer:
            leader, best_answer = address, answer
        if member.actions_left and not member.stuns:
            move = Move.at(choose_move(field, member, 0))
            action = promise(field, member, move, ROLL) if move.role == ATTACK else _NO_PROMISE
            if action > best_action:
                actor, best_action = address, action
    if actor and field.is_opposed:
        leader = actor
    for address in range(side.members, side.members_end, Fighter.BYTES):
        keep_rolled()
        member = Fighter.at(address)
        member.is_back, member.assists = int(leader != 0 and address != leader), int(address != actor)
        if address != actor and not member.keeps_turn:
            member.actions_left = 0
