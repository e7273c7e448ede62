"""An exchange is decided: fatigue is paid, and damage, a hindrance or advantage follows."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from upperhand.rules.arithmetic import NO_CAP, attribute_modifier, damage_of, unpaid_fatigue, unpaid_points
from upperhand.rules.evolve import open_exchange
from upperhand.rules.luck import dice
from upperhand.rules.play import powers, rolls
from upperhand.rules.play.landing import land
from upperhand.rules.play.step import OpenStep
from upperhand.rules.rulesets import rules_of
from upperhand.schemas import limits
from upperhand.schemas.events import Effect, FatigueSpent, Roll
from upperhand.schemas.position import Contest, ContestantPosition, ExchangeRoll, Impact, Strike
from upperhand.schemas.setups import ResolvedSetup


class Spend(NamedTuple):
    seat: int
    trait: str
    points: int
    reason: Literal["effort", "unpaid_damage", "tax"]


class Win(NamedTuple):
    """The winning bid, its maker before this exchange's fatigue, the loser's seat and the margin's size."""

    bid: ExchangeRoll
    fighter: ContestantPosition
    loser: int
    size: int


def settle(step: OpenStep) -> None:
    """Emit the fatigue that is still unpaid, then the effect."""
    contest, exchange = step.contest, open_exchange(step.contest)
    assert exchange.reaction is not None
    bids = (exchange.action, exchange.reaction)
    before = exchange.unspent or (contest.fighters[bids[0].seat], contest.fighters[bids[1].seat])
    winner = int(exchange.margin < 0)
    win = None
    if exchange.margin:
        win = Win(bids[winner], before[winner], bids[1 - winner].seat, abs(exchange.margin))

    for seat, trait, points, reason in list(_spends(contest, bids, win))[exchange.spends :]:
        actor = contest.sheets[seat].id
        step.emit(FatigueSpent(**step.stamp(), actor=actor, trait=trait, points=points, reason=reason))

    impact, damage_roll, parts = _impact(step, win) if win else (None, None, None)
    impacts = (*([impact] if impact else []), *_backfires(contest, bids))
    waits = contest.setup.order == "simultaneous"
    landed = land(step, () if waits else impacts)
    step.emit(
        Effect(
            **step.stamp(),
            **landed,
            actor=contest.sheets[bids[0].seat].id,
            target=contest.sheets[bids[1].seat].id,
            margin=exchange.margin,
            winner=contest.sheets[win.bid.seat].id if win else None,
            damage_roll=damage_roll,
            parts=parts,
            deferred=impacts if waits else (),
            # Putting someone out may end the contest, which should not have to wait for another step.
            paused=len(step.events) >= limits.EVENTS_PER_STEP and not _ends_play(step.contest, landed["out"]),
        )
    )


def feels_strength_and_armor(setup: ResolvedSetup, strike: Strike) -> bool:
    if strike.kind in ("reputation", "hindrance"):
        return False
    return rules_of(setup).is_physical(setup.world, strike.harms)


def adds_margin(setup: ResolvedSetup, strike: Strike) -> bool:
    return strike.kind == "reputation" or (rules_of(setup).deals_margin and strike.kind == "attack")


def _ends_play(contest: Contest, out: tuple[str, ...]) -> bool:
    seats = zip(contest.sheets, contest.fighters, contest.side_of, strict=True)
    return len({side for sheet, fighter, side in seats if not fighter.out and sheet.id not in out}) < 2


def _spends(contest: Contest, bids: tuple[ExchangeRoll, ExchangeRoll], win: Win | None) -> Iterator[Spend]:
    for bid in bids:
        if bid.effort and bid.effort_from:
            yield Spend(bid.seat, bid.effort_from, bid.effort, "effort")
        power = powers.power_on(contest.sheets[bid.seat], bid.power)
        if power and power.tax:
            yield Spend(bid.seat, powers.taxed_track(power), power.tax, "tax")
    strike = win and win.bid.strike
    if win and strike and strike.kind == "unpaid" and (cost := unpaid_fatigue(_improvised(win, strike))):
        yield Spend(win.bid.seat, strike.harms, cost, "unpaid_damage")


def _improvised(win: Win, strike: Strike) -> int:
    effort = win.bid.effort if win.bid.effort_from == strike.harms else 0
    return unpaid_points(strike.points, win.fighter.traits[strike.harms] - effort)


def _impact(step: OpenStep, win: Win) -> tuple[Impact | None, Roll | None, dict[str, int] | None]:
    contest, strike = step.contest, win.bid.strike
    setup, by, to = contest.setup, contest.sheets[win.bid.seat].id, contest.sheets[win.loser].id
    if setup.stakes == "advantage" and not (strike and strike.kind == "hindrance"):
        side = setup.sides[contest.side_of[win.bid.seat]].name
        return Impact(kind="advantage", by=by, to=side, points=win.size), None, None
    if strike is None:
        return None, None, None
    points, roll = _points(step, win, strike)
    if strike.kind == "hindrance":
        return Impact(kind="hindrance", by=by, to=to, points=points), roll, None

    parts, armor = {"points": points}, 0
    if adds_margin(setup, strike):
        parts["margin"] = win.size
    if feels_strength_and_armor(setup, strike):
        armor = contest.sheets[win.loser].armor
        if strike.manual:
            parts["strength"] = attribute_modifier(win.fighter.traits[setup.world.roles["BP"]])
    most = win.size if setup.damage_cap == "margin" else NO_CAP
    damage = damage_of(sum(parts.values()), armor, int(strike.kind == "unpaid"), most)
    parts["armor"] = -armor
    parts["held"] = damage - sum(parts.values())
    return Impact(kind="damage", by=by, to=to, points=damage, trait=strike.harms), roll, parts


def _points(step: OpenStep, win: Win, strike: Strike) -> tuple[int, Roll | None]:
    if strike.kind == "unpaid":
        return _improvised(win, strike), None
    thrown = dice.parse(strike.dice or strike.points)
    if not thrown.sizes:
        return thrown.flat, None
    address = rolls.Address(open_exchange(step.contest).action.seat, win.bid.seat, "damage")
    faces = strike.faces or rolls.throw(step, thrown, address)
    roll = Roll(source="table" if strike.faces else "server", dice=thrown.text, faces=faces)
    return sum(faces) + thrown.flat, roll


def _backfires(contest: Contest, bids: tuple[ExchangeRoll, ExchangeRoll]) -> Iterator[Impact]:
    for bid in bids:
        sheet = contest.sheets[bid.seat]
        power = powers.power_on(sheet, bid.power)
        if bid.botch and power and power.backfire:
            yield Impact(kind="backfire", by=sheet.id, to=sheet.id, points=power.backfire, trait="body")
