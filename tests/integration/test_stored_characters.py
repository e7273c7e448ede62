"""Stored characters: hurt, healed, grown and moved between worlds."""

from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from tests.support.characters import Hero, answer, duel, example_world, store_world
from tests.support.contests import problem
from upperhand.rules.campaign.evolve import replay
from upperhand.rules.campaign.view import state_of
from upperhand.schemas.campaign.character_events import CharacterEvent

HEROES = example_world("superheroes")


def test_a_campaign_from_a_new_world_to_a_replayed_history(client):
    home = store_world(client, example_world("realistic"))
    sheet = {"name": "Mara", "attributes": {"BS": 12, "BE": 14}, "attacks": [{"skill": "Knife", "damage": 3}]}

    greedy = {"world": home, "character": sheet | {"skills": {"Knife": 14}}}
    refusal = problem(client.post("/v1/characters", json=greedy), 422)
    assert refusal["code"] == "over_budget"
    assert "costs 23 points (BS +2, BE +4, Knife +14, Attack +3), and the budget is 20" in refusal["detail"]

    mara = Hero(client, home, **sheet, skills={"Knife": 4})
    healthy = mara.check("Running", roll=9)
    assert (healthy["target"], healthy["success"]) == (11, True)

    thug = {"name": "Thug", "attacks": [{"name": "Club", "damage": 4}]}
    table = duel(client, mara.entry, thug, order="initiative", effort="after")
    table.play("initiative", rolls={"Mara": 20, "Thug": 1})
    table.play("act", actor="Mara", roll=5)
    table.play("react", actor="Thug", roll=12)
    table.play("push", actor="Mara", points=2)
    table.play("act", actor="Thug", roll=20)
    table.play("react", actor="Mara", roll=1)
    table.play("push", actor="Mara", points=0)
    assert table.play("yield", actor="Thug")["state"]["outcome"]["winner"] == "Ours"
    assert mara.state()["damage"] == {}
    answer(client.post(f"{table.url}/carry-back"))
    hurt = mara.state()
    assert (hurt["damage"], hurt["fatigue"], hurt["sheet"]["attributes"]["BE"]) == ({"BE": 4}, {"BE": 2}, 8)

    injured = mara.check("Running", roll=9)
    assert (injured["target"], injured["success"]) == (2, False)

    assert mara.do("rest")["sheet"]["attributes"]["BE"] == 10
    assert mara.do("rest", days=2)["sheet"]["attributes"]["BE"] == 14

    assert mara.do("petition", trait="knife", argument="The alley")["sheet"]["skills"] == {"Knife": 4}
    assert mara.do("ruling", granted=True)["sheet"]["skills"] == {"Knife": 5}

    visitor = mara.do("visit", world=store_world(client, example_world("high-fantasy")))
    assert visitor["sheet"]["attributes"] == hurt["unhurt"]["attributes"] | {"AP": 10, "AS": 10, "AE": 10}

    history = mara.events()
    assert [event["type"] for event in history] == [
        *("created", "checked", "carried_back", "checked", "rested", "rested"),
        *("petition", "ruling", "grew", "entered_world"),
    ]
    assert history[2]["text"] == "Mara comes back from a contest: 4 damage to BE, 2 fatigue to BE."
    replayed = state_of(replay(msgspec.convert(history, list[CharacterEvent])), mara.id)
    assert msgspec.json.decode(msgspec.json.encode(replayed)) == mara.state() == visitor
    assert mara.state(at=3) == hurt


def test_damage_runs_from_a_skill_to_its_attribute_and_on_to_endurance(client):
    state = Hero(client, skills={"Sword": 2}).do("hurt", damage={"sword": 30})
    assert (state["damage"], state["out"]) == ({"Sword": 2, "BS": 10, "BE": 10}, True)


def test_rest_heals_each_group_by_a_fifth_endurance_first_and_skills_last(client):
    hero = Hero(client, attributes={"BE": 14, "ME": 4}, skills={"Sword": 2})
    hero.do("hurt", damage={"Sword": 4, "BE": 2, "MI": 2}, fatigue={"BE": 1})
    days = [hero.do("rest") for _ in range(4)]
    assert [day["damage"] for day in days] == [
        {"Sword": 2, "BS": 2, "BE": 1, "MI": 1},
        {"Sword": 2, "BS": 1},
        {"Sword": 1},
        {},
    ]
    assert days[0]["fatigue"] == {}


def test_rest_heals_each_track_by_half_its_quality_and_restores_uses(client):
    hero = Hero(client, HEROES, qualities={"Endurance": 7, "Will": 1}, powers={"Force field": 3})
    hero.do("hurt", damage={"body": 9, "mind": 5})
    assert [hero.do("use", power="force field")["uses_left"]["Force field"] for _ in range(3)] == [2, 1, 0]
    assert "no uses left" in problem(hero.send("check", skill="Force field"), 422)["detail"]
    state = hero.do("rest")
    assert (state["sheet"]["wounds"], state["uses_left"]) == ({"body": 6, "mind": 1}, {"Force field": 3})


