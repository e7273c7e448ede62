"""Where the commands that tell a contest find it: in an exported file, or on a server."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from upperhand.cli.logs import audited
from upperhand.history.audit import Audited
from upperhand.schemas.errors import Invalid

USUAL_URL = "http://127.0.0.1:8000"

Function = TypeVar("Function", bound=Callable[..., Any])


def trial_options(function: Function) -> Function:
    """Adds the parameters `trial`, `matchup` and `scene`, which are what `path_on_server` takes."""
    for name, meaning in (
        ("scene", "With --trial: the ID is an adventure's, and N the scene's number."),
        ("matchup", "With --trial: the ID is a batch's, and N the match-up's number."),
        ("trial", "The ID is a simulation's: tell trial N."),
    ):
        function = click.option(f"--{name}", type=click.IntRange(min=0), metavar="N", help=meaning)(function)
    return function


def path_on_server(
    source: str, url: str | None, trial: int | None, matchup: int | None, scene: int | None
) -> str | None:
    """None if `source` is a file."""
    if trial is None and (matchup, scene) != (None, None):
        raise Invalid("this says which trial to tell, and is needed too; give its number", field="--trial")
    if source == "-" or Path(source).exists():
        if trial is not None:
            raise Invalid(
                "a file holds one contest; leave this out, or give a simulation's id", field="--trial"
            )
        return None
    if not re.fullmatch("[0-9a-z]+" if url else "[0-9a-f]+", source):
        raise Invalid(
            f"there is no file {source!r}, and it is no id; give an export's path or a contest's id"
        )
    match trial, matchup, scene:
        case None, _, _:
            return f"/v1/contests/{source}"
        case _, None, None:
            return f"/v1/simulations/{source}/trials/{trial}"
        case _, _, None:
            return f"/v1/batches/{source}/matchups/{matchup}/trials/{trial}"
        case _, None, _:
            return f"/v1/adventures/{source}/trials/{trial}/scenes/{scene}"
    raise Invalid("a batch has match-ups, and an adventure scenes; give one of the two", field="--scene")


def audited_file(path: str) -> list[Audited]:
    try:
        with click.open_file(path, "rb") as file:
            return list(audited(file))
    except OSError as error:
        raise click.FileError(path, error.strerror) from error
