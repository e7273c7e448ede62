"""`upperhand roster`: show how a roster is read, write it as CSV, or store its rows as characters."""

from pathlib import Path
from typing import BinaryIO

import click

from upperhand.cli.client import Server, server_options
from upperhand.cli.files import OUTPUT_FILE, check_output, read_roster, write_output
from upperhand.cli.roster_options import Reading, roster_options
from upperhand.cli.roster_report import print_roster
from upperhand.cli.terminal import plain, print_choices, print_json, print_table, print_warnings
from upperhand.formats.rosters import contestants_of, read_roster_file
from upperhand.formats.rosters.preview import preview_roster
from upperhand.formats.rosters.writing import roster_csv
from upperhand.schemas.base import Ruleset
from upperhand.schemas.setup.rosters import KeptRoster, Roster, RosterPreview, StoredRoster


@click.command("roster")
@click.argument("file", type=click.File("rb"))
@click.option("--sheet", help="The worksheet to read.")
@click.option(
    "--ruleset",
    type=click.Choice(["dice", "cards", "d20"], case_sensitive=False),
    help="[default: the world's, or what the columns tell]",
)
@roster_options
@click.option("--preview", is_flag=True, help="Show what each column is taken for, in place of the rows.")
@click.option("--out", type=OUTPUT_FILE, help="Also write the characters to this CSV file, in our columns.")
@click.option("--world", metavar="ID", help="The characters' stored world. Needs --url.")
@click.option("--store", is_flag=True, help="Store every row as a character, or none. Needs --url.")
@click.option("--keep", metavar="NAME", help="Store the roster whole, and print its id. Needs --url.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, as the API would.")
@server_options
def command(
    file: BinaryIO,
    sheet: str | None,
    ruleset: Ruleset | None,
    reading: Reading,
    preview: bool,
    out: Path | None,
    world: str | None,
    store: bool,
    keep: str | None,
    as_json: bool,
    url: str | None,
    key: str | None,
    data_dir: Path,
) -> None:
    """Show how the roster FILE is read, or store its rows as characters.

    FILE is a table in CSV or xlsx, or a d20 bestiary as text, Markdown, JSON, YAML or XML. To paste, give -.
    """
    if preview + store + (keep is not None) + (out is not None) > 1:
        raise click.UsageError("Give only one of --preview, --out, --store and --keep.")
    check_output(out, "--out", file)
    data = read_roster(file)
    answer: Roster | RosterPreview | StoredRoster | KeptRoster
    if url:
        query = {"sheet": sheet, "ruleset": ruleset, "world": world, **reading.query()}
        with Server(url, key, data_dir) as server:
            if store:
                answer = server.post("/v1/rosters/import", data, StoredRoster, **query)
            elif keep is not None:
                answer = server.post("/v1/rosters/keep", data, KeptRoster, name=keep, **query)
            elif preview:
                answer = server.post("/v1/rosters/preview", data, RosterPreview, **query)
            else:
                answer = server.post("/v1/rosters", data, Roster, **query)
    elif store or world or keep is not None:
        raise click.UsageError("Stored characters, rosters and worlds live on a server; add --url.")
    elif preview:
        answer = preview_roster(data, ruleset, None, sheet, **reading._asdict())
    else:
        answer = read_roster_file(reading.file(data, sheet), ruleset)
    if out and isinstance(answer, Roster):
        # The byte-order mark is what makes Excel read accents right.
        write_output(out, roster_csv(contestants_of(answer), answer.terms).encode("utf-8-sig"))
    if as_json:
        print_json(answer)
    elif isinstance(answer, RosterPreview):
        _print_preview(answer)
    elif isinstance(answer, KeptRoster):
        click.echo(answer.id)
    elif isinstance(answer, StoredRoster):
        print_table(
            ["Id", "Name"], ([each.id, each.name or ""] for each in answer.characters), text_columns=2
        )
    else:
        print_roster(answer)
    if not isinstance(answer, RosterPreview):
        print_choices(answer.choices if isinstance(answer, Roster) else ())
        print_warnings(answer.warnings)


def _print_preview(preview: RosterPreview) -> None:
    rows = ([each.key, each.heading, each.meaning, " | ".join(each.samples)] for each in preview.columns)
    print_table(["Place", "Heading", "Means", "Cells"], rows, text_columns=4)
    click.echo(f"\nTo change one, add --column HEADING=MEANING, with one of: {', '.join(preview.meanings)}.")
    if preview.suggests:
        click.echo(f"The file seems to need --convert {preview.suggests}.")
    for line in (preview.refusal or "").splitlines():
        click.echo(plain(line))
