"""An action or a reaction, checked and spelled out, before any dice fall."""

from typing import NamedTuple

from upperhand.rules.evolve import open_exchange
from upperhand.rules.luck import dice
from upperhand.rules.play import powers, seats, strikes
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.rules.setup.admission import check_reputation, trait_names
from upperhand.rules.setup.attributes import choose_attribute, controlling_attribute, endurance_of
from upperhand.schemas.commands import Act, Push, React, RollCommand
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.position import Contest, Strike

_DICE_FIELDS = ("reputation", "die", "effort_from", "improvise", "damage_dice", "damage_roll")
_ATTACK_FIELDS = ("attack", "reputation", "improvise", "damage_dice", "damage_roll")


class Intent(NamedTuple):
    """`attribute`, `die` and `payer` belong to `dice`. `power` is set when `skill` is a usable power."""

    seat: int
    skill: str
    strike: Strike | None
    modifier: int
    attribute: str | None = None
    die: dice.Dice | None = None
    effort: int = 0
    payer: str | None = None
    power: str | None = None


def intend_action(contest: Contest, act: Act) -> tuple[Intent, int]:
    """The actor's intent, and the target's seat."""
    seat = whose_turn(contest, act.actor)
    target = _target(contest, seat, act.target)
    refuse_foreign(act, contest.setup.ruleset, "", dice=_DICE_FIELDS)
    attack, strike = strikes.choose_strike(contest, seat, act)
    return _intent(contest, seat, act, strikes.attack_skill(contest, seat, attack), strike), target


def intend_reaction(contest: Contest, react: React) -> tuple[Intent, bool]:
    """The target's intent, and whether it makes the exchange a clash."""
    seat = open_exchange(contest).target
    _must_be(contest, seat, react.actor, "react")
    refuse_foreign(react, contest.setup.ruleset, "", dice=_DICE_FIELDS)
    if may_clash(contest):
        attack, strike = strikes.choose_strike(contest, seat, react)
        if strike is None or strike.against is None:
            return _intent(contest, seat, react, strikes.attack_skill(contest, seat, attack), strike), True
    else:
        for name in _ATTACK_FIELDS:
            if (given := getattr(react, name)) is not None and given is not False:
                raise Invalid("this is no clash, so the target only defends; leave this out", field=name)
    incoming = open_exchange(contest).action.strike
    against = incoming.against if incoming else None
    return _intent(contest, seat, react, defense_skill(contest, seat, against), None), False


def push_payer(contest: Contest, push: Push) -> str:
    """The attribute that pays."""
    seat, usual_payer = pusher(contest)
    _must_be(contest, seat, push.actor, "push")
    return _payer(contest, seat, push.effort_from, usual_payer, push.points, "points")


def pusher(contest: Contest) -> tuple[int, str]:
    """Whoever is behind (the actor, on a tie), and the attribute that would pay for their effort."""
    exchange = open_exchange(contest)
    bid = exchange.reaction if exchange.margin > 0 else exchange.action
    assert bid is not None
    return bid.seat, bid.effort_from or ""


def may_clash(contest: Contest) -> bool:
    """Whether the open exchange is a clash, unless the target's own attack has an `against`."""
    exchange = open_exchange(contest)
    strike = exchange.action.strike
    is_open = strike is None or strike.against is None
    return contest.setup.order == "opposed" and is_open and exchange.target in contest.turns


def defense_skill(contest: Contest, seat: int, against: str | None) -> str:
    defense = contest.sheets[seat].defense if contest.setup.stakes == "damage" else None
    return against or defense or strikes.default_skill(contest, seat)


def free_to_act(contest: Contest) -> tuple[int, ...]:
    """Who may take the next turn."""
    return contest.turns if contest.setup.order in ("simultaneous", "opposed") else contest.turns[:1]


def whose_turn(contest: Contest, actor: str) -> int:
    seat = seats.standing_seat(contest, actor, "actor")
    if seat not in free_to_act(contest):
        raise WrongMoment(
            f"it is not the turn of {seats.label(contest, seat)}; "
            f"wait for {seats.label(contest, contest.turns[0])}",
            field="actor",
        )
    return seat


