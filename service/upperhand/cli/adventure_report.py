"""An adventure's result as tables and a verdict."""

from collections.abc import Sequence

import click

from upperhand.cli.simulation_report import (
    LEFT_LEGEND,
    how_to_read,
    left_cell,
    print_contest,
    rate_cell,
    time_at_table,
)
from upperhand.cli.terminal import percent, plain, print_choices, print_table, print_warnings
from upperhand.rules.d20.words import SLOTS
from upperhand.schemas.jobs.adventure_runs import AdventureResult, AdventureRun, HeroResult


def print_adventure(run: AdventureRun, scene: int | None = None, unfold: bool = False) -> None:
    """With a `scene`, the tables of that contest take the place of the party's."""
    result = run.result
    assert result, "only a run that is done is reported"
    click.secho(plain(f"{run.name or 'Adventure'}: {run.trials_done:,} trials, seed {run.seed}"), bold=True)
    click.echo(f"\n{plain(result.verdict.text)}\n{time_at_table(result.table_time)}\n")
    low, high = result.interval
    click.echo(
        f"Victory in {percent(result.win_rate, 2)} (95 % interval {100 * low:.2f} to {percent(high, 2)})\n"
    )
    _print_scenes(result)
    click.echo()
    if scene is None:
        _print_party(result)
    elif fight := result.scenes[scene].fight:
        click.secho(plain(result.scenes[scene].name), bold=True)
        print_contest(fight, unfold)
    else:
        click.echo(plain(f"No trial played a contest in {result.scenes[scene].name}."))
    click.echo()
    click.echo(how_to_read(result.notable, run.seed))
    print_choices(run.choices)
    print_warnings(run.warnings)


def _print_scenes(result: AdventureResult) -> None:
    rows = [
        [
            scene.name,
            percent(scene.reached_rate),
            "rest" if scene.kind == "rest" else rate_cell(scene.win_rate),
            rate_cell(scene.defeat_rate or None),
            rate_cell(scene.victory_rate or None),
            rate_cell(round(scene.drain or 0, 3) or None),
            f"{scene.fight.rounds.mean:.1f}" if scene.fight else "",
        ]
        for scene in result.scenes
    ]
    header = ["Scene", "Reached", "Won", "Defeat here", "Victory here", "Drain", "Rounds"]
    is_d20 = result.any_died_rate is not None
    if is_d20:
        header += ["A death", "Slots", "Hit dice"]
        for row, scene in zip(rows, result.scenes, strict=True):
            spent = (f"{each:.1f}" if each else "" for each in (scene.slots_spent, scene.hit_dice_spent))
            row += [rate_cell(scene.any_died_rate or None), *spent]
    print_table(header, rows)
    uses = "spell slots" if is_d20 else "daily uses"
    click.echo(f"Won is of those who reach it. Drain is what it takes of full health and {uses}.")


def _print_party(result: AdventureResult) -> None:
    rows = [
        _hero_row(scene.name if hero is scene.heroes[0] else "", hero, hero.fell_rate)
        for scene in result.scenes
        for hero in scene.heroes
    ]
    rows += [_hero_row("(the end)" if hero is result.heroes[0] else "", hero, 0) for hero in result.heroes]
    header = ["On entering", "Hero", "Daily uses left", "Standing", "Left (10/50/90 %)", "Is or goes down"]
    print_table(header, rows, text_columns=3)
    click.echo(LEFT_LEGEND)


def _hero_row(place: str, hero: HeroResult, fell_rate: float) -> Sequence[str]:
    slots = "/".join(f"{left:.1f}" for name, left in hero.uses.items() if name in SLOTS)
    others = (f"{name} {left:.1f}" for name, left in hero.uses.items() if name not in SLOTS)
    uses = ", ".join([*[f"Slots {slots}"] * bool(slots), *others])
    return [
        place,
        hero.label,
        uses,
        percent(hero.standing_rate),
        left_cell(hero.left),
        rate_cell(fell_rate or None),
    ]
