"""`upperhand discord`, with the real discord.py and a real server, against a mock of Discord."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import discord_mock
from tests.support.contests import example
from tests.support.d20 import marsh
from tests.support.discord_mock import (
    CHANNEL,
    SEND,
    SEND_IN_THREADS,
    TEXT_CHANNEL,
    TOKEN,
    VIEW,
    controls,
    thread,
)
from tests.support.faults import items_of
from tests.support.servers import environment
from upperhand.bot.tables import PAUSE_SECONDS
from upperhand.formats.telling.escaping import escape_markdown

ROOT = Path(__file__).parents[2]
GM, ANN, BOB = 1, 2, 3
MANAGE_CHANNELS = 16
KNIGHT = {
    "name": "Knight",
    "attributes": {"BE": 900},
    "reacts": "auto",
    "attacks": [{"name": "Sword", "dice": "1d8"}],
}


def against(*foes, **terms):
    return {
        "sides": [{"contestants": [KNIGHT]}, {"contestants": list(foes)}],
        "order": "simultaneous",
    } | terms


class Channel:
    """The bot's process, and the channel in which it plays."""

    def __init__(self, mock, server, client, home):
        self.mock, self.client, self.file = mock, client, home / "fights.json"
        self.argv = [
            sys.executable,
            "-m",
            "tests.support.discord_bot",
            mock.url,
            "discord",
            "--url",
            server.url,
        ]
        self.argv += ["--key", server.key, "--token", TOKEN, "--fights", str(self.file)]

    def start_bot(self):
        self.mock.socket = None
        self.bot = subprocess.Popen(self.argv, cwd=ROOT, env=environment())
        self.mock.wait(lambda: self.mock.socket or self.bot.poll() is not None, "the bot")
        assert self.bot.poll() is None

    def kill_bot(self):
        self.bot.kill()
        self.bot.wait()

    def fight(self, setup):
        self.first_message = max(self.mock.messages, default="")
        started = self.mock.answer(self.mock.slash(GM, json.dumps(setup).encode(), MANAGE_CHANNELS))
        self.id = re.search(r"contest (\w+)", started["content"])[1]
        self.url = f"/v1/contests/{self.id}"

    def state(self):
        return self.client.get(self.url).json()

    def panel(self):
        """Once it shows the contest as it stands."""
        mark = f":{self.id}:{self.state()['version']}:"
        return self.mock.wait(
            lambda: next((each for each in self.mock.public() if mark in str(controls(each))), None),
            "the panel",
        )

    def ask(self, by, label, message=None):
        return self.mock.answer(self.mock.press(by, message or self.panel(), label))

    def pick(self, by, form, hint, *labels):
        return self.mock.answer(self.mock.pick(by, form, hint, *labels))

    def claim(self, by, *names):
        assert self.pick(by, self.ask(by, "Claim a character"), "Characters", *names) == {}

    def move(self, by, label, message=None):
        version = self.state()["version"]
        self.mock.press(by, message or self.panel(), label)
        self.client.get(f"{self.url}/events", params={"after": version, "wait": 30})
        assert self.state()["version"] > version, label

    def story(self):
        told = (each for each in self.mock.public() if each["id"] > self.first_message and not controls(each))
        return [line for each in told for line in each["content"].splitlines()]

    def wait_for_the_end(self):
        self.mock.wait(lambda: json.loads(self.file.read_text()) == {}, "the end")

    def commands(self):
        return [event for event in items_of(self.client, f"{self.url}/events") if "command" in event]


@pytest.fixture(scope="module")
def channel(server, client, tmp_path_factory):
    with discord_mock.serving() as mock:
        made = Channel(mock, server, client, tmp_path_factory.mktemp("bot"))
        try:
            made.start_bot()
            yield made
        finally:
            made.kill_bot()


def offered(form, hint):
    menus = (control for control in controls(form) if control.get("placeholder") == hint)
    return [option["label"] for menu in menus for option in menu["options"]]


def test_players_claim_the_party_and_fight_the_dragon(channel):
    dragon = example("dragon") | {"seed": 1}
    channel.fight(dragon)
    assert "arrives in round 3" in channel.panel()["content"]
    channel.claim(ANN, "Fighter", "Priest")
    assert offered(channel.ask(BOB, "Claim a character"), "Characters") == ["Archer", "Wizard"]
    channel.claim(BOB, "Archer", "Wizard")
    players = {"c1": ANN, "c2": BOB, "c3": ANN, "c4": BOB, None: ANN}

    while (state := channel.state())["round"] <= 3:
        due = state["awaiting"][0]
        player = players[due["contestant"]]
        if due["command"] != "act":
            channel.move(player, {"initiative": "Roll initiative", "react": "React"}[due["command"]])
            continue
        assert channel.panel()["allowed_mentions"] == {"parse": [], "users": [player]}
        form = channel.ask(player, "Choose a move")
        form = channel.pick(player, form, "Move", offered(form, "Move")[-1 if state["round"] == 1 else 0])
        assert channel.ask(player, "Act", form) == {}

    by_players = [event["command"] for event in channel.commands() if event["by"].startswith("player")]
    assert {"Bless", "Fireball"} <= {each.get("aid", each.get("attack")) for each in by_players}
    assert max(len(each.get("targets", ())) for each in by_players) == 4
    tools = channel.ask(GM, "GM")
    channel.move(GM, "Play a round", tools)
    if channel.state()["status"] == "active":
        channel.move(GM, "End the fight", tools)
    channel.wait_for_the_end()
    events = items_of(channel.client, f"{channel.url}/events")
    assert channel.story() == [escape_markdown(event["text"]) for event in events]
    assert not any(map(controls, channel.mock.public()))


