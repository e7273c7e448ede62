"""The named paragraphs of a stat block, from lines that a page or a PDF may have broken anywhere."""

import re
from collections.abc import Iterable

from upperhand.formats.dice.printed import DICE, without_averages
from upperhand.formats.rosters.d20.creatures import attack_entry
from upperhand.formats.stat_blocks.block import Entry
from upperhand.rules.notices.attack_names import sounds_ranged, without_count

_WORD = r"[^\W\d_][\w'/&-]{0,30},?"
_REMARKS = r"(?: ?\([^()]{0,120}\)){0,2}"
_HEAD = re.compile(
    rf"(?:[-\u2022] )?((?:\d )?{_WORD}(?: (?:{_WORD}|[+x]?\d)){{0,6}}!?)({_REMARKS})([.:])(?: (.*)|$)"
)
_ROLL = re.compile(r"(?:Melee|Ranged|Weapon|Spell|Attack)\b|[+-]\d{1,2} to hit", re.IGNORECASE)
_SMALL_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "as",
        "at",
        "by",
        "for",
        "from",
        "in",
        "into",
        "of",
        "on",
        "or",
        "the",
        "to",
        "with",
        "against",
        "upon",
    ]
)
_LIST_LINE = re.compile(
    r"(?:[-\u2022] ?)?(?:at will|cantrips?|\d+/(?:day|rest)|\d\w\w(?:-\d\w\w)?[ -]level)\b[^:.]{0,30}:"
    r"|[-\u2022] |\d\. ",
    re.IGNORECASE,
)
_PART_OF_ENTRY = re.compile(
    r"(?:Hit|Miss|Failure|Success|Trigger|Response|At Will)\b|.*(?:Throw|Failure|Attack|Roll)$"
)
_USAGE = re.compile(r"Recharge|\d/|Costs|Only", re.IGNORECASE)
_UNFINISHED = re.compile(
    r"(?:,|\b(?:[\d()]+|[A-Z]\w*|an?|and|or|the|its|is|of|to|with|uses?|casts?|as|has|by|in))$"
)
_TERM = re.compile(
    r"(?:Temporary )?Hit Points?|Bonus Action|(?:Short or )?(?:Long|Short) Rest|Opportunity Attacks?|\w+"
)
_TITLE = r"[A-Z][\w'-]{0,30}(?: [A-Z][\w'-]{0,30}){0,3}"
_RUN_IN = re.compile(
    rf"(?<=[.;)]) (?={_TITLE}(?: \((?:Recharge|\d/|Costs)[^()]{{0,60}}\)[.:]"
    rf"|{_REMARKS}[.:] (?:Melee|Ranged|[+-]\d))"
    r"|Multiattack[.:])"
)
_BRIEF = re.compile(
    rf"([+-]\d{{1,2}}) to hit\b(.{{0,60}}?)"
    rf"\b({DICE}(?: (?!damage|and|plus|or)[a-z]+)?)(?: damage)?(.*)",
    re.S,
)


def entries_in(lines: Iterable[str]) -> tuple[str, tuple[Entry, ...]]:
    """The text before the first name, and the entries. An empty line parts paragraphs."""
    found: list[tuple[str, list[str]]] = [("", [])]
    before = ""
    for line in lines:
        name, parts = found[-1]
        head = _head(line, before) if line else None
        if head and not _belongs(head[0], head[1], name, parts):
            found.append((head[0], [head[1]]))
        elif line and re.search(r"[a-z]-$", before[-2:]) and line[0].islower() and parts:
            parts[-1] = parts[-1][:-1] + line
        elif line:
            parts.append(("\n" if head or not before or _LIST_LINE.match(line) else " ") + line)
        before = line
    entries = (in_full(name, "".join(parts).strip()) for name, parts in found[1:])
    return "".join(found[0][1]).strip(), tuple(entries)


def run_in_entries(text: str) -> tuple[str, tuple[Entry, ...]]:
    """Of a cell or a field, in which one entry may follow another on the same line."""
    return entries_in(part for line in _RUN_IN.sub("\n", text).split("\n") for part in ("", line))


def _head(line: str, before: str) -> tuple[str, str] | None:
    """The name that a line starts with, and the rest of it."""
    found = _HEAD.match(line)
    if not found or (_PART_OF_ENTRY.match(found[1]) and not (found[3] == "." and found[4])):
        return None
    words, text = found[1].split(), found[4] or ""
    is_title = all(word[0].isupper() or word in _SMALL_WORDS or not word[0].isalpha() for word in words)
    is_clear = bool(_ROLL.match(text) or _USAGE.search(found[2])) or words[0] == "Multiattack"
    is_short = len(words) <= 3 and words[0][0].isupper() and words[0] not in ("The", "It", "A") and bool(text)
    if found[3] == ":" and (not is_clear or _LIST_LINE.match(line)):
        return None
    if not before or before[-1] in '.:!?)"\u201d':
        is_name = is_title or is_short or bool(_ROLL.match(text))
    else:
        # A list of spells has no full stop. Elsewhere a PDF may have put `Hit Points.` at a line's start.
        has_ended = _LIST_LINE.match(before) or not (_UNFINISHED.search(before) or _TERM.fullmatch(found[1]))
        is_name = is_title and (is_clear or bool(has_ended and text[:1].isupper()))
    return (found[1] + found[2], text) if is_name else None


def _belongs(name: str, text: str, parent: str, parts: list[str]) -> bool:
    """`Fire Breath` under `Breath Weapons (Recharge 5-6)` shares its recharge."""
    if not parent or "(" in name or _ROLL.match(text):
        return False
    offers = any("following" in part or "as detailed below" in part for part in parts[:4])
    shares = name.split()[-1].casefold().removesuffix("s") in parent.casefold()
    return offers and (
        shares
        or parent.endswith("Weaknesses")
        or (not parts[-1].startswith("\n") and parts[-1].endswith(":"))
    )


def in_full(name: str, text: str) -> Entry:
    """`+4 to hit, 5ft, 1d6+2 piercing` as a book would have it."""
    text = text.removeprefix(f"{name}. ")
    if name == "Multiattack" and re.fullmatch(r"[\w ]{1,40}(?:[+&/][\w ]{1,40}){1,7}\.?", text):
        parts = (without_count(part.strip()) for part in re.split("[+&/]", text.rstrip(".")))
        return Entry(name, f"It makes {' and '.join(f'{count} {each} attacks' for each, count in parts)}.")
    brief = text.startswith(("+", "-")) and _BRIEF.match(without_averages(text))
    if not brief:
        return Entry(name, text)
    ranged = "range" in brief[2] or ("reach" not in brief[2] and sounds_ranged(name))
    rest = re.sub(
        rf"^,? ?(?:\+|plus) ?({DICE}(?: (?!damage)[a-z]+)?)(?: damage)?", r" plus \1 damage", brief[4]
    )
    return attack_entry(name, int(brief[1]), brief[3], ranged=ranged, rest=rest)
