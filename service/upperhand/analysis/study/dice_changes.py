"""Says so when turning a move's damage or healing gives it other dice, and not only another added number."""

import re
from functools import reduce
from typing import Any

from upperhand.analysis.study.knobs import turn
from upperhand.analysis.study.numbers import Knob
from upperhand.analysis.study.subjects import Subject
from upperhand.schemas.setup.sheets import Aid, Attack

_DICE = re.compile(r"\d*d\d+")


def change_of_dice(subject: Subject, knob: Knob, value: int) -> str:
    """A sentence with a space before it, or nothing."""
    if knob.path[-1] not in ("damage", "heals") or knob.value is None:
        return ""
    was, now = (_rolled(subject, knob, each) for each in (knob.value, value))
    if _DICE.findall(was) == _DICE.findall(now):
        return ""
    return f" At {value}, {knob.label} is {now if _DICE.search(now) else f'a flat {now}'} in place of {was}."


def _rolled(subject: Subject, knob: Knob, value: int) -> str:
    def inside(node: Any, step: str | int) -> Any:
        return node[step] if isinstance(step, int) else getattr(node, step)

    move = reduce(inside, knob.path[:-1], turn(subject, knob.path, value))
    return str(move.dice or inside(move, knob.path[-1])) if isinstance(move, Attack | Aid) else ""
