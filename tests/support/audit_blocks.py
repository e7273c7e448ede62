"""Checks that nothing of a stat block is dropped in silence. It shares no pattern with the reader.

To run it over any bestiary: `python -m tests.support.audit_blocks FILE...`
"""

import re
import sys
from pathlib import Path

import msgspec

from upperhand.formats.rosters.d20.files import found_in
from upperhand.formats.stat_blocks.reading import sheet_of
from upperhand.rules.d20.sheets import spells
from upperhand.rules.d20.sheets.usual import standard_conditions

CONDITIONS = "|".join(set(standard_conditions()) - {"exhaustion"})
# The rulings of docs/reference/stat-blocks.md: first for a whole entry, and then for one sentence.
IDLE_ENTRY = re.compile(
    r"polymorph|shape-?shift|ethereal|if it is underwater|sunlight|running water|of water|antimagic|berserk"
    r"|resting place|into the \w+'s heart|whirlwind of sand, moves|doughlike|hurled at|has 0 hit points"
    r"|coven|hag allies"
    r"|telepathy|emotion|tendrils at a time|its entire space"
)
IDLE_SENTENCE = re.compile(
    r"\b(days|24 hours|hours later|long rest|10 minutes unless|years)\b|(wisdom|intelligence) \((?!medicine)"
    r"|included in the attack|two hands|medium form|inside an? (solid )?object|to 0 (hit points|hp)|or be"
    r" pushed[^.]*away( from the [\w ]+)?\W*$|or its speed|\bif the [\w -]+ dies"
    r"|thrown"
    r"|grappling it|is destroyed|be damaged|turns afterward|blindsight|unoccupied space|\bpulls\b|\bdrops"
    r" that"
    r"|any equipment|while invisible|move with it|already have|provided|shillelagh|instead of dealing"
    r"|lycanthropy|contract a disease|become diseased|be pulled|each level above|subsequent failures"
    r"|willing recipient|unaware"
)
# A condition that is only asked about is not given.
ASKED = re.compile(
    r"(isn't|unless the [\w -]+ (?:is|has the)|if the [\w -]+ is|n't have the|has no creature|if it has"
    rf" the|not) ({CONDITIONS})"
)


def _facts(sentence):
    for dc in re.findall(r"\bdc (\d+)", sentence):
        yield f"DC {dc}", rf'"(dc|escape|spell_dc)":"?{dc}\b'
    for count, size in re.findall(
        r"\b(\d+)d(\d+)\b(?![^.]{0,3} (?:minutes|rounds)|\b to determine)", sentence
    ):
        # The dice of a second case may be played as the difference.
        is_second = re.search(rf"\bor \d+ \({count}d{size}\b|damage,? or \d+ \(\d+d{size}\b", sentence)
        yield f"{count}d{size}", rf"\b{'[0-9]+' if is_second else count}d{size}\b"
    for name in re.findall(rf"\b({CONDITIONS})\b", ASKED.sub("", sentence)):
        # Whoever is held fast is played as restrained, to which blindness adds nothing.
        yield (
            name,
            rf"\b{name}\b|Invisibility" + "|restrained" * (name == "blinded" and "restrained" in sentence),
        )


def _spells(text):
    for listed in re.findall(r"(?:at will\)?|/day(?: each)?|slots?\)):([^\n:]*)", text):
        for written in re.sub(r"\(.*?\)", "", listed).split(","):
            if name := spells.find(re.sub(r"\d/day.*", "", written)):
                yield name


def dropped(block, sheet):
    """Each DC, dice expression, condition and spell that the sheet neither plays nor names."""
    parts = [
        (part.name or move.name, msgspec.json.encode(part).decode())
        for move in (*sheet.attacks, *sheet.aids)
        for part in (move, *move.abilities)
    ] + [(getattr(row, "name", row), msgspec.json.encode(row).decode()) for row in sheet.abilities]
    cast = {each.name for each in sheet.spells} | set(sheet.unplayed)
    sections = (block.traits, block.actions, block.bonus_actions, block.reactions, block.legendary_actions)
    for entry in (entry for section in sections for entry in section):
        name = entry.name.partition("(")[0].strip(" .:")
        text = entry.text.lower().replace("\u2019", "'")
        is_attack = re.search(r"\d to hit,|attack roll: \+", text)
        if name[:60] in sheet.unplayed or any(f"\n{each}. " in entry.text for each in sheet.unplayed):
            continue
        for spell in _spells(text):
            is_kept_back = re.search(rf"{spell.lower()} \((self only|beast or humanoid)", text)
            if spell not in cast and spells.bearing(spell) != "idle" and not is_kept_back:
                yield name, spell
        if "spellcasting" in name.lower():
            # A spell's brackets are named with it, or else tell a cantrip's dice.
            named = (each.lower().partition(" (")[2] for each in sheet.unplayed if " (" in each)
            for note in named:
                text = text.replace(f"({note}", "")
            text = re.sub(r"\([1-4]d\d+\)", "", text) if sheet.caster_level else text
        if not is_attack and IDLE_ENTRY.search(text):
            continue
        said = f"{name.lower()} {text}"
        own = " ".join(json for called, json in parts if called.partition(" (")[0].lower()[:10] in said)
        if name in sheet.abilities or ("humanoid, it is subjected" in text and "is cursed" in text):
            continue
        own += f' "spell_dc":{sheet.spell_dc}' + " ".join(json for _, json in parts) * (name == "Multiattack")
        if is_attack and '"to_hit"' not in own:
            yield name, "the attack"
        for sentence in re.split(r"(?<!ft)\.\s", text):
            # These lead in to what happens only after the fight, or to the fallen.
            if re.search(r"becomes stable|whenever the \w+ target finishes a long rest", sentence):
                break
            if sentence.startswith("hit:") or not IDLE_SENTENCE.search(sentence):
                sentence = re.sub(
                    r"(,| or)[^,]*(two hands|medium form|be pulled).*|.*with shillelagh", "", sentence
                )
                yield from ((name, fact) for fact, sign in _facts(sentence) if not re.search(sign, own))


def main(paths):
    faults = 0
    for path in paths:
        for found in found_in(Path(path).read_text()):
            block = found.read().block
            for entry, fact in dropped(block, sheet_of(block)):
                print(f"{path}: {block.name}: {entry}: {fact}")
                faults += 1
    return faults > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
