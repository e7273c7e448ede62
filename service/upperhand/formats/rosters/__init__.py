"""Rosters: tables of characters, in and out. `reading` is the way in, and `d20` reads bestiaries."""

from upperhand.formats.rosters.reading import (
    contestants_of,
    is_setup_file,
    read_roster,
    read_roster_file,
    refusal_of,
    roster_file,
    warnings_on_storing,
    with_files_read,
)

__all__ = [
    "contestants_of",
    "is_setup_file",
    "read_roster",
    "read_roster_file",
    "refusal_of",
    "roster_file",
    "warnings_on_storing",
    "with_files_read",
]
