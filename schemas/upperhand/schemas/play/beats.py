"""How `d20` play goes on from any event. A beat is one move, or the edge of a turn or a round.

A beat that is cut short is played again from its start, on the faces and answers that it has had.
"""

from typing import Literal

from upperhand.schemas.base import Record
from upperhand.schemas.commands import Edge, TableRoll

Stage = Literal["initiative", "next", "acting", "legendary", "over"]


class Turn(Record, kw_only=True):
    """What the next beat is, at `place` in the order, and what is left of the turn there.

    `routines` has, for each way to make the Multiattack, a bit for each of its attacks that is gone.
    """

    stage: Stage = "initiative"
    place: int = -1
    beat: int = 0
    actions: int = 0
    has_bonus: bool = False
    has_attacked: bool = False
    spells: int = 0
    freed: int = 0
    routines: tuple[int, ...] = ()
    offered: int = 0


class ChosenMove(Record, kw_only=True):
    """The move of a beat, with the `level` of its slot and whatever the table has rolled for it."""

    move: str | None = None
    targets: tuple[str, ...] = ()
    level: int = 0
    modifier: int = 0
    edge: Edge | None = None
    roll: TableRoll | None = None
    damage_roll: TableRoll | None = None
    ask_damage: bool = False
    passes: bool = False
    overruled: bool = False


class Question(Record, kw_only=True):
    """What a beat waits for: a `save`, whether to use an `ability`, or the `dice` of a blow on a `target`."""

    actor: str
    save: str | None = None
    edge: Edge | None = None
    ability: str | None = None
    dice: str | None = None
    target: str | None = None


class Inputs(Record, kw_only=True):
    """The faces of a beat in the order rolled, and its answers, with 1 for no and 2 for yes.

    The table's own rolls begin at the places in `shown`. For those in `totals` it gave a total alone.
    """

    inputs: tuple[int, ...] = ()
    shown: tuple[int, ...] = ()
    totals: tuple[int, ...] = ()
