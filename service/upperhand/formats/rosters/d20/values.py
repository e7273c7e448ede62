"""Values inside other programs' JSON and YAML, which may be of any shape."""

from typing import Any

from upperhand.formats.reading.coercion import number_in


def at(value: object, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: object, path: str) -> str:
    found = at(value, path)
    return str(found) if isinstance(found, str | int | float) else ""


def number_at(value: object, path: str) -> int | None:
    found = number_in(at(value, path))
    return None if found is None else int(found)


def list_at(value: object, path: str) -> list[Any]:
    found = at(value, path)
    return list(found.values()) if isinstance(found, dict) else found if isinstance(found, list) else []


def is_on(value: object, path: str) -> bool:
    """YAML is read with its scalars as text."""
    return at(value, path) in (True, "true", "1")


def is_off(value: object, path: str) -> bool:
    return at(value, path) in (False, "false", "0")
