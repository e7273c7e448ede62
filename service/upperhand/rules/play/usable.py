"""Which moves may be used now, on whom, and what they roll and cost."""

from upperhand.rules.arithmetic import NO_CAP, move_is_usable, recharged_in_round
from upperhand.rules.play import powers, seats
from upperhand.rules.play.traits import can_be_revived
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.rules.setup.attributes import attribute_of, endurance_of
from upperhand.schemas import limits
from upperhand.schemas.play.position import Contest
from upperhand.schemas.setup.sheets import Aid, Attack, Move
from upperhand.schemas.setup.terms import Stakes


def rolled_as(contest: Contest, seat: int, skill: str) -> str:
    world = contest.setup.world
    return powers.rolled_as(world, contest.sheets[seat], skill) if world.powers else skill


def default_skill(contest: Contest, seat: int) -> str:
    return rolled_as(
        contest, seat, contest.fighters[seat].substitute or contest.setup.skill_in(contest.round)
    )


def reputations(contest: Contest, seat: int) -> tuple[str, ...]:
    """The skills that they may lean on. What the GM has granted comes first, the latest before the rest."""
    fighter = contest.fighters[seat]
    known = fighter.reputations if contest.setup.reputation == "ruling" else contest.sheets[seat].skills
    granted = (fighter.next_skill, *reversed(fighter.reputations), fighter.substitute)
    return tuple(each for each in dict.fromkeys((*granted, *known)) if each and each in known)


def attack_skill(contest: Contest, seat: int, attack: Attack | None) -> str:
    if attack and attack.skill and (contest.setup.stakes == "damage" or attack.ploy is not None):
        return rolled_as(contest, seat, attack.skill)
    return default_skill(contest, seat)


def aid_skill(contest: Contest, seat: int, aid: Aid) -> str | None:
    return aid.skill and rolled_as(contest, seat, aid.skill)


def uses_left(contest: Contest, seat: int, attack: Move) -> int | None:
    rolled = contest.fighters[seat].attacks_rolled.get(attack.name, 0)
    return None if attack.uses is None else attack.uses - attack.spent - rolled


def ready_in_round(contest: Contest, seat: int, move: Move) -> int:
    return contest.fighters[seat].moves_ready_in_round.get(move.name, 0)


def ready_after_use(contest: Contest, move: Move) -> int | None:
    return None if move.recharge is None else recharged_in_round(contest.round, move.recharge)


def taxed_attribute(contest: Contest, seat: int, move: Attack | Aid) -> str | None:
    """What pays the move's tax, if it has one."""
    world = contest.setup.world
    if not move.tax:
        return None
    if isinstance(move, Attack) and move.reputation:
        return world.roles["ME"]
    skill = attack_skill(contest, seat, move) if isinstance(move, Attack) else move.skill
    return endurance_of(
        world, attribute_of(world, contest.sheets[seat], skill or default_skill(contest, seat))
    )


def suits(stakes: Stakes, attack: Attack) -> bool:
    if stakes == "damage":
        return attack.ploy is None
    return attack.ploy is not None or attack.harms == NEXT_ROLL


def obstacle(contest: Contest, seat: int, attack: Attack | Aid) -> str | None:
    """Why this attack or aid cannot be used now, on anyone, if it cannot."""
    move = attack
    if isinstance(move, Attack) and not suits(contest.setup.stakes, move):
        if move.ploy is not None:
            return "under damage stakes a ploy has nothing to win"
        return f"under {contest.setup.stakes} stakes the only attack allowed is a hindrance or a ploy"
    if (move.uses is not None or move.recharge is not None or move.tax) and (
        why := _too_dear(contest, seat, move)
    ):
        return why
    if move.spend and (left := contest.fighters[seat].pools[move.spend]) < (move.cost or 0):
        return f"{move.name} costs {move.cost} of {move.spend}, which has {left} left"
    if isinstance(move, Aid):
        own = aid_skill(contest, seat, move)
        return powers.obstacle(contest, seat, own) if own else None
    if not (move.reputation or rules_of(contest.setup).has_qualities):
        return None
    skill = attack_skill(contest, seat, move)
    if move.reputation and skill not in contest.sheets[seat].skills:
        return f"a reputation needs its skill on the sheet, and {skill} is not"
    return powers.obstacle(contest, seat, skill)


def _too_dear(contest: Contest, seat: int, move: Attack | Aid) -> str | None:
    left, ready = uses_left(contest, seat, move), ready_in_round(contest, seat, move)
    taxed = taxed_attribute(contest, seat, move)
    payer = contest.fighters[seat].traits[taxed] if taxed else 0
    if move_is_usable(NO_CAP if left is None else left, move.tax or 0, payer, ready, contest.round):
        return None
    if left == 0:
        return f"{move.name} has no uses left"
    if ready > contest.round:
        return f"{move.name} is not ready until round {ready}"
    return f"the tax of {move.name} would take {taxed} below 1"


def spending(move: Move | None) -> dict[str, int]:
    return {move.spend: move.cost} if move and move.spend and move.cost else {}


def most_targets(move: Move | None) -> int:
    return 1 if move is None else limits.CONTESTANTS if move.targets == "all" else move.targets


def may_pick(contest: Contest, seat: int, move: Attack | Aid | None) -> list[int]:
    """Whom a move may pick, in the order that lots count them. None is a roll with no move from the sheet."""
    if isinstance(move, Aid):
        own = [seat] if move.to == "self" else seats.allies(contest, seat)
        fighters = contest.fighters
        return [
            each
            for each in own
            if (each != seat or move.to != "others")
            and (
                not (fighters[each].out or fighters[each].absent)
                or (move.revives and can_be_revived(contest, each))
            )
        ]
    foes = seats.foes(contest, seat)
    if move and move.ranged and contest.setup.stakes == "damage":
        return foes
    covered = seats.covered(contest)
    if seats.is_held_back(contest, seat) if contest.teams else seat in covered:
        return []
    return [foe for foe in foes if foe not in covered] if covered else foes
