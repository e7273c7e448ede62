"""Packs abilities as rows, and what each fighter and the contest need for them."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from upperhand.kernel import records
from upperhand.kernel.layout import WORD_BYTES
from upperhand.kernel.packing.memory import CHANGING, Fields, Place
from upperhand.rules import names
from upperhand.rules.abilities import rows
from upperhand.rules.abilities.survey import (
    TEMPORARY,
    Survey,
    effects_of,
    labelled,
    lands_on_other,
    own_rows,
    pools_of,
)
from upperhand.schemas.play.position import Turning
from upperhand.schemas.setup.sheets import Abilities, Ability, Attack

if TYPE_CHECKING:
    from upperhand.kernel.packing.cells import Book

# The move of a seat's counter-blow with the attack of that name, or 0 if they can never make it.
CounterMove = Callable[[int, str], int]


class Rows:
    def __init__(self, book: "Book", survey: Survey) -> None:
        self._book, self._survey = book, survey
        self._kinds, self.marks, self._onces = survey.bits()
        # The offset 0 stands for no pool.
        named = dict.fromkeys([names.loose(TEMPORARY), *survey.pools])
        self._pools = {name: index * WORD_BYTES for index, name in enumerate(named, 1)}
        self._lists: dict[tuple[int, str | None], int] = {}
        self._pools_at = [self._add_pools(seat) for seat in range(len(book.fighters))]

    def facts_of(self, attack: Attack | None) -> int:
        reach = rows.RANGED if attack and attack.ranged else rows.MELEE
        return reach | self._kinds.of(attack.kind if attack and attack.kind else ())

    def shared(self, abilities: Abilities, holder: str) -> int:
        """The first row of an attack or a condition."""
        if abilities and (id(abilities), holder) not in self._lists:
            self._lists[id(abilities), holder] = self._add_rows(labelled(abilities, holder), lambda _: 0)
        return self._lists.get((id(abilities), holder), 0)

    def bearer(self, seat: int, counter_move: CounterMove) -> Place:
        book, contest = self._book, self._book.contest
        sheet, turning = contest.sheets[seat], contest.turning or Turning()
        sizes = {names.loose(name): pool.size for name, pool in pools_of(sheet).items()}
        may_have = (*own_rows(sheet), *self._survey.condition_rows)
        fields = {
            "stage": records.STARTED * (seat in turning.open) + records.ENDED * (seat in turning.ended),
            "has_reacted": seat in turning.reacted,
            "onces": self._onces.of(tuple(label for by, label in turning.once if by == seat)),
            "rows": self._add_rows(labelled(sheet.abilities), lambda name: counter_move(seat, name)),
            "triggers": sum({1 << _trigger_of(row) for _, row in may_have}),
            "pools": self._pools_at[seat],
            "pool_sizes": book.memory.add_list([0, *(sizes.get(name, 0) for name in self._pools)]),
            "credited": book.add_moves(seat, [(None, {})]),
        }
        return book.memory.add(records.Bearer, fields, CHANGING)

    def field_fields(self, counter_move: CounterMove, suspended: Fields, *, is_forced: bool) -> Fields:
        """The first counter-blow is under way if it has been rolled, or a move `is_forced`."""
        book, contest, memory = self._book, self._book.contest, self._book.memory
        size, most = len(book.fighters), len(self._survey.rows)
        rolled = [contest.exchange.counter] if contest.exchange and contest.exchange.counter else []
        open_ = rolled or list(contest.counters[:is_forced])
        due: list[Fields] = [
            {
                "move": move,
                "actions_used": each.actions_used,
                **{part: book.fighters[contest.seats[getattr(each, part)]] for part in ("by", "to", "turn")},
            }
            for each in (*rolled, *contest.counters)
            if (move := counter_move(contest.seats[each.by], each.attack)) or each in open_
        ]
        # An exchange earns each fighter one at most.
        counters = memory.add_rows(records.Counter, [*due, *[{}] * 2], CHANGING)
        interval = {
            "counters": counters,
            "countering": counters if open_ else 0,
            "next_counter": counters.after(len(open_) * records.Counter.BYTES),
            "counters_end": counters.after(len(due) * records.Counter.BYTES),
            "follows_turns": contest.turning is not None,
            "has_turn_ends": self._survey.has_turn_ends,
            "seated": memory.add_list(book.fighters),
            "seats": size,
            "moment": memory.add_room(1, records.Moment),
            "gathered": memory.add_room(most),
            "gathered_within": memory.add_room(most),
        }
        return {
            "has_abilities": 1,
            "interval": memory.add(records.Interval, interval | suspended, CHANGING),
            "temporary": self._pools[names.loose(TEMPORARY)],
            "vital_path": book.harm(contest.setup.harms, armored=False),
        }

    def most_deeds(self) -> int:
        """That one fighter's abilities land at one moment."""
        sheets = self._book.contest.sheets
        return _deeds_in(self._survey.condition_rows) + max(_deeds_in(own_rows(each)) for each in sheets)

    def _add_pools(self, seat: int) -> Place:
        held = self._book.contest.fighters[seat].pools
        left = {names.loose(name): points for name, points in held.items()}
        first = self._book.memory.add_list([0, *(left.get(name, 0) for name in self._pools)], CHANGING)
        for name in self._book.contest.sheets[seat].pools:
            self._book.cells[seat, "pool", name] = first.after(self._pools[names.loose(name)])
        return first

    def _add_rows(self, abilities: Iterable[tuple[str, Ability]], counter_move: Callable[[str], int]) -> int:
        rest = 0
        for label, row in reversed(list(abilities)):
            counter = counter_move(row.do.use) if row.do.use else 0
            if counter or not row.do.use:
                fields = rows.row_fields(row, self._kinds, self.marks) | {
                    "trigger": _trigger_of(row),
                    "next_row": rest,
                    "pays": self._pools[names.loose(row.spend)] if row.spend else 0,
                    "takes_reaction": row.reaction,
                    "once": self._onces.of(label if row.once else ()),
                    "counter": counter,
                    "first_deed": self._add_deeds(row),
                }
                rest = self._book.memory.add(records.Row, fields)
        return rest

    def _add_deeds(self, row: Ability) -> int:
        book, rest = self._book, 0
        for effect, value in reversed(list(effects_of(row))):
            is_on_other, what, points = lands_on_other(row, effect), 0, 0
            match value:
                case int() if effect == "damage":
                    kind = records.DAMAGE if is_on_other else records.BACKFIRE
                    what, points = self._kinds.of(row.do.kind or ()), value
                case int():
                    kind, points = records.HEAL, value
                case str():
                    kind, what = records.CURE, book.condition_named(value)
                    if not what:
                        continue
                case (pool, points):
                    kind, what = records.GAIN, self._pools[names.loose(pool)]
                case _:
                    kind, what = records.INFLICT if is_on_other else records.GRANT, book.condition(value)
            deed = {
                "kind": kind,
                "what": what,
                "points": points,
                "is_on_other": is_on_other,
                "next_deed": rest,
            }
            rest = book.memory.add(records.Deed, deed)
        return rest


def _trigger_of(row: Ability) -> int:
    is_graze = row.on == "miss" and row.do.scale is not None
    return records.GRAZE if is_graze else int(getattr(records, row.on.upper()))


def _deeds_in(abilities: Iterable[tuple[str, Ability]]) -> int:
    return sum(len(list(effects_of(row))) for _, row in abilities)
