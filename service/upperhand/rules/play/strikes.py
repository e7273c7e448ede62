"""What a roll will do if it wins: the attack that it is made with, and its strike."""

from collections.abc import Sequence

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.arithmetic import attribute_modifier
from upperhand.rules.luck import dice
from upperhand.rules.play import plans, seats, usable
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.rules.setup.admission import refuse_if_reputation_is_off
from upperhand.schemas.commands import Act, RollCommand, TableRoll
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.position import Contest, Strike, Throw
from upperhand.schemas.setup.setups import ResolvedSetup
from upperhand.schemas.setup.sheets import Attack


def rolls_left_in_auto_play(contest: Contest, seat: int, attack: Attack) -> int | None:
    """The usual lines roll a hindrance that has no `uses` once."""
    if attack.uses is None and attack.harms == NEXT_ROLL:
        return int(attack.name not in contest.fighters[seat].attacks_rolled)
    return usable.uses_left(contest, seat, attack)


def usual_attack(contest: Contest, seat: int, foe: int | None = None) -> Attack | None:
    """The attack of the first line that applies, against `foe` or anyone; else any ranged one."""
    if chosen := plans.choose_move(contest, seat, only_foe=foe, attacks_only=True):
        return chosen.line.move if isinstance(chosen.line.move, Attack) else None
    if contest.setup.stakes != "damage":
        return None
    ranged = (each for each in contest.sheets[seat].attacks if each.ranged)
    return next((each for each in ranged if not usable.obstacle(contest, seat, each)), None)


def strike_of(setup: ResolvedSetup, attack: Attack) -> Strike:
    """As far as it is the same for anyone, at any moment."""
    hinders = attack.harms == NEXT_ROLL
    strike = Strike(
        kind="hindrance" if hinders else "attack",
        name=attack.name,
        harms=attack.harms or setup.harms,
        against=attack.against if setup.stakes == "damage" else None,
        points=attack.points or 0,
        dice=None if attack.dice is None else str(attack.dice),
        manual=rules_of(setup).has_attributes and not hinders and attack.manual is not False,
        area=attack.targets != 1,
        inflicts=attack.inflicts,
        harmless=attack.inflicts is not None and attack.points is None,
        tax=attack.tax or 0,
    )
    if attack.ploy is not None:
        return replace(
            strike, kind="ploy", against=attack.against, points=attack.ploy, manual=False, harmless=False
        )
    if attack.reputation:
        temper = setup.world.roles["ME"]
        return replace(strike, kind="reputation", harms=temper, against=temper, manual=False)
    return strike


def strike_by(contest: Contest, seat: int, attack: Attack | None) -> Strike | None:
    """The strike of this contestant's attack if it is rolled now, or of none."""
    if attack is None:
        return bare_strike(contest, seat)
    strike, world = strike_of(contest.setup, attack), contest.setup.world
    if strike.area and strike.manual:
        strike = replace(
            strike, strength=attribute_modifier(contest.fighters[seat].traits[world.roles["BP"]])
        )
    if attack.tax or attack.recharge is not None:
        taxed, ready = usable.taxed_attribute(contest, seat, attack), usable.ready_after_use(contest, attack)
        strike = replace(strike, taxed=taxed, ready_in_round=ready)
    return strike


def bare_strike(contest: Contest, seat: int, improvise: int | None = None) -> Strike | None:
    """What someone does who uses no attack from their sheet."""
    setup = contest.setup
    if setup.stakes != "damage":
        return None
    points = contest.sheets[seat].tactics.improvise if improvise is None else improvise
    return rules_of(setup).bare_strike(setup.harms, points or 0)


def choose_strike(
    contest: Contest, seat: int, move: RollCommand, foe: int | None = None
) -> tuple[Attack | None, Strike | None]:
    """The attack that a command names, or else the usual one against `foe`, and its strike."""
    setup = contest.setup
    if move.plain:
        if setup.stakes == "damage" or move.attack or move.reputation or move.improvise is not None:
            raise Invalid(
                "this takes the place of a ploy, and goes with no other move; leave it out", field="plain"
            )
        return None, _with_damage_dice(contest, None, move)
    if move.improvise is not None:
        _check_improvise(setup, move)
        return None, _with_damage_dice(contest, bare_strike(contest, seat, move.improvise), move)
    attack: Attack | None
    if move.attack is not None:
        attack = _named_attack(contest, seat, move.attack)
    else:
        attack = None if move.reputation else usual_attack(contest, seat, foe)
        if move.overrule and not (attack or move.reputation) and setup.stakes == "damage":
            # No plan aims at a target who is against the rules.
            ready = (
                each for each in contest.sheets[seat].attacks if not usable.obstacle(contest, seat, each)
            )
            attack = usual_attack(contest, seat) or next(ready, None)
    if not move.reputation:
        return attack, _with_damage_dice(contest, strike_by(contest, seat, attack), move)
    refuse_if_reputation_is_off(setup, "reputation")
    if attack and attack.ploy is not None:
        raise Invalid(f"{attack.name} is a ploy; leave this out", field="reputation")
    if attack and (attack.against or attack.harms):
        raise Invalid(f"{attack.name} has its own against or harms; leave this out", field="reputation")
    famed = replace(attack or Attack(), reputation=True)
    if attack and attack.tax and (why := usable.obstacle(contest, seat, famed)):
        raise Invalid(f"{why}; leave this out", field="reputation")
    strike = strike_by(contest, seat, famed)
    return attack, _with_damage_dice(
        contest, strike if attack or not strike else replace(strike, name=None), move
    )


