import json

import pytest

from tests.clients.tabletop_simulator.game import HOST, Game
from tests.support.faults import items_of

KNIGHT = {
    "guid": "a00001",
    "name": "Zoë [b]",
    "description": "Sworn to the bridge.\r\nSide: Party\r\nPlayer: Red\r\nBE: 14\r\nbody power : 12\r\n"
    "Skill Sword: +4\r\nArmor: 1\r\nAttack Longsword: 1d8 + 1, Sword",
}
KOBOLDS = [
    {
        "guid": f"b0000{number}",
        "name": "Kobold",
        "description": "Side: Kobolds",
        "notes": "Hidden: true\nBE: 6\nAttack Dagger: 2",
    }
    for number in (1, 2)
]
FIGURES = [KNIGHT, *KOBOLDS]


def connect(game, server):
    game.ask(f"!uh connect {server.url}/ {server.key}", until="Connected")


@pytest.fixture
def game(server):
    with Game() as game:
        connect(game, server)
        yield game


def start(game):
    game.ask("!uh start", selected=FIGURES, until="!uh initiative")
    return f"/v1/contests/{json.loads(game.save())['id']}"


def as_told(server, client, url):
    """The contest's sentences as a spectator reads them, less what the game's chat takes for styles."""
    token = client.post(f"{url}/tokens", json={"role": "spectator"}).json()["token"]
    with server.client(token) as spectator:
        return [event["text"].replace("[b]", "(b)") for event in items_of(spectator, f"{url}/events")]


def story(game):
    return [line for line in game.chat["all"] if "!uh" not in line and line != "Connected to Upperhand."]


def test_figures_become_sheets(game, client):
    setup = client.get(f"{start(game)}/events").json()["items"][0]["setup"]
    assert [side["name"] for side in setup["sides"]] == ["Party", "Kobolds"]
    [knight], [kobold, _] = (side["contestants"] for side in setup["sides"])
    assert (knight["attributes"]["BE"], knight["attributes"]["BP"], knight["armor"]) == (14, 12, 1)
    assert knight["skills"] == {"Sword": 4}
    assert knight["attacks"][0].items() >= {"name": "Longsword", "dice": "1d8+1", "skill": "Sword"}.items()
    assert (kobold["control"], kobold["hidden"], kobold["attacks"][0]["damage"]) == ("auto", True, 2)


def test_a_player_plays_a_whole_contest_from_the_prompts(game, server, client):
    url, chat = start(game), game.chat["all"]
    while game.save():
        told = len(chat)
        game.type(chat[-1][chat[-1].index("!uh") :].partition(" | ")[0], "Red")
        game.wait(lambda: game.chat["Red"] or not game.save() or "!uh" in "".join(chat[told:]))  # noqa: B023
        assert not game.chat["Red"]
    assert client.get(url).json()["status"] == "ended"
    assert story(game) == as_told(server, client, url)
    assert not any(server.key in line for line in chat)


def test_choices_and_the_tables_own_dice_reach_the_server(game, client):
    url = start(game)
    awaited = game.ask("!uh initiative", until="Zoë (b): !uh")
    verb = "react" if "react" in awaited else "act Kobold (b00002)"
    game.ask(f"!uh {verb}, die: 3d6+1, roll: 3 5 2, effort: 2", until="11 on 3d6+1, effort 2")
    [roll] = [event for event in items_of(client, f"{url}/events") if event.get("source") == "table"]
    assert (roll["actor"], roll["faces"]) == (KNIGHT["guid"], [3, 5, 2])


@pytest.mark.parametrize(
    ("color", "message", "refusal"),
    [
        ("Red", "!uh undo", "undo is the GM's"),
        ("Red", "!uh pass actor: b00001", "is not yours"),
        ("Red", "!uh start", "Only the host"),
        ("Blue", "!uh initiative", "No figure here has the line 'Player: Blue'"),
        (HOST, "!uh react 2", "such as effort: 2"),
    ],
)
def test_a_refusal_goes_to_whoever_typed_it(game, client, color, message, refusal):
    url = start(game)
    assert refusal in game.ask(message, color, heard_by=color)
    assert client.get(url).json()["version"] == 1


def test_a_line_that_cannot_be_read_is_named(game):
    figures = [KNIGHT | {"description": "Strenght: 12"}, KOBOLDS[0]]
    assert "strenght" in game.ask("!uh start", selected=figures, heard_by=HOST)


def test_ordinary_chat_passes_through(game):
    game.type("!uhoh, a dragon", "Red")
    assert game.chat["all"][-1] == "!uhoh, a dragon"


def test_a_lost_answer_doubles_nothing(game, client):
    url = start(game)
    game.lose_next_answer = True
    game.ask("!uh note Rain.", until="Rain.")
    game.wait(lambda: game.answered.count(f"{url}/commands") == 1)
    assert client.get(url).json()["version"] == 2


def test_a_saved_game_goes_on_where_it_was_and_holds_no_key(game, server, client):
    url = start(game)
    saved = game.save()
    assert server.key not in saved
    client.post(f"{url}/commands", json={"type": "auto", "until": "contest"}).raise_for_status()
    with Game(saved) as loaded:
        connect(loaded, server)
        loaded.wait(lambda: not loaded.save())
    assert story(game) + story(loaded) == as_told(server, client, url)


def test_a_simulation_is_told_to_the_gm_alone(game, client):
    line = game.ask("!uh simulate", selected=FIGURES, heard_by=HOST, until="Party wins")
    newest = client.get("/v1/simulations").json()["items"][0]["id"]
    rate = client.get(f"/v1/simulations/{newest}").json()["result"]["sides"][0]["win_rate"]
    assert line == f"Party wins {100 * rate:.1f} %"
    assert story(game) == []
