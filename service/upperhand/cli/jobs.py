"""What the commands that run a job share: their options, where they run, and where the result goes."""

import re
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, Protocol, TypeVar

import click
import msgspec
from msgspec.structs import asdict

from upperhand.analysis.kinds import BATCH, Kind, View
from upperhand.cli.client import Server, server_options
from upperhand.cli.files import OUTPUT_FILE, as_json_file, write_output
from upperhand.cli.progress import progress_bar
from upperhand.cli.terminal import print_choices, print_json, print_warnings
from upperhand.formats.reading.decoding import convert
from upperhand.inprocess import running
from upperhand.inprocess.running import Runner
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.jobs.batches import Batch, BatchReport, Matchup
from upperhand.schemas.jobs.studies import KNOB_VALUES


class WarnedStudy(Protocol):
    @property
    def warnings(self) -> list[str]: ...

    @property
    def choices(self) -> list[str]: ...


Request = TypeVar("Request")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

_SPAN = re.compile(r"([+-]?\d{1,9})(?:\s*(?:\.\.|-|\u2013)\s*([+-]?\d{1,9})(?:\s*/\s*([1-9]\d{0,8}))?)?")


def study_options(function: Function) -> Function:
    """Adds the parameters `seed`, `as_json` and `out`, and those of `server_options`."""
    seed = click.option(
        "--seed", metavar="S", help="The same seed gives the same result.  [default: a random one]"
    )
    as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, as the API would.")
    out = click.option("--out", type=OUTPUT_FILE, help="Also write the result to this .csv or .json file.")
    return seed(as_json(out(server_options(function))))


def request_of(kind: type[Request], **fields: object) -> Request:
    """A request from options as they were typed, checked as the API would check it."""
    return convert(msgspec.to_builtins(fields), kind)


def whole_numbers(text: str, option: str) -> list[int]:
    """`1..4`, `1-4`, `0..20/5` for every fifth, or any list of those and single numbers: `1,2,6..8`."""
    numbers: list[int] = []
    for part in text.split(","):
        match = _SPAN.fullmatch(part.strip())
        span = range(int(match[1]), int(match[2] or match[1]) + 1, int(match[3] or 1)) if match else range(0)
        if not span:
            raise click.BadParameter(
                f"{part!r} is no rising range; write 1..6, 0..20/5 or 1,2,4", param_hint=option
            )
        if len(numbers) + len(span) > KNOB_VALUES:
            raise click.BadParameter(f"give at most {KNOB_VALUES} values", param_hint=option)
        numbers += span
    return numbers


def run(function: Callable[..., Result], runner: Runner, *given: Any, **options: Any) -> tuple[Any, Result]:
    """Call one of the library's functions with options as they were typed. Gives the job, and its result."""
    done: list[Any] = []

    def keep(kind: Kind[Any, Any, Any], request: object) -> Any:
        done.append(runner(kind, request))
        return done[0]

    result = function(*given, **options, _runner=keep)
    return done[0], result


def where(url: str | None, key: str | None, data_dir: Path, most_matchups: float = inf) -> Runner:
    """On the server at `url`, or else here. A roster's batch of over `most_matchups` comes without them."""

    def play(kind: Kind[Any, Any, Any], request: object) -> Any:
        if not url:
            with progress_bar(kind.name.capitalize()) as show:
                return running.run(kind, request, show, most_matchups=most_matchups)
        with Server(url, key, data_dir) as server:
            queued = server.post(kind.path, request, kind.view_type)
            click.echo(f"Queued as {kind.path}/{queued.id}", err=True)
            if kind is BATCH:
                batch = follow(server, BATCH, queued.id, partial="false")
                if batch.kind != "sweep" and batch.matchup_count > most_matchups:
                    return BatchReport(**asdict(batch), matchups=[])
                return _with_matchups(server, batch)
            return follow(server, kind, queued.id)

    return play


def _with_matchups(server: Server, batch: Batch) -> BatchReport:
    path, after = f"{BATCH.path}/{batch.id}/matchups", None
    matchups: list[Matchup] = []
    while True:
        page = server.get(path, Page[Matchup], after=after, limit=limits.PAGE_ITEMS)
        matchups += page.items
        if (after := page.next) is None:
            return BatchReport(**asdict(batch), matchups=matchups)


def follow(server: Server, kind: Kind[Any, Any, View], job_id: str, **query: str) -> View:
    with progress_bar(kind.name.capitalize(), server.is_compiling) as show:
        return server.follow(
            f"{kind.path}/{job_id}", kind.view_type, partial(running.show_progress, show), **query
        )


def deliver(
    study: WarnedStudy,
    as_json: bool,
    out: Path | None,
    *,
    csv: Callable[[], str],
    tables: Callable[[], None],
) -> None:
    """Print the result and write its file."""
    if out is not None:
        write_result(out, study, as_json, csv)
    # Before the tables, which a warning may make worthless.
    print_choices(study.choices)
    print_warnings(study.warnings)
    if as_json:
        print_json(study)
    else:
        tables()


def write_result(out: Path, job: object, as_json: bool, csv: Callable[[], str]) -> None:
    """JSON or CSV by the file's name, or else by `as_json`."""
    wants_json = {".json": True, ".csv": False}.get(out.suffix.lower(), as_json)
    # The byte-order mark is what makes Excel read accents right.
    write_output(out, as_json_file(job) if wants_json else csv().encode("utf-8-sig"))
