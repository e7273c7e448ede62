"""The d20 kernel on one core: beside npm's `dnd-combat-simulator`, and beside the dragon of `dice`."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median
from typing import Any

from benchmarks.d20_party import PARTY
from benchmarks.harness import Report
from benchmarks.kernel import Timed, example, in_turns, processor_seconds
from tests.support.d20 import WEAKEST, creature, fight
from upperhand.kernel.d20 import running

PEER = "dnd-combat-simulator"
# How many, hit points, armor class, bonus to hit, and the damage's die, number of dice and bonus.
SIDES = ((4, 30, 16, 5, 8, 1, 3), (6, 15, 13, 4, 6, 1, 2))
DRAGON = creature(
    "Fen Dragon", 17, 150, multiattack=[["Bite", "Claw", "Claw"]], size="large", type="dragon",
    saves={"DEX": 4, "CON": 7, "WIS": 4}, immunities=["acid"],
    attacks=[
        {"name": "Bite", "to_hit": 7, "damage": "2d10+4 piercing + 1d8 acid"},
        {"name": "Claw", "to_hit": 7, "damage": "2d6+4 slashing"},
        {"name": "Breath", "save": "DEX", "dc": 14, "half": True, "damage": "9d8 acid",
         "area": "30-foot cone", "recharge": 5},
    ],
)  # fmt: skip
LICH = creature(
    "Barrow Lich", 17, 160, type="undead", rank="back", saves={"CON": 9, "INT": 11, "WIS": 9},
    resistances=["cold", "necrotic"], immunities=["poison"], pools={"Defiance": 3},
    abilities=[{"name": "Defiance", "on": "save", "spend": "Defiance", "do": {"result": "success"}}],
    condition_immunities=["charmed", "frightened", "paralyzed", "poisoned"],
    caster_level=18, spell_dc=19, legendary_actions=3,
    spells=["Ray of Frost", "Magic Missile", "Shield", "Counterspell", "Fireball", "Blight", "Cloudkill",
            "Disintegrate", "Finger of Death", "Power Word Kill"],
    attacks=[
        {"name": "Grave Touch", "to_hit": 11, "damage": "3d8 cold", "ranged": True, "legendary": 1},
        {"name": "Wither", "save": "CON", "dc": 18, "half": True, "damage": "5d8 necrotic",
         "area": "20-foot radius", "legendary": 3},
    ],
)  # fmt: skip
GUARDS = creature("Tomb Guard", 18, 90, 8, "2d8+5 slashing", count=4, multiattack=2, type="undead")
# The heroes' level, their foes, and the target in percent of `dragon.json`'s exchanges a second.
RICH = {"a dragon": (5, [DRAGON], 60), "a lich with guards": (17, [LICH, GUARDS], 40)}
_PEER_PROGRAM = """
const dnd = require(process.argv[1]);
const combat = new dnd.Combat();
JSON.parse(process.argv[2]).forEach(([count, hp, ac, ...attack], side) => {
  const party = new dnd.Party();
  for (let n = 0; n < count; n++) party.addMember(new dnd.Combatant(`${side}.${n}`, hp, ac, 0, ...attack));
  combat.addParty(party, `side ${side}`);
});
require("readline").createInterface({ input: process.stdin }).on("line", (trials) => {
  const began = process.cpuUsage();
  for (let n = 0; n < Number(trials); n++) {
    combat.runFight(() => {});
    combat.reset();
  }
  const spent = process.cpuUsage(began);
  console.log((spent.user + spent.system) / 1e6);
});
"""


class TimedFight:
    def __init__(self, setup: Any, exchanges: int) -> None:
        self.packed = running.pack_setup(setup)
        self.trials = max(1, exchanges * 100 // running.run(self.packed, 1, 0, 100).exchanges)
        self.exchanges = running.run(self.packed, 1, 0, self.trials).exchanges

    def seconds(self) -> float:
        return processor_seconds(partial(running.run, self.packed, 1, 0, self.trials, details=True))

    def per_exchange(self) -> float:
        return self.seconds() / self.exchanges


def plain_fight() -> Any:
    return fight(
        *(
            creature(f"Side {count}", ac, hp, to_hit, f"{dice}d{die}+{bonus}", count=count, **WEAKEST)
            for count, hp, ac, to_hit, die, dice, bonus in SIDES
        )
    )


def rich_fight(level: int, foes: list[Any]) -> Any:
    return fight([{"class": name, "level": level} for name in PARTY], foes)


@contextmanager
def peer() -> Iterator[Callable[[int], float]]:
    """Gives the processor seconds that so many of the plain fight take."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, PEER], check=True)
        command = ["node", "-e", _PEER_PROGRAM, f"{folder}/node_modules/{PEER}", json.dumps(SIDES)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:

            def seconds(trials: int) -> float:
                assert node.stdin
                assert node.stdout
                print(trials, file=node.stdin, flush=True)
                return float(node.stdout.readline())

            seconds(20_000)
            yield seconds


def run(report: Report) -> None:
    exchanges, turns = (100_000, 3) if report.quick else (2_000_000, 9)
    plain = TimedFight(plain_fight(), exchanges)
    report.figure("four against six, plain attacks", plain.trials / plain.seconds(), "trials/s")
    with peer() as seconds:
        times = median(in_turns(lambda: 10 * seconds(plain.trials // 10), plain.seconds, turns))
    report.figure(f"  against {PEER}", times, "times", at_least=25)
    dragon = Timed(example("dragon"), exchanges)
    for name, (level, foes, target) in RICH.items():
        rich = TimedFight(rich_fight(level, foes), exchanges)
        report.figure(
            f"four heroes of level {level} against {name}", rich.trials / rich.seconds(), "trials/s"
        )
        share = median(in_turns(dragon.per_exchange, rich.per_exchange, turns))
        report.figure("  exchanges a second, of dragon.json's", 100 * share, "%", at_least=target)
