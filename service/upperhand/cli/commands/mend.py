"""`upperhand mend`: a file's warnings, and the file with their mends made."""

from pathlib import Path
from typing import BinaryIO

import click

from upperhand.cli import files
from upperhand.cli.mends import check_document_name, write_document
from upperhand.cli.terminal import plain, print_choices, print_json
from upperhand.formats.reading.subjects import read_subject
from upperhand.rules.meaning.setups import as_meant
from upperhand.rules.notices.review import review
from upperhand.rules.setup.mends import mended
from upperhand.rules.setup.warnings import MOST_NOTICES
from upperhand.schemas.setup.reviews import Review


@click.command("mend")
@click.argument("file", type=click.File("rb"))
@click.option("--out", type=files.OUTPUT_FILE, help="Write FILE with the mends made, as .json or .yaml.")
@click.option("--ask", is_flag=True, help="Ask before each mend.")
@click.option("--json", "as_json", is_flag=True, help="Print the warnings and their mends, as the API would.")
def command(file: BinaryIO, out: Path | None, ask: bool, as_json: bool) -> None:
    """List what is legal in the set-up or adventure FILE but probably not meant, and mend it."""
    check_document_name(out, file)
    if ask and out is None:
        raise click.UsageError("--ask needs --out, for the mended file")
    subject = read_subject(files.read_file(file), file.name)
    offered: set[str] = set()
    # One mend may move what the next refers to, so the file is reviewed again after each.
    while out and len(offered) < 10 * MOST_NOTICES:
        notice = next((each for each in review(subject) if each.mend and each.text not in offered), None)
        if notice is None or notice.mend is None:
            break
        offered.add(notice.text)
        label = plain(notice.mend.label)
        if not ask or click.confirm(f"{plain(notice.text)}\n{label}?", default=True, err=True):
            subject = mended(subject, notice.mend.edits)
            click.echo(f"Mended {plain(notice.field)}: {label}.", err=True)
    if out:
        write_document(out, subject)
    notices = review(subject)
    _, choices = as_meant(subject)
    if as_json:
        print_json(Review(notices=notices, choices=choices))
        return
    print_choices(f"{each.text} ({each.field})" for each in choices)
    for each in notices:
        click.echo(plain(f"{each.field}: {each.text}"))
        if each.mend:
            click.echo(plain(f"  Mend: {each.mend.label}."))
    if not notices:
        click.echo("No warnings.")
    elif out is None and any(each.mend for each in notices):
        click.echo("\nTo make these mends, add --out NEW_FILE; to choose among them, --ask too.")
