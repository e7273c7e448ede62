"""An action or a reaction, checked and spelled out, before any dice fall."""

from typing import NamedTuple

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.evolve import open_exchange
from upperhand.rules.luck import dice
from upperhand.rules.play import effort, plans, powers, seats, strikes, targets, usable
from upperhand.rules.rulesets import refuse_foreign, rules_of
from upperhand.rules.setup.admission import check_reputation, trait_names
from upperhand.rules.setup.attributes import attribute_of, endurance_of
from upperhand.schemas.commands import Act, Push, React, RollCommand
from upperhand.schemas.errors import Invalid, WrongMoment
from upperhand.schemas.play.position import Contest, Strike
from upperhand.schemas.setup.sheets import Aid, Attack

DICE_FIELDS = ("reputation", "die", "effort_from", "improvise", "damage_dice", "damage_roll")
ATTACK_FIELDS = ("attack", "plain", "reputation", "improvise", "damage_dice", "damage_roll")


class Intent(NamedTuple):
    """A roll about to be made. `attribute`, `die` and `payer` belong to `dice`.

    `power` is set when `skill` is a usable power. `modifier` leaves out conditions. An action has its
    `targets`.
    """

    seat: int
    skill: str
    strike: Strike | None
    modifier: int
    attribute: str | None = None
    die: dice.Dice | None = None
    effort: int = 0
    payer: str | None = None
    power: str | None = None
    targets: tuple[int, ...] = ()
    flavor: str | None = None

    @property
    def tax(self) -> dict[str, int]:
        return {self.strike.taxed: self.strike.tax} if self.strike and self.strike.taxed else {}


def intend_action(contest: Contest, act: Act) -> tuple[Intent, int]:
    """The actor's intent to attack, and the first target's seat."""
    if contest.counters:
        seat, act = _as_counter_blow(contest, act)
    else:
        seat = whose_turn(contest, act.actor)
    named = targets.named_foes(contest, seat, act)
    refuse_foreign(act, contest.setup.ruleset, "", dice=(*DICE_FIELDS, "damage_rolls"))
    refuse_given(act, ("heal_roll", "heal_rolls"), "only an aid heals; name one, or leave this out")
    attack, strike = strikes.choose_strike(contest, seat, act, named[0] if named else None)
    picked = targets.check(contest, seat, attack, named, act)
    strike = strikes.with_table_rolls(contest, strike, act, picked)
    intent = _intent(contest, seat, act, usable.attack_skill(contest, seat, attack), strike)
    return intent._replace(targets=picked), picked[0]


def _as_counter_blow(contest: Contest, act: Act) -> tuple[int, Act]:
    """Its maker's seat, and the command with the attack and the target that the ability has chosen."""
    counter = contest.counters[0]
    seat, target = contest.seats[counter.by], contest.seats[counter.to]
    must_be(contest, seat, act.actor, "strike back")
    why = f"this counter-blow is {counter.attack} on {seats.label(contest, target)}; leave this out"
    refuse_given(act, ("plain", "reputation", "improvise"), why)
    if act.attack and not names.find(act.attack, [counter.attack]):
        raise Invalid(why, field="attack")
    if targets.named(contest, act) not in ([], [target]):
        raise Invalid(why, field="targets" if act.targets else "target")
    return seat, replace(act, attack=counter.attack, target=counter.to, targets=())


def intend_reaction(contest: Contest, react: React) -> tuple[Intent, bool]:
    """The target's intent, and whether it makes the exchange a clash."""
    exchange = open_exchange(contest)
    seat, actor = exchange.target, exchange.action.seat
    must_be(contest, seat, react.actor, "react")
    refuse_foreign(react, contest.setup.ruleset, "", dice=DICE_FIELDS)
    if not may_clash(contest):
        refuse_given(react, ATTACK_FIELDS, "this is no clash, so the target only defends; leave this out")
    elif _gives(react, ATTACK_FIELDS) or would_strike_back(contest, seat, actor):
        attack, strike = strikes.choose_strike(contest, seat, react, actor)
        targets.refuse_out_of_reach(contest, seat, attack, [actor], "attack")
        if can_clash(strike):
            strike = strikes.with_table_rolls(contest, strike, react, [actor])
            return _intent(contest, seat, react, usable.attack_skill(contest, seat, attack), strike), True
    incoming = exchange.action.strike
    skill = defense_skill(contest, seat, incoming.against if incoming else None)
    return _intent(contest, seat, react, skill, None, bound=contest.setup.reaction_die), False


