"""`upperhand simulate`, and the same result wherever the trials are played."""

import json
import os
import pty
import signal
import subprocess
from contextlib import ExitStack, suppress

import pytest

from tests.support.contests import EXAMPLES, example
from tests.support.servers import (
    UPPERHAND,
    Server,
    environment,
    extra_worker,
    free_port,
    upperhand,
    wait_until,
)
from tests.support.simulations import finish, submit
from upperhand.store.work.workers import living_workers

DUEL = EXAMPLES / "duel.json"


def printed(*args, **options):
    done = upperhand("simulate", *args, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_result_is_the_same_on_one_worker_on_three_and_in_process(tmp_path):
    requests = [{"trials": 300_000, "seed": 9}, {"precision": 0.003, "seed": 9}]
    flags = [[part for name, value in each.items() for part in (f"--{name}", value)] for each in requests]
    here = [json.loads(printed(EXAMPLES / "skirmish.json", "--json", *each))["result"] for each in flags]
    with Server(tmp_path, workers=0) as server, server.client() as client, ExitStack() as stack:
        redis = stack.enter_context(server.redis())
        waiting = client.get(submit(client, example("duel"), trials=10)).json()
        assert waiting["status"] == "queued"
        assert "No worker is alive" in waiting["warnings"][0]
        for more, total in ((1, 1), (2, 3)):
            for _ in range(more):
                stack.enter_context(extra_worker(server.redis_url, tmp_path / "workers.log"))
            wait_until(lambda total=total: len(living_workers(redis)) == total, what="the workers")
            paths = [submit(client, example("skirmish"), **request) for request in requests]
            assert [finish(client, path)["result"] for path in paths] == here
        assert finish(client, f"/v1/simulations/{waiting['id']}")["warnings"] == []


def test_the_report_has_a_table_a_histogram_and_a_verdict_here_as_on_a_server(server):
    here = printed(DUEL, "--seed", 7)
    assert here == printed(DUEL, "--seed", 7, "--url", server.url, "--data-dir", server.data_dir)
    for part in ("100,000 trials, seed 7", "95 % interval", "#" * 40, "Deadly for Knight", "--trial N"):
        assert part in here


def test_a_trial_is_told_in_the_sentences_that_a_server_gives(server):
    remote = ["--url", server.url, "--key", server.key]
    log = json.loads(printed(DUEL, "--seed", 7, "--trial", 3, "--json", *remote))
    told = printed(DUEL, "--seed", 7, "--trial", 3).splitlines()
    assert [line for line in told[1:] if line and not line.removeprefix("Round ").isdigit()] == [
        event["text"] for event in log["events"]
    ]


def test_a_terminal_gets_a_progress_bar_and_json_stays_clean():
    reader, terminal = pty.openpty()
    argv = [UPPERHAND, "simulate", DUEL, "--trials", "1000000", "--json"]
    env = environment(TERM="xterm")
    with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=terminal, env=env) as process:
        os.close(terminal)
        drawn = b""
        with suppress(OSError):  # Linux reports the other end's closing as an error.
            while data := os.read(reader, 4_096):
                drawn += data
        os.close(reader)
        assert json.load(process.stdout)["trials_done"] == 1_000_000
    assert b"1,000,000 trials" in drawn


def test_ctrl_c_cancels_the_simulation_on_the_server(server, client):
    def listed():
        return client.get("/v1/simulations", params={"q": "Interrupted"}).json()["items"]

    argv = [UPPERHAND, "simulate", "-", "--trials", "1000000000", "--url", server.url, "--key", server.key]
    with subprocess.Popen(
        argv,
        stdin=subprocess.PIPE,
        env=environment(),
        # A shell that runs the tests in the background has them ignore Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdin.write(json.dumps(example("duel") | {"name": "Interrupted"}).encode())
        process.stdin.close()
        wait_until(lambda: any(item["trials_done"] > 5_000_000 for item in listed()))
        process.send_signal(signal.SIGINT)
    assert (process.returncode, listed()[0]["status"]) == (1, "cancelled")


def test_yaml_is_read_and_a_name_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "brawl.yaml").write_text(
        'stakes: damage\nsides:\n- name: "\\e]0;x\\a[red]"\n  contestants: [{}]\n- contestants: [{}]\n'
    )
    report = printed(tmp_path / "brawl.yaml", "--trials", 100)
    assert "\\x1b]0;x\\x07[red]" in report
    assert "\x1b" not in report


@pytest.mark.parametrize(
    ("args", "named"),
    [
        ([EXAMPLES / "missing.json"], "missing.json"),
        ([DUEL, "--trials", 0], "trials"),
        ([DUEL, "--precision", "nan"], "precision"),
        ([DUEL, "--trials", 5, "--trial", 5], "--trial"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(args, named):
    done = upperhand("simulate", *args)
    assert done.returncode != 0
    assert named in done.stderr
    assert "Traceback" not in done.stderr


def test_trouble_with_a_server_gets_a_message(server, tmp_path):
    for args, said in [
        (["--url", server.url, "--key", "wrong"], "key"),
        (["--url", server.url, "--data-dir", tmp_path], "Give --key"),
        (["--url", f"http://127.0.0.1:{free_port()}", "--key", "any"], "Cannot reach"),
    ]:
        done = upperhand("simulate", DUEL, *args)
        assert (done.returncode, done.stderr[:6]) == (1, "Error:")
        assert said in done.stderr


def test_a_cache_folder_that_cannot_be_made_gets_a_message():
    done = upperhand("simulate", DUEL, env={"UPPERHAND_CACHE_DIR": f"{DUEL}/below-a-file"})
    assert done.returncode == 1
    assert done.stderr.startswith("Error: UPPERHAND_CACHE_DIR: the kernel cannot be kept")
