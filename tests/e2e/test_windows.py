"""Everything but a private Redis works without the modules that Windows lacks."""

import json

import pytest

from tests.support.contests import EXAMPLES
from tests.support.servers import Server, upperhand

UNIX_ONLY = ("fcntl", "resource", "termios", "tty", "pty", "pwd", "grp", "readline", "uvloop")


@pytest.fixture(scope="module")
def blocked(tmp_path_factory):
    """An environment in which no process, nor any child of it, can import them."""
    folder = tmp_path_factory.mktemp("blocked")
    # filelock has a real lock on Windows. With none, it waits for ever on the files that other locks leave.
    blocking = f"import sys, filelock; sys.modules.update(dict.fromkeys({UNIX_ONLY}))"
    (folder / "sitecustomize.py").write_text(blocking)
    return {"PYTHONPATH": str(folder)}


def test_every_command_loads_and_one_simulates(blocked):
    listed = upperhand("--help", env=blocked)
    assert (listed.stderr, "serve" in listed.stdout) == ("", True)
    done = upperhand("simulate", EXAMPLES / "duel.json", "--trials", 100, "--json", env=blocked)
    assert json.loads(done.stdout)["trials_done"] == 100, done.stderr


def test_serve_with_no_redis_says_what_to_do(blocked, tmp_path):
    done = upperhand("serve", "--port", 0, "--data-dir", tmp_path, env=blocked)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert all(words in done.stderr for words in ("UPPERHAND_REDIS_URL", "docker run", "WSL"))


def test_serve_with_a_redis_simulates(blocked, tmp_path):
    with Server(tmp_path / "unix", workers=0) as host:
        env = blocked | {"UPPERHAND_REDIS_URL": host.redis_url}
        with Server(tmp_path / "windows", env=env) as server, server.client() as client:
            request = {"contest": json.loads((EXAMPLES / "duel.json").read_text()), "trials": 100}
            queued = client.post("/v1/simulations", json=request).json()
            assert (
                client.get(f"/v1/simulations/{queued['id']}", params={"wait": 30}).json()["status"] == "done"
            )
