"""A whole file of d20 monsters, converted, with one warning for each cause."""

import re
from collections.abc import Callable
from functools import partial

from upperhand.formats.reading.decoding import parse_json
from upperhand.formats.reading.tables import Row, is_workbook, read_tables, read_text
from upperhand.formats.rosters import cells, doubts
from upperhand.formats.rosters.d20 import foundry, prose, rows, stat_blocks
from upperhand.formats.rosters.d20.monsters import HAS_MORE, Monster, sheet_of
from upperhand.formats.rosters.headers import Header, check_count, find_header
from upperhand.formats.rosters.headings import ABILITIES, Headings
from upperhand.formats.rosters.rows import CellReader
from upperhand.rules import names
from upperhand.rules.luck.dice import DIE_WORTH
from upperhand.rules.notices.d20 import UNARMORED
from upperhand.rules.rulesets.dice_worlds import USUAL_WORLD
from upperhand.schemas.errors import Fault, Invalid, Refusal
from upperhand.schemas.setup.sheets import Sheet
from upperhand.schemas.setup.terms import Terms
from upperhand.schemas.setup.worlds import World

TERMS = Terms(reaction_die=DIE_WORTH)
LEFT_OUT = (
    "Converted from d20, for contests with reaction_die 10. Left out: criticals and natural 1s, spells, "
    "saving throws (so breath weapons and most poisons), advantage, resistances, regeneration, reactions, "
    "and bonus and legendary actions."
)
DESCENDING = (
    "Most armor classes here are below 10. They are read as ascending, in which higher is better; "
    "if lower is better in this game, write them as 19 minus the number."
)
LOW_SCORES = (
    "Every ability is so low that they may be modifiers, but they are read as scores. "
    "If they are modifiers, head the columns 'STR mod' and so on."
)

_MAY_BE_BLOCK = re.compile(r"\bAC\b|armou?r class", re.IGNORECASE)


class Bestiary:
    """`rows` holds each monster's row, line or place in a list."""

    def __init__(self, world: World) -> None:
        self.sheets: list[Sheet] = []
        self.rows: list[int] = []
        self.faults: list[Fault] = []
        self._world = world
        self._below_unarmored = 0
        self.doubts: list[str] = []
        self._noted: dict[str, dict[str, None]] = {}

    def add(self, number: int, place: str, read: Callable[[], Monster]) -> None:
        faults_before = len(self.faults)
        try:
            monster = read()
            if len(self.faults) == faults_before:
                if not cells.tidy(monster.name):
                    raise Invalid("the monster has no name; give one above its statistics")
                self.sheets.append(sheet_of(monster, self._world, self._note))
                self.rows.append(number)
                self._below_unarmored += monster.armor_class is not None and monster.armor_class < UNARMORED
        except Invalid as error:
            self.faults.append(Fault(place, error.detail))

    def warnings(self) -> list[str]:
        listed = {cause: _listing(list(noted)) for cause, noted in self._noted.items()}
        weaker = f" So these are weaker than printed: {more}." if (more := listed.pop(HAS_MORE, "")) else ""
        doubt = [DESCENDING] if 2 * self._below_unarmored > len(self.sheets) else []
        return [
            *doubt,
            *self.doubts,
            *(f"{cause}: {noted}." for cause, noted in listed.items()),
            LEFT_OUT + weaker,
        ]

    def _note(self, cause: str, name: str) -> None:
        self._noted.setdefault(cause, {})[name] = None


def from_table(header: Header, table_rows: list[Row], world: World) -> Bestiary:
    bestiary = Bestiary(world)
    readers = [CellReader(header, row, bestiary.faults) for row in table_rows]
    as_modifiers = rows.gives_modifiers(readers)
    scores = [reader.cells[each] for reader in readers for each in ABILITIES if each in reader.cells]
    if not as_modifiers and doubts.are_all_low(scores):
        bestiary.doubts.append(LOW_SCORES)
    for row, reader in zip(table_rows, readers, strict=True):
        bestiary.add(
            row.number, header.line(row), partial(rows.monster_in, reader, as_modifiers=as_modifiers)
        )
    return bestiary


def text_with_no_table(data: bytes) -> str | None:
    """The text of a file that is JSON, or has a line that starts with an armor class."""
    if is_workbook(data) or not data.strip():
        return None
    text = read_text(data)[0].removeprefix("\ufeff")
    if _is_json(text):
        return text
    is_block = _MAY_BE_BLOCK.search(text) and stat_blocks.ARMOR_CLASS.search(prose.plain(text))
    return text if is_block and not _is_table(data) else None


def _is_table(data: bytes) -> bool:
    """One may hold stat blocks in its cells, or lie on its side with tabs after `Name` and `AC`."""
    try:
        header, _ = find_header(read_tables(data), Headings(USUAL_WORLD, "d20"), None)
    except Refusal:
        return False
    return header.known > 1 and (not header.table.turned or "armor class" in header.meanings)


def from_text(text: str, world: World) -> Bestiary:
    bestiary = Bestiary(world)
    if not _is_json(text):
        for line, block in stat_blocks.blocks_in(prose.plain(text)):
            bestiary.add(line, f"line {line}", partial(stat_blocks.monster_in, block))
        return bestiary
    document = parse_json(text.encode())
    actors = document if isinstance(document, list) else [document]
    check_count(len(actors))
    for number, actor in enumerate(actors, 1):
        bestiary.add(number, f"actor {number}", partial(foundry.monster_in, actor))
    return bestiary


def _is_json(text: str) -> bool:
    return "".join(text[:200].split()).startswith(('{"', "[{"))


def _listing(noted: list[str]) -> str:
    return names.listing(noted) + (f" ({len(noted):,} in all)" if len(noted) > names.MOST_LISTED else "")
