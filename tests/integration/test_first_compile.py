"""A build of the kernel that is yet to be compiled. Each test holds its lock, as whoever compiles it does."""

import json
import os
import pty
import select
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock

from tests.support.servers import BIN, UPPERHAND, Server, environment, wait_until
from upperhand.cli.progress import COMPILING
from upperhand.kernel import engine
from upperhand.kernel.compiler.builds import Build
from upperhand.kernel.compiler.compiling import cache_dir

AWAITED = Build(False, "tactics")
DUEL, DRAGON = (Path(__file__).parents[2] / f"examples/{name}.json" for name in ("duel", "dragon"))


@contextmanager
def compiling_elsewhere(root):
    """`root` is a cache that has the plainest build, and gets the dragon's when the block ends."""
    folder = root / "kernel" / cache_dir().name
    folder.mkdir(parents=True)

    def copy(build):
        engine.load(build)
        for path in cache_dir().glob(f"*_{build.name}-*"):
            shutil.copy(path, folder)

    copy(engine.PLAINEST)
    with FileLock(folder / f"{AWAITED.name}.lock"):
        yield
        copy(AWAITED)


def assert_the_shell_says_it_waits(*args, **env):
    reader, terminal = pty.openpty()
    argv, drawn = [UPPERHAND, "simulate", DRAGON, *args], bytearray()

    def has_said():
        if select.select([reader], [], [], 0)[0]:
            drawn.extend(os.read(reader, 65_536))
        return COMPILING.encode() in drawn

    with subprocess.Popen(argv, stderr=terminal, env=environment(TERM="xterm", **env)) as process:
        try:
            wait_until(has_said, what="the shell to say what it waits for")
        finally:
            process.kill()
            os.close(reader)
            os.close(terminal)


def test_one_worker_plays_other_jobs_meanwhile_and_everyone_is_told(tmp_path):
    cache = {"UPPERHAND_CACHE_DIR": str(tmp_path / "cache")}
    server, request = (
        Server(tmp_path, env=cache),
        {"contest": json.loads(DRAGON.read_text()), "trials": 500, "seed": 1},
    )

    def submit(**fields):
        return "/v1/simulations/" + client.post("/v1/simulations", json=request | fields).json()["id"]

    with ExitStack() as stack:
        with compiling_elsewhere(tmp_path / "cache"):
            client = stack.enter_context(stack.enter_context(server).client())
            assert client.get("/readyz").json() == {"status": "ok"}
            dragon = submit()
            wait_until(lambda: client.get("/readyz").json() == {"status": "ok", "compiling": True})
            assert (
                client.get(submit(contest=json.loads(DUEL.read_text())), params={"wait": 60}).json()["status"]
                == "done"
            )
            assert client.get(dragon).json()["trials_done"] == 0
            assert_the_shell_says_it_waits("--url", server.url, "--key", server.key)
            assert_the_shell_says_it_waits(**cache)
        waited, unhindered = (client.get(path, params={"wait": 60}).json() for path in (dragon, submit()))
        assert waited["result"] == unhindered["result"]
        wait_until(lambda: client.get("/readyz").json() == {"status": "ok"})


def test_a_worker_that_cannot_keep_the_kernel_does_not_start(tmp_path):
    env = environment(
        UPPERHAND_CACHE_DIR=f"{DRAGON}/below-a-file", UPPERHAND_REDIS_URL=f"unix://{tmp_path}/none"
    )
    done = subprocess.run([BIN / "upperhand-worker"], env=env, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "UPPERHAND_CACHE_DIR: the kernel cannot be kept" in done.stderr
