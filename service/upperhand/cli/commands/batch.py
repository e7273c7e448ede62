"""`upperhand batch`: a round robin, a party against each row of a roster, or a sweep."""

from functools import partial
from math import inf
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import click

import upperhand
from upperhand.analysis.kinds import BATCH
from upperhand.cli import files, jobs
from upperhand.cli.roster_options import Reading, roster_options
from upperhand.cli.stored_rosters import opened, stored_option
from upperhand.cli.study_reports import GRID_COLUMNS, LONG_ROWS, print_batch
from upperhand.cli.terminal import print_json
from upperhand.formats.reading.files import read_document
from upperhand.formats.reading.subjects import read_either
from upperhand.formats.rosters import is_setup_file
from upperhand.formats.rosters.starter import STARTER, starter_roster
from upperhand.formats.study_tables import batch_csv
from upperhand.inprocess.sources import party_in
from upperhand.schemas.jobs.batches import BatchRequest, BatchSetup
from upperhand.schemas.setup.rosters import RosterFile


@click.command("batch")
@click.argument("source", metavar="ROSTER")
@click.option("--party", type=click.File("rb"), help="A roster, or a set-up's first side, to meet each row.")
@click.option("--counts", metavar="1..6", help="How many of each row meet the party.  [default: 1]")
@click.option(
    "--sweep",
    "sweeps",
    metavar="KNOB=1..6",
    multiple=True,
    help="Vary a number, such as Kobold.count, of a set-up or adventure in place of ROSTER. Once or twice.",
)
@click.option("--contest", type=click.File("rb"), help="A set-up with no sides: the terms of every match-up.")
@click.option("--sheet", help="The worksheet of ROSTER to read.")
@click.option("--trials", metavar="N", help="For each match-up; with --precision, the most.")
@click.option(
    "--precision",
    metavar="P",
    help="Stop each match-up once its rates are known to within P.  [default: 0.01, without --trials]",
)
@click.option(
    "--matchup",
    type=click.IntRange(0),
    metavar="N",
    help="Play nothing, and print match-up N (from 0) as a set-up for `upperhand simulate`.",
)
@roster_options
@stored_option
@jobs.study_options
def command(
    source: str,
    stored: bool,
    party: BinaryIO | None,
    counts: str | None,
    sweeps: tuple[str, ...],
    contest: BinaryIO | None,
    sheet: str | None,
    reading: Reading,
    matchup: int | None,
    as_json: bool,
    out: Path | None,
    url: str | None,
    key: str | None,
    data_dir: Path,
    **options: Any,
) -> None:
    """Play everyone in ROSTER, a table or a bestiary, against everyone, on all cores or with --url."""
    file = None if stored else opened(source)
    files.check_output(out, "--out", file, party, contest)
    options["counts"] = None if counts is None else jobs.whole_numbers(counts, "--counts")
    options["sweep"] = dict(map(_sweep, sweeps))
    if len(options["sweep"]) < len(sweeps):
        raise click.BadParameter(
            "one number is swept twice; give all its values at once", param_hint="--sweep"
        )
    if sweeps and (party or contest or sheet or stored or any(reading)):
        raise click.UsageError(
            "--sweep varies one set-up; leave out --party, --contest and the options of a roster."
        )
    if file is None:
        options["roster"] = starter_roster() if source == STARTER else RosterFile(stored=source)
    elif sweeps:
        options["contest"] = read_either(files.read_file(file), file.name, BatchSetup)
    elif is_setup_file(data := files.read_roster(file), file.name) and not reading.convert:
        raise click.UsageError(
            "ROSTER is a table, such as CSV or xlsx, or a bestiary. "
            "To vary a set-up, add --sweep, such as Kobold.count=1..6."
        )
    else:
        options["roster"] = reading.file(data, sheet)
    if party:
        data = files.read_roster(party)
        options["party"], options["contest"] = party_in(data, party.name) or (reading.party(data), None)
    if contest:
        options["contest"] = read_document(files.read_file(contest), contest.name, BatchSetup)
    # A summary needs no match-ups, which take as long to put in words as to play.
    most = inf if as_json or out else LONG_ROWS * GRID_COLUMNS
    runner = jobs.where(url, key, data_dir, most) if matchup is None else partial(_print_matchup, matchup)
    report, result = jobs.run(upperhand.batch, runner, **options)
    jobs.deliver(
        report,
        as_json,
        out,
        csv=lambda: batch_csv(report, report.matchups),
        tables=lambda: print_batch(report, result),
    )


def _sweep(text: str) -> tuple[str, list[int]]:
    knob, _, values = text.rpartition("=")
    if not knob:
        raise click.BadParameter(f"write {text!r} like Kobold.count=1..6", param_hint="--sweep")
    return knob, jobs.whole_numbers(values, "--sweep")


def _print_matchup(index: int, _: object, request: BatchRequest) -> NoReturn:
    plan = BATCH.plan(request)
    plan.check_index(index, "--matchup")
    print_json(plan.grid.setup(index) if request.adventure else plan.setup(index))
    raise click.exceptions.Exit
