"""`upperhand simulate`: many trials of one set-up, here or on a server; or one of them in sentences."""

import secrets
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

import click
from msgspec.structs import replace

from upperhand.analysis.simulations.simulation import check_trial, prepare, simulation_of
from upperhand.cli.client import Server, server_options
from upperhand.cli.progress import progress_bar
from upperhand.cli.simulation_report import print_simulation
from upperhand.cli.terminal import plain, print_json, print_warnings
from upperhand.formats.decoding import convert
from upperhand.formats.files import read_setup
from upperhand.jobs.local import run_locally
from upperhand.schemas import limits
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.simulations import Simulation, SimulationRequest, TrialLog
from upperhand.store.core import names

LABEL = "Simulating"
LOCAL_ID = "local"

PageAfter = Callable[[int], TrialLog]


@click.command("simulate")
@click.argument("file", type=click.File("rb"))
@click.option(
    "--trials", metavar="N", help="How many to play; with --precision, the most.  [default: 100000]"
)
@click.option("--seed", metavar="S", help="The same seed gives the same result.  [default: a random one]")
@click.option(
    "--precision", metavar="P", help="Stop once every win rate is known to within P, such as 0.002."
)
@click.option(
    "--trial",
    type=click.IntRange(0, limits.TRIALS - 1),
    metavar="N",
    help="Print trial N (from 0) in sentences, in place of the result.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON, as the API would.")
@server_options
def command(
    file: BinaryIO,
    trials: str | None,
    seed: str | None,
    precision: str | None,
    trial: int | None,
    as_json: bool,
    url: str | None,
    key: str | None,
    data_dir: Path,
) -> None:
    """Simulate the set-up in FILE (JSON or YAML; - is standard input), on all cores or with --url."""
    setup = read_setup(file.read(limits.BODY_BYTES + 1), file.name)
    numbers: object = {"contest": {"sides": []}, "trials": trials, "seed": seed, "precision": precision}
    request = replace(convert(numbers, SimulationRequest), contest=setup)
    if trial is not None:
        check_trial(trial, request.trials or limits.TRIALS, "--trial")
    if url:
        with Server(url, key, data_dir) as server:
            _use_server(server, request, trial, as_json)
    elif trial is None:
        _print(_simulate_here(request), as_json)
    else:
        _replay_here(request, trial, as_json)


def _simulate_here(request: SimulationRequest) -> Simulation:
    plan, record = prepare(request, secrets.randbits(32))
    created = names.now()
    with progress_bar(LABEL) as show:
        finished = run_locally(plan, lambda progress: show(progress.trials_done, plan.trials))
    entry = Entry(id=LOCAL_ID, name=plan.setup.name, created=created)
    return simulation_of(entry, record, finished.progress, finished.result)


def _replay_here(request: SimulationRequest, trial: int, as_json: bool) -> None:
    from upperhand.history.trial_log import TrialReplay

    plan, record = prepare(request, secrets.randbits(32))
    print_warnings(record.warnings)
    replay = TrialReplay(plan.setup, plan.seed, trial)
    while not replay.finished:
        replay.advance()
    state_id = f"{LOCAL_ID}-{trial}"
    _print_trial(lambda after: replay.page(state_id, after, limits.PAGE_ITEMS), trial, plan.seed, as_json)


def _use_server(server: Server, request: SimulationRequest, trial: int | None, as_json: bool) -> None:
    if trial is not None and request.trials is None:
        request = replace(request, trials=trial + 1, precision=None)
    queued = server.post("/v1/simulations", request, Simulation)
    path = f"/v1/simulations/{queued.id}"
    print_warnings(queued.warnings)
    if trial is not None:
        page_path = f"{path}/trials/{trial}"
        _print_trial(lambda after: server.get(page_path, TrialLog, after=after), trial, queued.seed, as_json)
        return
    with progress_bar(LABEL) as show:
        done = server.follow(path, Simulation, lambda now: show(now.trials_done, now.trials))
    unsaid = [warning for warning in done.warnings if warning not in queued.warnings]
    _print(done if as_json else replace(done, warnings=unsaid), as_json)


def _print(simulation: Simulation, as_json: bool) -> None:
    if as_json:
        print_json(simulation)
    else:
        print_simulation(simulation)


def _print_trial(page_after: PageAfter, trial: int, seed: int, as_json: bool) -> None:
    if as_json:
        pages = list(_pages(page_after))
        print_json(replace(pages[-1], events=[event for page in pages for event in page.events]))
        return
    click.secho(f"Trial {trial} of seed {seed}", bold=True)
    shown_round = None
    for page in _pages(page_after):
        for event in page.events:
            if event.seq > 1 and event.round != shown_round:
                shown_round = event.round
                click.secho(f"\nRound {shown_round}", bold=True)
            click.echo(plain(event.text or ""))


def _pages(page_after: PageAfter) -> Iterator[TrialLog]:
    yield (page := page_after(0))
    while page.next:
        yield (page := page_after(int(page.next)))
