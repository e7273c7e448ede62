"""Pointing from a file's warnings to the command that mends them."""

import shlex

import click

from upperhand.cli.terminal import plain
from upperhand.rules.notices.review import review
from upperhand.schemas.adventures import Adventure
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setups import Setup


def offer_mends(subject: Setup | Adventure, filename: str) -> None:
    try:
        labels = [notice.mend.label for notice in review(subject) if notice.mend]
    except Invalid:
        return  # It names stored sheets, which only the server has.
    if labels:
        more = f", and {len(labels) - 1} more" * (len(labels) > 1)
        line = f"To mend this ({labels[0]}{more}), run: upperhand mend {shlex.quote(filename)}"
        click.echo(plain(line), err=True)
