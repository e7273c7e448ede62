"""`upperhand backup`: everything that is stored, in one file."""

import os
import tempfile
from pathlib import Path

import click

from upperhand.cli.backups import in_words, redis_of
from upperhand.cli.launcher.data_dir import DataDir, data_dir_option
from upperhand.schemas.errors import NotFound
from upperhand.store.backup.backups import back_up


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, resolve_path=True, path_type=Path))
@data_dir_option
def command(file: Path, data_dir: Path) -> None:
    """Write everything in every workspace to FILE, as of one instant. The server may be running.

    The file holds the secrets of active contests, so only you may read it. It does not hold the owner's key.
    """
    if not os.environ.get("UPPERHAND_REDIS_URL") and not DataDir(data_dir).url_file.exists():
        raise NotFound(
            f"no server has kept data in {data_dir}; give its --data-dir, or set UPPERHAND_REDIS_URL"
        )
    if file.exists() and not file.is_file():
        raise click.BadParameter("it is no ordinary file; name one", param_hint="FILE")
    try:
        # Written beside FILE and then moved, so that a failure leaves an older backup as it was.
        with tempfile.TemporaryDirectory(dir=file.parent, prefix=".upperhand-") as folder:
            draft = Path(folder) / "backup"
            draft.touch(mode=0o600)
            with draft.open("wb") as out, redis_of(data_dir) as redis:
                census = back_up(redis, out)
                out.flush()
                os.fsync(out.fileno())
            draft.replace(file)
    except OSError as error:
        raise click.ClickException(f"Cannot write {file}: {error.strerror}.") from error
    click.echo(f"Backed up {in_words(census)} to {file}.")
