"""`upperhand rosters`: list the stored rosters, search one, or delete it."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import click
from msgspec.structs import replace

from upperhand.cli.client import Server, server_options
from upperhand.cli.jobs import request_of
from upperhand.cli.roster_report import print_roster
from upperhand.cli.stored_rosters import stored_roster
from upperhand.cli.terminal import print_json, print_table
from upperhand.formats.rosters.picking import matching
from upperhand.formats.rosters.starter import STARTER
from upperhand.schemas import limits
from upperhand.schemas.base import Page
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.setup.rosters import RosterFilter


@click.command("rosters")
@click.argument("roster_id", metavar="[ID]", required=False)
@click.option("--name", "q", default="", help="Words that the name holds.")
@click.option("--challenge", default="", help="Such as 1/4, 2..5 or 10..")
@click.option("--type", default="", help="Such as beast.")
@click.option("--size", help="Such as large.")
@click.option("--delete", is_flag=True, help="Delete the roster.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@server_options
def command(
    roster_id: str | None,
    delete: bool,
    as_json: bool,
    url: str | None,
    key: str | None,
    data_dir: Path,
    **filters: Any,
) -> None:
    """List the stored rosters, or search the one with this ID. The ID starter needs no server."""
    wanted = request_of(RosterFilter, **filters)
    if roster_id and not delete:
        roster = stored_roster(roster_id, url, key, data_dir)
        places = matching(roster, wanted)
        characters = [roster.characters[each] for each in places]
        if as_json:
            return print_json(characters)
        return print_roster(
            replace(roster, characters=characters, rows=[roster.rows[each] for each in places])
        )
    if not url or (delete and not roster_id):
        raise click.UsageError(
            f"Stored rosters live on a server; add --url, and an ID to delete. Or give the ID {STARTER}."
        )
    with Server(url, key, data_dir) as server:
        if roster_id:
            server.request("DELETE", f"/v1/rosters/{quote(roster_id, safe='')}")
            return None
        entries = server.get("/v1/rosters", Page[Entry], q=wanted.q, limit=limits.PAGE_ITEMS).items
    if as_json:
        return print_json(entries)
    return print_table(["Id", "Name"], ([each.id, each.name or ""] for each in entries), text_columns=2)
