"""Everything that someone who is awaited may choose."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from msgspec.structs import replace

from upperhand.rules.abilities.survey import attack_named
from upperhand.rules.evolve import open_exchange
from upperhand.rules.luck import dice
from upperhand.rules.play import aids, effort, moves, powers, seats, strikes, usable
from upperhand.rules.play.effects import Win
from upperhand.schemas.play.position import Contest, Counterblow
from upperhand.schemas.play.state import AidChoice, AttackChoice, Awaiting, PowerDraw
from upperhand.schemas.setup.sheets import Aid, Attack, Move


def action(contest: Contest, seat: int) -> Awaiting:
    sheet, usual = contest.sheets[seat], strikes.usual_attack(contest, seat)
    plain = usable.may_pick(contest, seat, None)
    reach = {attack.name: usable.may_pick(contest, seat, attack) for attack in _usable_attacks(contest, seat)}
    due = replace(
        _roll(contest, moves.attack_intent(contest, seat, usual), "act"),
        alternatives=("pass", "yield"),
        targets=seats.ids(contest, max(plain, *reach.values(), key=len) if reach else plain),
        actions_left=seats.actions_left(contest, seat) if sheet.actions > 1 else None,
    )
    famed = usable.reputations(contest, seat)
    offered = (_aid(contest, seat, aid) for aid in sheet.aids if not usable.obstacle(contest, seat, aid))
    return replace(
        _with_attacks(contest, seat, due, usual, reach, bool(plain)),
        plain_targets=None if len(plain) == len(due.targets or ()) else seats.ids(contest, plain),
        reputation=famed if famed and plain and contest.setup.reputation != "off" else None,
        aids=tuple(aid for aid in offered if aid.targets) or None,
    )


def counter_blow(contest: Contest, counter: Counterblow) -> Awaiting:
    seat = contest.seats[counter.by]
    attack = attack_named(contest.sheets[seat], counter.attack)
    due = replace(
        _roll(contest, moves.attack_intent(contest, seat, attack), "act"),
        alternatives=("pass",),
        targets=(counter.to,),
        plain_targets=(),
        attacker=counter.to,
    )
    reach = {counter.attack: [contest.seats[counter.to]]}
    return replace(_with_attacks(contest, seat, due, attack, reach, False), plain=None)


def reaction(contest: Contest, seat: int) -> Awaiting:
    intent, strikes_back = moves.usual_reaction(contest)
    actor, clash = open_exchange(contest).action.seat, moves.may_clash(contest)
    due = replace(_roll(contest, intent, "react"), attacker=contest.sheets[actor].id, clash=clash)
    if (bound := contest.setup.reaction_die) and not strikes_back:
        due = replace(due, dice=(str(bound),))
    if not clash:
        return due
    reach = {
        each.name: [actor]
        for each in _usable_attacks(contest, seat)
        if actor in usable.may_pick(contest, seat, each)
    }
    usual = (
        strikes.usual_attack(contest, seat, actor) if moves.would_strike_back(contest, seat, actor) else None
    )
    return _with_attacks(contest, seat, due, usual, reach, actor in usable.may_pick(contest, seat, None))


def push(contest: Contest, seat: int) -> Awaiting:
    due = Awaiting(
        contestant=contest.sheets[seat].id, command="push", behind=abs(open_exchange(contest).margin)
    )
    return _with_effort(contest, seat, moves.pusher(contest)[1], moves.pushers_tax(contest), due)


def damage(contest: Contest, win: Win) -> Awaiting:
    assert win.bid.strike
    return Awaiting(
        contestant=contest.sheets[win.bid.seat].id,
        command="damage",
        targets=seats.ids(contest, [win.loser]),
        attack=win.bid.strike.name,
        die=strikes.damage_dice(win.bid.strike).text,
    )


def _usable_attacks(contest: Contest, seat: int) -> list[Attack]:
    return [each for each in contest.sheets[seat].attacks if not usable.obstacle(contest, seat, each)]


def _roll(contest: Contest, intent: moves.Intent, command: Literal["act", "react"]) -> Awaiting:
    setup = contest.setup
    due = Awaiting(
        contestant=contest.sheets[intent.seat].id,
        command=command,
        skill=intent.skill,
        power=_power(contest, intent),
    )
    if intent.die is None or intent.payer is None:
        return due
    is_bound = setup.die or setup.die_choice == "ruling"
    on_offer = (intent.die.text,) if is_bound else dice.dice_for_rolls(setup.world.dice)
    due = replace(due, die=intent.die.text, dice=on_offer)
    return (
        _with_effort(contest, intent.seat, intent.payer, intent.tax, due) if setup.effort == "before" else due
    )


def _with_effort(contest: Contest, seat: int, payer: str, tax: Mapping[str, int], due: Awaiting) -> Awaiting:
    most = effort.on_offer(contest, seat, payer, tax)
    return replace(due, max_effort=most[payer], effort_from=most)


def _with_attacks(
    contest: Contest,
    seat: int,
    due: Awaiting,
    usual: Attack | None,
    reach: Mapping[str, Sequence[int]],
    can_improvise: bool,
) -> Awaiting:
    """`reach` holds whom each usable attack may pick."""
    setup, offered = contest.setup, (each for each in contest.sheets[seat].attacks if reach.get(each.name))
    most_improvised = setup.max_improvise if setup.stakes == "damage" and can_improvise else None
    most = None
    if usual and due.effort_from and most_improvised is not None:
        intent = moves.attack_intent(contest, seat, None)
        most = effort.on_offer(contest, seat, intent.payer or "", intent.tax)
    return replace(
        due,
        attack=usual.name if usual else None,
        attacks=tuple(
            _attack(contest, seat, each, due, seats.ids(contest, reach[each.name])) for each in offered
        ),
        max_improvise=most_improvised,
        plain=True if usual and usual.ploy is not None else None,
        improvise_effort_from=None if most == due.effort_from else most,
        damage_dice="sheet" if setup.damage_dice == "sheet" else None,
    )


def _attack(
    contest: Contest, seat: int, attack: Attack, due: Awaiting, targets: tuple[str, ...]
) -> AttackChoice:
    intent = moves.attack_intent(contest, seat, attack)
    strike, most = intent.strike, None
    assert strike
    if due.effort_from and intent.payer:
        most = effort.on_offer(contest, seat, intent.payer, intent.tax)
    return AttackChoice(
        **_shared(contest, seat, attack),
        targets=None if due.targets in (None, targets) else targets,
        effort_from=None if most == due.effort_from else most,
        skill=intent.skill,
        power=_power(contest, intent),
        harms=strike.harms,
        damage=strike.points if attack.ploy is None else 0,
        against=strike.against,
        ranged=bool(attack.ranged),
        inflicts=attack.inflicts,
        harmless=strike.harmless,
        ploy=attack.ploy,
    )


def _aid(contest: Contest, seat: int, aid: Aid) -> AidChoice:
    intent = aids.plain_aid(contest, seat, aid, usable.may_pick(contest, seat, aid))
    payer = intent.check.payer if intent.check and contest.setup.effort != "off" else None
    return AidChoice(
        **_shared(contest, seat, aid),
        targets=seats.ids(contest, intent.targets),
        effort_from=effort.on_offer(contest, seat, payer, intent.tax) if payer else None,
        skill=intent.check.skill if intent.check else None,
        power=_power(contest, intent.check) if intent.check else None,
        heals=aid.points,
        revives=aid.revives,
        cures=aid.cures,
        grants=aid.grants,
    )


def _power(contest: Contest, intent: moves.Intent) -> PowerDraw | None:
    """None unless the roll draws on a power that has drawbacks."""
    name = intent.power
    if name is None or (power := powers.power_on(contest.sheets[intent.seat], name)) is None:
        return None
    draw = PowerDraw(
        name=name,
        uses=None if power.uses is None else powers.uses_left(power, contest.fighters[intent.seat], name),
        tax=power.tax or 0,
        taxes=powers.taxed_track(power) if power.tax else None,
        windup=power.windup or 0,
        backfire=power.backfire or 0,
    )
    return None if draw == PowerDraw(name=name) else draw


def _shared(contest: Contest, seat: int, move: Move) -> dict[str, Any]:
    return {
        "name": move.name,
        "dice": move.dice,
        "uses": usable.uses_left(contest, seat, move),
        "max_targets": usable.most_targets(move),
        "tax": move.tax or 0,
        "recharge": move.recharge,
    }
