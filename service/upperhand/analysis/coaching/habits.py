"""What the coach teaches. Each habit is one change to the written tactics, and holds without any other."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from upperhand.analysis.coaching.coached import Pupil
from upperhand.rules.notices.moves import tidied
from upperhand.schemas.setup.setups import Aim, PlanLine, Rank, Tactics, When

# Where a line goes: where it was, before every move, before the attacks, or just before the fallback.
Place = Literal["same", "top", "first", "last"]

# Whoever acts has something left. A plan has no other way to name a move and never use it.
NEVER = When(self_at_most=0)


class Setting(Struct, frozen=True):
    """Sets fields of the tactics, or the `rank`. It is named after the first."""

    fields: tuple[tuple[str, Any], ...]

    @property
    def slot(self) -> Hashable:
        return self.fields[0][0]


class Use(Struct, frozen=True):
    """A line in place of the one that it `replaces` among the pupil's `lines`, or else a further one."""

    move: str
    when: When
    place: Place
    replaces: int | None
    aim: Aim | None = None

    @property
    def slot(self) -> Hashable:
        return self.move, self.replaces


class Focus(Struct, frozen=True):
    """Whenever this attack is used, it picks this foe if it can. A lower `rank` comes first."""

    move: str
    foe: str
    rank: int

    @property
    def slot(self) -> Hashable:
        return self.move, "focus", self.rank


Habit = Setting | Use | Focus
# Each pupil's habits, in the order learned. No two of them share a slot.
Lessons = Mapping[Pupil, tuple[Habit, ...]]
# Some habits, each with its pupil, to learn or to forget together.
Bundle = tuple[tuple[Pupil, Habit], ...]


def learning(lessons: Lessons, bundle: Bundle) -> Lessons:
    learned = dict(lessons)
    for pupil, habit in bundle:
        own = learned.get(pupil, ())
        changed = tuple(habit if each.slot == habit.slot else each for each in own)
        learned[pupil] = changed if habit in changed else (*own, habit)
    return learned


def forgetting(lessons: Lessons, bundle: Iterable[tuple[Pupil, Habit]]) -> Lessons:
    gone = set(bundle)
    kept = {pupil: tuple(each for each in own if (pupil, each) not in gone) for pupil, own in lessons.items()}
    return {pupil: own for pupil, own in kept.items() if own}


def tactics_of(pupil: Pupil, habits: Sequence[Habit]) -> Tactics:
    """As they would be written: with no line that the usual ones give."""
    fields = {name: value for each in habits if isinstance(each, Setting) for name, value in each.fields}
    fields.pop("rank", None)
    lines = lines_of(pupil, habits)
    if lines != pupil.lines:
        size = next(size for size in range(len(lines) + 1) if pupil.spelled_out(lines[:size]) == lines)
        fields["plan"] = tuple(map(tidied, lines[:size]))
    return replace(pupil.member.written.tactics, **fields)


def ranks_of(lessons: Lessons) -> dict[Pupil, Rank]:
    settings = ((pupil, each) for pupil, own in lessons.items() for each in own if isinstance(each, Setting))
    return {pupil: each.fields[0][1] for pupil, each in settings if each.slot == "rank"}


def lines_of(pupil: Pupil, habits: Sequence[Habit]) -> list[PlanLine]:
    """The whole plan, usual lines included."""
    numbered: list[tuple[int | None, PlanLine]] = list(enumerate(pupil.lines))
    for use in (each for each in habits if isinstance(each, Use)):
        was = next((at for at, (number, _) in enumerate(numbered) if number == use.replaces), None)
        if was is not None and use.replaces is not None:
            del numbered[was]
        at = was if use.place == "same" else _index_of(pupil, [line for _, line in numbered], use.place)
        numbered.insert(at or 0, (use.replaces, PlanLine(use=use.move, when=use.when, target=use.aim)))
    focuses = sorted((each for each in habits if isinstance(each, Focus)), key=lambda each: each.rank)
    unnamed = dict.fromkeys(
        each.move for each in focuses if all(line.use != each.move for _, line in numbered)
    )
    numbered += ((None, PlanLine(use=move)) for move in unnamed)
    lines: list[PlanLine] = []
    for _, line in numbered:
        if focuses and line.when.target_is is None and line.when != NEVER:
            foes = (each.foe for each in focuses if each.move == line.use)
            lines += (replace(line, when=replace(line.when, target_is=foe)) for foe in foes)
        lines.append(line)
    return lines


def _index_of(pupil: Pupil, lines: Sequence[PlanLine], place: Place) -> int:
    """Nothing is put ahead of a line that flees."""

    def comes_after(line: PlanLine) -> bool:
        return (
            not line.flee
            if place == "top"
            else pupil.is_attack(line)
            if place == "first"
            else pupil.is_fallback(line)
        )

    return next((at for at in range(pupil.morale_lines, len(lines)) if comes_after(lines[at])), len(lines))
