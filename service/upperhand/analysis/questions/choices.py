"""The legal choices of someone who is awaited, as commands that are ready to send."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from upperhand.analysis.counting.spacing import spaced
from upperhand.analysis.exact.substitutions import substitutes
from upperhand.rules.luck import dice
from upperhand.rules.play import moves
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.commands import Act, Pass, Push, React
from upperhand.schemas.odds import Choosing
from upperhand.schemas.position import Contest
from upperhand.schemas.state import Awaiting

Move = Act | React | Push | Pass
# A field of the command, and the values to try in it.
Variation = tuple[Choosing, list[Any]]

EFFORT_LEVELS = 30
DAMAGE_DICE = 12


def plain_moves(due: Awaiting) -> Iterator[Move]:
    """Every target with every attack, on the usual dice with no effort; or every size of push."""
    actor = due.contestant or ""
    if due.command == "push":
        # A tie and a win by 1 are tried even where the levels are spaced out.
        near = {points for points in (due.behind, (due.behind or 0) + 1) if points is not None}
        for points in sorted(near.union(_levels(due.max_effort or 0))):
            if points <= (due.max_effort or 0):
                yield Push(actor=actor, points=points)
    elif due.command == "react":
        yield from (React(actor=actor, **attack) for attack in _attacks(due))
    else:
        yield Pass(actor=actor)
        for attack in _attacks(due):
            yield from (Act(actor=actor, target=target, **attack) for target in due.targets or ())


def variations(contest: Contest, due: Awaiting, move: Move) -> Iterator[Variation]:
    """What else can be chosen about a roll."""
    if not isinstance(move, Act | React) or not rules_of(contest.setup).rolls_dice:
        return
    plan, _ = (
        moves.intend_action(contest, move) if isinstance(move, Act) else moves.intend_reaction(contest, move)
    )
    assert plan.die
    yield "die", [die for die in due.dice or () if not plan.die.same_as(dice.parse(die))]
    if due.effort_from and plan.payer:
        yield "effort", _levels(due.effort_from[plan.payer])[1:]
    strike = plan.strike
    if strike and strike.kind != "unpaid" and strike.points:
        usual = dice.parse(strike.dice or strike.points)
        simplest = islice(substitutes(strike.points, contest.setup.world.dice), DAMAGE_DICE)
        yield "damage_dice", [each.text for each in simplest if not each.same_as(usual)]


def _attacks(due: Awaiting) -> Iterator[dict[str, Any]]:
    """The fields that name each attack, the usual one first."""
    if due.attack is None and due.max_improvise is None:
        yield {}
    for attack in sorted(due.attacks or (), key=lambda each: each.name != due.attack):
        yield {"attack": attack.name}
    if due.max_improvise is not None:
        yield from ({"improvise": points} for points in reversed(_levels(due.max_improvise)))
    for skill in due.reputation or ():
        yield {"reputation": True, "skill": skill}


def _levels(most: int) -> list[int]:
    return spaced(0, most, EFFORT_LEVELS + 1)
