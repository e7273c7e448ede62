"""What bears on no fight that has no map. The manual lists these rulings."""

from functools import lru_cache

from upperhand.formats.stat_blocks.wording import CONDITION, pattern

# A sentence with none of these only describes.
_BEARS = (
    rf"[\[$]|\bdc\b|{CONDITION}|\b(?:damage|hp|saves?|attacks?|attacking|(?:dis)?advantage|ac|spells?|casts?"
    r"|summons?|conjures?|animates?|splits?|reactions?|initiative|exhaustion|resistan\w+|immun\w+|vulnerab\w+"
    r"|critical|heavily obscur\w+|magical darkness|cover|die|dies|kills?|control\w*|heals?|extra(?! mo)"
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
    r"(?:while|if|when) (?:@ is |it is )?in (?:direct )?(?:sunlight|bright light)",
    r"(?!SAVE)ANY(?:if|while) it is underwater",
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
    r"ANY(?:dis)?advantage (?:on|whenever it makes an) (?:(?:SCORES|ability|stealth|perception)(?: \([a-z,"
    r" ]+\))?(?: and )?){0,3}"
    r" ?checks?(?: (?:that|made|against|to|based|relying|using|while|when|involving|related)(?![^$]*"
    r"(?:attack|save))ANY)?",
    r"ANY(?:checks made|check made) ANY(?:have|with) disadvantage",
    r"ANY(?:tell|discern|notice|spot|recognize)ANY dc \d+ (?:wisdom|intelligence) \(\w+\) check ?ANY",
    r"@ deals double damage to objects and structuresANY",
    r"it reverts to its true form if it dies|(?:it|@) takes HURT if it ends its turn inside"
    r" an? (?:solid )?object",
    r"@ can't use its blindsight ANY",
    r"magical darkness doesn't impede ANY",
    r"@ is immune to (?:scrying|any (?:spell or )?effect that would (?:alter its form|sense))ANY",
    r"ANY advantage on saves against (?:any )?effects? that turns? undead",
    r"(?:if|when) SELF dies, its body ANY",
    r"(?:if T is a |the [a-z]+ (?:also )?ignites (?:any )?)?flammable objects? ANY",
    r"[^$]*\((?:already )?included in the attacks?\)",
    r"@ spits [a-z]+ in ANY, provided that it has no creature grappled",
    r"the [a-z]+ ends if @ loses sight of it",
    r"@ can move the [a-z]+ up to \d+ feet as an action, and creatures restrained by the [a-z]+ move with it",
    r"@ can magically (?:control|command) ANY, using a [a-z]+ telepathy",
    r"@ conjures an? WORDS (?:to bind a creature|at a point it can see"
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
    r"if @ isn't destroyed within 24 hours, roll DICE",
    r"@ is related to ANY damage types ANY",
    r"@ has [a-z-]+ WORDS spikes",
)
_ANY_ENTRY, _ANY_SENTENCE = "|".join(_ENTRIES), "|".join(_SENTENCES)
# A later save or dice that are as idle as the opening.
_STILL_IDLE = (
    r"speed reduced to 0| or die$|also knows|running water|sunlight|inside an? [a-z ]*object"
    r"|\bpull|making the attempt"
)
# Parts of an attack or a save that add nothing to it.
PHRASES = (
    # Words that only join others, or that say again what a condition is.
    r"hit:|failure or success:(?= (?:@ can't take|being underwater))|if the attack hits|takes the [a-z]+'s"
    r" damage",
    r"(?:is subjected to|must make) the following (?:effect|save)|if T can see (?:@|it),",
    r"until (?:this|the) (?:grapple|poison|curse|effect) ends|while (?:[a-z]+ed|it is [a-z]+ed)(?: in this"
    r" way| by @)?",
    r"ending the (?:effect|[a-z]+ condition)(?: on itself| early)? (?:on a success(?:ful save)?|with a"
    r" successful save)",
    r"(?:on a success|if a creature's save is successful), the effect ends(?: on (?:T|it))?",
    r"(?:magically )?begins to turn to stone|receives an infernal wound(?: if it doesn't have one)?",
    r"(?:is |be )?(?:magically )?cursed(?: if it is a creature| with (?:[a-z]+ lycanthropy|[a-z]+ rot))?",
    r"(?:T dies|a creature dies and turns to dust) if ANY(?:to 0|0 hp by this attack)$",
    r"if (?:the curse reduces )?T's hp maximum (?:drops )?to 0[^$\[]*$",
    r"if @ dies, ANY no longer ANYrestrained[^$\[]*$",
    r"(?:or )?HURT (?:if (?:used|wielded) (?:with|in) (?:two|both) hands(?: to make a"
    r" melee attack)?|in (?:small or medium) form)",
    r"(?:this effect|the song) ends if @ is incapacitated|@ must take a bonus action ANY singing|it can"
    r" stop singing at any time",
    r"can benefit from only one WORDS die at a time|@ is large, doubles ANY\(included in the attacks\)",
    r"@ can't use the same [a-z]+ on another target|@ babbles incoherently ANY$|@ emanates an aura ANY$",
    r"(?:on an? )?\d(?: to | or |-)\d(?:, T ANY)?$|(?:takes no action|makes a melee attack against a"
    r" randomly|does nothing)ANY$",
    # What needs a map.
    r"(?:(?:is|be) )?(?:pushed|pulled|flung) (?:up )?(?:to )?(?:\d+ feet|out|into)(?: straight| back)?"
    r"(?: (?:away from|toward|out of|of) @(?:'s space)?| @'s space| away)?(?: in a random direction| into"
    r" an unoccupied space of T's choice)?",
    r"@ (?:pushes|pulls|moves) T (?:up to )?\d+ feet(?: straight)? (?:away|towards?)(?: from)?(?: itself|"
    r" it)?",
    r"must succeed on a strength contest against @ or(?= be pulled)",
    r"(?:its|T's) speed (?:is halved|is 0|(?:decreases|is reduced) by \d+ feet)|can move or take one"
    r" action on its turn, not both",
    r"(?:@|it) (?:can then|then|can) (?:fly|move|teleport)s? up to [^$\[]*?(?:speed|can see)(?:, or half"
    r" its [a-z]+ speed[a-z ]*)?|@ teleports"
    r" up to \d+ feet to an unoccupied space it can see",
    r"can't teleport|(?:is |at risk of )?suffocating(?: unless it can breathe water)?|(?:can't|unable to)"
    r" breathe(?: unless it can breathe water)?",
    r"(?:if|when) @ moves, T moves with it[^$\[]*$|@ enters T's space|whenever @ enters a creature's space",
    r"(?:on a successful (?:save|check)|if the save is successful|on a success), T (?:can choose to be|is)"
    r" pushed ANY$",
    r"(?:on a success(?:ful check)?, T escapes|that chooses not to be pushed|if (?:there is )?no"
    r" unoccupied space|moves to an unoccupied space)ANY$",
    r"if (?:a thrown target strikes|T is thrown at) .*|if T is more than 5 feet (?:away )?from @ANY$"
    r"|ignores the ANY of other [a-z]+$",
    r"if @ (?:jumps at least|lacks the room|sees it)ANY$|hit or miss: the [a-z]+ magically returns ANY$",
    r"(?:unless (?:T is )?surprised|that isn't surprised can avert|if (?:T|it) (?:does so|looks at @)"
    r"|until the start of its next turn, a creature that averts)ANY$",
    r"(?:at which point|success:) (?:@|the [a-z]+) disappears|being underwater doesn't ANY$",
    r"(?:the (?:web|webbing|tentacle) (?:can|has)|the effect ends if the webbing|damaging the [a-z]+ deals"
    r" no damage)ANY$",
    r"(?:another creature can use an action to shake|emptying a (?:vial|flask) of holy water|the wound"
    r" also closes)ANY$",
    r"any equipment ANY$|while invisible, it leaves ANY$",
    r"(?:the )?armor (?:is destroyed|reduced to)ANY$|the penalty can be removed ANY$|if the object "
    r"(?:isn't|touched is a held)ANY$",
    # What outlasts the fight, or comes after a fall.
    r"(?:otherwise, )?(?:this|the) (?:reduction|curse|poison|petrification)(?: to T's hp maximum)? lasts"
    r" until ANY$",
    r"until (?:freed by|magic such as|the disease is cured(?=$))ANY$",
    r"(?:an?|if an?) (?:non-evil )?humanoid (?:slain|is slain|dies|reduced to 0).* rises .*|@ can have no"
    r" more than ANY$|its body is then absorbed ANY$",
    r"(?:every 24 hours that elapse|whenever T finishes a long rest|subsequent failures:|the disease "
    r"(?:has no effect|is cured on)|when T is outside a body of water).*",
    r"after 1 minute, (?:T|the diseased creature)'s skin .*|(?:contract a disease|become diseased)|until"
    r" the disease is cured, .*",
    r"(?:its|T's) hp maximum (?:decreases by DICE (?:for )?every 24 hours(?: that elapse)?|doesn't return"
    r" to normal when finishing a long rest)",
    r"repeats the save every 24 hours that elapse|gains no benefit from finishing ANYrests?|the magical"
    r" curse takes effect whenever T takes a ANY$",
    r"(?:failure or success: )?@ gains T's memories ANY$|failure or success: if @ dies outside ANY$",
    r"regards @ as a trusted friend ANY$|although T isn't under @'s control,ANY$",
    r"flammable objects ANY$|each creature whose space @ enters is targeted once by the following effect",
    r"at which point it reappears ANY$|success: the poisoned condition ends|failure: T's hp maximum"
    r" decreases by DICE and doesn't return ANY$",
    r"if the save fails by 5 or more, T also ages .* years|the aging effect can be reversed ANY$|moves"
    r" with the [a-z]+|while in the [a-z]+,",
    r"if the check succeeds, T is no longer ANY$|whenever the [a-z]+ enters a creature's space or a"
    r" creature enters the [a-z]+",
)


@lru_cache(maxsize=4096)
def bears(sentence: str) -> bool:
    return bool(pattern(_BEARS).search(sentence)) and not is_ruled_out(sentence)


def is_ruled_out(sentence: str) -> bool:
    return bool(pattern(_ANY_SENTENCE).fullmatch(sentence))


def opens_idly(sentences: tuple[str, ...]) -> bool:
    """A save or damage that comes later may be about something else."""
    numbered = (each for each in sentences[1:] if pattern(r"\$|\[[^\]]* |\] damage").search(each))
    return bool(pattern(_ANY_ENTRY).match(sentences[0])) and all(map(pattern(_STILL_IDLE).search, numbered))
