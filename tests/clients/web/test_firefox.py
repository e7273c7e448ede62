"""The main paths in Firefox."""

import pytest

from tests.clients.tools import PLAIN_HOST
from tests.clients.web.firefox import running_firefox
from tests.clients.web.seats import last
from tests.support.contests import EXAMPLES, Table, example


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


def test_a_fight_is_simulated_replayed_forked_and_played_out(firefox, server):
    firefox.open(f"{server.url}/#key={server.key}")
    firefox.drop(EXAMPLES / "duel.json")
    firefox.sees("Knight against orc")
    firefox.press("Simulate")
    firefox.press("Watch a typical fight")
    firefox.press("Step on")
    firefox.sees("Event 2 of")
    firefox.sees("Turning points")
    firefox.press("Fork from here")
    firefox.sees("Odds from here")
    firefox.press("To the end")
    firefox.press("Play to the end")
    firefox.sees("Won by")
    firefox.press("Library")
    firefox.sees("Fork at event 2")


def test_a_player_on_plain_http_follows_the_table_and_moves(firefox, server, client):
    table = Table(client, example("dragon"))
    key = table.token("player", "Priest", table_rolls=True)
    firefox.open(f"{server.url.replace('127.0.0.1', PLAIN_HOST)}/#key={key}")
    firefox.sees("A new round")
    assert firefox.run("return isSecureContext") is False
    table.play("adjust", actor="Wizard", hurt={"BE": 9})
    table.play("initiative", rolls={"Priest": 20, "Fighter": 15, "Archer": 1, "Wizard": 1, "Dragon": 1})
    firefox.choose("Mend")
    firefox.type("The table's roll", "2")
    firefox.type("Healing for Wizard", "7")
    firefox.press("Use Mend")
    firefox.sees("Waiting for Fighter")
    assert last(table, "aid")["heal_rolls"]["c4"]["total"] == 7


def test_a_character_is_made_and_hurt(firefox, server):
    firefox.open(f"{server.url}/#/characters/new?key={server.key}")
    firefox.type("Name", "Foxglove")
    firefox.type("BE", "1d8")
    firefox.press("Create the character")
    firefox.sees("Write a whole number")
    firefox.type("BE", "14")
    firefox.press("Create the character")
    firefox.press("Hurt")
    firefox.type("Points", "5")
    firefox.press("Hurt")
    firefox.sees("9 of 14")
