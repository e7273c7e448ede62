"""`upperhand levers`: whether a world's prices leave any one thing the best buy."""

import click

from upperhand.analysis.levers.study import plan_levers
from upperhand.cli.jobs import request_of
from upperhand.cli.named_files import read_world
from upperhand.cli.progress import progress_bar
from upperhand.cli.terminal import percent, plain, print_json, print_table
from upperhand.schemas.jobs.levers import LeverOptions, LeverRow


@click.command("levers")
@click.argument("world")
@click.option("--budget", metavar="N", help="The points of each fighter.  [default: the world's]")
@click.option("--share", metavar="P", help="The percentage of them that is spent plainly.  [default: 50]")
@click.option("--trials", metavar="N", help="For each match-up.  [default: 400]")
@click.option("--seed", metavar="S", help="[default: 0]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with every sheet that was built.")
def command(world: str, as_json: bool, **options: str | None) -> None:
    """Spend part of a budget on each lever in turn, and play a round robin, with no server.

    WORLD is a world's file, or the name of an example such as fair-play.
    """
    plan = plan_levers(read_world(world, "WORLD"), request_of(LeverOptions, **options))
    with progress_bar("Levers") as show:
        from upperhand.jobs.local import run_locally

        study = run_locally(plan, lambda progress: show(progress.stage_done, progress.stage_trials)).result
    if as_json:
        print_json(study)
        return
    for title, is_main in (("Lever", True), ("Others, against those", False)):
        print_table(
            (title, "Wins", "Alone", "Three a side"),
            (_cells(row) for row in study.rows if row.is_main == is_main),
        )
        click.echo()
    click.echo(plain(study.text))


def _cells(row: LeverRow) -> list[str]:
    if not row.sheets:
        return [row.lever, "out of reach", "", ""]
    return [row.lever, *(percent(rate or 0) for rate in (row.win_rate, row.alone, row.together))]
