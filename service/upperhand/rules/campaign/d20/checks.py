"""A check in `d20`: the die and a modifier against a DC. A natural 1 or 20 is not special."""

from fractions import Fraction

from upperhand.rules import names
from upperhand.rules.d20.live.table import d20_faces
from upperhand.rules.d20.sheets.usual import modifier_of
from upperhand.rules.d20.words import SCORES
from upperhand.rules.luck.chance import Chance, secret_for_seed
from upperhand.rules.rulesets import refuse_foreign
from upperhand.schemas.campaign.checks import Attempt, CheckResult
from upperhand.schemas.errors import Invalid
from upperhand.schemas.setup.sheets import Sheet

_ROLLED_ON = {
    "STR": "Strength, Athletics",
    "DEX": "Dexterity, Acrobatics, Sleight of Hand, Stealth",
    "CON": "Constitution",
    "INT": "Intelligence, Arcana, History, Investigation, Nature, Religion",
    "WIS": "Wisdom, Animal Handling, Insight, Medicine, Perception, Survival",
    "CHA": "Charisma, Deception, Intimidation, Performance, Persuasion",
}
_SKILLS = {name: score for score in SCORES for name in (score, *_ROLLED_ON[score].split(", "))}
_SAVES = {
    f"{name} {word}": score
    for score in SCORES
    for name in (score, _ROLLED_ON[score].partition(",")[0])
    for word in ("save", "saving throw")
}
_SWAYS = {None: 0, "advantage": 1, "disadvantage": -1}


def roll_check(sheet: Sheet, attempt: Attempt, secret: str) -> CheckResult:
    """A sheet lists no skills, so proficiency in one is given as the `modifier`."""
    refuse_foreign(attempt, "d20", "", dice=("effort", "push", "effort_from", "die", "reputation"))
    if attempt.dc is None:
        raise Invalid("a d20 check needs a dc; give one, such as 15", field="dc")
    if attempt.difficulty is not None:
        raise Invalid("in d20 the dc says how hard it is; give a bonus as modifier", field="difficulty")
    save = names.find(attempt.skill, _SAVES)
    skill = save or names.choose(
        attempt.skill, _SKILLS, "a score, a skill or a save such as DEX save", "skill"
    )
    score = _SAVES[save] if save else _SKILLS[skill]
    own = modifier_of(sheet.scores[score])
    parts = {score: sheet.saves.get(score, own) if save else own, "modifier": attempt.modifier or 0}
    bonus, sway = sum(parts.values()), _SWAYS[attempt.edge]
    if attempt.roll is None:
        chance = Chance(secret if attempt.seed is None else secret_for_seed(attempt.seed))
        faces = tuple(chance.face(place, 20, place) for place in range(1 + abs(sway)))
    else:
        faces = d20_faces(attempt.roll, sway)
    total = (min if sway < 0 else max)(faces) + bonus
    once = Fraction(max(0, min(20, 21 + bonus - attempt.dc)), 20)
    odds = (once, 1 - (1 - once) ** 2, once**2)[sway]
    return CheckResult(
        skill=skill,
        attribute=score,
        target=attempt.dc,
        parts=parts,
        roll=total,
        source="server" if attempt.roll is None else "table",
        dice=f"1d20{bonus:+}".removesuffix("+0"),
        faces=faces,
        success=total >= attempt.dc,
        margin=total - attempt.dc,
        chance=float(odds),
        exact_chance=str(odds),
        effort=0,
        botch=False,
        catastrophe=False,
    )
