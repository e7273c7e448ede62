"""The worlds that come with an installation. `examples/worlds` holds the same files."""

from importlib.resources import files

from upperhand.formats.reading.decoding import decode_json
from upperhand.schemas.setup.worlds import World

EXAMPLE_NAMES = ("realistic", "high-fantasy", "superheroes", "fair-play", "fair-play-cards")


def example_worlds() -> dict[str, World]:
    folder = files(__name__)
    return {name: decode_json((folder / f"{name}.json").read_bytes(), World) for name in EXAMPLE_NAMES}
