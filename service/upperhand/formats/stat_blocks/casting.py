"""Reads lists of spells, and entries that cast one."""

import re
from functools import lru_cache

from upperhand.formats.stat_blocks.draft import Draft, Label
from upperhand.formats.stat_blocks.whom import UnreadError
from upperhand.formats.stat_blocks.wording import SCORE, Fields, pattern, plain
from upperhand.rules.d20.sheets import spells
from upperhand.schemas import limits

_HEADING = (
    r"(?:(?<=[\n:])spells|(?<=: )spells|cantrips?(?: \([a-z ]+\))?|(at[ -]will|constant)"
    r"|(\d{1,2}) ?/ ?(?:day|rest|long rest|short rest)(?: each| ea)?"
    r"|(?:\d(?:st|nd|rd|th) ?(?:-|to) ?)?(\d)(?:st|nd|rd|th)(?:[ -]level)? ?"
    r"\((?:(\d)(?: \d\w\w-level)? slots?"
    r"|(at will))\)) ?:"
)
_CASTS = (
    r"(?:can (?:innately )?cast|casts|to cast) (?:the )?(?!spells|its|one of|the following|following|these"
    r"|a spell|a cantrip)"
    r"(.{1,200}?)(?: spells?)?(?: (twice))?(?= on itself| on that| in response| at will| \(spell save|,"
    r" requiring|,? using|,? and (?:it|the)|\.|$)"
)
_NUMBERS = (
    ("spell_dc", r"\bdc ?(\d\d?)"),
    ("spell_attack", r"([+-]\d\d?) to hit"),
    ("caster_level", r"\b([1-9]|1\d|20)(?:st|nd|rd|th)[ -]level spell ?caster"),
)
# With such a note a spell bears on no fight.
_KEPT_BACK = {"Plane Shift": "self only", "Shapechange": "(?:beast or )?humanoid form only"}
_CANTRIP_LEVELS = {1: 1, 2: 5, 3: 11, 4: 17}
# What an entry may say beside its spells, and the signs of anything more.
_MORE = r"\d+d\d+|saving throw|damage(?! of which)|advantage"
# Every sentence outside the lists has one of these, and no list of its own.
_ABOUT_CASTING = r"cast|spell|component|slots|\bdc\b|this action again|\bplane\b"
_OWN_LIST = r"(?<!slots)(?<!components)(?<!trigger)(?<!response):\s*[a-z]"
_LEVEL = r"level (\d) version|(\d)(?:st|nd|rd|th)[ -]level"
# What the brackets after a spell may say that changes nothing.
_IDLE_NOTE = (
    r"self(?: only)?|included in ac|before combat|lasts \d+ hours|ends early if WORDS casts the spell again"
    r"|and WORDS leaves no tracks while invisible|\b(?:cast|as|at|an?|spell|version)\b|\W"
)


@lru_cache(maxsize=4096)
def is_casting(name: str, text: str) -> bool:
    text = plain(text)
    if pattern("spell ?casting").search(name.lower()) or ("cast" in text and pattern(_HEADING).search(text)):
        return True
    found = pattern(r"[^.:]{0,80}?\b(?:casts|can (?:innately )?cast|uses spellcasting to cast) ").match(text)
    return bool(found and not pattern(r"^(?:if|when|whenever|while|trigger)\b|\buntil\b").search(found[0]))


def _listed(text: str) -> list[str]:
    """Some spells have `and` or `or` in their names."""
    found: list[str] = []
    for part in re.split(r"[,;](?![^()]*\))", text):
        part = re.sub("^(?:or|and) ", "", part.strip(" .-\u2022"))
        found += (
            [part] if spells.find(part.partition("(")[0]) else re.split(r" (?:or|and) (?![^()]*\))", part)
        )
    return list(filter(None, found))


def _is_cantrip(name: str) -> bool:
    return spells.grimoire().played.get(name, {}).get("level") == 0


def _tells_the_level(draft: Draft, spell: str, note: str) -> bool:
    """Only a cantrip's dice tell anything that a sheet can say: the caster's level."""
    dice = pattern(r"([1-4])d\d\d?").fullmatch(note)
    if not (dice and _is_cantrip(spell)):
        return False
    level = draft.fields.setdefault("caster_level", _CANTRIP_LEVELS[int(dice[1])])
    return sum(level >= each for each in _CANTRIP_LEVELS.values()) == int(dice[1])


