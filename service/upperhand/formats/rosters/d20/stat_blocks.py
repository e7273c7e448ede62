"""Stat blocks pasted from a book, a web page or Markdown, one after another."""

import re
from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from upperhand.formats.rosters.d20 import prose
from upperhand.formats.rosters.d20.monsters import NO_ABILITIES, Blow, Monster, modifier_of
from upperhand.formats.rosters.headers import check_count
from upperhand.formats.rosters.headings import ABILITIES

# A name is at most so many lines above its armor class.
NAME_WITHIN_LINES = 12

ARMOR_CLASS = re.compile(
    r"^(?:- )?(?:Armou?r Class|AC)\b[:.]?\s{1,3}(\d{1,3})\b", re.IGNORECASE | re.MULTILINE
)
_HIT_POINTS = re.compile(r"\b(?:Hit Points|HP)\b[:.]?\s{0,3}(\d{1,6})\b|\((\d{1,6}) hp\)", re.IGNORECASE)
_SIZE = re.compile(r"(?:Size/Type: |[LNC][GNE]? )?(?:Tiny|Small|Medium|Large|Huge|Gargantuan|Colossal)\b")
_PREAMBLE = re.compile(r"XP [\d,]+|(?:CR|Init|Initiative|Hit Dice|Speed|Senses|Defense)\b", re.IGNORECASE)
_SCORE = r"(\d{1,2}|-|\u2014)(?!\d)(?:\s?\(\s?[+-]?\d{1,2}\s?\)|\s[+-]\d{1,2}(?:\s[+-]\d{1,2})?)?"
_ABILITY_NAMES = [rf"\b{ability}[a-z]{{0,9}}" for ability in ABILITIES]
_SCORES = (
    re.compile(
        r"[\s,;a-z]{1,20}?".join(rf"{name}:?\s{{1,3}}{_SCORE}" for name in _ABILITY_NAMES), re.IGNORECASE
    ),
    re.compile(
        r"\s{1,3}".join(_ABILITY_NAMES) + r"[\s:-]{1,80}" + r"\s{1,3}".join([_SCORE] * len(ABILITIES)),
        re.IGNORECASE,
    ),
)
_LATER_SECTION = re.compile(
    r"^(?:Bonus Actions|Reactions|Legendary Actions|Lair Actions)$", re.I | re.MULTILINE
)
_ROUTINE_LINES = [
    re.compile(rf"^{label}\b:? (.*)", re.IGNORECASE | re.MULTILINE)
    for label in ("Full Attack", "Melee", "Attacks?", "Ranged")
]


def blocks_in(text: str) -> Iterator[tuple[int, str]]:
    """Each block of plain text, from its name on, and the number of that line."""
    lines = text.split("\n")
    marks = [
        at for at, line in enumerate(lines) if ARMOR_CLASS.match(" ".join((line, *lines[at + 1 : at + 2])))
    ]
    check_count(len(marks))
    starts = [_name_line(lines, before + 1, mark) for before, mark in pairwise([-1, *marks])]
    for start, end in pairwise([*starts, len(lines)]):
        yield start + 1, "\n".join(lines[start:end])


def monster_in(block: str) -> Monster:
    name = re.sub(r" (?:CR|Creature) -?[\d/]+$", "", block.partition("\n")[0])
    hit_points, armor_class = _HIT_POINTS.search(block), ARMOR_CLASS.search(block)
    scores = next((found.groups() for pattern in _SCORES if (found := pattern.search(block))), ())
    actions = _LATER_SECTION.split(block, maxsplit=1)[0]
    notes = prose.notes_on(block) + ([] if scores else [NO_ABILITIES])
    return Monster(
        name="" if ARMOR_CLASS.match(block) else name,
        modifiers={
            ability: modifier_of(int(score))
            for ability, score in zip(ABILITIES, scores, strict=False)
            if score.isdecimal()
        },
        hit_points=int(hit_points[1] or hit_points[2]) if hit_points else None,
        armor_class=int(armor_class[1]) if armor_class else None,
        blows=prose.with_routine(_blows(actions), prose.multiattack_in(actions), notes),
        notes=notes,
    )


def _blows(actions: str) -> list[Blow]:
    if not re.search(r"to\shit|attack\sroll:", actions, re.IGNORECASE):
        for pattern in _ROUTINE_LINES:
            if (line := pattern.search(actions)) and (blows := prose.blows_in(line[1], together=True)):
                return (
                    [replace(each, ranged=True) for each in blows] if pattern is _ROUTINE_LINES[-1] else blows
                )
    return prose.blows_in(actions)


def _name_line(lines: list[str], earliest: int, mark: int) -> int:
    """The nearest line above the armor class that is not the size, the type or another statistic."""
    above = [at for at in range(max(earliest, mark - NAME_WITHIN_LINES), mark) if lines[at].strip("-_ ")]
    sized = [at for at in above[1:] if _SIZE.match(lines[at])]
    candidates = [at for at in above if not (sized and at >= sized[-1]) and not _PREAMBLE.match(lines[at])]
    # A line that ends a sentence describes the monster.
    titles = [at for at in candidates if not lines[at].endswith(".")]
    return (titles or candidates or [mark])[-1]
