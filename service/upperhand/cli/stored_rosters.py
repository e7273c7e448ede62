"""A roster that a command names by its id."""

from pathlib import Path
from typing import BinaryIO, cast
from urllib.parse import quote

import click

from upperhand.cli.client import Server
from upperhand.formats.rosters.starter import STARTER, starter_roster
from upperhand.schemas.setup.rosters import Roster

stored_option = click.option(
    "--stored", is_flag=True, help=f"ROSTER is the id of a stored roster, or {STARTER}."
)


def stored_roster(roster_id: str, url: str | None, key: str | None, data_dir: Path) -> Roster:
    if roster_id == STARTER:
        return starter_roster()
    if not url:
        raise click.UsageError("A stored roster lives on a server; add --url.")
    with Server(url, key, data_dir) as server:
        return server.get(f"/v1/rosters/{quote(roster_id, safe='')}/whole", Roster)


def opened(name: str) -> BinaryIO:
    """ROSTER as a file, once it is known not to be an id."""
    return cast(BinaryIO, click.File("rb").convert(name, None, click.get_current_context()))