def damage_dice(strike: Strike) -> dice.Dice:
    return dice.parse(strike.dice or strike.points)


def shown_for(strike: Strike, target: str) -> Throw | None:
    """The table's damage roll against the contestant with this id, if it has given one."""
    if target in strike.shown:
        return strike.shown[target]
    return dice.with_faces(damage_dice(strike), strike.faces) if strike.faces else None


def with_table_rolls(
    contest: Contest, strike: Strike | None, move: RollCommand, targets: Sequence[int]
) -> Strike | None:
    """The strike with the damage rolls that a command gives in advance."""
    each = move.damage_rolls if isinstance(move, Act) else {}
    if strike is None or (move.damage_roll is None and not each):
        return strike
    thrown = damage_dice(strike)
    shown = throws_by_target(contest, thrown, move.damage_roll, each, targets, "damage_roll")
    for_all = next(iter(shown.values())).faces
    return replace(strike, shown=shown) if each or for_all is None else replace(strike, faces=for_all)


def throws_by_target(
    contest: Contest,
    thrown: dice.Dice,
    for_all: TableRoll | None,
    each: dict[str, TableRoll],
    targets: Sequence[int],
    field: str,
) -> dict[str, Throw]:
    """The table's rolls by id. `field` is that of the roll `for_all`, and its plural that of `each`."""
    shown = {}
    if for_all is not None:
        shown = dict.fromkeys(seats.ids(contest, targets), dice.table_throw(thrown, for_all, field))
    for who, roll in each.items():
        at = f"{field}s.{who}"
        seat = seats.seat_of(contest, who, at)
        if seat not in targets:
            raise Invalid(f"{seats.label(contest, seat)} is no target; remove this roll", field=at)
        shown[contest.sheets[seat].id] = dice.table_throw(thrown, roll, at)
    return shown


def _named_attack(contest: Contest, seat: int, name: str) -> Attack:
    sheet = contest.sheets[seat]
    by_name = {attack.name: attack for attack in sheet.attacks}
    if aid := names.find(name, (aid.name for aid in sheet.aids)):
        raise Invalid(f"{aid} is an aid; name it as aid, in an action", field="attack")
    attack = by_name[names.choose(name, by_name, f"an attack of {sheet.name}", "attack")]
    if why := usable.obstacle(contest, seat, attack):
        raise Invalid(f"{why}; choose one that awaiting lists, or none", field="attack")
    return attack


def _check_improvise(setup: ResolvedSetup, move: RollCommand) -> None:
    if setup.stakes != "damage":
        raise Invalid(f"nobody is hurt under {setup.stakes} stakes; leave this out", field="improvise")
    if move.attack is not None or move.reputation:
        raise Invalid("this takes the place of an attack or a reputation; give only one", field="improvise")
    if (move.improvise or 0) > (setup.max_improvise or 0):
        raise Invalid(
            f"the contest's max_improvise is {setup.max_improvise}; give at most that", field="improvise"
        )


def _with_damage_dice(contest: Contest, strike: Strike | None, move: RollCommand) -> Strike | None:
    given = [
        name
        for name in ("damage_dice", "damage_roll", "damage_rolls")
        if getattr(move, name, None) not in (None, {})
    ]
    if given and (strike is None or strike.kind in ("unpaid", "ploy") or strike.harmless):
        raise Invalid(
            "only an attack from the sheet rolls damage; name one, or leave this out", field=given[0]
        )
    if strike is None or not (given or move.ask_damage):
        return strike
    thrown = damage_dice(strike)
    if move.damage_dice is not None:
        own, thrown = (
            thrown,
            dice.substitute(move.damage_dice, strike.points, contest.setup.world.dice, "damage_dice"),
        )
        if contest.setup.damage_dice == "sheet" and not thrown.same_as(own):
            raise Invalid(
                f"the terms bind damage to the sheet's {own.text}; leave this out", field="damage_dice"
            )
    return replace(
        strike, dice=thrown.text if given else strike.dice, asks=move.ask_damage and bool(thrown.sizes)
    )