def _add(draft: Draft, written: str, how: Fields) -> None:
    name, _, note = (each.strip() for each in written.partition("("))
    found = spells.find(name)
    if found is None or len(draft.spells) >= limits.SPELLS_PER_SCHOOL:
        draft.unplayed.append(name.title() or written)
        return
    if found in _KEPT_BACK and pattern(_KEPT_BACK[found]).match(note):
        return
    left = pattern(f"{_LEVEL}|{_IDLE_NOTE}").sub("", note)
    if left and spells.bearing(found) == "played" and not _tells_the_level(draft, found, left):
        draft.unplayed.append(f"{found} ({note}")
    level = pattern(_LEVEL).search(note)
    draft.spells.append({"name": found, **how, **({"level": int(level[1] or level[2])} if level else {})})


def _numbers(draft: Draft, text: str) -> None:
    for field, written in _NUMBERS:
        if found := pattern(written).search(text):
            draft.fields.setdefault(field, int(found[1]))
    if found := pattern(rf"ability is ({SCORE})|using ({SCORE}) as").search(text):
        draft.fields.setdefault("casts_with", (found[1] or found[2])[:3].upper())


def read(draft: Draft, label: Label, printed: str, more: Fields) -> None:
    """`more` has the part of the turn that the entry takes, and its limit."""
    text = plain(printed)
    _numbers(draft, text)
    if found := pattern(r"\bslots: ([\d, ]+)").search(text):
        draft.fields["slots"] = [int(each) for each in re.findall(r"\d{1,2}", found[1])[:9]]
    headings = list(pattern(_HEADING).finditer(text))
    opening = text[: headings[0].start()] if headings else text
    prose = [opening]
    for heading, following in zip(headings, [*headings[1:], None], strict=False):
        at_will, uses, level, slots, free = heading.groups()
        how = {"uses": int(uses)} if uses else {"at_will": True} if at_will or free else {}
        if slots and 1 <= int(level) <= 9:
            draft.fields.setdefault("slots", [0] * 9)[int(level) - 1] = int(slots)
        listed = text[heading.end() : following.start() if following else None].strip()
        listed, *after = pattern(r"\.\s(?![^()]*\))|(?<!,)\n|(?=slots: )").split(listed, maxsplit=1)
        prose += after
        for each in _listed(listed):
            _add(draft, each, how)
    casts = pattern(_CASTS).findall(opening.replace("\n", " "))
    for listed, _ in casts:
        _read_cast(draft, label, listed, more | ({"recharge": 1} if "this action again" in text else {}))
    if not casts and "legendary" in more and (any_spell := pattern("casts a (cantrip|spell)").search(text)):
        for spell in draft.spells:
            if any_spell[1] == "spell" or _is_cantrip(spell["name"]):
                spell.setdefault("legendary", more["legendary"])
    elif not (casts or headings):
        raise UnreadError
    if any(twice for _, twice in casts) or any(map(_says_more, prose)):
        raise UnreadError
    if any(pattern(_CASTS).search(each) and "these spells" not in each for each in prose[1:]):
        raise UnreadError


def _says_more(prose: str) -> bool:
    prose = pattern(r"\([^()]*\)").sub("", prose)
    sentences = (each for each in pattern(r"\.\s").split(prose) if len(each.split()) > 1)
    return bool(pattern(f"{_MORE}|{_OWN_LIST}").search(prose)) or not all(
        map(pattern(_ABOUT_CASTING).search, sentences)
    )


def _read_cast(draft: Draft, label: Label, listed: str, more: Fields) -> None:
    names = _listed(listed)
    how = {word: each for word, each in more.items() if word != "per"}
    if sum(spells.bearing(name.partition("(")[0]) == "played" for name in names) > 1 and label.limit:
        how = {word: each for word, each in how.items() if word not in label.limit} | draft.pool(label)
    for name in names:
        _add(draft, name, how if how.keys() & {"uses", "recharge", "spend"} else how | {"at_will": True})
