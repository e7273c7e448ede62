"""`upperhand balance`: find the value of one number that gives a side a wanted win rate."""

import secrets
from pathlib import Path
from typing import BinaryIO

import click
from msgspec.structs import replace

from upperhand.analysis.study.balancing import plan_balance
from upperhand.cli import studies
from upperhand.cli.client import Server
from upperhand.cli.study_reports import print_balance
from upperhand.formats.coercion import number_in
from upperhand.formats.files import read_setup
from upperhand.formats.study_tables import balance_csv
from upperhand.schemas.balances import Balance, BalanceRequest


@click.command("balance")
@click.argument("file", type=click.File("rb"))
@click.option("--knob", required=True, help="The number to find, such as Kobold.count, Orc.BE or Orc.damage.")
@click.option("--target", required=True, metavar="RATE", help="The wanted win rate: 0.7 or 70%.")
@click.option("--side", help="Whose win rate that is.  [default: the first side]")
@click.option("--values", metavar="1..20", help="The values to try.  [default: the knob's usual range]")
@click.option("--tolerance", metavar="RATE", help="How near the target is near enough.  [default: 5%]")
@click.option(
    "--trials", metavar="N", help="The most for one value, and those that confirm.  [default: 100000]"
)
@click.option("--save", type=studies.OUTPUT_FILE, help="Write the set-up with the value found, as JSON.")
@studies.study_options
def command(
    file: BinaryIO,
    knob: str,
    target: str,
    side: str | None,
    values: str | None,
    tolerance: str | None,
    trials: str | None,
    save: Path | None,
    seed: str | None,
    as_json: bool,
    out: Path | None,
    url: str | None,
    key: str | None,
    data_dir: Path,
) -> None:
    """Find the value of one number in the set-up FILE that gives a side a wanted win rate."""
    studies.check_output(out, "--out", file)
    studies.check_output(save, "--save", file)
    request = studies.request_of(
        BalanceRequest,
        contest={"sides": []},
        knob=knob,
        target=_rate(target, "--target"),
        side=side,
        values=None if values is None else studies.whole_numbers(values, "--values"),
        tolerance=None if tolerance is None else _rate(tolerance, "--tolerance"),
        trials=trials,
        seed=seed,
    )
    request = replace(request, contest=read_setup(studies.read_file(file), file.name))
    if url:
        with Server(url, key, data_dir) as server:
            balance = studies.run_there(server, "/v1/balances", request, Balance)
    else:
        balance = studies.run_here(plan_balance(request, secrets.randbits(32)), request.contest.name, Balance)
    result = balance.result
    assert result, "a balance that is done has a result"
    if save:
        studies.write_output(save, studies.as_json_file(result.contest))
    studies.deliver(
        balance,
        as_json,
        out,
        csv=lambda: balance_csv(balance.knob, result),
        tables=lambda: print_balance(balance, result),
    )


def _rate(text: str, option: str) -> float:
    number = number_in(text.strip().removesuffix("%"))
    rate = number if number is None or "%" not in text else number / 100
    if rate is None or not 0 <= rate <= 1:
        raise click.BadParameter(f"{text!r} is not a rate; write it like 0.7 or 70%", param_hint=option)
    return float(rate)
