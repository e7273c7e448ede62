"""The lever study, and the worlds that were tuned with it."""

from statistics import fmean

import msgspec
import pytest
from click.testing import CliRunner

import upperhand
from tests.support.rules import refused
from upperhand.analysis.levers import builds
from upperhand.analysis.levers.study import plan_levers
from upperhand.cli.main import main
from upperhand.formats.example_worlds import example_worlds
from upperhand.jobs.local import run_locally
from upperhand.rules.campaign.cost import cost_of
from upperhand.rules.campaign.setting import world_for
from upperhand.schemas.jobs.levers import LeverOptions
from upperhand.schemas.setup.sheets import Attack, Sheet
from upperhand.schemas.setup.worlds import World


@pytest.mark.parametrize("name", ["fair-play", "fair-play-cards"])
def test_no_lever_of_a_fair_world_averages_over_65_percent(name):
    plan = plan_levers(example_worlds()[name], LeverOptions(trials=40))
    study = run_locally(plan, threads=1).result
    main_levers = {row.lever: row for row in study.rows if row.is_main and row.sheets}
    assert {"armor", "damage", "harming the mind", "actions", "targets", "a stun", "healing"} <= set(
        main_levers
    )
    assert len(main_levers) == {"fair-play": 18, "fair-play-cards": 12}[name]
    assert 0.55 < study.rows[0].win_rate <= 0.65, study.text
    for row in study.rows:
        costs = [cost_of(plan.world, sheet) for sheet in row.sheets]
        assert not any(cost.violations for cost in costs)
        assert not row.is_main or fmean(cost.total for cost in costs) >= 0.9 * plan.world.budget, row.lever


def test_a_stun_is_no_best_buy_for_a_plain_fighter():
    world = world_for(None, example_worlds()["fair-play"])
    weapon = Attack(name=builds.WEAPON, skill=builds.WEAPON, damage=4)
    start = Sheet(attributes={"BE": 14}, skills={builds.WEAPON: 1}, attacks=(weapon,))
    fighter = builds.plain_fighters(world)[0]._replace(start=start)
    levers = (each for each in builds.levers_of(world) if each.is_main)
    sheets = {each.name: sheet for each in levers if (sheet := builds.build(world, fighter, each, 0))}
    stunner = sheets.pop("a stun")

    def rate(other):
        sides = [{"contestants": [msgspec.to_builtins(each)]} for each in (stunner, other)]
        return upperhand.simulate({"world": world, "sides": sides}, trials=500, seed=1).sides[0].win_rate

    assert 0.4 < fmean(map(rate, sheets.values())) < 0.65


def test_the_command_names_a_lever_that_is_too_cheap(tmp_path):
    file = tmp_path / "cheap.yaml"
    file.write_text(
        "budget: 6\nprices: {quality: 3, action: 0.1, stun: 9, heals: 9, modifier: 9, ongoing: 9, "
        "caps: {armor: 0, damage: 0}}"
    )
    printed = CliRunner().invoke(main, ["levers", str(file), "--trials", "20"], catch_exceptions=False).stdout
    assert "Over 65 %: actions" in printed
    assert "out of reach" in printed


def test_a_study_needs_a_budget():
    with refused("budget", "name one"):
        plan_levers(World(), LeverOptions())
    assert plan_levers(World(budget=5), LeverOptions(budget=9)).world.budget == 9
