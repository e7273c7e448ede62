"""What a party brings into a scene of an adventure, and takes out of it."""

from upperhand.kernel.compiled.conditions import end_all_conditions
from upperhand.kernel.compiled.field import FIGHTER_BYTES, forget_weakest, other_vitals_hold, put_out
from upperhand.kernel.compiler.builds import kept_apart
from upperhand.kernel.compiler.machine import Ref, cell_at, fighter_at, item, keep_rolled, side_at
from upperhand.kernel.records import ABSENT, DOWN, STANDING


@kept_apart
def carry_in(run: Ref, field: Ref, index: int) -> None:
    """The party, which is the first side, was packed unhurt."""
    for row in range(run.cell_count):
        keep_rolled()
        cell_at(item(run.cells, row).value).value = item(run.carried, row * run.count + index).value
    party = side_at(field.sides)
    for address in range(party.members, party.members_end, FIGHTER_BYTES):
        hero = fighter_at(address)
        forget_weakest(side_at(hero.watcher))
        if hero.left == 0 or not other_vitals_hold(field, hero):
            was, hero.status = hero.status, DOWN
            if was == STANDING:
                put_out(field, hero)
            elif field.is_rich and was == ABSENT:
                party.to_come -= 1
                end_all_conditions(hero)


def carry_out(run: Ref, index: int) -> None:
    for row in range(run.cell_count):
        keep_rolled()
        item(run.carried, row * run.count + index).value = cell_at(item(run.cells, row).value).value
