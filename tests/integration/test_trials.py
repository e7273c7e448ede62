"""Opening a simulation's trials, and finding them by outcome."""

from collections import Counter

import msgspec
import pytest

from tests.support.contests import example
from tests.support.simulations import simulate, stalemate
from upperhand.history.chain import hash_of
from upperhand.schemas.play.events import Event

TRIALS = 60


def all_trials(client, simulation):
    path = f"/v1/simulations/{simulation['id']}/trials"
    return [client.get(f"{path}/{trial}").json() for trial in range(simulation["trials_done"])]


@pytest.fixture(scope="module")
def ambush(client):
    return simulate(client, example("bridge-ambush"), trials=TRIALS, seed=11)


@pytest.fixture(scope="module")
def states(client, ambush):
    return [log["state"] for log in all_trials(client, ambush)]


@pytest.mark.parametrize("name", ["duel", "bridge-ambush", "witch-hunt", "combat-cooking"])
def test_the_replayed_trials_are_the_ones_that_were_counted(client, name):
    done = simulate(client, example(name), trials=30, seed=2)
    result, states = done["result"], [log["state"] for log in all_trials(client, done)]
    winners = Counter(state["outcome"]["winner"] for state in states)
    assert [side["wins"] for side in result["sides"]] == [winners[side["name"]] for side in result["sides"]]
    assert result["rounds"]["histogram"] == Counter(str(state["round"]) for state in states)
    for seat, counted in enumerate(result["contestants"]):
        played = [state["contestants"][seat] for state in states]
        assert counted["out_rate"] == sum(each["out"] for each in played) / 30
        assert counted["damage_taken"] == sum(sum(each.get("damage", {}).values()) for each in played) / 30
        assert counted["fatigue"] == sum(sum(each.get("fatigue", {}).values()) for each in played) / 30


def test_notable_trials_are_what_they_are_called(ambush, states):
    notable, rounds = ambush["result"]["notable"], [state["round"] for state in states]
    winners = [state["outcome"]["winner"] for state in states]
    assert (notable["shortest"], notable["longest"]) == (rounds.index(min(rounds)), rounds.index(max(rounds)))
    assert notable["upset"] == winners.index(Counter(winners).most_common()[-1][0])
    assert winners[notable["typical"]] == Counter(winners).most_common()[0][0]


def test_a_long_trial_comes_in_pages_of_one_unbroken_chain(client):
    path = f"/v1/simulations/{simulate(client, stalemate(4, 200), trials=1)['id']}/trials/0"
    pages = [client.get(path).json()]
    while pages[-1]["next"]:
        pages.append(client.get(path, params={"after": pages[-1]["next"]}).json())
    events, state = [event for page in pages for event in page["events"]], pages[0]["state"]
    assert [len(page["events"]) for page in pages[:2]] == [2_000, 2_000]
    assert [event["seq"] for event in events] == list(range(1, state["version"] + 1))
    assert (state["outcome"]["reason"], events[-1]["type"]) == ("round_limit", "contest_ended")
    assert all(event["text"] and "time" not in event and "by" not in event for event in events)
    head = ""
    for event in msgspec.convert(events, list[Event]):
        assert event.hash == (head := hash_of(head, event))
    assert client.get(path, params={"after": 1_990, "limit": 30}).json()["events"] == events[1_990:2_020]
    assert client.get(path, params={"after": 10**6}).json() == {"events": [], "next": None, "state": state}


def test_pages_without_the_state_hold_the_same_events(client):
    path = f"/v1/simulations/{simulate(client, stalemate(4, 200), trials=1)['id']}/trials/0"
    pages = [client.get(path, params={"state": "false"}).json()]
    early = client.get(f"{path}/state", params={"at": 2_500}).json()
    while pages[-1]["next"]:
        pages.append(client.get(path, params={"state": "false", "after": pages[-1]["next"]}).json())
    whole = [client.get(path, params={"after": page["events"][0]["seq"] - 1}).json() for page in pages]
    assert pages == [{"events": page["events"], "next": page["next"]} for page in whole]
    assert pages[-1]["events"][-1]["seq"] == whole[0]["state"]["version"] > 4_000
    assert early == client.get(f"{path}/state", params={"at": 2_500}).json()
    assert client.get(path, params={"state": "false", "after": 10**6}).json() == {"events": [], "next": None}


@pytest.mark.parametrize(("trial", "status"), [(TRIALS, 404), (10**12, 404), (-1, 422), ("first", 422)])
def test_a_trial_that_the_simulation_lacks_is_refused(client, ambush, trial, status):
    assert client.get(f"/v1/simulations/{ambush['id']}/trials/{trial}").status_code == status


def is_out(state, name):
    return all(each["out"] for each in state["contestants"] if name in (each["name"], each["id"]))


@pytest.mark.parametrize(
    ("query", "fits"),
    [
        ({}, lambda state: True),
        ({"winner": " party"}, lambda state: state["outcome"]["winner"] == "Party"),
        ({"out": "knight"}, lambda state: is_out(state, "Knight")),
        ({"out": "c1, c2"}, lambda state: is_out(state, "c1") and is_out(state, "c2")),
        ({"standing": "c1"}, lambda state: not is_out(state, "c1")),
        ({"min_rounds": 5, "max_rounds": 6}, lambda state: state["round"] in (5, 6)),
        ({"out": ["c1", "c2"]}, lambda state: is_out(state, "c1") and is_out(state, "c2")),
        ({"standing": ["c1", "c2"]}, lambda state: not is_out(state, "c1") and not is_out(state, "c2")),
    ],
)
def test_a_search_pages_through_exactly_the_trials_that_ended_so(client, ambush, states, query, fits):
    found, after = [], {}
    while after is not None:
        page = client.get(
            f"/v1/simulations/{ambush['id']}/trials", params=query | after | {"limit": 20}
        ).json()
        found, after = found + page["items"], page["next"] and {"after": page["next"]}
    assert found
    assert found == [
        {
            "trial": trial,
            "winner": state["outcome"]["winner"],
            "rounds": state["round"],
            "out": [each["id"] for each in state["contestants"] if each["out"]],
        }
        for trial, state in enumerate(states)
        if fits(state)
    ]


def test_a_search_for_what_never_happened_is_empty_and_leaves_nothing(server, client, ambush):
    with server.redis() as redis:
        before = set(redis.keys("upperhand:*:question:*"))
        page = client.get(f"/v1/simulations/{ambush['id']}/trials", params={"draw": "true"}).json()
        assert page == {"items": [], "next": None}
        assert set(redis.keys("upperhand:*:question:*")) <= before


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"winner": "Nobody"}, "winner"),
        ({"out": "Knigt"}, "out"),
        ({"draw": "true", "winner": "Party"}, "draw"),
        ({"min_rounds": 3, "max_rounds": 2}, "min_rounds"),
    ],
)
def test_a_bad_search_names_its_field(client, ambush, query, field):
    response = client.get(f"/v1/simulations/{ambush['id']}/trials", params=query)
    assert (response.status_code, response.json()["field"]) == (422, field)
