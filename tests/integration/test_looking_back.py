"""A character's record, and the recaps of a contest and of a tag."""

import secrets

import pytest

from tests.support.characters import Hero, answer, duel
from tests.support.contests import Table, bearer, example, problem
from tests.support.stock import Stock

SWORD = {"attributes": {"BE": 20}, "attacks": [{"name": "Sword", "dice": "1d8"}]}
RAT = {"name": "Rat", "attributes": {"BE": 6}, "attacks": [{"name": "Bite", "damage": 3}]}


@pytest.fixture
def tag():
    return f"Saga {secrets.token_hex(4)}"


def record(hero, **query):
    return answer(hero.client.get(f"{hero.url}/record", params=query))


def counts(hero, *fields, **query):
    found = record(hero, **query)
    return [found[field] for field in fields]


def clash(table, ours, theirs, damage):
    table.play("act", actor="c1", roll=ours, damage_roll=damage)
    return table.play("react", actor="c2", roll=theirs)


def test_a_record_counts_what_stands_while_the_contest_goes_on(client):
    hero = Hero(client, **SWORD)
    assert counts(hero, "contests", "hit_rate") == [0, None]
    table = duel(client, hero.entry, RAT)
    clash(table, 20, 1, 5)
    assert counts(hero, "contests", "active", "actions", "damage_dealt") == [1, 1, 1, 5]
    table.play("undo")
    table.play("undo")
    assert counts(hero, "actions", "damage_dealt") == [0, 0]
    clash(table, 2, 9, 1)
    table.play("adjust", actor="c1", heal={"BE": 2})
    table.play("adjust", actor="c1", hurt={"BE": 22})
    assert counts(hero, "losses", "times_down") == [1, 1]
    table.play("reopen")
    clash(table, 18, 9, 8)
    found = record(hero)
    expected = {"contests": 1, "wins": 1, "losses": 0, "active": 0, "actions": 2, "hit_rate": 0.5}
    expected |= {
        "damage_dealt": 6,
        "damage_taken": 3,
        "healing_received": 2,
        "foes_downed": 1,
        "times_down": 0,
    }
    assert {field: found[field] for field in expected} == expected
    # A 2 and an 18 on the d20, and an 8 on the d8: -8.5 + 7.5 + 3.5.
    assert [found["luck"][field] for field in ("rolls", "above_expected", "verdict")] == [3, 2.5, "noise"]
    assert "only noise" in found["text"]


def test_a_run_of_twenties_is_luck_and_so_is_a_run_of_low_cards(client):
    for sheet, roll in (({}, 20), ({"ruleset": "cards", "qualities": {"Endurance": 30}}, 1)):
        hero = Hero(client, **sheet)
        table = duel(client, hero.entry, {"name": "Foe"}, max_rounds=9)
        for _ in range(4):
            table.play("act", actor="c1", roll=roll)
            table.play("react", actor="c2")
        assert record(hero)["luck"]["verdict"] == "lucky"


def test_a_fight_counts_once_by_the_ending_that_was_carried_back(client, tag):
    hero = Hero(client, **SWORD)
    table = duel(client, hero.entry, RAT)
    fork = f"/v1/contests/{answer(client.post(f'{table.url}/forks', json={}), 201)['id']}"
    table.play("end", winner="Ours")
    answer(client.post("/v1/contests/import", json=table.read("/export")), 201)
    answer(client.post(f"{fork}/commands", json={"type": "end", "winner": "Theirs"}))
    answer(client.patch(fork, json={"tags": [tag]}))
    assert counts(hero, "contests", "wins") == [1, 1]
    assert counts(hero, "contests", "losses", tag=tag.upper()) == [1, 1]
    answer(client.post(f"{fork}/carry-back"))
    assert counts(hero, "contests", "wins", "losses") == [1, 0, 1]
    client.delete(fork)
    assert (counts(hero, "contests", "wins"), counts(hero, "contests", tag=tag)) == ([1, 1], [0])


def test_a_record_is_kept_as_contests_end_and_is_made_again_if_there_is_none(server, client):
    hero = Hero(client, **SWORD)
    for seed in range(3):
        duel(client, hero.entry, RAT, seed=seed).play("auto", until="contest")
    keys = [
        f"upperhand:{{default}}:character:{hero.id}:{part}" for part in ("stale", "record", "fights", "ranks")
    ]
    with server.redis() as redis:
        assert [redis.exists(key) for key in keys] == [0, 1, 1, 1]
        kept = record(hero)
        redis.delete(*keys)
    assert (kept["contests"], record(hero)) == (3, kept)


