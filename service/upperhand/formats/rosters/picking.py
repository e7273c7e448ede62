"""Finding characters in a roster: by name, challenge, type and size."""

from collections.abc import Sequence
from fractions import Fraction

from upperhand.formats.rosters.reading import contestants_of
from upperhand.formats.search import matcher
from upperhand.rules.d20.sheets.notation import challenge_of
from upperhand.schemas.base import Page
from upperhand.schemas.setup.rosters import Roster, RosterFilter, RosterSearch
from upperhand.schemas.setup.setups import Contestant
from upperhand.schemas.setup.sheets import Sheet


def matching(roster: Roster, wanted: RosterFilter) -> list[int]:
    return passing(roster.characters, wanted)


def passing(sheets: Sequence[Sheet], wanted: RosterFilter) -> list[int]:
    """The places of those who pass every filter that is given."""
    has_name, has_type = matcher(wanted.q), matcher(wanted.type)
    low, dots, high = (part.strip() for part in wanted.challenge.partition(".."))
    least, most = (_challenge(each) if each else None for each in (low, high if dots else low))

    def has_challenge(written: str | None) -> bool:
        if not written:
            return least is None and most is None
        return (least or 0) <= _challenge(written) and (most is None or _challenge(written) <= most)

    return [
        place
        for place, sheet in enumerate(sheets)
        if has_name(sheet.name or "")
        and has_type(sheet.type or "")
        and wanted.size in (None, sheet.size)
        and has_challenge(sheet.challenge)
    ]


def page_of(roster: Roster, search: RosterSearch) -> Page[Contestant]:
    places = [each for each in matching(roster, search) if search.after is None or each > search.after]
    shown, everyone = places[: search.limit], contestants_of(roster)
    return Page([everyone[each] for each in shown], str(shown[-1]) if len(places) > len(shown) else None)


def _challenge(written: str) -> Fraction:
    return Fraction(challenge_of(written, "challenge"))
