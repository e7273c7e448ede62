"""Set-ups and short cuts for the tests of simulations."""

from upperhand.formats.reading.decoding import convert
from upperhand.rules.setup.resolve import resolve
from upperhand.schemas.setup.setups import Setup

BILLION = 10**9


def resolved(setup):
    return resolve(convert(setup, Setup))


def stalemate(count=1, max_rounds=20):
    """Nobody's attack can get past the other's armor."""
    knight = {"name": "Knight", "count": count, "armor": 50, "attacks": [{"name": "Stick", "damage": 1}]}
    sides = [{"name": name, "contestants": [knight]} for name in ("Red", "Blue")]
    return {"max_rounds": max_rounds, "sides": sides}


def submit(client, setup, **fields):
    """Submit a simulation, and return its path."""
    response = client.post("/v1/simulations", json={"contest": setup, **fields})
    assert response.status_code == 202, response.text
    return f"/v1/simulations/{response.json()['id']}"


def finish(client, path):
    while (simulation := client.get(path, params={"wait": 30}).json())["status"] in ("queued", "running"):
        pass
    assert simulation["status"] == "done", simulation
    return simulation


def simulate(client, setup, **fields):
    return finish(client, submit(client, setup, **fields))
