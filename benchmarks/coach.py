"""The coach's time beside plain trials, and its tactics beside play that follows advice."""

import json
import time
from typing import Any

import httpx
from msgspec.structs import replace

from benchmarks.harness import EXAMPLES, Report, serving
from tests.support.simulations import finish
from upperhand.analysis.coaching.coaching import plan_coaching
from upperhand.analysis.counting.intervals import wilson
from upperhand.analysis.questions.advice import AdvicePlan, whom_to_advise
from upperhand.formats.example_worlds import example_worlds
from upperhand.formats.reading.files import read_setup
from upperhand.jobs.local import run_locally
from upperhand.rules.decide import decide, start
from upperhand.rules.luck.chance import Chance, secret_for_seed
from upperhand.rules.play.awaiting import awaiting
from upperhand.rules.setup.mends import mended
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.commands import Auto, Command, RollInitiative
from upperhand.schemas.jobs.coachings import CoachingRequest
from upperhand.schemas.setup.reviews import Edit
from upperhand.schemas.setup.setups import Setup
from upperhand.schemas.setup.worlds import World

PLAIN_TRIALS = 3_000_000
GAMES = 100
ADVICE_TRIALS = 2_000


def _timed(client: httpx.Client, path: str, **body: object) -> tuple[float, Any]:
    began = time.perf_counter()
    job = finish(client, f"{path}/{client.post(path, json={'seed': 1, **body}).json()['id']}")
    return time.perf_counter() - began, job


def _speed(report: Report) -> None:
    name, trials = ("duel", 10_000) if report.quick else ("dragon", PLAIN_TRIALS)
    written = json.loads((EXAMPLES / f"{name}.json").read_bytes())
    cases = {
        "usual terms": written,
        "die and payer bound": written | {"die": "1d20", "effort_from": "endurance"},
    }
    results = []
    for workers in (1, 2):
        with serving(workers=workers) as server, server.client() as client:
            _timed(client, "/v1/simulations", contest=written, trials=1_000)
            plain, _ = _timed(client, "/v1/simulations", contest=written, trials=trials)
            for terms, contest in cases.items():
                seconds, coaching = _timed(client, "/v1/coachings", contest=contest)
                results.append(coaching["result"])
                label = f"Coaching the {name}, {terms}, {workers} worker(s)"
                report.figure(label, seconds, "s")
                report.figure(
                    f"{label}, in plain trials",
                    seconds / plain * trials,
                    at_most=None if report.quick else PLAIN_TRIALS,
                )
    report.figure("Coachings that differ between 1 and 2 workers", int(results[:2] != results[2:]), at_most=0)


def _wins_by_advice(setup: Setup, seed: int) -> bool:
    """The first side takes the first choice of every piece of advice."""
    chance = Chance(secret_for_seed(seed))
    _, contest = start(resolve(setup), chance)
    while not contest.outcome:
        due = awaiting(contest)[0].command
        command: Command = RollInitiative() if due == "initiative" else Auto(until="needed")
        if due in ("act", "react", "push"):
            plan = AdvicePlan(
                contest=contest, due=whom_to_advise(contest, None), trials=ADVICE_TRIALS, seed=0
            )
            command = run_locally(plan, threads=1).result.choices[0].command
        _, contest = decide(contest, command, chance)
    return contest.outcome.winner == contest.setup.sides[0].name


def against_advice(report: Report) -> None:
    duel = read_setup((EXAMPLES / "duel.json").read_bytes(), "duel.json")
    duel = mended(duel, [Edit(("sides", 1, "contestants", 0, "control"), "auto")])
    fair = replace(duel, world=World(terms=example_worlds()["fair-play"].terms))
    loose = replace(duel, die_choice="free", effort_from="any")
    for terms, setup, games in (("loose", loose, GAMES), ("fair", fair, 4 * GAMES)):
        games = 2 if report.quick else games
        result = run_locally(plan_coaching(CoachingRequest(contest=setup, seed=1), 0)).result
        wins = sum(_wins_by_advice(setup, seed) for seed in range(games))
        low, high = wilson(wins, games)
        report.figure(f"The Knight on the {terms} terms, as written", 100 * result.before.win_rate, "%")
        report.figure(f"The Knight on the {terms} terms, coached", 100 * result.after.win_rate, "%")
        report.figure(f"The Knight on the {terms} terms, by advice in {games} games", 100 * wins / games, "%")
        report.note(f"Its 95 % interval is {100 * low:.0f} to {100 * high:.0f} %.")


def run(report: Report) -> None:
    _speed(report)
    against_advice(report)
