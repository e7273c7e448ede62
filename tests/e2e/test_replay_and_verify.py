"""`upperhand verify` and `upperhand replay`."""

import json

import pytest

from tests.support.characters import Hero, duel
from tests.support.contests import Table, example
from tests.support.logs import first_of, rehashed
from tests.support.servers import upperhand
from tests.support.simulations import simulate


@pytest.fixture(scope="module")
def game(client, tmp_path_factory):
    """An ended fork, with a roll from the table, an adjustment and an undo."""
    table = Table(client, example("combat-cooking", name="Cook-off \x1b[2J", seed=None))
    table.play("act", actor="Albert", roll=10)
    table.play("react", actor="Betty")
    table.url = f"/v1/contests/{client.post(f'{table.url}/forks', json={}).json()['id']}"
    table.play("adjust", actor="Betty", modifier=2, reason="\x1b[31mSharp knives")
    table.play("undo")
    table.play("auto", until="contest")
    table.file = tmp_path_factory.mktemp("logs") / "game.json"
    table.file.write_bytes(client.get(f"{table.url}/export").content)
    return table


def test_verify_says_what_was_checked_what_was_not_and_where_the_gm_stepped_in(game):
    done = upperhand("verify", game.file, "--head", game.events()[-1]["hash"].upper())
    assert done.returncode == 0, done.stderr
    for finding in (
        "Server rolls checked against it: 2.",
        f"Events 1 to 4 were inherited from {game.id}. Their server rolls (1) cannot be checked.",
        "are in events 2.",
        "event 6, adjust",
        "event 7, undo",
    ):
        assert finding in done.stdout
    assert "\x1b" not in done.stdout
    assert json.loads(upperhand("verify", game.file, "--json").stdout)["table_rolls"] == [2]


def test_only_a_noted_hash_gives_away_a_log_that_was_rewritten_within_the_rules(game, tmp_path):
    log = json.loads(game.file.read_text())
    noted = log["events"][2]["hash"]
    assert "vouches for events 1 to 3" in upperhand("verify", game.file, "--seen", noted).stdout
    assert "that of event 3" in upperhand("verify", game.file, "--head", noted).stderr
    log["events"][1]["by"] = "somebody else"
    (tmp_path / "rewritten").write_text(json.dumps(rehashed(log)))
    statuses = [
        upperhand("verify", tmp_path / "rewritten", *flags).returncode
        for flags in ([], ["--seen", noted], ["--head", log["events"][-1]["hash"]])
    ]
    assert statuses == [0, 1, 1]


@pytest.mark.parametrize("verb", ["verify", "replay"])
def test_a_forged_file_fails_naming_its_first_bad_event(game, tmp_path, verb):
    log = json.loads(game.file.read_text())
    first_of(log, "reaction")["margin"] += 1
    (tmp_path / "forged").write_text(json.dumps(rehashed(log)))
    done = upperhand(verb, tmp_path / "forged")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Error: event 3 is not what was played: margin is ")


def test_replay_tells_the_same_from_a_file_and_from_a_server(server, client, game):
    from_file = upperhand("replay", game.file).stdout
    from_server = upperhand("replay", game.state()["id"], "--url", server.url, "--key", server.key).stdout
    assert from_file == from_server
    assert from_file.startswith(client.get(f"{game.url}/transcript").text)
    assert " advantage" in from_file.partition("Has")[2]
    markdown = client.get(f"{game.url}/transcript", params={"format": "markdown"}).text
    assert upperhand("replay", game.file, "--markdown").stdout == markdown


def test_replay_steps_until_told_to_quit_and_stops_at_an_event(game):
    sentences = [event["text"] for event in game.events()]
    stepped = upperhand("replay", game.file, "--step", input="\ns\n\nq\n").stdout
    assert (sentences[2] in stepped, "Fatigue" in stepped, sentences[3] in stepped) == (True, True, False)
    assert upperhand("replay", game.file, "--step", input="").stdout == upperhand("replay", game.file).stdout
    stopped = upperhand("replay", game.file, "--at", 3).stdout
    assert (sentences[2] in stopped, sentences[3] in stopped) == (True, False)


def test_replay_tells_a_trial(server, client):
    simulation = simulate(client, example("duel"), trials=10)["id"]
    told = upperhand("replay", simulation, "--trial", 4, "--url", server.url, "--key", server.key).stdout
    assert told.startswith(client.get(f"/v1/simulations/{simulation}/trials/4/transcript").text)


def test_replay_names_a_missing_file():
    done = upperhand("replay", "no-such-game.json")
    assert (done.returncode, "there is no file 'no-such-game.json'" in done.stderr) == (1, True)


def test_the_shell_tags_lists_and_recaps_a_campaign(server, client, game):
    def run(*args):
        done = upperhand(*args, "--url", server.url, "--key", server.key)
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert upperhand("recap", game.file).stdout == f"{game.read('/recap')['text']}\n"
    hero = Hero(client, name="Zoë of the shell")
    table = duel(client, hero.entry, tags=["old"])
    table.play("auto", until="contest")
    run("contests", "change", table.id, "--name", "The ford", "--tag", "Shell saga?", "--untag", "OLD")
    run("contests", "note", table.id, "It rained")
    _, row = run("contests", "list", "--character", "zoe shell", "--status", "ended").splitlines()
    assert [part in row for part in (table.id, "The ford", "Shell saga?", "old")] == [True, True, True, False]
    assert run("recap", "--tag", "shell saga?", "--markdown").endswith("> It rained\n")
    assert run("record", hero.id).startswith("Zoë of the shell has been in 1 contest: 1 lost.")
