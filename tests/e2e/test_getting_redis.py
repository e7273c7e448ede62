"""Where `serve` and the make targets get Redis from, with scripts standing in for the installers."""

import os
import shutil
import subprocess
import sys

import pytest

from upperhand.cli.launcher.redis_binary import NoRedis, redis_binary

CURRENT = 'echo "Redis server v=7.0.15 sha=0"'


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Empties PATH, and returns a function that puts a shell script there."""
    tools = os.environ["PATH"]
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.delenv("UPPERHAND_REDIS_SERVER", raising=False)

    def script(name, body):
        path = tmp_path / "bin" / name
        path.write_text(f"#!/bin/sh\nPATH='{tools}'\n{body}\n")
        path.chmod(0o755)
        return str(path)

    return script


def test_valkey_serves_when_redis_is_missing_or_too_old(install):
    valkey = install("valkey-server", 'echo "Valkey server v=8.1.0 sha=0"')
    assert redis_binary() == valkey
    install("redis-server", 'echo "Redis server v=6.0.16 sha=0"')
    assert redis_binary() == valkey


def test_a_named_server_comes_before_the_path(install, monkeypatch):
    install("redis-server", CURRENT)
    named = install("another", CURRENT)
    monkeypatch.setenv("UPPERHAND_REDIS_SERVER", named)
    assert redis_binary() == named


def test_conda_forge_is_asked_once_and_the_user_is_told(install, tmp_path, capfd):
    packaged = install("packaged", CURRENT)
    install(
        "micromamba",
        f'while [ "$1" != --prefix ]; do shift; done; mkdir -p "$2/bin"; cp {packaged} "$2/bin/redis-server"',
    )
    found = redis_binary()
    assert found.startswith(str(tmp_path))
    assert "installing conda-forge's" in capfd.readouterr().err
    assert redis_binary() == found
    assert capfd.readouterr().err == ""


def test_serve_names_the_command_and_does_not_run_it(install, tmp_path):
    install("brew", f"touch {tmp_path}/ran")
    with pytest.raises(NoRedis, match="Install it with: brew install redis"):
        redis_binary()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("manager", ["apt-get", "brew"])
def test_the_make_targets_go_on_to_the_package_manager(install, tmp_path, manager):
    packaged = install("packaged", CURRENT)
    install("sudo", f'program=$1; shift; exec {tmp_path}/bin/"$program" "$@"')
    install(manager, f'[ "$1" = install ] && cp {packaged} {tmp_path}/bin/redis-server')
    argv = [sys.executable, "-m", "upperhand.cli.launcher.redis_binary"]
    done = subprocess.run(argv, capture_output=True, text=True, check=True)
    assert done.stdout.strip() == shutil.which("redis-server")
    assert f"{manager} install" in done.stderr
