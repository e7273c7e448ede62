"""Where the faces and answers of live play come from: the open beat, the table, or the server's dice."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress

from upperhand.rules.d20.live.logbook import Logbook, dice_text, edge_named
from upperhand.rules.d20.records import Fight, Fighter, Part, Rule
from upperhand.rules.d20.steps.luck import NO, YES
from upperhand.rules.luck import dice
from upperhand.rules.luck.overruling import Decreed, decreed, unbounded
from upperhand.rules.names import number_or_name
from upperhand.rules.play.step import OpenStep
from upperhand.schemas.commands import React, RollDamage, TableRoll, Total
from upperhand.schemas.errors import Invalid
from upperhand.schemas.play.beats import ChosenMove, Question


class Unanswered(Exception):
    """The beat cannot go on until a person answers."""

    def __init__(self, question: Question) -> None:
        self.question = question


class Table:
    """One for each step. `answer` is for the question that the open beat stopped at."""

    def __init__(self, step: OpenStep, fight: Fight, answer: React | RollDamage | None = None) -> None:
        self._step, self._fight, self._answer = step, fight, answer and unbounded(answer)
        self._taken = 0
        self.begin()

    def begin(self) -> None:
        self.log = Logbook(self._step.contest, self._fight)
        self._shown: deque[int] = deque()
        self.take(ChosenMove())

    def take(self, choice: ChosenMove) -> None:
        """The rolls that came with the beat's move. Each serves once."""
        self._roll, self._damage, self._asks = choice.roll, choice.damage_roll, choice.ask_damage
        self._is_natural_20, self._knows_edge = False, choice.edge is not None
        if choice.overruled:
            self._roll, self._damage = (
                each if each is None else decreed(each) for each in (self._roll, self._damage)
            )

    def face(self, place: int, size: int) -> int:
        if self._fight.script:
            return self.log.took(self._fight.script.pop())
        return self._fresh(
            self._shown.popleft() if self._shown else self._step.chance.face(place, size, self._taken)
        )

    def _fresh(self, value: int) -> int:
        self._taken += 1
        return self.log.took(value)

    def is_asked(self, seat: int) -> bool:
        return not self._step.plays_for(seat) and self._step.contest.fighters[seat].reacts == "manual"

    def agrees(self, owner: Fighter, rule: Rule | None, is_wanted: bool) -> bool:
        if self._fight.script:
            return self.log.took(self._fight.script.pop()) == YES
        answer, self._answer = self._answer, None
        if rule is None:
            is_wanted = self._step.plays_for(owner.seat)
        elif isinstance(answer, React):
            is_wanted = is_wanted if answer.use is None else answer.use
        elif self.is_asked(owner.seat):
            raise Unanswered(Question(actor=self.log.id_of(owner), ability=rule.name))
        return self._fresh(YES if is_wanted else NO) == YES

    def expect_attack(self, edge: int) -> None:
        roll, self._roll = self._roll, None
        self.log.begins_d20()
        if roll is not None:
            faces = d20_faces(roll, edge)
            # Whoever rolled one die may not have known of the edge, so the server rolls the other.
            is_one = bool(edge) and not self._knows_edge and not isinstance(roll, Total | Decreed)
            if is_one and len(roll if isinstance(roll, tuple) else (roll,)) == 1:
                faces = faces[:1]
            self._is_natural_20 = (min if edge < 0 else max)(faces) == 20 and len(faces) > (edge < 0)
            self._show(faces)

    def expect_save(self, saver: Fighter, save: str, edge: int) -> None:
        self.log.begins_d20()
        if self._fight.script:
            return
        answer, self._answer = self._answer, None
        if answer is None and self.is_asked(saver.seat):
            raise Unanswered(Question(actor=self.log.id_of(saver), save=save, edge=edge_named(edge)))
        if answer and answer.roll is not None:
            self._show(d20_faces(answer.roll, edge))

    def expect_damage(self, actor: Fighter, target: Fighter, parts: Sequence[Part], times: int) -> None:
        """A roll that came with the move is asked for again if the hit turns out to roll other dice."""
        move, sizes = self._fight.move, _sizes(parts, times)
        if not sizes and isinstance(self._damage, Decreed):
            raise Invalid("this damage has no dice to overrule; hurt with adjust", field="damage_roll")
        if self._fight.is_follow_up or move is None or not sizes:
            return
        given, self._damage = self._damage, None
        if self._fight.script:
            return
        answer, self._answer = self._answer, None
        if answer:
            if answer.roll is not None:
                self._show_dice(answer.roll, parts, times, "roll")
            return
        is_foreseen = set(parts) <= {*move.parts, move.upcast} and (times == 1 or self._is_natural_20)
        if given is not None and ((is_foreseen and times == 1) or _fits(given, sizes, is_foreseen)):
            self._show_dice(given, parts, times, "damage_roll")
        elif (given is not None or self._asks) and not self._step.plays_for(actor.seat):
            asked = dice_text(parts, times)
            raise Unanswered(Question(actor=self.log.id_of(actor), dice=asked, target=self.log.id_of(target)))

    def expect_healing(self, parts: Sequence[Part]) -> None:
        given, self._damage = self._damage, None
        if given is not None:
            self._show_dice(given, parts, 1, "heal_roll")

    def _show(self, faces: Sequence[int], *, is_total: bool = False) -> None:
        if not self._fight.script:
            self.log.shows(is_total=is_total)
            self._shown.extend(faces)

    def _show_dice(self, roll: TableRoll, parts: Sequence[Part], times: int, field: str) -> None:
        sizes, flat = _sizes(parts, times), sum(part.flat for part in parts)
        if isinstance(roll, Decreed):
            with suppress(Invalid):
                self._show_dice(roll.written, parts, times, field)
                return
        if not isinstance(roll, Total):
            self._show(dice.table_faces(dice.Dice(sizes, 0), roll, field))
            return
        text, kinds = dice_text(parts, times), {part.kind for part in parts if part.kind}
        if len(kinds) > 1 or any(part.sign < 0 for part in parts):
            raise Invalid(
                f"a total does not say how much of {text} is of each kind; list the faces", field=field
            )
        if not (len(sizes) <= roll.total - flat <= sum(sizes) or (sizes and isinstance(roll, Decreed))):
            bounds = f"{len(sizes) + flat} to {sum(sizes) + flat}"
            raise Invalid(f"{text} cannot come to {roll.total}; give {bounds}", field=field)
        faces, over = [], roll.total - flat - len(sizes)
        for size in sizes:
            faces.append(1 + min(over, size - 1))
            over -= faces[-1] - 1
        if over:
            faces[-1] += over
        self._show(faces, is_total=True)


def _sizes(parts: Sequence[Part], times: int) -> tuple[int, ...]:
    return tuple(part.size for part in parts for _ in range(part.count * times))


def _fits(roll: TableRoll, sizes: tuple[int, ...], is_foreseen: bool) -> bool:
    if isinstance(roll, Total):
        return is_foreseen
    return len(roll if isinstance(roll, tuple) else (roll,)) == len(sizes)


def d20_faces(roll: TableRoll, edge: int, field: str = "roll") -> tuple[int, ...]:
    """With advantage or disadvantage the table gives both dice, or the one that counts."""
    if isinstance(roll, Decreed):
        return (max(1, roll.total),) * (1 + bool(edge))
    shown = (
        roll.total if isinstance(roll, Total) else roll if isinstance(roll, tuple) else number_or_name(roll)
    )
    is_both = bool(edge) and isinstance(shown, tuple) and len(shown) > 1
    faces = dice.table_faces(dice.Dice((20,) * (1 + is_both), 0), shown, field)
    return faces * 2 if edge and not is_both else faces
