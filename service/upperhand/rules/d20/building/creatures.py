"""Makes the records of a contest's sheets, once for all its commands."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from upperhand.rules import names
from upperhand.rules.abilities.rows import MELEE, RANGED, listed, written_out
from upperhand.rules.d20 import words as w
from upperhand.rules.d20.building import weights
from upperhand.rules.d20.building.book import Book, bars_of, kinds_of, triggers_of
from upperhand.rules.d20.records import Creature, Move, Routine, Step
from upperhand.rules.d20.sheets.moves import ONE_MORE_TARGET
from upperhand.rules.d20.sheets.notation import GRADES
from upperhand.rules.d20.sheets.resolve import choices_of
from upperhand.rules.d20.sheets.usual import ESCAPE, modifier_of, usual_moves
from upperhand.rules.d20.steps.wounds import grade_of
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.setups import ResolvedContestant
from upperhand.schemas.setup.sheets import Ability, Aid, Attack, Condition, Effects, Pool

# A move that nobody makes, for what is counted to none of a creature's own.
NO_MOVE = Move(index=0)
_BITS_PER_WORD = 62


class Bestiary(NamedTuple):
    """`creatures` goes by seat."""

    book: Book
    creatures: list[Creature]


def bestiary_of(sheets: Sequence[ResolvedContestant], held: Iterable[Condition] = ()) -> Bestiary:
    """`held` are conditions that someone has, and that perhaps no sheet gives."""
    book, drafts = Book(), list[_Draft]()
    for sheet in sheets:
        is_copy = (
            drafts and replace(sheet, id=drafts[-1].sheet.id, name=drafts[-1].sheet.name) == drafts[-1].sheet
        )
        drafts.append(drafts[-1] if is_copy else _Draft(book, sheet))
    for condition in held:
        book.status(condition)
    book.close()
    made = {draft: draft.finished() for draft in dict.fromkeys(drafts)}
    ever_immune = 0
    for creature in made.values():
        ever_immune |= creature.immune[0] | creature.immune[-1]
    for creature in made.values():
        for move in creature.moves:
            is_particular = move.aims_by_worth or move.only_if or move.targets > 1 or move.spreads
            move.is_choosy = bool(is_particular or not move.damage_kinds & ~ever_immune)
        creature.has_choice = not _is_plain(creature, ever_immune)
        is_fixed = len(creature.routines) == 1 and creature.routine_pool < 0
        creature.has_plain_routine = is_fixed and not any(
            len(step.moves) > 1 or move.is_choosy or move.is_limited or move.is_planned
            for step in creature.routines[0].steps
            for move in step.moves
        )
    return Bestiary(book, [made[draft] for draft in drafts])


def _is_plain(creature: Creature, ever_immune: int) -> bool:
    """Whether it has one thing to do, and can always do all of it."""
    steps = [step.moves for routine in creature.routines for step in routine.steps] or [creature.actions]
    ways = len(creature.routines) + len(creature.actions)
    moves = [move for step in steps for move in step]
    if (
        ways > 1
        or creature.extras
        or creature.legends
        or creature.routine_pool >= 0
        or len(moves) > len(steps)
    ):
        return False
    return len({move.is_ranged for move in moves}) < 2 and not any(
        move.is_limited
        or move.is_planned
        or move.only_if
        or move.aims_by_worth
        or not move.damage_kinds & ~ever_immune
        for move in moves
    )


class _Draft:
    """A creature whose rows are in the book."""

    def __init__(self, book: Book, sheet: ResolvedContestant) -> None:
        self.book, self.sheet = book, sheet
        own: list[Attack | Aid] = [*sheet.attacks, *sheet.aids]
        taken = {names.loose(move.name) for move in own}
        self.written = own + [move for move in usual_moves(sheet) if names.loose(move.name) not in taken]
        self.moves = [self._move(index, move) for index, move in enumerate(self.written, 1)]
        self.rules = book.rules(sheet.abilities, "An ability")
        self.immune_marks = book.marks.tested(sheet.condition_immunities)
        for name in sheet.pools:
            if name != w.TEMPORARY:
                book.pool(name)
        for line in sheet.tactics.plan:
            for name in filter(None, (line.when.target_has, line.when.target_lacks)):
                book.conditions.of(name)

    def _move(self, index: int, written: Attack | Aid) -> Move:
        book, is_dice = self.book, written.upcast not in (None, ONE_MORE_TARGET)
        move = Move(
            name=written.name,
            name_id=book.names.of(written.name),
            index=index,
            takes=w.TAKES.index(written.takes),
            legendary=written.legendary or 0,
            recharge=written.recharge or 0,
            pool=-1 if written.spend is None else book.pool(written.spend),
            cost=1 if written.cost is None else written.cost,
            level=-1 if written.level is None else written.level,
            takes_slot=bool(written.slot),
            spreads=written.upcast == ONE_MORE_TARGET,
            needs_focus=written.concentration,
            targets=limits.CONTESTANTS if written.targets == "all" else written.targets,
            is_area=written.area is not None,
            is_planned=any(line.use == written.name for line in self.sheet.tactics.plan),
        )
        rows, given = written_out(written.abilities), book.status(written.grants)
        if isinstance(written, Aid):
            move.is_aid, move.reach, move.status = True, w.REACHES.index(written.to), given
            move.parts, move.revives = book.parts(written.heals, w.UNTYPED), written.heals is not None
            move.escapes = written.name == ESCAPE and written not in self.sheet.aids
            rows += [Ability(on="hit", do=Effects(end=(written.cures,)))] if written.cures else []
            # An aid's rows are for whoever it is given to.
            rows = [replace(row, do=replace(row.do, to=row.do.to or "other")) for row in rows]
        else:
            move.parts, move.times, move.half = (
                book.parts(written.damage, w.UNTYPED),
                written.times,
                written.half,
            )
            move.rolls, move.to_hit = written.to_hit is not None, written.to_hit or 0
            move.save, move.dc = w.SCORES.index(written.save) if written.save else -1, written.dc or 0
            move.status, move.own_status = book.status(written.inflicts), given
            move.is_ranged = (
                bool(written.ranged)
                or "distant" in written.tags
                or not (move.rolls or "melee" in written.tags)
            )
        if is_dice and move.parts:
            (move.upcast,) = book.parts(written.upcast, move.parts[0].kind_name)
        if written.only_if:
            move.only_if = book.rule(Ability(on="hit", if_=written.only_if, do=Effects()), written.name)
        move.rules = book.rules(rows, written.name)
        move.triggers = triggers_of(move.rules)
        return move

    def finished(self) -> Creature:
        book, sheet = self.book, self.sheet
        pools = {names.loose(name): pool for name, pool in sheet.pools.items() if isinstance(pool, Pool)}
        cells = {name: pools.get(key, Pool(size=0)) for key, name in book.pools.items()}
        sizes, starts = (
            [each.size for each in cells.values()],
            [each.size - each.spent for each in cells.values()],
        )
        cell_names, pers = list(cells), [each.per for each in cells.values()]
        shared: list[Move] = []
        for move, written in zip(self.moves, self.written, strict=True):
            self._finish_move(move, written)
            is_shared = bool(written.recharge) and w.SHARED in listed(written.tags)
            shared += [move] * is_shared
            if is_shared and shared[0] is not move:
                move.cell = shared[0].cell
            elif written.uses is not None or written.recharge:
                move.cell = len(sizes)
                sizes.append(1 if written.uses is None else written.uses)
                starts.append(sizes[-1] - written.spent)
                cell_names.append(written.name)
                pers.append(written.per)
            move.is_limited = move.cell >= 0 or move.pool >= 0 or move.level >= 0 or move.needs_focus
        own = self.moves[: len(sheet.attacks) + len(sheet.aids)]
        routines, routine_pool = self._routines(own)
        in_routines = {move for each in routines for step in each.steps for move in step.moves}
        self._give_bits(in_routines)
        for step in (step for each in routines for step in each.steps):
            step.bits = sum({move.bit for move in step.moves})
        modifiers = {score: modifier_of(sheet.scores[score]) for score in w.SCORES}
        creature = Creature(
            cell_names=tuple(cell_names),
            starts=tuple(starts),
            sizes=sizes,
            daily=[size * (per == "day") for size, per in zip(sizes, pers, strict=True)],
            ac=sheet.ac or 0,
            saves=[sheet.saves.get(score, modifiers[score]) for score in w.SCORES],
            initiative=modifiers["DEX"] if sheet.initiative is None else sheet.initiative,
            is_hero=sheet.hero,
            hit_dice=[] if sheet.hero else book.parts(sheet.hit_dice),
            marks=book.marks.of((sheet.size or "medium", *_words_of(sheet.type or "humanoid" * sheet.hero))),
            immune_marks=self.immune_marks,
            bars=bars_of(sheet.abilities),
            has_defences=bool(sheet.resistances or sheet.immunities or sheet.vulnerabilities),
            resists=self._by_grade(sheet.resistances),
            immune=self._by_grade(sheet.immunities),
            weak=self._by_grade(sheet.vulnerabilities)[0],
            rules=self.rules,
            triggers=triggers_of(self.rules),
            legendary_actions=sheet.legendary_actions or 0,
            moves=self.moves,
            escape=self.moves[-1],
            routines=routines,
            routine_pool=routine_pool,
            recharging=[move for move in own if move.recharge and move not in shared[1:]],
            actions=[move for move in own if move.takes == w.ACTION and move not in in_routines],
            extras=[move for move in own if move.takes in (w.BONUS, w.FREE)],
            legends=[move for move in own if move.legendary],
            has_choice=True,
            threat=0,
        )
        weights.weigh_creature(creature)
        return creature

    def _finish_move(self, move: Move, written: Attack | Aid) -> None:
        is_spell = written.level is not None
        move.kinds = (
            self.book.kinds.of((written.name, *listed(written.tags))) | (w.SPELL | w.MAGICAL) * is_spell
        )
        if isinstance(written, Attack):
            move.kinds |= w.MAGICAL * written.magical | w.SILVERED * written.silvered
            if move.rolls:
                move.kinds |= (
                    w.ATTACK | (RANGED if written.ranged else MELEE) | w.WEAPON * (not move.kinds & w.SPELL)
                )
            move.damage_kinds, move.grade = kinds_of(move.parts), grade_of(move.kinds)
            move.save_kinds = move.kinds | move.damage_kinds | (move.status.kinds if move.status else 0)

    def _routines(self, own: list[Move]) -> tuple[list[Routine], int]:
        written, by_name = self.sheet.multiattack, {move.name: move for move in own}
        if isinstance(written, str):
            plain = [move for move in own if move.rolls and move.takes == w.ACTION and not move.is_limited]
            steps = [Step(moves=plain, bits=0) for _ in range(limits.ROUTINE_STEPS)]
            return ([Routine(steps=steps)], self.book.pool(written)) if plain else ([], -1)
        assert not isinstance(written, int)
        return [
            Routine(
                steps=[
                    Step(moves=[by_name[name] for name in choices_of(step, list(by_name))], bits=0)
                    for step in each
                ]
            )
            for each in written
        ], -1

    def _give_bits(self, in_routines: set[Move]) -> None:
        counted = [move for move in self.moves if move in in_routines or move.takes == w.FREE]
        if len(counted) > _BITS_PER_WORD:
            raise Invalid(
                f"at most {_BITS_PER_WORD} moves are free or in a Multiattack; use fewer", field="multiattack"
            )
        for index, move in enumerate(counted):
            move.bit = 1 << index

    def _by_grade(self, defences: tuple[str, ...]) -> list[int]:
        split = [each.rpartition(" ") for each in defences]
        return [
            self.book.kinds.of(tuple(kind for limit, _, kind in split if grade not in GRADES.get(limit, ())))
            for grade in range(4)
        ]


def _words_of(kind: str) -> list[str]:
    """`humanoid (elf)` is both."""
    return kind.replace("(", " ").replace(")", " ").replace(",", " ").split()
