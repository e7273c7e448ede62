"""The names that the rules know, and the bits and numbers that stand for them in records."""

from typing import get_args

from upperhand.rules.abilities.rows import FACTS
from upperhand.schemas.play.beats import Stage
from upperhand.schemas.setup.abilities import Bar, LastSave, Score

HP = "hp"
TEMPORARY = "Temporary"
HIT_DICE = "Hit dice"
SCORES: tuple[Score, ...] = get_args(Score)
STR, DEX, CON = range(3)
SIZES = ("tiny", "small", "medium", "large", "huge", "gargantuan")
SPELL_LEVELS = 9
SLOTS = tuple(f"Slot {level}" for level in range(1, SPELL_LEVELS + 1))
DAMAGE_KINDS = (
    "acid", "bludgeoning", "cold", "fire", "force", "lightning", "necrotic", "piercing", "poison", "psychic",
    "radiant", "slashing", "thunder",
)  # fmt: skip
UNTYPED = "untyped"

# What the rules say of a moment, after `FACTS`. A save is also of its score.
_OWN_FACTS = (
    "critical", "near", "advantage", "disadvantage", "first turn", "after attacking", "own turn", "attack",
    "weapon", "spell", "magical", "silvered", "adamantine", "concentration",
)  # fmt: skip
KINDS = (*FACTS, *_OWN_FACTS, *SCORES, *DAMAGE_KINDS, UNTYPED)
(
    CRITICAL_HIT, NEAR, ADVANTAGE, DISADVANTAGE, FIRST_TURN, AFTER_ATTACKING, OWN_TURN, ATTACK,
    WEAPON, SPELL, MAGICAL, SILVERED, ADAMANTINE, CONCENTRATION,
) = (1 << KINDS.index(name) for name in _OWN_FACTS)  # fmt: skip
FIRST_SCORE = 1 << KINDS.index(SCORES[0])

# What the rules say of a creature, beside its conditions, its size and its type.
MARKS = ("surprised", "yet to act", "concentrating", "bloodied")
SURPRISED, YET_TO_ACT, CONCENTRATING, BLOODIED = (1 << bit for bit in range(len(MARKS)))

BARS: tuple[Bar, ...] = get_args(Bar)
# The last two are no words of an ability: some condition can be escaped, or one that stuns has no end.
NO_ACTIONS, NO_REACTIONS, NO_HEALING, NO_SPELLS, NO_TARGETING, NO_SOURCE, NO_ROUTINE, NO_BONUS, ESCAPABLE = (
    1 << bit for bit in range(len(BARS) + 1)
)
OUT_FOR_GOOD = ESCAPABLE << 1
KEPT_APART = NO_TARGETING | NO_SOURCE

# A row that tests the die is asked once that is rolled, and one with a cost only if it could still matter.
TRIGGERS = (
    "roll", "defend", "save", "deal", "take", "hit", "miss", "attacked", "hurt", "fall", "cast", "turn_start",
    "turn_end", "foe_turn", "round_end", "natural", "late_roll", "late_defend", "late_save", "late_take",
)  # fmt: skip
(
    ON_ROLL, ON_DEFEND, ON_SAVE, ON_DEAL, ON_TAKE, ON_HIT, ON_MISS, ON_ATTACKED, ON_HURT, ON_FALL, ON_CAST,
    ON_TURN_START, ON_TURN_END, ON_FOE_TURN, ON_ROUND_END, ON_NATURAL, LATE_ROLL, LATE_DEFEND, LATE_SAVE,
    LATE_TAKE,
) = (1 << bit for bit in range(len(TRIGGERS)))  # fmt: skip

# Fight.last_save
LAST_SAVES: tuple[LastSave, ...] = get_args(LastSave)
PASSED, FAILED, FAILED_BY_5 = (1 << bit for bit in range(len(LAST_SAVES)))
# The moves that have this tag have one recharge between them.
SHARED = "shared"

# Fighter.status
STANDING, ABSENT, FLED, DOWN = range(4)
# Fight.stage: what the next beat is.
STAGES: tuple[Stage, ...] = get_args(Stage)
INITIATIVE, NEXT, ACTING, LEGENDARY, OVER = range(len(STAGES))
# Move.takes
TAKES = ("action", "bonus", "free", "none")
ACTION, BONUS, FREE, NOT_CHOSEN = range(len(TAKES))
# Move.reach, of an aid
REACHES = ("any", "self", "others")
ANYONE, SELF, OTHERS = range(len(REACHES))
AIMS = ("weakest", "strongest", "random")
WEAKEST, STRONGEST, RANDOM, BY_WORTH = range(len(AIMS) + 1)
# Fight.needs: the state of the actor's side. A move is weighed only if it answers one of them.
ALWAYS, HURT, AFFLICTED = 1, 2, 4
# Fight.spells: what has been cast in this turn.
LEVELED_SPELL, BONUS_SPELL = 1, 2
# Fight.result, where it is not the winning side's number.
DRAW, OUT_OF_ROUNDS = 0, -1
# The counts of one move, in `Fighter.counts`.
MOVE_COUNTS = 5
USES, ATTEMPTS, HITS, DEALT, HEALED = range(MOVE_COUNTS)
