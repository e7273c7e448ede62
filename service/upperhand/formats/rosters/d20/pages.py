"""Stat blocks pasted from a book, a web page or Markdown, one after another."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from upperhand.formats.dice.printed import DICE, mean_and_variance, range_as_dice
from upperhand.formats.rosters.d20 import older
from upperhand.formats.rosters.d20.creatures import (
    LONG_SCORES,
    SCORES,
    SIZES,
    Creature,
    challenge_in,
    hit_dice_in,
    saves_in,
    size_and_type,
    with_spell,
)
from upperhand.formats.rosters.d20.entries import entries_in, run_in_entries
from upperhand.formats.rosters.d20.markup import plain
from upperhand.formats.rosters.headers import check_count
from upperhand.formats.stat_blocks.block import Block
from upperhand.schemas.errors import Invalid

# A name is at most so many lines of text above its armor class.
NAME_WITHIN_LINES = 30
BLOCK_CHARS = 100_000
NO_SCORES = "These have no ability scores that could be read, so they are average in all"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.MULTILINE)


MAY_HOLD_BLOCKS = re.compile(r"\bAC\b|(?i:armou?r\s{1,4}class)")
_AC = r"(?:Armou?r Class|AC)\b[:.]?\s{0,3}(-?\d{1,3})\b(?: ?\[(\d{1,2})\])?"
_STARTS_WITH_AC = _pattern(rf"(?:- )?{_AC}")
_ARMOR_CLASS = _pattern(rf"\b{_AC}")
_ONE_LINE = re.compile(r"(?=.{0,300}?\b(?:HD|HP|hp):? \d)([^:.;]{1,100})[:.;] (?:[^.]{0,200}[;,] )?AC:? -?\d")
_RUNS_ON = re.compile(r"(?:\(|\b(?:has|an|with|its|the|to|of|and))$")
_HIT_POINTS = _pattern(r"\b(?:Hit Points|HP)\b[:.]?\s{0,3}(\d{1,6})\b(?!d\d)|\((\d{1,6}) ?hp\)")
_HIT_DICE = _pattern(rf"\b(?:Hit Dice|HD|Hit Points|HP)\b[:.]?\s{{0,3}}(?:\d{{1,6}} ?\()?({DICE})")
_BARE_DICE = _pattern(r"\b(?:Hit Dice|HD)\b[:.]? (\d{1,3}(?:[/\u2044]\d)?(?:[+-]\d{1,2})?)(?![\dd])")
_SIZE = re.compile(rf"(?:Size/Type: |[LNC][GNE]? )?((?:{'|'.join(SIZES)}|Colossal)\b(?: [^.]{{0,90}})?)$")
_RATED = re.compile(r"(.+?) \(?(?:CR|Creature|CREATURE) (-?[\d/]+)\)?$")
_NO_NAME = _pattern(
    rf"XP [\d,]+|(?:CR|Init|Initiative|Hit Dice|Hit Points|HP|Speed|Senses|Defenses?|Perception|Skills|Items|"
    rf"Languages|Source|Aura|Mod|Save|{'|'.join(SCORES)})\b(?![ '][a-z]{{4}})|[\W\d_]*$|ad-|statblock|\w+: "
)
_SCORE = (
    r"(\d{1,2}|-|\u2014)(?!\d)"
    r"(?:\s?\(\s?[+-]?\d{1,2}\s?\)|\s[+-]?\d{1,2}\s([+-]?\d{1,2})(?=\s[a-z]|\s*\Z)|\s[+-]\d{1,2})?"
)
_NAMES = [
    rf"\b{score[0]} ?{score[1:]}(?:{long[3:]})?" for score, long in zip(SCORES, LONG_SCORES, strict=True)
]
_SCORES_IN_ROWS = _pattern(
    r"\s{1,3}".join(_NAMES) + r"[\s:-]{1,120}" + r"\s{1,3}".join([_SCORE] * len(SCORES))
)
_EACH_SCORE = [_pattern(rf"{name}:?\s{{1,3}}{_SCORE}") for name in _NAMES]
_MODIFIERS = _pattern(", ".join(rf"\b{score[0]}(?:{score[1:]}|h)? ([+-]\d{{1,2}})" for score in SCORES))
_FIELD = _pattern(
    r"(?:- )?(Armou?r Class|AC|Hit Points|HP|Speed|Initiative|Saving Throws|Saves|Skills|Senses|Languages|"
    r"Gear|Challenge(?: Rating)?|CR|Proficiency Bonus|(?:Damage |Condition )?(?:Resistances?|"
    r"Immunit(?:y|ies)|Vulnerabilit(?:y|ies)))\b(?!\.| \w+\. [A-Z]):? ?(.*)"
)
_SECTION = _pattern(r"(traits|(?:bonus |legendary |lair |mythic |villain )?actions|reactions)[:.]?$")
_WORDED = _pattern(r"to\shit\b|attack\sroll:|saving\sthrow|^actions$")
_OLDER_LINES = [
    _pattern(rf"(?:^|[;,] )(?:{label})\b:? (.*?)(?=[;,] (?:MV|THAC0|AC|SV)\b|$)")
    for label in ("Full Attack", "Melee", "Attacks?|Atk|Att", "Ranged")
]
_OLDER_COUNT = _pattern(
    rf"(?:\bAtt?|No\. of Attacks):? (\d)[;,\n] ?"
    rf"(?:D|Dmg|Dam|Damage)\b[^\d\n]{{1,9}}(\d+-\d+|{DICE})"
)
_OLDER_MORE = _pattern(
    r"(?:^|[;,] )((?:Special (?:Attacks|Qualities|Abilities)|Defensive Abilities|Spell-Like Abilities|Aura|"
    r"(?:\w+ ){0,2}Spells|SP|SA|DR|SR|Immune|Immunities|Resist|Resistances|Weaknesses|"
    r"regeneration|fast healing)"
    r"\b[^;\n]{0,80})|^([^\n.]{1,40} \((?:Ex|Su|Sp)\))|^([A-Z][\w' ]{1,30}?)[.:(\[].*\bDC \d"
)


class Line(NamedTuple):
    number: int
    text: str
    is_heading: bool


def creatures_in(text: str) -> Iterator[tuple[int, str, Callable[[], Creature]]]:
    """The line and the name of each block, and what reads it."""
    lines = _lines(text)
    marks = [at for at in range(len(lines)) if _is_mark(lines, at)]
    check_count(len(marks))
    starts = [_name_line(lines, before + 1, mark) for before, mark in pairwise([-1, *marks])]
    for mark, (start, end) in zip(marks, pairwise([*starts, len(lines)]), strict=True):
        inline = _ONE_LINE.match(lines[start].text)
        title = inline[1] if inline else "" if start == mark else lines[start].text.removeprefix("title: ")
        name = rated[1] if (rated := _RATED.match(title)) else title
        yield lines[start].number, name, partial(_creature, name, lines[start:end], mark - start)


def _lines(text: str) -> list[Line]:
    """Never two empty ones together. Some PDFs put a tab, a return and two spaces between words."""
    lines: list[Line] = []
    for number, written in enumerate(text.replace("\t\r \u00a0", " ").splitlines(), 1):
        written = written.strip()
        if written.strip("> "):
            is_heading = written.lstrip("> ").startswith(("#", "<h1", "<h2", "<h3"))
            lines += (
                Line(number, each, is_heading) for each in plain(written).split("\n") if each.strip("-=: ")
            )
        elif lines and lines[-1].text:
            lines.append(Line(number, "", False))
    return lines


def _is_mark(lines: list[Line], at: int) -> bool:
    text = lines[at].text
    if text[:4].lower().startswith(("ac", "armo", "- a")):
        following = " ".join(line.text for line in lines[at : at + 2])
        if _STARTS_WITH_AC.match(following):
            return not (at and _RUNS_ON.search(lines[at - 1].text[-9:]))
    return (
        " AC" in text and bool(_ONE_LINE.match(text)) and bool(re.search(r"\b(?:HD|MV|Init|THAC0)\b", text))
    )


def _name_line(lines: list[Line], earliest: int, mark: int) -> int:
    """The nearest line above the armor class that is not the size, a statistic or a sentence."""
    if not _STARTS_WITH_AC.match(" ".join(line.text for line in lines[mark : mark + 2])):
        return mark
    above = [at for at in range(max(earliest, mark - 2 * NAME_WITHIN_LINES), mark) if lines[at].text]
    above = above[-NAME_WITHIN_LINES:]
    if rated := [at for at in above if _RATED.match(lines[at].text) and not _FIELD.match(lines[at].text)]:
        return rated[-1]
    sized = [at for at in above[1:] if _SIZE.match(lines[at].text) and not lines[at].is_heading][-1:]
    # A name may start with a size too, but then a sentence ends the line above it.
    if (
        sized
        and lines[above[above.index(sized[0]) - 1]].text.endswith(".")
        and "," not in lines[sized[0]].text
    ):
        sized = []
    free = [at for at in above if not (sized and at >= sized[0])]
    free = [at for at in free if not _NO_NAME.match(lines[at].text.removeprefix("title: "))]
    titles = [at for at in free if not lines[at].text.endswith(".") and not _SECTION.match(lines[at].text)]
    headings = [at for at in titles if lines[at].is_heading]
    return (headings or titles or [mark])[-1]


def _creature(name: str, lines: list[Line], mark: int) -> Creature:
    lines = lines[: next((at for at in range(mark + 1, len(lines)) if _starts_lore(lines, at)), None)]
    whole = "\n".join(line.text for line in lines if line.text)
    if len(whole) > BLOCK_CHARS:
        raise Invalid(f"a stat block has at most {BLOCK_CHARS:,} characters; remove the text that follows it")
    fields, sections = _parts(lines[mark:])
    head = re.split(r"(?im)^actions$", whole, maxsplit=1)[0]
    armor, points, dice = _ARMOR_CLASS.search(whole), _HIT_POINTS.search(head), _HIT_DICE.search(head)
    hit_points = int(points[1] or points[2]) if points else None
    sized = [found[1] for line in lines[1:mark] if (found := _SIZE.match(line.text))]
    size, kind = size_and_type(sized[-1].replace("Colossal", "Gargantuan")) if sized else ("", "")
    scores, saves = _scores(head)
    rated = _RATED.match(lines[0].text)
    initiative = re.search(r"\bInit(?:iative)?:? ([+-]\d{1,2})\b", head)
    numbers: dict[str, Any] = {
        "name": name,
        "size": size,
        "type": kind,
        "ac": with_spell(int(armor[2] or armor[1]), head[armor.end() :][:80]) if armor else None,
        "hp": hit_points,
        "hit_dice": hit_dice_in(dice[1], hit_points) if dice else "",
        "scores": scores,
        "initiative": int(initiative[1]) if initiative else None,
        "challenge": challenge_in(fields.get("cha") or fields.get("cr") or (rated[2] if rated else "")),
    }
    groups = [] if re.search(r"(?i)to\shit\b|attack\sroll:", whole) else _older_blows(whole)
    if any(groups) or (not _WORDED.search(whole) and _BARE_DICE.search(head)):
        return _older(numbers, whole, groups, is_ascending=bool(armor and armor[2]))
    read = {title: entries_in(each) for title, each in sections.items()}
    if "actions" not in read:
        listed = run_in_entries("\n".join(f"{each.name}. {each.text}" for each in read["traits"][1]))[1]
        acts = [
            each
            for each in listed
            if re.search(r"^Multiattack|\(Recharge|to hit|Attack Roll", each.name + each.text)
        ]
        read |= {
            "traits": ("", tuple(each for each in listed if each not in acts)),
            "actions": ("", tuple(acts)),
        }
    intro, legendary = read.pop("legendary actions", ("", ()))
    uses = re.search(
        r"(?:take|Uses:) (\d)\b", intro + " ".join(each.name + ": " + each.text for each in legendary[:1])
    )
    block = Block(
        **numbers,
        saves=saves | saves_in(fields.get("sav", "")),
        resistances=fields.get("res", ""),
        immunities=fields.get("imm", ""),
        vulnerabilities=fields.get("vul", ""),
        condition_immunities=fields.get("con", ""),
        traits=read["traits"][1],
        actions=read["actions"][1],
        bonus_actions=read.get("bonus actions", ("", ()))[1],
        reactions=read.get("reactions", ("", ()))[1],
        legendary_actions=legendary,
        legendary_uses=int(uses[1]) if uses else None,
    )
    unplayed = [title.title() for title in read if title.startswith(("lair", "mythic", "villain"))]
    unplayed += [text[:200] for text, _ in read.values() if re.search(r"\bDC \d|\dd\d+\b.{0,20}damage", text)]
    return Creature(block, unplayed=unplayed, notes=[] if scores else [NO_SCORES])


def _starts_lore(lines: list[Line], at: int) -> bool:
    """A heading that is no part of a block, and is followed by nothing that a block would hold."""
    line = lines[at]
    if (
        not line.is_heading
        or _SECTION.match(line.text)
        or _FIELD.match(line.text)
        or _NO_NAME.match(line.text)
    ):
        return False
    following = " ".join(each.text for each in lines[at : at + 6])
    return not re.search(r"(?i)to hit|attack roll|\bDC \d|melee|\bStr \d|multiattack", following)


def _parts(lines: list[Line]) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The statistics, by the first three letters of their labels, and the lines of each section."""
    fields: dict[str, str] = {}
    sections: dict[str, list[str]] = {"traits": []}
    title, last = "traits", None
    for line in lines:
        if section := _SECTION.match(line.text):
            title, last = section[1].lower(), None
            sections.setdefault(title, []).append("")
        elif len(sections) == 1 and not any(sections[title]) and (field := _FIELD.match(line.text)):
            last = field[1].lower().removeprefix("damage ")[:3]
            fields[last] = field[2]
        elif last and line.text and (not fields[last] or not entries_in([line.text])[1]):
            fields[last] = f"{fields[last]} {line.text}".strip()
        else:
            last = last if last and not fields[last] else None
            if (
                any(sections[title])
                or len(sections) > 1
                or not _NO_NAME.match(line.text)
                or entries_in([line.text])[1]
            ):
                is_title = line.is_heading and not line.text.endswith(".")
                sections[title] += ["", f"{line.text}."] if is_title else [line.text]
    return fields, sections


