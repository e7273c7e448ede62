"""`python -m benchmarks [TOPIC...]`: runs each module here that exports `run(report)`."""

import importlib
import re
from pathlib import Path

import click

from benchmarks.harness import Report, hardware
from benchmarks.released import LAST_RELEASE

TOPICS = sorted(
    path.stem
    for path in Path(__file__).parent.glob("*.py")
    if re.search(r"^def run\(", path.read_text(encoding="utf-8"), re.MULTILINE)
)


@click.command()
@click.argument("topics", nargs=-1, type=click.Choice(TOPICS))
@click.option("--quick", is_flag=True, help="Do little work, to see that the benchmarks run.")
@click.option(
    "--against", default=LAST_RELEASE, metavar="COMMIT", help="Compare with this, and not the last release."
)
def main(topics: tuple[str, ...], quick: bool, against: str) -> None:
    """Measure Upperhand against its targets. Use a quiet machine."""
    click.echo(hardware())
    report = Report(quick=quick, against=against)
    for topic in topics or TOPICS:
        click.echo(f"\n{topic}")
        importlib.import_module(f"benchmarks.{topic}").run(report)
    click.echo(f"\nTargets: {len(report.met)} met, {len(report.missed)} missed.")
    for name in report.missed:
        click.echo(f"  missed: {name}")


main()
