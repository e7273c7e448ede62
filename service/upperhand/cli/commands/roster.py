"""`upperhand roster`: show how a roster is read, or store its rows as characters."""

from pathlib import Path
from typing import BinaryIO

import click

from upperhand.cli.client import Server, server_options
from upperhand.cli.studies import read_file
from upperhand.cli.terminal import print_json, print_table, print_warnings
from upperhand.formats.rosters import read_roster
from upperhand.rules.setup.qualities import powers_of
from upperhand.schemas.base import Ruleset
from upperhand.schemas.rosters import Roster, StoredRoster
from upperhand.schemas.sheets import Sheet


@click.command("roster")
@click.argument("file", type=click.File("rb"))
@click.option("--sheet", help="The worksheet to read.")
@click.option(
    "--ruleset",
    type=click.Choice(["dice", "cards"], case_sensitive=False),
    help="[default: the world's, or what the columns tell]",
)
@click.option("--world", metavar="ID", help="The characters' stored world. Needs --url.")
@click.option("--store", is_flag=True, help="Store every row as a character, or none. Needs --url.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, as the API would.")
@server_options
def command(
    file: BinaryIO,
    sheet: str | None,
    ruleset: Ruleset | None,
    world: str | None,
    store: bool,
    as_json: bool,
    url: str | None,
    key: str | None,
    data_dir: Path,
) -> None:
    """Show how the roster FILE (CSV or xlsx) is read, or store its rows as characters."""
    answer: Roster | StoredRoster
    if url:
        query = {"sheet": sheet, "ruleset": ruleset, "world": world}
        with Server(url, key, data_dir) as server:
            if store:
                answer = server.post("/v1/rosters/import", read_file(file), StoredRoster, **query)
            else:
                answer = server.post("/v1/rosters", read_file(file), Roster, **query)
    elif store or world:
        raise click.UsageError("Stored characters and worlds live on a server; add --url.")
    else:
        answer = read_roster(read_file(file), ruleset, sheet=sheet)
    if as_json:
        print_json(answer)
    elif isinstance(answer, StoredRoster):
        print_table(
            ["Id", "Name"], ([each.id, each.name or ""] for each in answer.characters), text_columns=2
        )
    else:
        rows = (
            [str(row), *_described(each)] for row, each in zip(answer.rows, answer.characters, strict=True)
        )
        print_table(["Row", "Name", "Traits", "Armor", "Defense", "Attack"], rows, text_columns=6)
    print_warnings(answer.warnings)


def _described(sheet: Sheet) -> list[str]:
    traits = [f"{name} {value}" for name, value in (sheet.attributes | sheet.qualities).items()]
    traits += [f"{name} {bonus:+}" for name, bonus in sheet.skills.items()]
    traits += [f"{name} {power.level} (power)" for name, power in powers_of(sheet).items()]
    attacks = [
        f"{attack.name} {attack.dice or attack.damage}" + (f" with {attack.skill}" if attack.skill else "")
        for attack in sheet.attacks
    ]
    return [sheet.name or "", ", ".join(traits), str(sheet.armor), sheet.defense or "", ", ".join(attacks)]
