"""Playing a live contest over HTTP in a test."""

import json
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name, /, **changes):
    return json.loads((EXAMPLES / f"{name}.json").read_text()) | changes


def lasting_duel(endurance=50, seed=None):
    """Between two whom no luck fells in a round. With no seed, its rolls cannot be foreseen."""
    duel = example("duel", seed=seed)
    for side in duel["sides"]:
        side["contestants"][0]["attributes"]["BE"] = endurance
    return duel


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def problem(response, status):
    """The problem document of an answer that must be an error with this status."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    body = response.json()
    assert body["status"] == status
    assert body["code"]
    assert body["detail"]
    return body


class Table:
    """A new contest. Every method speaks as the owner, or with the token `key`.

    It has a seed, so that no test fails by chance. A test about secrets or hashes gives `seed=None`.
    """

    def __init__(self, client, setup):
        self.client = client
        created = client.post("/v1/contests", json={"seed": 1} | setup)
        assert created.status_code == 201, created.text
        self.first = created.json()
        self.id = self.first["id"]
        self.url = f"/v1/contests/{self.id}"

    def send(self, type, key=None, **fields):
        headers = bearer(key) if key else {}
        return self.client.post(f"{self.url}/commands", json={"type": type, **fields}, headers=headers)

    def play(self, type, key=None, **fields):
        """The step of a command that must succeed."""
        response = self.send(type, key, **fields)
        assert response.status_code == 200, response.text
        return response.json()

    def read(self, path="", key=None, **params):
        response = self.client.get(self.url + path, params=params, headers=bearer(key) if key else {})
        assert response.status_code == 200, response.text
        return response.json()

    def state(self, key=None, **params):
        return self.read("", key, **params)

    def events(self, key=None):
        events, after = [], 0
        while after is not None:
            page = self.read("/events", key, after=after)
            events, after = events + page["items"], page["next"]
        return events

    def token(self, role, *contestants, **options):
        body = {"role": role, "contestants": contestants, **options}
        response = self.client.post(f"{self.url}/tokens", json=body)
        assert response.status_code == 201, response.text
        return response.json()["token"]
