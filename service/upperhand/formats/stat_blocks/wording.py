"""Brings the wordings of 5.1 and 5.2 to one, which the patterns of this folder are written in.

It is in lower case. The block's own creature is `@`, and whoever it acts on is `T`. Dice are `[2d6+3]`,
damage is `[2d6+3 fire]`, and a saving throw is `$con13`.
"""

import re
from functools import cache, lru_cache
from typing import Any

from upperhand.formats.stat_blocks.block import Block
from upperhand.rules.d20.words import DAMAGE_KINDS

Fields = dict[str, Any]
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
CONDITION = (
    "(?:blinded|charmed|deafened|frightened|grappled|incapacitated|invisible|paralyzed|petrified|poisoned"
    "|prone|restrained|stunned|unconscious)"
)
KIND = f"(?:{'|'.join(DAMAGE_KINDS)})"
SCORE = "(?:strength|dexterity|constitution|intelligence|wisdom|charisma)"
_HURT = r"\[[^\]]+\](?: damage)?"
# What a word in capitals stands for in a pattern. None of them captures.
_WORDS = {
    "CONDITIONS": f"{CONDITION}(?:(?:,|,? and|,? or) (?:knocked )?{CONDITION})*",
    "HURTS": f"{_HURT}(?:,? (?:plus|and) {_HURT}(?! if| damage if))*",
    "HURT": _HURT,
    "DICE": r"(?:\[[^\] ]+\]|\d+)",
    "SAVE": r"\$[a-z]{3}\d+",
    "COUNT": rf"(?:{'|'.join(NUMBERS[1:])}|\d\d?)",
    "KINDS": f"{KIND}(?:(?: damage)?(?:,|,? and|,? or) {KIND})*",
    "SCORES": f"{SCORE}(?:(?:,|,? and|,? or) {SCORE}){{0,5}}",
    "SIZE": "(?:tiny|small|medium|large|huge)",
    "EDGE": "(?:start|beginning|end)",
    "TURNS": "(?:each of (?:its|@'s|T's|their) turns|(?:its|@'s|T's) turn)",
    "WHO": "(?:T|it|an? (?:[a-z]+ed )?creature|any swallowed creature)",
    "SELF": "(?:@|it)",
    # A stretch that holds no number of the rules.
    "ANY": r"[^$\[]{0,200}?",
    "WORDS": "[a-z' -]{1,40}?",
}
_SIGNS = str.maketrans(
    {"\u2212": "-", "\u2013": "-", "\u2011": "-", "\u2014": ", ", "\u2019": "'", "\u2018": "'", "\xad": ""}
    | {"[": "(", "]": ")", "$": "", "@": "", "*": "", "_": ""}
)
_ROLL = r"(?:\d{1,3} ?)?d\d{1,3}(?: ?[+-] ?\d{1,3}(?:d\d{1,3})?\b){0,3}"
# Each rewriting has first what any text that it fits must hold, which is far quicker to look for.
_SPELLINGS = (
    # Slips that a scan of a page leaves.
    ("l", r"\bl(?=\d|d\d| minute| hour)", "1"),
    ("(sd", r"\(s(?=d\d)", "(5"),
    ("-foot", r"\b(\d) (\d)-foot", r"\1\2-foot"),
    ("foot", r"(?<=\d)(?: -|- )(?=foot)", "-"),
    ("", r"(?<=[a-z]{3}) (?=[b-hj-z](?:[.,]|$))|(?<=\bnon) (?=magical)|(?<=with were) ", ""),
    ("ft", r"\bft\b\.?", "feet"),
    ("'", r"(?<=\d)'(?!\w)", " feet"),
    ("", r"(?<=\d)[ -](?:foot|feet)(?=[ -](?:cone|line|cube|radius|sphere|long|wide|emanation))", "-foot"),
    ("saving", r"saving throw", "save"),
    (" point", r"hit\.? point(?:s\b)?", "hp"),
    ("he", r"\b(?:she|he)\b", "it"),
    ("self", r"\b(?:her|him)self\b", "itself"),
    ("", r"\b(?:him\b|her\b(?=[.,]| and| that| must))", "it"),
    ("", r"\b(?:her|his)\b", "its"),
    ("cannot", r"\bcannot\b", "can't"),
    ("armor class", r"\barmor class\b", "ac"),
    ("addition", r"\b(?:in addition|additionally), ", ""),
    ("successful dc", r"\ba successful (?=dc)", "a "),
    ("forcing", r",? forcing (?:it|them) to make", ". it must make"),
    (
        "",
        r"\b(str|dex|con|int|wis|cha)(?= save| \([a-z]+\) check)",
        lambda found: re.findall(f"{found[1]}[a-z]+", SCORE)[0],
    ),
    ("target: ", r"\btarget: (?=dc \d+ [a-z]+ save or )", "the target must make a "),
    ("damage + ", r"(?<=damage) \+ (?=\d)", " plus "),
    ("creatures save", r"\bcreatures save is\b", "creature's save is"),
)
_TOKENS = (
    (
        "",
        rf"\b\d{{1,4}} ?\( ?({_ROLL}) ?\)|\(({_ROLL})\)|\b({_ROLL})",
        lambda found: _dice(found[found.lastindex]),
    ),
    ("damage", rf"\b(\d{{1,4}})(?= (?:{KIND} )?damage(?! or (?:more|less)))", r"[\1]"),
    (
        "] ",
        rf"\] ({KIND})(?: or {KIND})?(?: damage(?: \([a-z'@ ]+ choice\))?|(?=[.,]|$| plus| and ))",
        r" \1]",
    ),
    (
        " save",
        rf"dc ?(\d\d?) ({SCORE})(?: or {SCORE})? save(?: \(target's choice\))?",
        lambda found: f"${found[2][:3]}{found[1]}",
    ),
    (
        " save",
        rf"({SCORE}) save(?:: dc (\d\d?)| \(dc (\d\d?)\))",
        lambda found: f"${found[1][:3]}{found[2] or found[3]}",
    ),
    ("condition", rf"(?:doesn't|does not) have the ({CONDITION}) condition", r"isn't \1"),
    ("condition", rf"(?:also )?ha(?:s|ve) the ({_WORDS['CONDITIONS']}) conditions?", r"is \1"),
    ("", r"\b(?:(?:the|that) (?:[a-z]+ed )?(?:target|creature|victim)|an? (?:[a-z]+ed )?target)\b", "T"),
    ("T creature", r"\bT creature\b", "T"),
    ("regains", r"^(at the start of (?:its turn|each of its turns)), (@ regains DICE hp)", r"\2 \1"),
    (
        "half",
        r" takes? (HURTS),? or half (?:as much )?(?:damage )?(?:with|on) an? (SAVE)",
        r" must make a \2, taking \1 on a failure, or half on a success",
    ),
)
_SUBJECT = (
    r"(?:^|\. )(?:(?:if|when|while) )?the ([a-z-]+(?: [a-z-]+)??)(?:'s| makes| moves| has| can| is| casts|"
    r" uses)\b"
)
_NOT_SELF = r"target|creature|effect|spell|curse|save|damage|attack|area|poison|disease|weapon|grapple|ally"