def test_a_recap_tells_who_met_what_turned_it_who_fell_and_the_end(client):
    table = duel(
        client, {"name": "Knight", **SWORD}, RAT | {"attacks": [{"name": "Bite", "damage": 9}]}, name="Cellar"
    )
    clash(table, 1, 20, 1)
    clash(table, 20, 1, 5)
    assert table.read("/recap")["text"].endswith("It is still going, in round 3.")
    clash(table, 20, 1, 2)
    table.play("note", text="*Never* again")
    assert table.read("/recap", table.token("spectator"))["text"] == (
        "Cellar: Ours (Knight) met Theirs (Rat). Ours had been the worse hurt until round 2, when Knight hit "
        "Rat with Sword for 5. Rat fell. Ours won in round 3."
    )
    markdown = client.get(f"{table.url}/recap?format=markdown")
    assert markdown.headers["content-type"].startswith("text/markdown")
    assert markdown.text.startswith("# Cellar\n\nCellar: Ours")
    assert markdown.text.endswith("> \\*Never\\* again\n")


def test_a_recap_keeps_to_150_words_whatever_the_names(client):
    def wordy(mark):
        return f"{mark} " + "a " * 45

    foe = {"attacks": [{"name": wordy("Axe"), "damage": 9, "targets": "all"}]}
    sides = [
        {"name": wordy(side), "contestants": [foe | {"name": wordy(f"{side}{seat}")} for seat in range(4)]}
        for side in "ABCDEF"
    ]
    table = Table(client, {"name": wordy("War"), "sides": sides})
    table.play("auto", until="contest")
    assert 20 < len(table.read("/recap")["text"].split()) <= 150


def test_a_trial_has_a_recap(client):
    trial = "/v1/simulations/{simulation_id}/trials/0".format_map(Stock(client))
    winner = answer(client.get(f"{trial}/state"))["outcome"]["winner"]
    assert f"{winner} won in round" in answer(client.get(f"{trial}/recap"))["text"]


def test_a_tags_recap_tells_each_fight_once_and_keeps_hidden_sheets_hidden(client, tag):
    witch = {"name": "Witch", "hidden": True, "attacks": [{"name": "Secret hex", "damage": 30}]}
    first = duel(client, RAT, witch, name="The hut", tags=[tag])
    first.play("auto", until="contest")
    answer(client.post(f"{first.url}/forks", json={"at": 1}), 201)
    second = Table(client, example("combat-cooking", tags=[tag]))
    answer(client.patch(second.url, json={"name": "The feast"}))
    told = client.get(f"/v1/tags/{tag.lower()}/recap")
    assert [(each["id"], each["name"]) for each in answer(told)["contests"]] == [
        (first.id, "The hut"),
        (second.id, "The feast"),
    ]
    assert told.json()["text"].startswith(f"{tag}: 2 contests. The hut: Theirs won in round")
    assert "Secret" not in told.text
    problem(client.get(f"/v1/tags/{tag}/recap", headers=bearer(first.token("gm"))), 403)
    problem(client.get(f"/v1/tags/no {tag}/recap"), 404)


def test_what_a_condition_drains_is_the_doing_of_whoever_gave_it(client):
    hero = Hero(client, attacks=[{"name": "Dart", "inflicts": {"name": "Venom", "damage": 7}}])
    table = duel(client, hero.entry, RAT)
    table.play("act", actor="c1", roll=20)
    table.play("react", actor="c2", roll=1)
    assert counts(hero, "wins", "damage_dealt", "foes_downed") == [1, 6, 1]
    assert "when Rat fell to a lingering hurt" in table.read("/recap")["text"]


def test_a_recap_tells_the_fallen_side_by_side(client):
    sides = [
        {"name": side, "contestants": [{"name": name, "count": 3}]}
        for side, name in (("Ours", "Guard"), ("Theirs", "Rat"))
    ]
    table = Table(client, {"ruleset": "dice", "stakes": "damage", "sides": sides})
    for fallen in ("Guard 1", "Rat 1", "Rat 2"):
        table.play("adjust", actor=fallen, hurt={"BE": 10})
    assert "Guard 1 (Ours) fell; Rat 1 and Rat 2 (Theirs) fell." in table.read("/recap")["text"]
