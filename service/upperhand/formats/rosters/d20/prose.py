"""Attacks and multiattacks, as stat blocks word them."""

import html
import re
from collections.abc import Callable
from itertools import islice, pairwise

from msgspec.structs import replace

from upperhand.formats.dice.printed import DICE, MINUS_SIGNS, without_averages
from upperhand.formats.rosters.d20.monsters import HAS_MORE, ODD_MULTIATTACK, Blow
from upperhand.rules.notices.attack_names import sounds_ranged, without_count
from upperhand.schemas import limits

# How far before a bonus its attack's name is looked for, and how far after it the damage.
NAME_REACH = 160
DAMAGE_REACH = 500
MOST_BLOWS = 2 * limits.ATTACKS_PER_SHEET

_WORDS = "one two three four five six seven eight nine ten"
_COUNTS = {word: count for count, word in enumerate(_WORDS.split(), 1)} | {"once": 1, "twice": 2}
_COUNT = rf"\b({'|'.join(_COUNTS)}|\d{{1,2}})\b"
_AMOUNT = rf"(?:{DICE}|\d{{1,4}}\b)"


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_BLOCK_TAG = _pattern(r"</?(?:p|br|div|li|tr|h\d)\b[^<>]{0,200}>|[\[{]{1,2}['\"]name['\"]: ?['\"]")
_DESCRIPTION = _pattern(r"['\"], ?['\"]desc['\"]: ?['\"]")
_MARKUP = re.compile(
    r"<[^<>]{0,200}>|\[\[[^\[\]]{0,200}\]\]|^\{\{\S*|::|[*#{}]|(?<![^\W_])_+|(?<!_)_++(?![^\W_])|^[> ]+", re.M
)
_TO_HIT = _pattern(r"([+-] ?\d{1,3})\sto\shit(?!\swith)|attack\sroll:\s?([+-] ?\d{1,3})")
_KIND_WORDS = ("melee", "ranged", "or", "weapon", "spell", "attack")
_REMARK = re.compile(r"\(([^()]*)\)$")
_HIT = _pattern(r"\bhit(?::\s*|\s(?=\d))")
_DISTANCE = _pattern(r"(?:range|reach)\s[\d/]+|[\d/]{1,9}\s?(?:ft|feet|')|\bDC\s?\d+|\d\s(?:target|creature)")
_OTHER_GRIP = _pattern(rf",?\sor\s{_AMOUNT}[^.]*?(?=,?\splus\b|\.|$)")
_FIRST_PART = _pattern(rf"(?:the target takes\s)?({_AMOUNT})")
_ANY_PART = _pattern(rf"\b({_AMOUNT})")
_NEXT_PART = _pattern(rf"(?:\s[a-z]+){{0,3}}?,?\s?(?:plus|\+|and)\s?({_AMOUNT})(?!(?:\s[a-z]+){{0,3}}\sif\b)")
_SHORT = _pattern(
    rf"(?<=[\s(])((?:[+-]\d{{1,3}}/){{0,7}}[+-]\d{{1,3}})((?: (?:melee|ranged|touch))*)"
    r"(?:[,:]? ?\(|[,:]? (?=\d*d\d))"
    rf"({_AMOUNT}[^();,]{{0,80}}?)(?=[();,.\n]| and | or |$)\)?"
)
_MULTIATTACK = _pattern(r"multiattack\b(?: \([^()]{0,60}\))?[.:]?\s*")
_TOTAL = _pattern(rf"{_COUNT}(?: [a-z]+){{0,2}}? attacks\b")
# In `one bite or gore attack and two claws` the routine goes on after the alternative.
_INNER_CHOICE = _pattern(rf"\bor (?:(?!{_COUNT})[a-z]+ ){{1,4}}?(?=and )")
_ALSO = _pattern(r"\balso makes?\b(?!.*\b(?:instead|in place|bonus action)\b)")
_CLOSE = _pattern(r"melee|reach")
_MORE = _pattern(
    r"\bDC ?\d|spellcasting|legendary|regenerat|advantage on (?:\w+ ){0,3}attack|pack tactics|sneak attack|"
    r"damage (?:resistan|immun)"
)
_ATTACKS_A_ROUND = _pattern(
    rf"[x\u00d7]? ?({'|'.join(_COUNTS)}|\d{{1,6}})(?:[.,]0)? ?(?:[x\u00d7]|times|attacks?)?"
    r"(?: ?(?:/|per |an? )(?:round|turn|rnd|rd))?(?: ?\([^()]*\))?"
)


