"""Players and spectators see a hidden contestant's totals, and that it is out. Nothing else of its sheet."""

import json

import pytest

from tests.support.contests import Table, bearer, example, problem
from upperhand.api.access.auth import Allow
from upperhand.api.http.discovery import all_routes

SEED = 3_141_592_653
# Every name on a hidden sheet holds "Secret", so one search finds any of them.
WITCH = {
    "dice": {
        "name": "Witch",
        "hidden": True,
        "attributes": {"BE": 33, "BP": 13},
        "skills": {"Secret art": 4, "Secret ward": 2},
        "defense": "Secret ward",
        "armor": 2,
        "tactics": {"effort": 2, "die": "2d10"},
        "attacks": [
            {"name": "Secret hex", "damage": 3, "harms": "next_roll"},
            {"name": "Secret knife", "skill": "Secret art", "dice": "2d4"},
        ],
    },
    "cards": {
        "name": "Witch",
        "hidden": True,
        "qualities": {"Secret ward": "Good", "Endurance": 30, "Will": 30},
        "powers": {"Secret art": {"level": "Good", "tax": 1, "backfire": 1, "uses": 40}},
        "defense": "Secret ward",
        "attacks": [{"name": "Secret bolt", "skill": "Secret art", "damage": 1}],
    },
}
HERO = {
    "dice": {"name": "Hero", "attributes": {"BE": 40}, "attacks": [{"name": "Club", "dice": "1d8"}]},
    "cards": {"name": "Hero", "qualities": {"Endurance": 30}},
}
PLACE = {"type", "seq", "round", "step", "time", "by", "text", "actor"}
TOTALS = {"source", "score", "target", "margin", "clash", "may_push", "granted", "control", "hidden", "out"}
SHEETLESS = {"id", "name", "side", "out", "control", "hidden", "yielded"}


def hunt(ruleset="dice", **changes):
    sides = [
        {"name": "Town", "contestants": [HERO[ruleset]]},
        {"name": "Coven", "contestants": [WITCH[ruleset]]},
    ]
    return {"ruleset": ruleset, "sides": sides, "seed": None, **changes}


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from objects_in(member)


def assert_gives_nothing_away(seen, hidden=("c2",)):
    assert "Secret" not in json.dumps(seen)
    for each in objects_in(seen):
        assert not each.keys() & {"hash", "secret", "seed", "restored"}
        if each.get("actor") in hidden and each.get("type") != "effect":
            assert each.keys() <= PLACE | TOTALS
        assert not each.get("rollers", {}).keys() & set(hidden)
        if each.get("id") in hidden:
            assert each.keys() <= SHEETLESS
        if each.get("contestant") in hidden:
            assert each.keys() <= {"contestant", "command", "attacker"}
        if each.get("to") in hidden:
            assert each.keys() == {"kind", "by", "to"}
            assert each["kind"] != "backfire"
        if each.get("type") == "effect":
            assert "parts" not in each
            assert each["winner"] not in hidden or "damage_roll" not in each


@pytest.mark.parametrize(
    "setup",
    [
        hunt(effort="before"),
        hunt(effort="after", order="opposed"),
        hunt(order="simultaneous"),
        hunt("cards"),
        hunt("cards", order="initiative"),
    ],
)
def test_no_event_sentence_or_past_state_shows_a_hidden_sheet(client, setup):
    table = Table(client, setup | {"seed": SEED})
    spectator, player = table.token("spectator"), table.token("player", "Hero")
    table.play("auto", until="contest")
    whole = table.events()
    assert "Secret" in json.dumps([event["text"] for event in whole])
    for token in (spectator, player):
        seen = table.events(token)
        assert_gives_nothing_away(seen)
        for field in ("seq", "type", "score", "margin", "out", "outcome"):
            assert [event.get(field) for event in seen] == [event.get(field) for event in whole]
    assert_gives_nothing_away([table.state(player, at=at) for at in range(1, min(len(whole), 30))])
    assert_gives_nothing_away(table.state(player))


def test_the_gms_commands_for_a_hidden_contestant_are_hidden_too(client):
    table = Table(client, hunt(effort="after"))
    player = table.token("player", "Hero", table_rolls=True)
    table.play("petition", actor="Witch", skill="Secret art", argument="Secret plea")
    seen = [table.state(player)]
    table.play("ruling", granted=True, reason="Secret reason")
    table.play("adjust", actor="Witch", hurt={"Secret art": 1}, modifier=1, reason="Secret curse")
    table.play("join", side="Coven", contestants=[WITCH["dice"] | {"name": "Imp", "control": "auto"}])
    table.play("initiative", rolls={"Witch": [4, 4], "Hero": 2, "Imp": [1, 1]})
    table.play("act", actor="Witch", attack="Secret knife", roll=[1, 1], damage_roll=[4, 4])
    seen.append(table.play("react", player, actor="Hero", roll=12))
    table.play("push", actor="Witch", points=9)
    table.play("undo")
    table.play("end")
    seen += [
        table.events(player),
        *(table.state(player, at=at + 1) for at in range(table.state()["version"])),
    ]
    assert_gives_nothing_away(seen, hidden=("c2", "c3"))
    assert "[4, 4" not in json.dumps(seen)