def push_payer(contest: Contest, push: Push) -> str:
    """The attribute that pays."""
    seat, usual_payer = pusher(contest)
    must_be(contest, seat, push.actor, "push")
    return effort.checked_payer(
        contest, seat, push.effort_from, usual_payer, push.points, pushers_tax(contest), "points"
    )


def pusher(contest: Contest) -> tuple[int, str]:
    """Whoever is behind (the actor, on a tie), and the attribute that would pay for their effort."""
    exchange = open_exchange(contest)
    bid = exchange.reaction if exchange.margin > 0 else exchange.action
    assert bid is not None
    return bid.seat, bid.effort_from or ""


def pushers_tax(contest: Contest) -> dict[str, int]:
    exchange = open_exchange(contest)
    roll = exchange.reaction if exchange.margin > 0 else exchange.action
    return {roll.strike.taxed: roll.strike.tax} if roll and roll.strike and roll.strike.taxed else {}


def can_clash(strike: Strike | None) -> bool:
    return strike is None or (strike.against is None and not strike.area)


def may_clash(contest: Contest) -> bool:
    """Whether the target of the open exchange can strike back, given a suitable attack of their own."""
    exchange = open_exchange(contest)
    seat, actor = exchange.target, exchange.action.seat
    if not (
        contest.setup.order == "opposed"
        and not exchange.counter
        and contest.side_of[seat] != contest.side_of[actor]
        and can_clash(exchange.action.strike)
        and seats.can_act(contest, seat)
    ):
        return False
    return (
        not {seat, actor} & seats.covered(contest) or strikes.usual_attack(contest, seat, actor) is not None
    )


def defense_skill(contest: Contest, seat: int, against: str | None) -> str:
    named = against or (contest.sheets[seat].defense if contest.setup.stakes == "damage" else None)
    return usable.rolled_as(contest, seat, named) if named else usable.default_skill(contest, seat)


def free_to_act(contest: Contest) -> tuple[int, ...]:
    """Whose turn may come next, whether or not they can act in it."""
    if contest.acting is not None:
        return (contest.acting,)
    return contest.turns if contest.setup.order in ("simultaneous", "opposed") else contest.turns[:1]


def players_to_act(contest: Contest) -> list[int]:
    return [
        seat
        for seat in free_to_act(contest)
        if seats.is_manual(contest, seat) and seats.can_act(contest, seat)
    ]


def whose_turn(contest: Contest, actor: str | None) -> int:
    seat = seats.standing_seat(contest, actor, "actor")
    if contest.counters:
        by = seats.label(contest, contest.seats[contest.counters[0].by])
        raise WrongMoment(f"the counter-blow of {by} comes first; wait for it", field="actor")
    if seat not in free_to_act(contest):
        raise WrongMoment(
            f"it is not the turn of {seats.label(contest, seat)}; "
            f"wait for {seats.label(contest, free_to_act(contest)[0])}",
            field="actor",
        )
    if not seats.can_act(contest, seat):
        raise WrongMoment(f"{seats.label(contest, seat)} is stunned, and cannot act; play on", field="actor")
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
        attribute = attribute_of(setup.world, contest.sheets[seat], skill)
        payer = endurance_of(setup.world, attribute)
    intent = Intent(seat, skill, strike, modifier, attribute, die, payer=payer)
    if contest.sheets[seat].tactics.effort_from:
        return intent._replace(payer=effort.richest_payer(contest, seat, intent.tax))
    return intent


def due_skill(contest: Contest, seat: int, usual: str) -> str:
    """A petition for the next roll replaces whatever skill that would have."""
    granted = contest.fighters[seat].next_skill
    return usable.rolled_as(contest, seat, granted) if granted else usual


