"""`upperhand propose`: encounters from a roster that give a party a wanted fight."""

from pathlib import Path
from textwrap import fill
from typing import Any, BinaryIO

import click

import upperhand
from upperhand.analysis.kinds import PROPOSAL
from upperhand.analysis.simulations.verdicts import share
from upperhand.analysis.study.subjects import subject_of
from upperhand.cli import files, jobs
from upperhand.cli.roster_options import Reading, roster_options
from upperhand.cli.stored_rosters import opened, stored_option
from upperhand.cli.targets import MEASURES, target_in
from upperhand.cli.terminal import plain
from upperhand.formats.reading.files import read_document
from upperhand.formats.rosters.starter import STARTER
from upperhand.inprocess.sources import party_in
from upperhand.schemas.jobs.batches import BatchSetup
from upperhand.schemas.jobs.proposals import Proposal, ProposalResult
from upperhand.schemas.setup.rosters import RosterFile

WIDTH = 100


@click.command("propose")
@click.argument("source", metavar="[ROSTER]", required=False)
@click.option("--party", type=click.File("rb"), required=True, help="A roster, or a set-up's first side.")
@click.option("--target", default="hard", show_default=True, help="A grade, or a rate such as 80%.")
@click.option(
    "--measure",
    type=click.Choice([each for each in MEASURES if each != "rounds"], case_sensitive=False),
    default="win",
    help="The rate is the chance to win, or that someone goes down, ends down, or in d20 dies.",
)
@click.option("--count", metavar="N", help="How many to propose.  [default: 5]")
@click.option("--type", "types", multiple=True, help="Only foes of this type, such as undead. Repeat it.")
@click.option("--challenge", help="Only foes of this challenge, such as 1/4, 2..5 or 10..")
@click.option("--name", "names", multiple=True, help="Only foes with these words in their name. Repeat it.")
@click.option("--require", metavar="NAME", help="A foe who must be there.")
@click.option("--unplayed", is_flag=True, help="Allow foes who have abilities that are not played.")
@click.option("--max-foes", metavar="N", help="The most foes in one fight.  [default: 12]")
@click.option("--max-minutes", metavar="N", help="The most time at the table.")
@click.option("--minutes-per-exchange", metavar="N", help="Your table's pace.  [default: 1]")
@click.option("--fights", metavar="N", help="Propose whole days of so many fights.")
@click.option("--rests", metavar="N", help="Short rests in such a day.  [default: one for two fights]")
@click.option("--contest", type=click.File("rb"), help="A set-up with no sides: the terms of every fight.")
@click.option("--sheet", help="The worksheet of ROSTER to read.")
@click.option("--trials", metavar="N", help="Those that confirm each encounter.  [default: 5000]")
@click.option(
    "--save", type=files.OUTPUT_FILE, help="Write each as JSON: friday.json gives friday-1.json on."
)
@roster_options
@stored_option
@jobs.study_options
def command(
    source: str | None,
    stored: bool,
    party: BinaryIO,
    target: str,
    measure: str,
    contest: BinaryIO | None,
    sheet: str | None,
    reading: Reading,
    save: Path | None,
    as_json: bool,
    out: Path | None,
    url: str | None,
    key: str | None,
    data_dir: Path,
    **options: Any,
) -> None:
    """Find encounters for a party in ROSTER, a table or a bestiary, or else in the starter roster."""
    file = None if stored or source is None else opened(source)
    files.check_output(out, "--out", file, party, contest)
    if file:
        options["roster"] = reading.file(files.read_roster(file), sheet)
    elif source not in (None, STARTER):
        options["roster"] = RosterFile(stored=source)
    data = files.read_roster(party)
    options["party"], options["contest"] = party_in(data, party.name) or (reading.party(data), None)
    if contest:
        options["contest"] = read_document(files.read_file(contest), contest.name, BatchSetup)
    proposal, result = jobs.run(
        upperhand.propose,
        jobs.where(url, key, data_dir),
        target=target_in(target),
        measure=MEASURES[measure],
        **options,
    )
    paths = []
    if save:
        paths = [save.with_stem(f"{save.stem}-{index + 1}") for index in range(len(result.encounters))]
        for path in paths:
            files.check_output(path, "--save", file, party, contest)
        for path, encounter in zip(paths, result.encounters, strict=True):
            files.write_output(path, files.as_json_file(subject_of(encounter)))
    jobs.deliver(
        proposal,
        as_json,
        out,
        csv=lambda: PROPOSAL.csv(proposal),
        tables=lambda: _print(proposal, result, paths),
    )


def _print(proposal: Proposal, result: ProposalResult, saved: list[Path]) -> None:
    click.echo(plain(result.text))
    for number, each in enumerate(result.encounters, 1):
        verdict = each.verdict
        click.secho(f"\n{number}. {plain(each.name)}{'' if each.reached else ' (off target)'}", bold=True)
        odds = f"{verdict.headline}: they win {share(each.win_rate)}"
        odds += f", someone falls in {share(verdict.any_fell_rate or 0)}"
        if verdict.any_died_rate is not None:
            odds += f", a hero dies in {share(verdict.any_died_rate)}"
        unplayed = "; ".join(f"{name}: {', '.join(what)}" for name, what in (verdict.unplayed or {}).items())
        for text in filter(None, (f"{odds}.", each.text, unplayed and f"Not played: {unplayed}.")):
            click.echo(fill(plain(text), WIDTH, initial_indent="   ", subsequent_indent="   "))
    kept = f"To keep these, add --seed {proposal.seed} --save FILE.json; another seed gives others."
    kept = plain(f"They are saved as {', '.join(map(str, saved))}.") if saved else kept
    click.echo(f"\nEach is confirmed on {proposal.trials:,} fresh trials. {kept}")
