"""`upperhand backup` and `restore`, on servers that are running."""

import gzip
import io
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from random import Random
from threading import Event

import pytest

from tests.support.contests import Table, example, problem
from tests.support.inventory import inventory, stock
from tests.support.logs import verified
from tests.support.servers import UPPERHAND, Server, environment, upperhand, wait_until
from tests.support.simulations import finish, simulate, stalemate, submit
from upperhand.cli.launcher.outside_redis import OutsideRedis
from upperhand.store.backup.backup_file import MAGIC, Header, Piece, framed, write_backup


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("source")) as server:
        server.keys = stock(server)
        yield server


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    """It has no workers."""
    with Server(tmp_path_factory.mktemp("target"), workers=0) as server:
        yield server


def run(verb, file, server, *flags):
    return upperhand(verb, file, "--data-dir", server.data_dir, *flags)


def succeed(*args):
    done = run(*args)
    assert done.returncode == 0, done.stderr
    return done.stdout


def stored(server):
    """Every key that lasts, with its value."""
    with server.redis() as redis:
        keys = [key for key in redis.keys("upperhand*") if redis.pttl(key) == -1 or b"restoring" in key]
        return {key: redis.dump(key) for key in keys}


def test_a_restore_gives_back_every_kind_of_thing_with_its_keys_and_secrets(source, target, tmp_path):
    file = tmp_path / "all.backup"
    said = succeed("backup", file, source)
    assert "1 adventure, 1 balance, 1 batch, 2 characters, 1 coaching, 6 contests, 1 proposal," in said
    assert "1 weighing, 1 world" in said
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    succeed("restore", file, target)
    assert inventory(target, source.keys) == inventory(source, source.keys)
    assert stored(target).keys() == {key for key in stored(source) if not key.endswith(b":snapshots")}

    commands, answers = f"{source.keys['active']}/commands", []
    for server in (source, target):
        with server.client() as client:
            repeat = client.post(
                commands, json={"type": "auto", "until": "round", "idempotency_key": "first round"}
            )
            last = client.post(commands, json={"type": "auto", "until": "contest"}).json()["events"][-1]
            answers.append((repeat.json(), last["seq"], last["secret"]))
    assert answers[0] == answers[1]


def test_a_backup_taken_during_play_is_of_one_instant(source, target, tmp_path):
    """Two contests get notes in turn, and others come and go, so any instant has the two within one event."""
    stop = Event()
    with source.client() as client, ThreadPoolExecutor(1) as thread:
        one, other = Table(client, example("duel")), Table(client, example("duel"))
        Table(client, stalemate(count=2, max_rounds=200)).play("auto", until="contest")

        def play():
            while not stop.is_set():
                passing = Table(client, example("duel"))
                one.play("note", text="Tick")
                other.play("note", text="Tock")
                client.delete(passing.url)

        playing = thread.submit(play)
        try:
            succeed("backup", tmp_path / "busy", source)
        finally:
            stop.set()
        playing.result()
    succeed("restore", tmp_path / "busy", target, "--replace")
    with target.client() as client:
        listed = {each["id"]: each["version"] for each in client.get("/v1/contests").json()["items"]}
        assert listed[other.id] > 1
        assert listed[one.id] - listed[other.id] in (0, 1)
        for contest, version in listed.items():
            assert verified(client.get(f"/v1/contests/{contest}/export").content).events == version
        assert client.post(f"{one.url}/commands", json={"type": "end"}).is_success


def test_a_refused_restore_changes_nothing(source, target, tmp_path):
    succeed("backup", tmp_path / "whole", source)
    whole = (tmp_path / "whole").read_bytes()
    with target.client() as client:
        Table(client, example("duel"))
    before = stored(target)
    with (tmp_path / "foreign").open("wb") as file:
        write_backup(file, "now", iter([Piece(b"rq:queues", "set", [[b"x"]])]))
    files = {
        "cut": (whole[:-9], "not a whole backup"),
        "flipped": (whole[:-6] + bytes([whole[-6] ^ 1]) + whole[-5:], "not a whole backup"),
        "text": (b"Hello", "not a whole backup"),
        "newer": (gzip.compress(MAGIC + framed(Header(2, "later"))), "newer format"),
        "foreign": ((tmp_path / "foreign").read_bytes(), "not Upperhand's"),
    }
    for name, (data, cause) in files.items():
        (tmp_path / name).write_bytes(data)
        refused = run("restore", tmp_path / name, target, "--replace")
        assert (refused.returncode, cause in refused.stderr) == (1, True), refused.stderr
    assert "--replace" in run("restore", tmp_path / "whole", target).stderr
    with target.redis() as redis:
        redis.config_set("maxmemory", 1)
        full = run("restore", tmp_path / "whole", target, "--replace")
        redis.config_set("maxmemory", 0)
    assert "raise its maxmemory" in full.stderr
    assert stored(target) == before


def test_a_job_that_was_unfinished_goes_on_after_a_restore(source, target, tmp_path):
    with target.client() as client:
        path = submit(client, example("duel"), trials=5_000, seed=3)
    succeed("backup", tmp_path / "queued", target)
    succeed("restore", tmp_path / "queued", source, "--replace")
    with source.client() as client:
        assert (
            finish(client, path)["result"]
            == simulate(client, example("duel"), trials=5_000, seed=3)["result"]
        )


def test_a_mistyped_data_directory_is_not_backed_up_as_empty(tmp_path):
    refused = upperhand("backup", tmp_path / "file", "--data-dir", tmp_path / "typo")
    assert (refused.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "no server has kept data" in refused.stderr


def test_odds_curves_and_advice_need_a_worker(target):
    with target.client() as client:
        table = Table(client, example("combat-cooking"))
        for route in ("odds", "curve", "advice"):
            assert problem(client.get(f"{table.url}/{route}"), 503)["code"] == "no_worker"


def long_backup():
    """Its one list takes several trips to stage, and it is too random to be compressed."""
    random, file = Random(1), io.BytesIO()
    pieces = (
        Piece(b"upperhand:list", "list", [[random.randbytes(100)] for _ in range(1_000)]) for _ in range(20)
    )
    write_backup(file, "now", pieces)
    return file.getvalue()


def staged(server):
    with server.redis() as redis:
        return redis.keys("upperhand-restoring:*")


@contextmanager
def half_restored(server):
    """A restore that has staged some of its file, and the rest of that file."""
    data, earlier = long_backup(), set(staged(server))
    argv = [UPPERHAND, "restore", "-", "--replace", "--data-dir", server.data_dir]
    with subprocess.Popen(argv, env=environment(), stdin=subprocess.PIPE, stderr=subprocess.PIPE) as restore:
        try:
            restore.stdin.write(data[: len(data) // 2])
            restore.stdin.flush()
            wait_until(lambda: any(key.endswith(b":list") for key in set(staged(server)) - earlier))
            yield restore, data[len(data) // 2 :]
        finally:
            restore.kill()


def test_the_next_restore_or_start_clears_what_a_killed_restore_staged(target):
    with half_restored(target):
        first = staged(target)
    with half_restored(target):
        assert not set(first) & set(staged(target))
    assert staged(target)
    target.restart()
    assert staged(target) == []


def test_a_running_restore_whose_keys_are_cleared_stores_nothing(target):
    before = stored(target).keys()
    with half_restored(target) as (restore, rest):
        OutsideRedis(target.redis_url, accept_loss=False)
        assert b"nothing changed; try again" in restore.communicate(rest)[1]
    assert stored(target).keys() == before
