"""What is stored names its kind of job and its rules in ways that later releases keep reading."""

import json
import sys
from pathlib import Path

import pytest

from tests.support.contests import example
from tests.support.logs import log_of, verified
from tests.support.simulations import resolved
from upperhand.analysis.planning.plans import JobPlan
from upperhand.analysis.planning.tags import plan_type, tagged_plans
from upperhand.analysis.simulations.simulation import plan_simulation
from upperhand.analysis.study.balancing import plan_balance
from upperhand.analysis.study.batch_requests import plan_batch
from upperhand.analysis.study.weighing import plan_weighing
from upperhand.formats.reading.decoding import convert
from upperhand.history import exports
from upperhand.rules.trial import trial_steps
from upperhand.schemas import base
from upperhand.schemas.jobs.balances import BalanceRequest
from upperhand.schemas.jobs.batches import BatchRequest
from upperhand.schemas.jobs.simulations import SimulationRequest
from upperhand.schemas.jobs.weighings import WeighingRequest
from upperhand.store.core import upgrades

FIRST_EXPORT = Path(__file__).parents[1] / "fixtures/releases/0.1.0/exports/ended.json"
NEXT = base.RULES_VERSION + 1
FIRST_NAMES = {
    "simulation": "simulation:SimulationPlan",
    "search": "search:SearchPlan",
    "odds": "odds:OddsPlan",
    "advice": "advice:AdvicePlan",
    "curve": "curves:CurvePlan",
    "balance": "balancing:BalancePlan",
    "weighing": "weighing:WeighingPlan",
    "batch": "batches:BatchPlan",
}


@pytest.mark.parametrize(("tag", "name"), FIRST_NAMES.items())
def test_a_plan_is_found_by_its_tag_and_by_its_name_in_the_first_release(tag, name):
    assert plan_type(upgrades.plan_tag(f"upperhand.analysis.{name}")).tag == tag


def test_every_plan_of_ours_that_has_a_result_has_a_tag():
    def below(kind):
        return {each for child in kind.__subclasses__() for each in (child, *below(child))}

    tagged = set(tagged_plans().values())
    ours = {kind for kind in below(JobPlan) if kind.__module__.startswith("upperhand.")}
    assert {kind for kind in ours if hasattr(kind, "result_type")} == tagged


def test_no_comment_or_branch_names_the_first_release():
    root = Path(__file__).parents[2]
    sources = [path for kind in ("py", "js") for path in root.glob(f"[sw]*/upperhand/**/*.{kind}")]
    assert len(sources) > 100
    assert [path.name for path in sources if "0.1.0" in path.read_text(encoding="utf-8")] == []


def test_a_stored_name_is_never_imported():
    with pytest.raises(LookupError, match="knows no job"):
        plan_type("upperhand.analysis.simulations.simulation:SimulationPlan")


@pytest.fixture
def next_rules(monkeypatch):
    """As in a release that adds a version of the rules."""
    raised = {"RULES_VERSION": NEXT, "RULES_VERSIONS": (*base.RULES_VERSIONS, NEXT)}
    for module in [module for name, module in sys.modules.items() if name.startswith("upperhand.")]:
        for name in raised.keys() & vars(module).keys():
            monkeypatch.setattr(module, name, raised[name])


@pytest.mark.parametrize(("terms", "version"), [({}, 1), ({"rules_version": NEXT}, NEXT)])
def test_a_job_records_the_rules_of_its_contest(next_rules, terms, version):
    def request(kind, **fields):
        return convert({"contest": example("duel", **terms), **fields}, kind)

    records = [
        plan_simulation(request(SimulationRequest), 1).record,
        plan_batch(request(BatchRequest, sweep=[{"knob": "Knight.BE", "values": [8, 9]}]), 1).record,
        plan_balance(request(BalanceRequest, knob="Knight.BE", target=0.5), 1).record,
        plan_weighing(request(WeighingRequest), 1).record,
    ]
    assert [record.rules_version for record in records] == [version] * 4


def test_an_export_is_accepted_by_its_own_rules_and_its_header_must_name_them(next_rules):
    assert verified(FIRST_EXPORT.read_bytes()).secret_from == "ending"

    events, _ = next(trial_steps(resolved(example("duel", rules_version=NEXT)), 1, 0))
    header = json.loads(exports.opening("new", NEXT) + exports.CLOSING)
    log = header | {"events": log_of(events)["events"]}
    assert len(list(exports.chained_events(exports.open_log(json.dumps(log).encode())))) == len(events)
    with pytest.raises(exports.BadLog, match=f"has rules version {NEXT}, and the file says 1"):
        verified(log | {"rules_version": 1})
