"""A d20 sheet as the cells of a row."""

import msgspec

from upperhand.formats.reading.tables import Row, Table
from upperhand.formats.rosters.d20 import rows
from upperhand.formats.rosters.d20.bestiaries import contestant_of
from upperhand.formats.rosters.d20.creatures import SCORES
from upperhand.formats.rosters.headers import Header
from upperhand.formats.rosters.rows import CellReader
from upperhand.schemas.errors import Refusal
from upperhand.schemas.setup.setups import Contestant
from upperhand.schemas.setup.sheets import Sheet

ATTACKS_IN_COLUMNS = 3

_PLAIN = {
    "name": "name",
    "class": "class",
    "level": "level",
    "size": "size",
    "type": "type",
    "challenge": "challenge",
}
_PLAIN |= {"hp": "hit points", "ac": "armor class", "hit_dice": "hit dice", "rank": "rank"}
_ATTACK = {"name": "attack", "to_hit": "to hit", "damage": "damage"}
_SUFFIXES = ("", *(f" {number}" for number in range(2, ATTACKS_IN_COLUMNS + 1)))
ORDER = (
    *_PLAIN.values(),
    *SCORES,
    *(each + suffix for suffix in _SUFFIXES for each in _ATTACK.values()),
    "extras",
)
_UNSET = {
    field.encode_name: getattr(Contestant(), field.name) for field in msgspec.structs.fields(Contestant)
}


def row_of(sheet: Sheet) -> dict[str, object]:
    """A field is in its column if it reads back from there, and otherwise under `extras`."""
    fields = msgspec.json.decode(msgspec.json.encode(sheet))
    columns = {key: {heading: fields[key]} for key, heading in _PLAIN.items() if key in fields}
    columns["scores"] = {score: value for score, value in sheet.scores.items() if score in SCORES}
    attacks = fields.get("attacks", [])
    if len(attacks) <= ATTACKS_IN_COLUMNS and all(
        _ATTACK.keys() <= each.keys() <= {*_ATTACK, "ranged"} for each in attacks
    ):
        pairs = zip(attacks, _SUFFIXES, strict=False)
        columns["attacks"] = {
            heading + suffix: each[key] for each, suffix in pairs for key, heading in _ATTACK.items()
        }
    read = _read_back({heading: cell for each in columns.values() for heading, cell in each.items()})
    extras = {key: fields.get(key, _UNSET[key]) for key in fields | read if fields.get(key) != read.get(key)}
    row = {
        heading: cell
        for key, each in columns.items()
        for heading, cell in each.items()
        if key == "name" or key not in extras
    }
    return row | ({"extras": msgspec.json.encode(extras).decode()} if extras else {})


def _read_back(row: dict[str, object]) -> dict[str, object]:
    header = Header(Table([]), Row(0, list(row)), list(row))
    reader = CellReader(header, Row(1, [str(cell) for cell in row.values()]), [])
    try:
        contestant = contestant_of(rows.creature_in(reader, rows.Habits(False, False, False)))
    except Refusal:
        return {}
    fields: dict[str, object] = msgspec.json.decode(msgspec.json.encode(contestant))
    return fields
