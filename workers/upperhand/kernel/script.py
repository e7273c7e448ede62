"""Packs the exchange that is open, or is forced, when the kernel takes over."""

from typing import NamedTuple

from msgspec.structs import replace

from upperhand.kernel import records
from upperhand.kernel.memory import Fields, Place
from upperhand.kernel.moves import MoveBook
from upperhand.rules.arithmetic import NO_CAP
from upperhand.rules.play import moves, powers, strikes
from upperhand.schemas.commands import Act, Push, React
from upperhand.schemas.position import Contest, ExchangeRoll

ForcedMove = Act | React | Push


def before_fatigue(contest: Contest) -> Contest:
    """The kernel settles an exchange in one go, so fatigue that is half paid is handed back."""
    exchange = contest.exchange
    if exchange is None or exchange.unspent is None:
        return contest
    fighters = list(contest.fighters)
    fighters[exchange.action.seat], fighters[exchange.target] = exchange.unspent
    return replace(contest, fighters=tuple(fighters))


class Script(NamedTuple):
    """The actor's seat, how much of their exchange is `known`, and the record of that."""

    actor: int
    known: int
    fields: Fields


def script_of(book: MoveBook, move: ForcedMove | None) -> Script | None:
    """None if play starts between exchanges."""
    contest, exchange, fighters = book.contest, book.contest.exchange, book.fighters
    if isinstance(move, Act):
        plan, target = moves.intend_action(contest, move)
        return Script(
            plan.seat, records.ACTION_CHOSEN, {"target": fighters[target], "action": _chosen(book, plan)}
        )
    if exchange is None:
        return None

    actor = exchange.action.seat
    script: Fields = {"target": fighters[exchange.target]}
    if exchange.reaction is None:
        script |= _rolled(book, exchange.action, "action")
        if not isinstance(move, React):
            return Script(actor, records.ACTION_ROLLED, script)
        plan, is_clash = moves.intend_reaction(contest, move)
        return Script(
            actor, records.REACTION_CHOSEN, script | {"reaction": _chosen(book, plan), "is_clash": is_clash}
        )

    for part, bid in (("action", exchange.action), ("reaction", exchange.reaction)):
        if isinstance(move, Push) and bid.seat == moves.pusher(contest)[0]:
            payer = moves.push_payer(contest, move)
            bid = replace(bid, score=bid.score + move.points, effort=move.points, effort_from=payer)
        script |= _rolled(book, bid, part)
    may_push = contest.phase == "push" and move is None
    known = records.REACTION_ROLLED if may_push else records.PUSHED
    return Script(actor, known, script | {"is_clash": exchange.clash})


def _chosen(book: MoveBook, plan: moves.Intent) -> Place:
    """An attack chosen by hand counts against the uses that automatic play sees afterwards."""
    name, uses = plan.strike.name if plan.strike else None, None
    for attack in book.contest.sheets[plan.seat].attacks:
        if attack.name == name:
            left = strikes.rolls_left_in_auto_play(book.contest, plan.seat, attack)
            uses = NO_CAP if left is None else left
    return book.add_moves(plan.seat, [(name, book.move(plan, uses=uses, by_tactics=False))])


def _rolled(book: MoveBook, bid: ExchangeRoll, part: str) -> Fields:
    """Of a roll already made, only what is still to come matters: what is owed, and what it does."""
    contest = book.contest
    plan = moves.plain_intent(contest, bid.seat, bid.power or contest.setup.skill, bid.strike)
    owed: Fields = {"owes": bid.effort}
    if power := powers.power_on(contest.sheets[bid.seat], bid.power):
        owed = {"owes": power.tax or 0, "backfire": (power.backfire or 0) * bid.botch}
    book.memory.fill(book.fighters[bid.seat], records.FIGHTER, owed)
    fields = book.move(plan._replace(payer=bid.effort_from or plan.payer))
    move = book.add_moves(bid.seat, [(bid.strike.name if bid.strike else None, fields)])
    return {part: move, f"{part}_score": bid.score, f"{part}_botch": bid.botch}
