"""What is worth trying with a stat block, whose automatic play already weighs every move.

A move that a plan names is used only as the plan says. So each line here takes one move out of the weighing.
"""

from collections.abc import Iterator, Sequence

from upperhand.analysis.coaching.coached import Pupil
from upperhand.analysis.coaching.habits import NEVER, Use
from upperhand.schemas.setup.setups import When
from upperhand.schemas.setup.sheets import Aid, Attack

HEALING_AT = (0, 25, 50)
FOES_AT_LEAST = (2, 4)
NAMED_FOES = 3


def uses_for(pupil: Pupil, foes: Sequence[str]) -> Iterator[Use]:
    """`foes` are the names of those who matter most."""
    planned = {line.use for line in pupil.lines}
    for move in pupil.moves.values() if len(pupil.moves) > 1 else ():
        if move.name not in planned and move.name not in pupil.routine and move.takes != "none":
            yield from (Use(move.name, when, "top", None) for when in (*_moments(pupil, move, foes), NEVER))


def _moments(pupil: Pupil, move: Attack | Aid, foes: Sequence[str]) -> Iterator[When]:
    given = move.grants if isinstance(move, Aid) else move.inflicts
    lacks = given.name if given else None
    if isinstance(move, Aid) and move.heals:
        yield from (When(target_at_most=percent) for percent in HEALING_AT)
        return
    yield When(to_round=1, target_lacks=lacks)
    if isinstance(move, Aid):
        return
    yield When(target_lacks=lacks)
    if move.targets != 1:
        most = max(map(len, pupil.foes), default=0)
        yield from (When(foes_at_least=count) for count in FOES_AT_LEAST if count <= most)
    elif len(foes) > 1:
        yield from (When(target_is=foe, target_lacks=lacks) for foe in foes[:NAMED_FOES])