def plain_intent(contest: Contest, seat: int, skill: str, strike: Strike | None) -> Intent:
    """The roll of `skill` when the roller chooses nothing else."""
    setup, modifier = contest.setup, contest.fighters[seat].modifier
    die = rules_of(setup).die(contest.sheets[seat].tactics)
    if die is None:
        is_drawn = skill in contest.sheets[seat].powers and not powers.obstacle(contest, seat, skill)
        return Intent(seat, skill, strike, modifier, power=skill if is_drawn else None)
    if strike and strike.kind == "reputation":
        attribute, payer = setup.world.roles["MI"], setup.world.roles["ME"]
    else:
        attribute = controlling_attribute(setup.world, skill)
        payer = endurance_of(setup.world, attribute)
    return Intent(seat, skill, strike, modifier, attribute, die, payer=payer)


def _intent(
    contest: Contest, seat: int, move: RollCommand, usual_skill: str, strike: Strike | None
) -> Intent:
    setup, by_reputation = contest.setup, strike is not None and strike.kind == "reputation"
    # A player may name any skill for a reputation, so its refusal must not spell as a hidden sheet does.
    sheets = [contest.sheets[seat]] if by_reputation else contest.sheets
    skill = trait_names(setup, sheets)(move.skill, "skill") if move.skill else usual_skill
    if skill != usual_skill and (why := powers.obstacle(contest, seat, skill)):
        raise Invalid(f"{why}; name another skill, or none", field="skill")
    if by_reputation:
        check_reputation(contest.sheets[seat], skill, "skill")
    if move.effort and setup.effort != "before":
        mend = "push after both have rolled" if setup.effort == "after" else "leave it out"
        raise Invalid(f"effort is {setup.effort!r} in this contest; {mend}", field="effort")
    intent = plain_intent(contest, seat, skill, strike)
    rules_of(setup).check_modifier(move.modifier, "modifier")
    if intent.die is None:
        return intent._replace(modifier=intent.modifier + move.modifier)
    return intent._replace(
        modifier=intent.modifier + move.modifier,
        die=intent.die if move.die is None else _die(contest, move.die),
        effort=move.effort,
        payer=_payer(contest, seat, move.effort_from, intent.payer or "", move.effort, "effort"),
    )


def _die(contest: Contest, written: str | int) -> dice.Dice:
    die, bound = dice.die_for_roll(written, contest.setup.world.dice, "die"), contest.setup.die
    if bound and not die.same_as(dice.parse(bound)):
        raise Invalid(f"the contest binds everyone to {bound}; roll that", field="die")
    return die


def _payer(contest: Contest, seat: int, named: str | None, usual: str, points: int, field: str) -> str:
    payer = choose_attribute(contest.setup.world, named, "effort_from") if named else usual
    most = max(0, contest.fighters[seat].traits[payer] - 1)
    if points > most:
        raise Invalid(f"effort never takes {payer} below 1; spend at most {most}", field=field)
    return payer


def _target(contest: Contest, seat: int, named: str | None) -> int:
    if named is None:
        foes = seats.foes(contest, seat)
        if len(foes) > 1:
            known = ", ".join(seats.ids(contest, foes))
            raise Invalid(f"there are several to choose from; name one of {known}", field="target")
        return foes[0]
    target = seats.seat_of(contest, named, "target")
    if contest.side_of[target] == contest.side_of[seat] or contest.fighters[target].out:
        why = "is out" if contest.fighters[target].out else "is on the same side"
        raise Invalid(f"{seats.label(contest, target)} {why}; name a standing foe", field="target")
    return target


def _must_be(contest: Contest, seat: int, actor: str, verb: str) -> None:
    if seats.seat_of(contest, actor, "actor") != seat:
        raise WrongMoment(f"it is for {seats.label(contest, seat)} to {verb}; wait for them", field="actor")
