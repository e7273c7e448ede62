"""Finding a Redis server to run, or getting one.

Run as a module, this also tries the system's package manager, as `make run` and `make test` do.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import platformdirs

NAMES = ("redis-server", "valkey-server")
CONDA_CLIENTS = ("micromamba", "mamba", "conda")
OLDEST_MAJOR_VERSION = 7


class NoRedis(click.ClickException):
    """No Redis server is installed, and none could be."""


def redis_binary() -> str:
    """The server named by `UPPERHAND_REDIS_SERVER`, else one on PATH, else conda-forge's in the cache."""
    if named := os.environ.get("UPPERHAND_REDIS_SERVER"):
        if found := _usable(named):
            return found
        raise click.ClickException(
            f"UPPERHAND_REDIS_SERVER: {named} is not a Redis or Valkey server of version "
            f"{OLDEST_MAJOR_VERSION} or later. Name one that is, or unset the variable."
        )
    prefix = platformdirs.user_cache_path("upperhand") / "redis"
    cached = str(prefix / "bin" / "redis-server")
    for name in (*NAMES, cached):
        if found := _usable(name):
            return found
    if _install_from_conda_forge(prefix) and (found := _usable(cached)):
        return found
    raise NoRedis(f"Redis {OLDEST_MAJOR_VERSION} or later is needed and is not on PATH. {_advice()}")


def _usable(name: str) -> str | None:
    path = shutil.which(name)
    if path is None:
        return None
    banner = subprocess.run([path, "--version"], capture_output=True, check=False).stdout
    version = re.search(rb" v=(\d+)\.", banner)
    return path if version and int(version[1]) >= OLDEST_MAJOR_VERSION else None


def _install_from_conda_forge(prefix: Path) -> bool:
    client = next(filter(shutil.which, CONDA_CLIENTS), None)
    if client is None:
        return False
    click.echo(f"No Redis server on PATH: installing conda-forge's into {prefix} with {client}.", err=True)
    channel = ["--override-channels", "--channel", "conda-forge"]
    package = f"redis-server>={OLDEST_MAJOR_VERSION}"
    return _run([client, "create", "--yes", "--quiet", "--prefix", str(prefix), *channel, package])


def _system_commands() -> list[list[str]]:
    """What installs Redis with this machine's package manager."""
    if shutil.which("apt-get"):
        sudo = [] if os.geteuid() == 0 else ["sudo"]
        return [[*sudo, "apt-get", "update"], [*sudo, "apt-get", "install", "-y", "redis-server"]]
    if shutil.which("brew"):
        return [["brew", "install", "redis"]]
    return []


def _advice() -> str:
    commands = _system_commands()
    if commands and not shutil.which("redis-server"):
        return f"Install it with: {shlex.join(commands[-1])}"
    return (
        "Install a current `redis-server` or `valkey-server`, or micromamba, with which Upperhand "
        "fetches one. Or set UPPERHAND_REDIS_URL to a Redis that is running."
    )


def _run(argv: list[str]) -> bool:
    return (
        bool(shutil.which(argv[0])) and subprocess.run(argv, stdout=sys.stderr, check=False).returncode == 0
    )


@click.command()
def provide() -> None:
    """Make sure that a Redis server is installed, and print its path."""
    try:
        click.echo(redis_binary())
    except NoRedis:
        commands = _system_commands()
        if not commands:
            raise
        click.echo(f"No Redis server on PATH: installing one with `{shlex.join(commands[-1])}`.", err=True)
        # An update fails when any one source is unreachable, and the install may work all the same.
        for argv in commands:
            _run(argv)
        click.echo(redis_binary())


if __name__ == "__main__":
    provide()