@cache
def pattern(written: str) -> re.Pattern[str]:
    """Compiled when first used, since most commands read no block."""
    return re.compile(re.sub("[A-Z]{3,}", lambda found: _WORDS[found[0]], written))


def count_of(word: str) -> int:
    return int(word) if word.isdigit() else NUMBERS.index(word)


def damage_in(text: str) -> list[str]:
    return re.findall(r"\[([^\]]+)\]", text)


def dice_in(text: str) -> str:
    return text.strip("[]")


def save_in(text: str) -> tuple[str, int]:
    return text[1:4].upper(), int(text[4:])


def _dice(written: str) -> str:
    return f"[{'1' * written.startswith('d')}{written.replace(' ', '')}]"


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """With its line breaks, and none of the tokens."""
    lines = (" ".join(line.split()) for line in text.translate(_SIGNS).lower().splitlines())
    return "\n".join(filter(None, lines)).replace(" .", ".").replace(" ,", ",").replace("--", ": ")


@lru_cache(maxsize=4096)
def _worded(text: str) -> tuple[str, ...]:
    text = text.replace("\n", " ")
    for sign, written, meant in (*_SPELLINGS, *_TOKENS):
        text = pattern(written).sub(meant, text) if sign in text else text
    return tuple(filter(None, (each.strip(" .") for each in re.split(r"\.(?: |$)", text))))


class Wording:
    """Knows what one block calls its creature."""

    def __init__(self, block: Block) -> None:
        name = plain(re.split("[,(]", block.name)[0])
        words = name.split()
        entries = (*block.traits, *block.actions, *block.bonus_actions, *block.reactions)
        whole = " ".join(plain(entry.text) for entry in entries)
        called = {" ".join(words[start:]) for start in range(len(words))}
        if not any(f"the {each}" in whole for each in called):
            called |= {*words, *(" ".join(words[:end]) for end in range(len(words)))} - {"of", "the"}
        called |= {each for each in words[:1] if f"the {each} can " in whole or f"the {each} makes " in whole}
        opening = (pattern(_SUBJECT).match(plain(entry.text)) for entry in entries)
        called |= {found[1] for found in opening if found and not re.search(_NOT_SELF, found[1])}
        called |= {"monster"}
        said = (
            f"{word} {each}"
            for each in sorted(filter(None, called), key=len, reverse=True)
            for word in ("the", "this")
        )
        opens = {plain(entry.text).partition(" ")[0].removesuffix("'s") for entry in entries}
        proper = [each for each in (name, *words[:1]) if each not in ("the", "a") and set(words[:1]) & opens]
        self._called = [*said, *proper]
        self.sentences = cache(self._sentences)

    def _sentences(self, text: str) -> tuple[str, ...]:
        # Only the capital after it shows that the period of `ft.` also ends a sentence.
        text = plain(pattern(r"\bft\.(?:\.|(?=\s+[A-Z]))").sub("feet.", text))
        for each in self._called:
            text = _as_self(text, each) if each in text else text
        return _worded(text)


def _as_self(text: str, called: str) -> str:
    first, *rest = text.split(called)
    for part in rest:
        first += (called if part[:1].isalnum() or first[-1:].isalnum() else "@") + part
    return first
