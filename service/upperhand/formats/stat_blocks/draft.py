"""A sheet while its block is being read, and what the brackets in an entry's name say."""

import re
from typing import NamedTuple

import msgspec

from upperhand.formats.stat_blocks.block import Block
from upperhand.formats.stat_blocks.whom import UnreadError
from upperhand.formats.stat_blocks.wording import Fields, Wording, pattern, plain
from upperhand.rules import names
from upperhand.rules.d20.sheets import moves
from upperhand.schemas import limits
from upperhand.schemas.setup.sheets import Abilities, Aid, Attack

# Room is left for a word in brackets after it.
_NAME_CHARS = limits.NAME_CHARS - 40
# Room is left for spells.
_MOST_MOVES = limits.ATTACKS_PER_SHEET // 2


class Label(NamedTuple):
    """`limit` has the fields of a move that say how often it can be used.

    What `is_optional`, such as a variant or a lair's actions, is the GM's to add.
    """

    name: str
    limit: Fields
    cost: int
    is_optional: bool = False


def label_of(printed: str) -> Label:
    text = plain(printed)
    limit: Fields = {}
    if found := pattern(r"recharge\D{0,9}([1-6])").search(text):
        limit = {"recharge": int(found[1])}
    elif found := pattern(r"(\d{1,3}) ?(?:/|per) ?(day|long rest|short|rest)").search(text):
        limit = {"uses": int(found[1]), "per": "day" if found[2] in ("day", "long rest") else "rest"}
    elif "recharge" in text:
        limit = {"uses": 1, "per": "rest" if "short" in text else "day"}
    cost = pattern(r"([1-8]) (?:legendary )?actions").search(text)
    name = " ".join(printed.partition("(")[0].split()).strip(".:") or printed.strip() or "Unnamed"
    is_optional = bool(pattern(r"\bvariant\b|\bcoven only|\blair actions?\b|'s lair\b").search(text))
    return Label(name[:_NAME_CHARS], limit, int(cost[1]) if cost else 1, is_optional)


def stem(words: str) -> str:
    """The same for `claws` and `Claw`, or `hooves` and `hoof`."""
    return " ".join(
        word.replace("ves", "f").rstrip("s").rstrip("e") for word in re.findall(r"[\w']+", plain(words))
    )


class Draft:
    """`ways` has the moves that each printed action became, which are none if it is idle or unplayed."""

    def __init__(self, block: Block) -> None:
        self.block, self.wording = block, Wording(block)
        self.moves: dict[str, Fields] = {}
        self.ways: dict[str, list[str]] = {}
        self.rows: list[Fields | str] = []
        self.pools: Fields = {}
        self.spells: list[Fields] = []
        self.fields: Fields = {}
        self.unplayed: list[str] = []

    def add(self, name: str, move: Fields) -> str:
        """Refuses what the rules would. Returns the name that it got."""
        if len(self.moves) >= _MOST_MOVES:
            raise UnreadError
        tries = (name, *(f"{name} ({count})" for count in range(2, _MOST_MOVES + 2)))
        name = next(each for each in tries if not names.find(each, self.moves))
        move = move | {"name": name}
        if isinstance(written := move_of(move), Aid):
            moves.resolve_aid(written, name)
        else:
            moves.resolve_attack(written, name)
        self.moves[name] = move
        return name

    def add_rows(self, name: str, rows: list[Fields], to: Fields | None = None) -> None:
        """To the sheet, or `to` one move."""
        rows = [{"name": name, **each} for each in rows]
        moves.resolve_abilities(msgspec.convert(rows, Abilities), name)
        if to is not None:
            to["abilities"] = [*to.get("abilities", ()), *rows]
        elif len(self.rows) + len(rows) > limits.ABILITIES_PER_LIST * 3 // 4:
            raise UnreadError
        else:
            self.rows += rows

    def pool(self, label: Label) -> Fields:
        """The cost of rows or moves that share the entry's uses."""
        if not label.limit:
            return {}
        self.pools[label.name] = {
            "size": label.limit.get("uses", 1),
            "per": label.limit.get("per", "contest"),
        }
        if lowest := label.limit.get("recharge"):
            chance = {"chance": round(100 * (7 - lowest) / 6)}
            self.add_rows(label.name, [{"on": "turn_start", "if": chance, "do": {"gain": {label.name: 1}}}])
        return {"spend": label.name}

    def called(self, words: str) -> str | None:
        """The printed action that these words mean: by its name, or by a word that only its name has."""
        wanted = stem(words)
        stems = {name: stem(name) for name in self.ways}
        for fits in (
            lambda each: each == wanted,
            lambda each: f" {each}".endswith(f" {wanted}"),
            lambda each: wanted in each.split(),
        ):
            found = [name for name, each in stems.items() if wanted and fits(each)]
            if len(found) == 1:
                return found[0]
        return None

    def moves_called(self, words: str) -> list[Fields]:
        found = [
            self.moves[name] for name in self.ways.get(self.called(words) or "", ()) if name in self.moves
        ]
        if not found:
            raise UnreadError
        return found

    def plain_attacks(self, reach: str = "") -> list[str]:
        return [
            name
            for name, move in self.moves.items()
            if "to_hit" in move
            and move.get("takes", "action") == "action"
            and reach != ("melee" if move.get("ranged") else "ranged")
        ]


def move_of(fields: Fields) -> Attack | Aid:
    fields = fields | {"only_if": fields.get("only_if") or None}
    return msgspec.convert(fields, Aid) if "to" in fields else msgspec.convert(fields, Attack)
