"""Files that an option names, and the example worlds that may stand in for one."""

from pathlib import Path
from typing import Any

import click

from upperhand.formats.example_worlds import EXAMPLE_NAMES, example_worlds
from upperhand.formats.reading.files import read_document
from upperhand.rules.campaign.setting import checked_world
from upperhand.schemas import limits
from upperhand.schemas.errors import Unreadable
from upperhand.schemas.setup.worlds import World


def read_named(name: str, kind: Any, option: str, mend: str) -> Any:
    try:
        with click.open_file(name, "rb") as file:
            return read_document(file.read(limits.BODY_BYTES + 1), name, kind)
    except OSError as error:
        raise Unreadable(f"cannot read {name!r}: {error.strerror}; {mend}", field=option) from None


def read_world(name: str, option: str) -> World:
    if name in EXAMPLE_NAMES and not Path(name).exists():
        return example_worlds()[name]
    return checked_world(
        read_named(name, World, option, f"name a file, or one of {', '.join(EXAMPLE_NAMES)}")
    )
