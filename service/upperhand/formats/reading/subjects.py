"""A file that holds either a set-up or an adventure."""

from typing import Any, TypeVar

from upperhand.formats.reading.decoding import convert
from upperhand.formats.reading.files import read_document
from upperhand.schemas.setup.adventures import Adventure
from upperhand.schemas.setup.setups import Setup

AnySetup = TypeVar("AnySetup", bound=Setup)


def read_subject(data: bytes, filename: str) -> Setup | Adventure:
    return read_either(data, filename, Setup)


def read_either(data: bytes, filename: str, kind: type[AnySetup]) -> AnySetup | Adventure:
    """An adventure if it has `scenes` or a `party`, and no `sides`; else a set-up of that `kind`."""
    document: Any = read_document(data, filename, Any)
    keys = {str(key).strip().casefold() for key in document} if isinstance(document, dict) else set()
    return (
        convert(document, Adventure)
        if keys & {"scenes", "party"} and "sides" not in keys
        else convert(document, kind)
    )
