"""Those who are coached, and what they know of the fights ahead."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from upperhand.analysis.study.subjects import Resolved, Subject
from upperhand.rules.adventure.resolve import written_setup
from upperhand.rules.adventure.warnings import path_in_adventure
from upperhand.rules.d20.sheets import notation
from upperhand.rules.d20.sheets.resolve import choices_of
from upperhand.rules.notices.cast import Member, cast_of
from upperhand.rules.notices.d20 import is_converted
from upperhand.rules.notices.moves import usual_tests
from upperhand.rules.play.ranking import ranked
from upperhand.rules.rulesets import rules_of
from upperhand.schemas.setup.adventures import Adventure, ResolvedAdventure
from upperhand.schemas.setup.reviews import Path
from upperhand.schemas.setup.setups import (
    PlanLine,
    Rank,
    ResolvedContestant,
    ResolvedSetup,
    Setup,
    Tactics,
    When,
)
from upperhand.schemas.setup.sheets import Aid, Attack


@dataclass(frozen=True, eq=False)
class Pupil:
    """A contestant as written: copies share their tactics. `parts` has them in each scene that they play."""

    label: str
    path: Path
    parts: Mapping[int, Member]

    @cached_property
    def fights(self) -> list[Member]:
        return [each for each in self.parts.values() if each.setup.stakes == "damage"]

    @cached_property
    def member(self) -> Member:
        return (self.fights or list(self.parts.values()))[0]

    @cached_property
    def moves(self) -> dict[str, Attack | Aid]:
        """In the order of the usual lines."""
        moves = [move for _, move in self.member.moves()]
        return {move.name: move for move in sorted(moves, key=lambda move: isinstance(move, Attack))}

    @cached_property
    def weighs_moves(self) -> bool:
        """A stat block has no usual lines. Where its plan is silent, it picks the move that serves best."""
        return rules_of(self.member.setup).has_stat_blocks

    @cached_property
    def usual_lines(self) -> list[PlanLine]:
        moves = self.moves.values() if self.fights and not self.weighs_moves else ()
        sheet = self.member.sheet
        if not (moves and sheet.tactics.attacks == "best"):
            return [PlanLine(use=move.name, when=usual_tests(self.member, move)) for move in moves]
        aids = [move for move in moves if not isinstance(move, Attack)]
        attacks = [move for move in moves if isinstance(move, Attack)]
        best = ranked(self.fights[0].setup, sheet, attacks, dict(enumerate(self.foes[0])), self.has_ranks)
        return [
            *(PlanLine(use=aid.name, when=usual_tests(self.member, aid)) for aid in aids),
            *(PlanLine(use=move.name, when=when or usual_tests(self.member, move)) for move, when, _ in best),
        ]

    @cached_property
    def lines(self) -> list[PlanLine]:
        return self.spelled_out(self.member.sheet.tactics.plan)

    def spelled_out(self, plan: Sequence[PlanLine]) -> list[PlanLine]:
        named = {line.use for line in plan}
        return [*plan, *(line for line in self.usual_lines if line.use not in named)]

    @cached_property
    def foes(self) -> list[list[ResolvedContestant]]:
        """By fight."""
        return [
            [each for at, side in enumerate(part.setup.sides) if at != part.side for each in side.contestants]
            for part in self.fights
        ]

    @cached_property
    def allies(self) -> tuple[ResolvedContestant, ...]:
        return self.member.setup.sides[self.member.side].contestants

    @cached_property
    def steady(self) -> set[str]:
        """The attacks that are always usable."""
        attacks = (move for move in self.moves.values() if isinstance(move, Attack) and not self.weighs_moves)
        return {attack.name for attack in attacks if self.member.is_always_usable(attack)}

    @cached_property
    def has_ranks(self) -> bool:
        sides = (side for part in self.fights for side in part.setup.sides)
        return any(each.rank == "back" for side in sides for each in side.contestants)

    @cached_property
    def morale_lines(self) -> int:
        """How many lines lead up to the last that flees. A change among them would change when they flee."""
        return max((at for at, line in enumerate(self.reached(self.lines), 1) if line.flee), default=0)

    @cached_property
    def routine(self) -> set[str]:
        """A d20 multiattack fixes which attacks are made, though our rules would let any be repeated."""
        sheet = self.member.sheet
        if self.weighs_moves:
            return set(self.staples) if sheet.multiattack else set()
        attacks = sheet.attacks if sheet.actions > 1 and is_converted(sheet) else ()
        return {attack.name for attack in attacks if attack.uses is None and not attack.recharge}

    @cached_property
    def staples(self) -> list[str]:
        """The attacks that a stat block falls back on: those of its first routine, or its best plain one."""
        sheet = self.member.sheet
        plain = {
            each.name: notation.mean_of(each.damage)
            for each in sheet.attacks
            if each.damage
            and each.takes in ("action", "none")
            and not each.slot
            and self.member.is_always_usable(each)
        }
        steps = sheet.multiattack[0] if isinstance(sheet.multiattack, tuple) and sheet.multiattack else ()
        stepped = ([name for name in choices_of(step, list(self.moves)) if name in plain] for step in steps)
        choices = [each for each in stepped if each] or [list(plain)] * bool(plain)
        return list(dict.fromkeys(max(each, key=plain.__getitem__) for each in choices))

    def is_attack(self, line: PlanLine) -> bool:
        return isinstance(self.moves.get(line.use or ""), Attack)

    def is_fallback(self, line: PlanLine) -> bool:
        """Whether it applies whenever there is a foe within its reach."""
        return line.use in self.steady and line.when == When()

    def reached(self, lines: Sequence[PlanLine]) -> Sequence[PlanLine]:
        """The lines as far as the first that always applies."""
        for index, line in enumerate(lines):
            move = self.moves.get(line.use or "")
            if self.is_fallback(line) and isinstance(move, Attack) and (move.ranged or not self.has_ranks):
                return lines[: index + 1]
        return lines


def pupils_of(subject: Subject, resolved: Resolved, sides: Collection[int]) -> list[Pupil]:
    parts: dict[Path, dict[int, Member]] = {}
    for at, written, setup in _contests(subject, resolved):
        for member in cast_of(written, setup):
            if member.side in sides and member.path:
                path = path_in_adventure(at, member.path) if isinstance(subject, Adventure) else member.path
                parts.setdefault(path, {})[at] = member
    return [Pupil(_label(path, *by_scene.values()), path, by_scene) for path, by_scene in parts.items()]


def with_tactics(
    resolved: Resolved, taught: Mapping[Pupil, Tactics], ranks: Mapping[Pupil, Rank] = {}
) -> Resolved:
    """What resolving the subject with these tactics and ranks would give, at a fraction of the cost."""
    if isinstance(resolved, ResolvedSetup):
        return _in_contest(resolved, 0, taught, ranks)
    scenes = (
        replace(scene, setup=scene.setup and _in_contest(scene.setup, at, taught, ranks))
        for at, scene in enumerate(resolved.scenes)
    )
    return replace(resolved, scenes=tuple(scenes))


def _label(path: Path, member: Member, *_: Member) -> str:
    return f"{member.name} in {member.setup.name}" if path[0] == "scenes" else member.name


def _contests(subject: Subject, resolved: Resolved) -> Iterator[tuple[int, Setup, ResolvedSetup]]:
    if isinstance(subject, Setup) and isinstance(resolved, ResolvedSetup):
        yield 0, subject, resolved
    elif isinstance(subject, Adventure) and isinstance(resolved, ResolvedAdventure):
        for at, scene in enumerate(resolved.scenes):
            if scene.setup:
                yield at, written_setup(subject, at), scene.setup


def _in_contest(
    setup: ResolvedSetup, at: int, taught: Mapping[Pupil, Tactics], ranks: Mapping[Pupil, Rank]
) -> ResolvedSetup:
    sides = [list(side.contestants) for side in setup.sides]
    for pupil, written in taught.items():
        if member := pupil.parts.get(at):
            own = member.sheet.tactics
            plan = own.plan if written.plan == member.written.tactics.plan else written.plan
            tactics = rules_of(setup).resolve_tactics(
                replace(written, target=written.target or own.target, plan=plan), setup, ""
            )
            sheets = sides[member.side]
            first = next(seat for seat, each in enumerate(sheets) if each.id == member.sheet.id)
            for seat in range(first, first + member.written.count):
                sheets[seat] = replace(
                    sheets[seat], tactics=tactics, rank=ranks.get(pupil, member.sheet.rank)
                )
    changed = (
        replace(side, contestants=tuple(sheets)) for side, sheets in zip(setup.sides, sides, strict=True)
    )
    return replace(setup, sides=tuple(changed))