def attack_intent(contest: Contest, seat: int, attack: Attack | None) -> Intent:
    """The roll of an attack, or of none, when its maker chooses nothing else."""
    skill = due_skill(contest, seat, usable.attack_skill(contest, seat, attack))
    return plain_intent(contest, seat, skill, strikes.strike_by(contest, seat, attack))


def usual_reaction(contest: Contest) -> tuple[Intent, bool]:
    """The target's roll when they choose nothing, and whether it makes the exchange a clash."""
    exchange = open_exchange(contest)
    seat, actor, incoming = exchange.target, exchange.action.seat, exchange.action.strike
    if may_clash(contest) and would_strike_back(contest, seat, actor):
        intent = attack_intent(contest, seat, strikes.usual_attack(contest, seat, actor))
        if can_clash(intent.strike):
            return intent, True
    skill = due_skill(contest, seat, defense_skill(contest, seat, incoming.against if incoming else None))
    intent, bound = plain_intent(contest, seat, skill, None), contest.setup.reaction_die
    return intent._replace(die=dice.parse(bound)) if bound else intent, False


def refuse_given(command: RollCommand, fields: tuple[str, ...], why: str) -> None:
    if given := _gives(command, fields):
        raise Invalid(why, field=given)


def chosen_die(
    contest: Contest, written: str | int | None, usual: dice.Dice, bound: str | int | None = None
) -> dice.Dice:
    """`bound` is a die that binds this roll, above the contest's."""
    binding = bound or contest.setup.die
    if written is None:
        return dice.parse(bound) if bound else usual
    die = dice.die_for_roll(written, contest.setup.world.dice, "die")
    if binding and not die.same_as(dice.parse(binding)):
        whom = "every defence" if bound else "everyone"
        raise Invalid(f"the contest binds {whom} to {binding}; roll that", field="die")
    return die


def _gives(command: RollCommand, fields: tuple[str, ...]) -> str | None:
    given = ((name, getattr(command, name)) for name in fields)
    return next(
        (name for name, value in given if value is not False and value is not None and value != {}), None
    )


def would_strike_back(contest: Contest, seat: int, actor: int) -> bool:
    chosen = plans.choose_move(contest, seat, only_foe=actor)
    return chosen is not None and not (chosen.line.flees or isinstance(chosen.line.move, Aid))


def _intent(
    contest: Contest,
    seat: int,
    move: RollCommand,
    usual_skill: str,
    strike: Strike | None,
    bound: str | int | None = None,
) -> Intent:
    setup, by_reputation = contest.setup, strike is not None and strike.kind == "reputation"
    due = skill = due_skill(contest, seat, usual_skill)
    if move.skill:
        # A player may name any skill for a reputation, so its refusal must not spell as a hidden sheet does.
        sheets = [contest.sheets[seat]] if by_reputation else contest.sheets
        skill = usable.rolled_as(contest, seat, trait_names(setup, sheets)(move.skill, "skill"))
    if skill != due and (why := powers.obstacle(contest, seat, skill)):
        raise Invalid(f"{why}; name another skill, or none", field="skill")
    if by_reputation:
        check_reputation(contest.sheets[seat], skill if move.skill else usual_skill, "skill")
    if move.effort and setup.effort != "before":
        mend = "push after both have rolled" if setup.effort == "after" else "leave it out"
        raise Invalid(f"effort is {setup.effort!r} in this contest; {mend}", field="effort")
    rules_of(setup).check_modifier(move.modifier, "modifier")
    intent = plain_intent(contest, seat, skill, strike)
    intent = intent._replace(modifier=intent.modifier + move.modifier, flavor=move.flavor)
    if intent.die is None:
        return intent
    return intent._replace(
        die=chosen_die(contest, move.die, intent.die, bound),
        effort=move.effort,
        payer=effort.checked_payer(
            contest, seat, move.effort_from, intent.payer or "", move.effort, intent.tax, "effort"
        ),
    )


def must_be(contest: Contest, seat: int, actor: str | None, verb: str) -> None:
    if seats.seat_of(contest, actor, "actor") != seat:
        raise WrongMoment(f"it is for {seats.label(contest, seat)} to {verb}; wait for them", field="actor")
