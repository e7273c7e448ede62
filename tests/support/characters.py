"""Keeping a stored character over HTTP in a test."""

import json

from tests.support.contests import EXAMPLES, Table

DUMMY = {"name": "Dummy", "attributes": {"BE": 30}, "attacks": [{"name": "Club", "damage": 4}]}


def example_world(name, /, **changes):
    return json.loads((EXAMPLES / "worlds" / f"{name}.json").read_text()) | changes


def answer(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def store_world(client, world):
    return answer(client.post("/v1/worlds", json=world), 201)["id"]


def duel(client, first, second=DUMMY, **terms):
    """A contest of two in which `c1` may act at once."""
    sides = [{"name": "Ours", "contestants": [first]}, {"name": "Theirs", "contestants": [second]}]
    return Table(client, {"order": "opposed", "sides": sides} | terms)


class Hero:
    """A new stored character."""

    def __init__(self, client, world=None, ruleset=None, **sheet):
        self.client = client
        body = {"ruleset": ruleset, "world": world, "character": {"name": "Hero"} | sheet}
        self.id = answer(client.post("/v1/characters", json=body), 201)["id"]
        self.url = f"/v1/characters/{self.id}"
        self.entry = {"character": self.id}

    def send(self, type, **fields):
        return self.client.post(f"{self.url}/commands", json={"type": type, **fields})

    def do(self, type, **fields):
        """The state after a command that must succeed."""
        return answer(self.send(type, **fields))["state"]

    def check(self, skill, **fields):
        return answer(self.send("check", skill=skill, **fields))["events"][-1]["check"]

    def state(self, **params):
        return answer(self.client.get(self.url, params=params))

    def events(self):
        return answer(self.client.get(f"{self.url}/events", params={"limit": 2000}))["items"]
