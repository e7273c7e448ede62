"""Turns a printed block into a sheet. What bears on a fight and is not played is named in its `unplayed`."""

import re
from collections.abc import Iterator

import msgspec

from upperhand.formats.reading import decoding
from upperhand.formats.stat_blocks import casting, idle, moves, routines, traits
from upperhand.formats.stat_blocks.block import Block, Entry
from upperhand.formats.stat_blocks.draft import Draft, Label, label_of, move_of
from upperhand.formats.stat_blocks.whom import UnreadError
from upperhand.formats.stat_blocks.wording import CONDITION, KIND, Fields, pattern, plain
from upperhand.rules.d20.sheets import notation
from upperhand.rules.d20.words import SHARED, SIZES
from upperhand.schemas import limits
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Aid, Attack, Sheet

# No entry of a real block comes near this.
_ENTRY_CHARS = 6_000
# A defence with such a note holds in any fight.
_ANYWAY = r".*\((?:from stoneskin|with mind blank|except from its [a-z ]+)\).*"
_WEAPON_KINDS = "bludgeoning, piercing, slashing"
_CHOICE = r"(?:^|\n|(?<=[.:]) )(?:[-\u2022] ?|\d\. ?)?((?:[A-Z][a-z]+ ){1,2}(?:Breath|Ray|Gas))[.:] "


