"""`upperhand encounter`: write the set-up of a party against some rows of a roster."""

from pathlib import Path
from typing import BinaryIO

import click
from msgspec.structs import replace

from upperhand.analysis.study.grids import PARTY, side_names
from upperhand.cli import files, jobs
from upperhand.cli.client import server_options
from upperhand.cli.roster_options import Reading, roster_options
from upperhand.cli.stored_rosters import opened, stored_option, stored_roster
from upperhand.cli.terminal import print_json, print_warnings
from upperhand.formats.rosters import contestants_of, read_roster_file
from upperhand.formats.rosters.reading import check_same_game
from upperhand.rules import names
from upperhand.rules.rulesets import rules_of
from upperhand.rules.setup.resolve import resolve
from upperhand.rules.setup.terms import with_defaults
from upperhand.schemas.setup.rosters import Roster
from upperhand.schemas.setup.setups import Contestant, Setup, Side


@click.command("encounter")
@click.argument("source", metavar="ROSTER")
@click.argument("picks", metavar="NAME[=COUNT]...", nargs=-1, required=True)
@click.option("--party", "party_file", type=click.File("rb"), required=True, help="The party's own roster.")
@click.option("--sheet", help="The worksheet of ROSTER to read.")
@click.option("--out", type=files.OUTPUT_FILE, help="Write the set-up to this file, in place of printing it.")
@roster_options
@stored_option
@server_options
def command(
    source: str,
    picks: tuple[str, ...],
    party_file: BinaryIO,
    sheet: str | None,
    out: Path | None,
    reading: Reading,
    stored: bool,
    url: str | None,
    key: str | None,
    data_dir: Path,
) -> None:
    """Make a set-up, in JSON, of a party against rows of ROSTER, such as Ogre Kobold=4."""
    roster_file = None if stored else opened(source)
    files.check_output(out, "--out", roster_file, party_file)
    if roster_file is None:
        roster = stored_roster(source, url, key, data_dir)
    else:
        roster = read_roster_file(reading.file(files.read_roster(roster_file), sheet))
    party = read_roster_file(reading.party(files.read_roster(party_file)))
    sides = (
        Side(name=PARTY, contestants=contestants_of(party)),
        Side(name="Foes", contestants=tuple(_foe(roster, pick) for pick in picks)),
    )
    check_same_game({roster.ruleset, party.ruleset})
    ruleset = "cards" if rules_of(party.ruleset).has_qualities else roster.ruleset
    setup = jobs.request_of(Setup, ruleset=ruleset, sides=sides)
    setup = with_defaults(with_defaults(setup, roster.terms), party.terms)
    resolve(setup)
    if out:
        files.write_output(out, files.as_json_file(setup))
    else:
        print_json(setup)
    print_warnings(dict.fromkeys(roster.warnings + party.warnings))


def _foe(roster: Roster, pick: str) -> Contestant:
    name, _, count = pick.rpartition("=")
    if not (name and count.strip().isdecimal() and len(count) < 10):
        name, count = pick, "1"
    labels = side_names(roster.characters)
    row = contestants_of(roster)[labels.index(names.choose(name, labels, "in the roster", "NAME"))]
    return replace(row, count=int(count), control="auto")
