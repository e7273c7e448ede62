"""Invented d20 creatures, and ways to play them."""

import msgspec

from upperhand.formats.reading.decoding import decode_json
from upperhand.kernel.d20 import running
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.setup.setups import Setup

WEAKEST = {"tactics": {"target": "weakest"}}


def creature(name, ac, hp, to_hit=None, damage=None, **more):
    strike = [{"name": "Strike", "to_hit": to_hit, "damage": damage}] * (damage is not None)
    return {"name": name, "ac": ac, "hp": hp, **more, "attacks": strike + more.get("attacks", [])}


def fight(*sides, **terms):
    written = {"sides": [{"contestants": side if isinstance(side, list) else [side]} for side in sides]}
    return resolve(decode_json(msgspec.json.encode(written | terms), Setup))


def tally(setup, trials=200_000, seed=1):
    return running.run(running.pack_setup(setup), seed, 0, trials, details=True)


def win_rate(setup, trials=200_000):
    return sum(each.count for each in tally(setup, trials).endings if each.winner == 0) / trials


# A short fight in which the mage has slots to choose from, is asked for saves, and is offered a reaction.
MAGE = creature(
    "Mage", 10, 90, 9, "1d10 fire", hero=True, slots=[4, 2], initiative=30,
    attacks=[{"name": "Blast", "level": 1, "slot": True, "upcast": "1d6", "save": "DEX", "dc": 13,
              "half": True, "damage": "3d6 fire", "area": "15-foot cone"}],
    abilities=[{"name": "Ward", "on": "defend", "reaction": True, "do": {"add": 15}}],
)  # fmt: skip
SPRAY = {"name": "Spray", "save": "DEX", "dc": 13, "damage": "3d6 acid", "half": True}
DRAKE = creature("Drake", 13, 30, 8, "1d4 piercing", count=2, attacks=[SPRAY | {"uses": 1}])


def marsh(mage=None, drake=None):
    foes = DRAKE | {"control": "auto"} | (drake or {})
    sides = {"Party": MAGE | (mage or {}), "Marsh": foes}
    return {"seed": 1, "sides": [{"name": name, "contestants": [each]} for name, each in sides.items()]}