def sheet_of(block: Block) -> Sheet:
    """It is not yet resolved."""
    draft = Draft(block)
    entries = list(_entries(block))
    draft.ways = {label.name: [] for part, label, _ in entries if part in ("action", "bonus")}
    # What calls for a move by name waits until the moves are there.
    for part, label, text in sorted(entries, key=lambda each: _order(draft, *each)):
        try:
            _read(draft, part, label, text)
        except (UnreadError, Invalid, msgspec.ValidationError):
            draft.unplayed.append(label.name)
    written = [move_of(each) for each in draft.moves.values()]
    fields = _numbers(draft) | _defences(draft) | draft.fields
    unplayed = list(dict.fromkeys(each[: limits.NAME_CHARS] for each in draft.unplayed))
    if len(unplayed) > limits.TRAITS_PER_SHEET // 2:
        unplayed[limits.TRAITS_PER_SHEET // 2 :] = [
            ", ".join(unplayed[limits.TRAITS_PER_SHEET // 2 :])[: limits.PROSE_CHARS]
        ]
    fields |= {
        "abilities": draft.rows,
        "pools": draft.pools,
        "spells": draft.spells,
        "unplayed": unplayed,
    }
    try:
        sheet = msgspec.convert(fields, Sheet)
    except msgspec.ValidationError:
        # This is slower, and names the limit.
        sheet = decoding.convert(fields, Sheet)
    return msgspec.structs.replace(
        sheet,
        attacks=tuple(each for each in written if isinstance(each, Attack)),
        aids=tuple(each for each in written if isinstance(each, Aid)),
    )


def _entries(block: Block) -> Iterator[tuple[str, Label, str]]:
    """An entry that a file has twice counts once."""
    parts = {
        "action": block.actions,
        "bonus": block.bonus_actions,
        "trait": block.traits,
        "reaction": block.reactions,
        "legendary": block.legendary_actions,
    }
    for part, entries in parts.items():
        yield from ((part, label, text) for label, text in _choices(tuple(dict.fromkeys(entries))))


def _choices(entries: tuple[Entry, ...]) -> Iterator[tuple[Label, str]]:
    """A choice of breaths is an entry for each, whether they are printed in it or after it."""
    shared: Fields = {}
    for entry in entries:
        label, text = label_of(entry.name), entry.text
        opening, *rest = re.split(_CHOICE, text) if "of the following" in text else (text,)
        if "recharge" in label.limit and pattern(r"uses one of the following [a-z ]+[.:]?\s*$").search(
            opening
        ):
            shared = label.limit | {"tags": [SHARED]}
            yield from (
                (Label(name, shared, 1), text) for name, text in zip(rest[::2], rest[1::2], strict=True)
            )
        elif label.name.lower().endswith("breath") and shared and not label.limit:
            yield label._replace(limit=shared), text
        else:
            yield label, text


def _is_multiattack(label: Label) -> bool:
    return plain(label.name).replace("-", "").replace(" ", "") in ("multiattack", "multiattacks")


def _order(draft: Draft, part: str, label: Label, text: str) -> int:
    if len(text) > _ENTRY_CHARS:
        return 0
    if casting.is_casting(label.name, text):
        return 1 + (part != "trait" and "spellcasting" not in label.name.lower())
    if part in ("action", "bonus") and not _is_multiattack(label):
        return (
            0
            if moves.is_attack(draft.wording.sentences(text))
            else 2 + routines.is_call(draft.wording.sentences(text))
        )
    return 4 + (part != "trait") + (part == "legendary")


def _read(draft: Draft, part: str, label: Label, text: str) -> None:
    if len(text) > _ENTRY_CHARS or label.is_optional:
        raise UnreadError
    sentences = draft.wording.sentences(text)
    takes: dict[str, Fields] = {
        "bonus": {"takes": "bonus"},
        "legendary": {"takes": "none", "legendary": label.cost},
    }
    more = takes.get(part, {}) | label.limit
    if known := traits.known_by_name(label, sentences):
        draft.rows.append(known)
    elif _is_multiattack(label):
        routines.read_multiattack(draft, label, sentences)
    elif moves.is_attack(sentences) and part != "reaction":
        moves.read(draft, label, sentences, more)
    elif sentences and idle.opens_idly(sentences):
        return
    elif casting.is_casting(label.name, text):
        casting.read(draft, label, text, more)
    elif part != "trait" and routines.is_call(sentences) and "check" not in sentences[0]:
        routines.read_call(draft, label, sentences, more)
    elif not any(map(idle.bears, sentences)):
        if not sentences and part != "trait":
            raise UnreadError
    elif part in ("trait", "reaction") or traits.is_worded(sentences):
        traits.read(draft, label, sentences, is_reaction=part == "reaction")
    else:
        moves.read(draft, label, sentences, more)


def _numbers(draft: Draft) -> Fields:
    block = draft.block
    challenge = re.match(r"\d{1,2}(?:/[1-9]|\.\d{1,3})?", plain(block.challenge).replace("\u2044", "/"))
    hit_dice = pattern(r"\d{1,2}d\d{1,2}(?:[+-]\d{1,3})?").search(plain(block.hit_dice).replace(" ", ""))
    has_legends = any(each.get("legendary") for each in (*draft.moves.values(), *draft.spells))
    return {
        "name": block.name[: limits.NAME_CHARS],
        "size": next((word for word in re.findall("[a-z]+", plain(block.size)) if word in SIZES), None),
        "type": plain(block.type)[: limits.NAME_CHARS] or None,
        "challenge": challenge and challenge[0],
        "hp": block.hp,
        "max_hp": block.max_hp,
        "hit_dice": hit_dice and hit_dice[0],
        "ac": block.ac,
        "initiative": block.initiative,
        "scores": block.scores,
        "saves": block.saves,
        "legendary_actions": block.legendary_uses if has_legends else None,
    }


def _defences(draft: Draft) -> Fields:
    """5.2 prints immunities to damage and to conditions on one line."""
    block, fields = draft.block, Fields()
    either = plain(f"{block.immunities};{block.condition_immunities}")
    fields["condition_immunities"] = list(dict.fromkeys(pattern(rf"{CONDITION}|exhaustion").findall(either)))
    for field in ("resistances", "immunities", "vulnerabilities"):
        fields[field] = []
        for clause in plain(getattr(block, field)).replace("b/p/s", _WEAPON_KINDS).split(";"):
            known = (
                rf"{CONDITION}|exhaustion|\b{KIND}\b|non-? ?magic(?:al)?|(?:non)?silver(?:ed)?|adamantine"
                r"|magic"
                r"(?:al)?"
            )
            usual = (
                r"\b(?:and|or|from|attacks?|weapons?|damage|that|aren't|not|made|with|w|are|of|none|non)\b|\W"
            )
            if pattern(f"{known}|{usual}").sub("", clause) and not pattern(_ANYWAY).fullmatch(clause):
                if clause.strip() == "damage from spells":
                    share = {"resistances": 50, "immunities": 0, "vulnerabilities": 200}[field]
                    draft.rows.append(
                        {
                            "name": "Spell Ward",
                            "on": "take",
                            "if": {"with": ["spell"]},
                            "do": {"scale": share},
                        }
                    )
                else:
                    draft.unplayed.append(f"{field.title()}: {clause.strip()}")
            elif pattern(rf"\b{KIND}\b").search(clause):
                fields[field] += notation.defences([clause], field)
        fields[field] = list(dict.fromkeys(fields[field]))
    return fields
