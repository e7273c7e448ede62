"""What a party brings into a scene of an adventure, and takes out of it."""

from upperhand.kernel.compiled.conditions import end_all_conditions
from upperhand.kernel.compiled.field import forget_weakest, other_vitals_hold, put_out
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import keep_rolled
from upperhand.kernel.layout import Cell
from upperhand.kernel.records import ABSENT, DOWN, STANDING, Field, Fighter, Run, Side


@kept_apart
def carry_in(run: Run, field: Field, index: int) -> None:
    """The party, which is the first side, was packed unhurt."""
    for row in range(run.cell_count):
        keep_rolled()
        Cell.at(Cell.at(run.cells, row).value).value = Cell.at(run.carried, row * run.count + index).value
    # Who leads depends on what they bring, so the round opens afresh.
    if field.has_teams:
        field.is_mid_round = 0
    party = Side.at(field.sides)
    for address in range(party.members, party.members_end, Fighter.BYTES):
        hero = Fighter.at(address)
        forget_weakest(Side.at(hero.watcher))
        if hero.left == 0 or not other_vitals_hold(field, hero):
            was, hero.status = hero.status, DOWN
            if was == STANDING:
                put_out(field, hero)
            elif field.has_tactics and was == ABSENT:
                party.to_come -= 1
                end_all_conditions(hero)


def carry_out(run: Run, index: int) -> None:
    for row in range(run.cell_count):
        keep_rolled()
        Cell.at(run.carried, row * run.count + index).value = Cell.at(Cell.at(run.cells, row).value).value
