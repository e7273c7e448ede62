"""The levels and the deck of the `cards` ruleset."""

from typing import Literal

from upperhand.rules import names
from upperhand.rules.arithmetic import MOST_ADJUSTMENT, pick
from upperhand.rules.luck.overruling import Decreed
from upperhand.schemas import limits
from upperhand.schemas.commands import TableRoll, Total
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.worlds import World

LEVELS = ("Terrible", "Inferior", "Poor", "Average", "Good", "Superior", "Excellent")
AVERAGE = 4
FACE_CARD = 8
DECK = (1, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 7, 7, FACE_CARD)
DEFAULT_SKILL = "Fighting"
INITIATIVE_SKILL = "Speed"
TRACK_QUALITIES = {"body": "Endurance", "mind": "Will"}
ALWAYS_QUALITIES = (INITIATIVE_SKILL, *TRACK_QUALITIES.values())


def level_of(written: int | str, field: str = "level") -> int:
    """A level given by word or by number."""
    level = names.number_or_name(written)
    if isinstance(level, str):
        return LEVELS.index(names.choose(level, LEVELS, "a level", field)) + 1
    if not 1 <= level <= limits.POINTS:
        raise Invalid(f"{written} is not a level; give 1 to {limits.POINTS}, or a word", field=field)
    return level


def check_modifier(modifier: int, field: str) -> None:
    if abs(modifier) > MOST_ADJUSTMENT:
        raise Invalid(f"{modifier:+} is too large for the cards ruleset; give -2 to +2", field=field)


def deck_of(world: World) -> tuple[int, ...]:
    return DECK if world.deck is None else tuple(FACE_CARD if card == "face" else card for card in world.deck)


def draw(fraction: int, deck: tuple[int, ...] = DECK) -> int:
    return deck[pick(fraction, len(deck))]


def as_shown(card: int) -> int | Literal["face"]:
    return "face" if card == FACE_CARD else card


def table_card(shown: TableRoll, field: str, deck: tuple[int, ...] = DECK) -> int:
    """The card that the table says it drew."""
    if isinstance(shown, Decreed):
        return shown.total
    card = shown[0] if isinstance(shown, tuple) and len(shown) == 1 else shown
    if isinstance(card, Total):
        raise Invalid("a card has no total; give its number, or face", field=field)
    by_text = {str(as_shown(each)): each for each in deck}
    return by_text[names.choose(str(names.number_or_name(str(card))), by_text, "a card", field)]
