"""Packs a contestant's plan, as a move for each line, and their defences."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from upperhand.kernel import records
from upperhand.kernel.packing.cells import Book
from upperhand.kernel.packing.memory import Fields, Place
from upperhand.kernel.packing.moves import aid_fields, limits_of, roll_fields
from upperhand.rules.abilities.survey import attack_named
from upperhand.rules.arithmetic import NO_CAP
from upperhand.rules.luck import dice
from upperhand.rules.play import aids, moves, powers, seats, strikes, teams, usable
from upperhand.rules.play.cast import cast_of
from upperhand.rules.play.moves import Intent
from upperhand.rules.play.plans import Line, lines_of
from upperhand.schemas.setup.setups import When
from upperhand.schemas.setup.sheets import Aid, Attack

_AIMS = {"weakest": records.WEAKEST, "strongest": records.STRONGEST, "random": records.RANDOM}
_LIMITS = ("uses", "recharged", "needs_power", "when", "spends")
_ALWAYS = When()

Made = TypeVar("Made")


class Planner:
    def __init__(self, book: Book) -> None:
        contest = book.contest
        self.book, self.contest = book, contest
        self._has_teams = seats.has_teams(contest)
        behind = range(len(contest.sheets)) if self._has_teams else book.back
        self._sides_with_cover = {contest.side_of[seat] for seat in behind}
        self._stages = [
            contest
            if skill == contest.setup.skill
            else replace(contest, setup=replace(contest.setup, skill=skill))
            for skill in contest.setup.skills
        ]
        self._tests: dict[tuple[When, bool], Fields | None] = {}

    def by_stage(self, pack: Callable[[], Made]) -> list[Made]:
        """What is packed with each of the contest's skills as its only one."""
        whole, made = self.contest, []
        for stage in self._stages:
            self.book.contest = self.contest = stage
            made.append(pack())
        self.book.contest = self.contest = whole
        return made

    def plan(self, seat: int) -> Place:
        """The lines that play may come to. The last always applies."""
        made: list[tuple[str | None, Fields]] = []
        for line in lines_of(self.contest, seat):
            if fields := self._line(seat, line):
                made.append((line.move.name if line.move else None, fields))
                if not fields["is_conditional"]:
                    return self.book.add_moves(seat, made)
        return self.book.add_moves(seat, [*made, (None, {"role": records.PASS, "never_clashes": 1})])

    def counter(self, seat: int, name: str) -> int:
        """The move of a counter-blow, or 0 if it can never be made."""
        attack = attack_named(self.contest.sheets[seat], name)
        assert attack
        if not usable.suits(self.contest.setup.stakes, attack):
            return 0
        made = self.by_stage(lambda: self._line(seat, Line(attack, "random"), is_counter=True))
        if not any(made):
            return 0
        return self.book.add_moves(seat, [(name, each or {"uses": self.book.constant(0)}) for each in made])

    def defenses(self, seat: int) -> Place:
        """One for each trait that anyone rolls against, so all attacks must be packed first."""
        contest, bound = self.contest, self.contest.setup.reaction_die
        made: list[tuple[str | None, Fields]] = []
        for against in self.book.against:
            intent = moves.plain_intent(contest, seat, moves.defense_skill(contest, seat, against), None)
            made.append((None, self._roll(intent._replace(die=dice.parse(bound)) if bound else intent, {})))
        return self.book.add_moves(seat, made)

    def _line(self, seat: int, line: Line, *, is_counter: bool = False) -> Fields | None:
        """None if it can never apply."""
        book, contest, move = self.book, self.contest, line.move
        # Fleeing has no target to test.
        when = replace(line.when, target_has=None) if line.flees else line.when
        tests = self._tests_of(when, line.if_covered)
        if tests is None:
            return None
        if line.flees:
            return {"role": records.FLEE, "never_clashes": 1, "is_conditional": bool(tests), **tests}
        skill = (
            usable.aid_skill(contest, seat, move)
            if isinstance(move, Aid)
            else usable.attack_skill(contest, seat, move)
        )
        fields = tests | {"aim": _AIMS[line.aim], "most_targets": usable.most_targets(move)}
        if move:
            if skill and self._lacks(seat, move, skill):
                return None
            fields |= limits_of(book, seat, move, is_once=line.once)
            fields["needs_power"] = powers.power_on(contest.sheets[seat], skill) is not None
        if isinstance(move, Aid):
            fields.update(is_conditional=1, is_selective=1)
            usual = aid_fields(book, aids.checked_with(contest, seat, move, (), skill)) | fields
            if skill and contest.fighters[seat].next_checks:
                granted = aid_fields(book, aids.plain_aid(contest, seat, move, ())) | fields
                usual["instead"] = book.add_moves(seat, [(move.name, granted)])
            return usual
        assert skill
        intent = moves.plain_intent(contest, seat, skill, strikes.strike_by(contest, seat, move))
        fields |= self._reach(seat, move, fields)
        if line.better:
            fields["better"] = self._better(seat, line)
        if is_counter:
            fields["is_unlimited"] = bool(move and move.uses is None)
            fields["never_clashes"] = 1
        return self._roll(intent, fields)

    def _better(self, seat: int, line: Line) -> Place:
        better, places = line.better or {}, {}
        for name, attack in {each.name: each for each in better.values()}.items():
            if fields := self._line(seat, Line(attack, line.aim)):
                places[name] = self.book.add_moves(seat, [(name, fields)])
        by_seat = (better.get(target) for target in range(len(self.contest.sheets)))
        return self.book.memory.add_list(places.get(each.name, 0) if each else 0 for each in by_seat)

    def _lacks(self, seat: int, move: Attack | Aid, skill: str) -> bool:
        sheet = self.contest.sheets[seat]
        if isinstance(move, Attack) and move.reputation and skill not in sheet.skills:
            return True
        return skill not in sheet.powers and powers.obstacle(self.contest, seat, skill) is not None

    def _reach(self, seat: int, attack: Attack | None, line: Fields) -> Fields:
        contest = self.contest
        is_ranged = bool(attack and attack.ranged) and contest.setup.stakes == "damage"
        meets_cover = not is_ranged and bool(self._sides_with_cover - {contest.side_of[seat]})
        is_selective = line["most_targets"] > 1 or line.get("tests_targets", 0)
        is_conditional = (
            any(map(line.get, _LIMITS))
            or (attack and attack.tax)
            or (not is_ranged and (self._has_teams or seat in self.book.back))
            or (meets_cover and contest.setup.order == "opposed")
        )
        fields = {
            "is_ranged": is_ranged,
            "meets_cover": meets_cover,
            "is_selective": is_selective,
            "is_conditional": bool(is_conditional),
        }
        if (
            line["aim"] == records.WEAKEST
            and len(contest.setup.sides) == 2
            and not (is_selective or meets_cover)
        ):
            fields["aim"] = records.WEAKEST_REMEMBERED
        return fields

    def _roll(self, intent: Intent, line: Fields) -> Fields:
        """Someone who has won another skill for their next roll makes that by another move `instead`."""
        book, seat, strike = self.book, intent.seat, intent.strike
        fields = roll_fields(book, intent) | line
        if self._has_teams:
            fields["promise"] = teams.steady_promise(self.contest, intent)
        if (due := moves.due_skill(self.contest, seat, intent.skill)) != intent.skill:
            other = moves.plain_intent(self.contest, seat, due, strike)._replace(die=intent.die)
            name = strike.name if strike else None
            fields["instead"] = book.add_moves(seat, [(name, roll_fields(book, other) | line)])
        return fields

    def _tests_of(self, when: When, if_covered: bool) -> Fields | None:
        """A move's fields for these tests. None if they can never hold."""
        if when == _ALWAYS and not if_covered:
            return {}
        if (when, if_covered) not in self._tests:
            self._tests[when, if_covered] = self._pack_tests(when, if_covered)
        return self._tests[when, if_covered]

    def _pack_tests(self, when: When, if_covered: bool) -> Fields | None:
        book, sheets = self.book, self.contest.sheets
        out = sorted(cast_of(self.contest).named(when.out)) if when.out else []
        wanted = cast_of(self.contest).named(when.target_is) if when.target_is else frozenset()
        has = book.condition_named(when.target_has)
        if (when.out and not out) or (when.target_has and not has):
            return None
        tests: Fields = {
            "from_round": when.from_round or 0,
            "to_round": _at_most(when.to_round),
            "self_at_most": _at_most(when.self_at_most),
            "foes_at_least": when.foes_at_least or 0,
            "allies_at_most": _at_most(when.allies_at_most),
            "all_out": book.memory.add_list(book.fighters[seat] for seat in out),
            "out_count": len(out),
            "if_covered": if_covered,
            "target_has": has,
            "target_lacks": book.condition_named(when.target_lacks),
            "target_at_most": _at_most(when.target_at_most),
            "target_at_least": when.target_at_least or 0,
        }
        if when.target_is:
            tests["target_is"] = book.memory.add_list(seat in wanted for seat in range(len(sheets)))
        on_targets = when.target_is or has or when.target_lacks or when.target_at_least
        return {
            "when": book.memory.add(records.When, tests),
            "tests_targets": bool(on_targets) or when.target_at_most is not None,
        }


def _at_most(bound: int | None) -> int:
    return NO_CAP if bound is None else bound
