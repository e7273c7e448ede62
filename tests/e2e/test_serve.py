"""`upperhand serve` as a user meets it: starting, stopping, and what it refuses."""

import json
import os
import signal
import socket
import stat
import subprocess

import pytest

from tests.support.servers import BIN, Server, alive, environment, upperhand, wait_until


def refusal(*args, **env):
    done = upperhand("serve", "--workers", 0, *args, env=env, timeout=120)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


def test_the_printed_curl_line_plays_a_contest(server):
    line = next(line for line in server.output.splitlines() if line.lstrip().startswith("curl"))
    answer = subprocess.check_output(f"{line} --silent --noproxy '*'", shell=True)
    assert json.loads(answer)["state"]["status"] == "ended"


def test_output_that_is_kept_says_where_the_key_is_and_does_not_hold_it(server):
    assert str(server.data_dir / "api-key") in server.output
    assert server.key not in server.output + server.log


@pytest.mark.parametrize("flags", [[], ["--no-link"]])
def test_a_terminal_gets_a_signed_in_link_unless_that_is_declined(tmp_path, flags):
    screen, terminal = os.openpty()
    argv = [BIN / "upperhand", "serve", "--port", "0", "--workers", "0", "--data-dir", tmp_path, *flags]
    with subprocess.Popen(argv, env=environment(), stdout=terminal) as serve, os.fdopen(screen) as lines:
        os.close(terminal)
        try:
            link = next(line for line in lines if "Web page" in line).strip()
        finally:
            serve.terminate()
    assert link.endswith("/" if flags else f"/#key={(tmp_path / 'api-key').read_text().strip()}")


def test_the_key_and_the_data_are_for_their_owner_alone(server):
    assert stat.S_IMODE(server.data_dir.stat().st_mode) == 0o700
    assert stat.S_IMODE((server.data_dir / "api-key").stat().st_mode) == 0o600


def test_the_private_redis_is_durable_and_has_no_port(server):
    with server.redis(decode_responses=True) as redis:
        settings = redis.config_get("*")
    wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction", "port": "0"}
    assert {name: settings[name] for name in wanted} == wanted


def test_a_second_server_on_one_data_directory_is_refused(server, client):
    assert "in use by another `upperhand serve`" in refusal("--port", 0, "--data-dir", server.data_dir)
    assert client.get("/v1/contests").status_code == 200


def test_a_port_in_use_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} on 127.0.0.1 is already in use" in refusal(
            "--port", port, "--data-dir", tmp_path
        )


def test_a_data_directory_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot use the data directory" in refusal("--port", 0, "--data-dir", tmp_path / "file" / "data")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("UPPERHAND_REDIS_SERVER", "true"),
        ("UPPERHAND_LOG_LEVEL", "loud"),
        ("UPPERHAND_REQUESTS_PER_MINUTE", "many"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, name, value):
    assert name in refusal("--port", 0, "--data-dir", tmp_path, **{name: value})


@pytest.mark.parametrize(
    ("command", "url"),
    [
        (["upperhand", "serve", "--port", "0"], "redis://:hunter/2@127.0.0.1:1"),
        (["upperhand-worker"], "redis://:hunter/2@127.0.0.1:1"),
        (["upperhand", "keys", "list"], "127.0.0.1:1"),
        (["upperhand", "backup", "file"], "redis://127.0.0.1:1?colour=red"),
    ],
)
def test_an_unreadable_redis_url_is_named_and_its_password_is_not(tmp_path, command, url):
    env = environment(UPPERHAND_REDIS_URL=url, UPPERHAND_DATA_DIR=str(tmp_path))
    argv = [BIN / command[0], *command[1:]]
    done = subprocess.run(argv, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert done.stderr.startswith("Error: UPPERHAND_REDIS_URL: this cannot be read")
    assert "hunter" not in done.stderr


def test_damaged_redis_files_are_reported_and_left_alone(tmp_path):
    manifest = tmp_path / "redis" / "appendonlydir" / "appendonly.aof.manifest"
    manifest.parent.mkdir(parents=True)
    manifest.write_text("damaged\n")
    message = refusal("--port", 0, "--data-dir", tmp_path)
    assert "Redis could not start" in message
    assert "manifest" in message
    assert manifest.read_text() == "damaged\n"


def test_ctrl_c_leaves_no_process_and_a_restart_has_lost_nothing(tmp_path):
    # Too long for a socket's path, and with what a shell, a URL or Redis might read as syntax.
    data_dir = tmp_path / ("Zoë's #1 campaign? 100% " * 6).strip()
    sides = [{"name": name, "contestants": [{"name": name}]} for name in "AB"]
    with Server(tmp_path, data_dir=data_dir) as server, server.client() as client:
        step = client.post("/v1/contests", json={"sides": sides}).json()
        processes = server.processes()
        assert all(server.processes(role) for role in ("api", "worker", "redis"))

        assert server.stop(signal.SIGINT) == 0
        assert not any(map(alive, processes))
        assert '"level":"info"' in server.log
        assert "was killed" not in server.log
        assert "Traceback" not in server.log

        server.workers = 0
        server.start()
        assert client.get(f"/v1/contests/{step['id']}").json() == step["state"]


def test_a_given_key_is_not_written_down(tmp_path):
    key = "a-key-from-the-environment"
    data_dir = tmp_path / "a b%20#"
    options = {"env": {"UPPERHAND_API_KEY": key}, "data_dir": data_dir}
    with Server(tmp_path, workers=0, **options) as server, server.client() as client:
        assert client.get("/v1/contests").status_code == 200
    assert key not in server.output + server.log
    assert not (data_dir / "api-key").exists()


def test_children_follow_a_killed_parent_even_after_their_keeper_was_replaced(tmp_path):
    with Server(tmp_path, workers=0) as server:
        [keeper] = server.processes("keeper")
        keeper.kill()
        wait_until(lambda: server.processes("keeper") not in ([], [keeper]), what="a new keeper")
        processes = server.processes()
        server.stop(signal.SIGKILL)
        wait_until(lambda: not any(map(alive, processes)), 10, "the children to end")
