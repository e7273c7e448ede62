"""`python -m benchmarks.d20_party BESTIARY`: how a usual party fares against the rulebook's budgets."""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import click
from msgspec.structs import replace

from upperhand.formats.rosters.reading import contestants_of, read_roster
from upperhand.kernel.d20 import running
from upperhand.rules.d20.sheets.notation import challenge_of
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.setup.setups import Contestant, Setup, Side

PARTY = ("fighter", "cleric", "rogue", "wizard")
BUDGETS = ("easy", "medium", "hard", "deadly")
# Experience points for each hero. A budget runs up to the next, and the last to half as much again.
THRESHOLDS = {
    1: (25, 50, 75, 100),
    5: (250, 500, 750, 1_100),
    11: (800, 1_600, 2_400, 3_600),
    17: (2_000, 3_900, 5_900, 8_800),
}
# What the points of so many monsters are multiplied by.
GROUPS = {1: 1, 2: 1.5, 4: 2, 6: 2}
POINTS = {"1/8": 25, "1/4": 50, "1/2": 100} | {
    str(challenge): 50 * fifties
    for challenge, fifties in enumerate(
        (4, 9, 14, 22, 36, 46, 58, 78, 100, 118, 144, 168, 200, 230, 260, 300, 360, 400, 440, 500, 660, 820,
         1_000, 1_240), 1
    )
}  # fmt: skip


class Fared(NamedTuple):
    wins: float
    deaths: float
    lost: float
    rounds: float
    foes: str


def encounters(monsters: tuple[Contestant, ...], least: float, below: float) -> Iterator[Contestant]:
    for monster in monsters:
        points = POINTS.get(challenge_of(monster.challenge or "0", "challenge"), 0)
        for count, factor in GROUPS.items():
            if least <= points * count * factor / len(PARTY) < below:
                yield replace(monster, count=count)


def fared(level: int, foes: Contestant, trials: int) -> Fared:
    party = tuple(Contestant(class_=name, level=level) for name in PARTY)
    setup = resolve(Setup(sides=(Side(contestants=party), Side(contestants=(foes,)))))
    tally = running.run(running.pack_setup(setup), 1, 0, trials, details=True)
    assert tally.details
    heroes = tally.details.contestants[: len(PARTY)]
    left = sum(points * count for each in heroes for points, count in each.left.items()) / trials
    return Fared(
        wins=sum(each.count for each in tally.endings if each.winner == 0) / trials,
        deaths=sum(each.died for each in heroes) / trials / len(PARTY),
        lost=1 - left / sum(each.hp or 0 for each in setup.sides[0].contestants),
        rounds=sum(each.count * each.rounds for each in tally.endings) / trials,
        foes=f"{foes.count} {foes.name}",
    )


@click.command()
@click.argument("bestiary", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--trials", default=200, help="Trials of each encounter.")
@click.option("--worst", default=1, help="How many of each budget's worst encounters to name.")
def main(bestiary: Path, trials: int, worst: int) -> None:
    monsters = contestants_of(read_roster(bestiary.read_bytes(), "d20"))
    click.echo(
        "| Level | Budget | Encounters | Wins | Heroes dead | Hit points lost | Rounds | Fewest wins |"
    )
    click.echo("| --- " * 8 + "|")
    for level, thresholds in THRESHOLDS.items():
        for budget, least, below in zip(
            BUDGETS, thresholds, (*thresholds[1:], 1.5 * thresholds[-1]), strict=True
        ):
            played = sorted(fared(level, foes, trials) for foes in encounters(monsters, least, below))
            if played:
                wins, deaths, lost, rounds = (mean(each[place] for each in played) for place in range(4))
                named = ", ".join(
                    f"{each.foes} ({100 * each.wins:.0f} %)" for each in played[:worst] if each.wins < 0.995
                )
                shares = f"{100 * wins:.1f} % | {100 * deaths:.1f} % | {100 * lost:.0f} %"
                click.echo(f"| {level} | {budget} | {len(played)} | {shares} | {rounds:.1f} | {named} |")


if __name__ == "__main__":
    main()
