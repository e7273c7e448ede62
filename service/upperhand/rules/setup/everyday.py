"""The attribute that an everyday skill belongs to, in a world that has `everyday_skills`.

Stored contests are played by this table, so what it gives for a name must never change.
"""

import re
from functools import lru_cache

from upperhand.rules import names

_SKILLS = {
    "BP": """athletics climbing lifting weightlifting powerlifting jumping leaping swimming rowing paddling
        wrestling grappling sumo tug hauling digging mining lumberjack woodcutting smithing blacksmith
        blacksmithing forging might brawn muscle strength pushing pulling carrying mountaineering""",
    "BS": """acrobatics agility dexterity reflexes balance tumbling gymnastics parkour stealth sneaking
        hiding shadowing prowl lockpicking locks pickpocket pickpocketing pockets thievery theft stealing
        burglary larceny sleight legerdemain juggling dancing dance riding horsemanship equestrian jousting
        driving piloting flying sailing boating cycling bike skating skiing surfing racing running sprinting
        chase chasing pursuit fleeing escape escapology sewing weaving knitting tailoring carving whittling
        carpentry woodworking pottery crafting craft tinkering darts billiards bowling golf tennis football
        soccer basketball baseball catching fishing smuggling sports calligraphy""",
    "BE": """endurance stamina fortitude toughness constitution drinking carousing eating marathon hiking
        marching diving fasting""",
    "BI": "seduction seduce flirting allure beauty looks appearance fashion style modelling modeling glamour",
    "MP": """wisdom lore knowledge history religion theology law legal arcana occult occultism nature
        geography heraldry trivia memory recall folklore philosophy literature academics scholarship
        languages linguistics survival bushcraft foraging herbalism farming gardening streetwise insight
        intuition empathy prayer faith divination astrology scholar motive""",
    "MS": """intelligence wits perception notice noticing spot spotting search searching listen listening
        awareness alertness observation vigilance investigation investigate deduction research tracking
        hunting navigation logic reasoning riddles puzzles chess checkers poker gambling cards gaming
        strategy tactics planning cooking cookery cuisine culinary chef baking brewing medicine healing
        surgery doctor aid alchemy chemistry physics biology science mathematics maths math astronomy
        engineering mechanics repair electronics hacking computers programming coding cryptography forgery
        appraisal appraise accounting economics finance writing painting drawing sculpting art architecture
        magic sorcery wizardry spellcraft spellcasting witchcraft necromancy cunning detective eavesdropping
        psychology orienteering""",
    "ME": """temper will willpower resolve composure concentration discipline meditation courage bravery
        nerve patience sanity staring""",
    "MI": """charisma persuasion persuade convince diplomacy negotiation negotiate bargaining barter haggling
        trade trading merchant selling salesmanship deception deceive deceit lying lie bluff con subterfuge
        manipulation manipulate intimidation intimidate interrogation interrogate taunt insults boasting
        charm flattery etiquette leadership command oratory oration rhetoric debate argument arguing
        advocacy speech speaking talk preaching politics bribery begging gossip performance perform acting
        disguise singing song music lute poetry storytelling comedy rapping teaching socialize presence
        handling taming violin piano harp flute guitar fiddle mimicry banter courtship inspire jesting""",
}
_ENDING = re.compile(r"(?:s?manship|play|fighting|ing|ery|ers?|e?s|e)$")
_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=4096)
def stems(name: str) -> tuple[str, ...]:
    """Its words without their endings, so that Cook, Cooking and Cookery are equal."""
    return tuple(
        map(
            _stem,
            _WORD.findall(
                names.loose(name).replace("'s", "").replace("knives", "knife").replace("staves", "staff")
            ),
        )
    )


def _stem(word: str) -> str:
    cut = _ENDING.sub("", word)
    if cut.endswith("ax"):
        return f"{cut}e"
    cut = cut if len(cut) > 2 else word.removesuffix("s")
    return cut[:-1] if len(cut) > 3 and cut[-1] == cut[-2] else cut


_ATTRIBUTES = {stem: attribute for attribute, listed in _SKILLS.items() for stem in stems(listed)}
# Martial arts are no art, and weapon handling takes no charm.
_OF_FIGHTS = frozenset(stems("martial weapon sword gun blade knife"))


@lru_cache(maxsize=4096)
def natural_attribute(skill: str) -> str | None:
    """That of the last word that the table has, leaving out what is in brackets: Lore (dancing) is MP."""
    words = stems(skill.partition("(")[0].partition(":")[0])
    if _OF_FIGHTS.intersection(words):
        return None
    return next((_ATTRIBUTES[word] for word in reversed(words) if word in _ATTRIBUTES), None)
