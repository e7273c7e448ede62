"""The options of every command that reads a roster."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import click

from upperhand.formats.rosters import roster_file
from upperhand.formats.rosters.headings import columns_in
from upperhand.schemas.setup.rosters import Conversion, RosterFile


class Reading(NamedTuple):
    """How the GM asked for a roster to be read."""

    convert: Conversion | None
    columns: dict[str, str]
    mend: bool

    def file(self, data: bytes, sheet: str | None = None) -> RosterFile:
        return roster_file(data, sheet, self.convert, self.columns, self.mend)

    def party(self, data: bytes) -> RosterFile:
        return roster_file(data, convert=self.convert, mend=self.mend)

    def query(self) -> dict[str, str | None]:
        """A comma parts the columns of a query, and a heading is matched without its spaces."""
        columns = ",".join(f"{key.replace(',', ' ')}={meaning}" for key, meaning in self.columns.items())
        return {"convert": self.convert, "columns": columns or None, "mend": "true" if self.mend else None}


def roster_options(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the parameter `reading`."""

    @click.option(
        "--convert",
        type=click.Choice(["d20", "fudge"], case_sensitive=False),
        help="The game that the roster was written for, where the file does not show it.",
    )
    @click.option(
        "--column",
        "columns",
        metavar="HEADING=MEANING",
        multiple=True,
        help="Say what a column is, by its heading or letter: Foe=name, C=BP, Notes=ignore. Repeat it.",
    )
    @click.option("--mend", is_flag=True, help="Write into the sheets what they are taken to mean.")
    @wraps(function)
    def command(convert: Conversion | None, columns: tuple[str, ...], mend: bool, **others: Any) -> None:
        function(reading=Reading(convert, columns_in(columns), mend), **others)

    return command
