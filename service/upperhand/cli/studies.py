"""What `batch`, `balance` and `weigh` share: their options, where they run, and where the result goes."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, Protocol, TypeVar

import click
import msgspec

from upperhand.analysis.study.studies import StudyPlan
from upperhand.cli.client import Server, server_options
from upperhand.cli.progress import progress_bar
from upperhand.cli.terminal import print_json, print_warnings
from upperhand.formats.reading.decoding import convert
from upperhand.inprocess import running
from upperhand.schemas import limits
from upperhand.schemas.jobs.studies import KNOB_VALUES, StudySummary


class WarnedStudy(Protocol):
    @property
    def warnings(self) -> list[str]: ...


View = TypeVar("View", bound=StudySummary)
Request = TypeVar("Request")
Function = TypeVar("Function", bound=Callable[..., Any])
Show = Callable[[int, int], None]

LOCAL_ID = running.LOCAL_ID
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)

_SPAN = re.compile(r"([+-]?\d{1,9})(?:\s*(?:\.\.|-|\u2013)\s*([+-]?\d{1,9})(?:\s*/\s*([1-9]\d{0,8}))?)?")


def study_options(function: Function) -> Function:
    """Adds the parameters `seed`, `as_json` and `out`, and those of `server_options`."""
    seed = click.option(
        "--seed", metavar="S", help="The same seed gives the same result.  [default: a random one]"
    )
    as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, as the API would.")
    out = click.option("--out", type=OUTPUT_FILE, help="Also write the result to this .csv or .json file.")
    return seed(as_json(out(server_options(function))))


def read_file(file: BinaryIO) -> bytes:
    """At most one byte past the limit, which is enough to be refused."""
    return file.read(limits.BODY_BYTES + 1)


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


def check_output(out: Path | None, option: str, *inputs: BinaryIO | None) -> None:
    """Refuse, before the work is done, a file that cannot or should not be written."""
    if out is None:
        return
    if not out.parent.is_dir():
        raise click.BadParameter(f"the folder {str(out.parent)!r} does not exist", param_hint=option)
    if out.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise click.BadParameter(
            "workbooks are not written; name a .csv file, which opens alike", param_hint=option
        )
    if any(file and Path(file.name).resolve() == out.resolve() for file in inputs):
        raise click.BadParameter("that would overwrite the input; name another file", param_hint=option)


def write_output(out: Path, content: bytes) -> None:
    try:
        out.write_bytes(content)
    except OSError as error:
        raise click.FileError(str(out), error.strerror) from error


def as_json_file(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def run_here(
    plan: StudyPlan[Any, Any],
    name: str | None,
    kind: type[View],
    on_stage: Callable[[list[Any]], None] | None = None,
) -> View:
    with progress_bar(kind.__name__) as show:
        return running.run_study(plan, name, kind, show, on_stage)


def run_there(server: Server, path: str, request: object, kind: type[View], **query: str) -> View:
    queued = server.post(path, request, kind)
    click.echo(f"Queued as {path}/{queued.id}", err=True)
    with progress_bar(kind.__name__, server.is_compiling) as show:
        return server.follow(
            f"{path}/{queued.id}", kind, lambda study: running.show_study(show, study), **query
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
