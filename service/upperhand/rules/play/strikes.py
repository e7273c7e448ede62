"""Attacks: which may be used, and what one will do if its roll wins."""

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.luck import dice
from upperhand.rules.play import powers
from upperhand.rules.rulesets import rules_of
from upperhand.rules.rulesets.base import NEXT_ROLL
from upperhand.schemas.commands import RollCommand
from upperhand.schemas.errors import Invalid
from upperhand.schemas.position import Contest, Strike
from upperhand.schemas.setups import ResolvedSetup
from upperhand.schemas.sheets import Attack


def default_skill(contest: Contest, seat: int) -> str:
    return contest.fighters[seat].substitute or contest.setup.skill


def attack_skill(contest: Contest, seat: int, attack: Attack | None) -> str:
    own = attack.skill if attack and contest.setup.stakes == "damage" else None
    return own or default_skill(contest, seat)


def uses_left(contest: Contest, seat: int, attack: Attack) -> int | None:
    rolled = contest.fighters[seat].attacks_rolled.get(attack.name, 0)
    return None if attack.uses is None else attack.uses - rolled


def obstacle(contest: Contest, seat: int, attack: Attack) -> str | None:
    """Why this attack cannot be used now, if it cannot."""
    if contest.setup.stakes == "advantage" and attack.harms != NEXT_ROLL:
        return "under advantage stakes the only attack allowed is a hindrance"
    if uses_left(contest, seat, attack) == 0:
        return f"{attack.name} has no uses left"
    skill = attack_skill(contest, seat, attack)
    if attack.reputation and skill not in contest.sheets[seat].skills:
        return f"a reputation needs its skill on the sheet, and {skill} is not"
    return powers.obstacle(contest, seat, skill)


def rolls_left_in_auto_play(contest: Contest, seat: int, attack: Attack) -> int | None:
    """Automatic play rolls a hindrance that has no `uses` once."""
    if attack.uses is None and attack.harms == NEXT_ROLL:
        return int(attack.name not in contest.fighters[seat].attacks_rolled)
    return uses_left(contest, seat, attack)


def usual_attack(contest: Contest, seat: int) -> Attack | None:
    """The first usable attack in the sheet's order."""
    if contest.setup.stakes == "damage":
        for attack in contest.sheets[seat].attacks:
            if rolls_left_in_auto_play(contest, seat, attack) != 0 and not obstacle(contest, seat, attack):
                return attack
    return None


def strike_of(setup: ResolvedSetup, attack: Attack) -> Strike:
    points, thrown = attack.damage or 0, None if attack.dice is None else str(attack.dice)
    if attack.reputation:
        temper = setup.world.roles["ME"]
        return Strike(
            kind="reputation", name=attack.name, harms=temper, against=temper, points=points, dice=thrown
        )
    hinders = attack.harms == NEXT_ROLL
    return Strike(
        kind="hindrance" if hinders else "attack",
        name=attack.name,
        harms=attack.harms or setup.harms,
        against=attack.against if setup.stakes == "damage" else None,
        points=points,
        dice=thrown,
        manual=rules_of(setup).has_attributes and not hinders and attack.manual is not False,
    )


def bare_strike(contest: Contest, seat: int, improvise: int | None = None) -> Strike | None:
    """What someone does who uses no attack from their sheet."""
    setup = contest.setup
    if setup.stakes == "advantage":
        return None
    points = contest.sheets[seat].tactics.improvise if improvise is None else improvise
    return rules_of(setup).bare_strike(setup.harms, points or 0)


def choose_strike(contest: Contest, seat: int, move: RollCommand) -> tuple[Attack | None, Strike | None]:
    """The attack that a move names, or else the usual one, and its strike."""
    setup = contest.setup
    if move.improvise is not None:
        _check_improvise(setup, move)
        return None, _with_damage_dice(setup, bare_strike(contest, seat, move.improvise), move)
    attack: Attack | None
    if move.attack is not None:
        attack = _named_attack(contest, seat, move.attack)
    else:
        attack = None if move.reputation else usual_attack(contest, seat)
    if move.reputation:
        if attack and (attack.against or attack.harms):
            raise Invalid(f"{attack.name} has its own against or harms; leave this out", field="reputation")
        strike = strike_of(setup, replace(attack or Attack(), reputation=True))
        return attack, _with_damage_dice(setup, strike if attack else replace(strike, name=None), move)
    return attack, _with_damage_dice(
        setup, strike_of(setup, attack) if attack else bare_strike(contest, seat), move
    )


def _named_attack(contest: Contest, seat: int, name: str) -> Attack:
    sheet = contest.sheets[seat]
    by_name = {attack.name: attack for attack in sheet.attacks}
    attack = by_name[names.choose(name, by_name, f"an attack of {sheet.name}", "attack")]
    if why := obstacle(contest, seat, attack):
        raise Invalid(f"{why}; choose one that awaiting lists, or none", field="attack")
    return attack


def _check_improvise(setup: ResolvedSetup, move: RollCommand) -> None:
    if setup.stakes == "advantage":
        raise Invalid("nobody is hurt under advantage stakes; leave this out", field="improvise")
    if move.attack is not None or move.reputation:
        raise Invalid("this takes the place of an attack or a reputation; give only one", field="improvise")
    if (move.improvise or 0) > (setup.max_improvise or 0):
        raise Invalid(
            f"the contest's max_improvise is {setup.max_improvise}; give at most that", field="improvise"
        )


def _with_damage_dice(setup: ResolvedSetup, strike: Strike | None, move: RollCommand) -> Strike | None:
    if move.damage_dice is None and move.damage_roll is None:
        return strike
    if strike is None or strike.kind == "unpaid":
        raise Invalid(
            "only an attack from the sheet rolls damage; name one, or leave this out",
            field="damage_roll" if move.damage_dice is None else "damage_dice",
        )
    thrown = dice.parse(strike.dice or strike.points)
    if move.damage_dice is not None:
        thrown = dice.substitute(move.damage_dice, strike.points, setup.world.dice, "damage_dice")
    faces = None if move.damage_roll is None else dice.table_faces(thrown, move.damage_roll, "damage_roll")
    return replace(strike, dice=thrown.text, faces=faces)
