"""The data directory: the private Redis's files, the owner's key, and the lock on both."""

import fcntl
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

# Long enough for the Redis of a server that was just killed to follow it.
LOCK_WAIT_SECONDS = 1.0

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
        with self._writing():
            lock = (self.path / "lock").open("a")
        with lock:
            deadline = time.monotonic() + LOCK_WAIT_SECONDS
            while not _take(lock.fileno()):
                if time.monotonic() > deadline:
                    raise InUse(
                        f"The data directory {self.path} is in use by another `upperhand serve`. "
                        "Stop that one, or choose another directory with --data-dir."
                    )
                time.sleep(0.05)
            yield lock.fileno()

    def _make_key(self) -> None:
        # Linked in whole, so that neither a crash nor a second server ever sees half a key.
        with tempfile.NamedTemporaryFile("w", dir=self.path) as draft:
            draft.write(secrets.token_hex(24) + "\n")
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, self.key_file)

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


def _take(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
