"""`upperhand batch`: a round robin, a party against each row of a roster, or a sweep."""

from pathlib import Path
from typing import BinaryIO

import click
from msgspec.structs import asdict, replace

from upperhand.analysis.kinds import BATCH
from upperhand.cli import files, jobs
from upperhand.cli.client import Server
from upperhand.cli.progress import progress_bar
from upperhand.cli.roster_options import Reading, roster_options
from upperhand.cli.study_reports import print_batch
from upperhand.cli.terminal import print_json
from upperhand.formats.reading.files import is_setup_name, read_document
from upperhand.formats.reading.subjects import read_either
from upperhand.formats.rosters import is_party_setup
from upperhand.formats.study_tables import batch_csv
from upperhand.inprocess import running
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.jobs.batches import Batch, BatchReport, BatchRequest, BatchSetup, Matchup
from upperhand.schemas.setup.adventures import Adventure


@click.command("batch")
@click.argument("file", type=click.File("rb"), metavar="ROSTER")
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
@click.option(
    "--trials", metavar="N", help="For each match-up; with --precision, the most.  [default: 10000]"
)
@click.option("--precision", metavar="P", help="Stop each match-up once its rates are known to within P.")
@click.option(
    "--matchup",
    type=click.IntRange(0),
    metavar="N",
    help="Play nothing, and print match-up N (from 0) as a set-up for `upperhand simulate`.",
)
@roster_options
@jobs.study_options
def command(
    file: BinaryIO,
    party: BinaryIO | None,
    counts: str | None,
    sweeps: tuple[str, ...],
    contest: BinaryIO | None,
    sheet: str | None,
    reading: Reading,
    trials: str | None,
    precision: str | None,
    matchup: int | None,
    seed: str | None,
    as_json: bool,
    out: Path | None,
    url: str | None,
    key: str | None,
    data_dir: Path,
) -> None:
    """Play everyone in ROSTER (CSV or xlsx) against everyone, on all cores or with --url."""
    files.check_output(out, "--out", file, party, contest)
    request = jobs.request_of(
        BatchRequest,
        counts=jobs.whole_numbers(counts, "--counts") if counts is not None else None,
        sweep=[_sweep(text) for text in sweeps],
        trials=trials,
        precision=precision,
        seed=seed,
    )
    if sweeps and (party or contest or sheet or any(reading)):
        raise click.UsageError(
            "--sweep varies one set-up; leave out --party, --contest and the options of a roster."
        )
    if not sweeps and not reading.convert and is_setup_name(file.name):
        raise click.UsageError(
            "ROSTER is CSV or xlsx. To vary a set-up, add --sweep, such as Kobold.count=1..6."
        )
    if sweeps:
        request = _with_swept(request, file)
    else:
        request = replace(request, roster=reading.file(files.read_file(file), sheet))
        request = _with_party(request, party, reading) if party else request
        request = replace(request, contest=_setup(contest)) if contest else request
    if matchup is not None:
        plan = BATCH.plan(request)
        plan.check_index(matchup, "--matchup")
        print_json(plan.grid.setup(matchup) if request.adventure else plan.setup(matchup))
        return
    if url:
        with Server(url, key, data_dir) as server:
            report = _run_there(server, request)
    else:
        with progress_bar(Batch.__name__) as show:
            report = running.run_batch(request, show)
    result = report.result
    assert result, "a batch that is done has a result"
    jobs.deliver(
        report,
        as_json,
        out,
        csv=lambda: batch_csv(report, report.matchups),
        tables=lambda: print_batch(report, result),
    )


def _sweep(text: str) -> dict[str, object]:
    knob, _, values = text.rpartition("=")
    if not knob:
        raise click.BadParameter(f"write {text!r} like Kobold.count=1..6", param_hint="--sweep")
    return {"knob": knob, "values": jobs.whole_numbers(values, "--sweep")}


def _setup(file: BinaryIO) -> BatchSetup:
    return read_document(files.read_file(file), file.name, BatchSetup)


def _with_swept(request: BatchRequest, file: BinaryIO) -> BatchRequest:
    swept = read_either(files.read_file(file), file.name, BatchSetup)
    return (
        replace(request, adventure=swept) if isinstance(swept, Adventure) else replace(request, contest=swept)
    )


def _with_party(request: BatchRequest, party: BinaryIO, reading: Reading) -> BatchRequest:
    data = files.read_file(party)
    if not is_party_setup(data, party.name):
        return replace(request, party=reading.party(data))
    setup = read_document(data, party.name, BatchSetup)
    if not setup.sides:
        raise click.BadParameter("that set-up has no side to be the party", param_hint="--party")
    return replace(request, party=setup.sides[0].contestants, contest=replace(setup, name=None, sides=()))


def _run_there(server: Server, request: BatchRequest) -> BatchReport:
    batch = jobs.run_there(server, BATCH, request, partial="false")
    matchups: list[Matchup] = []
    after = None
    while True:
        page = server.get(
            f"/v1/batches/{batch.id}/matchups", Page[Matchup], after=after, limit=limits.PAGE_ITEMS
        )
        matchups += page.items
        if (after := page.next) is None:
            return BatchReport(**asdict(batch), matchups=matchups)
