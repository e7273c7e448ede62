"""The one table of words: what each says, what it takes, and where it may stand."""

from typing import get_args

from msgspec.structs import replace

from upperhand.schemas.setup.abilities import Bar, LastSave, Score, Trigger, Word

ROLLS: tuple[Trigger, ...] = ("roll", "defend", "save")
BLOWS: tuple[Trigger, ...] = ("deal", "take")
# Moments at which something can land. All but the turns' and the round's have someone `other`.
MEETINGS: tuple[Trigger, ...] = ("hit", "miss", "attacked", "hurt", "fall", "foe_turn")
TIMES: tuple[Trigger, ...] = ("turn_start", "turn_end", "round_end")
LANDING = (*MEETINGS, *TIMES)
WITH_OTHER: tuple[Trigger, ...] = (*ROLLS, *BLOWS, *MEETINGS, "cast")
TESTED = (*WITH_OTHER, *TIMES)
# The size of a blow, or the level of a spell.
_SIZED: tuple[Trigger, ...] = ("take", "hurt", "fall", "cast")
_SCORES = get_args(Score)


def _words(*words: Word) -> dict[str, Word]:
    return {word.name: word for word in words}


TRIGGERS = _words(
    Word(name="always", says="At all times", d20_only=True),
    Word(name="roll", says="When they roll to attack"),
    Word(name="defend", says="When they defend"),
    Word(name="save", says="When they make a saving throw", d20_only=True),
    Word(name="deal", says="When they deal damage"),
    Word(name="take", says="When they take damage"),
    Word(name="hit", says="When they hit"),
    Word(name="miss", says="When they miss"),
    Word(name="attacked", says="After an attack on them"),
    Word(name="hurt", says="After they are hurt"),
    Word(name="fall", says="When they would go down", d20_only=True),
    Word(name="cast", says="When a foe casts a spell", d20_only=True),
    Word(name="turn_start", says="When their turn starts"),
    Word(name="turn_end", says="When their turn ends"),
    Word(name="foe_turn", says="When a foe's turn starts", d20_only=True),
    Word(name="round_end", says="When the round ends"),
)

TESTS = _words(
    Word(name="kind", says="it is {}", takes="names", on=WITH_OTHER),
    Word(name="with", says="it is {}", takes="names", on=TESTED),
    Word(name="without", says="it is not {}", takes="names", on=TESTED),
    Word(name="natural", says="the die shows {} or more", takes="number", on=("roll", "deal", "hit"),
         d20_only=True),
    Word(name="ally", says="an ally is {}", takes="choice", choices=("near",), on=TESTED),
    Word(name="has", says="they are {}", takes="names", on=TESTED),
    Word(name="lacks", says="they are not {}", takes="names", on=TESTED),
    Word(name="other_has", says="the other is {}", takes="names", on=WITH_OTHER),
    Word(name="other_lacks", says="the other is not {}", takes="names", on=WITH_OTHER),
    Word(name="self_at_most", says="they have at most {} % left", takes="percent", on=TESTED),
    Word(name="other_at_most", says="the other has at most {} % left", takes="percent", on=WITH_OTHER),
    Word(name="other_left_at_most", says="the other has at most {} points", takes="number", on=WITH_OTHER),
    Word(name="points_at_least", says="it is {} or more", takes="number", on=_SIZED),
    Word(name="points_at_most", says="it is {} or less", takes="number", on=_SIZED),
    Word(name="chance", says="{} % of the time", takes="percent", on=(*LANDING, "defend", "cast"),
         d20_only=True),
    Word(name="fails", says="a {} save fails", takes="choice", choices=_SCORES, on=LANDING, d20_only=True),
    Word(name="passes", says="a {} save passes", takes="choice", choices=_SCORES, on=LANDING, d20_only=True),
    Word(name="dc", says="at DC {}", takes="amount", on=LANDING, d20_only=True),
    Word(name="last_save", says="the save before has {}", takes="choice", choices=get_args(LastSave),
         on=MEETINGS, d20_only=True),
)  # fmt: skip

EFFECTS = _words(
    Word(name="add", says="add {}", takes="amount", on=(*ROLLS, *BLOWS), price=1),
    Word(name="best_of", says="have the better of {} rolls", takes="choice", choices=("2",), on=ROLLS,
         price=3),
    Word(name="worst_of", says="have the worse of {} rolls", takes="choice", choices=("2",), on=ROLLS,
         price=3),
    Word(name="scale", says="the damage is {} %", takes="percent", on=(*BLOWS, "miss", "save"), price=0.08),
    Word(name="dice", says="roll the dice {} times", takes="number", on=("deal",), d20_only=True),
    Word(name="result", says="it is a {}", takes="choice", choices=("success", "failure", "critical"),
         on=(*ROLLS, "cast"), d20_only=True),
    Word(name="bars", says="they are barred from {}", takes="choices", choices=get_args(Bar), on=("always",),
         d20_only=True),
    Word(name="damage", says="deal {} damage", takes="amount", on=(*LANDING, "deal"), price=1.5),
    Word(name="kind", says="as {}", takes="name", on=(*LANDING, "deal")),
    Word(name="half", says="or half as much on a save", takes="flag", on=LANDING, d20_only=True),
    Word(name="drain", says="lower the maximum by the damage", takes="flag", on=("hit",), d20_only=True),
    Word(name="slay", says="kill outright", takes="flag", on=LANDING, d20_only=True),
    Word(name="heal", says="heal {}", takes="amount", on=(*LANDING, "take"), price=1.5),
    Word(name="inflict", says="give {}", takes="condition", on=(*LANDING, "defend"), price=1),
    Word(name="end", says="end {}", takes="names", on=LANDING, price=1),
    Word(name="gain", says="gain {}", takes="pools", on=LANDING, price=1.5),
    Word(name="use", says="use {}", takes="name", on=LANDING, price=8),
    Word(name="actions", says="have {} more actions", takes="number", on=("turn_start", "hit"),
         d20_only=True),
    Word(name="to", says="to {}", takes="choice", choices=("self", "other"), on=(*MEETINGS, "defend")),
)  # fmt: skip

# In `dice` and `cards` these effects stand on fewer triggers, and so do the abilities of an attack.
_NARROWER = {
    "damage": LANDING,
    "kind": LANDING,
    "heal": LANDING,
    "to": MEETINGS,
    "inflict": LANDING,
    "use": ("attacked", "hurt"),
}
ON_ATTACKS: tuple[Trigger, ...] = ("roll", "deal", "hit", "miss")


def outside_d20(words: dict[str, Word], *, are_effects: bool = False) -> dict[str, Word]:
    """The words as `dice` and `cards` play them, where an amount is a whole number."""
    narrower = _NARROWER if are_effects else {}
    return {
        name: replace(
            word,
            on=tuple(each for each in narrower.get(name, word.on) if not TRIGGERS[each].d20_only),
            takes="number" if word.takes == "amount" else word.takes,
        )
        for name, word in words.items()
        if not word.d20_only
    }