def test_no_route_that_a_player_may_read_shows_a_hidden_sheet(client):
    table = Table(client, hunt(seed=SEED))
    player = bearer(table.token("player", "Hero"))
    secret = table.play("auto", until="contest")["events"][-1]["secret"]
    paths = [
        route.path.removeprefix("/v1/contests/{contest_id}")
        for route in all_routes()
        if route.method == "GET" and route.allow in (Allow.SPECTATOR, Allow.PLAYER)
    ]
    paths += [f"/posts?format={name}" for name in ("markdown", "html", "foundry")]
    answers = {path: client.get(table.url + path, headers=player) for path in paths}
    refused = {path: answer.status_code for path, answer in answers.items() if not answer.is_success}
    assert refused == {"/odds": 403, "/curve": 403, "/advice": 403}
    leaks = ("Secret", str(SEED), secret)
    assert [(path, leak) for path in paths for leak in leaks if leak in answers[path].text] == []


def test_a_refusal_shows_nothing_of_a_hidden_sheet(client):
    table = Table(client, hunt("cards"))
    player = table.token("player", "Hero")
    refusals = [
        problem(table.send("act", player, actor="Witch", attack="Secrt"), 403),
        problem(table.send("act", player, actor="Hero", attack="Secrt bolt"), 422),
        problem(table.send("act", player, actor="Hero", skill="Secrt art"), 403),
        problem(table.send("act", player, actor="Hero", target="Secrt"), 422),
    ]
    assert "Secret" not in json.dumps(refusals)


def test_hiding_covers_the_past_and_revealing_opens_it(client):
    table = Table(client, example("combat-cooking", seed=None))
    spectator = table.token("spectator")
    table.play("act", actor="Betty")
    assert table.events(spectator) == table.events()
    table.play("adjust", actor="Betty", hidden=True)
    assert_gives_nothing_away([table.events(spectator), table.state(spectator, at=1)])
    table.play("adjust", actor="Betty", hidden=False)
    assert table.events(spectator) == table.events()


def test_a_hidden_reinforcement_stays_hidden_after_its_join_is_undone(client):
    table = Table(client, example("combat-cooking", seed=None))
    spectator = table.token("spectator")
    table.play("join", side="Betty", contestants=[WITCH["dice"]])
    table.play("adjust", actor="Witch", hurt={"Secret art": 1})
    table.play("undo")
    table.play("undo")
    table.play("join", side="Betty", contestants=[{"name": "Waiter", "skills": {"Serving": 2}}])
    *before, joined = table.events(spectator)
    assert_gives_nothing_away([before, table.state(spectator, at=3)], hidden=("c3",))
    assert joined["contestants"][0]["skills"] == {"Serving": 2}


def test_what_was_done_to_a_hidden_sheet_stays_unread_after_the_hiding_is_undone(client):
    table = Table(client, example("duel", seed=None))
    spectator, own = table.token("spectator"), table.token("player", "Orc")
    table.play("adjust", actor="Orc", hurt={"BE": 3}, hidden=True, reason="Secret amulet")
    table.play("adjust", actor="Orc", conditions=[{"name": "Secret curse", "modifier": -1}])
    table.play("undo")
    table.play("undo")
    table.play("adjust", actor="Orc", hurt={"BE": 1}, reason="A stumble")
    events = table.events(spectator)
    assert "Secret" not in json.dumps([events, *(table.state(spectator, at=seq) for seq in range(1, 7))])
    assert ["hash" in each for each in events] == [True] + [False] * 5
    assert "A stumble" in events[-1]["text"]
    assert table.state(spectator)["contestants"][1]["attributes"]["BE"] == 14
    assert "Secret amulet" in table.events(own)[1]["text"]


def test_the_gm_and_the_contestants_own_player_see_the_sheet(client):
    table = Table(client, hunt())
    for token in (table.token("gm", read_only=True), table.token("player", "Witch")):
        assert table.state(token)["contestants"][1]["skills"]["Secret art"] == 4
        assert table.events(token) == table.events()


def test_nothing_that_the_seed_could_be_found_from_is_shown(client):
    table = Table(client, example("duel", seed=SEED))
    table.play("auto", until="contest")
    whole, seen = table.events(), json.dumps(table.events(table.token("spectator")))
    proofs = [whole[0]["setup"]["seed"], whole[0]["commitment"], whole[-1]["secret"]]
    assert [proof for proof in (*proofs, *(event["hash"] for event in whole)) if str(proof) in seen] == []
    assert "Longsword" in seen


def test_the_secret_is_shown_to_nobody_before_the_end(client):
    table = Table(client, example("combat-cooking", seed=None))
    before = json.dumps([table.first, table.play("auto"), table.state(), table.events()])
    secret = table.play("end")["events"][-1]["secret"]
    assert secret not in before
    assert table.events(table.token("spectator"))[-1]["secret"] == secret


@pytest.mark.parametrize("ruleset", ["dice", "cards"])
def test_a_right_guess_at_a_hidden_trait_is_answered_like_a_wrong_one(client, ruleset):
    table = Table(
        client, hunt(ruleset, order="opposed") | ({"reputation": "free"} if ruleset == "dice" else {})
    )
    player = bearer(table.token("player", contestants=["Hero"]))
    guess = {"actor": "Hero", "skill": "SECRET ART"}
    for command in ({"type": "petition", "argument": "Why not?"}, {"type": "act", "reputation": True}):
        answer = client.post(f"{table.url}/commands", json=command | guess, headers=player)
        assert answer.status_code == (200 if command["type"] == "petition" else 422)
        assert "Secret" not in answer.text
    table.play("ruling", granted=False)
    assert "Secret" not in client.get(f"{table.url}/events", headers=player).text