def plain(text: str) -> str:
    """Without the marks of HTML, Markdown or a list of names and descriptions in JSON."""
    text = _DESCRIPTION.sub(". ", _BLOCK_TAG.sub("\n", text.replace("\r\n", "\n").replace("\r", "\n")))
    text = html.unescape(_MARKUP.sub("", text)).translate(MINUS_SIGNS).replace("|", " ")
    return "\n".join(" ".join(line.split()) for line in text.split("\n"))


def blows_in(text: str, *, together: bool = False) -> list[Blow]:
    """The attacks in plain text. `together`: those that only a comma parts are made in one round."""
    return _worded_blows(without_averages(text)) if _TO_HIT.search(text) else _short_blows(text, together)


def notes_on(text: str) -> list[str]:
    return [HAS_MORE] if _MORE.search(text) else []


def multiattack_in(text: str) -> str | None:
    found = _MULTIATTACK.search(text)
    if found is None:
        return None
    rest = text[found.end() : found.end() + DAMAGE_REACH]
    attack = _TO_HIT.search(rest)
    return " ".join((rest[: _name_before(rest[: attack.start()])[0]] if attack else rest).split())


def attacks_a_round(text: str) -> int | None:
    """A cell that is a count and no more: `2`, `x2`, `two`, `2/round` or `2 (bow)`."""
    found = _ATTACKS_A_ROUND.fullmatch(text)
    return _count(found[1].casefold()) if found else None


def counts_several(text: str) -> bool:
    return any(_count(word) > 1 for word in re.findall(_COUNT, text.casefold()))


def with_routine(blows: list[Blow], multiattack: str | None, notes: list[str]) -> list[Blow]:
    """Says how often each attack is made in a round. Of alternatives, the first is taken."""
    if not all(blow.damage for blow in blows):
        notes.append(HAS_MORE)
    return [blow for blow in _counted(blows, multiattack, notes) if blow.damage]


def _counted(blows: list[Blow], multiattack: str | None, notes: list[str]) -> list[Blow]:
    if not (blows and multiattack):
        return blows
    sentences = multiattack[:DAMAGE_REACH].casefold().split(".")
    telling = (each for each in sentences if re.search(_COUNT, each) or _mentions(each, blows))
    sentence = re.split(r"\bor\b|\bbut\b", _INNER_CHOICE.sub("", next(telling, "")))[0]
    times, start, last = {}, 0, None
    for at, end, index in _mentions(sentence, blows):
        counts = re.findall(_COUNT, sentence[start:at])
        after = re.match(r" ?(?:x ?|\u00d7 ?)(\d)| (twice)", sentence[end:])
        times[index] = _count(after[1] or after[2] if after else counts[-1] if counts else "one")
        start, last = end, index
    total = _TOTAL.search(sentence) or re.fullmatch(rf"(?:.* attacks |x ?)?{_COUNT}\W*", sentence.strip())
    if total and (spare := _count(total[1]) - sum(times.values())) > 0:
        wants_ranged = "ranged" in sentence and "melee" not in sentence
        usual = next((at for at, blow in enumerate(blows) if blow.damage and blow.ranged == wants_ranged), 0)
        index = usual if last is None else last
        times[index] = times.get(index, 0) + spare
    for further in filter(_ALSO.search, telling):
        for _, _, index in _mentions(_ALSO.split(further)[-1], blows)[:1]:
            times[index] = times.get(index, 0) + 1
    if sum(times.values()) < 2:
        notes.append(ODD_MULTIATTACK)
        return blows
    order = [*times, *(index for index in range(len(blows)) if index not in times)]
    return [replace(blows[index], times=times.get(index, 0)) for index in order]


def _count(word: str) -> int:
    return _COUNTS.get(word) or int(word)


def _mentions(sentence: str, blows: list[Blow]) -> list[tuple[int, int, int]]:
    """Where each attack is named, in the singular or the plural, and which it is."""
    found: dict[int, tuple[int, int, int]] = {}
    for index, blow in enumerate(blows):
        stem = re.escape(blow.name.casefold().removesuffix("s"))
        if stem != "attack" and (match := re.search(rf"\b{stem}(?:e?s)?\b", sentence)):
            found.setdefault(match.end(), (match.start(), match.end(), index))
    return sorted(found.values())


