"""The d20 kernel on one core: beside npm's `dnd-combat-simulator`, and beside the dragon of `dice`."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median
from typing import Any

from benchmarks.harness import Report
from benchmarks.kernel import Timed, example, in_turns, processor_seconds
from tests.support.d20 import WEAKEST, creature, fight
from upperhand.kernel.d20 import running

PEER = "dnd-combat-simulator"
# How many, hit points, armor class, bonus to hit, and the damage's die, number of dice and bonus.
SIDES = ((4, 30, 16, 5, 8, 1, 3), (6, 15, 13, 4, 6, 1, 2))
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
    report.figure("dragon.json", 1 / dragon.per_exchange(), "exchanges/s")
    report.figure("  plain", 1 / plain.per_exchange(), "exchanges/s")
