"""`upperhand balance`: find the value of one number that gives a side a wanted win rate."""

from pathlib import Path
from typing import Any, BinaryIO

import click

import upperhand
from upperhand.analysis.kinds import BALANCE
from upperhand.analysis.study.subjects import subject_of
from upperhand.cli import files, jobs
from upperhand.cli.study_reports import print_balance
from upperhand.cli.targets import MEASURES, rate_in, target_in
from upperhand.formats.reading.subjects import read_subject


@click.command("balance")
@click.argument("file", type=click.File("rb"))
@click.option("--knob", required=True, help="The number to find, such as Kobold.count, Orc.BE or Orc.damage.")
@click.option("--target", required=True, metavar="RATE", help="0.7 or 70%; a grade, like hard; or rounds.")
@click.option(
    "--measure",
    type=click.Choice(list(MEASURES), case_sensitive=False),
    default="win",
    help="Aim at the chance to win, that someone goes down, ends down, or in d20 dies; or at the rounds.",
)
@click.option("--sharp", is_flag=True, help="Hold the target against the tactics that the coach finds.")
@click.option("--side", help="Whose rate that is.  [default: the first side]")
@click.option("--values", metavar="1..20", help="The values to try.  [default: the knob's usual range]")
@click.option("--tolerance", metavar="RATE", help="How near the target is near enough.  [default: 5%]")
@click.option(
    "--trials", metavar="N", help="The most for one value, and those that confirm.  [default: 100000]"
)
@click.option("--save", type=files.OUTPUT_FILE, help="Write the set-up with the value found, as JSON.")
@jobs.study_options
def command(
    file: BinaryIO,
    target: str,
    measure: str,
    values: str | None,
    tolerance: str | None,
    save: Path | None,
    as_json: bool,
    out: Path | None,
    url: str | None,
    key: str | None,
    data_dir: Path,
    **options: Any,
) -> None:
    """Find the value of one number in FILE, a set-up or an adventure, that gives a wanted win rate."""
    files.check_output(out, "--out", file)
    files.check_output(save, "--save", file)
    balance, result = jobs.run(
        upperhand.balance,
        jobs.where(url, key, data_dir),
        read_subject(files.read_file(file), file.name),
        target=target if measure == "rounds" else target_in(target),
        measure=MEASURES[measure],
        values=None if values is None else jobs.whole_numbers(values, "--values"),
        tolerance=None if tolerance is None else rate_in(tolerance, "--tolerance"),
        **options,
    )
    if save:
        files.write_output(save, files.as_json_file(subject_of(result)))
    jobs.deliver(
        balance,
        as_json,
        out,
        csv=lambda: BALANCE.csv(balance),
        tables=lambda: print_balance(balance, result),
    )
