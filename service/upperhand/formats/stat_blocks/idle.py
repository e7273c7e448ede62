"""What bears on no fight that has no map. The manual lists these rulings."""

from functools import lru_cache

from upperhand.formats.stat_blocks.wording import CONDITION, pattern

# A sentence with none of these only describes.
_BEARS = (
    rf"[\[$]|\bdc\b|{CONDITION}|\b(?:damage|hp|saves?|attacks?|attacking|(?:dis)?advantage|ac|spells?|casts?"
    r"|summons?|conjures?|animates?|splits?|reactions?|initiative|exhaustion|resistan\w+|immun\w+|vulnerab\w+"
    r"|critical|obscured|magical darkness|cover|die|dies|kills?|control\w*|heals?|extra(?! movement)"
    r"|additional action"
    r"|rolls?|penalty|bonus to|cursed?|swallow\w*|possess(?:es|ed)|duplicates?|grappl\w+|banish\w*)\b"
)
# An entry that opens so is idle as a whole.
_ENTRIES = (
    # Its shape, and where it is.
    r"(?:SELF|if @ isn't in ANY, it) (?:can use its action to |can |magically )*(?:polymorph|shape-shift)",
    r"@ (?:magically )?transforms into a whirlwind of sand, moves",
    r"ANY(?:enters?|shift|teleports?)ANY (?:ethereal|material) plane|while on the ethereal plane",
    r"@ covers itself ANY with a magical illusion",
    r"(?:while|if|when) (?:@ is |it is )?(?:underwater|in (?:direct )?(?:sunlight|bright light))",
    r"ANY(?:if|while) it is underwater|SAVE, ANY while it is underwater",
    r"@ has (?:the following flaws|these weaknesses)",
    r"@ takes HURT (?:if|when) it (?:starts|ends) its turn in (?:running water|sunlight)",
    r"ANY(?:HURT )?for every \d+ feet @ moves in water",
    r"ANY driven into @'s heart",
    r"@ can move through other creatures and objects as if",
    r"@ is incapacitated while in the area of an antimagic field",
    r"the ground in ANY is ANYdifficult terrain",
    r"(?:whenever|when) @ starts its turn ANY, roll (?:a )?\[1d6\]$",
    # What comes after the fight, or needs someone who is out.
    r"(?:if|when) (?:SELF dies|destroyed|it has a phylactery)[^$]*(?:new body|returns to life|revives"
    r"|reforms)",
    r"an? ANY (?:gains a new body|comes back to life)",
    r"(?:if|when) SELF drops to 0 hp outside its resting place",
    r"ANY targets? ANY(?:has been dead|has 0 hp)|SAVE, ANY has 0 hp",
    # Things and people that a stat block does not bring.
    r"ANY(?:@'s amulet|bound to an amulet)",
    r"@ can grant resistance ANY(?:riding|rider)",
    r"ANY carries two very rare magic items|@ has a (?:soul bag|magic rope)",
    r"(?:if|when) a rock or similar object is hurled",
    r"while within \d+ feet of at least two ANY allies, @ can cast",
    r"@ has a \d+ percent chance of knowing the wish spell",
    r"@ (?:takes up|fills) its entire space|@ can have up to COUNT WORDS at a time$",
    # Knowing, and being noticed.
    r"@ (?:magically reads|touches a creature and magically knows)|SAVE, ANY\(celestials, fiends",
    r"even when @ is in plain sight|(?:@|the [a-z]+) uncannily has the same senses|@ senses magic|no magic"
    r" can observe @",
    r"(?:trigger: ANY|when ANY)bright light ANYwithin \d+ feet of (?:@|the [a-z]+)(?:$|, it emits a shriek)",
)
_SENTENCES = (
    r"ANYopportunity attacks?(?: when it ANY| and drops T)?",
    r"ANY(?:dis)?advantage (?:on|whenever it makes an) (?:(?:SCORES|ability)(?: \([a-z, ]+\))?(?: and )?)*"
    r" ?checks?(?: (?:that|made|against|to|based|relying|using|while|when|involving|related)(?![^$]*"
    r"(?:attack|save))ANY)?",
    r"ANY(?:checks made|check made) ANY(?:have|with) disadvantage",
    r"ANY(?:tell|discern|notice|spot|recognize)ANY dc \d+ (?:wisdom|intelligence) \(\w+\) check ?ANY",
    r"@ deals double damage to objects and structures",
    r"@ can't use its blindsight ANY",
    r"magical darkness doesn't impede ANY",
    r"@ is immune to (?:scrying|any (?:spell or )?effect that would (?:alter its form|sense))ANY",
    r"ANY advantage on saves against (?:any )?effects? that turns? undead",
    r"(?:if|when) SELF dies, its body ANY",
    r"(?:if T is a |the [a-z]+ (?:also )?ignites (?:any )?)?flammable objects? ANY",
    r"[^$]*\((?:already )?included in the attacks?\)",
    r"@ spits [a-z]+ in ANY, provided that it has no creature grappled",
    r"@ can move the [a-z]+ up to \d+ feet as an action, and creatures restrained by the [a-z]+ move with it",
    r"@ can magically (?:control|command) ANY, using a [a-z]+ telepathy",
    r"ANY(?:area|it) is lightly obscured|@ conjures an? WORDS (?:to bind a creature|at a point it can see"
    r" within \d+ feet)",
    r"@ moves up to its speed without provoking opportunity attacks and can move through ANY",
    r"(?:at the start of each of its turns, )?@ deals HURT to any creature grappling it",
    r"@ can take one reaction on every turn (?:in|of) combat",
    r"(?:@|it) (?:needn't|can) spend ANY movement to (?:move|escape) ANY",
    r"@ (?:pulls|can breathe|has a climbing|can communicate|ignores the range) ANY",
    r"@ has proficiency in one skill ANY|its stealth bonus ANY",
    r"without @'s permission, no spell can observe ANY",
    r"(?:in \d+ minutes?, )?@ can eat through ANY",
    r"if @ takes cold damage, (?:it partially freezes; )?its speed ANY",
    r"@ touches a nonmagical metal object ANY isn't being worn or carried",
    r"@ is related to ANY damage types ANY",
    r"@ has [a-z-]+ WORDS spikes",
)


@lru_cache(maxsize=4096)
def bears(sentence: str) -> bool:
    return bool(pattern(_BEARS).search(sentence)) and not is_ruled_out(sentence)


def is_ruled_out(sentence: str) -> bool:
    return bool(pattern("|".join(_SENTENCES)).fullmatch(sentence))


def opens_idly(sentence: str) -> bool:
    return bool(pattern("|".join(_ENTRIES)).match(sentence))