def test_a_half_made_move_and_the_story_outlive_the_bots_death(channel, server):
    channel.fight(against({"name": "Rat", "count": 40, "control": "auto"}, die_choice="free"))
    channel.claim(ANN, "Knight")
    form = channel.ask(ANN, "Choose a move")
    assert "Rat 40" not in offered(form, "Targets")
    form = channel.pick(ANN, channel.pick(ANN, form, "Targets", "More…"), "Targets", "Rat 40")
    channel.kill_bot()
    for secret in (False, True):
        channel.client.post(
            f"{channel.url}/commands", json={"type": "note", "text": "Rain.", "secret": secret}
        )
    channel.start_bot()
    assert "has moved on" in channel.ask(ANN, "Act", form)["content"]
    channel.panel()
    events = items_of(channel.client, f"{channel.url}/events")
    assert channel.story()[:-1] == [escape_markdown(event["text"]) for event in events[:-1]]
    assert channel.story()[-1] == "The GM makes a secret note."

    form = channel.pick(ANN, channel.ask(ANN, "Choose a move"), "Targets", "More…")
    form = channel.pick(ANN, channel.pick(ANN, form, "Targets", "Rat 40"), "Effort", "Effort 2")
    channel.kill_bot()
    channel.start_bot()
    die = offered(form, "Die")[-2]
    assert channel.ask(ANN, "Act", channel.pick(ANN, form, "Die", die)) == {}
    wanted = {"attack": "Sword", "targets": ["c41"], "effort": 2, "die": die.removeprefix("Roll ")}
    assert channel.commands()[-1]["command"].items() >= wanted.items()
    assert server.key not in channel.file.read_text()


def test_a_hidden_sheet_is_the_gms_alone_and_a_name_stays_text(channel):
    lurker = {
        "name": "@everyone **x**",
        "hidden": True,
        "attributes": {"BE": 777},
        "attacks": [{"name": "Fangs", "damage": 1}],
    }
    channel.fight(against(lurker))
    assert offered(channel.ask(ANN, "Claim a character"), "Characters") == ["Knight"]
    channel.claim(ANN, "Knight")
    form = channel.ask(GM, "Choose a move")
    assert offered(form, "Move") == ["Fangs"]
    assert channel.ask(GM, "Act", form) == {}
    channel.panel()
    seen = [each for each in channel.mock.messages.values() if each.get("reader") != GM]
    assert not re.search(r"Fangs|\b777\b|@everyone|\*\*x", " ".join(each["content"] for each in seen))
    assert not any(each["allowed_mentions"]["parse"] for each in seen)


def test_whoever_may_not_is_told_so_alone(channel):
    channel.fight(against({"name": "Orc"}, order="initiative"))
    late = channel.ask(BOB, "Claim a character")
    channel.claim(ANN, "Knight")
    mock = channel.mock
    refusals = [
        (channel.ask(BOB, "Roll initiative"), "You play nobody"),
        (channel.ask(BOB, "GM"), "for the GM"),
        (channel.pick(BOB, late, "Characters", "Knight"), "has just claimed"),
        (mock.answer(mock.slash(BOB, b"{}")), "Another GM"),
        (mock.answer(mock.slash(BOB, b"sids: []", MANAGE_CHANNELS)), "sids"),
    ]
    assert [(each["reader"], cause in each["content"]) for each, cause in refusals] == [(BOB, True)] * 5
    assert channel.state()["version"] == 1

    mock.press(GM, channel.ask(GM, "GM"), "Free all claims")
    mock.wait(lambda: not json.loads(channel.file.read_text())[CHANNEL]["claims"], "the claims")
    channel.client.delete(channel.url)
    channel.wait_for_the_end()
    assert "The fight is gone" in channel.story()[-1]
    assert "no longer played" in channel.pick(BOB, late, "Characters", "Orc")["content"]


def test_a_crowd_is_claimed_page_by_page_and_its_panel_fits(channel):
    channel.fight(against({"name": "Peasant of the realm " + "🐀" * 20, "count": 40}))
    assert channel.panel()["content"].endswith("…")
    form = channel.pick(ANN, channel.ask(ANN, "Claim a character"), "Characters", "Knight", "More…")
    last = next(label for label in offered(form, "Characters") if label.endswith(" 40"))
    assert channel.pick(ANN, form, "Characters", "Knight", last) == {}
    assert json.loads(channel.file.read_text())[CHANNEL]["claims"] == {"c1": ANN, "c41": ANN}