def test_the_gm_heals_no_further_than_the_unhurt_sheet(client):
    hero = Hero(client)
    hero.do("hurt", damage={"BE": 3, "ME": 2})
    assert hero.do("heal", points={"Constitution": 9})["damage"] == {"ME": 2}
    assert hero.do("heal", all=True)["sheet"] == hero.state(at=1)["sheet"]


def test_a_check_spends_its_effort_and_a_power_pays_its_drawbacks(client):
    hero = Hero(client)
    hero.check("Dodge", push=4, roll=7)
    assert hero.state()["fatigue"] == {"BE": 3}
    psychic = Hero(client, HEROES, powers={"Telepathy": 4, "Energy blast": 4, "Invisibility": 2})
    for power in ("Telepathy", "Energy blast", "Invisibility"):
        psychic.check(power, roll="face")
    state = psychic.state()
    assert (state["fatigue"], state["damage"], state["uses_left"]) == (
        {"mind": 1},
        {"body": 2},
        {"Invisibility": 1},
    )


def test_growth_ignores_the_budget_and_the_starting_cap_and_leaves_wounds(client):
    hero = Hero(client, HEROES, powers={"Flight": 6, "Telepathy": 6}, wounds={"body": 3})
    hero.do("award", trait="Flight", points=2)
    hero.do("award", trait="endurance")
    state = hero.do("award", trait="Claws", power={"kind": "super", "uses": 2})
    assert {name: power["level"] for name, power in state["sheet"]["powers"].items()} == {
        "Flight": 8,
        "Telepathy": 6,
        "Claws": 1,
    }
    assert (state["tracks"]["body"], state["sheet"]["wounds"], state["cost"]) == (10, {"body": 3}, 16)
    assert "allows 3" in problem(hero.send("award", trait="Invisibility"), 422)["detail"]


def test_a_new_skill_grows_from_its_untrained_bonus(client):
    hero = Hero(client, example_world("high-fantasy"))
    assert hero.do("award", trait="sorcery", points=2)["sheet"]["skills"] == {"Sorcery": -4}


def test_a_denied_petition_changes_no_trait_and_several_need_naming(client):
    hero = Hero(client)
    hero.do("petition", trait="Strength")
    hero.do("petition", trait="Cooking")
    problem(hero.send("petition", trait="BP"), 409)
    assert problem(hero.send("ruling", granted=False), 422)["field"] == "trait"
    state = hero.do("ruling", trait="strength", granted=False)
    assert (state["sheet"], state["petitions"]) == (
        hero.state(at=1)["sheet"],
        [{"trait": "Cooking", "points": 1}],
    )


def test_a_visitor_keeps_unused_what_a_world_lacks(client):
    magic = example_world("high-fantasy")
    attacks = [{"name": "Bolt", "skill": "AS", "damage": 3}, {"name": "Staff", "dice": "1d8"}]
    mage = Hero(client, magic, attributes={"AS": 15}, attacks=attacks)
    mage.do("hurt", damage={"AE": 3})
    away = mage.do("visit", world={"dice": [6]})
    assert (away["dormant"], away["sheet"]["attacks"]) == (
        ["AP", "AS", "AE"],
        [{"name": "Staff", "damage": 4}],
    )
    assert "AS" not in away["sheet"]["attributes"]
    assert "lacks AS" in problem(mage.send("award", trait="as"), 422)["detail"]
    mage.do("rest")
    back = mage.do("visit", world=magic)["sheet"]
    assert (back["attributes"]["AS"], back["attributes"]["AE"], len(back["attacks"])) == (15, 9, 2)


def test_a_power_of_a_kind_that_a_world_rules_out_sleeps_there(client):
    hero = Hero(client, HEROES, powers={"Flight": 3, "Telepathy": 3})
    state = hero.do("visit", world={"power_kinds": ["psi"]})
    assert (state["dormant"], list(state["sheet"]["powers"])) == (["Flight"], ["Telepathy"])


def test_a_character_follows_edits_of_their_world_and_outlives_it(client):
    world = store_world(client, {"name": "Draft"})
    hero = Hero(client, world, attributes={"MI": 14})
    answer(
        client.put(f"/v1/worlds/{world}", json={"name": "Draft", "skills": {"Taunt": {"attribute": "MI"}}})
    )
    assert hero.check("Taunt")["target"] == 11
    assert client.delete(f"/v1/worlds/{world}").status_code == 204
    assert hero.check("Taunt")["target"] == 11
    assert [event["type"] for event in hero.events()] == ["created", "entered_world", "checked", "checked"]


