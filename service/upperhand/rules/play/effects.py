"""An exchange is decided: fatigue is paid, and damage, a hindrance or advantage follows."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from upperhand.rules.abilities.firing import adjusted
from upperhand.rules.abilities.survey import attack_named
from upperhand.rules.arithmetic import (
    NO_CAP,
    armor_stopping,
    attribute_modifier,
    damage_of,
    unpaid_fatigue,
    unpaid_points,
)
from upperhand.rules.evolve import open_exchange
from upperhand.rules.luck import dice
from upperhand.rules.play import abilities, conditions, moves, powers, rolls, seats, strikes
from upperhand.rules.play.landing import land_in
from upperhand.rules.play.step import OpenStep
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import RollDamage
from upperhand.schemas.play.events import DamageRolled, Effect, FatigueSpent, Roll
from upperhand.schemas.play.position import Contest, ContestantPosition, ExchangeRoll, Impact, Strike
from upperhand.schemas.setup.setups import ResolvedSetup
from upperhand.schemas.setup.sheets import Condition


class Spend(NamedTuple):
    seat: int
    trait: str
    points: int
    reason: Literal["effort", "unpaid_damage", "tax"]


class Win(Struct, gc=False):
    """The winning bid, its maker before this exchange's fatigue, the loser's seat and the margin's size.

    A miss that deals damage counts as a win by 0, which deals that `percent`.
    """

    bid: ExchangeRoll
    fighter: ContestantPosition
    loser: int
    size: int
    percent: int = 100


def settle(step: OpenStep) -> None:
    """Pay the fatigue that is still unpaid, then deliver the effects."""
    contest, exchange = step.contest, open_exchange(step.contest)
    assert exchange.reaction is not None
    both, win = (exchange.action, exchange.reaction), win_of(contest)
    # An area attack is paid for with its first exchange, and backfires with its last.
    paying = both[1:] if exchange.answered else both
    for seat, trait, points, reason in _spends(contest, paying, win)[exchange.spends :]:
        actor = contest.sheets[seat].id
        step.emit(FatigueSpent(**step.stamp(), actor=actor, trait=trait, points=points, reason=reason))
    event = Effect(
        **step.stamp(),
        landed=(),
        out=(),
        actor=contest.sheets[exchange.action.seat].id,
        target=contest.sheets[exchange.target].id,
        margin=exchange.margin,
        winner=contest.sheets[win.bid.seat].id if win else None,
    )
    waits, firing = contest.setup.order == "simultaneous", None
    inflicts = win.bid.strike.inflicts if win and win.bid.strike else None
    if (
        abilities.has_any(contest, exchange.action.seat)
        or abilities.has_any(contest, exchange.target)
        or (inflicts and inflicts.abilities)
    ):
        firing = abilities.Firing(step, wait=waits)
    impacts: list[Impact] = []
    if firing and (graze := _graze(contest, firing)):
        win, event.grazed = graze, True
    blow = None
    if win:
        blow, event.damage_roll, event.parts = _blow(step, win, firing)
        if blow:
            impacts.append(blow)
        if win.bid.strike and win.bid.strike.inflicts and not event.grazed:
            impacts.append(_inflicted(contest, win, win.bid.strike.inflicts))
    if exchange.action.botch or exchange.reaction.botch:
        impacts += _backfires(contest, both[1:] if exchange.waiting else both)
    if firing:
        firing.deliver(impacts)
        _after_attacks(firing, event, blow)
        firing.add_to(event)
        event.deferred, event.counters = firing.deferred, firing.counters
    elif waits:
        event.deferred = tuple(impacts)
    elif impacts:
        land_in(event, step, impacts)
    # Putting someone out may end the contest, which should not have to wait for another step.
    event.paused = step.is_full and not seats.is_decided(step.contest, without=event.out)
    step.emit(event)


def _graze(contest: Contest, firing: abilities.Firing) -> Win | None:
    """An attack that has missed, outside a clash, if abilities have it deal damage all the same."""
    exchange = open_exchange(contest)
    action, strike = exchange.action, exchange.action.strike
    if exchange.margin > 0 or exchange.clash or not (strike and can_graze(contest.setup, strike)):
        return None
    moment = firing.sum_up("miss", abilities.attacking(contest, action.seat, strike, exchange.target))
    actor = exchange.unspent[0] if exchange.unspent else contest.fighters[action.seat]
    return Win(action, actor, exchange.target, 0, adjusted(100, moment)) if moment else None


def can_graze(setup: ResolvedSetup, strike: Strike) -> bool:
    return setup.stakes == "damage" and strike.kind in ("attack", "reputation") and not strike.harmless


def _after_attacks(firing: abilities.Firing, event: Effect, blow: Impact | None) -> None:
    """The actor's attack, and in a clash the target's too."""
    contest, exchange = firing.contest, open_exchange(firing.contest)
    attacks = [(exchange.action, exchange.target)]
    if exchange.clash and exchange.reaction:
        attacks.append((exchange.reaction, exchange.action.seat))
    for bid, other in attacks:
        by = contest.sheets[bid.seat].id
        occasion = abilities.attacking(contest, bid.seat, bid.strike, other, hit=event.winner == by)
        firing.land_rows("hit" if event.winner == by else "miss", occasion)
        firing.land_rows("attacked", occasion.for_other())
        if blow and blow.kind == "damage" and blow.by == by and blow.points:
            firing.land_rows("hurt", occasion.for_other(blow.points))


def win_of(contest: Contest) -> Win | None:
    """Of the open exchange, once both have rolled."""
    exchange = open_exchange(contest)
    if exchange.reaction is None or not exchange.margin:
        return None
    action, reaction = exchange.action, exchange.reaction
    actor, target = exchange.unspent or (contest.fighters[action.seat], contest.fighters[reaction.seat])
    if exchange.margin > 0:
        return Win(action, actor, reaction.seat, exchange.margin)
    return Win(reaction, target, action.seat, -exchange.margin)


def damage_due(contest: Contest) -> Win | None:
    """The win whose maker asked to roll its damage at the table, and has yet to."""
    exchange = contest.exchange
    if exchange is None or exchange.spends or exchange.damage_given:
        return None
    win = win_of(contest)
    if not (win and (strike := win.bid.strike) and strike.asks):
        return None
    is_shown = strikes.shown_for(strike, contest.sheets[win.loser].id)
    return None if scores(contest.setup, strike) or is_shown else win


def scores(setup: ResolvedSetup, strike: Strike | None) -> bool:
    """Whether a win with it takes advantage or chips."""
    return setup.stakes != "damage" and not (strike and strike.kind == "hindrance")


def ploy_points(strike: Strike | None) -> int:
    return strike.points if strike and strike.kind == "ploy" else 0


def roll_damage(step: OpenStep, command: RollDamage) -> None:
    contest, win = step.contest, damage_due(step.contest)
    assert win
    assert win.bid.strike
    moves.must_be(contest, win.bid.seat, command.actor, "roll damage")
    thrown = strikes.damage_dice(win.bid.strike)
    shown = None if command.roll is None else dice.table_throw(thrown, command.roll, "roll")
    step.emit(DamageRolled(**step.stamp(), actor=contest.sheets[win.bid.seat].id, shown=shown))


def feels_strength_and_armor(setup: ResolvedSetup, strike: Strike) -> bool:
    if strike.kind in ("reputation", "hindrance"):
        return False
    return rules_of(setup).is_physical(setup.world, strike.harms)


def adds_margin(setup: ResolvedSetup, strike: Strike) -> bool:
    return strike.kind == "reputation" or (rules_of(setup).deals_margin and strike.kind == "attack")


def _spends(contest: Contest, bids: Iterable[ExchangeRoll], win: Win | None) -> list[Spend]:
    spends = []
    for bid in bids:
        if bid.effort and bid.effort_from:
            spends.append(Spend(bid.seat, bid.effort_from, bid.effort, "effort"))
        if bid.strike and bid.strike.taxed:
            spends.append(Spend(bid.seat, bid.strike.taxed, bid.strike.tax, "tax"))
        if bid.power and (power := powers.power_on(contest.sheets[bid.seat], bid.power)) and power.tax:
            spends.append(Spend(bid.seat, powers.taxed_track(power), power.tax, "tax"))
    strike = win and win.bid.strike
    if win and strike and strike.kind == "unpaid" and (cost := unpaid_fatigue(_improvised(win, strike))):
        spends.append(Spend(win.bid.seat, strike.harms, cost, "unpaid_damage"))
    return spends


def _improvised(win: Win, strike: Strike) -> int:
    effort = win.bid.effort if win.bid.effort_from == strike.harms else 0
    return unpaid_points(strike.points, win.fighter.traits[strike.harms] - effort)


def _blow(
    step: OpenStep, win: Win, firing: abilities.Firing | None
) -> tuple[Impact | None, Roll | None, dict[str, int] | None]:
    contest, strike = step.contest, win.bid.strike
    setup, by, to = contest.setup, contest.sheets[win.bid.seat].id, contest.sheets[win.loser].id
    if scores(setup, strike):
        more = ploy_points(strike)
        summed = {"margin": win.size, "ploy": more} if more else None
        if setup.stakes == "chips":
            return Impact(kind="chips", by=by, to=to, points=win.size + more), None, summed
        side = setup.sides[contest.side_of[win.bid.seat]].name
        return Impact(kind="advantage", by=by, to=side, points=win.size + more), None, summed
    if strike is None or strike.harmless:
        return None, None, None
    points, roll = _points(step, win, strike)
    if strike.kind == "hindrance":
        return Impact(kind="hindrance", by=by, to=to, points=points), roll, None

    parts, armor = {"points": points}, 0
    if adds_margin(setup, strike):
        parts["margin"] = win.size
    if feels_strength_and_armor(setup, strike):
        armor = conditions.armor_of(contest, win.loser)
        if strike.manual:
            now = attribute_modifier(win.fighter.traits[setup.world.roles["BP"]])
            parts["strength"] = now if strike.strength is None else strike.strength
    blow = sum(parts.values())
    if firing:
        occasion = abilities.attacking(contest, win.bid.seat, strike, win.loser, hit=win.size > 0)
        if added := firing.adjusted("deal", occasion, blow) - blow:
            parts["abilities"], blow = added, blow + added
    armor = armor_stopping(blow, armor, setup.armor_stops == "half")
    most = win.size if setup.damage_cap == "margin" else NO_CAP
    damage = damage_of(blow, armor, int(strike.kind == "unpaid"), most)
    parts["armor"] = -armor
    parts["held"] = damage - (blow - armor)
    if firing:
        grazed = damage * win.percent // 100
        taken = firing.taken(occasion.for_other(grazed))
        parts |= {name: part for name, part in (("miss", grazed - damage), ("taken", taken - grazed)) if part}
        damage = taken
    attack = attack_named(contest.sheets[win.bid.seat], strike.name)
    kind = attack.kind if attack else None
    return (
        Impact(kind="damage", by=by, to=to, points=damage, trait=strike.harms, damage_kind=kind),
        roll,
        parts,
    )


def _points(step: OpenStep, win: Win, strike: Strike) -> tuple[int, Roll | None]:
    if strike.kind == "unpaid":
        return _improvised(win, strike), None
    if strike.dice is None:
        return strike.points, None
    address = rolls.in_exchange(step.contest, win.bid.seat, "damage")
    shown = strikes.shown_for(strike, step.contest.sheets[win.loser].id)
    return rolls.points_of(step, strikes.damage_dice(strike), address, shown)


def _inflicted(contest: Contest, win: Win, condition: Condition) -> Impact:
    by, to = seats.ids(contest, (win.bid.seat, win.loser))
    held = conditions.given(
        contest, condition, win.bid.seat, win.loser, waits=contest.setup.order == "simultaneous"
    )
    return Impact(kind="inflict", by=by, to=to, condition=held)


def _backfires(contest: Contest, bids: Iterable[ExchangeRoll]) -> Iterator[Impact]:
    for bid in bids:
        sheet = contest.sheets[bid.seat]
        if bid.botch and (power := powers.power_on(sheet, bid.power)) and power.backfire:
            yield Impact(kind="backfire", by=sheet.id, to=sheet.id, points=power.backfire, trait="body")
