"""Offering to mend a file, and writing one that has been changed."""

import shlex
from pathlib import Path
from typing import BinaryIO

import click
import msgspec
import yaml

from upperhand.cli import files
from upperhand.cli.terminal import plain
from upperhand.formats.reading.files import is_setup_name
from upperhand.rules.notices.review import review
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup


def offer_mends(subject: Setup | Adventure, filename: str) -> None:
    try:
        labels = [notice.mend.label for notice in review(subject) if notice.mend]
    except Invalid:
        return  # It names stored sheets, which only the server has.
    if labels:
        more = f", and {len(labels) - 1} more" * (len(labels) > 1)
        line = f"To mend this ({labels[0]}{more}), run: upperhand mend {shlex.quote(filename)}"
        click.echo(plain(line), err=True)


def check_document_name(out: Path | None, source: BinaryIO) -> None:
    files.check_output(out, "--out", source)
    if out and not is_setup_name(out.name):
        raise click.BadParameter(
            "a set-up is written as JSON or YAML; name a .json or .yaml file", param_hint="--out"
        )


def write_document(out: Path, subject: Setup | Adventure) -> None:
    content = files.as_json_file(subject)
    if out.suffix.lower() != ".json":
        content = yaml.safe_dump(msgspec.json.decode(content), sort_keys=False, allow_unicode=True).encode()
    files.write_output(out, content)
