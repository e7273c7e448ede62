"""`upperhand record`: what a stored character has done."""

from pathlib import Path

import click

from upperhand.cli.campaign import character_id, json_option, markdown_option, print_telling
from upperhand.cli.client import Server, server_options
from upperhand.cli.histories import USUAL_URL
from upperhand.schemas.campaign.recaps import CharacterRecord


@click.command("record")
@click.argument("character")
@click.option("--tag", help="Count only the contests with this tag.")
@markdown_option
@json_option
@server_options
def command(
    character: str,
    tag: str | None,
    markdown: bool,
    as_json: bool,
    url: str | None,
    key: str | None,
    data_dir: Path,
) -> None:
    """Sum up the live contests of a stored CHARACTER, given by name or id, and how their dice fell."""
    with Server(url or USUAL_URL, key, data_dir) as server:
        record = server.get(
            f"/v1/characters/{character_id(server, character)}/record", CharacterRecord, tag=tag
        )
    print_telling(record, markdown=markdown, as_json=as_json)