def _scores(head: str) -> tuple[dict[str, int], dict[str, int]]:
    """With the saves, where they are printed beside them."""
    if modifiers := _MODIFIERS.search(head):
        return {
            score: max(10 + 2 * int(each), 1) for score, each in zip(SCORES, modifiers.groups(), strict=True)
        }, {}
    found: tuple[str, ...] = in_rows.groups("") if (in_rows := _SCORES_IN_ROWS.search(head)) else ()
    for pattern in () if found else _EACH_SCORE:
        found += one.groups("") if (one := pattern.search(head)) else ("", "")
    scores = {score: int(each) for score, each in zip(SCORES, found[::2], strict=False) if each.isdecimal()}
    saves = {score: int(each) for score, each in zip(SCORES, found[1::2], strict=False) if each}
    return scores, {score: save for score, save in saves.items() if save != (scores.get(score, 10) - 10) // 2}


def _older_blows(whole: str) -> list[list[older.Blow]]:
    if counted := _OLDER_COUNT.search(whole):
        return [[older.Blow("Attack", None, range_as_dice(counted[2]), times=int(counted[1]))]]
    groups = [
        older.blows_in(line, together=True, ranged=pattern is _OLDER_LINES[-1])
        for pattern in _OLDER_LINES
        for line in pattern.findall(whole)
    ]
    return (
        groups
        if any(groups)
        else [[each for each in older.blows_in(whole) if each.bonus is not None and "d" in each.damage]]
    )


def _older(
    numbers: dict[str, Any], whole: str, groups: list[list[older.Blow]], *, is_ascending: bool
) -> Creature:
    notes = []
    bare = older.bare_hit_dice(found[1]) if (found := _BARE_DICE.search(whole)) else None
    thac0 = re.search(r"THAC0:? (\d{1,2})", whole)
    if bare and numbers["hp"] is None:
        numbers["hp"], notes = bare[1], [older.BARE_HIT_DICE]
    if numbers["hp"] is None and (moments := mean_and_variance(numbers["hit_dice"])):
        numbers["hp"] = max(int(moments[0]), 1)
    if not is_ascending and (numbers["ac"] < 0 or (numbers["ac"] < 10 and (thac0 or bare))):
        numbers["ac"] = older.BOTH_WAYS - numbers["ac"]
        notes.append(older.DESCENDING)
    printed = dict(re.findall(r"\b(Fort|Ref|Will) ([+-]\d{1,2})", whole))
    saves = {
        score: int(printed[each])
        for each, score in (("Fort", "CON"), ("Ref", "DEX"), ("Will", "WIS"))
        if each in printed
    }
    unplayed = ["".join(each).strip() for each in _OLDER_MORE.findall(whole)]
    creature = Creature(Block(**numbers, saves=saves), unplayed=unplayed, notes=notes)
    bonus = older.BOTH_WAYS - int(thac0[1]) if thac0 else bare[0] if bare else None
    return older.with_blows(
        creature, older.first_routine(groups), bonus, "" if thac0 else older.BONUS_BY_DICE
    )
