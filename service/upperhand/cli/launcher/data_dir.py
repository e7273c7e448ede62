"""The data directory: the private Redis's files, the owner's key, and the lock on both."""

import os
import secrets
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import click
import platformdirs

from upperhand.cli.launcher import unix

# Long enough for the Redis of a server that was just killed to follow it.
LOCK_WAIT_SECONDS = 1.0

NO_PRIVATE_REDIS = """Redis has no build for Windows, so Upperhand cannot start its own. Run one, and name it:

  docker run --detach --restart always --name upperhand-redis --publish 127.0.0.1:6379:6379 \
--volume upperhand:/data redis:8 --appendonly yes --appendfsync always
  $env:UPPERHAND_REDIS_URL = "redis://127.0.0.1:6379"    (in cmd: set UPPERHAND_REDIS_URL=redis://127.0.0.1:6379)

Any Redis or Valkey of version 7 or later will do, such as one in WSL. Or run all of Upperhand in WSL.
simulate, batch, balance, weigh, coach, roster, roll, check and verify need no server."""

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    default=lambda: platformdirs.user_data_path("upperhand"),
    envvar="UPPERHAND_DATA_DIR",
    show_envvar=True,
    help="Where the private Redis and the owner's key are kept.  [default: your user data directory]",
)


class InUse(click.ClickException):
    """Another process holds the data directory."""


@dataclass(frozen=True)
class DataDir:
    path: Path

    @property
    def key_file(self) -> Path:
        return self.path / "api-key"

    @property
    def url_file(self) -> Path:
        """Holds the private Redis's URL, for other commands on this machine."""
        return self.path / "redis-url"

    def owner_key(self) -> str:
        """The key in `key_file`, made on first use."""
        with self._writing():
            if not self.key_file.exists():
                self._make_key()
            key = self.key_file.read_text(encoding="utf-8-sig", errors="replace").strip()
        if not key:
            raise click.ClickException(f"{self.key_file} is empty. Delete it to have a new key made.")
        return key

    @contextmanager
    def locked(self) -> Iterator[int]:
        """Hold the lock. A child that inherits the descriptor holds it too, for as long as it lives."""
        if not unix.HAS_FILE_LOCKS:
            raise click.ClickException(NO_PRIVATE_REDIS)
        with self._writing():
            lock = (self.path / "lock").open("a")
        with lock:
            deadline = time.monotonic() + LOCK_WAIT_SECONDS
            while not unix.try_lock(lock.fileno()):
                if time.monotonic() > deadline:
                    raise InUse(
                        f"The data directory {self.path} is in use by another `upperhand serve`. "
                        "Stop that one, or choose another directory with --data-dir."
                    )
                time.sleep(0.05)
            yield lock.fileno()

    def _make_key(self) -> None:
        # Linked in whole, so that neither a crash nor a second server ever sees half a key.
        descriptor, name = tempfile.mkstemp(dir=self.path)
        try:
            with os.fdopen(descriptor, "w") as draft:
                draft.write(secrets.token_hex(24) + "\n")
                draft.flush()
                os.fsync(descriptor)
            with suppress(FileExistsError):
                os.link(name, self.key_file)
        finally:
            Path(name).unlink()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            yield
        except OSError as error:
            raise click.ClickException(
                f"Cannot use the data directory {self.path}: {error.strerror}. "
                "Choose another with --data-dir."
            ) from error
