"""`upperhand restore`: put a backup back."""

from pathlib import Path
from typing import BinaryIO

import click

from upperhand.cli.backups import in_words, redis_of
from upperhand.cli.launcher.data_dir import data_dir_option
from upperhand.store.backup.backups import restore


@click.command("restore")
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Discard everything that is stored now.")
@data_dir_option
def command(file: BinaryIO, replace: bool, data_dir: Path) -> None:
    """Store all that is in the backup FILE, or nothing. The server may be running.

    Without --replace, this is refused if anything is stored already. Unfinished jobs go on by themselves.
    """
    with redis_of(data_dir) as redis:
        census = restore(redis, file, replace=replace)
    click.echo(f"Restored {in_words(census)}.")
