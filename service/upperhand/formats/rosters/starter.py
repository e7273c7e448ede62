"""The roster of invented monsters that comes with an installation."""

from functools import cache
from importlib.resources import files

from upperhand.formats.rosters.reading import read_roster
from upperhand.schemas.setup.rosters import Roster

STARTER = "starter"


@cache
def starter_roster() -> Roster:
    return read_roster(files(__package__).joinpath("starter.yaml").read_bytes())
