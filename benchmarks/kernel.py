"""The kernel on one core, beside the other ways to get the same answer."""

import json
import random
from functools import cache
from typing import Any

import d20
import icepool
import msgspec

from benchmarks import baseline
from benchmarks.harness import EXAMPLES, Report, best_seconds
from upperhand.kernel import engine
from upperhand.kernel.packing import pack_setup
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.setups import Setup

TARGETS = {"duel": 150, "skirmish": 120}
OTHERS = ("bridge-ambush", "witch-hunt", "combat-cooking", "swordplay")
DUEL_WIN_RATE = 0.38771652
# Enough for a 95 % interval of 0.1 point either way at that rate.
TRIALS_FOR_A_TENTH = round(DUEL_WIN_RATE * (1 - DUEL_WIN_RATE) * (1.96 / 0.001) ** 2)


def run(report: Report) -> None:
    exchanges, repeats = (100_000, 2) if report.quick else (3_000_000, 9)
    rates = {}
    for name, target in TARGETS.items():
        setup = example(name)
        # Taken in turns, so that a change in the machine's speed touches both.
        pairs = [(kernel_rates(setup, exchanges), baseline_rate(setup, exchanges)) for _ in range(repeats)]
        (trials, per_second), plain = max(each[0] for each in pairs), max(each[1] for each in pairs)
        rates[name] = trials, plain
        report.figure(f"{name}: kernel", trials, "trials/s")
        report.figure(f"{name}: kernel", per_second, "exchanges/s")
        report.figure(f"{name}: baseline.py", plain, "trials/s")
        report.figure(f"{name}: kernel against baseline.py", trials / plain, "times", at_least=target)
    for name in OTHERS:
        trials, per_second = max(kernel_rates(example(name), exchanges) for _ in range(repeats))
        report.figure(f"{name}: kernel", trials, "trials/s")
        report.figure(f"{name}: kernel", per_second, "exchanges/s")

    small, large = (
        max(kernel_rates(battle(size), exchanges) for _ in range(repeats))[1] for size in (20, 200)
    )
    report.figure("cost per exchange, 200 contestants against 20", small / large, "times", at_most=3)

    fighters, scripted = baseline.read_fighters(example("duel")), exchanges // 1500
    by_d20 = scripted / best_seconds(lambda: [duel_with_d20(fighters) for _ in range(scripted)])
    report.figure("duel: a script on d20", by_d20, "trials/s")
    for name, rate in zip(("kernel", "baseline.py", "d20"), (*rates["duel"], by_d20), strict=True):
        report.figure(
            f"duel to 0.1 point ({TRIALS_FOR_A_TENTH:,} trials): {name}", TRIALS_FOR_A_TENTH / rate, "s"
        )
    report.figure("duel solved exactly with icepool", best_seconds(lambda: duel_with_icepool(fighters)), "s")
    report.figure("that solution's error", abs(duel_with_icepool(fighters) - DUEL_WIN_RATE), at_most=1e-6)


def example(name: str) -> Any:
    return json.loads((EXAMPLES / f"{name}.json").read_text())


def battle(size: int) -> Any:
    """The skirmish, scaled to so many contestants."""
    setup = example("skirmish")
    knights, kobolds = (side["contestants"][0] for side in setup["sides"])
    knights["count"] = round(size / 3)
    kobolds["count"] = size - knights["count"]
    return setup


def kernel_rates(setup: Any, exchanges: int) -> tuple[float, float]:
    """Trials and exchanges a second, over about so many exchanges."""
    packed = pack_setup(resolve(msgspec.convert(setup, Setup)))
    trials = max(1, exchanges * 100 // engine.run(packed, 1, 0, 100).exchanges)
    tallies = []
    seconds = best_seconds(lambda: tallies.append(engine.run(packed, 1, 0, trials)), repeats=1)
    return trials / seconds, tallies[0].exchanges / seconds


def baseline_rate(setup: Any, exchanges: int) -> float:
    fighters, rng = baseline.read_fighters(setup), random.Random(1)
    trials = exchanges // (400 * len(fighters))
    return trials / best_seconds(lambda: [baseline.play(fighters, rng) for _ in range(trials)], repeats=1)


def duel_with_d20(fighters: list[baseline.Fighter]) -> int:
    """The winning side, as a bot on the d20 dice library would play it."""
    left = [fighter.endurance for fighter in fighters]
    while True:
        initiative = [d20.roll(f"1d20+{each.agility}").total + random.random() for each in fighters]
        for turn in (0, 1) if initiative[0] > initiative[1] else (1, 0):
            actor, target = fighters[turn], fighters[1 - turn]
            if d20.roll(f"1d20+{actor.to_hit}").total > d20.roll(f"1d20+{target.agility}").total:
                left[1 - turn] -= max(0, d20.roll(f"{actor.dice}d{actor.faces}+{actor.flat}").total)
                if left[1 - turn] <= 0:
                    return turn


def duel_with_icepool(fighters: list[baseline.Fighter]) -> float:
    """The first side's exact chance, as an absorbing Markov chain over what each has left."""
    gap = icepool.d20 - icepool.d20
    blows = [
        (gap + actor.to_hit > target.agility).if_else(
            (actor.dice @ icepool.d(actor.faces) + actor.flat).clip(0), 0
        )
        for actor, target in (fighters, fighters[::-1])
    ]
    goes_first = 2 * (gap + fighters[0].agility - fighters[1].agility) + icepool.d(2) > 1

    def outcome(first: int, second: int, leads: bool, dealt: int, taken: int) -> tuple[int, int]:
        if dealt >= second and (leads or taken < first):
            return 1, 0
        return (0, 1) if taken >= first else (first - taken, second - dealt)

    @cache
    def play_round(first: int, second: int) -> Any:
        return (
            icepool.map(outcome, first, second, goes_first, *blows) if first and second else (first, second)
        )

    start = icepool.Die([(fighters[0].endurance, fighters[1].endurance)])
    return float(start.map(play_round, star=True, repeat="inf").probability((1, 0)))
