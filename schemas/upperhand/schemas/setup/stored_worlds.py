"""A world that is kept on the server."""

from typing import Annotated

from msgspec import Meta

from upperhand.schemas.base import Request
from upperhand.schemas.catalogue import Entry
from upperhand.schemas.setup.worlds import World


class StoredWorld(Entry, kw_only=True):
    """`world` is as it was written. `version` starts at 1, and every edit adds 1."""

    version: int
    world: World


class WorldEdit(Request, kw_only=True):
    expected_version: (
        Annotated[int, Meta(ge=0, description="Refuse the edit at any other version.")] | None
    ) = None
