"""A character's record after few fights and after many, and the recap of a tag."""

from benchmarks.harness import Report, best_seconds, serving
from tests.support.characters import DUMMY, Hero, duel

FEW, MANY = 10, 1_000


def run(report: Report) -> None:
    many, repeats = (2 * FEW, 3) if report.quick else (MANY, 50)
    with serving(workers=0) as server, server.client() as client:
        heroes = {fights: _veteran(client, fights) for fights in (FEW, many)}
        seconds = {}
        for fights, hero in heroes.items():

            def read(hero=hero, fights=fights):
                assert client.get(f"{hero.url}/record", params={"tag": "saga"}).json()["contests"] == fights

            report.figure(f"Record of {fights:,} fights: first read", 1e3 * best_seconds(read, 1), "ms")
            seconds[fights] = best_seconds(read, repeats)
            report.figure(f"Record of {fights:,} fights", 1e3 * seconds[fights], "ms")
        report.figure(
            "The longer record over the shorter", seconds[many] / seconds[FEW], "times", at_most=1.5
        )
        recap = best_seconds(lambda: client.get("/v1/tags/saga/recap").raise_for_status())
        report.figure(f"Recap of a tag with {many + FEW:,} contests", recap, "s")


def _veteran(client, fights):
    hero, auto = Hero(client, attacks=[{"name": "Sword", "dice": "1d8+1"}]), {"control": "auto"}
    for seed in range(fights):
        duel(client, hero.entry | auto, DUMMY | auto, seed=seed, tags=["saga"])
    return hero