def test_an_amended_name_is_the_one_that_is_searched(client):
    hero = Hero(client, name="Squire Oswin")
    state = hero.do("amend", name="Sir Oswin", armor=3, attacks=[{"name": "Lance", "dice": "2d6"}])
    assert (state["sheet"]["armor"], state["sheet"]["attacks"][0]["damage"]) == (3, 6)
    assert [each["id"] for each in answer(client.get("/v1/characters?q=sir oswin"))["items"]] == [hero.id]


def test_the_snapshot_can_be_dropped_and_history_comes_in_pages(server, client):
    hero = Hero(client)
    hero.do("hurt", damage={"BE": 5})
    state = hero.do("rest")
    with server.redis() as redis:
        assert redis.delete(*redis.keys(f"*{hero.id}:snapshot")) == 1
    assert hero.state() == state
    first = answer(client.get(f"{hero.url}/events?limit=2"))
    rest = answer(client.get(f"{hero.url}/events?after={first['next']}"))
    assert (first["items"] + rest["items"], rest["next"]) == (hero.events(), None)
    assert problem(client.get(f"{hero.url}?at=4"), 422)["field"] == "at"


def test_racing_commands_all_land_unless_they_name_a_version(client):
    hero = Hero(client, attributes={"BE": 40})
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: hero.do("hurt", damage={"BE": 1}), range(8)))
        racing = pool.map(lambda _: hero.send("hurt", damage={"BE": 1}, expected_version=9), range(8))
        assert sorted(each.status_code for each in racing) == [200] + [409] * 7
    assert hero.state()["damage"] == {"BE": 9}


def test_a_repeated_idempotency_key_stores_nothing_new(client):
    body = {"character": {"name": "Only once"}, "idempotency_key": "only once"}
    first, second = (answer(client.post("/v1/characters", json=body), 201) for _ in range(2))
    assert first == second
    hero = Hero(client)
    checks = [answer(hero.send("check", skill="BS", effort=2, idempotency_key="k")) for _ in range(2)]
    assert (checks[0], hero.state()["fatigue"]) == (checks[1], {"BE": 2})


@pytest.mark.parametrize(
    ("command", "status", "field"),
    [
        ({"type": "nap"}, 422, "type"),
        ({"type": "hurt"}, 422, "damage"),
        ({"type": "hurt", "damage": {"BE": 1, "Swrod": 1}}, 422, "damage.Swrod"),
        ({"type": "hurt", "damage": {"BE": -1}}, 422, "damage.BE"),
        ({"type": "hurt", "fatigue": {"BE": 10}}, 422, "fatigue.BE"),
        ({"type": "heal"}, 422, "points"),
        ({"type": "rest", "days": 0}, 422, "days"),
        ({"type": "use", "power": "Flight"}, 422, "power"),
        ({"type": "check", "skill": "BS", "effort": 1, "roll": 0}, 422, "roll"),
        ({"type": "ruling", "granted": True}, 409, None),
        ({"type": "award", "trait": "BP", "points": 991}, 422, "points"),
        ({"type": "award", "trait": "Flight", "power": {}}, 422, "power"),
        ({"type": "visit", "world": "nowhere"}, 422, "world"),
        ({"type": "visit", "world": HEROES}, 422, "world.ruleset"),
        (
            {"type": "visit", "world": {"groups": {"G": {"attributes": ["Sword"], "endurance": "Sword"}}}},
            422,
            "world",
        ),
        ({"type": "amend", "attacks": [{"damage": 3, "dice": "1d8"}]}, 422, "attacks[0].dice"),
        ({"type": "rest", "expected_version": 7}, 409, "expected_version"),
    ],
)
def test_a_bad_command_is_refused_by_field_and_changes_nothing(client, command, status, field):
    hero = Hero(client, skills={"Sword": 1})
    assert problem(hero.send(**command), status).get("field") == field
    assert len(hero.events()) == 1


def test_a_sheet_cannot_grow_past_what_a_contest_takes(client):
    hero = Hero(client, skills={f"Skill {number}": 1 for number in range(100)})
    assert problem(hero.send("award", trait="One more"), 422)["code"] == "sheet_full"


def test_a_new_character_needs_a_name_and_hears_every_violation(client):
    before = answer(client.get("/v1/characters?limit=1"))
    assert problem(client.post("/v1/characters", json={"character": {}}), 422)["field"] == "character.name"
    body = {"world": HEROES, "character": {"name": "Zed", "powers": {"Flight": 7, "Hex": 1}}}
    refusal = problem(client.post("/v1/characters", json=body), 422)
    assert [fault["field"] for fault in refusal["errors"]] == [
        "character.powers.Flight",
        "character.powers.Hex",
    ]
    assert answer(client.get("/v1/characters?limit=1")) == before
