"""The kernel on one core, beside the other ways to get the same answer."""

import json
import random
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from statistics import median
from typing import Any

import d20
import icepool
import msgspec

from benchmarks import baseline
from benchmarks.harness import EXAMPLES, Report, best_seconds
from benchmarks.released import OURS, answering, checked_out
from upperhand.kernel import adventures, engine
from upperhand.kernel.packing.contest import pack_setup
from upperhand.rules.adventure.resolve import resolve_adventure
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import ResolvedSetup, Setup

TARGETS = {"duel": 150, "skirmish": 120}
OTHERS = ("bridge-ambush", "witch-hunt", "combat-cooking", "swordplay")
RUNS = 7
DUEL_WIN_RATE = 0.38771652
# Enough for a 95 % interval of 0.1 point either way at that rate.
TRIALS_FOR_A_TENTH = round(DUEL_WIN_RATE * (1 - DUEL_WIN_RATE) * (1.96 / 0.001) ** 2)

_TIMER = """
import json, sys, time, warnings
import upperhand

warnings.simplefilter("ignore")
for line in sys.stdin:
    setup, trials = json.loads(line)
    upperhand.simulate(setup, trials=1)
    began = time.process_time()
    upperhand.simulate(setup, trials=trials, seed=1)
    print(time.process_time() - began, flush=True)
"""