def _name_before(lead: str) -> tuple[int, str, str, str]:
    """Where the name starts in the text before a bonus, the name, its remark, and the kind of attack."""
    rest = lead.rstrip(" :,\n(")
    while (word := re.split(r"[\s.:]", rest[-10:])[-1]).casefold() in _KIND_WORDS:
        rest = rest[: -len(word)].rstrip(" \n")
    kind, rest = lead[len(rest) :].casefold(), rest.rstrip(" .:,-\n")
    remark = _REMARK.search(rest)
    rest = rest[: remark.start()].rstrip() if remark else rest
    name = re.split(r"[\n/;.:,]", rest)[-1]
    return len(rest) - len(name), name.strip()[-limits.NAME_CHARS // 2 :], remark[1] if remark else "", kind


def _worded_blows(text: str) -> list[Blow]:
    """`Bite. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 1d6 + 2 piercing damage.`"""
    blows: list[Blow] = []
    for bonus, following in pairwise([*islice(_TO_HIT.finditer(text), MOST_BLOWS), None]):
        assert bonus
        _, name, remark, kind = _name_before(text[max(bonus.start() - NAME_REACH, 0) : bonus.start()])
        body = text[bonus.end() : following.start() if following else None][:DAMAGE_REACH].replace("\n", " ")
        hit = _HIT.search(body)
        effect = body[hit.end() :] if hit else _DISTANCE.sub("", body).lstrip(" .,").partition(". ")[0]
        damage = _damage(effect, _FIRST_PART.match if hit else _ANY_PART.search) or ""
        if damage or hit:
            reach = kind + (body[: hit.start()] if hit else body.partition(". ")[0]).casefold()
            is_ranged = "range" in reach or (not _CLOSE.search(reach) and sounds_ranged(name))
            name, times = without_count(name)
            times = max(times, without_count(f"Attack ({remark})")[1])
            # As in a table, the first that has a count is the routine.
            times *= times > 1 and not any(each.times for each in blows)
            to_hit = int((bonus[1] or bonus[2]).replace(" ", ""))
            blows.append(limited(Blow(name or "Attack", to_hit, damage, is_ranged, times), remark))
    return blows


def limited(blow: Blow, remark: str) -> Blow:
    """A recharge on a die becomes its mean wait."""
    if found := re.search(r"recharge ([2-6])", remark, re.IGNORECASE):
        return replace(blow, recharge=round(6 / (7 - int(found[1]))) - 1)
    found = re.search(r"(\d{1,2})/day", remark, re.IGNORECASE)
    return replace(blow, daily_uses=int(found[1])) if found else blow


def _damage(effect: str, find_first: Callable[[str], re.Match[str] | None]) -> str | None:
    effect = _OTHER_GRIP.sub("", effect)
    parts, part = [], find_first(effect)
    while part:
        parts.append(part[1])
        part = _NEXT_PART.match(effect, part.end())
    return "+".join(parts).replace(" ", "") or None


def _short_blows(text: str, together: bool) -> list[Blow]:
    """`2 claws +6 melee (1d4+5) and bite +1 (1d6+2) or longsword +11/+6 (1d8+4/19-20)`"""
    blows: list[Blow] = []
    start, in_routine = 0, True
    for found in islice(_SHORT.finditer(text), MOST_BLOWS):
        lead, start = text[max(start, found.start() - NAME_REACH) : found.start()], found.end()
        joined = re.search(r"\band\b|,(?! or\b)" if together else r"\band\b", lead)
        in_routine &= not blows or bool(joined)
        name = re.split(r"[\n;.:,]|\b(?:and|or|ATK)\b", lead.rstrip(" (:"))[-1].strip()
        count, _, counted = name.partition(" ")
        if count.isdecimal() and len(count) < 3:
            name, times = counted, int(count)
        else:
            name, times = without_count(name)
        reach = found[2].casefold()
        is_ranged = "ranged" in reach if reach else sounds_ranged(name)
        name = (name[:1].upper() + name[1:])[: limits.NAME_CHARS // 2] or "Attack"
        damage = _damage(re.sub(r"/[\dx\u00d7-]+", "", found[3]), _FIRST_PART.match) or "0"
        for bonus in found[1].split("/"):
            blows.append(Blow(name, int(bonus), damage, is_ranged, times * in_routine))
    return blows
