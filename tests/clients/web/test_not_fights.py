"""A chase, a trial and a poker night, in the builder, the results and at the table."""

import pytest
from playwright.sync_api import expect

from tests.clients.web.building import arrive_at_duel, run, start_from
from tests.clients.web.seats import move
from tests.clients.web.visitor import arrive, finished, press
from tests.support.contests import Table, example


@pytest.mark.parametrize(
    ("name", "words"),
    [("chase", "Won in ground"), ("trial", "Won in sympathy"), ("poker-night", "Who goes broke")],
)
def test_it_goes_through_the_form_and_back_and_is_told_in_its_own_words(page, server, client, name, words):
    setup = example(name)
    direct = finished(client, "simulations", {"contest": setup, "trials": 1000, "seed": 5})
    start_from(arrive_at_duel(page, server), setup["name"], setup["name"])
    assert run(page, client, "Simulate", "simulations")["result"] == direct["result"]
    expect(page.get_by_text(words).first).to_be_visible()
    arrive(page, server, f"/simulations/{direct['id']}")
    press(page, "Open in the builder")
    assert run(page, client, "Simulate", "simulations")["result"] == direct["result"]


def test_the_board_shows_the_chase_and_a_player_may_keep_their_ploy(page, server, client):
    table = Table(client, example("chase", seed=1))
    arrive(page, server, key=table.token("player", "Thief"))
    for words in (
        "Ground 25; must lead by 55 to escape",
        "Assisting, for +3",
        "This round is rolled with Running.",
    ):
        expect(page.get_by_text(words)).to_be_visible()
    expect(page.locator(".turn .option").first).to_contain_text("+6 on a win")
    page.locator(".turn .option", has_text="A plain roll").click()
    move(table, page, "Roll to act")
    assert (table.events()[-1]["skill"], table.events()[-1].get("attack")) == ("Running", None)


def test_the_board_shows_chips(page, server, client):
    table = Table(client, example("poker-night", seed=1))
    arrive(page, server, key=table.token("spectator"))
    expect(page.locator(".camp-head .muted")).to_have_text(["30 chips", "80 chips", "40 chips", "50 chips"])
