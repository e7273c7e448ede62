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
