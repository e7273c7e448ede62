"""Simulations and studies as functions. Each takes a set-up or an adventure: a path, a dict or a struct.

`progress` is called now and then with the trials that are done, and how many there will be. `_runner` is the
shell's, which may play the job on a server and prints the warnings itself.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, overload

from msgspec.structs import asdict

from upperhand.analysis import kinds
from upperhand.analysis.kinds import Kind
from upperhand.formats.rosters import contestants_of, roster_file
from upperhand.inprocess import running
from upperhand.inprocess.results import (
    Balanced,
    Batched,
    Coached,
    Proposed,
    Simulated,
    SimulatedAdventure,
    Weighed,
)
from upperhand.inprocess.running import Runner, Show
from upperhand.inprocess.sources import (
    Fields,
    FilePath,
    Frame,
    Source,
    checked,
    either_field,
    party_in,
    subject_of,
    table_bytes,
    warn,
)
from upperhand.rules.setup.terms import with_defaults
from upperhand.schemas.jobs.balances import Measure
from upperhand.schemas.jobs.batches import BatchSetup
from upperhand.schemas.jobs.proposals import Chance
from upperhand.schemas.jobs.simulations import Grade
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.rosters import Conversion, Roster, RosterFile
from upperhand.schemas.setup.setups import Setup

Lineup = FilePath | bytes | Frame | Roster | RosterFile | Sequence[Fields]


@overload
def simulate(
    setup: Adventure,
    *,
    trials: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    minutes_per_exchange: float | None = None,
    progress: Show | None = None,
    _runner: Runner | None = None,
) -> SimulatedAdventure: ...
@overload
def simulate(
    setup: FilePath | bytes | Mapping[str, Any] | Setup,
    *,
    trials: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    minutes_per_exchange: float | None = None,
    progress: Show | None = None,
    _runner: Runner | None = None,
) -> Simulated | Any: ...
def simulate(
    setup: Source,
    *,
    trials: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    minutes_per_exchange: float | None = None,
    progress: Show | None = None,
    _runner: Runner | None = None,
) -> Simulated | SimulatedAdventure:
    """Play a set-up or an adventure many times: 100,000, or until every win rate is within `precision`.

    result = upperhand.simulate("examples/duel.json", trials=10_000, seed=7)
    print(result.sides[0].wins, result.verdict.text)
    """
    subject = subject_of(setup, Setup)
    fields = {
        "trials": trials,
        "seed": seed,
        "precision": precision,
        "minutes_per_exchange": minutes_per_exchange,
    }
    if isinstance(subject, Adventure):
        day = _run(kinds.ADVENTURE, subject, fields, progress, _runner)
        return SimulatedAdventure(**_result_of(day), trials=day.trials_done)
    done = _run(kinds.SIMULATION, subject, fields, progress, _runner)
    return Simulated(**_result_of(done), trials=done.trials_done)


def batch(
    roster: Lineup | None = None,
    *,
    party: Lineup | None = None,
    counts: Iterable[int] | None = None,
    contest: Source | None = None,
    sweep: Mapping[str, Iterable[int]] | None = None,
    convert: Conversion | None = None,
    trials: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    progress: Show | None = None,
    _runner: Runner | None = None,
) -> Batched:
    """Play a round robin of a `roster`, a `party` against `counts` of each row, or a `sweep` of a `contest`.

    A roster or a party is a file, a `DataFrame`, what `read_roster` gave, or a list of contestants. A party
    may also be a set-up file, whose first side it is. With a roster, `contest` holds every match-up's terms.

    upperhand.batch("examples/roster.csv").ranking[0].name
    upperhand.batch(contest="examples/skirmish.json", sweep={"Kobold.count": range(1, 7)})
    """
    subject, fields = _lineups(roster, party, contest, convert)
    fields |= {"counts": counts, "trials": trials, "seed": seed, "precision": precision}
    fields["sweep"] = [{"knob": knob, "values": values} for knob, values in (sweep or {}).items()]
    done = _run(kinds.BATCH, subject, fields, progress, _runner)
    return Batched(**_result_of(done), kind=done.kind, axes=(done.rows, done.columns), matchups=done.matchups)


def balance(
    setup: Source,
    knob: str,
    target: float | Grade,
    *,
    measure: Measure = "win_rate",
    side: str | None = None,
    values: Iterable[int] | None = None,
    tolerance: float | None = None,
    sharp: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    progress: Show | None = None,
    _runner: Runner | None = None,
) -> Balanced:
    """Find the value of one number that gives a side a wanted win rate, grade, danger or length.

    upperhand.balance("examples/duel.json", "Orc.BE", 0.7).value
    """
    subject = subject_of(setup, Setup)
    fields = {"knob": knob, "target": target, "measure": measure, "side": side, "values": values}
    fields |= {"tolerance": tolerance, "sharp": sharp, "trials": trials, "seed": seed}
    done = _run(kinds.BALANCE, subject, fields, progress, _runner)
    return Balanced(**_result_of(done))


def propose(
    roster: Lineup | None = None,
    *,
    party: Lineup,
    target: float | Grade = "hard",
    measure: Chance = "win_rate",
    count: int | None = None,
    types: Sequence[str] = (),
    challenge: str | None = None,
    names: Sequence[str] = (),
    require: str | None = None,
    unplayed: bool = False,
    max_foes: int | None = None,
    max_minutes: float | None = None,
    minutes_per_exchange: float | None = None,
    fights: int | None = None,
    rests: int | None = None,
    contest: Source | None = None,
    convert: Conversion | None = None,
    trials: int | None = None,
    seed: int | None = None,
    progress: Show | None = None,
    _runner: Runner | None = None,
) -> Proposed:
    """Search a `roster`, or the starter one, for encounters that give the `party` a wanted grade or rate.

    Both are given as to `batch`. With several `fights`, each encounter is a whole day.

    upperhand.propose(party="examples/drowned-chapel.json", target="hard").encounters[0].contest
    """
    subject, fields = _lineups(roster, party, contest, convert)
    fields |= {"target": target, "measure": measure, "count": count, "types": types, "names": names}
    fields |= {"challenge": challenge, "require": require, "unplayed": unplayed, "max_foes": max_foes}
    fields |= {"max_minutes": max_minutes, "minutes_per_exchange": minutes_per_exchange}
    fields |= {"fights": fights, "rests": rests, "trials": trials, "seed": seed}
    return Proposed(**_result_of(_run(kinds.PROPOSAL, subject, fields, progress, _runner)))


def weigh(
    setup: Source,
    *,
    side: str | None = None,
    contestants: Sequence[str] = (),
    all_dice: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    progress: Show | None = None,
    _runner: Runner | None = None,
) -> Weighed:
    """Measure what a point in each trait, and each choice of dice and effort, buys.

    upperhand.weigh("examples/duel.json", contestants=["Knight"]).weights[0].label
    """
    subject = subject_of(setup, Setup)
    fields = {"side": side, "contestants": contestants, "all_dice": all_dice, "trials": trials, "seed": seed}
    done = _run(kinds.WEIGHING, subject, fields, progress, _runner)
    return Weighed(**_result_of(done))


def coach(
    setup: Source,
    *,
    side: str | None = None,
    range: bool = False,
    trials: int | None = None,
    seed: int | None = None,
    progress: Show | None = None,
    _runner: Runner | None = None,
) -> Coached:
    """Search for better tactics for a side. With `range`, for the others too, and then for both.

    upperhand.coach("examples/duel.json").after.win_rate
    """
    subject = subject_of(setup, Setup)
    fields = {"side": side, "range": range, "trials": trials, "seed": seed}
    done = _run(kinds.COACHING, subject, fields, progress, _runner)
    return Coached(**_result_of(done))


def _lineups(
    roster: Lineup | None, party: Lineup | None, contest: Source | None, convert: Conversion | None
) -> tuple[Setup | Adventure, dict[str, object]]:
    """The terms that they meet under, and the two as fields of a request."""
    subject = BatchSetup() if contest is None else subject_of(contest, BatchSetup)
    if isinstance(party, str | os.PathLike) and (written := party_in(table_bytes(party), os.fspath(party))):
        party, subject = written[0], written[1] if contest is None else subject
    fields: dict[str, object] = {}
    for field, lineup in (("roster", roster), ("party", party)):
        if isinstance(lineup, Roster):
            fields[field] = contestants_of(lineup)
            subject = subject if isinstance(subject, Adventure) else with_defaults(subject, lineup.terms)
        elif isinstance(lineup, str | os.PathLike | bytes | Frame):
            fields[field] = roster_file(table_bytes(lineup), convert=convert)
        else:
            fields[field] = lineup
    return subject, fields


def _run(
    kind: Kind[Any, Any, Any],
    subject: Setup | Adventure,
    fields: Mapping[str, object],
    progress: Show | None,
    runner: Runner | None,
) -> Any:
    request = checked(kind.request_type, {**fields, **either_field(subject)})
    if runner:
        return runner(kind, request)
    job = running.run(kind, request, progress)
    warn(job.warnings, calls_below=1)
    return job


def _result_of(job: Any) -> dict[str, Any]:
    return {**asdict(job.result), "seed": job.seed, "warnings": job.warnings, "choices": job.choices}
