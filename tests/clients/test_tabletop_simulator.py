import itertools
import json
import re

import pytest

from tests.clients.tabletop_simulator.game import HOST, Game
from tests.clients.tools import ROOT
from tests.support.faults import items_of

KNIGHT = {
    "guid": "a00001",
    "name": "Zoë [b]",
    "description": "Grizzled veteran of the northern wars.\r\n"
    "Side: Party\r\nPlayer: Red\r\nBE: 14\r\nbody power : 12\r\n"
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
DRAGON = json.loads((ROOT / "examples/dragon.json").read_text())
GOBLIN = """Side: Lair\nBS: 12\nBE: 7\nSkill Spear: 1\nAttack Spear: 1d6, Spear\nArrives: 3
    Tactics: target: random\nPlan: flee, out: Dragon"""
LAIR = [
    {"guid": f"f0000{number}", "name": name, "description": description}
    for number, (name, description) in enumerate([
        ("Fighter", """Side: Party\nPlayer: Red\nBP: 13\nBS: 11\nBE: 24\nSkill Sword: 4\nSkill Shield: 3
            Defense: Shield\nArmor: 2\nAttack Longsword: 1d8+1, Sword
            Aid Potion: to: self, heals: 6, uses: 1, per: day"""),
        ("Archer", """Side: Party\nPlayer: Red\nRank: Back\nBS: 14\nBE: 16\nSkill Bow: 3\nArmor: 1
            Attack Longbow: 1d10+1, Bow, manual: false, ranged"""),
        ("Priest", """Side: Party\nPlayer: Red\nMP: 14\nBE: 20\nMI: 13\nME: 12\nSkill Mace: 2
            Skill Prayer: 4\nSkill Persuade: 3\nSkill Shield: 2\nDefense: Shield\nArmor: 2
            Attack Mace: 1d6+1, Mace\nAid Mend: skill: Prayer, heals: 8, dice: 2d8, revives, tax: 2
            Aid Bless: targets: all, uses: 2, per: day, grants: Blessed
            Condition Blessed: modifier: 2, rounds: 3"""),
        ("Wizard", """Side: Party\nPlayer: Red\nRank: back\nMS: 15\nBE: 12\nSkill Arcana: 3
            Attack Fireball: 3d6, Arcana, manual: false, ranged, targets: 4, uses: 2, per: day
            Attack Firebolt: 1d10, Arcana, manual: false, ranged\nPlan: Fireball, foes at least: 3"""),
        ("Dragon", """Side: Lair\nActions: 2\nBP: 14\nBS: 12\nBE: 60\nSkill Claw: 4\nArmor: 2
            Attack Breath: 2d6, Breath, manual: false, ranged, targets: all, recharge: 2, inflicts: Burning
            Condition Burning: damage: 1, rounds: 1\nAttack Bite: 1d8, Claw"""),
        *[("Goblin", GOBLIN)] * 3,
    ])
]  # fmt: skip


def connect(game, server):
    game.ask(f"!uh connect {server.url}/ {server.key}", until="Connected")


@pytest.fixture
def game(server):
    with Game() as game:
        connect(game, server)
        yield game


def start(game, figures=FIGURES, terms=""):
    game.ask(f"!uh start {terms}", selected=figures, until="!uh ")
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


def play_out(game, choose=lambda offered: offered[-1]):
    """Red answers each prompt with one of the commands that it offers, and is never refused."""
    chat, told = game.chat["all"], 0
    while game.save():
        offered = [line[line.index("!uh") :].partition(" | ")[0] for line in chat[told:] if "!uh" in line]
        told = len(chat)
        game.type(choose(offered), "Red")
        game.wait(lambda: game.chat["Red"] or not game.save() or "!uh" in "".join(chat[told:]))  # noqa: B023
        assert not game.chat["Red"]


def by_players(client, url):
    events = items_of(client, f"{url}/events")
    return [event["command"] for event in events if event["by"].startswith("player") and "command" in event]


def test_a_player_plays_a_whole_contest_from_the_prompts(game, server, client):
    url = start(game)
    play_out(game)
    assert client.get(url).json()["status"] == "ended"
    assert story(game) == as_told(server, client, url)
    assert not any(server.key in line for line in game.chat["all"])


def test_a_player_plays_a_whole_cards_contest(game, server, client):
    hero = KNIGHT | {"description": "Player: Red\nQuality Fighting: Good"}
    url = start(game, [hero, KOBOLDS[0] | {"notes": "Quality Fighting: Poor"}], "seed: 1")
    play_out(game)
    assert client.get(url).json().items() >= {"ruleset": "cards", "status": "ended"}.items()
    assert story(game) == as_told(server, client, url)


def test_a_player_plays_for_chips_and_keeps_a_ploy_until_it_is_wanted(game, server, client):
    actor = """Player: Red\nChips: 30\nSkill Gambling: 2\nSkill Bluff: 5
        Attack Big: skill: Bluff, ploy: 5, uses: 1"""
    sailor = {"guid": "b00001", "name": "Sailor", "description": "Chips: 40\nSkill Gambling: 1"}
    url = start(game, [KNIGHT | {"description": actor}, sailor], "skill: Gambling, max rounds: 6, seed: 1")
    assert game.ask("!uh board", heard_by=HOST, until="Sailor").startswith("Sailor (Sailor) chips 40")
    play_out(game, lambda offered: offered[-1 if "plain" in str(by_players(client, url)) else 0])
    acts = [each for each in by_players(client, url) if each["type"] == "act"]
    assert [each.get("plain", False) for each in acts[:2]] == [True, False]
    assert client.get(url).json()["contestants"][0]["move_uses"] == {"Big": 0}
    assert story(game) == as_told(server, client, url)


def test_text_that_looks_like_json_is_printed_as_it_is(game):
    start(game)
    assert 'say "a":null and "b":-1' in game.ask('!uh note They say "a":null and "b":-1', until="They say")


@pytest.fixture
def lair(game, client):
    world = client.post("/v1/worlds", json=DRAGON["world"] | {"name": "Lair"}).json()["id"]
    return start(game, LAIR, f"world: {world}, seed: 1")


def test_figures_can_say_all_that_the_dragons_file_does(lair, client):
    def sheets(events):
        everyone = [each for side in events[0]["setup"]["sides"] for each in side["contestants"]]
        return [each | {"id": "", "control": ""} for each in everyone]

    from_file = client.post("/v1/contests", json=DRAGON).json()["events"]
    assert sheets(items_of(client, f"{lair}/events")) == sheets(from_file)


def test_the_dragon_is_fought_from_the_prompts_and_nothing_is_decoded_slowly(lair, game, server, client):
    turns = itertools.count(1)
    assert "in round 3" in game.ask("!uh board", "Blue", heard_by="Blue", until="Goblin 2 (Lair)")
    assert "Archer (Party) BE 16; back rank, covered" in game.chat["Blue"]
    play_out(game, lambda offered: offered[next(turns) % len(offered)])
    events, by_hand = items_of(client, f"{lair}/events"), by_players(client, lair)
    assert any("aid" in command for command in by_hand)
    assert any("targets" in command for command in by_hand)
    assert any(event.get("arrived") for event in events)
    assert story(game) == as_told(server, client, lair)
    assert not game.decoded["JSON"]
    assert sum('"events":' in text for text in game.decoded["json"]) == 1


def test_a_cards_figure_has_powers_and_enters_with_a_condition(game, client):
    spark = """Player: Red\nQuality Will: Good\nPower Lightning: Superior, tax: 1\nHas: Dazed
        Attack Jolt: skill: Lightning, inflicts: dazed\nCondition Dazed: modifier: -1, rounds: 1"""
    figures = [KNIGHT | {"description": spark}, KOBOLDS[0] | {"notes": "Surprised: true"}]
    game.ask("!uh start", selected=figures, until="!uh act")
    url = f"/v1/contests/{json.loads(game.save())['id']}"
    [spark] = items_of(client, f"{url}/events")[0]["setup"]["sides"][0]["contestants"]
    assert spark["powers"]["Lightning"]["tax"] == 1
    assert spark["conditions"] == [spark["attacks"][0]["inflicts"]]
    assert re.search(r"wounds 0 of \d+; Dazed", game.ask("!uh board", heard_by=HOST, until="Zoë"))


def test_the_gm_gives_and_ends_a_condition(game, client):
    url = start(game)
    game.ask("!uh adjust Zoë (b), condition: Dazed, modifier: -2, rounds: 1, hurt: 3", until="!uh initiative")
    assert "BE 11; Dazed through round" in game.ask("!uh board", heard_by=HOST, until="Zoë")
    assert client.get(url).json()["contestants"][0]["conditions"][0]["modifier"] == -2
    game.ask("!uh adjust Zoë (b), cure: Dazed", until="!uh initiative")
    assert "Dazed" not in game.ask("!uh board", heard_by=HOST, until="Zoë")
    assert not game.decoded["JSON"]


@pytest.mark.parametrize("name", ["D\u2019Artagnan", "Роман", "孙悟空", "Bob, the: Bold"])
def test_a_name_is_stored_printed_and_picked_as_it_is(game, client, name):
    foes = [each | {"name": name, "notes": "BE: 30"} for each in KOBOLDS]
    url = start(game, [KNIGHT | {"notes": "Reacts: auto\nBE: 99"}, *foes])
    assert client.get(url).json()["contestants"][1]["name"] == name
    second = game.ask("!uh initiative", until="!uh act").rpartition(" | ")[2]
    assert f"{name} 2" in game.ask(f"!uh act {second}", "Red", until="with Longsword")


@pytest.mark.parametrize(
    ("code", "result"),
    [
        ('select(2, pcall(string.match, ("a"):rep(65), "^%s*(.-)%s*$"))', "pattern too complex"),
        ('("Роман"):gsub("[%[{<]", "("):gsub("[%]}>]", ")") .. ""', "Р)(ан"),  # noqa: RUF001
        ("json.serialize({ a = 1, b = nil })", '{"a":1,"b":null}'),
        ("(function(t) t.a, t.b = nil, nil return json.serialize(t) end)({ a = 1 })", '{"a":null,"b":null}'),
        ("(function(t) t.a = nil for key in pairs(t) do return key end end)({ a = 1, b = 2 })", "b"),
        ('json.serialize({ a = {}, b = "/\\1" })', '{"a":{},"b":"\\/\x01"}'),
        ("""tostring(pcall(json.parse, '{"a":-1}'))""", "false"),
        ("""type(json.parse('{"a":null}').a)""", "userdata"),
    ],
)
def test_the_stand_in_fails_as_moonsharp_does(code, result):
    with Game() as game:
        assert game.run(f"return {code}") == result


def test_choices_and_the_tables_own_dice_reach_the_server(game, client):
    url = start(game)
    awaited = game.ask("!uh initiative", until="Zoë (b): !uh")
    verb = "react" if "react" in awaited else "act Kobold (b00002)"
    game.ask(f"!uh {verb}, die: 3d6+1, roll: 3 5 2, effort: 2", until="3d6+1")
    [roll] = [event for event in items_of(client, f"{url}/events") if event.get("source") == "table"]
    assert (roll["actor"], roll["faces"]) == (KNIGHT["guid"], [3, 5, 2])
    assert roll["parts"]["effort"] == 2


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


@pytest.mark.parametrize(
    ("line", "refusal"),
    [
        ("Strenght: 12", "strenght"),
        ("Attack Bite: 1d6, inflicts: Venom", "needs a line such as 'Condition Venom:"),
        ("Aid Mend: 2d8", "Aid Mend: Write '2d8' as a name"),
    ],
)
def test_a_line_that_cannot_be_read_is_named(game, line, refusal):
    figures = [KNIGHT | {"description": line}, KOBOLDS[0]]
    assert refusal in game.ask("!uh start", selected=figures, heard_by=HOST)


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


MARSH = [
    {
        "guid": "d00001",
        "name": "Mage",
        "description": "Side: Party\nPlayer: Red\nClass: Wizard\nLevel: 3\nHP: 70",
    },
    {
        "guid": "d00002",
        "name": "Drake",
        "description": """Side: Marsh\nHP: 70\nAC: 13\nSTR: 18\nSave DEX: 2\nResistances: acid, cold
            Multiattack: 2\nAttack Bite: 1d4+1 piercing, to hit: 4
            Attack Spray: 6d6 acid, save: DEX, dc: 13, half, uses: 1, inflicts: prone""",
    },
]


def test_a_player_plays_a_whole_d20_fight_from_the_prompts(game, server, client):
    url, chat = start(game, MARSH, "seed: 1"), game.chat["all"]
    drake = client.get(f"{url}/events").json()["items"][0]["setup"]["sides"][1]["contestants"][0]
    assert (drake["scores"]["STR"], drake["saves"], drake["resistances"]) == (
        18,
        {"DEX": 2},
        ["acid", "cold"],
    )
    assert game.ask("!uh board", "Red", heard_by="Red", until="Drake") == "Drake (Marsh) hp 70 of 70"
    game.chat["Red"].clear()
    instead = ["!uh act attack: Magic Missile, level: 2, ask damage, Drake", "!uh pass"]
    play_out(game, lambda offered: instead.pop(0) if instead and "!uh act" in offered[-1] else offered[-1])
    assert story(game) == as_told(server, client, url)
    assert {"Mage, DEX save: !uh react", "Mage, Shield: !uh react use: true | false"} <= set(chat)
    sent = [event["command"] for event in items_of(client, f"{url}/events") if "command" in event]
    assert {"damage", "pass"} <= {each["type"] for each in sent}
    assert any(each.get("level") == 2 for each in sent)


def test_the_board_of_a_team_has_its_advantage_and_its_assistants(game):
    cooks = [
        {"guid": f"d0000{n}", "name": name, "description": f"Side: {side}\nPlayer: Red\nSkill Cooking: {n}"}
        for n, (name, side) in enumerate([("Boy", "Inn"), ("Cook", "Inn"), ("Chef", "Palace")])
    ]
    game.ask("!uh start order: simultaneous, lead: 30", selected=cooks, until="Chef: !uh act")
    game.ask("!uh board", "Blue", heard_by="Blue", until="Chef (Palace)")
    assert {"Inn: 0 advantage; must lead by 30 to win", "Boy (Inn) BE 10; assists"} <= set(game.chat["Blue"])
