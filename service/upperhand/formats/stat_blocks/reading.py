"""Turns a printed block into a sheet."""

import re

from upperhand.formats.stat_blocks.block import Block
from upperhand.schemas.setup.sheets import Attack, Sheet

_ATTACK = re.compile(r"([+-]\d+)(?: to hit)?,.*?\((\d+d\d+[ +\-\d]*)\) (\w+) damage")


def sheet_of(block: Block) -> Sheet:
    """What cannot be played is named in the sheet's `unplayed`."""
    found = [(each.name, _ATTACK.search(each.text)) for each in block.actions]
    others = (*block.traits, *block.bonus_actions, *block.reactions, *block.legendary_actions)
    return Sheet(
        name=block.name,
        hp=block.hp,
        max_hp=block.max_hp,
        ac=block.ac,
        hit_dice=block.hit_dice or None,
        challenge=block.challenge or None,
        scores=block.scores,
        saves=block.saves,
        initiative=block.initiative,
        attacks=tuple(
            Attack(name=name, to_hit=int(hit[1]), damage=f"{hit[2]} {hit[3]}") for name, hit in found if hit
        ),
        unplayed=(*(name for name, hit in found if not hit), *(each.name for each in others)),
    )
