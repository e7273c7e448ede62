"""What is legal in a roster but probably not meant. Each cause gets one warning."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from upperhand.formats.reading.coercion import number_in
from upperhand.formats.reading.tables import Row
from upperhand.formats.rosters.headers import Header
from upperhand.formats.rosters.headings import Headings
from upperhand.rules import names
from upperhand.rules.rulesets.dice_worlds import USUAL_WORLD
from upperhand.schemas.setup.reviews import Notice
from upperhand.schemas.setup.sheets import Sheet

MOST_MODIFIER = 6
FEWEST_TO_TELL = 3

D20_ADVICE = "read the file with --convert d20 (?convert=d20)"
NO_TRAITS = (
    "No column gave any trait, so every character here is average and all rank as equals. "
    "Rename the headings, or say what the columns mean: --column Might=BP."
)
LOW_ATTRIBUTES = (
    "Every attribute is far below the average of 10. If these are modifiers or dots, add 10 to each; "
    f"if they are a d20 game's modifiers, {D20_ADVICE}."
)


def are_all_low(scores: Sequence[object]) -> bool:
    numbers = [number_in(each) for each in scores]
    return len(numbers) >= FEWEST_TO_TELL and all(n is not None and n <= MOST_MODIFIER for n in numbers)


def low_attributes(characters: Sequence[Sheet]) -> Iterator[str]:
    """One weakling is likely; a roster of them was written on another scale."""
    if len(characters) > 1 and are_all_low(
        [each for sheet in characters for each in sheet.attributes.values()]
    ):
        yield LOW_ATTRIBUTES


def d20_columns(header: Header) -> list[int]:
    """The unused columns that hold hit points or armor class."""
    theirs = Headings(USUAL_WORLD, "d20")
    return [
        column
        for column, meaning in enumerate(header.meanings)
        if meaning is None
        and column not in header.given
        and theirs.meaning(header.heading(column)) in ("hit points", "hit dice", "armor class")
    ]


def unused_columns(
    header: Header, rows: list[Row], headings: Headings, misfits: Mapping[int, str], of_d20: Sequence[int]
) -> Iterator[str]:
    holding = {column for row in rows for column, cell in enumerate(row.cells) if cell.strip()}
    holding |= {column for column in range(len(header.meanings)) if header.heading(column)}
    used = {column for column, meaning in enumerate(header.meanings) if meaning}
    if of_d20:
        yield f"{_not_used(header, of_d20)}. For hit points and armor class, {D20_ADVICE}."
    unused = sorted(holding.difference(used, header.given, misfits, of_d20))
    guesses = {
        each: guess for each in unused if (guess := headings.guess(header.heading(each), header.meanings))
    }
    if unknown := [column for column in unused if column not in guesses]:
        yield f"{_not_used(header, unknown)}."
    if guesses:
        meant = names.listing(map(repr, guesses.values()))
        yield f"{_not_used(header, list(guesses))}; did you mean {meant}?"
    for column, cause in misfits.items():
        yield f"{_not_used(header, [column])}, as its cells hold something else ({cause})."


def odd_characters(characters: Sequence[Sheet], *, skip_bare: bool = False) -> Iterator[str]:
    bare = [repr(sheet.name) for sheet in characters if is_bare(sheet)]
    if bare and not skip_bare:
        yield (
            f"Rows with a name and nothing else are read as average characters: {names.listing(bare)}. "
            "Remove any that is a heading or a note."
        )
    counts = Counter(names.fold(sheet.name or "") for sheet in characters)
    if shared := {repr(each.name): None for each in characters if counts[names.fold(each.name or "")] > 1}:
        yield f"Rows that share a name stay separate characters: {names.listing(shared)}."


def is_bare(sheet: Sheet) -> bool:
    return sheet == Sheet(name=sheet.name)


def noticed(notices: Sequence[Notice]) -> Iterator[str]:
    """The first notice of each kind in full, and how many are like it."""
    by_kind: dict[str, list[Notice]] = {}
    for notice in notices:
        by_kind.setdefault(notice.code, []).append(notice)
    for first, *others in by_kind.values():
        yield first.text + (f" The roster has {len(others):,} more like that." if others else "")


def _not_used(header: Header, columns: Sequence[int]) -> str:
    if len(columns) == 1:
        return f"The {header.place(columns[0])} is not used"
    kind = header.key(0).partition(" ")[0]
    return f"The {kind}s {', '.join(header.place(each).partition(' ')[2] for each in columns)} are not used"
