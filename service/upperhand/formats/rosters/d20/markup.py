"""Text without the marks of HTML, Markdown, Homebrewery, Obsidian, 5etools or a PDF."""

import html
import re
import unicodedata

from upperhand.formats.rosters.d20.creatures import LONG_SCORES

_TAG_DEPTH = 4
_MARKED = re.compile(r"[<>\[*#{}_`|&\\\t\r]|::|  |--\d|[^ -~\n]")
_HYPHENS = re.compile(r"-?\u00ad[\u2010\u2011]+|[\u2010-\u2013\u2212]|(?<=\d )\u2014(?= \d)")
_UNSEEN = re.compile(r"[\u00ad\ufeff\u200b]")
_BREAK = re.compile(r"</?(?:p|br|div|li|tr|h\d)\b[^<>]{0,200}>", re.IGNORECASE)
_PICTURE = re.compile(r"!\[\[[^\[\]]{0,300}\]\]|!\[[^\[\]]{0,300}\]\([^()]{0,500}\)(?: ?\{[^{}]{0,200}\})?")
_LINK = re.compile(
    r"\[\[(?:/\w+ |[^\[\]|]{0,200}\|)?([^\[\]]{0,200})\]\]|\[([^\[\]]{0,200})\]\([^()]{0,500}\)"
)
_ROLLER = re.compile(r"`dice: ?([^`|]{0,100})(?:\|[^`]{0,100})?`")
_MARKS = re.compile(
    r"\\(?:page|column)(?:break)?\b|(?<![\w-])-(?=-\d)|"
    r"<[^<>]{0,200}>|\{\{\S{0,100}|::|[*#{}`\\]|(?<![^\W_])_+|(?<!_)_++(?![^\W_])"
    r"|^[> ]+(?:\[![\w-]{1,30}\])?",
    re.MULTILINE,
)
_CELL = re.compile(r"</t[dh]>|\|")
_TAG = re.compile(r"\{@(\w{1,30}) ?([^{}]{0,1000})\}")
_WORDS = {
    "h": "Hit: ",
    "m": "Miss: ",
    "hom": "Hit or Miss: ",
    "dc": "DC {}",
    "actSaveSuccess": "Success:",
    "actSaveSuccessOrFail": "Failure or Success:",
    "actSaveFailBy": "Failure by {} or More:",
    "actTrigger": "Trigger:",
    "actResponse": "Response:",
    "chance": "{} percent",
}


def plain(text: str) -> str:
    """Line breaks stay, and each line has single spaces."""
    if not _MARKED.search(text):
        return text.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _UNSEEN.sub("", _HYPHENS.sub("-", text))).replace("\u2019", "'")
    for _ in range(_TAG_DEPTH if "{@" in text else 0):
        text = _TAG.sub(_tag, text)
    if "[" in text:
        text = _LINK.sub(lambda found: found[1] or found[2] or "", _PICTURE.sub("", text))
    if "`" in text:
        text = _ROLLER.sub(r"\1", text)
    text = _MARKS.sub("", _CELL.sub(" ", _BREAK.sub("\n", text)))
    if "&" in text:
        text = _HYPHENS.sub("-", html.unescape(text))
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.splitlines())))


def _tag(found: re.Match[str]) -> str:
    """One of 5etools, such as `{@hit 4}` or `{@condition prone|PHB}`."""
    tag, (first, *others) = found[1], found[2].split("|")
    if tag in ("atk", "atkr"):
        how = " or ".join(word for word in ("Melee", "Ranged") if word[0].lower() in first)
        return (
            f"{how} Attack Roll:"
            if tag == "atkr"
            else f"{how} {'Spell' if 's' in first else 'Weapon'} Attack:"
        )
    if tag == "hit":
        return first if first.startswith(("+", "-")) else f"+{first}"
    if tag == "recharge":
        return f"(Recharge {first}-6)" if first not in ("", "6") else "(Recharge 6)"
    if tag == "actSave":
        return f"{next((each for each in LONG_SCORES if each[:3].lower() == first), first)} Saving Throw:"
    if tag == "actSaveFail":
        return {"1": "First Failure:", "2": "Second Failure:"}.get(first, "Failure:")
    if tag in _WORDS:
        return _WORDS[tag].format(first)
    return others[1] if len(others) > 1 and others[1] and tag not in ("damage", "dice", "spell") else first
