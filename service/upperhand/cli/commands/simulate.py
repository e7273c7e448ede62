"""`upperhand simulate`: many trials of a set-up or an adventure, here or on a server; or one in sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import click
from msgspec.structs import replace

import upperhand
from upperhand.analysis.adventures.trials import trial_of
from upperhand.analysis.kinds import ADVENTURE, SIMULATION, Kind
from upperhand.analysis.simulations.simulation import check_trial
from upperhand.cli import files, jobs
from upperhand.cli.adventure_report import print_adventure
from upperhand.cli.client import Server, server_options
from upperhand.cli.mends import offer_mends
from upperhand.cli.simulation_report import print_simulation
from upperhand.cli.terminal import print_json, print_warnings
from upperhand.cli.trial_report import PageAfter, print_day, print_trial
from upperhand.formats.reading.subjects import read_subject
from upperhand.inprocess.running import LOCAL_ID
from upperhand.rules import names
from upperhand.rules.adventure.trial import played_scenes
from upperhand.schemas import limits
from upperhand.schemas.jobs.adventure_runs import (
    AdventureRequest,
    AdventureRun,
    AdventureTrial,
)
from upperhand.schemas.jobs.simulations import Simulation, SimulationRequest, TrialLog
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import ResolvedSetup, Setup

AnyRequest = SimulationRequest | AdventureRequest


@dataclass(frozen=True)
class Output:
    """What to show, and how. `scene` is an index."""

    trial: int | None
    scene: int | None
    unfold: bool
    as_json: bool
    out: Path | None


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
@click.option("--scene", metavar="NAME", help="Of an adventure, show this scene's contest in full.")
@click.option("--unfold", is_flag=True, help="Give each copy of a contestant a row of its own.")
@click.option("--minutes-per-exchange", metavar="M", help="The pace of your table.  [default: 1]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, as the API would.")
@click.option("--out", type=files.OUTPUT_FILE, help="Also write the result to this .csv or .json file.")
@server_options
def command(
    file: BinaryIO,
    trial: int | None,
    scene: str | None,
    unfold: bool,
    as_json: bool,
    out: Path | None,
    url: str | None,
    key: str | None,
    data_dir: Path,
    **options: Any,
) -> None:
    """Simulate the set-up or adventure in FILE (JSON or YAML; - is standard input), here or with --url."""
    files.check_output(out, "--out", file)
    if out and trial is not None:
        raise click.UsageError("--out writes a result, and --trial prints a log in its place; leave out one.")
    subject = read_subject(files.read_file(file), file.name)
    output = Output(trial, _scene_index(subject, scene), unfold, as_json, out)
    said: list[str] = []

    def play(kind: Kind[Any, Any, Any], request: AnyRequest) -> Any:
        if trial is not None:
            check_trial(trial, request.trials or limits.TRIALS, "--trial")
        if url:
            with Server(url, key, data_dir) as server:
                return _use_server(server, kind, request, output, said)
        if trial is None:
            return jobs.where(None, key, data_dir)(kind, request)
        _replay_here(request, trial, output)
        raise click.exceptions.Exit

    run, _ = jobs.run(upperhand.simulate, play, subject, **options)
    _deliver(run, output, said)
    if not as_json:
        offer_mends(subject, file.name)


def _scene_index(subject: Setup | Adventure, scene: str | None) -> int | None:
    if scene is None:
        return None
    if not isinstance(subject, Adventure):
        raise click.BadParameter("this file is one contest, and has no scenes", param_hint="--scene")
    titles = [each.name for each in subject.scenes]
    return titles.index(names.choose(scene, titles, "a scene", "--scene"))


def _replay_here(request: AnyRequest, trial: int, output: Output) -> None:
    if isinstance(request, SimulationRequest):
        plan = SIMULATION.plan(request)
        print_warnings(plan.warnings)
        print_trial(_local_log(plan.setup, plan.seed, trial), trial, plan.seed, output.as_json)
        return
    day = ADVENTURE.plan(request)
    print_warnings(day.warnings)
    adventure = day.resolved
    played = list(played_scenes(adventure, day.seed, trial))
    setups = {each.number: each.setup for each in played if each.setup}
    print_day(
        trial_of(adventure, trial, played),
        lambda scene: _local_log(setups[scene], day.seed, trial, scene),
        day.seed,
        output.scene,
        output.as_json,
    )


def _local_log(setup: ResolvedSetup, seed: int, trial: int, scene: int = 0) -> PageAfter:
    from upperhand.history.trial_log import TrialReplay

    replay = TrialReplay(setup, seed, trial, scene)

    def page_after(after: int, with_state: bool) -> TrialLog:
        while not replay.has_played(None if with_state else after + limits.PAGE_ITEMS):
            replay.advance()
        return replay.page(f"{LOCAL_ID}-{trial}" if with_state else None, after, limits.PAGE_ITEMS)

    return page_after


def _use_server(
    server: Server, kind: Kind[Any, Any, Any], request: AnyRequest, output: Output, said: list[str]
) -> Any:
    """Gives the job, or prints the trial and exits. Warnings are `said` before the wait."""
    trial = output.trial
    if trial is not None and request.trials is None:
        request = replace(request, trials=trial + 1, precision=None)

    def log_at(path: str) -> PageAfter:
        return lambda after, with_state: server.get(
            path, TrialLog, after=after, state=None if with_state else "false"
        )

    queued = server.post(kind.path, request, kind.view_type)
    print_warnings(queued.warnings)
    said += queued.warnings
    path = f"{kind.path}/{queued.id}/trials/{trial}"
    if trial is None:
        return jobs.follow(server, kind, queued.id)
    if kind is SIMULATION:
        print_trial(log_at(path), trial, queued.seed, output.as_json)
    else:
        day = server.get(path, AdventureTrial)
        print_day(
            day, lambda scene: log_at(f"{path}/scenes/{scene}"), queued.seed, output.scene, output.as_json
        )
    raise click.exceptions.Exit


def _deliver(run: Simulation | AdventureRun, output: Output, said: Sequence[str]) -> None:
    """The warnings that were `said` already are not printed again."""
    if output.out:
        kind: Kind[Any, Any, Any] = ADVENTURE if isinstance(run, AdventureRun) else SIMULATION
        jobs.write_result(output.out, run, output.as_json, lambda: kind.csv(run))
    unsaid = replace(run, warnings=[warning for warning in run.warnings if warning not in said])
    if output.as_json:
        print_json(run)
    elif isinstance(unsaid, AdventureRun):
        print_adventure(unsaid, output.scene, output.unfold)
    else:
        print_simulation(unsaid, output.unfold)