def test_a_wrong_token_is_named(channel, tmp_path):
    argv = [*channel.argv, "--token", "wrong", "--fights", tmp_path / "other.json"]
    done = subprocess.run(argv, cwd=ROOT, env=environment(), capture_output=True, text=True, timeout=120)
    assert (done.returncode, "Discord does not know it" in done.stderr) == (2, True)


def test_a_player_plays_a_whole_d20_fight(channel):
    channel.fight(marsh())
    channel.claim(ANN, "Mage")
    assert "hp 90 of 90" in channel.panel()["content"]
    channel.move(ANN, "Roll initiative")
    form = channel.ask(ANN, "Choose a move")
    form = channel.pick(ANN, form, "Move", next(each for each in offered(form, "Move") if "Blast" in each))
    form = channel.pick(ANN, channel.pick(ANN, form, "Slot", "Slot of level 2"), "Targets", "Drake 2")
    channel.move(ANN, "Act", form)
    panels, has_passed = "", False
    while awaiting := channel.state()["awaiting"]:
        due, panels = awaiting[0], panels + channel.panel()["content"]
        if "save" in due:
            channel.move(ANN, "React")
            continue
        label = "Use" if "ability" in due else "Act" if has_passed else "Pass"
        has_passed |= label == "Pass"
        channel.move(ANN, label, channel.ask(ANN, "Choose a move"))
    channel.wait_for_the_end()
    sent = [event["command"] for event in channel.commands() if event["by"].startswith("player")]
    assert sent[1].items() >= {"attack": "Blast", "level": 2, "targets": ["c3"]}.items()
    assert any(each.get("use") for each in sent)
    assert "Mage makes a DEX save" in panels
    assert "Mage may use Ward" in panels


@pytest.mark.parametrize(
    ("place", "held", "cause"),
    [
        (TEXT_CHANNEL, VIEW | SEND_IN_THREADS, "It lacks Send Messages."),
        (TEXT_CHANNEL, 0, "It lacks View Channel and Send Messages."),
        (thread(), VIEW | SEND, "It lacks Send Messages in Threads."),
        (thread(locked=True), VIEW | SEND_IN_THREADS, "It lacks Manage Threads"),
        (thread(), VIEW | SEND_IN_THREADS, "private thread"),
    ],
)
def test_where_the_bot_cannot_post_it_says_why_and_starts_nothing(channel, monkeypatch, place, held, cause):
    mock, before = channel.mock, channel.client.get("/v1/contests").json()["items"]
    for name, value in {"channel": place, "permissions": held, "has_access": False}.items():
        monkeypatch.setattr(mock, name, value)
    answer = mock.answer(mock.slash(GM, json.dumps(against({"name": "Orc"})).encode()))
    assert (answer["reader"], cause in answer["content"].replace("\\", "")) == (GM, True)
    assert channel.client.get("/v1/contests").json()["items"] == before


def test_a_fight_in_a_thread_waits_while_the_bot_cannot_post_and_then_goes_on(channel, monkeypatch):
    mock = channel.mock
    monkeypatch.setattr(mock, "channel", thread())
    monkeypatch.setattr(mock, "permissions", VIEW | SEND_IN_THREADS)
    channel.fight(against({"name": "Orc"}))
    panel = channel.panel()
    with monkeypatch.context() as meanwhile:
        for name, value in {"permissions": VIEW, "has_access": False, "refused": 0}.items():
            meanwhile.setattr(mock, name, value)
        channel.client.post(f"{channel.url}/commands", json={"type": "note", "text": "Rain."})
        mock.wait(lambda: mock.refused, "a refused post")
        time.sleep(PAUSE_SECONDS + 0.5)
        assert "It lacks Send Messages in Threads" in channel.ask(ANN, "Claim a character", panel)["content"]
        assert mock.refused == 1
    assert offered(channel.ask(ANN, "Claim a character", panel), "Characters") == ["Knight", "Orc"]
    channel.panel()
    assert "Rain" in channel.story()[-1]


def test_a_player_plays_for_chips_and_may_keep_a_ploy(channel):
    bluff = {"name": "Big bluff", "skill": "Bluff", "ploy": 5, "uses": 1}
    actor = {"name": "Actor", "chips": 90, "skills": {"Gambling": 2, "Bluff": 5}, "attacks": [bluff]}
    sailor = {"name": "Sailor", "chips": 70, "skills": {"Gambling": 1}, "control": "auto"}
    sides = [
        {"name": "Stage", "contestants": [actor | {"reacts": "auto"}]},
        {"name": "Sea", "contestants": [sailor]},
    ]
    channel.fight({"sides": sides, "skill": "Gambling", "order": "simultaneous", "seed": 1})
    channel.claim(ANN, "Actor")
    for move, left in (("No named move", 1), ("Big bluff (1 left)", 0)):
        form = channel.ask(ANN, "Choose a move")
        assert offered(form, "Move") == ["No named move", "Big bluff (1 left)"]
        channel.move(ANN, "Act", channel.pick(ANN, form, "Move", move))
        actor = channel.state()["contestants"][0]
        assert actor["move_uses"] == {"Big bluff": left}
        assert f"{actor['chips']} chips" in channel.panel()["content"]
    assert actor["chips"] != 90