class Timed:
    """A set-up, with the number of its trials that has about so many exchanges."""

    def __init__(self, setup: Any, exchanges: int) -> None:
        self.setup = setup
        self.packed = pack_setup(setup if isinstance(setup, ResolvedSetup) else resolved(setup))
        self.trials = max(1, exchanges * 100 // engine.run(self.packed, 1, 0, 100).exchanges)
        self.exchanges = engine.run(self.packed, 1, 0, self.trials).exchanges

    def seconds(self) -> float:
        """With the details that a simulation counts."""
        return processor_seconds(partial(engine.run, self.packed, 1, 0, self.trials, details=True))

    def per_exchange(self) -> float:
        return self.seconds() / self.exchanges


def run(report: Report) -> None:
    exchanges, turns = (100_000, 3) if report.quick else (2_000_000, 15)
    timed = {name: Timed(example(name), exchanges) for name in (*TARGETS, *OTHERS, "dragon", "rooftop")}
    report.note("The kernel is timed as a simulation runs it: in the same build, counting every detail.")
    rates = {}
    for name, each in timed.items():
        seconds = min(each.seconds() for _ in range(turns))
        rates[name] = each.trials / seconds
        report.figure(f"{name}: kernel", rates[name], "trials/s")
        report.figure(f"{name}: kernel", each.exchanges / seconds, "exchanges/s")
    with (
        checked_out(report.against) as tree,
        answering(tree, _TIMER) as theirs,
        answering(OURS, _TIMER) as ours,
    ):
        for name, each in timed.items():
            before, now = (partial(timer, each.setup, each.trials) for timer in (theirs, ours))
            times = median(in_turns(before, now, turns))
            report.figure(f"{name}: simulated in the library, against {report.against}", times, "times")
    against_baseline(report, exchanges)

    share = median(in_turns(timed["skirmish"].per_exchange, timed["dragon"].per_exchange, turns))
    report.figure("dragon: exchanges a second, of the skirmish's", 100 * share, "%", at_least=40)
    sizes(report, exchanges, turns)
    adventure(report, exchanges, turns)
    other_ways(report, exchanges, rates["duel"])


def in_turns(one: Callable[[], float], other: Callable[[], float], turns: int) -> list[float]:
    """One time over another, taken in turns so that a change in the machine's speed touches both."""
    return [one() / other() for _ in range(turns)]


def processor_seconds(work: Callable[[], object]) -> float:
    began = time.thread_time()
    work()
    return time.thread_time() - began


def against_baseline(report: Report, exchanges: int) -> None:
    """Python's speed differs from process to process, so each run has its own."""
    count = 1 if report.quick else RUNS
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        runs = list(pool.map(times_the_baseline, [exchanges] * count))
    for name, target in TARGETS.items():
        times = [each[name] for each in runs]
        report.figure(f"{name}: against baseline.py, lowest of {count} runs", min(times), "times")
        report.figure(f"{name}: against baseline.py, median", median(times), "times", at_least=target)
        report.figure(f"{name}: against baseline.py, highest", max(times), "times")


def times_the_baseline(exchanges: int) -> dict[str, float]:
    timed = {name: Timed(example(name), exchanges) for name in TARGETS}
    return {
        name: median(in_turns(partial(baseline_seconds, each.setup, each.trials), each.seconds, 3))
        for name, each in timed.items()
    }


def sizes(report: Report, exchanges: int, turns: int) -> None:
    for name, scaled, size in (("skirmish", battle, 20), ("dragon", lair, 8), ("dragon", lair, 24)):
        small, large = Timed(scaled(size), exchanges), Timed(scaled(10 * size), exchanges)
        times = median(in_turns(large.per_exchange, small.per_exchange, turns))
        report.figure(
            f"{name}: cost per exchange, {10 * size} contestants against {size}", times, "times", at_most=3
        )


def adventure(report: Report, exchanges: int, turns: int) -> None:
    """Against the time that as many exchanges take in each of its fights alone."""
    barrow = resolve_adventure(msgspec.convert(example("barrow"), Adventure))
    play = partial(adventures.run, adventures.pack_adventure(barrow), 1, 0, exchanges // 100)
    fights = [
        (Timed(scene.setup, tally.fight.exchanges), tally.fight.exchanges)
        for scene, tally in zip(barrow.scenes, play().scenes, strict=True)
        if tally.fight
    ]

    def alone() -> float:
        return sum(each.per_exchange() * count for each, count in fights)

    seconds = min(processor_seconds(play) for _ in range(turns))
    report.figure("barrow: kernel", exchanges // 100 / seconds, "trials/s")
    share = median(in_turns(alone, partial(processor_seconds, play), turns))
    report.figure("barrow: exchanges a second, of its fights' alone", 100 * share, "%", at_least=80)


def other_ways(report: Report, exchanges: int, kernel_rate: float) -> None:
    fighters, scripted = baseline.read_fighters(example("duel")), exchanges // 1500
    by_d20 = scripted / best_seconds(lambda: [duel_with_d20(fighters) for _ in range(scripted)])
    plain = exchanges / min(baseline_seconds(example("duel"), exchanges) for _ in range(3))
    for name, rate in (("kernel", kernel_rate), ("baseline.py", plain), ("a script on d20", by_d20)):
        report.figure(f"duel: {name}", rate, "trials/s")
        report.figure(
            f"duel to 0.1 point ({TRIALS_FOR_A_TENTH:,} trials): {name}", TRIALS_FOR_A_TENTH / rate, "s"
        )
    report.figure("duel solved exactly with icepool", best_seconds(lambda: duel_with_icepool(fighters)), "s")
    report.figure("that solution's error", abs(duel_with_icepool(fighters) - DUEL_WIN_RATE), at_most=1e-6)


def example(name: str) -> Any:
    return json.loads((EXAMPLES / f"{name}.json").read_text())


def resolved(setup: Any) -> ResolvedSetup:
    return resolve(msgspec.convert(setup, Setup))


def battle(size: int) -> Any:
    """The skirmish, scaled to so many contestants."""
    setup = example("skirmish")
    knights, kobolds = (side["contestants"][0] for side in setup["sides"])
    knights["count"] = round(size / 3)
    kobolds["count"] = size - knights["count"]
    return setup


def lair(size: int) -> Any:
    """The dragon's lair, with everyone copied until there are so many."""
    setup = example("dragon")
    everyone = [each for side in setup["sides"] for each in side["contestants"]]
    times = size // sum(each.get("count", 1) for each in everyone)
    for each in everyone:
        each["count"] = times * each.get("count", 1)
    return setup


def baseline_seconds(setup: Any, trials: int) -> float:
    """What so many trials would take, going by a hundredth of them."""
    fighters, rng, played = baseline.read_fighters(setup), random.Random(1), max(1, trials // 100)
    return processor_seconds(lambda: [baseline.play(fighters, rng) for _ in range(played)]) * trials / played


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
