"""Packs the action that is open, or is forced, when the kernel takes over."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from upperhand.kernel import records
from upperhand.kernel.packing.cells import Book
from upperhand.kernel.packing.memory import Fields, Place
from upperhand.kernel.packing.moves import aid_fields, limits_of, roll_fields
from upperhand.rules.arithmetic import AVERAGE_ATTRIBUTE
from upperhand.rules.play import aids, moves, powers, seats
from upperhand.schemas.commands import Act, Push, React
from upperhand.schemas.play.position import Contest, Exchange, ExchangeRoll

ForcedMove = Act | React | Push


class Script(NamedTuple):
    """The actor's seat, the actions that they used before, and the seats of the targets that are left.

    `fields` has what is `known` of the first exchange.
    """

    actor: int
    actions_used: int
    targets: Sequence[int]
    known: int
    fields: Fields


def before_fatigue(contest: Contest) -> Contest:
    """The kernel settles an exchange in one go, so fatigue that is half paid is handed back."""
    exchange = contest.exchange
    if exchange is None or exchange.unspent is None:
        return contest
    fighters = list(contest.fighters)
    fighters[exchange.action.seat], fighters[exchange.target] = exchange.unspent
    return replace(contest, fighters=tuple(fighters))


def script_of(book: Book, move: ForcedMove | None) -> Script | None:
    """None if play starts between actions."""
    exchange = book.contest.exchange
    if isinstance(move, Act):
        seat, targets, action = _forced_aid(book, move) if move.aid else _forced_attack(book, move)
        if book.contest.counters:
            book.memory.fill(action, records.Move, {"never_clashes": 1})
        used = book.contest.fighters[seat].actions_used
        return Script(seat, used, targets, records.ACTION_CHOSEN, {"action": action})
    if exchange is None:
        return None
    targets = (exchange.target, *exchange.waiting)
    return Script(exchange.action.seat, exchange.actions_used, targets, *_so_far(book, exchange, move))


def suspended_fields(book: Book) -> Fields:
    """For the interval: the area attack that goes on after the counter-blows, if there is one."""
    exchange = book.contest.suspended
    if exchange is None:
        return {}
    roll, targets = exchange.action, (exchange.target, *exchange.waiting)
    move, fields = _as_rolled(book, roll)
    power = powers.power_on(book.contest.sheets[roll.seat], roll.power)
    return {
        "turn": book.fighters[roll.seat],
        "actions_used": exchange.actions_used,
        "suspended": move,
        "suspended_score": roll.score,
        "suspended_botch": roll.botch,
        "suspended_strength": fields.get("strength", 0),
        "suspended_backfire": (power.backfire or 0) * roll.botch if power else 0,
        "suspended_targets": book.memory.add_list(book.fighters[seat] for seat in targets),
        "suspended_picks": len(targets),
    }


def _forced_attack(book: Book, act: Act) -> tuple[int, Sequence[int], Place]:
    intent, _ = moves.intend_action(book.contest, act)
    return intent.seat, intent.targets, _chosen(book, intent)


def _forced_aid(book: Book, act: Act) -> tuple[int, Sequence[int], Place]:
    intent = aids.intend_aid(book.contest, act)
    seat, fields = intent.seat, aid_fields(book, intent) | limits_of(book, intent.seat, intent.aid)
    book.memory.fill(
        book.fighters[seat], records.Fighter, {"owes": intent.check.effort if intent.check else 0}
    )
    return seat, intent.targets, book.add_moves(seat, [(intent.aid.name, fields)])


def _so_far(book: Book, exchange: Exchange, move: React | Push | None) -> tuple[int, Fields]:
    contest, is_paid = book.contest, exchange.answered > 0
    if exchange.reaction is None:
        script = _rolled(book, exchange.action, "action", is_paid)
        if exchange.counter or exchange.target in seats.allies(contest, exchange.action.seat):
            book.memory.fill(script["action"], records.Move, {"never_clashes": 1})
        if not isinstance(move, React):
            return records.ACTION_ROLLED, script
        intent, is_clash = moves.intend_reaction(contest, move)
        return records.REACTION_CHOSEN, script | {"reaction": _chosen(book, intent), "is_clash": is_clash}

    script = {"is_clash": exchange.clash}
    for part, roll in (("action", exchange.action), ("reaction", exchange.reaction)):
        if isinstance(move, Push) and roll.seat == moves.pusher(contest)[0]:
            payer = moves.push_payer(contest, move)
            roll = replace(roll, score=roll.score + move.points, effort=move.points, effort_from=payer)
        script |= _rolled(book, roll, part, is_paid and part == "action")
    may_push = contest.phase == "push" and move is None
    return records.REACTION_ROLLED if may_push else records.PUSHED, script


def _chosen(book: Book, intent: moves.Intent) -> Place:
    """An attack chosen by hand counts against the uses that automatic play sees afterwards."""
    name, fields = intent.strike.name if intent.strike else None, roll_fields(book, intent, by_tactics=False)
    for attack in book.contest.sheets[intent.seat].attacks:
        if attack.name == name:
            fields |= limits_of(book, intent.seat, attack)
    return book.add_moves(intent.seat, [(name, fields)])


def _rolled(book: Book, roll: ExchangeRoll, part: str, is_paid: bool) -> Fields:
    """Of a roll already made, only what is still to come matters: what is owed, and what it does."""
    contest, seat, strike = book.contest, roll.seat, roll.strike
    owed: Fields = {"owes": roll.effort, "owes_tax": strike.tax if strike else 0}
    if power := powers.power_on(contest.sheets[seat], roll.power):
        owed.update(owes_tax=power.tax or 0, backfire=(power.backfire or 0) * roll.botch)
    book.memory.fill(
        book.fighters[seat], records.Fighter, owed | ({"owes": 0, "owes_tax": 0} if is_paid else {})
    )
    return {part: _as_rolled(book, roll)[0], f"{part}_score": roll.score, f"{part}_botch": roll.botch}


def _as_rolled(book: Book, roll: ExchangeRoll) -> tuple[Place, Fields]:
    contest, seat, strike = book.contest, roll.seat, roll.strike
    intent = moves.plain_intent(contest, seat, roll.power or contest.setup.skill_in(contest.round), strike)
    fields = roll_fields(book, intent._replace(payer=roll.effort_from or intent.payer), by_tactics=False)
    if strike and strike.strength is not None and "strength_cell" in fields:
        fields.update(strength=AVERAGE_ATTRIBUTE + strike.strength, strength_cell=0)
    return book.add_moves(seat, [(strike.name if strike else None, fields)]), fields
